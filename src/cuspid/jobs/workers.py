"""One function over many items, in this process or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Never, Self, TypeVar

from cuspid.errors import CuspidError

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

LOST = "Its worker died each time that it was tried."


class Workers(Generic[S]):
    """Each worker builds its state, such as a model, once. This class works in-process."""

    def __init__(self, build: Callable[[], S]) -> None:
        self._state = build()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def map(
        self, work: Callable[[S, T], R], items: Iterable[T], lost: Callable[[T], R]
    ) -> Iterator[R]:
        """The results in the items' order. `lost` stands in for an item that kills its workers."""
        return (work(self._state, item) for item in items)

    def call(self, work: Callable[[S], R]) -> R:
        return next(self.map(_apply, [work], _fail))


def _apply(state: S, work: Callable[[S], R]) -> R:
    return work(state)


def _fail(_: object) -> Never:
    raise CuspidError("The workers die as they start. Ray's logs give the cause.")
