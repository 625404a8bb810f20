"""From what Python callers pass to what the compiled module takes."""

import logging
import numbers
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oriel._pillow import as_shown, upright
from oriel.errors import OptionError, OrielWarning

type File = str | os.PathLike[str]
type Pixels = NDArray[np.uint8]
type DeepPixels = NDArray[np.uint16]
type Depth = NDArray[np.float32]
type Triple = tuple[float, float, float]
type Progress = Callable[[str, float], object]

SEPARATORS = {"size": "x", "screen": "x", "quilt": "x", "aspect": ":"}

log = logging.getLogger("oriel")


@dataclass
class Listener:
    """Hears long work, on the caller's thread."""

    on_progress: Progress | None = None

    def note(self, line: str) -> None:
        log.info("%s", line)

    def warn(self, line: str) -> None:
        warnings.warn(line, OrielWarning, skip_file_prefixes=(f"{Path(__file__).parent}{os.sep}",))

    def progress(self, task: str, done: float) -> None:
        if self.on_progress:
            self.on_progress(task, done)


def words_of(options: Mapping[str, object]) -> list[bytes]:
    """As the command line spells them, so that the one table of options reads and checks them."""
    words = []
    for name, value in options.items():
        if value is None or value is False or value is np.False_:
            continue
        if isinstance(value, tuple | list | np.ndarray):
            text = SEPARATORS.get(name, ",").join(map(str, np.asarray(value, object).ravel()))
        else:
            text = os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else str(value)
        if not text or "\0" in text:
            raise OptionError(f"{name} cannot be {value!r}")
        # One word, so that no value can be taken for an option or an input.
        flag = "--" + name.replace("_", "-")
        words.append(os.fsencode(flag if value is True or value is np.True_ else f"{flag}={text}"))
    return words


def real(name: str, value: object, count: int | None = None) -> object:
    """The value, once it is known to be None or a number, or with `count` that many numbers."""
    if value is None:
        return None
    array = np.asarray(value, object)
    values = array.ravel().tolist()
    if array.shape != ((count,) if count else ()) or not all(
        isinstance(each, numbers.Real) for each in values
    ):
        raise TypeError(f"{name} cannot be {value!r}")
    return tuple(map(float, values)) if count else float(values[0])


def word(value: str | None) -> str | None:
    """A choice may have _ for the command line's -."""
    return None if value is None else str(value).replace("_", "-")


def rgba(picture: ArrayLike) -> Pixels:
    """Grey, RGB or RGBA bytes as RGBA. It is a copy only if the layout calls for one."""
    mode = getattr(picture, "mode", None)
    if isinstance(mode, str) and mode not in (
        "L",
        "RGB",
        "RGBA",
        "r",
        "r+",
        "w+",
        "c",
    ):  # Pillow, or a memmap.
        raise OptionError(f'a picture in mode {mode} is not RGB; use picture.convert("RGB")')
    array = np.asarray(as_shown(picture))
    if array.dtype != np.uint8:
        raise TypeError(f"a picture must be an array of uint8, not {array.dtype}")
    return _four_channels(array)


def _four_channels[Level: (np.uint8, np.uint16)](picture: NDArray[Level]) -> NDArray[Level]:
    array: NDArray[Level] = picture[..., np.newaxis] if picture.ndim == 2 else picture
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.size == 0:
        raise OptionError(f"a picture's shape must be (height, width, 3 or 4), not {np.shape(picture)}")
    if array.shape[2] == 4 and array.flags.c_contiguous and array.ctypes.data % (4 * array.itemsize) == 0:
        return array
    whole = np.full((*array.shape[:2], 4), np.iinfo(array.dtype).max, array.dtype)
    for channel in range(max(3, array.shape[2])):
        whole[..., channel] = array[..., channel % array.shape[2]]
    return whole


def is_deep(picture: ArrayLike) -> bool:
    return isinstance(picture, np.ndarray) and picture.dtype == np.uint16


def deep_rgba(picture: ArrayLike) -> DeepPixels:
    """Grey, RGB or RGBA of 8 or 16 bits as RGBA of 16."""
    if not is_deep(picture):
        return rgba(picture).astype(np.uint16) * np.uint16(257)
    return _four_channels(np.asarray(picture, np.uint16))


def depth_values(depth: ArrayLike) -> tuple[Depth, float]:
    """As floats, with the step that they were rounded to."""
    array = np.asarray(upright(depth))
    if array.dtype.kind not in "buif":
        raise TypeError(f"depth must be an array of real numbers, not {array.dtype}")
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.ndim != 2 or array.size == 0:
        raise OptionError(f"the depth's shape must be (height, width), not {array.shape}")
    values = np.require(array, np.float32, ["C", "A"])
    if isinstance(depth, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(depth).reshape(array.shape), np.float32("nan"), values)
    return values, 0 if array.dtype.kind == "f" else 1


def frame_for[Level: (np.uint8, np.uint16)](
    size: tuple[int, int], out: NDArray[Level] | None, level: type[Level]
) -> NDArray[Level]:
    """`out` is written in place, so it cannot be converted."""
    if out is None:
        return np.empty((size[1], size[0], 4), level)
    if not isinstance(out, np.ndarray) or out.dtype != level:
        found = getattr(out, "dtype", type(out).__name__)
        raise TypeError(f"out must be an array of {level.__name__}, not {found}")
    if out.ndim != 3 or out.shape[2] != 4:
        raise OptionError(f"the shape of out must be (height, width, 4), not {out.shape}")
    if not out.flags.writeable:
        raise OptionError("out is read-only")
    return out


def depth_for(frame: Pixels) -> Depth:
    return np.empty(frame.shape[:2], np.float32)
