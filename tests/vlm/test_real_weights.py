"""SmolVLM-256M, here and behind a real `transformers serve`."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import cuspid
from cuspid.reading.models import open_model
from cuspid.training.vlm.reward import well_formed
from cuspid.vlm.protocol import Image, Message
from helpers import PANORAMIC, save_image

SMOL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.mark.parametrize("across", [1, 2])
def test_our_prompt_equals_the_official_processors(across):
    from transformers import AutoProcessor

    image = Image(np.random.default_rng(0).integers(0, 256, (512, 512, 3), np.uint8))
    ours = open_model(f"hf:{SMOL}", {"cache": False, "max_pixels": (512 * across) ** 2}).prompter
    visuals = ours.visuals([image])
    tokens = ours.encode(ours.render([Message("user", (image, "Any caries?"))], visuals))
    official = AutoProcessor.from_pretrained(
        SMOL, do_image_splitting=across > 1, size={"longest_edge": 512 * across}
    )
    content = [
        {"type": "image", "image": image.resized((512, 512))},
        {"type": "text", "text": "Any caries?"},
    ]
    theirs = official.apply_chat_template(
        [{"role": "user", "content": content}],
        add_generation_prompt=True,
        tokenize=True,
        return_dict=True,
        return_tensors="pt",
    )
    assert tokens == theirs["input_ids"][0].tolist()
    assert visuals.tensors["pixel_values"].equal(theirs["pixel_values"])


def test_a_local_exam_gives_probabilities_and_explains_positives():
    tasks = ["caries", "implant", "impacted_tooth"]
    report = cuspid.read(PANORAMIC, model=f"hf:{SMOL}", tasks=tasks, max_tokens=16)
    findings = [finding for finding in report.images[0].findings if not finding.validated]
    assert len(findings) == 3
    for finding in findings:
        assert (finding.answer != "no") == (finding.probability > 0.5) == bool(finding.rationale)


def test_a_local_chat_sees_the_image_streams_and_follows_up(tmp_path):
    red = save_image(tmp_path / "a.png", np.full((99, 99, 3), (230, 0, 0), np.uint8))
    chat, pieces = cuspid.Chat(red, model=f"hf:{SMOL}", max_tokens=12), []
    first = chat.ask("What colour is this image?", pieces.append)
    assert "red" in first.text.lower() and "".join(pieces).strip() == first.text and pieces[1:]
    assert chat.ask("Say that again.").prompt_tokens > first.prompt_tokens


def test_the_shipped_adapter_tells_ulcers_from_caries(data):
    chosen = {
        name: sorted((data / "oral_diseases/val" / name).iterdir())[:3]
        for name in ("Mouth Ulcer", "Caries")
    }
    said = {
        name: sum(
            cuspid.ask(path, "Is there an ulcer?", model="cuspid-vl").text.startswith("Yes")
            for path in paths
        )
        for name, paths in chosen.items()
    }
    assert said["Mouth Ulcer"] >= 2 and said["Caries"] <= 1


def test_the_shipped_adapter_describes_the_image_that_it_is_given(data):
    photo = min((data / "oral_diseases/val/Caries").iterdir())
    of_photo, of_film = (
        cuspid.ask(path, "Describe this image.", model="cuspid-vl", max_tokens=12).text
        for path in (photo, PANORAMIC)
    )
    assert "photo" in of_photo and "panoramic" not in of_photo
    assert "panoramic" in of_film


def test_the_shipped_adapter_reasons_when_asked():
    reply = cuspid.ask(PANORAMIC, "Is there caries? Use the TRACE format.", cache=False)
    assert well_formed(reply.text) and "very small model" in reply.warnings[-1]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The model with tiling off, as the server would otherwise take most of a minute a question."""
    from transformers import AutoModelForImageTextToText, AutoProcessor

    folder = tmp_path_factory.mktemp("served") / "SmolVLM"
    AutoProcessor.from_pretrained(SMOL, do_image_splitting=False).save_pretrained(folder)
    AutoModelForImageTextToText.from_pretrained(SMOL).save_pretrained(folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    with (folder.parent / "log").open("w") as log:
        environment = os.environ | {"HF_HUB_OFFLINE": "1"}
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
    try:
        for _ in range(180):
            assert process.poll() is None, (folder.parent / "log").read_text()
            if "Uvicorn running" in (folder.parent / "log").read_text():
                break
            time.sleep(1)
        yield {"model": f"openai:{folder}", "base_url": f"http://127.0.0.1:{port}/v1"}
    finally:
        process.kill()
        process.wait()


def test_an_exam_and_a_streamed_chat_through_transformers_serve(served, tmp_path):
    report = cuspid.read(PANORAMIC, tasks=["caries", "implant"], max_tokens=8, **served)
    findings = [finding for finding in report.images[0].findings if not finding.validated]
    assert [finding.answer != "failed" for finding in findings] == [True, True]
    assert report.usage.prompt_tokens > 128
    red, pieces = save_image(tmp_path / "a.png", np.full((99, 99, 3), (230, 0, 0), np.uint8)), []
    reply = cuspid.Chat(red, max_tokens=12, **served).ask("What colour is this?", pieces.append)
    assert "red" in reply.text.lower() and "".join(pieces) == reply.text
