"""A small room with a tiled floor, traced exactly from anywhere."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

# Low and high corners, and a colour. The first is the room; the second stands across the seam.
BLOCKS = [
    ((-2.4, -1.4, -3.0), (2.6, 1.3, 2.4), (205, 200, 185)),
    ((-0.3, -1.4, 1.2), (0.3, 0.2, 1.6), (70, 150, 90)),
    ((0.15, -1.4, -1.6), (0.75, -0.2, -1.1), (215, 95, 55)),
    ((-1.8, -1.4, -0.3), (-1.3, 0.1, 0.3), (225, 180, 60)),
    ((-0.45, -1.4, -1.15), (-0.4, 1.3, -1.1), (45, 75, 150)),
]


def sphere_rays(width: int) -> np.ndarray:
    y, x = (np.indices((width // 2, width)) + 0.5) * 2 * np.pi / width
    return np.dstack([-np.sin(y) * np.sin(x), np.cos(y), np.sin(y) * np.cos(x)])


def view_rays(size: tuple[int, int], look: tuple[float, float] = (0, 0), fov_deg: float = 90) -> np.ndarray:
    yaw, pitch = np.radians(look)
    ahead = np.array([np.cos(pitch) * np.sin(yaw), np.sin(pitch), -np.cos(pitch) * np.cos(yaw)])
    right = np.array([np.cos(yaw), 0, np.sin(yaw)])
    y, x = (np.indices(size[::-1]) + 0.5)[..., None]
    focal_px = size[0] / 2 / np.tan(np.radians(fov_deg / 2))
    rays = ahead * focal_px + right * (x - size[0] / 2) + np.cross(right, ahead) * (size[1] / 2 - y)
    return np.asarray(rays / np.linalg.norm(rays, axis=-1, keepdims=True))


def beside(rays: np.ndarray, right_m: float) -> np.ndarray:
    """Where one eye of an omnidirectional pair stands for each ray."""
    return right_m * np.cross(rays, (0, 1, 0))


def trace(rays: np.ndarray, eye: ArrayLike = (0, 0, 0)) -> tuple[np.ndarray, np.ndarray]:
    """Colour, and distance along the unit rays."""
    distance, colour = np.full(rays.shape[:2], np.inf), np.zeros(rays.shape)
    for index, (low, high, tint) in enumerate(BLOCKS):
        a, b = (np.subtract(corner, eye) / (rays + 1e-12) for corner in (low, high))
        enter, leave = np.minimum(a, b), np.maximum(a, b)
        reach, axis = (enter.max(-1), enter.argmax(-1)) if index else (leave.min(-1), leave.argmin(-1))
        hit = (reach > 0) & (reach <= leave.min(-1)) & (reach < distance)
        shade = np.array([0.8, 1.1, 0.95])[axis]
        if index == 0:
            waves = np.tanh(4 * np.sin(7 * (eye + rays * reach[..., None])))
            shade *= 0.85 + 0.15 * np.where(np.arange(3) == axis[..., None], 1, waves).prod(-1)
        distance[hit], colour[hit] = reach[hit], (shade[..., None] * tint)[hit]
    return colour.round().astype(np.uint8), distance.astype(np.float32)


def write_room(path: Path, colour: np.ndarray, distance: np.ndarray, **options: Any) -> None:
    """With its distances beside it, which --depth-kind distance reads."""
    Image.fromarray(colour).save(path, **options)
    np.save(path.with_name(f"{path.stem}_depth.npy"), np.ascontiguousarray(distance))


def mismatch(picture: np.ndarray, truth: np.ndarray) -> float:
    """The share of pixels that are plainly wrong."""
    assert picture.shape == truth.shape
    return float((np.abs(picture.astype(int) - truth).max(-1) > 24).mean())
