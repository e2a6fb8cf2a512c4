"""From DICOM pixel data to stored values. A compressed stream is believed before the tags."""

import subprocess
import sys
import warnings
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from openjpeg.utils import decode as decode_jpeg_2000
from PIL import Image
from pydicom import Dataset, uid
from pydicom.encaps import get_frame
from pydicom.pixels import get_decoder
from pydicom.pixels.utils import get_expected_length

from cuspid.imaging.codestream import Codestream, read_codestream
from cuspid.imaging.picture import Pixels, UnreadableImageError, check_size

DECODE_SECONDS = 120

_STREAM_SYNTAXES = (
    *uid.JPEGTransferSyntaxes,
    *uid.JPEGLSTransferSyntaxes,
    *uid.JPEG2000TransferSyntaxes,
)
_GDCM_SYNTAXES = {
    "jpeg": uid.JPEGExtended12Bit,
    "jpeg-lossless": uid.JPEGLossless,
    "jpeg-ls": uid.JPEGLSNearLossless,
}
_UNDECODABLE = "Damaged DICOM: the compressed pixel data cannot be decoded."


@dataclass(frozen=True)
class DecodedFrame:
    values: Pixels
    photometric: str
    contradicts_tags: bool = False


def first_frame(tags: Dataset) -> DecodedFrame:
    if "TransferSyntaxUID" not in tags.file_meta:
        implicit = tags.original_encoding[0]
        tags.file_meta.TransferSyntaxUID = (
            uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
        )
    if tags.file_meta.TransferSyntaxUID not in _STREAM_SYNTAXES:
        return _by_tags(tags)
    content = get_frame(tags.PixelData, 0, number_of_frames=int(tags.get("NumberOfFrames") or 1))
    stream = read_codestream(content)
    if stream is None or stream.samples not in (1, 3):
        raise UnreadableImageError(_UNDECODABLE)
    check_size(stream.columns, stream.rows)
    if stream.codec == "jpeg-2000":
        values = np.asarray(decode_jpeg_2000(content))
    elif stream.codec == "jpeg" and stream.bits == 8:
        values = _with_pillow(content, stream)
    else:
        values = _with_gdcm(content, stream)
    values = _signed_as_tagged(values, stream, tags)
    return DecodedFrame(values, _photometric(stream, tags), _contradicts(stream, values, tags))


def _by_tags(tags: Dataset) -> DecodedFrame:
    """Plain and run-length data have no header. Only their length can contradict the tags."""
    syntax = tags.file_meta.TransferSyntaxUID
    try:
        decoder = get_decoder(syntax)
    except NotImplementedError:
        raise UnreadableImageError(f"DICOM encoding not supported: {syntax.name}.") from None
    check_size(int(tags.Columns), int(tags.Rows))
    plugin = "pydicom" if syntax.is_encapsulated else ""
    with warnings.catch_warnings(record=True, action="always") as caught:
        values, described = decoder.as_array(tags, index=0, raw=True, decoding_plugin=plugin)
    if syntax.is_encapsulated:
        too_long = any("padding" in str(warning.message) for warning in caught or ())
    else:
        too_long = bool(tags.get("PixelData", b"")[get_expected_length(tags) + 1 :].strip(b"\0"))
    return DecodedFrame(values, str(described["photometric_interpretation"]), too_long)


def _with_pillow(content: bytes, stream: Codestream) -> Pixels:
    with Image.open(BytesIO(content), formats=["JPEG"]) as image:
        if stream.samples == 3 and stream.colour != "RGB":
            image.draft("YCbCr", image.size)  # leaves the channels as they are stored
        return np.asarray(image)


def _with_gdcm(content: bytes, stream: Codestream) -> Pixels:
    shape = (stream.rows, stream.columns, stream.samples)
    arguments = [_GDCM_SYNTAXES[stream.codec], *shape, stream.bits]
    program = Path(__file__).with_name("gdcm_process.py")
    done = subprocess.run(
        [sys.executable, "-P", program, *map(str, arguments)],
        input=content,
        capture_output=True,
        timeout=DECODE_SECONDS,
        check=False,
    )
    if done.returncode or b"Corrupt JPEG data: premature" in done.stderr:
        raise UnreadableImageError(_UNDECODABLE)
    values = np.frombuffer(done.stdout, np.uint8 if stream.bits <= 8 else np.uint16).reshape(shape)
    return values[..., 0] if stream.samples == 1 else values


def _signed_as_tagged(values: Pixels, stream: Codestream, tags: Dataset) -> Pixels:
    """Most streams cannot state a sign, so they hold negative values in two's complement."""
    if values.dtype.kind == "i" or not tags.get("PixelRepresentation"):
        return values
    bits = int(tags.get("BitsStored") or stream.bits)
    if bits > stream.bits or int(values.max()) >> bits:
        bits = stream.bits
    unused = 8 * values.itemsize - bits
    return np.asarray((values << unused).view(f"i{values.itemsize}") >> unused)


def _photometric(stream: Codestream, tags: Dataset) -> str:
    tagged = str(tags.get("PhotometricInterpretation") or "")
    if stream.samples == 1:
        return tagged if tagged in ("MONOCHROME1", "PALETTE COLOR") else "MONOCHROME2"
    return stream.colour or ("YBR_FULL" if tagged.startswith("YBR_FULL") else "RGB")


def _contradicts(stream: Codestream, values: Pixels, tags: Dataset) -> bool:
    """A stream may have room for more bits than the tags state, as long as it leaves them empty."""
    shape = tuple(tags.get(keyword) for keyword in ("Rows", "Columns", "SamplesPerPixel"))
    bits = int(tags.get("BitsStored") or 0)
    tagged = str(tags.get("PhotometricInterpretation") or "")
    return (
        shape != (stream.rows, stream.columns, stream.samples)
        or bits > stream.bits
        or int(values.max()) >= 2**bits
        or not tagged.startswith(stream.colour or "")
    )
