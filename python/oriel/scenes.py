"""Photos that are prepared once and then drawn any number of times."""

from dataclasses import asdict, dataclass
from typing import Literal, Unpack

from oriel import _core
from oriel._arguments import File, Listener, Pixels, Progress, Triple, chosen, frame_for
from oriel._core import Photo
from oriel.video import VideoOptions, video_options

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
    """A photo that is ready for one move of the camera. `prepare` makes one."""

    def __init__(self, scene: _core.Scene) -> None:
        self._scene = scene
        self.size = scene.size
        self.duration_s = scene.duration_s

    def render(self, time_s: float = 0, *, out: Pixels | None = None, fps: float = 30) -> Pixels:
        """The RGBA frame at that time, drawn straight into `out` or a new array. `fps` is for motion blur."""
        frame = frame_for(self.size, out)
        self._scene.render(time_s, frame, fps)
        return frame

    def encode(
        self, file: File, *, progress: Progress | None = None, **options: Unpack[VideoOptions]
    ) -> None:
        """Writes the whole move as a clip, whole or not at all. The extension picks the format."""
        self._scene.encode(file, video_options(options), Listener(progress))


class WindowScene:
    """A photo behind the screen's glass, ready for a viewer who may go anywhere. See `prepare_window`."""

    def __init__(self, scene: _core.WindowScene, size: tuple[int, int]) -> None:
        self._scene = scene
        self.size = size

    def render(self, eye_m: Triple, *, out: Pixels | None = None) -> Pixels:
        """The RGBA frame for an eye, counted from the screen's centre. `out` may have any size."""
        frame = frame_for(self.size, out)
        x, y, z = eye_m
        self._scene.render(x, y, z, frame)
        return frame


def _drawing(method: Method, fill: Fill, backend: Backend) -> dict[str, object]:
    return {
        "method": chosen(_core.Method, "method", method),
        "fill": chosen(_core.Fill, "fill", fill),
        "backend": chosen(_core.Backend, "backend", backend),
    }


def prepare(
    photo: Photo,
    *,
    size: tuple[int, int] | None = None,
    motion: Motion | None = None,
    intensity: float = 1,
    duration_s: float = 5,
    eye_m: Triple | None = None,
    look_deg: Triple | None = None,
    focus_m: float | None = None,
    zoom: float | None = None,
    effects: Effects | None = None,
    method: Method = "layers",
    fill: Fill = "patches",
    backend: Backend = "auto",
    progress: Progress | None = None,
) -> Scene:
    """Does all that is slow, once. The options are those of `oriel render`, and `size` is (width, height).

    The camera sways unless there is a `motion` or an `eye_m`. `look_deg` is yaw, pitch and roll.
    """
    options = _drawing(method, fill, backend) | {
        "size": size,
        "motion": chosen(_core.Motion, "motion", motion),
        "intensity": intensity,
        "duration_s": duration_s,
        "eye_m": eye_m,
        "look_deg": look_deg,
        "focus_m": focus_m,
        "zoom": zoom,
        "effects": asdict(effects or Effects()),
    }
    return Scene(_core.Scene(_checked(photo), options, Listener(progress)))


def prepare_window(
    photo: Photo,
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
    progress: Progress | None = None,
) -> WindowScene:
    """As `prepare`, for a head or a mouse that moves freely. The options are those of `oriel view`."""
    options = _drawing(method, fill, backend) | {
        "size": size,
        "screen_width_m": screen_width_m,
        "viewing_distance_m": viewing_distance_m,
        "strength": strength,
        "focus_m": focus_m,
        "zoom": zoom,
    }
    return WindowScene(_core.WindowScene(_checked(photo), options, Listener(progress)), size)


def _checked(photo: object) -> Photo:
    if not isinstance(photo, Photo):
        raise TypeError(f"photo must be what oriel.load returns, not {type(photo).__name__}")
    return photo
