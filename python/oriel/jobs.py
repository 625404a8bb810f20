"""Whole commands, run in this process.

A keyword is an option of the command, with _ for its -. True gives a flag, None and False leave the option
out, and a tuple or list gives several numbers: `size=(640, 360)`, `eye=(0.1, 0, 0)`, `aspect=(9, 16)`.
"""

from collections.abc import Iterable

from oriel import _core
from oriel._arguments import File, Listener, Progress, words_of
from oriel.parts import Overlay, Repair, listed


def render_file(
    source: File,
    output: File,
    /,
    *,
    repairs: Iterable[Repair] = (),
    overlays: Iterable[Overlay] = (),
    progress: Progress | None = None,
    **options: object,
) -> None:
    """`oriel render`: a photo, panorama, video, 3D model or folder to a clip or a still."""
    parts = {"repair": listed(repairs), "overlay": listed(overlays)}
    _core.render_file(source, output, words_of(parts | options), Listener(progress), None)


def track_file(source: File, output: File, /, *, progress: Progress | None = None, **options: object) -> None:
    """`oriel track`: a video or a camera to a table of eye positions."""
    _core.track_file(source, output, words_of(options), Listener(progress))
