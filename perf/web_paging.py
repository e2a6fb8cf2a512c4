"""The pages of a 60,000-image workspace against those of a 600-image one.

Each has one set of that size and a tenth as many cases. Half of the set is labelled: the half that
comes first in both orders, so that a search for unlabelled images has most to pass over. A page's
time is that of the requests that its script makes, without the pictures, which would cost the same
in both and so flatter the ratio.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import httpx
from sqlalchemy import insert

from cuspid.workspace.labels import ANYONE
from cuspid.workspace.schema import LabelCount, LabelSet, SetImage, StoredCase, StoredLabel
from cuspid.workspace.store import Workspace

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from web_server import WebServer

TARGET = 2
SIZES = (600, 60_000)
ROUNDS = 21
WHO = "annotator"


def filled(folder: Path, size: int) -> Path:
    """The first half is labelled. Of that, one in 20 is skipped and one in 10 in dispute."""
    rng, workspace, half = random.Random(0), Workspace(folder), size // 2
    picture = {"file": "none", "width": 1200, "height": 800, "set_id": 1}
    images = [
        picture
        | {"id": n, "name": f"{n}.jpg", "stem": str(n), "digest": f"{n:064}"}
        | {"certainty": (rng.random() + (n > half)) / 2}
        | {"dispute": "open" if n <= half and n % 10 == 1 else ""}
        for n in range(1, size + 1)
    ]
    content = {"overallDescription": "Frontal view", "items": [{"description": "Caries on #16"}]}
    label = {"annotator": WHO, "set_id": 1, "revision": 1, "content": content, "dismissed": []}
    labels = [
        label | {"image_id": n, "state": "done" if n % 20 else "skipped", "claims": []}
        for n in range(1, half + 1)
    ]
    cases = [
        {"details": {"name": f"Visit {n}", "patient": f"P-{n}"}, "words": f"visit {n}\np-{n}\n.jpg"}
        for n in range(size // 10)
    ]
    with workspace.writing() as session:
        session.add(LabelSet(id=1, name="Archive", size=size, suggested=size))
        session.flush()
        for table, rows in ((SetImage, images), (StoredLabel, labels), (StoredCase, cases)):
            session.execute(insert(table), rows)
        for who, skipped in ((WHO, half // 20), (ANYONE, 0)):
            counts = {"done": half - skipped, "skipped": skipped, "frontier": half}
            session.add(LabelCount(set_id=1, annotator=who, front_certainty=0.5, **counts))
    workspace.close()
    return folder


def pages(size: int) -> dict[str, list[str]]:
    def grid(query: str) -> list[str]:
        return ["/sets/1", f"/sets/1/images?limit=49&{query}"]

    return {
        "Sets": ["/sets"],
        "A set's first page": grid(""),
        "Its last page": grid(f"after={size - 48}"),
        "Not finished": grid("show=todo"),
        "Finished": grid("show=done"),
        "Skipped": grid("show=skipped"),
        "In dispute": grid("show=disputed"),
        "Most uncertain first": grid("show=todo&order=uncertain"),
        "The same, from a finished image": grid("show=todo&order=uncertain&after=1"),
        "The next unlabelled image": [
            "/sets/1/images?show=todo&limit=1",
            f"/set-images/{size // 2 + 1}/label",
            "/sets/1",
        ],
        "Cases": ["/cases"],
        "A search for the oldest case": ["/cases?search=p-0"],
    }


def seconds(client: httpx.Client, addresses: list[str]) -> float:
    started = time.perf_counter()
    for address in addresses:
        assert client.get(f"/api{address}").raise_for_status().json()
    return time.perf_counter() - started


def main(folder: Path) -> bool:
    small, large = (filled(folder / str(size), size) for size in SIZES)
    ratios = []
    with WebServer(small) as first, WebServer(large) as second:
        sides = [
            (own.client(WHO), pages(size)) for own, size in zip((first, second), SIZES, strict=True)
        ]
        for name in pages(0):
            rounds = [[seconds(client, own[name]) for client, own in sides] for _ in range(ROUNDS)]
            few, many = map(min, zip(*rounds, strict=True))  # other work only adds time
            ratios.append(many / few)
            print(f"{name}: {few * 1000:.1f} ms and {many * 1000:.1f} ms, {ratios[-1]:.2f} times")
    print(f"The worst: {max(ratios):.2f} times (at most {TARGET})")
    return max(ratios) <= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
