"""Pillow leaves a picture's orientation and colour profile to its caller. Here they count as a file's do."""

import contextlib
import io
import sys
from typing import TYPE_CHECKING, TypeGuard, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from PIL import Image

ORIENTATION_TAG = 0x0112


def is_pillow(picture: object) -> TypeGuard["Image.Image"]:
    """Oriel does not need Pillow, and whoever has one of its images has imported it."""
    module = sys.modules.get("PIL.Image")
    return module is not None and isinstance(picture, module.Image)


def upright(picture: ArrayLike) -> ArrayLike:
    if not is_pillow(picture):
        return picture
    from PIL import ImageOps

    return cast("ArrayLike", ImageOps.exif_transpose(picture))


def as_shown(picture: ArrayLike) -> ArrayLike:
    """Upright and in sRGB. A broken profile is passed over."""
    picture = upright(picture)
    if not is_pillow(picture) or not (profile := picture.info.get("icc_profile")):
        return picture
    from PIL import ImageCms

    with contextlib.suppress(ImageCms.PyCMSError):
        ImageCms.profileToProfile(picture, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return cast("ArrayLike", picture)


def turned_with(photo: object, depth: NDArray[np.float32]) -> NDArray[np.float32]:
    """A map in the shape that a turned photo was stored in is turned with it."""
    if not is_pillow(photo) or (photo.width - photo.height) * (depth.shape[1] - depth.shape[0]) <= 0:
        return depth
    turns = {5: depth.T, 6: depth[::-1].T, 7: depth[::-1, ::-1].T, 8: depth[:, ::-1].T}
    return np.ascontiguousarray(turns.get(photo.getexif().get(ORIENTATION_TAG, 1), depth))
