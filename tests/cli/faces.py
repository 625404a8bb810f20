"""A drawn head of known size that the face models take for a real one, filmed by a pinhole camera.

Places are those of the point between the eyes, in metres from the camera: +x to the viewer's right, +y up and
+z away. So they are what `oriel track --camera-offset 0,0,0` should report.
"""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

type Array = NDArray[np.floating]
type Triple = tuple[float, float, float]

IPD_MM, IRIS_MM = 64.0, 11.7
WALL = (118, 126, 134)
# The drawing, in millimetres from between the eyes, with y up and x to the right of the picture.
STEP, LEFT, TOP, BACK, FRONT = 0.5, -110.0, 140.0, -85.0, 40.0
X, Y = np.meshgrid(np.arange(LEFT, -LEFT, STEP, "f"), np.arange(TOP, -190, -STEP, "f"))


@dataclass(frozen=True)
class Head:
    place_m: Triple = (0, 0, 0.55)
    yaw_deg: float = 0  # Towards the viewer's right, about the point between the eyes.
    pitch_deg: float = 0  # Upwards.
    roll_deg: float = 0  # The right eye rises.
    shut: str = ""  # "left", "right" or "both".
    gaze_mm: tuple[float, float] = (0, 0)  # How far the irises have moved to the picture's right, and up.
    iris_mm: float = IRIS_MM  # Across.
    pale_eyes: bool = False  # Blue, with fibres, and lighter away from the upper lid's shadow.
    light: Triple = (0, 0.35, 1)  # Towards it.
    light_colour: Triple = (1, 1, 1)

    def rotation(self) -> Array:
        """From the head's axes to the camera's; the head looks along -z."""
        yaw, pitch, roll = np.radians([self.yaw_deg, self.pitch_deg, self.roll_deg])
        return about(0, 2, yaw) @ about(1, 2, pitch) @ about(0, 1, roll)

    def eyes_m(self) -> Array:
        """The left eye, then the right."""
        return np.array(self.place_m) + np.outer([-0.5, 0.5], self.rotation()[:, 0]) * IPD_MM / 1000


def about(first: int, second: int, angle: float) -> Array:
    turn = np.eye(3)
    turn[first, first] = turn[second, second] = np.cos(angle)
    turn[second, first], turn[first, second] = np.sin(angle), -np.sin(angle)
    return turn


def bump(x: float, y: float, width: float, height: float) -> Array:
    """A pair of Gaussians, one on each side of the face."""
    return np.exp(-(((np.abs(X) - x) / width) ** 2) - ((Y - y) / height) ** 2)


def inside(margin_mm: Array, blur_mm: float = 0.7) -> Array:
    return np.clip(margin_mm / blur_mm + 0.5, 0, 1)


@cache
def skull() -> Array:
    """0 in the middle of the face, and 1 on the outline of the head."""
    half_width = 76 - 14 * np.clip(-(Y + 20) / 90, 0, 1) ** 2
    return (np.abs(X / half_width) ** 2.3 + np.abs((Y + 2) / 113) ** 2.6) ** (1 / 2.4)


@cache
def relief() -> Array:
    """Height towards the camera, which is 0 at the eyes."""
    height = 95 * np.sqrt(np.clip(1 - skull() ** 3, 0, 1))
    height += 20 * bump(0, -34, 9, 12) + 11 * bump(0, -15, 8, 18) + 8 * bump(13, -39, 6, 6)  # Nose
    height += -8 * bump(29, 2, 19, 12) + 4 * bump(32, 0, 13, 8) + 3 * bump(42, -28, 20, 16)  # Eyes, cheeks
    height += 8 * bump(0, -66, 24, 12) + 10 * bump(0, -97, 24, 13)  # Mouth, chin
    return np.maximum(height - height[int(TOP / STEP), int((IPD_MM / 2 - LEFT) / STEP)], BACK)


