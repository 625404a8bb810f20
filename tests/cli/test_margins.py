"""Gutters and black bars are no part of a picture."""

import numpy as np
import onnx
import pytest
from fake_models import depth_model
from films import CARD_PX, COLOUR, DEPTH, MOVED, UNMOVED, card_px, film, rendered
from pictures import colour_of, depth_of, grey, quadrants, shares_of, slope
from PIL import Image

LOSSLESS = "-c:v ffv1"
MODEL = ("--depth-model", "m.onnx")
ASKEW = ("--eye", "0.1,0.1,0", "--fov", 90, "--focus", 3, "--zoom", 1, "--backend", "cpu")


def packed(colour: np.ndarray, depth: np.ndarray, axis: int, gutter_px: int) -> np.ndarray:
    gutter = np.full_like(colour, 255).take(range(gutter_px), axis)
    return np.concatenate([colour, gutter, np.stack([depth] * 3, -1)], axis)


def with_bars(frames: np.ndarray, rows: int, columns: int) -> np.ndarray:
    return np.pad(frames, [(0, 0), (rows, rows), (columns, columns), (0, 0)][: frames.ndim])


@pytest.mark.parametrize(
    ("name", "packing", "axis", "gutter_px"),
    [("a.png", "side-by-side", 1, 50), ("a.jpg", "side-by-side", 1, 50), ("a.png", "over-under", 0, 13)],
)
def test_a_white_gutter_is_neither_colour_nor_depth(oriel, name, packing, axis, gutter_px):
    Image.fromarray(packed(quadrants(), grey(slope()), axis, gutter_px)).save(oriel.folder / name, quality=95)
    assert np.abs(shares_of(oriel, name, "--packing", packing) - slope()).mean() < 0.01
    assert np.abs(colour_of(oriel, name, "--packing", packing) - quadrants()).mean() < 3


def test_a_white_backdrop_is_no_gutter(oriel):
    colour = quadrants()
    colour[:, -20:] = 255
    Image.fromarray(packed(colour, grey(slope()), 1, 0)).save(oriel.folder / "a.png")
    assert shares_of(oriel, "a.png", "--packing", "side-by-side") == pytest.approx(slope(), abs=0.005)


def test_a_packed_video_may_have_a_gutter(oriel):
    film(oriel.folder / "a.mp4", packed(COLOUR, DEPTH, 2, 50))
    frames = rendered(oriel, *MOVED, "--packing", "side-by-side")
    assert frames.shape == COLOUR.shape
    assert card_px(frames) == pytest.approx(CARD_PX - 8, abs=0.5)


@pytest.mark.parametrize(("rows", "columns"), [(20, 0), (0, 48)], ids=["letterbox", "pillarbox"])
@pytest.mark.parametrize("depth", ["model", "video", "video with bars", "model of a still"])
def test_bars_stay_straight_and_the_picture_moves_as_it_does_alone(oriel, depth, rows, columns):
    onnx.save(depth_model((1, 3, 42, 70)), oriel.folder / "m.onnx")
    seen = []
    for bars in ((0, 0), (rows, columns)):
        source = "a.png" if "still" in depth else "a.mkv"
        frames = with_bars(COLOUR, *bars)
        frames[-1 if "still" in depth else 0] = 0  # It fades in.
        film(oriel.folder / "a.mkv", frames, LOSSLESS)
        Image.fromarray(frames[5]).save(oriel.folder / "a.png")
        film(oriel.folder / "d.mkv", with_bars(DEPTH, *bars) if "bars" in depth else DEPTH, LOSSLESS)
        options = MODEL if "model" in depth else ("--depth", "d.mkv")
        moment = () if "still" in depth else ("--time", 0.5)
        assert "warning" not in oriel("render", source, *options, *ASKEW, *moment, "-o", "out.png").stderr
        seen.append(np.asarray(Image.open(oriel.folder / "out.png"), int)[None])
    assert np.abs(seen[1] - with_bars(seen[0], rows, columns)).max() <= 1


def test_a_frame_of_another_shape_is_cut_from_between_the_bars(oriel):
    film(oriel.folder / "a.mp4", with_bars(COLOUR, 20, 0))
    film(oriel.folder / "a_depth.mp4", DEPTH)
    frames = rendered(oriel, *UNMOVED, "--aspect", "1:1")
    assert frames.shape[1:3] == (96, 96)
    assert frames[:, [0, -1], :, 2].min() > 80  # The wall, and no bar.


def test_what_shows_in_a_bar_later_is_not_cut_off(oriel):
    frames = with_bars(COLOUR, 20, 0)
    frames[7, 2:10, 40:120] = 255
    film(oriel.folder / "a.mp4", frames)
    film(oriel.folder / "a_depth.mp4", with_bars(DEPTH, 20, 0))
    assert rendered(oriel, *UNMOVED)[7, 4:8, 44:116].min() > 230


def test_the_saved_estimate_of_a_photo_with_bars_covers_all_of_it(oriel):
    onnx.save(depth_model((1, 3, 64, 96)), oriel.folder / "m.onnx")
    Image.fromarray(quadrants()).save(oriel.folder / "a.png")
    Image.fromarray(with_bars(quadrants()[None], 16, 0)[0]).save(oriel.folder / "b.png")
    alone = depth_of(oriel, "a.png", *MODEL)
    assert depth_of(oriel, "b.png", *MODEL) == pytest.approx(np.pad(alone, [(16, 16), (0, 0)], "edge"))
