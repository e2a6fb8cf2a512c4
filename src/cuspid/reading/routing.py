"""Deciding an image's view: from the user, else its DICOM tags, else its pixels."""

from dataclasses import dataclass

import numpy as np

from cuspid.dental.report import ViewSource
from cuspid.dental.views import PHOTO_VIEWS, View, view_named_in
from cuspid.specialists.frames import Array
from cuspid.specialists.view import ViewGuess

CLEAR = 0.65
"""Below this, the pixels alone do not settle the view."""
POSSIBLE = 0.2
"""From this up, a file name may choose the view."""

_FILMS: tuple[View, ...] = ("periapical", "bitewing")


@dataclass(frozen=True)
class Route:
    view: View
    source: ViewSource

    @property
    def is_stated(self) -> bool:
        return self.source in ("option", "dicom")


def routes_for(
    given: View | None, tagged: View | None, guess: ViewGuess, name: str, pixels: Array
) -> list[Route]:
    """The views to try, in order. Each view's reader has the last word.

    Pixels that clearly contradict the tags are tried first. An image in colour that the view
    model cannot name is offered to the reader of photos, whose encoder has seen far more.
    """
    route = choose_view(given, tagged, guess, name)
    if route.source == "dicom" and _contradicts(guess, route.view):
        return [Route(guess.best, "pixels"), route]
    if route.view == "unknown" and not route.is_stated and has_colour(pixels):
        return [Route("photo", "pixels")]
    return [route]


def has_colour(pixels: Array) -> bool:
    return pixels.ndim == 3 and bool(np.ptp(pixels[::8, ::8], axis=2).mean() > 12)


def _contradicts(guess: ViewGuess, tagged: View) -> bool:
    """Only views whose readers check the anatomy can overrule a tag."""
    checked = guess.best in ("panoramic", "lateral")
    return checked and guess.best != tagged and guess.probabilities[guess.best] >= CLEAR


def choose_view(given: View | None, tagged: View | None, guess: ViewGuess, name: str) -> Route:
    if given:
        return Route(given, "option")
    if tagged:
        return Route(tagged, "dicom")
    chances, named = guess.probabilities, view_named_in(name)
    best = guess.best
    if named in PHOTO_VIEWS and chances["photo"] >= POSSIBLE and chances[best] < CLEAR:
        best = "photo"
    elif sum(chances[film] for film in _FILMS) >= CLEAR:
        best = named if named in _FILMS else max(_FILMS, key=chances.__getitem__)
    elif chances[best] < CLEAR:
        best = named if named and chances.get(named, 0) >= POSSIBLE else "unknown"
    if (best == "photo" and named in PHOTO_VIEWS) or (best == "unknown" and named == "scan3d"):
        best = named or best
    return Route(best, "name" if best == named and chances.get(best, 0) < CLEAR else "pixels")
