"""The callback through which long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int, int], None]
"""Takes what is being done, the items done and in all, and the tokens spent."""


def silent(doing: str, done: int, total: int, tokens: int) -> None:
    pass
