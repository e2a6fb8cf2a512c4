"""SmolVLM-256M behind llama.cpp's server, if `llama-server` is on the PATH."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest

import cuspid
from cuspid.reading.models import open_model
from cuspid.vlm.protocol import Image, Message, ModelUnavailableError, Request
from helpers import save_image

SMOL = "HuggingFaceTB/SmolVLM-256M-Instruct"
KEY = "a-key-for-this-test"

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="no llama-server on PATH")


@contextmanager
def serving(model, *options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", model, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--api-key", KEY, "--threads", "1", "--ctx-size", "512", "--parallel", "1"]
    log = model.with_name(f"{port}.log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--no-warmup", *options], stdout=output, stderr=output
        )
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text()
            if "model loaded" in log.read_text():
                break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def language_model(tmp_path_factory):
    from smolvlm_gguf import convert_language

    path = tmp_path_factory.mktemp("gguf") / "model.gguf"
    convert_language(SMOL, path)
    return path


@pytest.fixture(scope="module")
def base_url(language_model):
    """Of a server without the vision part."""
    with serving(language_model) as url:
        yield url


@pytest.fixture(scope="module")
def sighted(language_model):
    from smolvlm_gguf import convert_vision

    vision = language_model.with_name("vision.gguf")
    convert_vision(SMOL, vision)
    with serving(language_model, "--mmproj", vision, "--flash-attn", "off") as url:
        yield {"model": "openai:smolvlm", "base_url": url, "api_key": KEY, "cache": False}


def ask(base_url, *parts, key=KEY, labels=(), on_text=None):
    model = open_model("openai:smolvlm", {"base_url": base_url, "api_key": key, "cache": False})
    ((_, reply),) = model.run([Request((Message("user", parts),), 6, labels)], on_text)
    return reply


def test_probabilities_and_streaming(base_url):
    reply = ask(base_url, "Is the sky blue? Answer Yes or No.", labels=("Yes", "No"))
    assert sum(reply.probabilities.values()) > 0.5 and reply.settings["logprobs"]
    pieces = []
    reply = ask(base_url, "Name a colour.", on_text=pieces.append)
    assert len(pieces) > 1 and "".join(pieces) == reply.text and reply.reply_tokens


def test_its_errors_are_classed(base_url):
    assert "context size" in ask(base_url, "word " * 900).error
    with pytest.raises(ModelUnavailableError, match="Check OPENAI_API_KEY"):
        ask(base_url, "Hello", key="another-key")
    with pytest.raises(ModelUnavailableError, match="takes images"):
        ask(base_url, Image(np.zeros((50, 50), np.uint8)), "What is this?")


def test_it_sees_the_image_of_a_chat(sighted, tmp_path):
    red = save_image(tmp_path / "a.png", np.full((99, 99, 3), (230, 0, 0), np.uint8))
    reply = cuspid.ask(red, "What colour is this? Answer in one word.", max_tokens=12, **sighted)
    assert "red" in reply.text.lower()


def test_an_answer_about_an_image_has_probabilities(sighted):
    red = Image(np.full((99, 99, 3), (230, 0, 0), np.uint8))
    reply = ask(sighted["base_url"], red, "Is this red? Answer Yes or No.", labels=("Yes", "No"))
    assert sum(reply.probabilities.values()) > 0.5 and reply.prompt_tokens > 64