@cache
def skin(shut: str, gaze_mm: tuple[float, float], iris_mm: float, pale_eyes: bool) -> Array:
    """RGB from 0 to 255, and cover from 0 to 1."""
    paint = np.zeros((*X.shape, 4), "f") + np.array([*WALL, 0], "f")

    def lay(colour: Triple, cover: Array) -> None:
        where = cover > 0.004
        paint[where] += (np.array([*colour, 1], "f") - paint[where]) * cover[where][:, None]

    lay((176, 130, 108), inside(50 - np.abs(X)) * (Y < 0))  # Neck
    lay((50, 70, 110), inside(-165 + 0.35 * np.minimum(np.abs(X), 55) - Y))  # Shirt
    lay((48, 34, 26), inside(1 - np.hypot(X / 87, (Y - 38) / 92), 0.02))  # Hair
    lay((205, 150, 128), inside(1 - np.hypot((np.abs(X) - 77) / 10, (Y + 12) / 28), 0.1))  # Ears
    lay((226, 176, 150), inside(1 - skull(), 0.01) * inside(76 - X**2 / 110 - Y, 3))
    lay((150, 104, 90), 0.55 * bump(28, 4, 18, 9) + 0.6 * bump(0, -46, 15, 3) + 0.4 * bump(0, -81, 15, 4))
    lay((60, 30, 26), np.minimum(1.3 * bump(9, -42, 4.5, 2.2), 1))  # Nostrils
    brow = 21 - (np.abs(X) - 38) ** 2 / 110
    lay((62, 44, 34), inside(3 - np.abs(Y - brow), 3) * inside(22 - np.abs(np.abs(X) - 34), 6))
    lips = 1 - (X / 26) ** 2
    lay((186, 104, 100), inside(np.minimum(-66 + 7 * lips - Y, Y + 66 + 10 * lips), 1.5))
    lay((80, 36, 36), inside(0.7 - np.abs(Y + 66)) * (lips > 0))

    for side, eye in ((-1, "right"), (1, "left")):
        x = X - side * IPD_MM / 2
        arch = 1 - ((x - side * 0.5) / 14) ** 2
        lower = -0.5 - 4.2 * arch
        upper = lower if shut in (eye, "both") else -0.5 + 5.4 * arch
        opening = inside(np.minimum(upper - Y, Y - lower)) * (shut not in (eye, "both"))
        from_pupil = np.hypot(x - gaze_mm[0], Y - gaze_mm[1])
        lay((226, 220, 216), opening)
        iris = opening * inside(iris_mm / 2 - from_pupil)
        lay((70, 104, 136) if pale_eyes else (84, 56, 36), iris)
        if pale_eyes:
            fibres = 0.85 + 0.15 * np.sin(9 * np.arctan2(Y - gaze_mm[1], x - gaze_mm[0]))
            lay((160, 196, 214), iris * fibres * inside(0.4 * x - Y, 5))
        lay((12, 10, 10), opening * inside(2.2 - from_pupil))
        lay((255, 255, 255), opening * inside(0.8 - np.hypot(x + 1.5, Y - 1.8)))
        lay((34, 24, 22), inside(0.8 - np.abs(Y - upper - 0.4)) * inside(arch + 0.1, 0.2))  # Lashes
    return paint


@cache
def lit(head: Head) -> Array:
    down, right = np.gradient(relief(), STEP)
    normals = np.stack([-right, down, np.ones_like(X)], axis=-1) / np.sqrt(right**2 + down**2 + 1)[..., None]
    towards = np.array(head.light) * [-1, 1, 1] / np.linalg.norm(head.light)
    light = (0.2 + 0.8 * np.clip(normals @ towards, 0, 1))[..., None] * head.light_colour
    paint = skin(head.shut, head.gaze_mm, head.iris_mm, head.pale_eyes)
    pixels = np.dstack([paint[..., :3] * light ** (1 / 2.2), 255 * paint[..., 3]]).clip(0, 255)
    return np.asarray(Image.fromarray(pixels.astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.8)), "f")


