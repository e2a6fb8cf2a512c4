"""A JSON Lines file that grows by one record at a time, and survives a kill at any point."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from cuspid.errors import CuspidError, first_fault
from cuspid.files import writing

R = TypeVar("R", bound=BaseModel)


class Journal(Generic[R]):
    def __init__(self, path: Path, kind: type[R]) -> None:
        self.path, self._kind, self._truncated = path, kind, False

    def _whole_lines(self) -> bytes:
        """A last line without its end was being written when the process died."""
        content = self.path.read_bytes() if self.path.exists() else b""
        return content[: content.rfind(b"\n") + 1]

    def __iter__(self) -> Iterator[R]:
        for number, line in enumerate(self._whole_lines().splitlines(), 1):
            try:
                if line.strip():
                    yield self._kind.model_validate_json(line)
            except ValidationError as error:
                raise CuspidError(
                    f"{self.path}, line {number} is damaged ({first_fault(error)}). "
                    "Delete that line, and its item is done again."
                ) from None

    def add(self, record: R) -> None:
        with writing(self.path), self.path.open("ab") as file:
            if not self._truncated:
                file.truncate(len(self._whole_lines()))
                self._truncated = True
            file.write(record.model_dump_json(exclude_defaults=True).encode() + b"\n")


def stamp_of(path: Path) -> tuple[int | None, int | None]:
    """A file's size and time of change, which tell whether work on it still holds."""
    try:
        status = path.stat()
    except OSError:
        return None, None
    return status.st_size, status.st_mtime_ns


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Keep other processes out of a folder. The lock dies with the process."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise CuspidError(f"Another run is working in {folder}.") from None
    with lock:
        yield
