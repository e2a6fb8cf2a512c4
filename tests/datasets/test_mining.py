import csv
import shutil

import numpy as np
import pytest

from cuspid.datasets.mining.ranking import varied
from cuspid.datasets.mining.rounds import Mine
from cuspid.errors import CuspidError


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_varied_choice_reaches_small_clusters_and_skips_copies():
    rng = np.random.default_rng(0)
    kinds = np.repeat([0, 1, 2], [60, 3, 3])
    pool = np.eye(16)[kinds] + rng.normal(0, 0.01, (66, 16))
    pool /= np.linalg.norm(pool, axis=1, keepdims=True)
    assert sorted(kinds[varied(pool, np.arange(66), 10)]) == [0, 1, 2]


def test_rounds_with_a_real_encoder(data, tmp_path):
    photos = sorted(data.glob("angle_class/images/train/*.jpg"))[:10]
    others = sorted(data.glob("oscc/train/OSCC/*"))[:5] + sorted(data.glob("dc1000/images/*"))[:5]
    others = others[::5] + [path for n, path in enumerate(others) if n % 5]
    (pool := tmp_path / "pool").mkdir()
    for n, path in enumerate(photos[2:] + others[2:]):
        shutil.copy(path, pool / f"{n:02}.jpg")
    (pool / "broken.jpg").touch()
    mine = Mine(pool, tmp_path / "out", "facebook/dinov2-small")
    with pytest.raises(CuspidError, match="--negative"):
        mine.round(photos[:2])
    first = mine.round(photos[:2], others[:2], review=4, pick=3)
    assert (first.accepted, len(first.picked), len(first.problems)) == (8, 3, 1)
    assert max(row["image"] for row in rows_of(mine.out / "ranking.csv")[:8]).endswith("07.jpg")

    vectors = (mine.out / "vectors.jsonl").read_bytes()
    (mine.out / "review.csv").write_text("Image;Wanted\n00.jpg;No\n01.jpg;\n")
    second = mine.round()
    assert second.negatives == 3 and rows_of(mine.out / "ranking.csv")[-1]["image"].endswith(
        "00.jpg"
    )
    assert (mine.out / "vectors.jsonl").read_bytes() == vectors
    assert mine.round().negatives == 3
