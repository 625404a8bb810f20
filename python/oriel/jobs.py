"""Whole commands, run in this process.

A keyword is an option of the command, with _ for its -. True gives a flag, None and False leave the option
out, and a tuple or list gives several numbers: `size=(640, 360)`, `eye=(0.1, 0, 0)`, `aspect=(9, 16)`.
"""

import os
from collections.abc import Mapping

import numpy as np

from oriel import _core
from oriel._arguments import File, Listener, Progress
from oriel.errors import OptionError

_SEPARATORS = {"size": "x", "screen": "x", "quilt": "x", "aspect": ":"}


def words_of(options: Mapping[str, object]) -> list[bytes]:
    words = []
    for name, value in options.items():
        if value is None or value is False or value is np.False_:
            continue
        if isinstance(value, tuple | list | np.ndarray):
            text = _SEPARATORS.get(name, ",").join(map(str, value))
        else:
            text = os.fsdecode(value) if isinstance(value, bytes | os.PathLike) else str(value)
        if not text or "\0" in text:
            raise OptionError(f"{name} cannot be {value!r}")
        # One word, so that no value can be taken for an option or an input.
        flag = "--" + name.replace("_", "-")
        words.append(os.fsencode(flag if value is True or value is np.True_ else f"{flag}={text}"))
    return words


def render_file(
    source: File, output: File, /, *, progress: Progress | None = None, **options: object
) -> None:
    """`oriel render`: a photo, panorama, video, 3D model or folder to a clip or a still."""
    _core.render_file(source, output, words_of(options), Listener(progress))


def track_file(source: File, output: File, /, *, progress: Progress | None = None, **options: object) -> None:
    """`oriel track`: a video or a camera to a table of eye positions."""
    _core.track_file(source, output, words_of(options), Listener(progress))
