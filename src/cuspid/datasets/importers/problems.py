"""What an import could not use, and where it came from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Origin:
    path: Path
    part: str = ""
    """Within the file, such as "line 3"."""

    def __str__(self) -> str:
        return f"{self.path}, {self.part}" if self.part else str(self.path)


@dataclass(frozen=True)
class ImportProblem:
    origin: Origin
    cause: str

    def __str__(self) -> str:
        return f"{self.origin}: {self.cause}"


def cause_of(error: Exception, origin: Origin) -> str:
    """A reader's message without the file's name, which the problem holds already."""
    message = str(error)
    for start, instead in ((f"{origin}: ", ""), (f"{origin} ", "It ")):
        if message.startswith(start):
            return instead + message.removeprefix(start)
    return message
