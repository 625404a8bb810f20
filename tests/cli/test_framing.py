"""Faces are found with no hint, and every way of showing a photo keeps them."""

from importlib.resources import files

import numpy as np
import pytest
from cards import centre_of
from numpy.typing import NDArray
from PIL import Image, ImageDraw

# In NASA's portrait of Eileen Collins: the top of the hair, the chin, and each side of the head.
RIM_PX = ((225, 22), (222, 176), (158, 90), (292, 90))
COLOURS = ((0, 255, 0), (255, 0, 255), (0, 255, 255), (0, 0, 255))


def sitter() -> Image.Image:
    with (files("skimage") / "data" / "astronaut.png").open("rb") as file:
        return Image.open(file).convert("RGB")


def dot(picture: Image.Image, place: tuple[int, int], colour: tuple[int, int, int], radius: int = 6) -> None:
    ImageDraw.Draw(picture).circle(place, radius, fill=colour)


def dots_in(picture: NDArray) -> NDArray:
    return np.array([centre_of(np.abs(picture - colour).max(-1) < 70) for colour in COLOURS])


def frame(oriel, *options: object) -> NDArray:
    oriel("render", "a.png", "--backend", "cpu", "--fill", "smooth", *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png"), int)


@pytest.fixture
def portrait(oriel) -> None:
    """Her body is nearer than her face and much larger, so the depth alone would choose it."""
    picture = sitter()
    for place, colour in zip(RIM_PX, COLOURS, strict=True):
        dot(picture, place, colour)
    picture.save(oriel.folder / "a.png")
    depth = np.zeros((512, 512), np.float32)
    depth[12:190, 148:302], depth[190:, 40:380] = 0.6, 1
    np.save(oriel.folder / "a_depth.npy", depth)


@pytest.mark.usefixtures("portrait")
@pytest.mark.parametrize(
    "options",
    [
        ("--size", "320x180", "--motion", "ken-burns", "--time", 5),
        ("--size", "180x320", "--motion", "push-in", "--time", 5),
        ("--size", "320x130", "--viewing-distance", 0.55),
    ],
)
def test_a_head_stays_in_the_frame(oriel, options):
    assert np.isfinite(dots_in(frame(oriel, *options))).all()


@pytest.mark.usefixtures("portrait")
def test_the_face_is_in_focus_and_not_the_body(oriel):
    change = np.abs(frame(oriel, "--zoom", 1, "--defocus", 2) - frame(oriel, "--zoom", 1))
    assert change[80:160, 190:260].mean() < 1
    assert change[320:400, 130:330].mean() > 5


@pytest.mark.usefixtures("portrait")
def test_a_zoom_or_a_place_that_is_given_overrules_the_face_in_a_window(oriel):
    photo = np.asarray(Image.open(oriel.folder / "a.png"), int)
    wide = ("--screen", "0.4x0.2")
    assert np.abs(frame(oriel, *wide, "--zoom", 1) - photo[128:384]).max() <= 1
    assert np.abs(frame(oriel, *wide, "--crop-at", "0.5,1") - photo[256:]).max() <= 1


def test_a_group_of_small_faces_is_kept_whole(oriel):
    picture = Image.new("RGB", (1200, 600), (120, 130, 140))
    for index, colour in enumerate(COLOURS):
        x = 870 + 80 * index
        picture.paste(sitter().crop((100, 0, 356, 320)).resize((80, 100), Image.LANCZOS), (x, 400))
        dot(picture, (x + 39, 470), colour, 8)
    picture.save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", np.linspace(0, 1, 60, dtype=np.float32)[:, None].repeat(120, 1))
    assert np.isfinite(dots_in(frame(oriel, "--size", "180x320", "--motion", "push-in", "--time", 5))).all()


@pytest.mark.usefixtures("portrait")
def test_a_build_without_the_face_models_frames_by_depth(oriel):
    oriel.env["ORIEL_FACE_MODEL_DIR"] = str(oriel.folder)
    assert np.isfinite(dots_in(frame(oriel, "--size", "180x320"))).all()


@pytest.mark.usefixtures("portrait")
@pytest.mark.parametrize("shape", [("--aspect", "9:16"), ("--size", "180x320"), ("--screen", "0.27x0.48")])
def test_keys_from_a_wide_window_are_cropped_to_a_tall_frame_and_not_squashed(oriel, shape):
    window = "[window]\nscreen = [0.48, 0.27]\nzoom = 1.05\ncrop_at = [0.5, 0.9]\n"
    (oriel.folder / "keys.toml").write_text(f"version = 1\n{window}[[key]]\ntime_s = 0\nx = 0\n")
    assert np.isnan(dots_in(frame(oriel, "--path", "keys.toml"))).all()
    tall = frame(oriel, "--path", "keys.toml", *shape)
    assert tall.shape[1] / tall.shape[0] == pytest.approx(9 / 16, abs=0.005)
    top, chin, left, right = dots_in(tall) * tall.shape[1::-1]
    assert (right - left)[0] / (chin - top)[1] == pytest.approx(134 / 154, abs=0.02)
