"""The demo case: two population averages that show no real patient."""

from pathlib import Path

from cuspid.reading.cases import Case, Source

DEMO_FOLDER = Path(__file__).parent / "demo_case"
DEMO_PIXEL_MM = 0.2


def demo_case() -> Case:
    names = ("synthetic-panoramic.jpg", "synthetic-cephalogram.jpg")
    return Case("synthetic-demo", [Source(DEMO_FOLDER / name) for name in names], synthetic=True)
