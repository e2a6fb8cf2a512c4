"""Draw the letter and digit shapes that imaging/glyphs.py compares burnt-in text with.

Needs the DejaVu, Liberation and Noto CJK fonts, under /usr/share/fonts or a folder that you name.
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cuspid.imaging.glyphs import CHARACTERS, SHAPES, shape_of

FONTS = (
    "DejaVuSans.ttf",
    "DejaVuSans-Bold.ttf",
    "DejaVuSans-ExtraLight.ttf",
    "DejaVuSansMono.ttf",
    "DejaVuSerif.ttf",
    "LiberationSans-Regular.ttf",
    "LiberationSans-Bold.ttf",
    "LiberationSerif-Regular.ttf",
    "LiberationSerif-Bold.ttf",
    "NotoSansCJK-Regular.ttc",
    "NotoSansCJK-Bold.ttc",
)


def drawn(character: str, font: ImageFont.FreeTypeFont) -> np.ndarray:
    canvas = Image.new("L", (200, 200))
    ImageDraw.Draw(canvas).text((40, 20), character, 255, font)
    return shape_of(np.asarray(canvas.crop(canvas.getbbox())) > 127)


folder = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/fonts")
fonts = [ImageFont.truetype(next(folder.rglob(name)), 96) for name in FONTS]
fonts.append(ImageFont.load_default(96))
sheet = np.block([[drawn(character, font) for character in CHARACTERS] for font in fonts])
Image.fromarray(np.rint(sheet * 255).astype(np.uint8)).save(SHAPES, optimize=True)
