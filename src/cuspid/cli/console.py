"""Writing to the terminal."""

import logging
import re
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.text import Text

from cuspid.errors import CuspidError

T = TypeVar("T")

# Without markup, a file named "[red]x" prints as it is.
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_LOG_EVERY_SECONDS = 5


def text(content: object, style: str = "") -> Text:
    """Text from a user or a model, without the control codes that could drive a terminal."""
    return Text(
        re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", str(content)), style
    )


def print_json(line: str) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(line.encode() + b"\n")
    sys.stdout.buffer.flush()


def progress(items: Sequence[T], doing: str) -> Iterator[T]:
    """Show progress on standard error: a bar on a terminal, and a line now and then in a log."""
    if len(items) < 2:
        yield from items
    elif err.is_terminal:
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=err, redirect_stdout=out.is_terminal) as bar:
            yield from bar.track(items, description=doing)
    else:
        last = -float("inf")
        for done, item in enumerate(items, start=1):
            yield item
            if done == len(items) or time.monotonic() - last > _LOG_EVERY_SECONDS:
                err.print(f"{doing}: {done}/{len(items)}")
                last = time.monotonic()


class Status:
    """One line on standard error that says how far the questions about an image have got."""

    def __init__(self) -> None:
        self._last = -float("inf")

    def __call__(self, path: str, done: int, total: int) -> None:
        if done == 0 or (done < total and time.monotonic() - self._last > _LOG_EVERY_SECONDS):
            self._last = time.monotonic()
            err.print(text(f"{PurePath(path).name}: {done}/{total} questions", "dim"))


def show_log() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logging.getLogger("cuspid").addHandler(handler)
    logging.getLogger("cuspid").setLevel(logging.INFO)


def pairs(values: list[str] | None, option: str) -> dict[str, str]:
    """Repeated NAME=VALUE options."""
    for value in values or []:
        if "=" not in value:
            raise CuspidError(f"{option} takes NAME=VALUE, not '{value}'.")
    split = (value.rpartition("=") for value in values or [])
    return {name.strip(): value.strip() for name, _, value in split}
