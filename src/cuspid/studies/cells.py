"""Reading the cells that a study's tables have in common."""

import unicodedata
from collections.abc import Iterable

from cuspid.errors import CuspidError
from cuspid.evaluation.suites.mmoral.files import index_of
from cuspid.tables import Row

ID_KEYS = ("item", "itemid", "id", "index")
READER_KEYS = ("reader", "readerid", "dentist", "rater", "name")

_YES = ("yes", "y", "true", "1", "x", "是")
_NO = ("", "no", "n", "false", "0", "否")


class Ids:
    """Finds an id as a spreadsheet leaves it: without leading zeros, or in another case."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._exact = {name: place for place, name in enumerate(ids)}
        self._loose: dict[str, int | None] = {}
        for name, place in self._exact.items():
            key = self._key(name)
            self._loose[key] = None if key in self._loose else place

    @staticmethod
    def _key(name: str) -> str:
        words = unicodedata.normalize("NFKC", name).casefold().split()
        return " ".join(words).removeprefix("'").lstrip("0")

    def find(self, name: str) -> int | None:
        """Its place; None if it is unknown or could be several."""
        return self._exact.get(name, self._loose.get(self._key(name)) if name else None)


def is_ticked(row: Row, key: str) -> bool:
    if (cell := index_of(row, key).casefold()) not in _YES + _NO:
        raise CuspidError(f"{row.place}: {key} should be yes or no, not '{cell[:40]}'.")
    return cell in _YES


def mark_in(row: Row, key: str, scale: range) -> int | None:
    if (mark := row.number(key)) is not None and not (mark.is_integer() and int(mark) in scale):
        raise CuspidError(
            f"{row.place}: {key} should be a whole number from {scale[0]} to {scale[-1]}, "
            f"not {mark:g}."
        )
    return None if mark is None else int(mark)
