"""What the reader of a view is given."""

from dataclasses import dataclass
from functools import cached_property

from cuspid.dental.norms import Norms
from cuspid.imaging.picture import Picture
from cuspid.specialists.photo.encoder import EncodedImage, working_copy
from cuspid.specialists.registry import Specialists
from cuspid.specialists.view import ViewGuess

_CREDIBLE = 0.02
"""Of a stated view, the view model must leave this much chance."""


@dataclass(frozen=True)
class Subject:
    picture: Picture
    """Without its borders, and with what the user said of its scale and of mirrors."""
    whole: Picture
    """With them. A film's side markers may lie there."""
    guess: ViewGuess
    is_stated: bool
    """Whether the user or the tags gave the view."""
    specialists: Specialists
    norms: Norms

    @cached_property
    def encoded(self) -> EncodedImage:
        return EncodedImage(working_copy(self.picture.pixels), self.specialists.encoder_of)

    def may_be(self, kind: str) -> bool:
        """Whether the view model allows this kind of image. It allows those that it cannot name."""
        return all(p >= _CREDIBLE for view, p in self.guess.probabilities.items() if view == kind)
