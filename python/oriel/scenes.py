"""Sources that are prepared once and then drawn any number of times."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Literal, Unpack

import numpy as np

from oriel import _core
from oriel._arguments import (
    DeepPixels,
    Depth,
    File,
    Listener,
    Pixels,
    Progress,
    Triple,
    depth_for,
    frame_for,
    real,
    word,
    words_of,
)
from oriel._core import Source
from oriel.colour import SPACES, PixelFormat
from oriel.parts import Overlay, listed
from oriel.video import VideoOptions, video_words

type Motion = Literal[
    "sway",
    "vertical",
    "circle",
    "zoom",
    "orbit",
    "dolly-zoom",
    "push-in",
    "pull-out",
    "ken-burns",
    "handheld",
]
type Method = Literal["layers", "splat", "shift", "search"]
type Fill = Literal["patches", "smooth", "lama", "holes"]
type Backend = Literal["auto", "cpu", "gpu"]


@dataclass(frozen=True, kw_only=True)
class Effects:
    """What the lens and the film do to a frame, as the options of `oriel render` with these names."""

    defocus: float = 0
    sharp_at_m: float = 0  # 0 stands for the focus plane.
    motion_blur: float = 0
    fog: float = 0
    fog_colour: tuple[int, int, int] = (200, 208, 216)
    vignette: float = 0
    distortion: float = 0
    fringes: float = 0
    exposure_stops: float = 0
    contrast: float = 1
    saturation: float = 1
    warmth: float = 0
    supersample: int = 1


class Scene:
    """A source that is ready for one move of the camera. `prepare` makes one."""

    def __init__(self, scene: _core.Scene) -> None:
        self._scene = scene
        self.size = scene.size
        self.duration_s = scene.duration_s
        space, bits, alpha = scene.pixel_format
        self.pixel_format = PixelFormat(SPACES[space], bits, alpha)

    def render(self, time_s: float = 0, *, out: Pixels | None = None, fps: float = 30) -> Pixels:
        """The RGBA frame at that time, drawn straight into `out` or a new array. `fps` is for motion blur."""
        frame = frame_for(self.size, out, np.uint8)
        self._scene.render(time_s, frame, None, fps)
        return frame

    def render_with_depth(self, time_s: float = 0, *, fps: float = 30) -> tuple[Pixels, Depth]:
        """The same, and the inverse depth of each pixel in 1/m."""
        frame = frame_for(self.size, None, np.uint8)
        depth = depth_for(frame)
        self._scene.render(time_s, frame, depth, fps)
        return frame, depth

    def render_deep(self, time_s: float = 0, *, out: DeepPixels | None = None, fps: float = 30) -> DeepPixels:
        """As `render`, in an array of uint16."""
        frame = frame_for(self.size, out, np.uint16)
        self._scene.render(time_s, frame, None, fps)
        return frame

    def render_matte(self, time_s: float = 0, *, fps: float = 30) -> Depth:
        """How much of each pixel shows the subject, from 0 to 1. Prepare the scene with `passes="matte"`."""
        matte = np.empty((self.size[1], self.size[0]), np.float32)
        self._scene.render_matte(time_s, matte, fps)
        return matte

    def encode(
        self, file: File, *, progress: Progress | None = None, **options: Unpack[VideoOptions]
    ) -> None:
        """Writes the whole move as a clip, whole or not at all. The extension picks the format."""
        self._scene.encode(file, video_words(options), Listener(progress))


class WindowScene:
    """A source behind the screen's glass, ready for a viewer who may go anywhere. See `prepare_window`."""

    def __init__(self, scene: _core.WindowScene) -> None:
        self._scene = scene
        self.size = scene.size

    def render(self, eye_m: Triple, *, out: Pixels | None = None, time_s: float = 0) -> Pixels:
        """The RGBA frame for an eye, counted from the screen's centre. `out` may have any size."""
        frame = frame_for(self.size, out, np.uint8)
        x, y, z = eye_m
        self._scene.render((x, y, z), time_s, frame, None)
        return frame

    def render_with_depth(self, eye_m: Triple, *, time_s: float = 0) -> tuple[Pixels, Depth]:
        """The same, and the inverse depth of each pixel in 1/m."""
        frame = frame_for(self.size, None, np.uint8)
        depth = depth_for(frame)
        x, y, z = eye_m
        self._scene.render((x, y, z), time_s, frame, depth)
        return frame, depth


