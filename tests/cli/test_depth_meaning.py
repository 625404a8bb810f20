"""Depth as models, sensors and renderers really write it: stray values, other kinds, and false colour."""

import colorsys

import numpy as np
import pytest
from films import CARD_PX, COLOUR, COUNT, MOVED, card_frames, card_px, ffmpeg, film, rendered
from pictures import depth_of, exr, grey, quadrants, shares_of, slope
from PIL import Image

# A floor that runs from 12 m to 1.5 m, and a card on it.
METRES = 1 / (1 / 12 + (1 / 1.5 - 1 / 12) * slope())
METRES[20:50, 30:50] = 1.5
SHARES = (1 / METRES - 1 / 12) / (1 / 1.5 - 1 / 12)
SPECTRAL = "9e0142 d53e4f f46d43 fdae61 fee08b ffffbf e6f598 abdda4 66c2a5 3288bd 5e4fa2"


@pytest.fixture(autouse=True)
def photo(oriel):
    Image.fromarray(quadrants()).save(oriel.folder / "a.png")
    film(oriel.folder / "a.mp4", COLOUR, "-c:v ffv1 -f matroska")


def said(oriel, *options: object) -> str:
    return oriel("depth", "a.png", *options, "-o", "out.npy").stderr


def said_of_video(oriel, depth: np.ndarray, *options: object) -> str:
    film(oriel.folder / "d.mkv", depth, "-c:v ffv1")
    return oriel("render", "a.mp4", "--depth", "d.mkv", *MOVED, *options, "-o", "out.mp4").stderr


def painted(shares: np.ndarray, scale: str) -> np.ndarray:
    """With FFmpeg's tables, or from the scale's definition."""
    if scale == "spectral":  # Red is near, in Depth Anything as in Marigold.
        stops = np.array([list(bytes.fromhex(stop)) for stop in SPECTRAL.split()])
        return (
            np.stack([np.interp(10 - 10 * shares, range(11), c) for c in stops.T], -1)
            .round()
            .astype(np.uint8)
        )
    if scale == "jet":
        return grey(np.clip(1.5 - np.abs(4 * shares[..., None] - [3, 2, 1]), 0, 1))
    if scale == "hue":
        table = np.array([colorsys.hsv_to_rgb(level / 255, 1, 1) for level in range(256)])
        return grey(table)[grey(shares)]
    line = f"-f rawvideo -pix_fmt rgb24 -s 256x1 -i - -vf format=gbrp,pseudocolor=p={scale} -pix_fmt rgb24"
    table = ffmpeg(
        *line.split(), "-f", "rawvideo", "-", feed=np.arange(256, dtype=np.uint8).repeat(3).tobytes()
    )
    return np.frombuffer(table, np.uint8).reshape(256, 3)[grey(shares)]


@pytest.mark.parametrize(
    ("area", "value", "kind"),
    [
        (np.s_[9, 9], 65535, np.uint16),
        (np.s_[9:11, 70:72], 30_000, np.float32),
        (np.s_[5::8, 5::8], 1e10, np.float32),
        (np.s_[:2], -9999, np.float32),
        (np.s_[-3:-1], -32768, np.int16),
        (np.s_[30:32], np.finfo(np.float32).min, np.float32),
        (np.s_[10:12], 1e10, np.float32),
        (np.s_[10:12], 1e30, np.float32),
    ],
)
def test_stray_values_do_not_flatten_the_rest(oriel, area, value, kind):
    values = (500 + 8000 * SHARES).astype(kind)
    values[area] = value
    np.save(oriel.folder / "a_depth.npy", values)
    assert np.quantile(np.abs(shares_of(oriel, "a.png") - SHARES), 0.98) < 0.03


def test_a_hot_sample_is_found_beside_a_mark_for_no_data(oriel):
    values = 5 + 60 * SHARES
    values[:3], values[9, 9] = -9999, 4095
    np.save(oriel.folder / "a_depth.npy", values)
    assert np.abs(shares_of(oriel, "a.png") - SHARES).max() < 0.06


