"""Repairs change the depth where they are asked to, by what they say, and nowhere else."""

import films
import numpy as np
import pytest
from numpy.typing import NDArray
from pictures import depth_of
from PIL import Image

WIDTH, HEIGHT = 320, 240
Y, X = np.mgrid[:HEIGHT, :WIDTH]
CARD = (X >= 128) & (X < 192) & (Y >= 72) & (Y < 168)
CARD_BOX = "box=0.4,0.3,0.6,0.7"
RED, BLUE = (230, 60, 40), (30, 40, 120)
METRES = ("--depth-kind", "distance")
# The focal length is 160 px, so this moves each thing left by 16 px times its inverse depth.
MOVED = (*METRES, "--eye", "0.1,0,0", "--fov", 90, "--focus", "inf", "--zoom", 1, "--backend", "cpu")


def write_photo(oriel, share: NDArray, inverse_depth: NDArray) -> None:
    colour = np.rint(BLUE + share[..., np.newaxis] * np.subtract(RED, BLUE))
    Image.fromarray(colour.astype(np.uint8)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", (1 / inverse_depth).astype(np.float32))


def repaired(oriel, *repairs: str) -> NDArray:
    return depth_of(oriel, "a.png", *METRES, *(f"--repair={repair}" for repair in repairs))


def drawn(oriel, *options: object) -> NDArray:
    oriel("render", "a.png", *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png").convert("RGB"), float)


def redness(picture: NDArray) -> NDArray:
    return np.clip((picture[..., 0] - BLUE[0]) / (RED[0] - BLUE[0]), 0, 1)


@pytest.mark.parametrize("size", ["320x240", "160x120"])
def test_one_rough_stroke_straightens_a_pole(oriel, size):
    pole = (np.abs(X - 159.5) < 8) & (Y >= 30)
    blurred = np.clip((13 - np.abs(X - 159.5)) / 6, 0, 1) * np.clip((Y - 25) / 6, 0, 1)
    write_photo(oriel, pole * 1.0, 0.1 + blurred * (0.6 + 0.3 * np.sin(Y / 25)))

    def bend_px(*options: str) -> float:
        rows = redness(drawn(oriel, *MOVED, "--size", size, *options))
        scale = WIDTH / rows.shape[1]
        rows = rows[len(rows) // 5 : -len(rows) // 10]
        middles = rows @ np.arange(rows.shape[1]) / rows.sum(axis=1)
        heights = np.arange(len(rows))
        return scale * np.abs(middles - np.polyval(np.polyfit(heights, middles, 1), heights)).max()

    assert bend_px() > 3
    assert bend_px("--repair", "rigid stroke=0.495,0.14,0.507,0.6,0.5,1 radius=0.018") < 0.6


@pytest.mark.parametrize(
    ("repair", "expected"),
    [
        ("sky", 0.1),
        ("nearer by=0.5", 0.95),
        ("farther", 0.32),
        ("level point=0.05,0.5", 1.0),
        ("rigid", 0.5),
    ],
)
def test_each_kind_gives_its_depth_and_leaves_the_rest(oriel, repair, expected):
    before = np.where(CARD, 0.5, np.where(X < 40, 1.0, 0.1))
    write_photo(oriel, CARD * 1.0, before)
    original = (oriel.folder / "a_depth.npy").read_bytes()
    # The box is 4 to 5 px off on every side.
    after = repaired(oriel, f"{repair} box=0.385,0.32,0.585,0.72")
    assert after == pytest.approx(np.where(CARD, expected, before), abs=1e-3)
    assert (oriel.folder / "a_depth.npy").read_bytes() == original


def test_without_snapping_the_border_stays_off_the_edges(oriel):
    write_photo(oriel, CARD * 1.0, np.full(CARD.shape, 0.5))
    assert (
        (repaired(oriel, "nearer snap=off box=0.3875,0.3,0.5875,0.7") > 0.55) == np.roll(CARD, -4, 1)
    ).all()


def test_smooth_takes_out_bumps_and_keeps_the_slope(oriel):
    slope = 0.3 + Y / 600
    bumpy = slope + 0.05 * np.sin(X / 1.5)
    write_photo(oriel, CARD * 1.0, bumpy)
    after = repaired(oriel, f"smooth {CARD_BOX}")
    assert after[90:150, 140:180] == pytest.approx(slope[90:150, 140:180], abs=0.005)
    assert after[~CARD] == pytest.approx(bumpy[~CARD], abs=1e-4)


@pytest.mark.parametrize(
    ("marks", "area"),
    [
        ("stroke=0.5,0.5 radius=0.1", np.pi * 32**2),
        ("stroke=0.25,0.2,0.55,0.5 radius=0.05", np.pi * 16**2 + 32 * 120),
        ("ellipse=0.6,0.7,0.4,0.3", np.pi * 32 * 48),
        ("polygon=0.1,0.1,0.6,0.1,0.1,0.6", 160 * 120 / 2),
        (f"{CARD_BOX} box=0.5,0,1,1 erase=on", 32 * 96),
        ("box=-1,-1,0.1,2", 32 * 240),
    ],
)
def test_a_shape_on_plain_ground_is_taken_as_drawn(oriel, marks, area):
    write_photo(oriel, 0.0 * CARD, np.full(CARD.shape, 0.5))
    assert (repaired(oriel, f"nearer {marks}") > 0.55).sum() == pytest.approx(area, rel=0.05)


@pytest.mark.parametrize("kind", ["grey", "cut-out", "16-bit", "1-bit", "float"])
def test_a_mask_is_read_as_editors_save_it(oriel, kind):
    write_photo(oriel, 0.0 * CARD, np.full(CARD.shape, 0.5))
    half = CARD[::2, ::2]
    level = half.astype(np.uint8) * 255
    pixels = {
        "grey": level,
        "cut-out": np.dstack([255 - level] * 3 + [level]),
        "16-bit": half.astype(np.uint16) * 65535,
        "1-bit": half,
        "float": half.astype(np.float32),
    }[kind]
    Image.fromarray(pixels).save(oriel.folder / "my mask.tif")
    assert ((repaired(oriel, 'nearer mask="my mask.tif"') > 0.55) != CARD).sum() <= 4


def test_a_matte_carries_along_what_the_depth_missed(oriel):
    ear = (X >= 192) & (X < 222) & (Y >= 90) & (Y < 110)
    write_photo(oriel, (CARD | ear) * 1.0, np.where(CARD, 1, 0.1))
    Image.fromarray(CARD | ear).save(oriel.folder / "matte.png")
    moved = np.roll(CARD | ear, -16, axis=1)
    assert np.abs(redness(drawn(oriel, *MOVED)) - moved).sum() > 200
    assert np.abs(redness(drawn(oriel, *MOVED, "--matte", "matte.png")) - moved).sum() < 20


def test_a_pinned_caption_stays_on_the_frame_and_leaves_no_copy(oriel):
    letters = (X >= 30) & (X < 110) & (Y >= 200) & (Y < 216) & (X % 10 < 4)
    write_photo(oriel, letters * 1.0, 0.5 + Y / 480)
    pin = ("--repair", "pinned box=0.07,0.8,0.38,0.93")
    assert np.abs(redness(drawn(oriel, *MOVED, *pin)) - letters).max() < 0.05
    upright = redness(drawn(oriel, *MOVED, *pin, "--size", "160x240"))
    assert upright.sum() == pytest.approx(letters.sum() / 4, rel=0.1)
    assert "pinned" in oriel.refuses("export", "a.png", *pin, "-o", "a.glb", status=2)


def test_a_wall_in_a_panorama_becomes_a_true_plane(oriel):
    latitude, longitude = np.meshgrid(
        np.pi * (0.5 - (np.arange(256) + 0.5) / 256),
        2 * np.pi * ((np.arange(512) + 0.5) / 512 - 0.5),
        indexing="ij",
    )
    wall = np.maximum(0.1, np.cos(latitude) * np.cos(longitude - 0.5) / 2)
    write_photo(oriel, 0 * wall, wall + 0.03 * np.sin(40 * longitude))
    sphere = (*METRES, "--projection", "equirect")
    after = depth_of(oriel, "a.png", *sphere, "--repair", "rigid box=0.45,0.3,0.7,0.7")
    assert after[90:166, 245:345] == pytest.approx(wall[90:166, 245:345], abs=0.015)
    assert "panorama" in oriel.refuses("depth", "a.png", *sphere, "--matte", "a.png", "-o", "b.npy", status=2)


def test_a_video_says_that_it_cannot_be_repaired(oriel):
    films.film(oriel.folder / "a.mp4", films.COLOUR[:2])
    films.film(oriel.folder / "a_depth.mp4", films.DEPTH[:2])
    done = oriel("render", "a.mp4", *films.UNMOVED, "--repair", f"sky {CARD_BOX}", "-o", "a.png")
    assert "--repair has no effect on a video" in done.stderr


@pytest.mark.parametrize(
    ("repair", "cause"),
    [
        (f"rigd {CARD_BOX}", "did you mean rigid"),
        (CARD_BOX, "begin with one of rigid"),
        ("rigid", "needs a stroke"),
        ("rigid stroke=320,100", "shares"),
        ("rigid stroke=0.5,0.5,0.2", "an X and a Y"),
        ("rigid box=0.5,0.5", "two opposite corners"),
        (f"level {CARD_BOX}", "needs the point"),
        (f"sky {CARD_BOX} by=0.1", "only nearer and farther"),
        (f"sky {CARD_BOX} radius=0.1", "only a stroke"),
        ("sky box=1.2,1.2,1.5,1.5", "is empty"),
        ('sky mask="a.png', "not closed"),
    ],
)
def test_a_mistake_is_named(oriel, repair, cause):
    write_photo(oriel, CARD * 1.0, np.where(CARD, 1, 0.1))
    assert cause in oriel.refuses("depth", "a.png", "--repair", repair, "-o", "b.npy", status=2)


def test_a_mask_must_fit_and_is_never_replaced(oriel):
    write_photo(oriel, CARD * 1.0, np.where(CARD, 1, 0.1))
    Image.fromarray(CARD.T).save(oriel.folder / "turned.png")
    Image.fromarray(CARD & False).save(oriel.folder / "blank.png")
    assert "another shape" in oriel.refuses("depth", "a.png", "--matte", "turned.png", "-o", "b.npy")
    assert "no outline" in oriel.refuses("depth", "a.png", "--matte", "blank.png", "-o", "b.npy")
    kept = (oriel.folder / "blank.png").read_bytes()
    for option in (
        "--matte=blank.png",
        f"--repair=sky {CARD_BOX} mask=blank.png",
        "--overlay=picture=blank.png",
    ):
        assert "input" in oriel.refuses("render", "a.png", option, "-o", "blank.png", status=2)
    assert (oriel.folder / "blank.png").read_bytes() == kept
