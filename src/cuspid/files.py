"""Reading and writing whole files."""

import json
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from cuspid.errors import CuspidError

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 512 * 2**20
MAX_YAML_BYTES = 2**20
MAX_NESTING = 32

_NOT_SPACE = re.compile(r"\S")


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


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, ensure_ascii=False, indent=1) + "\n")


def write_json_lines(path: Path, records: Iterable[Any]) -> None:
    write_text(path, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))


def read_text(path: Path, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """Read a user's UTF-8 text file."""
    with reading(path):
        if path.stat().st_size > max_bytes:
            raise CuspidError(f"{path} is larger than the limit of {max_bytes // 2**20} MB.")
        return path.read_text(encoding="utf-8-sig")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the faults of reading a text file into messages."""
    try:
        yield
    except UnicodeDecodeError:
        raise CuspidError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise CuspidError(f"Cannot read {path}: {error.strerror}.") from None


def read_json_values(path: Path) -> list[Any]:
    """The one value of a JSON file, or each value of a JSON Lines file."""
    text, decoder, values, end = read_text(path), json.JSONDecoder(), [], 0
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except RecursionError:
            raise CuspidError(f"{path} is nested too deeply.") from None
        except ValueError as error:
            raise CuspidError(f"{path} is not valid JSON: {error}.") from None
        values.append(value)
    if _depth(values) > MAX_NESTING:
        raise CuspidError(f"{path} is nested deeper than {MAX_NESTING} levels.")
    return values


def rows_in(values: list[Any]) -> list[Any]:
    """The rows of one JSON array, or of JSON Lines."""
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _depth(values: list[Any]) -> int:
    depth = 0
    while values := [v for v in values if isinstance(v, list | dict)]:
        values = [inner for v in values for inner in (v.values() if isinstance(v, dict) else v)]
        depth += 1
    return depth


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
