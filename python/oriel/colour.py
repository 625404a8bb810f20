"""What the levels of a frame mean."""

from dataclasses import dataclass
from typing import Literal, get_args

from oriel.errors import OptionError

ColourSpace = Literal["srgb", "p3", "rec2020", "pq", "hlg", "linear"]
SPACES: tuple[ColourSpace, ...] = get_args(ColourSpace)


@dataclass(frozen=True)
class PixelFormat:
    """What a picture or a clip holds. `bits` is 8, 10 or 16, and a file takes the nearest that it has."""

    space: ColourSpace = "srgb"
    bits: int = 8
    alpha: bool = False


def parts_of(pixels: PixelFormat) -> tuple[int, int, bool]:
    """As the compiled module takes it."""
    if pixels.space not in SPACES:
        raise OptionError(f"{pixels.space} is not one of the colour spaces {', '.join(SPACES)}")
    return SPACES.index(pixels.space), pixels.bits, bool(pixels.alpha)
