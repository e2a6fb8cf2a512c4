"""Finding and numbering the teeth on a panoramic radiograph."""

from dataclasses import dataclass

import numpy as np

from cuspid.dental.geometry import Box, bounds
from cuspid.dental.teeth import LOWER, PERMANENT, UPPER
from cuspid.specialists.frames import Array, Frame, fit_within
from cuspid.specialists.network import Network
from cuspid.specialists.panoramic.numbering import number_in_order
from cuspid.specialists.panoramic.tooth_maps import (
    CANVAS,
    Blob,
    ToothMaps,
    dentition_window,
    find_blobs,
    run_maps,
)

WORKING_SIDE = 1280
BOX_MARGIN = np.array([1.0, 2.0])
"""Canvas pixels: under a millimetre."""
_MAX_CANDIDATES = 24
_OUT_OF_ORDER = 0.45


@dataclass(frozen=True)
class FoundTooth:
    fdi: str
    outline: Array
    """Image pixels."""
    confidence: float
    """That this is a tooth and that its number is right."""
    box: Box
    """The outline's bounds with a small margin, as outlines tend to stop short of thin roots."""


@dataclass(frozen=True)
class Dentition:
    teeth: dict[str, FoundTooth]
    """By FDI number, in chart order."""
    unnumbered: list[Array]
    """Outlines of tooth-like shapes that have no place in the arch."""
    taken: dict[str, float]
    """For each number, the probability that one of the shapes found is that tooth."""
    maps: ToothMaps
    """The close-up that all this was read from."""
    size_wh: tuple[int, int]


def working_copy(grey: Array) -> Array:
    """A film at the size at which it is read, measured and trained on."""
    return fit_within(grey, WORKING_SIDE)


def find_teeth(grey: Array, network: Network) -> Dentition:
    """Look at the whole image to find the dentition, then at the dentition to number it."""
    size = (grey.shape[1], grey.shape[0])
    whole = Frame.around(np.divide(size, 2), size, CANVAS)
    seen = run_maps(grey, whole, network, both_ways=False).seen()
    frame = Frame.around(*dentition_window(seen, size), CANVAS) if seen else whole
    maps = run_maps(grey, frame, network, both_ways=True)

    blobs = find_blobs(maps)
    taken: dict[str, float] = {}
    teeth, unnumbered = {}, []
    for arch, columns in ((UPPER, slice(0, 16)), (LOWER, slice(16, 32))):
        own = [b for b in blobs if (b.numbers[:16].sum() > 0.5) == (arch is UPPER)]
        own = sorted(
            sorted(own, key=lambda b: -b.cells)[:_MAX_CANDIDATES], key=lambda b: b.centre[0]
        )
        slots, posterior = _number(own, columns)
        taken |= dict(zip(arch, posterior.sum(0).clip(0, 1).tolist(), strict=True))
        for blob, slot, chances in zip(own, slots, posterior, strict=True):
            outline = frame.to_image(blob.outline).clip(0, size)
            if slot is not None:
                # The order settles close calls, but cannot make a shape look like its number.
                sureness = (chances[slot] + blob.numbers[columns][slot]) / 2
                corners = [blob.outline.min(0) - BOX_MARGIN, blob.outline.max(0) + BOX_MARGIN]
                box = bounds(frame.to_image(corners).clip(0, size).tolist())
                teeth[arch[slot]] = FoundTooth(
                    arch[slot], outline, float(sureness * blob.solidity), box
                )
            elif blob.solidity > 0.7:
                unnumbered.append(outline)
    return Dentition({n: teeth[n] for n in PERMANENT if n in teeth}, unnumbered, taken, maps, size)


def _number(blobs: list[Blob], columns: slice) -> tuple[list[int | None], Array]:
    fit = np.array([blob.numbers[columns] for blob in blobs], float).reshape(-1, 16) + 1e-4
    solidity = np.array([blob.solidity for blob in blobs])
    numbering = number_in_order(fit * solidity[:, None], 0.01 + 0.6 * (1 - solidity) ** 2)
    slots, posterior = numbering.slots, numbering.posterior
    # An impacted or transposed tooth lies out of order. It keeps a free number that it is sure of.
    for index, slot in enumerate(slots):
        own = int(fit[index].argmax())
        if slot is None and own not in slots and fit[index, own] * solidity[index] > _OUT_OF_ORDER:
            slots[index] = own
            posterior[index, own] = fit[index, own]
    return slots, posterior
