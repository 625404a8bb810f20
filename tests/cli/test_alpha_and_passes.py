"""What a compositor takes from a render: alpha, depth and the subject's matte."""

import numpy as np
import pytest
from cards import CARD_M, WALL_M, write_card_photo
from deep_pictures import BACKENDS, exr_channels, levels_in
from PIL import Image, ImageSequence

ORANGE = np.array([230, 120, 30])
SHIFTED = ("--fov", 90, "--focus", "inf", "--zoom", 1)


def write_cut_out(folder, under: int = 0) -> np.ndarray:
    """An orange disc at 1 m with a soft rim. Its depth is two pixels out of place."""
    rows, columns = np.indices((64, 96))
    alpha = np.clip((20 - np.hypot(rows - 32, columns - 48)) / 2, 0, 1)
    colour = np.where(alpha[..., None] > 0, ORANGE, under)
    Image.fromarray(np.dstack([colour, np.rint(255 * alpha)]).astype(np.uint8)).save(folder / "a.png")
    np.save(folder / "a_depth.npy", np.roll(alpha > 0.5, 2, 1).astype(np.float32))
    return alpha


def fringe_of(frame: np.ndarray) -> float:
    """How far, in levels, what shows over any background is from orange."""
    return (np.abs(frame[..., :3] * 255 - ORANGE) * frame[..., 3:]).max()


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(("method", "under"), [("layers", 0), ("layers", 255), ("splat", 0), ("shift", 255)])
def test_a_cut_out_moves_whole_and_has_no_fringe(oriel, method, under, backend):
    alpha = write_cut_out(oriel.folder, under)
    options = ("--alpha", "--eye", "0.125,0,0", *SHIFTED, "--method", method, "--backend", backend)
    oriel("render", "a.png", *options, "-o", "b.png")
    frame = np.array(Image.open(oriel.folder / "b.png")) / 255
    assert frame[..., 3] == pytest.approx(np.roll(alpha, -6, 1), abs=0.03)
    assert fringe_of(frame) < 2


@pytest.mark.parametrize("backend", BACKENDS)
def test_blurs_and_layouts_bring_no_fringe(oriel, backend):
    alpha = write_cut_out(oriel.folder)
    blurs = ("--motion-blur", 8, "--intensity", 5, "--time", 0, "--distortion", 0.1, "--supersample", 2)
    layout = ("--stereo", "half-side-by-side", "--size", "96x96", "--fit", "contain")
    oriel("render", "a.png", "--alpha", *SHIFTED, *blurs, *layout, "--backend", backend, "-o", "b.png")
    frame = np.array(Image.open(oriel.folder / "b.png")) / 255
    assert frame[..., 3].sum() == pytest.approx(alpha.sum(), rel=0.25)
    assert fringe_of(frame) < 2


def test_all_of_a_cut_out_is_its_subject(oriel):
    write_cut_out(oriel.folder)
    oriel("render", "a.png", "--alpha", "--eye", "0.125,0,0", *SHIFTED, "--passes", "matte", "-o", "b.exr")
    channels = exr_channels(oriel.folder / "b.exr")
    assert channels["matte.Y"] == pytest.approx(channels["A"], abs=0.01)


@pytest.mark.parametrize("name", ["b.webm", "b.mov", "b.webp", "b%d.tif"])
def test_clips_keep_alpha(oriel, name):
    alpha = write_cut_out(oriel.folder)
    oriel(
        "render", "a.png", "--alpha", *SHIFTED, "--intensity", 5, "--duration", 0.4, "--fps", 10, "-o", name
    )
    file = oriel.folder / name
    if name == "b.webp":
        frames = (
            np.array([np.array(each.convert("RGBA")) for each in ImageSequence.Iterator(Image.open(file))])
            / 255
        )
    else:
        frames = levels_in(file)
    assert frames[..., 3].sum((1, 2)) == pytest.approx([alpha.sum()] * 4, rel=0.02)
    assert fringe_of(frames) < 8


