"""`eval` with 32 requests in flight, against a local server that takes a fixed time for each.

The rate is taken from the first request's arrival to the last reply, as the server sees them.
"""

import json
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import run

from PIL import Image

from cuspid.reading.demo import demo_case

TARGET = 0.9
LATENCY = 1.0
IN_FLIGHT = 32
QUESTIONS = 30 * IN_FLIGHT
PER_IMAGE = 4

moments: list[float] = []


class Server(ThreadingHTTPServer):
    request_queue_size = 128


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        moments.append(time.perf_counter())
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(b'{"choices": [{"finish_reason": "stop", "message": {"content": "No"}}]}')
        moments.append(time.perf_counter())


def main(folder: Path) -> bool:
    image = Image.open(demo_case().sources[0].path)
    for n in range(QUESTIONS // PER_IMAGE):
        image.crop((0, n, *image.size)).save(folder / f"{n}.jpg")
    rows = [
        {
            "id": f"en_dis_panoramic_{n}_Caries",
            "question": f"Question {n}?",
            "gt_ans": "No",
            "images": [f"{n // PER_IMAGE}.jpg"],
        }
        for n in range(QUESTIONS)
    ]
    (folder / "test.json").write_text(json.dumps(rows))
    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, "-m", "cuspid", "eval", "dentvlm", "test.json", "--out", "run"]
        command += [
            "--model",
            "openai:m",
            "--base-url",
            f"http://127.0.0.1:{server.server_port}/v1",
        ]
        run(
            [*command, "--concurrency", str(IN_FLIGHT), "--no-cache"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        server.shutdown()
    share = QUESTIONS / IN_FLIGHT * LATENCY / (max(moments) - min(moments))
    print(f"{len(moments) // 2} requests at {share:.1%} of the ideal rate (at least {TARGET:.0%})")
    return share >= TARGET


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
