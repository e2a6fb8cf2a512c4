"""`cuspid data export`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from cuspid.datasets.choices import Target
from cuspid.datasets.exporting import benchmarks, conversations
from cuspid.datasets.exporting.card import data_card
from cuspid.datasets.exporting.coco import export_coco
from cuspid.datasets.exporting.shipment import Shipment
from cuspid.datasets.format import Dataset, Split, Stage
from cuspid.dental.geometry import Box
from cuspid.errors import CuspidError
from cuspid.files import new_folder, write_text
from cuspid.jobs.progress import Progress, silent
from cuspid.vlm.presets import load_preset

_EXPORTERS: dict[Target, Callable[[Shipment], None]] = {
    "sharegpt": conversations.export_sharegpt,
    "swift": conversations.export_swift,
    "hf": conversations.export_hf,
    "coco": export_coco,
    "dentvlm": benchmarks.export_dentvlm,
    "metadent": benchmarks.export_metadent,
    "mmoral": benchmarks.export_mmoral,
}
_USUAL_SPLITS: dict[Target, tuple[Split, ...]] = {
    "dentvlm": ("train", "test"),
    "metadent": ("test",),
    "mmoral": ("test",),
}


def export_dataset(
    dataset: Dataset,
    target: Target,
    out: Path,
    *,
    splits: Sequence[Split] = (),
    stages: Sequence[Stage] = (),
    family: str | None = None,
    masks: Sequence[Box] = (),
    progress: Progress = silent,
) -> Shipment:
    """The folder appears whole or not at all. It must be new, so that no stale file stays in it."""
    if family and target not in ("sharegpt", "swift", "hf"):
        raise CuspidError(f"--family is for training formats; {target} is always in pixels.")
    splits = splits or _USUAL_SPLITS.get(target, ("train", "val", "test"))
    chosen = replace(
        dataset,
        items=[item for item in dataset.items if item.split in splits or target != "coco"],
        samples=[
            s for s in dataset.samples if s.split in splits and s.stage in (stages or [s.stage])
        ],
    )
    preset = load_preset(family) if family else None
    with new_folder(out) as scratch, TemporaryDirectory(dir=scratch) as staging:
        shipment = Shipment(chosen, scratch, Path(staging), preset, masks, progress)
        _EXPORTERS[target](shipment)
        if not any(shipment.written.values()):
            raise CuspidError(_nothing(shipment, dataset, target, splits))
        front = conversations.hf_front_matter(list(shipment.written)) if target == "hf" else ""
        write_text(shipment.out / "README.md", front + data_card(shipment, target))
    return shipment


def _nothing(shipment: Shipment, dataset: Dataset, target: str, splits: Sequence[str]) -> str:
    if shipment.problems:
        return f"No image could be read. {next(iter(shipment.problems.values()))}"
    if not dataset.samples and target != "coco":
        return f"{dataset.folder} has no samples. Make them with 'cuspid data build'."
    there = ", ".join(sorted({item.split for item in dataset.items})) or "train"
    return (
        f"{dataset.folder} has nothing for the {target} format in {' or '.join(splits)}. Its "
        f"splits are: {there}. Choose with --split, or hold images out with 'cuspid data split'."
    )
