"""`cuspid train`'s trainers against plain TRL, on SmolVLM-256M with the vision encoder frozen.

Usage: python perf/tuning_speed.py
Both sides get the same weights, LoRA layers, pixels, batches and reward, and ours starts with no
stored encodings. SFT is one epoch of four questions on each of four images, in one step. GRPO is
one step with two groups of six; its first loss is zero by design, so gradients are compared too.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
import transformers
from PIL import Image
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

from cuspid.datasets.format import Dataset, Header, Item, Sample, Turn
from cuspid.reading.demo import demo_case
from cuspid.training.vlm import trainers
from cuspid.training.vlm.features import encoding_once
from cuspid.training.vlm.models import load_trainable
from cuspid.training.vlm.parts import train_only
from cuspid.training.vlm.plan import ImageCheck, Plan, StagePlan, make_plan
from cuspid.training.vlm.recipe import TuningRecipe
from cuspid.training.vlm.reward import Attempt, rewards
from datasets import Dataset as Rows

TARGET = 2
SIDE = 512
CPU = torch.device("cpu")
CONVERSATIONS = [
    ("sft", "Is there caries?", "No."),
    ("sft", "Is there an implant?", "No."),
    ("sft", "Is there a tooth?", "Yes."),
    ("sft", "Is there a jaw?", "Yes."),
    ("rl", "What does this image show?", "An X-ray of the teeth and of the upper and lower jaw."),
]
COMMON = {"trains": ["language"], "learning_rate": 1e-4, "steps": 1, "warmup": 0}
RECIPE = {
    "model": "HuggingFaceTB/SmolVLM-256M-Instruct",
    "max_pixels": SIDE**2,
    "precision": "float32",
    "checkpointing": False,
    "stages": {
        "sft": COMMON | {"data": [{"stage": "sft"}], "batch": 4, "accumulation": 4},
        "grpo": COMMON
        | {"data": [{"stage": "rl", "take": 2}], "batch": 6, "accumulation": 2}
        | {"grpo": {"max_tokens": 32}},
    },
}


def corpus(folder: Path) -> Dataset:
    items, samples = [], []
    film = Image.open(demo_case().sources[0].path).convert("RGB")
    for n in range(4):
        film.rotate(3 * n).resize((SIDE, SIDE)).save(folder / f"{n}.png")
        items.append(Item(image=f"{n}.png", width=SIDE, height=SIDE, split="train"))
        for stage, question, answer in CONVERSATIONS:
            asked = Turn(role="user", text=f"<image>{question}")
            turns = [asked, Turn(role="assistant", text=answer)]
            fields = {"kind": "imported", "stage": stage, "split": "train", "turns": turns}
            samples.append(Sample(id=f"{n}-{question}", images=[f"{n}.png"], **fields))
    return Dataset(folder, Header(name="speed"), items, samples)


def ours(plan: Plan, own: StagePlan, network: Any, folder: Path) -> Any:
    args = trainers.arguments(plan.recipe, own.stage, folder, CPU)
    if grpo := own.stage.grpo:
        return trainers.grpo_trainer(network, args, own.encoder, own.examples, grpo, None)
    return trainers.supervised_trainer(network, args, own)


def plain(plan: Plan, own: StagePlan, network: Any, folder: Path) -> Any:
    args = trainers.arguments(plan.recipe, own.stage, folder, CPU)
    processor = transformers.AutoProcessor.from_pretrained(
        plan.recipe.model, do_image_splitting=False, size={"longest_edge": SIDE}
    )
    rows = [
        {
            "images": [Image.open(example.paths[0])],
            "prompt": [{"role": "user", "content": example.sample.question}],
            "completion": [{"role": "assistant", "content": example.reply}],
        }
        for example in own.examples
    ]
    if isinstance(args, GRPOConfig):

        def reward(prompts: Any, completions: Any, truth: list[str], **_: Any) -> list[float]:
            tried = [
                Attempt(prompt[0]["content"][-1]["text"], true, written[0]["content"].strip())
                for prompt, true, written in zip(prompts, truth, completions, strict=True)
            ]
            return [mark.total(own.stage.grpo) for mark in rewards(tried, None)]

        for row in rows:
            row["truth"] = row.pop("completion")[0]["content"]
        return GRPOTrainer(network, reward, args, Rows.from_list(rows), processing_class=processor)
    # SmolVLM's template ends a reply with a line break, which no model is asked to write.
    processor.chat_template = processor.chat_template.replace(
        "<end_of_utterance>\n", "<end_of_utterance>{{ '\n' if message['role'] == 'user' }}"
    )
    settings = args.to_dict() | {"train_sampling_strategy": "random", "max_length": None}
    config = SFTConfig(**settings)
    return SFTTrainer(
        network, config, train_dataset=Rows.from_list(rows), processing_class=processor
    )


def timed(make: Any, plan: Plan, own: StagePlan, folder: Path) -> tuple[float, dict[str, float]]:
    network = load_trainable(plan.recipe, plan.start, CPU)
    if make is plain:
        network.get_output_embeddings()._forward_pre_hooks.clear()
    train_only(network, own.stage.trains)
    trainer = make(plan, own, network, folder)
    trainer.remove_callback(transformers.PrinterCallback)
    started = time.process_time()
    with encoding_once(network, folder / own.name, 1 if make is ours else 0):
        trainer.train()
    return time.process_time() - started, trainer.state.log_history[0]


def main(folder: Path) -> bool:
    plan, met = make_plan(TuningRecipe.model_validate(RECIPE), [corpus(folder)], ImageCheck()), True
    for own in plan.stages:
        (fast, mine), (slow, theirs) = (timed(make, plan, own, folder) for make in (ours, plain))
        print(f"{own.name}: {fast:.1f} against {slow:.1f} CPU seconds, {slow / fast:.1f} times")
        for name in ("loss", "grad_norm"):
            print(f"  {name} {mine[name]:.5f} against {theirs[name]:.5f}")
            met &= abs(mine[name] - theirs[name]) <= 1e-3 * max(abs(theirs[name]), 1)
        met &= slow / fast >= TARGET and theirs["grad_norm"] > 0
    return met


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
