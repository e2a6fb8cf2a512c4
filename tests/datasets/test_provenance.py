import json

import numpy as np
import pytest
from typer.testing import CliRunner

from cuspid.cli.app import app
from cuspid.datasets.exporting.export import export_dataset
from cuspid.datasets.format import load_dataset
from cuspid.imaging.raster import save_raster


@pytest.mark.parametrize(
    ("options", "marked"),
    [
        (["--labelled-by", "a detector", "--model-labelled"], True),
        (["--model-labelled"], True),
        (["--labelled-by", "model-labelled, in a table"], True),
        (["--labelled-by", "two dentists"], False),
    ],
)
def test_a_models_labels_are_marked_up_to_the_card(tmp_path, options, marked):
    save_raster(tmp_path / "in/caries/a.png", np.zeros((20, 30), np.uint8))
    command = ["data", "import", str(tmp_path / "in"), "--out", str(tmp_path / "set"), *options]
    assert CliRunner().invoke(app, command).exit_code == 0
    dataset = load_dataset(tmp_path / "set")
    (item,) = dataset.items
    assert dataset.is_model_labelled(item) is dataset.credited(item).model_labelled is marked
    export_dataset(dataset, "coco", tmp_path / "out")
    assert (tmp_path / "out/README.md").read_text().count("model-labelled") == marked


def test_a_dataset_saved_without_the_field_keeps_its_mark(tmp_path):
    (tmp_path / "dataset.json").write_text('{"format": 1, "name": "corrections"}')
    labellers = ("model-labelled, then corrected by A", "A")
    items = [{"image": by, "width": 1, "height": 1, "labelled_by": by} for by in labellers]
    (tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, items)))
    dataset = load_dataset(tmp_path)
    assert [dataset.is_model_labelled(item) for item in dataset.items] == [True, False]