def test_a_large_area_of_no_data_is_background(oriel):
    np.save(oriel.folder / "a_depth.npy", np.where(np.arange(64)[:, None] < 20, -9999, slope()))
    shares = shares_of(oriel, "a.png")
    assert not shares[:20].any()
    assert shares[20:] == pytest.approx((slope()[20:] - slope()[20, 0]) / (1 - slope()[20, 0]), abs=1e-5)


def test_a_speck_at_the_sensor_is_dropped_from_distances(oriel):
    spoilt = METRES.copy()
    spoilt[9, 9] = 0.001
    np.save(oriel.folder / "a_depth.npy", spoilt)
    assert depth_of(oriel, "a.png", "--depth-kind", "distance") == pytest.approx(1 / METRES, abs=0.01)


@pytest.mark.parametrize("thing", [np.s_[:, 40], np.s_[20:24, 40:44]], ids=["wire", "bird"])
def test_a_small_thing_before_a_far_landscape_is_no_stray(oriel, thing):
    values = 2000 * slope()
    values[thing] = 65535
    np.save(oriel.folder / "a_depth.npy", values)
    assert shares_of(oriel, "a.png") == pytest.approx(values / 65535, abs=1e-5)


def test_relative_distance_runs_evenly_from_near_to_far(oriel):
    np.save(oriel.folder / "a_depth.npy", (METRES - 1.5) / 10.5)
    kind = ("--depth-kind", "relative-distance")
    assert 1 / depth_of(oriel, "a.png", *kind, "--near", 1.5, "--far", 12) == pytest.approx(METRES, abs=1e-4)
    assert "--far" in oriel.refuses("depth", "a.png", *kind, "--far", "inf", "-o", "b.png", status=2)


@pytest.mark.parametrize("sky", [1e10, 65504], ids=["float", "half"])
def test_blenders_metres_in_rgb_are_known_by_their_sky(oriel, sky):
    metres = np.where(METRES > 6, sky, METRES)
    (oriel.folder / "a_depth.exr").write_bytes(exr(dict.fromkeys("RGB", metres)))
    assert depth_of(oriel, "a.png") == pytest.approx(1 / metres, abs=1e-6)


@pytest.mark.parametrize(
    ("channels", "values", "kind"),
    [("Z", 900 * np.maximum(SHARES - 0.2, 0), "disparity"), ("RGB", METRES, "distance")],
)
def test_an_exr_that_looks_like_the_other_kind_is_refused_until_told(oriel, channels, values, kind):
    (oriel.folder / "a_depth.exr").write_bytes(exr(dict.fromkeys(channels, values)))
    assert f"--depth-kind {kind}" in oriel.refuses("depth", "a.png", "-o", "b.png", status=2)
    assert "warning" not in said(oriel, "--depth-kind", kind)
    assert np.corrcoef(np.load(oriel.folder / "out.npy").ravel(), SHARES.ravel())[0, 1] > 0.99


@pytest.mark.parametrize(("channels", "values"), [("Z", METRES), ("RGB", 900 * SHARES)])
def test_an_exr_of_the_usual_kind_needs_no_option(oriel, channels, values):
    (oriel.folder / "a_depth.exr").write_bytes(exr(dict.fromkeys(channels, values)))
    assert np.corrcoef(depth_of(oriel, "a.png").ravel(), SHARES.ravel())[0, 1] > 0.999


@pytest.mark.parametrize(
    ("name", "values", "options", "remedy"),
    [
        ("d.tif", METRES, [], "--depth-kind distance"),
        ("d.png", (1000 * METRES).astype(np.uint16), [], "--depth-kind distance --depth-scale 0.001"),
        ("d.tif", (METRES - 1.5) / 10.5, [], "--depth-kind relative-distance"),
        ("d.tif", 1 / METRES, ["--depth-kind", "distance"], "--depth-kind disparity"),
    ],
)
def test_a_map_of_another_kind_is_told_its_option(oriel, name, values, options, remedy):
    Image.fromarray(values).save(oriel.folder / name)
    warning = said(oriel, "--depth", name, *options)
    assert warning.endswith(f"{remedy}\n")
    assert ("--invert-depth" in warning) == ("relative" in remedy)
    assert "warning" not in said(oriel, "--depth", name, *remedy.split())


