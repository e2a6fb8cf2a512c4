import json
import random
import shutil
from collections import Counter

import cv2
import numpy as np
import pytest

import cuspid
from cuspid.datasets.auditing.copies import CANDIDATES, find_copies
from cuspid.datasets.format import Header, load_dataset
from cuspid.datasets.importing import import_dataset
from cuspid.datasets.splitting import split_datasets
from cuspid.evaluation.suites.images import benchmark_members
from cuspid.imaging.picture import Picture
from helpers import run, save_image
from meta_labels import texture


def turned(pixels, degrees):
    matrix = cv2.getRotationMatrix2D((160, 120), degrees, 1.1)
    return cv2.warpAffine(pixels, matrix, (320, 240))


CHANGES = {
    "rotated": lambda p: turned(p, 33),
    "quarter": np.rot90,
    "mirrored and rotated": lambda p: turned(p[:, ::-1], -20),
    "cropped": lambda p: p[40:200, 90:290],
    "recoloured": lambda p: (255 * (p / 255) ** (0.6, 1, 1.6)).astype(np.uint8),
    "squeezed": lambda p: cv2.resize(p, (120, 240), interpolation=cv2.INTER_AREA),
    "same": lambda p: p,
}


def test_each_kind_of_copy_is_found_without_comparing_all_pairs():
    images = [texture(seed) for seed in range(40)]
    images += [change(images[n]) for n, change in enumerate(CHANGES.values())]
    images += [np.zeros((1, 1), np.uint8), np.full((50, 900), 255, np.uint8)]
    found = find_copies([lambda p=p: Picture(np.ascontiguousarray(p)) for p in images])
    assert found.groups == [[n, 40 + n] for n in range(len(CHANGES))]
    assert found.exact == [[6, 46]]
    assert found.compared <= (CANDIDATES + 2) * len(images)


def test_the_real_leak_from_pixels_alone(data, tmp_path):
    rng, held, unrelated = random.Random(1), set(), set()
    leaky = sorted(data.glob("mod_leaky/*/*/*.jpg"))
    others = rng.sample(sorted(data.glob("oral_diseases/val/[CGHT]*/*.jpg")), 60)
    for n, path in enumerate(rng.sample(leaky + others, len(leaky + others))):
        split = "Testing" if path in others else path.parts[-3]
        copy = tmp_path / split / "x" / f"{n}.jpg"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
        if split != "Training":
            (unrelated if path in others else held).add(str(copy))
    leaks = set(cuspid.audit(tmp_path).leaks)
    assert len(leaks & held) >= 0.9 * len(held) > 50
    assert len(leaks & unrelated) < 0.02 * len(unrelated)


def test_the_command_reports_each_fault(tmp_path, browser):
    for n in range(30):
        name, size = ("Caries", (320, 240)) if n % 2 else ("<b>Healthy", (200, 200))
        save_image(tmp_path / "set" / "train" / name / f"{n}.png", texture(n, size))
    save_image(tmp_path / "set" / "val" / "Calculus" / "copy.jpg", texture(1)[:, ::-1])
    (tmp_path / "set" / "val" / "Calculus" / "my broken.jpg").write_bytes(b"\xff\xd8\xff no")
    save_image(tmp_path / "bench" / "q.png", turned(texture(3), 10))
    done = run("data", "audit", "set", "--json", "--against", "bench", "--out", "a", cwd=tmp_path)
    audit = json.loads(done.stdout)
    assert done.returncode == 1
    assert audit["classes"] == {"<b>Healthy": 15, "Calculus": 1, "Caries": 15}
    assert audit["leaks"] == ["set/val/Calculus/copy.jpg"]
    assert audit["benchmark_leaks"] == ["set/train/Caries/3.png"]
    assert [c["message"] for c in audit["conflicts"]] == ["Copies differ: calculus / caries"]
    assert ("caries", "image size") in {(s["name"], s["cue"]) for s in audit["shortcuts"]}
    assert [p["path"] for p in audit["problems"]] == ["set/val/Calculus/my broken.jpg"]
    page = browser.new_page()
    page.goto((tmp_path / "a" / "audit.html").as_uri())
    assert page.locator("b").count() == 0 and page.locator(".flag").count() >= 2
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


@pytest.fixture
def clinic(tmp_path):
    """Twenty patients with two images each. Image 39 is a copy of image 0."""
    lines = ["image,patient,age,sex,caries,split"]
    for n in range(40):
        save_image(tmp_path / "in" / f"{n}.png", texture(n) if n < 39 else turned(texture(0), 15))
        split = "val" if n == 2 else "train"
        lines.append(f"{n}.png,p{n // 2},{20 + n // 2},{'fm'[n // 2 % 2]},{int(n < 10)},{split}")
    (tmp_path / "in" / "labels.csv").write_text("\n".join(lines))
    return import_dataset(tmp_path / "in", tmp_path / "set", Header(name="clinic")).dataset


def test_patients_are_counted_and_their_leaks_found(clinic):
    audit = cuspid.audit(clinic.folder)
    train = audit.splits["train"]
    assert (train.patients, train.sex) == (20, {"female": 10, "male": 10})
    assert train.age == {"n": 20, "min": 20, "median": 29.5, "max": 39}
    assert [path.rpartition("/")[2] for path in audit.patient_leaks] == ["2.png"]
    assert "Both present and absent: caries" in [c.message for c in audit.conflicts]


@pytest.mark.parametrize("seed", range(3))
def test_split_keeps_patients_and_copies_together(clinic, tmp_path, seed):
    bench = benchmark_members([save_image(tmp_path / "b" / "q.png", texture(20)).parent])
    shares = {"test": 0.25, "val": 0.25}
    result = split_datasets([clinic], tmp_path / "new", shares, benchmarks=bench, seed=seed)
    splits = [item.split for item in load_dataset(tmp_path / "new").items]
    assert splits[::2] == splits[1::2] and splits[0] == splits[39]
    assert (splits[2], splits[20], result.moved) == ("val", "test", 3)
    assert all(8 <= Counter(splits)[name] <= 12 for name in shares)
    assert len(set(splits[:10])) == 3
