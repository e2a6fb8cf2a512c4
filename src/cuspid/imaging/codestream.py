"""What the header of a JPEG, JPEG-LS or JPEG 2000 stream says of its picture."""

import struct
from dataclasses import dataclass
from typing import Literal

Codec = Literal["jpeg", "jpeg-lossless", "jpeg-ls", "jpeg-2000"]

_FRAME_MARKERS: dict[int, Codec] = {
    0xC0: "jpeg",
    0xC1: "jpeg",
    0xC2: "jpeg",
    0xC3: "jpeg-lossless",
    0xF7: "jpeg-ls",
}
_JFIF, _ADOBE, _SCAN = 0xE0, 0xEE, 0xDA


@dataclass(frozen=True)
class Codestream:
    codec: Codec
    rows: int
    columns: int
    samples: int
    bits: int
    colour: Literal["RGB", "YBR_FULL"] | None = None
    """How a lossy JPEG's three channels are stored, if the stream says."""


def read_codestream(stream: bytes) -> Codestream | None:
    """None if the stream is of another kind, or its header is damaged."""
    try:
        return _jpeg(stream) if stream.startswith(b"\xff\xd8") else _jpeg_2000(stream)
    except (IndexError, struct.error):
        return None


def _jpeg_2000(stream: bytes) -> Codestream | None:
    start = stream.find(b"\xff\x4f\xff\x51", 0, 2**16)  # some devices wrap it in a JP2 file
    if start < 0:
        return None
    right, bottom, left, top, samples, depth = struct.unpack_from(">4I16xHB", stream, start + 8)
    return Codestream("jpeg-2000", bottom - top, right - left, samples, (depth & 0x7F) + 1)


def _jpeg(stream: bytes) -> Codestream | None:
    segments, at = {}, 2
    while stream[at] == 0xFF and stream[at + 1] != _SCAN:
        if stream[at + 1] == 0xFF:  # a fill byte
            at += 1
            continue
        (length,) = struct.unpack_from(">H", stream, at + 2)
        segments[stream[at + 1]] = stream[at + 4 : at + 2 + length]
        at += 2 + length
    marker = next((marker for marker in _FRAME_MARKERS if marker in segments), None)
    if marker is None:
        return None
    codec, frame = _FRAME_MARKERS[marker], segments[marker]
    bits, rows, columns, samples = struct.unpack_from(">BHHB", frame)
    colour = _colour(segments, frame) if samples == 3 and codec == "jpeg" else None
    return Codestream(codec, rows, columns, samples, bits, colour)


def _colour(segments: dict[int, bytes], frame: bytes) -> Literal["RGB", "YBR_FULL"] | None:
    """In the order in which libjpeg decides."""
    if segments.get(_JFIF, b"").startswith(b"JFIF"):
        return "YBR_FULL"
    if (adobe := segments.get(_ADOBE, b"")).startswith(b"Adobe") and len(adobe) >= 12:
        return "YBR_FULL" if adobe[11] else "RGB"
    names, sampling = frame[6::3], frame[7::3]
    if names == b"RGB":
        return "RGB"
    return "YBR_FULL" if len(set(sampling)) > 1 else None
