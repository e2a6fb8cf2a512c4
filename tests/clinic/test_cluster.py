"""On a real Ray cluster of two nodes. The tests share it, and the last one takes a node away."""

import json
import os
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import cuspid
from benchmark_files import dentvlm_file, dentvlm_row
from cuspid.jobs.launch import workers_for
from cuspid.jobs.workers import _apply
from helpers import CEPHALOGRAM, pixels_of, save_image
from listening import listens_on_loopback
from mock_server import text_of
from ray_cluster import RayCluster, busy_workers

pytest.importorskip("ray")


@pytest.fixture(scope="module")
def cluster():
    with RayCluster() as started:
        started.add_node()
        started.add_node()
        yield started


def test_the_cluster_listens_on_loopback_only(cluster):
    assert listens_on_loopback(cluster.keeper.pid)


def test_a_wrong_address_is_refused_at_once():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        closed = f"127.0.0.1:{silent.getsockname()[1]}"
        for address, cause in ((closed, "Nothing answers"), ("local", "HOST:PORT")):
            with pytest.raises(cuspid.CuspidError, match=cause):
                cuspid.read(CEPHALOGRAM, ray=address)


class _Fatal:
    """It ends the process that unpickles it, as an image might that crashes a decoder."""

    def __reduce__(self):
        return os._exit, (1,)


def test_an_item_that_kills_every_worker_is_given_up(cluster):
    with workers_for(dict, cluster.address, device=None, needs=[]) as workers:
        steps = [dict, _Fatal(), len]
        assert list(workers.map(_apply, steps, lambda _: "lost")) == [{}, "lost", 0]


def test_eval_survives_a_killed_worker_and_matches_a_local_run(cluster, server, tmp_path):
    data = dentvlm_file(tmp_path, [dentvlm_row(n, "Yes" if n % 3 else "No") for n in range(20)])
    once, killed = threading.Lock(), []

    def respond(body):
        if once.acquire(blocking=False):
            killed.extend(worker for node in cluster.nodes for worker in busy_workers(node))
            for worker in killed:
                worker.kill()
        return "Yes" if "Question 1" in text_of(body) else "No"

    server.respond = respond
    options = {"model": "openai:x", "base_url": server.url, "cache": False}
    cuspid.evaluate("dentvlm", data, out=tmp_path / "a", ray=cluster.address, limit=17, **options)
    asked = len(server.bodies)
    shared = cuspid.evaluate("dentvlm", data, out=tmp_path / "a", ray=cluster.address, **options)
    assert killed and len(server.bodies) == asked + 3
    assert shared == cuspid.evaluate("dentvlm", data, out=tmp_path / "b", **options)
    assert shared.answered == 20


def test_mining_matches_a_local_run(cluster, tmp_path):
    torch, hf = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from cuspid.datasets.mining.rounds import Mine

    torch.manual_seed(0)
    config = hf.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1])
    hf.ResNetModel(config).save_pretrained(encoder := tmp_path / "encoder")
    scaling = {"image_mean": [0.5] * 3, "image_std": [0.5] * 3}
    (encoder / "preprocessor_config.json").write_text(json.dumps(scaling))
    colours = np.random.default_rng(0).integers(0, 255, (15, 4, 4, 3), np.uint8)
    paths = [save_image(tmp_path / "pool" / f"{n}.png", own) for n, own in enumerate(colours)]
    (tmp_path / "pool" / "broken.png").touch()
    rounds = [
        Mine(tmp_path / "pool", tmp_path / name, str(encoder), ray=own).round(paths[:2], paths[2:4])
        for name, own in (("a", cluster.address), ("b", None))
    ]
    assert rounds[0] == rounds[1] and (rounds[0].images, len(rounds[0].problems)) == (15, 1)
    assert (tmp_path / "a/ranking.csv").read_text() == (tmp_path / "b/ranking.csv").read_text()


def test_read_survives_a_lost_node_resumes_and_matches_a_local_run(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n in range(5):
        pixels = pixels_of(CEPHALOGRAM)[n:] if n in (1, 4) else np.full((40, 40), n, np.uint8)
        save_image(tmp_path / "archive" / str(n) / "x.png", pixels)
    (tmp_path / "archive" / "broken.png").touch()
    list(cuspid.read_cases("archive/0", each=True, out="a", export="csv,fhir"))
    command = [sys.executable, "-m", "cuspid", "read", "archive", "--each", "--json"]
    command += ["--export", "csv,fhir", "--out", "a", "--ray", cluster.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        lines = [process.stdout.readline()]
        while not busy_workers(cluster.nodes[1]):
            assert process.poll() is None
            time.sleep(0.05)
        cluster.kill(cluster.nodes[1])
        lines += process.stdout.readlines()
    local = list(cuspid.read_cases("archive", each=True, out="b", export="csv,fhir"))
    assert [cuspid.Report.model_validate_json(line) for line in lines] == local
    assert process.returncode == 1
    assert sum(bool(r.images and r.images[0].landmarks) for r in local) == 2
    made, expected = ({p.name: p.read_bytes() for p in (tmp_path / o).glob("[!.]*")} for o in "ab")
    assert made == expected
