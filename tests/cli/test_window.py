"""`oriel render` through a window."""

import subprocess

import numpy as np
import pytest
from cards import CARD, HEIGHT, SPOT, WIDTH, marks, write_card_photo, write_trace
from PIL import Image

SCREEN_M = np.array([0.48, 0.27])
SCREEN = ("--screen", "0.48x0.27")
A_FIFTH_OF_A_PIXEL = 0.2 / HEIGHT


@pytest.fixture(autouse=True)
def card_photo(oriel):
    write_card_photo(oriel.folder / "a.png")


def still(oriel, *options: object, scene: str = "a.png") -> np.ndarray:
    oriel("render", scene, "--backend", "cpu", *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png"), int)


def clip(
    oriel, *options: object, scene: str = "a.png", size: tuple[int, int] = (WIDTH, HEIGHT)
) -> np.ndarray:
    oriel("render", scene, "--backend", "cpu", "--size", "{}x{}".format(*size), *options, "-o", "out.y4m")
    decode = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        oriel.folder / "out.y4m",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    pixels = subprocess.run(decode, check=True, capture_output=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, size[1], size[0], 3).astype(int)


def slide(picture: np.ndarray, rest: np.ndarray) -> float:
    """How far the wall has moved to the right against the card, in widths."""
    (card, spot), (rest_card, rest_spot) = marks(picture), marks(rest)
    return (spot - rest_spot - card + rest_card)[0]


def test_from_the_rest_eye_the_photo_covers_the_screen(oriel):
    photo = np.asarray(Image.open(oriel.folder / "a.png"), int)
    assert np.abs(still(oriel, *SCREEN) - photo).max() <= 1
    assert np.abs(still(oriel, *SCREEN, "--viewing-distance", 2, "--eye", "0,0,2") - photo).max() <= 1
    assert np.abs(still(oriel, "--screen", "0.3x0.3", "--zoom", 1) - photo[:, 70:250]).max() <= 1


def test_glass_of_another_shape_is_centred_on_the_subject(oriel):
    assert marks(still(oriel, "--screen", "0.2x0.3"))[0] == pytest.approx([0.5, CARD[1][1]], abs=0.03)


@pytest.mark.parametrize(
    ("eye", "strength", "focus", "rest"),
    [((0.08, 0, 0.55), 0.2, 2, 0.55), ((-0.3, 0.05, 0.7), 0.1, 1, 0.55), ((0.03, -0.02, 0.8), 1, 1, 0.9)],
)
def test_the_card_and_the_wall_stand_where_the_strength_puts_them(oriel, eye, strength, focus, rest):
    options = ("--strength", strength, "--focus", focus, "--viewing-distance", rest)
    picture = still(oriel, *SCREEN, "--eye={},{},{}".format(*eye), *options)
    for seen, (_, share, distance) in zip(marks(picture), (CARD, SPOT), strict=True):
        along = rest / (1 - strength * (1 - focus / distance))
        point = np.append((np.array(share) - 0.5) * [1, -1] * SCREEN_M * along / rest, rest - along)
        crossing = (eye + (point - eye) * eye[2] / (eye[2] - point[2]))[:2]
        assert seen == pytest.approx(0.5 + crossing / SCREEN_M * [1, -1], abs=A_FIFTH_OF_A_PIXEL)


def test_by_default_15_cm_slide_six_percent_and_an_exact_eye_is_never_held_back(oriel):
    rest = still(oriel, *SCREEN)
    assert slide(still(oriel, *SCREEN, "--eye", "0.15,0,0.55"), rest) == pytest.approx(0.06, abs=0.001)
    assert slide(still(oriel, *SCREEN, "--eye", "0.4,0,0.55"), rest) == pytest.approx(0.16, abs=0.001)


def test_a_preset_moves_the_head_round_the_rest_eye(oriel):
    frames = clip(oriel, *SCREEN, "--duration", 4, "--fps", 1)
    assert [slide(frame, frames[0]) for frame in frames] == pytest.approx([0, 0.04, 0, -0.04], abs=0.002)
    assert frames.sum(-1).min() > 60


def test_a_trace_plays_in_its_own_time_and_eases_to_a_stop_past_the_budget(oriel):
    write_trace(oriel.folder / "head.csv", [(7 + i / 10, i / 100, 0, 0.55) for i in range(41)])
    frames = clip(oriel, "--path", "head.csv", "--viewer-eye", "centre", "--fps", 1)
    slides = [slide(frame, frames[0]) for frame in frames]
    assert slides == pytest.approx([0, 0.04, 0.073, 0.075, 0.075], abs=0.002)

    centre = still(oriel, "--path", "head.csv", "--viewer-eye", "centre", "--time", 1)
    assert slide(centre, frames[0]) == pytest.approx(0.04, abs=0.002)
    assert slide(still(oriel, "--path", "head.csv", "--time", 1), centre) == pytest.approx(0.0128, abs=0.001)


def test_a_scene_needs_no_screen_and_takes_its_shape_from_one(oriel):
    frames = clip(oriel, "--duration", 4, "--fps", 1, scene="builtin:box", size=(96, 54))
    assert frames[0].std() > 10
    assert np.abs(frames[1] - frames[3]).mean() > 3
    assert still(oriel, "--screen", "0.02x0.6", scene="builtin:box").shape == (1920, 64, 3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*SCREEN, "--eye", "0.1,0,0"), "z must be above 0"),
        ((*SCREEN, "--look", "10,0"), "--look"),
        ((*SCREEN, "--focus", "inf"), "--focus"),
        ((*SCREEN, "--strength", 50, "--eye", "0,0,3"), "--strength"),
        ((*SCREEN, "--eye", "5,0,0.55"), "in metres"),
        ((*SCREEN, "--stereo", "anaglyph", "--baseline", 63), "--baseline is in metres"),
        (("--screen", "1920x1080"), "metres"),
        (("--screen", "0.5"), "WxH"),
        (("--path", "head.csv", "--eye", "0,0,1"), "--eye"),
    ],
)
def test_what_has_no_meaning_in_a_window_is_refused(oriel, options, cause):
    write_trace(oriel.folder / "head.csv", [(0, 0, 0, 0.5), (1, 0.1, 0, 0.5)])
    assert cause in oriel.refuses("render", "a.png", *options, "-o", "out.png", status=2)


def test_likely_mistakes_are_pointed_out(oriel):
    def warnings(*options: object) -> str:
        return oriel("render", "a.png", "--backend", "cpu", *options, "-o", "out.png").stderr

    assert "warning" not in warnings(*SCREEN, "--size", "64x36")
    assert "differ in shape" in warnings(*SCREEN, "--size", "64x64")
    assert "in metres" in warnings("--screen", "48x27")
    assert "--place has no effect on a photo" in warnings("--place", "as-is")
    assert "--viewer-eye has no effect without a trace for --path" in warnings("--viewer-eye", "left")
