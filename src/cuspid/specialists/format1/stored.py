"""What a format-1 model stores inside its ONNX file, and in the JSON beside it."""

import json
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from cuspid.errors import CuspidError, first_fault
from cuspid.files import read_text
from cuspid.specialists.calibration import Calibration
from cuspid.specialists.network import Network


class Measured(BaseModel):
    format: Literal[1] = 1
    weights: str = ""
    """The digest of the network that this describes."""
    tasks: dict[str, Calibration] = {}
    unfamiliar: float | None = None


def settings_of(network: Network) -> dict[str, Any]:
    stored = network.session.get_modelmeta().custom_metadata_map.get("cuspid", "{}")
    settings: dict[str, Any] = json.loads(stored)
    if settings.pop("format", None) != 1:
        raise CuspidError(f"{network.path} was not made by 'cuspid train', or lacks its manifest.")
    return settings


def measured_of(network: Network) -> Measured:
    """Empty for a network that was never measured."""
    path = network.path.with_suffix(".json")
    if not path.is_file():
        return Measured()
    try:
        measured = Measured.model_validate_json(read_text(path))
    except ValidationError as error:
        raise CuspidError(f"{path}: {first_fault(error)}") from None
    if measured.weights != network.digest:
        raise CuspidError(f"{path} describes other weights than {network.path.name}.")
    return measured
