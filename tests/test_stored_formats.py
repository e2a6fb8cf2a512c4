"""What a release stored keeps opening. These fixtures are never regenerated."""

import json

import cuspid
from cuspid.datasets.exporting.export import export_dataset
from cuspid.datasets.format import load_dataset
from helpers import FIXTURES


def holds(new, old):
    """Whether every stored value is still there. New fields may join them."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_report_of_format_1_opens_whole():
    text = (FIXTURES / "report-1.json").read_text(encoding="utf-8")
    report = cuspid.Report.model_validate_json(text)
    assert len(report.images) == 2 and holds(report.model_dump(mode="json"), json.loads(text))


def test_a_dataset_of_format_1_opens_whole(tmp_path):
    folder = FIXTURES / "dataset-1"
    dataset = load_dataset(folder)
    for name, records in (("items", dataset.items), ("samples", dataset.samples)):
        lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        assert holds([r.model_dump(mode="json") for r in records], list(map(json.loads, lines)))
    written = export_dataset(dataset, "sharegpt", tmp_path / "out").written
    assert sum(written.values()) == len(dataset.samples) > 5
