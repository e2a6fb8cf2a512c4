"""The Angle class of the first molars and of the canines on a buccal photo."""

from cuspid.specialists.frames import Array
from cuspid.specialists.photo.encoder import EncodedImage
from cuspid.specialists.photo.findings import image_features
from cuspid.specialists.specialist import Specialist

MOLARS, CANINES = TASKS = ("angles_classification", "canine_relationship")
CLASSES = ("I", "II", "III")
OUTPUTS = [f"{task} {name}" for task in TASKS for name in CLASSES]


def classify_bite(image: EncodedImage, specialist: Specialist) -> dict[str, Array]:
    """For each of `TASKS` that can be judged, a score for each of `CLASSES`."""
    if specialist.stand_in:
        scored: dict[str, Array] = specialist.stand_in(image)
        return scored
    scores = specialist.head(image_features(image.encoding_for(specialist)))
    return dict(zip(TASKS, scores.reshape(len(TASKS), len(CLASSES)), strict=True))