def test_an_exr_is_premultiplied_and_read_back(oriel):
    alpha = write_cut_out(oriel.folder)
    at_rest = ("--alpha", "--eye", "0,0,0", *SHIFTED, "--depth", "a_depth.npy")
    oriel("render", "a.png", *at_rest, "-o", "b.exr")
    channels = exr_channels(oriel.folder / "b.exr")
    assert channels["R"] == pytest.approx(0.791 * alpha, abs=0.005)
    oriel("render", "b.exr", *at_rest, "-o", "c.png")
    frame = np.array(Image.open(oriel.folder / "c.png")) / 255
    assert frame[..., 3] == pytest.approx(alpha, abs=0.005)
    assert fringe_of(frame) < 2


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_model_laid_over_a_colour_is_the_model_drawn_before_it(oriel, backend):
    (oriel.folder / "a.obj").write_text("v -0.1 -0.1 -0.1\nv 0.13 -0.07 -0.1\nv 0 0.1 -0.1\nf 1 2 3\n")
    options = ("a.obj", "--size", "96x64", "--eye", "0,0,0.5", "--backend", backend)
    oriel("render", *options, "--place", "as-is", "--alpha", "-o", "clear.exr")
    oriel("render", *options, "--place", "as-is", "--background", "ffffff", "-o", "white.exr")
    clear, white = (exr_channels(oriel.folder / name) for name in ("clear.exr", "white.exr"))
    assert np.count_nonzero((clear["A"] > 0.1) & (clear["A"] < 0.9)) > 20
    assert clear["G"] + 1 - clear["A"] == pytest.approx(white["G"], abs=0.015)
    oriel("render", *options, "--alpha", "-o", "fitted.exr")
    assert 0.02 < exr_channels(oriel.folder / "fitted.exr")["A"].mean() < 0.5


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("view", ["--eye 0.1,0,0 --distortion 0.3", "--screen 0.5x0.28 --eye 0.1,0,0.5"])
def test_an_exr_holds_depth_and_matte_that_line_up_with_its_colour(oriel, view, backend):
    write_card_photo(oriel.folder / "a.png")
    options = (*view.split(), "--focus-at", "0.55,0.6", "--passes", "depth,matte", "--backend", backend)
    oriel("render", "a.png", *options, "-o", "b.exr")
    channels = exr_channels(oriel.folder / "b.exr")
    assert set(channels) == {"R", "G", "B", "Z", "matte.Y"}
    card = (255 * (1.055 * channels["R"] ** (1 / 2.4) - 0.055) - 30) / 200
    assert np.abs(channels["matte.Y"] - card).sum() < 0.03 * card.sum()
    assert np.median(channels["Z"][card > 0.9]) == pytest.approx(CARD_M, rel=0.01)
    assert np.median(channels["Z"][card < 0.1]) == pytest.approx(WALL_M, rel=0.01)
    assert np.count_nonzero((channels["Z"] < 2) != (card > 0.5)) < 0.05 * card.sum()


@pytest.mark.parametrize("name", ["b.mp4", "b%d.png"])
def test_other_formats_get_their_passes_beside_them(oriel, name):
    write_card_photo(oriel.folder / "a.png")
    options = ("--duration", 0.3, "--fps", 10, "--focus-at", "0.55,0.6", "--passes", "matte,depth")
    assert "white is --near 1 and black is --far 10" in oriel("render", "a.png", *options, "-o", name).stderr
    card = levels_in(oriel.folder / name)[..., 0] > 0.5
    for ending in ("_depth.", "_matte."):
        white = levels_in(oriel.folder / name.replace(".", ending))[..., 1] > 0.5
        assert np.count_nonzero(white != card) < 0.05 * card.sum()


def test_a_pass_never_replaces_an_input(oriel):
    write_card_photo(oriel.folder / "a.png")
    Image.new("L", (320, 180)).save(oriel.folder / "b_depth.png")
    options = ("--depth", "b_depth.png", "--passes", "depth", "-o", "b.png")
    assert "also an input" in oriel.refuses("render", "a.png", *options, status=2)


def test_alpha_on_an_opaque_photo_says_that_there_is_none(oriel):
    write_cut_out(oriel.folder)
    write_card_photo(oriel.folder / "b.png")
    for name, warns in (("a.png", False), ("b.png", True)):
        assert ("no transparency" in oriel("render", name, "--alpha", "-o", "out.png").stderr) == warns
    assert "H.264" in oriel.refuses("render", "a.png", "--alpha", "-o", "out.mp4", status=2)
