"""A small room with a tiled floor, traced exactly from anywhere."""

import numpy as np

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


def trace(rays: np.ndarray, eye: tuple[float, float, float] = (0, 0, 0)) -> tuple[np.ndarray, np.ndarray]:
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