@pytest.mark.parametrize("name", ["d.png", "d.jpg"])
@pytest.mark.parametrize("scale", ["turbo", "spectral", "inferno", "magma", "plasma", "viridis", "jet"])
def test_false_colour_is_decoded(oriel, scale, name):
    shares = SHARES.repeat(3, 0).repeat(3, 1)
    Image.fromarray(painted(shares, scale)).save(oriel.folder / name, quality=85)
    assert said(oriel, "--depth", name, "--far", "inf") == f"depth: {name}, decoded from {scale.title()}\n"
    error = np.abs(np.load(oriel.folder / "out.npy") - shares)
    assert error.mean() < 0.015
    assert (error > 0.1).mean() < 0.005


def test_a_map_that_is_mostly_infernos_black_is_decoded(oriel):
    shares = np.maximum(4 * slope() - 3, 0)
    Image.fromarray(painted(shares, "inferno")).save(oriel.folder / "a_depth.png")
    assert shares_of(oriel, "a.png") == pytest.approx(shares, abs=0.02)


def test_a_preview_is_a_map_too(oriel):
    np.save(oriel.folder / "d.npy", SHARES)
    oriel("depth", "a.png", "--depth", "d.npy", "--preview", "-o", "preview.png")
    assert shares_of(oriel, "a.png", "--depth", "preview.png") == pytest.approx(SHARES, abs=0.005)


def test_marigolds_colours_are_distances_when_asked(oriel):
    Image.fromarray(painted((12 - METRES) / 10.5, "spectral")).save(oriel.folder / "a_depth.png")
    read = depth_of(oriel, "a.png", "--depth-kind", "relative-distance", "--near", 1.5, "--far", 12)
    assert 1 / read == pytest.approx(METRES, abs=0.05)


@pytest.mark.parametrize("scale", ["inferno", "spectral"])
def test_a_depth_video_in_false_colour_keeps_one_range(oriel, scale):
    film(oriel.folder / "d.mp4", painted(card_frames(0.5, 0, float), scale))
    assert card_px(rendered(oriel, *MOVED, "--depth", "d.mp4")) == pytest.approx(CARD_PX - 4.4, abs=0.5)


@pytest.mark.parametrize("options", [[], ["--packing", "depth-left"]])
def test_record3ds_hues_are_metres(oriel, options):
    hues = painted(card_frames(0.8 / 3, 2.7 / 3, float), "hue")
    film(oriel.folder / "b.mp4", np.concatenate([hues, COLOUR], 2))
    frames = rendered(oriel, *MOVED, *options, source="b.mp4")
    assert frames.shape == COLOUR.shape
    assert card_px(frames) == pytest.approx(CARD_PX - 10, abs=0.5)


def test_a_depth_video_may_be_a_relative_distance(oriel):
    film(oriel.folder / "d.mp4", card_frames(28, 255))
    frames = rendered(oriel, *MOVED, "--depth", "d.mp4", "--depth-kind", "relative-distance")
    assert card_px(frames) == pytest.approx(CARD_PX - 4, abs=0.5)


def frames_of_map(values: np.ndarray) -> np.ndarray:
    """The first frame is blank, as in a fade."""
    frames = np.asarray(Image.fromarray(values).resize((160, 96), Image.NEAREST))[None].repeat(COUNT, 0)
    frames[0] = 0
    return frames


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        (grey(1 - SHARES), [], "--invert-depth"),
        (np.full((64, 96), 0, np.uint8), [], "same everywhere"),
        ((1000 * METRES).astype(np.uint16), [], "--depth-kind distance --depth-scale 0.001"),
        (grey(SHARES), ["--depth-scale", 2], "--depth-scale has no effect"),
        (grey(SHARES), [], None),
    ],
)
def test_a_depth_video_is_checked_as_a_map_is(oriel, values, options, words):
    warnings = [
        line
        for line in said_of_video(oriel, frames_of_map(values), *options).splitlines()
        if "warning" in line
    ]
    assert [words in line for line in warnings] == ([True] if words else [])


def test_one_map_for_a_video_is_checked_too(oriel):
    Image.fromarray(grey(1 - SHARES)).save(oriel.folder / "d.png")
    assert "--invert-depth" in oriel("render", "a.mp4", "--depth", "d.png", *MOVED, "-o", "out.png").stderr
