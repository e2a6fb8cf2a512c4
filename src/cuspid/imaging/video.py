"""Frames from a video."""

import os
from pathlib import Path

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
import cv2

from cuspid.imaging.picture import Pixels, UnreadableImageError, check_size

MAX_FRAMES_COUNTED = 200_000


def sample_frames(path: Path, count: int) -> list[tuple[float, Pixels]]:
    """Up to `count` evenly spread RGB frames, each with its time in seconds."""
    # Given a name, FFmpeg would treat "http:" in it as a protocol and "%d" as a pattern.
    with path.open("rb") as file:
        video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            size = (
                video.get(side) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)
            )
            check_size(*map(int, size))
            total, rate = int(video.get(cv2.CAP_PROP_FRAME_COUNT)), video.get(cv2.CAP_PROP_FPS)
            if total <= 0:  # recorders that stream to disk write no length
                total = next((n for n in range(MAX_FRAMES_COUNTED) if not video.grab()), 0)
            frames = []
            for number in sorted({int((n + 0.5) * total / count) for n in range(count)}):
                video.set(cv2.CAP_PROP_POS_FRAMES, number)
                read, frame = video.read()
                if read:
                    frames.append((number / (rate or 25), cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)))
        finally:
            video.release()
    if not frames:
        raise UnreadableImageError("Damaged: no frame of the video can be decoded.")
    return frames
