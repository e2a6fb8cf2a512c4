"""Whether a film is a child's or has a long bridge: the cases where numbers are unreliable."""

import numpy as np

from cuspid.dental.teeth import is_third_molar
from cuspid.specialists.frames import Array, Frame, standardise
from cuspid.specialists.logits import sigmoid
from cuspid.specialists.manifest import PREPROCESSING
from cuspid.specialists.panoramic.arch import Stance
from cuspid.specialists.panoramic.teeth import Dentition
from cuspid.specialists.specialist import Specialist

MOUTH_CANVAS = PREPROCESSING["dentition"].canvas
YES = 0.5
CHILD_UNERUPTED = 4


def mouth_window(dentition: Dentition) -> tuple[Array, Array]:
    """Centre and extent of the teeth with the bone around them, where tooth germs lie."""
    frame = dentition.maps.frame
    first, last = frame.to_image([(0, 0), frame.size_wh])
    return (first + last) / 2, (last - first) * (1.0, 1.2)


def mouth_findings(grey: Array, dentition: Dentition, specialist: Specialist) -> dict[str, float]:
    """The probability of each of the network's conditions."""
    canvas = standardise(Frame.around(*mouth_window(dentition), MOUTH_CANVAS).cut(grey))
    logits = specialist.model(np.stack([canvas, canvas[:, ::-1]])[:, None]).mean(0)
    chances = sigmoid(logits).clip(0.01, 0.99).tolist()  # the labels were softened as much
    return dict(zip(specialist.manifest.outputs, chances, strict=True))


def unerupted(stances: dict[str, Stance]) -> list[str]:
    """Teeth that lie deep in the bone, third molars apart."""
    return [fdi for fdi, s in stances.items() if s.is_buried and not is_third_molar(fdi)]


def is_childs(mouth: dict[str, float], stances: dict[str, Stance]) -> bool:
    return mouth.get("mixed_dentition", 0) >= YES or len(unerupted(stances)) >= CHILD_UNERUPTED
