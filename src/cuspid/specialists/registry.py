"""Finding the specialists: the shipped ones, and a user's in front of them."""

import hashlib
from pathlib import Path

from cuspid.dental.conditions import conditions
from cuspid.dental.views import View
from cuspid.errors import CuspidError
from cuspid.specialists.format1.loading import format1_specialists
from cuspid.specialists.manifest import HEAD, MANIFEST, MODEL, Kind
from cuspid.specialists.network import Network
from cuspid.specialists.specialist import Specialist

SHIPPED = Path(__file__).parent / "weights"
_ADDED_TO: tuple[Kind, ...] = ("image_head", "tooth_classifier", "bite")
"""Several of these kinds read one image, each for its own tasks. Of any other, one reads."""


class Specialists:
    """`folder` is a specialist, or holds some. Their tasks go before the shipped ones."""

    def __init__(self, folder: Path | None = None, *, may_be_empty: bool = False) -> None:
        shipped = _declared_in(SHIPPED)
        self.own = _declared_in(folder) + format1_specialists(folder, shipped) if folder else []
        self._all = self.own + shipped
        self.unused = _unused_files(folder, self.own) if folder else []
        """Model files in `folder` that no specialist uses."""
        if folder and not self.own and not may_be_empty:
            strays = ", ".join(path.name for path in self.unused)
            raise CuspidError(
                f"{folder} holds no specialist: a folder with a {MANIFEST}, as 'cuspid train' "
                "writes." + (f" Nothing declares {strays}." if strays else "")
            )
        for specialist in self.own:
            self._check(specialist)

    def __getitem__(self, kind: Kind) -> Specialist:
        return next(own for own in self._all if own.manifest.kind == kind)

    def encoder_of(self, specialist: Specialist) -> Network:
        """The encoder that a head was fitted on. On any other, its scores would be noise."""
        for own in self._all:
            manifest = own.manifest
            if (
                manifest.kind == "encoder"
                and manifest.files.get(MODEL) == specialist.manifest.encoder
            ):
                return own.model
        raise CuspidError(
            f"{specialist.folder} was fitted on the encoder {specialist.manifest.encoder}, which "
            "is neither the shipped one nor in that folder. Train it again."
        )

    def reading(self, view: View, *kinds: Kind) -> list[tuple[Specialist, list[str]]]:
        """The specialists of a view, each with the tasks that it is the one to answer."""
        answered: set[str] = set()
        found = []
        for specialist in self._in_use():
            manifest = specialist.manifest
            if view in manifest.views:
                tasks = [task for task in manifest.tasks if task not in answered]
                answered.update(tasks)
                if tasks and (not kinds or manifest.kind in kinds):
                    found.append((specialist, tasks))
        return found

    def tasks_of(self, view: View, kind: Kind) -> list[str]:
        return [task for _, tasks in self.reading(view, kind) for task in tasks]

    def digest(self) -> str:
        """Changes with any of the weights, or with their calibration."""
        manifests = "".join(own.manifest.model_dump_json() for own in self._all)
        return hashlib.sha256(manifests.encode()).hexdigest()[:16]

    def _in_use(self) -> list[Specialist]:
        return [s for s in self._all if s.manifest.kind in _ADDED_TO or s is self[s.manifest.kind]]

    def _check(self, specialist: Specialist) -> None:
        for name in specialist.manifest.files:
            specialist.checked(name)
        if specialist.manifest.encoder and not specialist.stand_in:
            self.encoder_of(specialist)
        if unknown := [task for task in specialist.manifest.tasks if task not in conditions()]:
            raise CuspidError(
                f"{specialist.folder} answers unknown conditions: {', '.join(unknown)}. Name the "
                "file that defines them in CUSPID_CONDITIONS."
            )


def _declared_in(folder: Path) -> list[Specialist]:
    manifests = [*folder.glob(MANIFEST), *sorted(folder.glob(f"*/{MANIFEST}"))]
    return [Specialist.load(manifest.parent) for manifest in manifests]


def _unused_files(folder: Path, specialists: list[Specialist]) -> list[Path]:
    used = {path for own in specialists for path in own.paths.values()}
    found = (
        path for pattern in ("*.onnx", "*/*.onnx", f"*/{HEAD}") for path in folder.glob(pattern)
    )
    return sorted(p for p in found if p not in used and p.parent != folder / "checkpoints")
