"""A folder of format-1 models, which have fixed names and no manifest, as specialists."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cuspid.dental.views import PHOTO_VIEWS, View
from cuspid.errors import CuspidError
from cuspid.specialists.calibration import Calibration
from cuspid.specialists.format1 import bite, photo_view, photos, teeth
from cuspid.specialists.format1.stored import measured_of, settings_of
from cuspid.specialists.landmarks import FINE
from cuspid.specialists.manifest import MODEL, ON_THE_ENCODER, PREPROCESSING, Kind, Manifest
from cuspid.specialists.network import Network
from cuspid.specialists.specialist import Specialist

BACKBONE = Path(__file__).parent / "backbone.onnx"
_MODELS: dict[str, tuple[Kind, tuple[View, ...]]] = {
    "view": ("view", ()),
    "teeth": ("teeth", ("panoramic",)),
    "dentition": ("dentition", ("panoramic",)),
    "tooth-findings": ("tooth_classifier", ("panoramic",)),
    "tooth-conditions": ("tooth_classifier", ("panoramic",)),
    "landmarks": ("landmarks", ("lateral",)),
    "photo-view": ("photo_view", PHOTO_VIEWS),
    "photo-findings": ("image_head", PHOTO_VIEWS),
    "mucosa": ("image_head", PHOTO_VIEWS),
    "histology": ("image_head", ("histology",)),
    "bite": ("bite", ("left", "right")),
}


def format1_specialists(folder: Path, shipped: list[Specialist]) -> list[Specialist]:
    by_kind = {own.manifest.kind: own for own in shipped}
    names = [name for name in _MODELS if (folder / f"{name}.onnx").is_file()]
    return [_specialist(folder, name, by_kind) for name in names]


def _specialist(folder: Path, name: str, shipped: dict[Kind, Specialist]) -> Specialist:
    kind, views = _MODELS[name]
    networks = {MODEL: Network(folder / f"{name}.onnx")}
    constants, measured = settings_of(networks[MODEL]), measured_of(networks[MODEL])
    outputs = constants.pop("conditions", [])
    if constants.pop("head", False):
        networks["backbone.onnx"] = _backbone(folder)
    for part in ("fine", "sites", "boxes"):
        if (path := folder / f"{name}-{part}.onnx").is_file():
            networks[f"{part}.onnx"] = Network(path)
    if kind == "landmarks" and FINE not in networks:
        networks[FINE] = shipped[kind].network(FINE)
    tasks = _tasks(kind, outputs, shipped)
    manifest = Manifest(
        name=name,
        kind=kind,
        views=list(views),
        preprocessing=PREPROCESSING[kind],
        files={file: network.digest for file, network in networks.items()},
        encoder="format-1" if kind in ON_THE_ENCODER else None,
        outputs=outputs,
        tasks={task: measured.tasks.get(task, Calibration()) for task in tasks},
        unfamiliar=measured.unfamiliar,
        constants=constants,
    )
    paths = {file: network.path for file, network in networks.items()}
    try:
        return Specialist(manifest, folder, paths, _stand_in(name, networks, shipped))
    except KeyError as error:
        raise CuspidError(f"{paths[MODEL]} needs {name}-{error.args[0]} beside it.") from None


def _tasks(kind: Kind, outputs: list[str], shipped: dict[Kind, Specialist]) -> list[str]:
    if kind == "teeth":
        return ["missing_tooth", "absent_third_molar"]
    if kind in ("landmarks", "bite"):
        return list(shipped[kind].manifest.tasks)
    return [task for task in outputs if task != "long_bridge"]


def _backbone(folder: Path) -> Network:
    """Heads do not say what they were fitted on, but training left the digest as a folder."""
    released, own = Network(BACKBONE), Network(folder / "backbone.onnx")
    if not own.path.is_file():
        return released
    if (
        own.digest != released.digest
        and not (folder / "checkpoints/features" / own.digest).is_dir()
    ):
        raise CuspidError(
            f"Nothing shows that the heads in {folder} were fitted on the encoder {own.path}, and "
            "on another encoder their answers would be noise. Remove it, or train them again."
        )
    return own


def _stand_in(
    name: str, networks: dict[str, Network], shipped: dict[Kind, Specialist]
) -> Callable[..., Any] | None:
    model = networks[MODEL]
    if name == "tooth-findings":
        return partial(teeth.score_with_network, model)
    if (backbone := networks.get("backbone.onnx")) is None:
        return None
    if name == "tooth-conditions":
        return partial(teeth.score_with_head, backbone, model)
    if name == "photo-view":
        return partial(photo_view.guess_view, backbone, model, shipped["photo_view"])
    if name == "bite":
        sites, boxes = networks["sites.onnx"], networks["boxes.onnx"]
        return partial(bite.classify_bite, backbone, model, sites, boxes)
    return partial(photos.score_image, backbone, model, networks.get("sites.onnx"))
