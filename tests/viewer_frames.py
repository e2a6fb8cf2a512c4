"""Pictures as they come out of a viewer or a slide: inside borders and windows."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def recompressed(pixels, quality):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality)
    return np.array(Image.open(buffer))


def framed(pixels, seed):
    """A screenshot of the picture, and the box that the picture has in it."""
    random = np.random.default_rng(seed)
    width, height = [(1920, 1080), (1366, 768), (1600, 1200)][random.integers(3)]
    panel, ink = [((45, 48, 55), "white"), ((236, 236, 240), "black")][random.integers(2)]
    screen = Image.new("RGB", (width, height), panel)
    draw, font = ImageDraw.Draw(screen), ImageFont.load_default(15)
    picture = Image.fromarray(pixels).convert("RGB")
    left, top, right, bottom = 0, 0, width, height
    if seed % 4:
        left, top, right, bottom = 260, 110, width - int(random.choice([0, 220])), height - 36
        for y in range(30):
            draw.line((0, y, width, y), (20, 70 + 2 * y, 160))
        draw.text((10, 6), "Dental Viewer 4.2   File   Edit   View   Tools   Help", "white", font)
        for x in range(12, width // 2, 56):
            draw.rounded_rectangle((x, 48, x + 42, 90), 6, tuple(random.integers(60, 220, 3)))
        for y in range(290, height - 30, 26):
            draw.text((12, y), f"2024-03-{y % 28 + 1:02}  Study {y}  Lateral", ink, font)
        screen.paste(picture.resize((150, 130)), (40, 130))
    if seed % 3:
        draw.rectangle((left, top, right, bottom), "black")
    zoom = random.uniform(0.7, 1) * min(
        (right - left) / picture.width, (bottom - top) / picture.height
    )
    picture = picture.resize((int(picture.width * zoom), int(picture.height * zoom)))
    x, y = (left + right - picture.width) // 2, (top + bottom - picture.height) // 2
    screen.paste(picture, (x, y))
    if seed % 4 == 3:
        draw.text((left + 8, top + 8), "DOE^JANE\nID 004711\nW 4096 L 2048", "yellow", font)
    shot = recompressed(np.array(screen), 80) if seed % 5 < 2 else np.array(screen)
    return shot, (x, y, x + picture.width, y + picture.height)
