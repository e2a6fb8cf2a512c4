"""Twenty yes/no questions on one image: the `hf:` back end against a `generate` loop.

Usage: python perf/shared_prefix.py [MODEL]
Both get the same prompts, pixels and weights. The loop stops after the answer's first tokens.
"""

import statistics
import sys
import time

import torch

from cuspid.dental.conditions import conditions, tasks_for
from cuspid.imaging.load import load_image
from cuspid.reading.demo import demo_case
from cuspid.reading.models import open_model
from cuspid.vlm.local.model import LocalModel
from cuspid.vlm.parsing.answers import parse_yes_no
from cuspid.vlm.protocol import Image, Message, Request
from cuspid.vlm.questions import Asker

TARGET = 15
ROUNDS = 3


def requests_for(model: LocalModel, image: Image) -> list[Request]:
    asker, canvas = Asker(model.preset, "en"), model.preset.canvas(image.size_wh)
    tasks = [task for task in tasks_for("photo") if conditions()[task].kind == "yes_no"][:20]
    texts = ("\n".join(asker.task_lines(task, 1, canvas, explained=False)) for task in tasks)
    return [Request((Message("user", (image, text)),), 0, ("Yes", "No")) for text in texts]


def shared(model: LocalModel, requests: list[Request]) -> list[object]:
    chances = [reply.probabilities for _, reply in sorted(model.run(requests))]
    return [max(own, key=own.__getitem__).lower() for own in chances]


def one_by_one(model: LocalModel, requests: list[Request]) -> list[object]:
    prompter, answers = model.prompter, []
    for request in requests:
        visuals = prompter.visuals(request.images)
        ids = torch.tensor([prompter.encode(prompter.render(request.messages, visuals))])
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids), **visuals.tensors}
        if prompter.is_qwen:
            inputs["mm_token_type_ids"] = (ids == prompter.image_id).int()
        inputs = {name: tensor.to(model.device) for name, tensor in inputs.items()}
        written = model.network.generate(**inputs, max_new_tokens=3, do_sample=False)
        answers.append(parse_yes_no(prompter.decode(written[0, ids.shape[1] :].tolist())).value)
    return answers


def main(name: str) -> bool:
    model = open_model(f"hf:{name}", {"cache": False})
    assert isinstance(model, LocalModel)
    pixels = load_image(demo_case().sources[0].path).pixels
    one_by_one(model, requests_for(model, Image(pixels))[:1])  # loads and warms the weights
    ratios, agreed = [], 0
    for n in range(ROUNDS):
        requests = requests_for(model, Image(pixels[n:]))  # a new image, so it is encoded again
        started = time.perf_counter()
        ours = shared(model, requests)
        between = time.perf_counter()
        theirs = one_by_one(model, requests)
        fast, slow = between - started, time.perf_counter() - between
        ratios.append(slow / fast)
        agreed += sum(a == b for a, b in zip(ours, theirs, strict=True))
        print(f"shared {fast:.2f} s, loop {slow:.1f} s")
    ratio = statistics.median(ratios)
    print(f"{ratio:.1f} times faster (at least {TARGET}); same answer on {agreed} of {20 * ROUNDS}")
    return ratio >= TARGET


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1] if sys.argv[1:] else "HuggingFaceTB/SmolVLM-256M-Instruct"))
