"""A program that decodes one JPEG or JPEG-LS stream, from standard input to standard output.

GDCM aborts on some damaged streams, so it runs in a process of its own. It is called directly,
because pydicom does not pass it 12-bit JPEG.

Arguments: transfer syntax, rows, columns, samples per pixel, bits per sample.
"""

import sys

import gdcm


def decode(stream: bytes, syntax: str, rows: int, columns: int, samples: int, bits: int) -> bytes:
    fragment, fragments = gdcm.Fragment(), gdcm.SequenceOfFragments.New()
    fragment.SetByteStringValue(stream)
    fragments.AddFragment(fragment)
    element = gdcm.DataElement(gdcm.Tag(0x7FE0, 0x0010))
    element.SetValue(fragments.__ref__())

    image, interpretation = gdcm.Image(), gdcm.PhotometricInterpretation
    image.SetNumberOfDimensions(2)
    image.SetDimensions((columns, rows, 1))
    image.SetDataElement(element)
    image.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.GetTSType(syntax)))
    image.SetPhotometricInterpretation(
        interpretation(interpretation.RGB if samples == 3 else interpretation.MONOCHROME2)
    )
    image.SetPixelFormat(gdcm.PixelFormat(samples, 8 if bits <= 8 else 16, bits, bits - 1, 0))
    buffer: str = image.GetBuffer()
    return buffer.encode("utf-8", "surrogateescape")


if __name__ == "__main__":
    sys.stdout.buffer.write(decode(sys.stdin.buffer.read(), sys.argv[1], *map(int, sys.argv[2:])))
