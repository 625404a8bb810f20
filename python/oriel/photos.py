"""Pictures in, and stills out."""

import os
from collections.abc import Iterable
from typing import Literal

from numpy.typing import ArrayLike

from oriel import _core
from oriel._arguments import (
    File,
    Listener,
    Progress,
    deep_rgba,
    depth_values,
    is_deep,
    real,
    rgba,
    word,
    words_of,
)
from oriel._core import Source
from oriel._pillow import turned_with
from oriel.colour import PixelFormat, parts_of
from oriel.errors import OptionError
from oriel.parts import Repair, listed


def load(
    photo: File | ArrayLike,
    depth: File | ArrayLike | None = None,
    *,
    depth_model: File | None = None,
    depth_kind: Literal["disparity", "distance", "relative-distance"] | None = None,
    near_m: float = 1,
    far_m: float = 10,
    metres_per_unit: float = 1,
    invert_depth: bool = False,
    fov_deg: float | None = None,
    matte: File | None = None,
    repairs: Iterable[Repair] = (),
    progress: Progress | None = None,
    **options: object,
) -> Source:
    """A photo, panorama, video or 3D model from a file, or a photo and its depth from arrays of any sizes.

    Without `depth`, it comes from NAME_depth beside the file, from inside it, or from a model.
    A file must stay until the photo is prepared. Arrays are copied.
    Further keywords are the options of `oriel info`, such as `packing` and `projection`.
    """
    options = {
        "depth_model": depth_model,
        "depth_kind": word(depth_kind),
        "near": real("near_m", near_m),
        "far": real("far_m", far_m),
        "depth_scale": real("metres_per_unit", metres_per_unit),
        "invert_depth": bool(invert_depth),
        "fov": real("fov_deg", fov_deg),
        "matte": matte,
        "repair": listed(repairs),
    } | options
    if depth is not None and depth_model is not None:
        raise OptionError("give only one of depth and depth_model")
    if depth is None or isinstance(depth, str | os.PathLike):
        if isinstance(photo, str | os.PathLike):
            return _core.load(photo, words_of(options | {"depth": depth}), Listener(progress))
        if depth is not None:
            raise TypeError("with a photo in an array, give the depth as an array too")
        return _core.estimate_photo(rgba(photo), words_of(options), Listener(progress))
    values, step = depth_values(depth)
    if isinstance(photo, str | os.PathLike):
        return _core.load_with_depth(photo, values, step, words_of(options))
    return _core.make_photo(rgba(photo), turned_with(photo, values), step, words_of(options))


def save(picture: ArrayLike, file: File, pixel_format: PixelFormat | None = None) -> None:
    """Writes a .png, .jpg, .webp, .avif, .jxl, .tif or .exr, whole or not at all.

    Without a `pixel_format` it is sRGB with no alpha, and has 16 bits if the picture is an array of uint16.
    """
    if pixel_format or is_deep(picture):
        _core.save_deep(deep_rgba(picture), file, parts_of(pixel_format or PixelFormat(bits=16)))
    else:
        _core.save(rgba(picture), file)
