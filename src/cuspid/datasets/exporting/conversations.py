"""Data for LLaMA-Factory, ms-swift and Hugging Face datasets: a file per stage and split."""

import json
from collections import defaultdict
from itertools import islice
from typing import Any

from cuspid.datasets.exporting.shipment import Shipment
from cuspid.datasets.format import Sample
from cuspid.errors import missing_extra
from cuspid.files import replacing, write_json, write_json_lines

_SPEAKERS = {"system": "system", "user": "human", "assistant": "gpt"}
ROW_GROUP = 100


def _by_file(shipment: Shipment) -> dict[str, list[Sample]]:
    files = defaultdict(list)
    for sample in shipment.each(shipment.dataset.samples):
        files[f"{'knowledge' if sample.text else sample.stage}_{sample.split}"].append(sample)
    return dict(sorted(files.items()))


def sharegpt_row(shipment: Shipment, sample: Sample, images: list[str]) -> dict[str, Any]:
    turns = [{"from": _SPEAKERS[t.role], "value": t.text} for t in shipment.turns(sample)]
    return {"id": sample.id, "images": images, "conversations": turns, "made_by": sample.made_by}


def export_sharegpt(shipment: Shipment) -> None:
    index: dict[str, Any] = {}
    for name, samples in _by_file(shipment).items():
        rows = [
            {"id": s.id, "text": s.text, "made_by": s.made_by}
            if s.text
            else sharegpt_row(shipment, s, [shipment.copy(item) for item in shipment.shown(s)])
            for s in samples
        ]
        write_json(shipment.out / f"{name}.json", rows)
        shipment.written[f"{name}.json"] = len(rows)
        talk = {
            "formatting": "sharegpt",
            "columns": {"messages": "conversations", "images": "images"},
        }
        layout = {"columns": {"prompt": "text"}} if samples[0].text else talk
        index[name] = {"file_name": f"{name}.json", **layout}
    write_json(shipment.out / "dataset_info.json", index)


def _messages(shipment: Shipment, sample: Sample) -> list[dict[str, str]]:
    return [{"role": turn.role, "content": turn.text} for turn in shipment.turns(sample)]


def export_swift(shipment: Shipment) -> None:
    """Plain text is one assistant turn. For reinforcement, the answer moves to `solution`."""
    for name, samples in _by_file(shipment).items():
        rows = []
        for sample in samples:
            messages = _messages(shipment, sample) or [
                {"role": "assistant", "content": sample.text or ""}
            ]
            row: dict[str, Any] = {"id": sample.id, "messages": messages, "made_by": sample.made_by}
            row["images"] = [shipment.copy(item) for item in shipment.shown(sample)]
            rows.append(
                row | ({"solution": messages.pop()["content"]} if sample.stage == "rl" else {})
            )
        write_json_lines(shipment.out / f"{name}.jsonl", rows)
        shipment.written[f"{name}.jsonl"] = len(rows)


def export_hf(shipment: Shipment) -> None:
    """Parquet with the images inside, in the conversational form that TRL takes."""
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        from datasets import Features, Image, List, Value
    except ImportError:
        raise missing_extra("Export to Hugging Face datasets", "train") from None
    text = Value("string")
    columns = dict.fromkeys(("id", "kind", "lang", "made_by", "text"), text)
    talk = {"messages": List({"role": text, "content": text}), "images": List(Image())}
    schema = Features(columns | talk).arrow_schema
    for name, samples in _by_file(shipment).items():
        rows = (
            sample.model_dump(include=set(columns))
            | {
                "messages": _messages(shipment, sample),
                "images": [
                    {"bytes": shipment.content(i), "path": None} for i in shipment.shown(sample)
                ],
            }
            for sample in samples
        )
        with (
            replacing(shipment.out / f"{name}.parquet") as scratch,
            ParquetWriter(scratch, schema) as file,
        ):
            while group := list(islice(rows, ROW_GROUP)):
                file.write_table(pa.Table.from_pylist(group, schema))
        shipment.written[f"{name}.parquet"] = len(samples)


def hf_front_matter(files: list[str]) -> str:
    """Makes each stage a configuration for `load_dataset`."""
    stages = defaultdict(list)
    for file in files:
        stage, _, split = file.removesuffix(".parquet").partition("_")
        stages[stage].append({"split": split.replace("val", "validation"), "path": file})
    configs = [{"config_name": stage, "data_files": own} for stage, own in stages.items()]
    return f"---\nconfigs: {json.dumps(configs)}\n---\n\n"
