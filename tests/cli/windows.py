"""What the tests of the live window share: a photo, and where its picture says that the eye is."""

from collections.abc import Callable

import numpy as np
from cards import SPOT, centre_of
from desktop import Window

# With the card on the glass, the spot on the wall goes the way of the head.
PHOTO = ("a.png", "--focus", 1, "--zoom", 1)
LIGHT_WORK = ("--size", "480x270", "--fps", 20, "--render-scale", 1, "--backend", "cpu")
WIDTHS_PER_M = 0.06 / 0.15


def patch(picture: np.ndarray, colour: tuple[int, int, int]) -> np.ndarray:
    return np.abs(picture - colour).max(-1) < 40


def offset(picture: np.ndarray, mark=SPOT) -> np.ndarray:
    """How far a mark is from its place in the photo: to the right and up, in widths."""
    colour, share, _ = mark
    return (centre_of(patch(picture, colour)) - share) * [1, -picture.shape[0] / picture.shape[1]]


def seen_from(x_m: float, y_m: float, within_m: float = 0.006) -> Callable[[np.ndarray], bool]:
    return lambda picture: np.abs(offset(picture) / WIDTHS_PER_M - [x_m, y_m]).max() < within_m


def quit_cleanly(window: Window) -> None:
    window.press("q")
    window.ends_with(0)
