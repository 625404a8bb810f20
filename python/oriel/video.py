"""Clips from frames of your own."""

from types import TracebackType
from typing import Literal, Self, TypedDict, Unpack

from numpy.typing import ArrayLike

from oriel import _core
from oriel._arguments import File, deep_rgba, is_deep, real, rgba, word, words_of
from oriel.colour import PixelFormat, parts_of


class VideoOptions(TypedDict, total=False):
    """Each is the option of `oriel render` that has its name."""

    fps: float | None
    codec: Literal["h264", "h265", "av1", "vp9", "prores", "prores-4444"] | None
    crf: float | None
    encoder_preset: str
    audio: File | None
    audio_start: float
    hardware_encoder: Literal["nvenc", "qsv", "vaapi"] | None


def video_words(given: VideoOptions) -> list[bytes]:
    known = VideoOptions.__annotations__
    if unknown := given.keys() - known.keys():
        raise TypeError(f"{min(unknown)} is not one of the video options {', '.join(known)}")
    numbers = {name: real(name, given.get(name)) for name in ("fps", "crf", "audio_start")}
    return words_of({**given, **numbers, "codec": word(given.get("codec"))})


class VideoWriter:
    """Use it in a `with` block. The file appears at the block's end, and not at all after an exception."""

    def __init__(
        self,
        file: File,
        size: tuple[int, int],
        *,
        pixel_format: PixelFormat | None = None,
        **options: Unpack[VideoOptions],
    ) -> None:
        """The extension picks the format. `size` is (width, height)."""
        self._writer = _core.VideoWriter(
            file, size, parts_of(pixel_format or PixelFormat()), video_words(options)
        )

    def write(self, frame: ArrayLike) -> None:
        """Appends a frame of uint8 or uint16. The array may be reused on return."""
        if is_deep(frame):
            self._writer.write_deep(deep_rgba(frame))
        else:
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
