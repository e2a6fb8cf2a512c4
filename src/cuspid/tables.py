"""Reading a CSV file as people and spreadsheets save it."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cuspid.errors import CuspidError
from cuspid.files import read_text

MAX_TITLE_ROWS = 20
MAX_COLUMNS = 2000


def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass(frozen=True)
class Row:
    place: str
    """File and line, for messages."""
    cells: dict[str, str]
    """By `column_key`, without surrounding space."""

    def text(self, *keys: str) -> str:
        """The first of these cells that is filled."""
        return next(filter(None, map(self.cells.get, keys)), "")

    def number(self, *keys: str) -> float | None:
        """A number with a decimal point or comma; None if the cell is blank."""
        text = unicodedata.normalize("NFKC", self.text(*keys)).replace("\N{MINUS SIGN}", "-")
        if text.casefold() in ("", "na", "n/a", "nan", "null", "-"):
            return None
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise CuspidError(
                f"{self.place}: '{text}' could have a decimal comma or a thousands separator. "
                "Write it without the comma."
            )
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise CuspidError(f"{self.place}: expected a number for {keys[0]}, got '{text[:40]}'.")
        return value


@dataclass(frozen=True)
class Table:
    headings: dict[str, str]
    """From `column_key` to the heading as written."""
    rows: list[Row]


def read_table(path: Path, is_header: Callable[[set[str]], bool], needs: str) -> Table:
    """Read the rows below the first one whose column keys satisfy `is_header`.

    The separator is whichever of comma, semicolon, tab and bar yields such a row. `needs`
    describes the wanted columns for the error message.
    """
    text = read_text(path)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        filled = (cells for cells in reader if any(cell.strip() for cell in cells))
        try:
            for _, headings in zip(range(MAX_TITLE_ROWS), filled, strict=False):
                keys = [column_key(heading) for heading in headings]
                if is_header(set(keys)):
                    _check_header(path, keys)
                    rows = [
                        _row(f"{path}, line {reader.line_num}", keys, cells)
                        for cells in filled
                        if cells != headings
                    ]
                    named = {k: h.strip() for k, h in zip(keys, headings, strict=True) if k}
                    return Table(named, rows)
        except csv.Error as error:
            raise CuspidError(f"{path}, line {reader.line_num}: {error}.") from None
    raise CuspidError(f"{path} has no header row with {needs}.")


def _check_header(path: Path, keys: list[str]) -> None:
    if len(keys) > MAX_COLUMNS:
        raise CuspidError(f"{path} has more than {MAX_COLUMNS} columns.")
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise CuspidError(f"{path} has two columns named '{twice}'.")


def _row(place: str, keys: list[str], cells: list[str]) -> Row:
    if any(cell.strip() for cell in cells[len(keys) :]):
        raise CuspidError(f"{place} has {len(cells)} cells, but the header has {len(keys)}.")
    return Row(place, {key: cell.strip() for key, cell in zip(keys, cells, strict=False) if key})
