"""Reading and writing whole files."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from cuspid.errors import CuspidError

MAX_TEXT_BYTES = 512 * 2**20
MAX_YAML_BYTES = 2**20
MAX_NESTING = 32


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """Read a user's UTF-8 text file."""
    try:
        if path.stat().st_size > max_bytes:
            raise CuspidError(f"{path} is larger than the limit of {max_bytes // 2**20} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CuspidError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise CuspidError(f"Cannot read {path}: {error.strerror}.") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """Read a user's YAML file whose top level is a mapping."""
    text = read_text(path, MAX_YAML_BYTES)
    try:
        depth = 0
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise CuspidError(f"{path} is nested deeper than {MAX_NESTING} levels.")
        content = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        raise CuspidError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(content, dict):
        raise CuspidError(f"{path} should hold 'name: value' lines.")
    return content