def draw_head(picture: Array, head: Head, focal_px: float) -> None:
    height, width, _ = picture.shape
    place = 1000 * np.array(head.place_m)
    centre = np.array([width, height]) / 2 - focal_px * place[:2] / place[2]
    reach = np.array([140, 210]) * focal_px / place[2]
    (left, top), (right, bottom) = np.clip([centre - reach, centre + reach], 0, [width, height]).astype(int)
    columns, rows = np.meshgrid(np.arange(left, right) + 0.5, np.arange(top, bottom) + 0.5)
    rays = np.stack([width / 2 - columns, height / 2 - rows, np.full_like(rows, focal_px)], axis=-1)
    to_drawing = head.rotation() * [-1, 1, -1]
    origin, rays = -place @ to_drawing, rays @ to_drawing
    slope_x, slope_y = (rays[..., :2] / rays[..., 2:]).astype("f").transpose(2, 0, 1)

    def texel(z: Array) -> tuple[Array, Array]:
        row = (TOP - float(origin[1]) - (z - float(origin[2])) * slope_y) / STEP
        column = (float(origin[0]) + (z - float(origin[2])) * slope_x - LEFT) / STEP
        return row.clip(0, X.shape[0] - 1.01), column.clip(0, X.shape[1] - 1.01)

    z = np.full_like(slope_x, (FRONT + BACK) / 2)
    for halving in range(2, 11):  # Bisects for where each ray meets the relief.
        row, column = texel(z)
        under = relief()[(row + 0.5).astype(int), (column + 0.5).astype(int)] > z
        z += np.where(under, 1, -1).astype("f") * ((FRONT - BACK) / 2**halving)

    row, column = texel(z)
    paint = lit(replace(head, place_m=(0, 0, 0), yaw_deg=0, pitch_deg=0, roll_deg=0))
    i, j, down, across = row.astype(int), column.astype(int), row[..., None] % 1, column[..., None] % 1
    above, below = (paint[k, j] * (1 - across) + paint[k, j + 1] * across for k in (i, i + 1))
    colour = above * (1 - down) + below * down
    area = picture[top:bottom, left:right]
    area += (colour[..., :3] - area) * colour[..., 3:] / 255


def photograph(heads: Sequence[Head], size: tuple[int, int] = (640, 480), fov_deg: float = 60) -> Image.Image:
    picture = np.zeros((size[1], size[0], 3), "f") + np.array(WALL, "f")
    for head in sorted(heads, key=lambda head: -head.place_m[2]):
        draw_head(picture, head, size[0] / 2 / np.tan(np.radians(fov_deg / 2)))
    return Image.fromarray(picture.round().astype(np.uint8))


def write_face_video(
    path: Path,
    frames: Iterable[Head | Sequence[Head]],
    size: tuple[int, int] = (640, 480),
    fps: int = 30,
    fov_deg: float = 60,
) -> Path:
    """Writes a .y4m. A frame is one head or any number of them, and one that repeats is drawn once."""
    drawn: dict[tuple[Head, ...], bytes] = {}
    with path.open("wb") as video:
        video.write(f"YUV4MPEG2 W{size[0]} H{size[1]} F{fps}:1 Ip A1:1 C444 XCOLORRANGE=FULL\n".encode())
        for frame in frames:
            heads = (frame,) if isinstance(frame, Head) else tuple(frame)
            if heads not in drawn:
                planes = photograph(heads, size, fov_deg).convert("YCbCr").split()
                drawn[heads] = b"".join(plane.tobytes() for plane in planes)
            video.write(b"FRAME\n" + drawn[heads])
    return path


# For the C++ tests and the benchmark, which name the frames in tests/support/drawn_faces.hpp.
STILLS: list[Head | Sequence[Head]] = [
    Head(),
    Head(place_m=(0.1, 0, 0.55)),
    [],
    Head(light=(1, 0, 0.8)),
    Head(light=(-1, 0, 0.8)),
    Head(light=(0, 1, 0.8)),
    Head(light_colour=(0.4, 0.4, 0.4)),
    Head(light_colour=(0.6, 0.8, 1.3)),
    Head(shut="left"),
    [Head(place_m=(0.15, 0, 0.7)), Head(place_m=(-0.9, 0.3, 2.2))],
]

if __name__ == "__main__":
    write_face_video(Path(sys.argv[1]), STILLS)
