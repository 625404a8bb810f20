"""What goes to an editor: `export --layers`, `depth --refine` and a GLB with a move."""

import re
from pathlib import Path

import numpy as np
import pytest
from cards import write_card_photo
from conftest import Oriel
from deep_pictures import levels_in, write_deep
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from test_export import gltf_of

WIDTH, HEIGHT = 320, 240
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH)) + 0.5


def ball(x: float, y: float, radius: float) -> NDArray:
    """Its share of each pixel, with a soft rim."""
    return np.clip((radius - np.hypot(COLUMNS - x, ROWS - y)) / 3 + 0.5, 0, 1)


BALL, SMALL_BALL = ball(170, 130, 62), ball(40, 60, 22)


def write_balls(folder: Path) -> NDArray:
    """One ball stands on a floor and one hangs before the wall. Their depth is small and soft, as an estimate
    is. Returns the room without the large one."""
    grain = np.random.default_rng(1).normal(0, 3, (HEIGHT, WIDTH, 1))
    room = np.where((ROWS > 150)[..., None], (60, 130, 70), (50, 70, 160)) + grain
    room += SMALL_BALL[..., None] * ((230, 220, 60) - room)
    photo = room + BALL[..., None] * (grain - room + np.array((220, 70, 50)))
    Image.fromarray(photo.round().astype(np.uint8)).save(folder / "balls.png")
    nearness = np.maximum.reduce([(ROWS - 150) / 90, 0.47 * BALL, 0.4 * SMALL_BALL])
    small = Image.fromarray((255 * nearness).astype(np.uint8)).reduce(4).filter(ImageFilter.GaussianBlur(0.8))
    np.save(folder / "balls_depth.npy", np.asarray(small, np.float32))
    return room


def levels(file: Path) -> NDArray:
    return np.asarray(Image.open(file), float)


def test_layers_are_the_subject_and_what_is_behind_it_and_give_the_photo_back(oriel: Oriel) -> None:
    room = write_balls(oriel.folder)
    oriel("export", "balls.png", "--layers", "-o", "out")
    subject, plate, depth = (
        levels(oriel.folder / f"out/balls.{part}.png") for part in ("subject", "plate", "depth")
    )
    alpha = subject[..., 3] / 255
    laid = plate + alpha[..., None] * (subject[..., :3] - plate)
    assert np.mean((laid - levels(oriel.folder / "balls.png")) ** 2) < 255**2 / 10**4.5

    # Neither the floor, which is nearer, nor the other ball belongs to the subject.
    assert np.abs(alpha - BALL).sum() < 0.02 * BALL.sum()
    rim = (BALL > 0.2) & (BALL < 0.8)
    assert np.abs(alpha - BALL)[rim].mean() < 0.15
    assert np.abs(subject[rim, :3] - (220, 70, 50)).mean() < 15
    assert plate[BALL > 0, 0].max() < 110
    assert np.abs(plate - room)[BALL > 0].mean() < 12
    assert (depth.shape, depth.max()) == ((HEIGHT, WIDTH), 65535)


def test_layers_keep_sixteen_bits_when_asked(oriel: Oriel) -> None:
    write_balls(oriel.folder)
    photo = (levels(oriel.folder / "balls.png") + 0.4 * np.sin(COLUMNS)[..., None]) / 255
    write_deep(oriel.folder / "balls.png", photo)
    oriel("export", "balls.png", "--layers", "--colour", "keep", "-o", ".")
    subject, plate = (levels_in(oriel.folder / f"balls.{part}.png")[0] for part in ("subject", "plate"))
    laid = plate[..., :3] + subject[..., 3:] * (subject - plate)[..., :3]
    assert np.abs(subject[..., 3] - BALL).sum() < 0.02 * BALL.sum()
    assert np.mean((laid - photo) ** 2) < 1e-7  # 8 bits would leave over 1e-6.


def test_layers_take_another_subject_and_a_smaller_size(oriel: Oriel) -> None:
    write_balls(oriel.folder)
    done = oriel(
        "export", "balls.png", "--layers", "--focus-at=0.125,0.25", "--size=160x160", "--title=a", "-o", "."
    )
    alpha = levels(oriel.folder / "balls.subject.png")[..., 3] / 255
    assert alpha.shape == (120, 160)
    assert np.abs(alpha - SMALL_BALL[::2, ::2]).sum() < 0.15 * SMALL_BALL.sum() / 4
    assert "--title has no effect with --layers" in done.stderr


def test_refined_depth_has_the_photos_size_and_outline(oriel: Oriel) -> None:
    write_balls(oriel.folder)
    oriel("depth", "balls.png", "--refine", "-o", "refined.npy")
    upper = np.s_[:140, 90:]
    share = ((np.load(oriel.folder / "refined.npy") - 0.1) / (0.9 * 0.47))[upper]
    sure = np.abs(BALL[upper] - 0.5) > 0.3
    assert np.count_nonzero(np.abs(share - BALL[upper].round())[sure] > 0.2) < 10


def test_a_glb_has_a_key_for_each_frame_and_its_loop_closes(oriel: Oriel) -> None:
    """web/tests/move.test.js draws it."""
    write_card_photo(oriel.folder / "card.png")
    oriel(
        "export",
        "card.png",
        "--motion",
        "circle",
        "--duration",
        2,
        "--fps",
        12,
        "--aspect",
        "1:1",
        "-o",
        "a.glb",
    )
    gltf = gltf_of((oriel.folder / "a.glb").read_bytes())
    (move,), (camera,) = gltf["animations"], gltf["cameras"]
    times = gltf["accessors"][move["samplers"][0]["input"]]
    assert (times["count"], times["max"]) == (25, [2])
    assert camera["perspective"]["aspectRatio"] == pytest.approx(1)
    assert "extensionsRequired" not in gltf


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("export card.png --layers -o out.png", 2, "give a folder"),
        ("export builtin:box --layers -o out", 2, "--layers takes a flat photo"),
        ("export card.png --depth flat.npy --layers -o out", 1, "nothing stands out"),
        ("export card.png --depth card.depth.png --layers -o .", 2, "also an input"),
        ("export card.png --layers -o absent/out", 1, "absent"),
        ("export card.png --motion sway -o page.html", 2, r"export a \.glb"),
        ("export builtin:box --motion sway -o a.glb", 2, "takes a flat photo"),
        ("export card.png --motion sway --duration 86400 -o a.glb", 1, "lower --duration"),
        ("depth card.png --projection equirect --refine -o a.png", 2, "--refine takes a flat photo"),
        ("depth clip.mp4 --refine -o a.mp4", 2, "--refine takes a flat photo"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(oriel: Oriel, arguments: str, status: int, cause: str) -> None:
    write_card_photo(oriel.folder / "card.png")
    np.save(oriel.folder / "flat.npy", np.ones((9, 16), np.float32))
    assert re.search(cause, oriel.refuses(*arguments.split(), status=status))
