"""Repairs of a photo's depth, and titles and pictures that stand in a scene."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from oriel._arguments import File, word

type Point = tuple[float, float]


def _spelt(fields: Mapping[str, object]) -> str:
    """As the command line spells a part, with every value in quotes so that text stays text."""
    words = []
    for name, value in fields.items():
        if value is None:
            continue
        if isinstance(value, bool | np.bool_):
            text = "on" if value else "off"
        elif isinstance(value, str | os.PathLike):
            text = os.fsdecode(value)
        else:
            text = ",".join(map(str, np.asarray(value, float).ravel()))
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        words.append(f'{name}="{escaped}"')
    return " ".join(words)


@dataclass(frozen=True, kw_only=True)
class Mark:
    """One piece of a region, with one shape. Points are shares of the photo from its top left corner."""

    stroke: Sequence[Point] | None = None
    box: tuple[Point, Point] | None = None
    ellipse: tuple[Point, Point] | None = None
    polygon: Sequence[Point] | None = None
    mask: File | None = None
    radius: float | None = None
    erase: bool = False

    def __str__(self) -> str:
        return _spelt(vars(self))


@dataclass(frozen=True)
class Repair:
    """A correction to the depth of the region that the marks make up."""

    make: Literal["rigid", "sky", "nearer", "farther", "level", "smooth", "pinned"]
    marks: Sequence[Mark]
    _: KW_ONLY
    by: float | None = None
    point: Point | None = None
    snap: bool | None = None

    def __str__(self) -> str:
        return " ".join([_spelt(vars(self) | {"marks": None}), *map(str, self.marks)])


@dataclass(frozen=True)
class Overlay:
    """A title or a picture in the scene. `at` and `size` are shares of the frame."""

    text: str | None = None
    _: KW_ONLY
    picture: File | None = None
    at: Point | None = None
    size: float | None = None
    stand: Literal["behind-subject", "in-front", "on-frame"] | None = None
    distance_m: float | None = None
    font: str | None = None
    colour: tuple[int, int, int] | None = None
    align: Literal["left", "centre", "right"] = "centre"
    opacity: float = 1
    start_s: float = 0
    end_s: float | None = None
    fade_in_s: float = 0
    fade_out_s: float = 0

    def __str__(self) -> str:
        fields = {name.removesuffix("_m").removesuffix("_s"): value for name, value in vars(self).items()}
        colour = None if self.colour is None else bytes(int(part) for part in self.colour).hex()
        return _spelt(fields | {"stand": word(self.stand), "colour": colour})


def listed(parts: Iterable[Repair] | Iterable[Overlay]) -> str | None:
    """Several parts as the value of one option."""
    return " ; ".join(map(str, parts)) or None
