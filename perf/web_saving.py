"""Twenty people save at once to one server, which is then killed and started again.

Each labels the same 25 images. Between labels, each adds lines to the remarks of one shared case,
starting again after every conflict. All that was acknowledged must be there afterwards.
"""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from web_actions import add_case, add_set, ok, put_label
from web_server import WebServer

PEOPLE = [f"person {n}" for n in range(20)]
IMAGES = 25
REMARKS = 2


def note(name: str, image: int) -> str:
    return f"Caries on #16, seen by {name} on image {image}"


def remark(client: httpx.Client, case_id: int, line: str) -> int:
    """Returns the number of conflicts on the way."""
    conflicts = 0
    while True:
        case = ok(client.get(f"/api/cases/{case_id}"))
        address = f"/api/cases/{case_id}/details?revision={case['revision']}"
        response = client.put(address, json={"note": f"{case['details']['note']}{line}\n"})
        if response.status_code != 409:
            ok(response)
            return conflicts
        conflicts += 1


def main(folder: Path) -> bool:
    def work(name: str, client: httpx.Client) -> int:
        conflicts = 0
        for place, image in enumerate(images):
            started = time.perf_counter()
            ok(put_label(client, image, note(name, image)))
            waits.append(time.perf_counter() - started)
            if place < REMARKS:
                conflicts += remark(client, case_id, f"{name}: {place}")
        return conflicts

    waits: list[float] = []
    with WebServer(folder / "workspace") as server, ThreadPoolExecutor(len(PEOPLE)) as pool:
        set_id, images = add_set(server.client(), "Shared", folder, IMAGES)
        case_id = add_case(server.client(), folder / "0.png")["id"]
        conflicts = sum(pool.map(work, PEOPLE, [server.client(name) for name in PEOPLE]))

    with WebServer(folder / "workspace") as server:
        lines = ok(server.client().get(f"/api/cases/{case_id}"))["details"]["note"].splitlines()
        lost = sum(lines.count(f"{name}: {n}") != 1 for name in PEOPLE for n in range(REMARKS))
        for name in PEOPLE:
            client = server.client(name)
            lost += ok(client.get(f"/api/sets/{set_id}"))["done"] != IMAGES
            for image in images:
                content = ok(client.get(f"/api/set-images/{image}/label"))["label"]["content"]
                lost += not content or content["items"][0]["description"] != note(name, image)
    saves = len(PEOPLE) * (IMAGES + REMARKS)
    print(f"{lost} of {saves} saves lost (none may be); {conflicts} conflicts were reported.")
    print(f"A label took {statistics.median(waits):.2f} s to save, and at most {max(waits):.2f} s.")
    return not lost


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
