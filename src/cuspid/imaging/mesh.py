"""Pictures of a 3D scan, rendered without a display or a GPU."""

import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import trimesh

from cuspid.imaging.load import check_file_size
from cuspid.imaging.picture import Pixels, UnreadableImageError

SIDE = 768
MAX_FACES = 5_000_000
_STONE = (226, 216, 196)
_CHUNK = 2_000_000

# Each row is a camera: its right, up and towards-the-viewer axes, in the arch's own frame of
# across, forwards and height. All are proper rotations, so no picture is a mirror image.
_CAMERAS = np.array(
    [
        [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, 1, 0), (0, 0, -1)],
        [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(0, 1, 0), (0, 0, 1), (1, 0, 0)],
        [(0, -1, 0), (0, 0, 1), (-1, 0, 0)],
    ],
    float,
)


def render_scan(path: Path) -> list[Pixels]:
    """RGB views of an STL, PLY or OBJ file: both flat sides, the front, and both ends."""
    vertices, faces, colours = _load(path)
    upright = _in_arch_frame(vertices, faces)
    return [_render(upright @ camera.T, faces, colours) for camera in _CAMERAS]


def _load(path: Path) -> tuple[Pixels, Pixels, Pixels]:
    check_file_size(path)
    kind = path.suffix.lower()[1:] if path.suffix.lower() in (".stl", ".obj") else "ply"
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            mesh: Any = trimesh.load_mesh(file, kind, process=False, skip_materials=True)
            vertices, faces = np.asarray(mesh.vertices, float), np.asarray(mesh.faces)
            corners = vertices[faces]
            painted = getattr(mesh.visual, "kind", None) in ("vertex", "face")
            colours = (
                mesh.visual.face_colors[:, :3] if painted else np.tile(_STONE, (len(faces), 1))
            )
    except Exception as error:  # trimesh's parsers raise many types
        raise UnreadableImageError(f"Damaged {kind.upper()} file: {str(error)[:100]}.") from None
    if len(faces) > MAX_FACES:
        raise UnreadableImageError(f"Too large: the limit is {MAX_FACES:,} triangles.")
    if (
        not len(faces)
        or not np.isfinite(vertices).all()
        or not np.ptp(corners.reshape(-1, 3), 0).any()
    ):
        raise UnreadableImageError(f"The {kind.upper()} file holds no surface.")
    return vertices, faces, np.asarray(colours)


def _in_arch_frame(vertices: Pixels, faces: Pixels) -> Pixels:
    """Scanners use any axes. An arch is flat, mirror-symmetric, and narrower at the front."""
    sample = vertices[faces[:: len(faces) // 20_000 + 1]].reshape(-1, 3)
    middle = sample.mean(0)
    height, second, first = np.linalg.eigh(np.cov((sample - middle).T))[1].T
    turns = np.radians(np.arange(0, 360, 3))
    ahead = np.outer(np.cos(turns), first) + np.outer(np.sin(turns), second)
    along, across = ((sample - middle) @ axes.T for axes in (ahead, np.cross(ahead, height)))
    # The direction in which the points fit a parabola best: the further out, the further back.
    squared = across**2 - (across**2).mean(0)
    fit = (along * squared).mean(0) / (along.std(0) * squared.std(0) + 1e-12)
    forwards = ahead[fit.argmin()]
    return np.asarray(
        (vertices - middle) @ np.array([np.cross(forwards, height), forwards, height]).T
    )


def _render(vertices: Pixels, faces: Pixels, colours: Pixels) -> Pixels:
    corners = vertices[faces].astype(np.float32)  # faces x 3 x (right, up, towards)
    low, high = corners.min((0, 1)), corners.max((0, 1))
    zoom = 0.92 * SIDE / max(*(high - low)[:2], 1e-9)
    corners = (corners - (low + high) / 2) * (zoom, -zoom, zoom) + (SIDE / 2, SIDE / 2, 0)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    light = 0.25 + 0.75 * np.abs(normals @ (0.25, -0.35, 0.9))
    nearest = _nearest_faces(corners)
    shaded = np.vstack([(colours * light[:, None]).clip(0, 255), (24, 28, 34)]).astype(np.uint8)
    return np.asarray(cv2.GaussianBlur(shaded[nearest], (0, 0), 0.6))


def _nearest_faces(corners: Pixels) -> Pixels:
    """A depth buffer: for each pixel, the index of the face in front, or -1."""
    depth, nearest = np.full(SIDE * SIDE, -np.inf), np.full(SIDE * SIDE, -1)
    first = np.ceil(corners[..., :2].min(1)).astype(int)
    reach = (np.floor(corners[..., :2].max(1)).astype(int) - first + 1).clip(0)
    counts = reach.prod(1)
    # Every pixel of each face's bounding box is tested, a few million at a time.
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _CHUNK)) + 1
    for chunk in np.split(np.arange(len(corners)), cuts):
        face = np.repeat(chunk, counts[chunk])
        place = np.arange(len(face)) - np.repeat(
            np.cumsum(counts[chunk]) - counts[chunk], counts[chunk]
        )
        x, y = first[face, 0] + place % reach[face, 0], first[face, 1] + place // reach[face, 0]
        dx, dy = corners[face, :, 0] - x[:, None], corners[face, :, 1] - y[:, None]
        weights = np.roll(dx, -1, 1) * np.roll(dy, -2, 1) - np.roll(dx, -2, 1) * np.roll(dy, -1, 1)
        total = weights.sum(1)
        inside = (np.abs(total) > 1e-9) & (weights * np.sign(total)[:, None] >= 0).all(1)
        face, pixel = face[inside], (y * SIDE + x)[inside]
        z = (weights[inside] * corners[face, :, 2]).sum(1) / total[inside]
        np.maximum.at(depth, pixel, z)
        front = z >= depth[pixel]
        nearest[pixel[front]] = face[front]
    return nearest.reshape(SIDE, SIDE)
