"""Peak memory of `eval` on a 2 GB MMOral table, against a local server. Linux only."""

import base64
import io
import resource
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import eval_throughput
import numpy as np
from PIL import Image

TABLE_BYTES = 2 * 2**30
LIMIT_BYTES = 2**30


def main(folder: Path) -> bool:
    noise = np.random.default_rng(0).integers(256, size=(1400, 2800), dtype=np.uint8)
    buffer = io.BytesIO()
    Image.fromarray(noise).save(buffer, "JPEG", quality=100)
    with (folder / "big.tsv").open("wb") as file:
        file.write(b"index\timage\tquestion\tanswer\tcategory\n")
        rows = 0
        while file.tell() < TABLE_BYTES:
            rows += 1
            cell = base64.b64encode(buffer.getvalue() + b"%d" % rows)  # no two cells are alike
            file.write(b"%d\t%s\tIs there caries?\tYes.\tPatho\n" % (rows, cell))
    eval_throughput.LATENCY = 0.1
    with eval_throughput.Server(("127.0.0.1", 0), eval_throughput.Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [sys.executable, "-m", "cuspid", "eval", "mmoral", "big.tsv", "--out", "run"]
        command += [
            "--model",
            "openai:m",
            "--base-url",
            f"http://127.0.0.1:{server.server_port}/v1",
        ]
        subprocess.run([*command, "--no-cache"], cwd=folder, check=True, capture_output=True)
        server.shutdown()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    print(f"{rows} rows: peak {peak / 2**20:.0f} MB, {peak / TABLE_BYTES:.2f} of the table's size")
    return peak < LIMIT_BYTES


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
