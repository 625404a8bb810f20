"""Presets, framing, stereo and keyframes, judged by where a card and a spot on the wall behind it land."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 240, 160
CARD = np.s_[50:120, 40:80]
SPOT = np.s_[14:30, 112:128]
CARD_M, WALL_M = 1, 10
EXACT = ("--fov", 90, "--zoom", 1, "--focus", WALL_M)
WINDOW = ("--screen", "0.48x0.32")

TOML = """version = 1
[[key]]
time_s = 0
x = -0.05
zoom = 1
[[key]]
time_s = 0.5
exposure = -1.5
[[key]]
time_s = 1
x = 0.05
zoom = 1.25
"""
CSV = "time_s,x,zoom,exposure\n0,-0.05,1,\n0.5,,,-1.5\n1,0.05,1.25,\n"


@pytest.fixture(autouse=True)
def card_photo(oriel) -> None:
    """A red card left of the middle, before a blue wall with a green spot."""
    pixels = np.full((HEIGHT, WIDTH, 3), (20, 20, 160), np.uint8)
    pixels[CARD], pixels[SPOT] = (240, 20, 160), (20, 240, 160)
    depth = np.zeros((HEIGHT, WIDTH), np.float32)
    depth[CARD] = 1
    Image.fromarray(pixels).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", depth)


def read(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"), int)


def still(oriel, *options: object, scene: str = "a.png", written: str = "out.png") -> np.ndarray:
    oriel("render", scene, "--backend", "cpu", *options, "-o", "out.png")
    return read(oriel.folder / written)


def keyed_clip(oriel, name: str, text: str, *options: object) -> bytes:
    (oriel.folder / name).write_bytes(text.encode())
    oriel("render", "a.png", "--backend", "cpu", "--path", name, "--fps", 4, *options, "-o", "out.y4m")
    return (oriel.folder / "out.y4m").read_bytes()


def place(picture: np.ndarray, channel: int) -> np.ndarray:
    """The x and y of the card (0) or the spot (1), in shares of the picture."""
    weight = np.clip(picture[..., channel] - 40, 0, None)
    rows, columns = np.indices(weight.shape) + 0.5
    return (
        np.array([(columns * weight).sum() / weight.shape[1], (rows * weight).sum() / weight.shape[0]])
        / weight.sum()
    )


def parallax(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """How far the card moves against the wall from the right eye to the left."""
    return (place(left, 0) - place(left, 1)) - (place(right, 0) - place(right, 1))


@pytest.mark.parametrize(
    ("layout", "size", "axis", "order"),
    [
        ("side-by-side", (HEIGHT, 2 * WIDTH), 1, 1),
        ("half-side-by-side", (HEIGHT, WIDTH), 1, 1),
        ("over-under", (2 * HEIGHT, WIDTH), 0, 1),
        ("half-over-under", (HEIGHT, WIDTH), 0, 1),
        ("cross-eye", (HEIGHT, 2 * WIDTH), 1, -1),
    ],
)
def test_the_left_eye_is_where_the_layout_says_by_its_parallax(oriel, layout, size, axis, order):
    pair = still(oriel, "--stereo", layout)
    assert pair.shape[:2] == size
    assert parallax(*np.split(pair, 2, axis)[::order]) == pytest.approx([0.025, 0], abs=0.002)


@pytest.mark.parametrize(("camera", "z"), [(EXACT, 0), ((*WINDOW, "--zoom", 1, "--strength", 0.5), 0.55)])
def test_each_eye_is_the_view_from_half_the_baseline_aside(oriel, camera, z):
    pair = still(oriel, *camera, "--stereo", "side-by-side", "--baseline", 0.1)
    eyes = [still(oriel, *camera, f"--eye={x},0,{z}") for x in (-0.05, 0.05)]
    assert np.abs(pair - np.hstack(eyes)).mean() < 0.2 < np.abs(eyes[0] - eyes[1]).mean() / 4


def test_a_models_left_eye_is_half_a_pupil_distance_to_the_left(oriel):
    pair = still(oriel, "--size", "64x36", "--stereo", "side-by-side", scene="builtin:box")
    left = still(oriel, "--size", "64x36", "--eye=-0.0315,0,0.55", scene="builtin:box")
    assert np.abs(pair[:, :64] - left).max() <= 1 < np.abs(pair[:, 64:] - left).mean()


def test_a_quilt_is_named_for_its_grid_and_its_views_run_evenly_from_the_left(oriel):
    quilt = still(oriel, "--quilt", "3x2", "--size", "120x80", written="out_qs3x2a1.5.png")
    views = [view for row in np.split(quilt, 2)[::-1] for view in np.split(row, 3, 1)]
    for i in range(5):
        assert parallax(views[i], views[i + 1]) == pytest.approx([0.12 / 5, 0], abs=0.003)


def test_rgbd_has_the_same_view_in_both_halves_with_near_white(oriel):
    colour, depth = np.split(still(oriel, *EXACT, "--eye", "0.1,0,0", "--rgbd"), 2, 1)
    assert (depth[85, 48].tolist(), depth[85, 150].tolist()) == ([255] * 3, [0] * 3)
    assert place(depth, 0) == pytest.approx(place(colour, 0), abs=0.003)


def test_a_tall_crop_keeps_the_card_unless_told_otherwise(oriel):
    tall = still(oriel, "--aspect", "9:16")
    assert tall.shape[:2] == (160, 90)
    assert place(tall, 0)[0] == pytest.approx(0.5, abs=0.03)
    assert place(still(oriel, "--aspect", "9:16", "--crop-at", "0.5,0.5"), 1)[0] == pytest.approx(
        0.5, abs=0.01
    )


def test_contain_shows_the_whole_photo_on_a_ground(oriel):
    square = still(oriel, "--aspect", "1:1", "--ground", "102030")
    assert np.abs(square[40:200] - read(oriel.folder / "a.png")).max() <= 1
    assert (square[:40] == (0x10, 0x20, 0x30)).all()


@pytest.mark.parametrize("mode", [(), WINDOW])
def test_focus_at_holds_the_wall_in_place_of_the_card(oriel, mode):
    ends = [still(oriel, *mode, "--focus-at", "0.5,0.14", "--time", time) for time in (1.25, 3.75)]
    assert place(ends[0], 1) == pytest.approx(place(ends[1], 1), abs=0.001)
    assert place(ends[1], 0)[0] - place(ends[0], 0)[0] > 0.035


def test_an_eye_that_slides_the_photo_far_gets_a_warning_but_a_bold_preset_does_not(oriel):
    def said(*options: object) -> str:
        return oriel("render", "a.png", "--backend", "cpu", *options, "-o", "out.png").stderr

    assert "slides by 45%" in said(*EXACT, "--eye", "1,0,0")
    assert "so far back" in said("--eye", "0,0,50")
    assert "warning" not in said(*EXACT, "--eye", "0.3,0,0")
    assert "warning" not in said("--motion", "orbit", "--intensity", 10, "--zoom", 1)


@pytest.mark.parametrize(
    "options",
    [("--eye", "5,0,0"), ("--stereo", "anaglyph", "--baseline", 63), (*WINDOW, "--eye", "5,0,0.55")],
)
def test_an_eye_far_outside_a_panoramas_nearest_things_is_refused(oriel, options):
    sphere = ("a.png", "--projection", "equirect", "--size", "48x32")
    assert "in metres" in oriel.refuses("render", *sphere, *options, "-o", "out.png", status=2)


def test_a_still_with_motion_blur_is_the_clips_first_frame(oriel):
    blurred = still(oriel, "--motion-blur", 16)
    assert (blurred == still(oriel, "--motion-blur", 16, "--time", 0)).all()
    assert np.abs(blurred - still(oriel, "--time", 0)).max() > 20


def test_a_key_gives_the_frame_that_its_options_would(oriel):
    (oriel.folder / "keys.toml").write_text(TOML)
    same = still(oriel, *EXACT[:2], *EXACT[4:], "--zoom", 1.25, "--eye", "0.05,0,0", "--exposure", -1.5)
    assert np.abs(still(oriel, *EXACT, "--path", "keys.toml", "--time", 1) - same).mean() < 0.05
    assert np.abs(still(oriel, *EXACT, "--path", "keys.toml", "--reverse") - same).mean() < 0.05


def test_keyframes_give_one_clip_however_they_were_saved(oriel):
    clean = keyed_clip(oriel, "keys.toml", TOML)
    assert clean.count(b"FRAME\n") == 5
    for name, text in [
        ("keys.csv", CSV),
        ("KEYS.TOML", "\ufeff" + TOML.upper().replace("\n", "\r\n\r\n")),
        (
            "keys.csv",
            "\ufeffShot 1;;;\r\n"
            + CSV.title().replace(",", ";").replace(".", ",").replace("\n", "\r\n;;;\r\n"),
        ),
        ("keys.txt", CSV.replace(",", "\t").replace("-", "\u2212").replace("exposure", "exposure\tNotes")),
    ]:
        assert keyed_clip(oriel, name, text) == clean, text


def test_a_closed_path_leaves_out_the_frame_that_would_repeat_its_first(oriel):
    assert keyed_clip(oriel, "keys.csv", "time_s,x\n0,0\n0.5,0.1\n1,0\n").count(b"FRAME\n") == 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("k.toml", TOML.replace("exposure", "exposur"), 'line 8: "exposur"'),
        ("k.toml", TOML.replace("1.25", "1,25"), "line 12: is not TOML"),
        ("k.toml", TOML.replace("1.25", '"big"'), "line 12: zoom is in quotes"),
        ("k.toml", TOML.replace("time_s = 0.5\n", ""), "line 6: this key has no time_s"),
        ("k.toml", TOML.replace("version = 1", "version = 2"), "version 2"),
        ("k.toml", TOML.replace("version = 1", ""), "no version"),
        ("k.toml", TOML.replace("version = 1", 'version = "1"'), "line 1: version is in quotes"),
        ("k.toml", TOML.replace("version = 1", "version = true"), "line 1: version is true"),
        ("k.toml", TOML.replace("version = 1", "version = 0"), "line 1: version is 0"),
        ("k.toml", TOML.replace("1.25", "[1.25]"), "line 12: zoom is a list"),
        ("k.toml", "version = 1\n[key]\ntime_s = 0\n", "line 2: key is a section"),
        ("k.toml", TOML + "[[window]]\n", "line 13: window is a list of sections"),
        ("k.toml", TOML + '[window]\nscreen = "0.5x0.3"\n', "line 14: screen is in quotes"),
        ("k.toml", TOML + "[window]\nscreen = [1920, 1080]\n", "line 14: screen is 1920"),
        ("k.csv", CSV.replace("zoom", "zom"), 'line 1: "zom"'),
        ("k.csv", CSV.replace("1.25", "nan"), 'line 4: zoom is "nan"'),
        ("k.csv", CSV.replace("-1.5", "-1,5"), "line 3: has more cells"),
        ("k.csv", CSV.replace("0.5,", "2,"), "line 4: time_s is 1, which is not after"),
        ("k.csv", CSV.replace("zoom", "X"), "line 2: x is given twice"),
        ("k.csv", "time_s,x\n", "sets no value"),
    ],
)
def test_a_mistake_in_keyframes_is_reported_with_its_line(oriel, name, text, cause):
    (oriel.folder / name).write_text(text)
    message = oriel.refuses("render", "a.png", "--path", name, "-o", "out.mp4")
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--focus-at", "120,80"), "from 0 to 1"),
        (("--eye", "5,0,0"), "in metres"),
        (("--stereo", "side-by-side", "--baseline", 63), "in metres"),
        (("--quilt", "8x6"), "--aspect"),
        (("--quilt", "4096x4096"), "counts views"),
        (("--aspect", "16x9"), "W:H"),
        (("--rgbd", "--stereo", "anaglyph"), "only one of"),
        ((*WINDOW, "--path", "keys.csv"), "zoom has no meaning in a window"),
    ],
)
def test_a_wrong_motion_or_layout_exits_with_2(oriel, options, cause):
    (oriel.folder / "keys.csv").write_text(CSV)
    assert cause in oriel.refuses("render", "a.png", *options, "-o", "out.png", status=2)
