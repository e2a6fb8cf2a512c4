"""Writing to the terminal."""

import logging
import re
import sys
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import PurePath
from typing import Self, TypeVar

from rich.console import Console
from rich.live import Live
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


class Meter:
    """Progress on standard error, with the time left and the tokens spent."""

    def __init__(self) -> None:
        self._live = Live(console=err, transient=True, redirect_stdout=False)
        self._starts: dict[str, tuple[float, int]] = {}
        self._last = -float("inf")

    def __enter__(self) -> Self:
        if err.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, doing: str, done: int, total: int, tokens: int) -> None:
        now = time.monotonic()
        started, first = self._starts.setdefault(doing, (now, done))
        line = f"{doing}: {done}/{total}"
        if tokens:
            line += f", {tokens:,} tokens"
        if first < done < total:
            left = timedelta(seconds=round((now - started) / (done - first) * (total - done)))
            line += f", about {left} left"
        if err.is_terminal:
            self._live.update(line)
        elif done == total or now - self._last > _LOG_EVERY_SECONDS:
            err.print(line)
            self._last = now


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return text(super().format(record)).plain


def show_log(*, timed: bool = True) -> None:
    handler = logging.StreamHandler()
    layout = "%(asctime)s %(message)s" if timed else "%(message)s"
    handler.setFormatter(_Formatter(layout, "%H:%M:%S"))
    logging.getLogger("cuspid").addHandler(handler)
    logging.getLogger("cuspid").setLevel(logging.INFO)


def pairs(values: list[str] | None, option: str) -> dict[str, str]:
    """Repeated NAME=VALUE options."""
    for value in values or []:
        if "=" not in value:
            raise CuspidError(f"{option} takes NAME=VALUE, not '{value}'.")
    split = (value.rpartition("=") for value in values or [])
    return {name.strip(): value.strip() for name, _, value in split}
