"""From a camera's pictures to its viewer's eyes."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from oriel import _core
from oriel._arguments import File, Triple, real, rgba, words_of


class Eyes(NamedTuple):
    """From the screen's centre, with the viewer at z > 0. Left and right are the viewer's own."""

    left_m: Triple
    right_m: Triple
    left_open: float  # From 0, shut, to 1.
    right_open: float


class EyeTracker:
    """Follows one viewer. The options are those of `oriel track`; the rest comes from the profile."""

    def __init__(
        self,
        *,
        profile: File | None = None,
        camera_fov_deg: float | None = None,
        camera_offset_m: Triple | None = None,
        ipd_mm: float | None = None,
    ) -> None:
        options = {
            "profile": profile,
            "camera_fov": real("camera_fov_deg", camera_fov_deg),
            "camera_offset": real("camera_offset_m", camera_offset_m, 3),
            "ipd": real("ipd_mm", ipd_mm),
        }
        self._tracker = _core.EyeTracker(words_of(options))

    def track(self, picture: ArrayLike, time_s: float) -> Eyes | None:
        """The picture is unmirrored RGB, and times must rise. Gives None while no face is seen."""
        found = self._tracker.track(rgba(picture), time_s)
        return Eyes(*found) if found else None
