"""Flat portraits of the drawn head and of a cat, and where the irises have gone."""

from importlib.resources import files
from pathlib import Path

import numpy as np
from cards import centre_of
from faces import Head, photograph
from numpy.typing import NDArray

SIZE = (320, 240)
GLASS = ("--screen", "0.4x0.3")
# At 0.55 m through this lens a millimetre is a pixel.
FOV_DEG = float(np.degrees(2 * np.arctan(160 / 550)))
IRISES_PX = ((128, 120), (192, 120))


def write_portrait(path: Path, head: Head | None = None) -> None:
    photograph([head or Head()], SIZE, FOV_DEG).save(path)
    np.save(path.with_name(f"{path.stem}_depth.npy"), np.zeros(SIZE[::-1], np.float32))


# The corners of each of the cat's eyes and the middles of its lids, in shares of the picture.
CAT_EYES = (
    ((0.306, 0.35), (0.37, 0.29), (0.447, 0.42), (0.385, 0.475)),
    ((0.657, 0.49), (0.715, 0.372), (0.754, 0.43), (0.70, 0.538)),
)
CAT_MARKS = ",".join(map(str, np.ravel(CAT_EYES)))


def write_cat(path: Path) -> None:
    """A real photograph of 451 by 300 pixels, in which the face models find nothing."""
    path.write_bytes((files("skimage") / "data" / "chelsea.png").read_bytes())
    np.save(path.with_name(f"{path.stem}_depth.npy"), np.zeros((300, 451), np.float32))


def iris_shifts_px(picture: NDArray, before: NDArray) -> NDArray:
    """To the right and down, for each eye. The pupil is the darkest thing in the opening."""

    def pupils(image: NDArray) -> NDArray:
        openings = (image[y - 4 : y + 4, x - 9 : x + 9, 0] for x, y in IRISES_PX)
        return np.array([centre_of(np.clip(50 - opening, 0, None)) * [18, 8] for opening in openings])

    return pupils(picture) - pupils(before)