def _effect_options(effects: Effects | None) -> dict[str, object]:
    given = asdict(effects or Effects())
    colour = bytes(int(part) for part in given.pop("fog_colour")).hex()
    options = {
        name.removesuffix("_m").removesuffix("_stops"): real(name, value) for name, value in given.items()
    }
    return options | {"sharp_at": options["sharp_at"] or None, "fog_colour": colour}


def prepare(
    photo: Source,
    *,
    size: tuple[int, int] | None = None,
    motion: Motion | None = None,
    intensity: float = 1,
    duration_s: float | None = None,
    eye_m: Triple | None = None,
    look_deg: Triple | None = None,
    focus_m: float | None = None,
    zoom: float | None = None,
    effects: Effects | None = None,
    method: Method = "layers",
    fill: Fill = "patches",
    backend: Backend = "auto",
    keys: Mapping[str, Iterable[tuple[float, float]]] | None = None,
    overlays: Iterable[Overlay] = (),
    progress: Progress | None = None,
    **options: object,
) -> Scene:
    """Does all that is slow, once. The options are those of `oriel render`, and `size` is (width, height).

    The camera sways unless there is a `motion` or an `eye_m`. `look_deg` is yaw, pitch and roll.
    `keys` has pairs of a time and a value for each name that a keyframe file takes. Further keywords are
    as for `render_file`, such as `stereo`, `path`, `colour` and `alpha`.
    """
    named = {
        "size": real("size", size, 2),
        "motion": word(motion),
        "intensity": real("intensity", intensity),
        "duration": real("duration_s", duration_s),
        "eye": real("eye_m", eye_m, 3),
        "look": real("look_deg", look_deg, 3),
        "focus": real("focus_m", focus_m),
        "zoom": real("zoom", zoom),
        "method": method,
        "fill": fill,
        "backend": backend,
        "overlay": listed(overlays),
    }
    words = words_of(named | _effect_options(effects) | options)
    curves = {name: list(curve) for name, curve in (keys or {}).items()}
    return Scene(_core.Scene(_checked(photo), words, curves, Listener(progress)))


def prepare_window(
    photo: Source,
    *,
    size: tuple[int, int] = (1920, 1080),
    screen_width_m: float = 0.53,
    viewing_distance_m: float = 0.55,
    strength: float | None = None,
    focus_m: float | None = None,
    zoom: float | None = None,
    method: Method = "layers",
    fill: Fill = "patches",
    backend: Backend = "auto",
    effects: Effects | None = None,
    overlays: Iterable[Overlay] = (),
    progress: Progress | None = None,
    **options: object,
) -> WindowScene:
    """As `prepare`, for a head or a mouse that moves freely. The options are those of `oriel view`."""
    named = {
        "size": real("size", size, 2),
        "viewing_distance": real("viewing_distance_m", viewing_distance_m),
        "strength": real("strength", strength),
        "focus": real("focus_m", focus_m),
        "zoom": real("zoom", zoom),
        "method": method,
        "fill": fill,
        "backend": backend,
        "overlay": listed(overlays),
    }
    words = words_of(named | _effect_options(effects) | options)
    return WindowScene(_core.WindowScene(_checked(photo), screen_width_m, words, Listener(progress)))


def _checked(source: object) -> Source:
    if not isinstance(source, Source):
        raise TypeError(f"photo must be what oriel.load returns, not {type(source).__name__}")
    return source
