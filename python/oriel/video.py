"""Clips from frames of your own."""

from types import TracebackType
from typing import Literal, Self, TypedDict, Unpack

from numpy.typing import ArrayLike

from oriel import _core
from oriel._arguments import File, chosen, rgba


class VideoOptions(TypedDict, total=False):
    """Each is the option of `oriel render` that has its name."""

    fps: float
    codec: Literal["h264", "h265", "av1", "vp9", "prores", "prores-4444"] | None
    crf: float | None
    encoder_preset: str
    audio: File | None


def video_options(given: VideoOptions) -> dict[str, object]:
    defaults = {"fps": 30, "codec": None, "crf": None, "encoder_preset": "fast", "audio": None}
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"{min(unknown)} is not one of the video options {', '.join(defaults)}")
    return {**defaults, **given, "codec": chosen(_core.Codec, "codec", given.get("codec"))}


class VideoWriter:
    """Use it in a `with` block. The file appears at the block's end, and not at all after an exception."""

    def __init__(self, file: File, size: tuple[int, int], **options: Unpack[VideoOptions]) -> None:
        """The extension picks the format. `size` is (width, height)."""
        self._writer = _core.VideoWriter(file, video_options(options) | {"size": size})

    def write(self, frame: ArrayLike) -> None:
        """Appends a frame. The array may be reused on return."""
        self._writer.write(rgba(frame))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._writer.finish()
        finally:
            self._writer.discard()
