"""CSV and Excel tables, as people and spreadsheets save them."""

import csv
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from cuspid.errors import CuspidError
from cuspid.files import MAX_TEXT_BYTES, reading, replacing

MAX_TITLE_ROWS = 20
MAX_COLUMNS = 2000
MAX_LINE_CHARACTERS = 128 * 2**20

Cell = str | int | float | None
_RawRow = tuple[int, int, list[str]]
"""A row's line, offset and cells."""

_FORMULA = re.compile(r"\s*[=+\-@]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MERGED_RANGE = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}mergeCell"


class _QuotingError(CuspidError):
    pass


def column_key(heading: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", heading.casefold())


@dataclass(frozen=True)
class Row:
    place: str
    """File and line, for messages."""
    cells: dict[str, str]
    """By `column_key`, without surrounding space."""
    offset: int = 0
    """For `TableFile.row_at`."""
    line: int = 0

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


@dataclass(frozen=True)
class TableFile:
    """A CSV or Excel file whose header has been found. Its rows are read one at a time."""

    path: Path
    separator: str
    header: list[str]
    header_line: int
    """0 while the header is being looked for."""
    encoding: str | None = None
    """Of a text table, as `files.reading` takes it."""
    key: Callable[[str], str] = column_key
    """From a heading to the key of its cells."""

    @classmethod
    def find(
        cls,
        path: Path,
        is_header: Callable[[set[str]], bool],
        needs: str,
        encoding: str | None = None,
        key: Callable[[str], str] = column_key,
    ) -> "TableFile":
        """The header is the first row whose column keys satisfy `is_header`.

        The separator is whichever of tab, comma, semicolon and bar yields such a row. `needs`
        describes the wanted columns for the error message.
        """
        separators, faults = "," if _is_excel(path) else "\t,;|", []
        for separator in separators:
            rows = cls(path, separator, [], 0, encoding)._filled()
            try:
                for line, _, cells in islice(rows, MAX_TITLE_ROWS):
                    keys = [key(cell[:200]) for cell in cells]
                    if is_header(set(keys)):
                        _check_header(path, keys)
                        return cls(path, separator, cells, line, encoding, key)
            except _QuotingError as error:  # quoted cells are invalid under another separator
                faults.append(error)
        if len(faults) == len(separators):
            raise faults[0]
        raise CuspidError(f"{path} has no header row with {needs}.")

    @cached_property
    def _keys(self) -> list[str]:
        return [self.key(heading[:200]) for heading in self.header]

    @property
    def headings(self) -> dict[str, str]:
        return {key: name.strip() for key, name in zip(self._keys, self.header, strict=True) if key}

    def __iter__(self) -> Iterator[Row]:
        for line, offset, cells in self._filled():
            if line > self.header_line and cells != self.header:
                yield self._row(line, offset, cells)

    def row_at(self, offset: int) -> Row:
        """Read a row again, without those before it."""
        _, _, cells = next(self._filled(offset), (0, 0, []))
        return self._row(0, offset, cells)

    def _filled(self, offset: int = 0) -> Iterator[_RawRow]:
        if _is_excel(self.path):
            rows = _excel_rows(self.path, offset, self.header_line)
        else:
            rows = _text_rows(self.path, self.separator, offset, self.encoding)
        return (row for row in rows if any(cell.strip() for cell in row[2]))

    def _row(self, line: int, offset: int, cells: list[str]) -> Row:
        keys, place = self._keys, f"{self.path}, line {line}" if line else str(self.path)
        if any(cell.strip() for cell in cells[len(keys) :]):
            raise CuspidError(f"{place} has {len(cells)} cells, but the header has {len(keys)}.")
        named = {key: cell.strip() for key, cell in zip(keys, cells, strict=False) if key}
        return Row(place, named, offset, line)


def read_table(
    path: Path,
    is_header: Callable[[set[str]], bool],
    needs: str,
    encoding: str | None = None,
    key: Callable[[str], str] = column_key,
) -> Table:
    """All rows of a `TableFile`."""
    with reading(path):
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise CuspidError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 2**20} MB.")
    file = TableFile.find(path, is_header, needs, encoding, key)
    return Table(file.headings, list(file))


def unread_sheets(path: Path) -> list[str]:
    """The filled sheets after the first, in a workbook that has been read."""
    if not _is_excel(path):
        return []
    import openpyxl

    with path.open("rb") as file:
        sheets = openpyxl.load_workbook(file, read_only=True).worksheets[1:]
        return [s.title for s in sheets if any(map(any, s.iter_rows(max_row=50, values_only=True)))]


def write_table(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Write CSV or Excel, by the name. No text can become a formula."""
    with replacing(path) as scratch:
        if _is_excel(path):
            _write_excel(scratch, rows)
            return
        with scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(map(as_text, row) for row in rows)


def as_text(cell: Cell) -> Cell:
    """A cell of a text table that no spreadsheet takes for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _is_excel(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _text_rows(path: Path, separator: str, offset: int, encoding: str | None) -> Iterator[_RawRow]:
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    with reading(path, encoding) as codec, path.open(encoding=codec) as file:
        file.seek(offset)

        def line() -> str:
            if len(text := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
                raise CuspidError(
                    f"{path} has a line longer than {MAX_LINE_CHARACTERS // 2**20} MB."
                )
            return text

        reader = csv.reader(iter(line, ""), delimiter=separator, skipinitialspace=True, strict=True)
        first_line = 1
        try:
            for cells in reader:
                yield first_line, offset, cells
                first_line, offset = reader.line_num + 1, file.tell()
        except csv.Error:
            raise _QuotingError(
                f"{path}, line {first_line}: a cell opens with a quotation mark but does not end "
                "with one. Close it, and double any quotation marks inside it."
            ) from None


def _excel_rows(path: Path, offset: int, header_line: int) -> Iterator[_RawRow]:
    import openpyxl

    with reading(path), path.open("rb") as file:
        try:
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_TEXT_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_TEXT_BYTES // 2**20} MB")
            sheet = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets[0]
            for n, cells in islice(enumerate(_unmerged(sheet, header_line)), offset, None):
                yield n + 1, n, cells
        except Exception as error:  # zip, XML and openpyxl each raise their own types
            raise CuspidError(f"{path} cannot be read as an Excel workbook: {error}.") from None


def _unmerged(sheet: Any, header_line: int) -> Iterator[list[str]]:
    """Each row's cells. Below the header, a merged cell's text is in every cell that it covers."""
    merged = _merged_ranges(sheet) if header_line else {}
    covering: list[tuple[range, int, str]] = []  # columns, last line and text
    for line, values in enumerate(sheet.iter_rows(min_row=1, values_only=True), 1):
        cells = ["" if value is None else str(value) for value in values]
        covering = [own for own in covering if own[1] >= line]
        if line > header_line and any(cells):
            for columns, last_line in merged.get(line, []):
                if columns.start < len(cells):
                    covering.append((columns, last_line, cells[columns.start]))
            for columns, _, text in covering:
                cells.extend([""] * (columns.stop - len(cells)))
                cells[columns.start : columns.stop] = [text] * len(columns)
        yield cells


def _merged_ranges(sheet: Any) -> dict[int, list[tuple[range, int]]]:
    """By first line: the columns and the last line. openpyxl's streaming mode leaves them out."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.worksheet.cell_range import CellRange

    ranges = defaultdict(list)
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag == _MERGED_RANGE:
                left, top, right, bottom = CellRange(element.get("ref")).bounds
                ranges[top].append((range(left - 1, right), bottom))
            element.clear()
    return ranges


def _write_excel(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def text_cell(text: str) -> object:
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", text))
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text_cell(cell) if isinstance(cell, str) else cell for cell in row])
    book.save(path)


def _check_header(path: Path, keys: list[str]) -> None:
    if len(keys) > MAX_COLUMNS:
        raise CuspidError(f"{path} has more than {MAX_COLUMNS} columns.")
    if twice := next((key for key in keys if key and keys.count(key) > 1), None):
        raise CuspidError(f"{path} has two columns named '{twice}'.")
