"""A card before a wall, and where it is found in a picture: the known answer for every window test."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 320, 180
CARD_M, WALL_M = 1, 10
# Each mark's colour, its centre in the photo from (0, 0) to (1, 1), and its distance.
CARD = ((230, 30, 30), (0.55, 0.6), CARD_M)
SPOT = ((30, 230, 30), (0.3, 0.25), WALL_M)
HEADER = "time_s,found,left_x,left_y,left_z,right_x,right_y,right_z,left_open,right_open\n"


def write_card_photo(path: Path, wall: tuple[int, int, int] = (30, 30, 140)) -> None:
    """A red card at 1 m, and a green spot on a wall at 10 m: the default range of a depth map."""
    pixels = np.full((HEIGHT, WIDTH, 3), wall, np.uint8)
    depth = np.zeros((HEIGHT, WIDTH), np.float32)
    for (colour, (across, down), distance), half in ((CARD, 24), (SPOT, 8)):
        x, y = round(across * WIDTH), round(down * HEIGHT)
        pixels[y - half : y + half, x - half : x + half] = colour
        depth[y - half : y + half, x - half : x + half] = distance == CARD_M
    np.save(path.with_name(f"{path.stem}_depth.npy"), depth)
    Image.fromarray(pixels).save(path)


def write_trace(path: Path, rows: list[tuple[float, float, float, float]]) -> None:
    """Each row is a time and the point between the eyes."""
    lines = (f"{t},1,{x - 0.032},{y},{z},{x + 0.032},{y},{z},1,1\n" for t, x, y, z in rows)
    path.write_text(HEADER + "".join(lines))


def centre_of(weights: NDArray) -> NDArray:
    """From (0, 0) at the picture's top left to (1, 1); NaN if there is no weight."""
    rows, columns = np.indices(weights.shape) + 0.5
    total = weights.sum() or np.nan
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / total / weights.shape[::-1]


def marks(picture: NDArray) -> tuple[NDArray, NDArray]:
    """The centres of the card and of the spot."""
    card, spot = (centre_of(np.clip(picture[..., channel] - 50.0, 0, 160)) for channel in (0, 1))
    return card, spot
