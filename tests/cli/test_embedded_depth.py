"""Depth that phones and renderers leave inside a photo, and the things there that are not depth."""

import json

import numpy as np
import phone_jpegs as phone
import pytest
from pictures import (
    as_stored,
    colour_of,
    depth_of,
    encode,
    exif,
    exr,
    grey,
    heic,
    quadrants,
    shares_of,
    slope,
)

PHOTO = encode(quadrants(), "JPEG", progressive=True)
BLURRED = encode(np.full_like(quadrants(), 128), "JPEG")
DECOY = encode(grey(slope()[:, ::-1]), "JPEG")
DARK_NEAR = encode(grey(1 - slope()), "PNG")
HEIF_DEPTH = "urn:mpeg:hevc:2015:auxid:2"


def portraits(orientation: int) -> dict[str, bytes]:
    photo = encode(as_stored(quadrants(), orientation), "JPEG", exif=exif(orientation))
    dark_near = encode(as_stored(grey(1 - slope()), orientation), "PNG")
    bright_near = encode(as_stored(grey(slope()), orientation), "JPEG", quality=95)
    apple = [phone.apple_auxiliary(DECOY, b"L008"), phone.apple_auxiliary(bright_near, b"hdis")]
    dynamic = phone.dynamic_depth(photo, {"android/confidencemap": DECOY, "android/depthmap": dark_near})
    return {
        "gdepth": phone.with_segments(photo, *phone.gdepth_segments(dark_near, photo)),
        "dynamic": dynamic,
        "dynamic with more after it": dynamic + b"an editor's trailer",
        "container": phone.container(photo, {"GainMap": DECOY, "Depth": dark_near, "MotionPhoto": bytes(99)}),
        "apple": phone.multi_picture(photo, apple),
        "apple little-endian": phone.multi_picture(photo, apple, "<"),
    }


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize("standard", portraits(1))
def test_a_portrait_gives_its_depth_upright(oriel, standard, orientation):
    (oriel.folder / "a.jpg").write_bytes(portraits(orientation)[standard])
    assert shares_of(oriel, "a.jpg") == pytest.approx(slope(), abs=0.02)


@pytest.mark.parametrize(
    "file",
    [
        phone.with_segments(PHOTO, *phone.gdepth_segments(DARK_NEAR, PHOTO, "RangeLinear")),
        phone.multi_picture(
            PHOTO, [phone.apple_auxiliary(encode(grey(1 - slope()), "JPEG", quality=100), b"hdep")]
        ),
    ],
    ids=["google", "apple"],
)
def test_a_map_that_is_linear_in_distance_is_inverted(oriel, file):
    (oriel.folder / "a.jpg").write_bytes(file)
    assert 1 / depth_of(oriel, "a.jpg", "--near", 2, "--far", 8) == pytest.approx(8 - 6 * slope(), abs=0.06)


@pytest.mark.parametrize(
    "file",
    [
        phone.with_segments(BLURRED, *phone.gdepth_segments(DARK_NEAR, PHOTO)),
        phone.dynamic_depth(BLURRED, {"android/original_image": PHOTO, "android/depthmap": DARK_NEAR}),
    ],
    ids=["gdepth", "dynamic"],
)
def test_the_sharp_original_replaces_the_blurred_photo(oriel, file):
    (oriel.folder / "a.jpg").write_bytes(file)
    assert np.abs(colour_of(oriel, "a.jpg") - quadrants()).mean() < 5


NOT_DEPTH = {
    "preview": phone.multi_picture(PHOTO, [PHOTO]),
    "apple matte": phone.multi_picture(PHOTO, [phone.apple_auxiliary(DECOY, b"L008")]),
    "gain map": phone.container(PHOTO, {"GainMap": DECOY}),
    "second eye": phone.with_segments(PHOTO, *phone.gdepth_segments(None, DECOY)),
    "segmentation": phone.dynamic_depth(PHOTO, {"android/depthmap": DECOY}, "Segmentation"),
    "normals and the other eye": exr({"R": slope(), "Normal.Z": slope(), "left.Z": slope()}),
}


@pytest.mark.parametrize("kind", NOT_DEPTH)
def test_other_pictures_are_not_taken_for_depth(oriel, kind):
    (oriel.folder / "a").write_bytes(NOT_DEPTH[kind])
    done = oriel("info", "a", "--json")
    assert (json.loads(done.stdout)["depth"], done.stderr) == ("estimated", "")


def test_depth_with_a_missing_piece_is_reported_and_passed_over(oriel):
    segments = phone.gdepth_segments(DARK_NEAR, PHOTO)
    del segments[2]
    (oriel.folder / "a.jpg").write_bytes(phone.with_segments(PHOTO, *segments))
    done = oriel("info", "a.jpg", "--json")
    assert json.loads(done.stdout)["depth"] == "estimated"
    assert "a.jpg: its depth (Google depth) is missing or damaged" in done.stderr


@pytest.mark.parametrize("turned", [(), (1,), (1, 2)], ids=["upright", "photo turned", "both turned"])
def test_heic_depth_turns_once_with_the_photo(oriel, turned):
    stored = [as_stored(pixels, 6 if turned else 1) for pixels in (quadrants(), grey(slope()))]
    (oriel.folder / "a.HEIC").write_bytes(heic(oriel.folder, *stored, HEIF_DEPTH, turned))
    assert shares_of(oriel, "a.HEIC") == pytest.approx(slope(), abs=0.03)
    assert np.abs(colour_of(oriel, "a.HEIC") - quadrants()).mean() < 8


def test_a_heic_gain_map_is_not_depth(oriel):
    gain_map = "urn:com:apple:photo:2020:aux:hdrgainmap"
    (oriel.folder / "a.heic").write_bytes(heic(oriel.folder, quadrants(), grey(slope()), gain_map, ()))
    assert json.loads(oriel("info", "a.heic", "--json").stdout)["depth"] == "estimated"


@pytest.mark.parametrize(("colour", "z"), [("", "Z"), ("ViewLayer.Combined.", "ViewLayer.Depth.Z")])
def test_an_exr_gives_true_distances_with_empty_pixels_far_away(oriel, colour, z):
    distance = np.tile(10 - 8 * slope(), (5, 1))  # Taller than one strip of the reader.
    distance[3, 3] = 0
    channels = {
        colour + name: np.full_like(distance, light) for name, light in zip("RGB", (4, 0.216, 0), strict=True)
    }
    (oriel.folder / "a.exr").write_bytes(exr(channels | {z: distance, "A.Normal.Z": distance * 2}, margin=4))
    expected = np.divide(1, distance, out=np.zeros_like(distance), where=distance > 0)
    assert depth_of(oriel, "a.exr") == pytest.approx(np.pad(expected, 4))
    seen = colour_of(oriel, "a.exr")
    # Red is eased from 4 down to 1, and green goes with it, to 0.054.
    assert (seen[300, 50].tolist(), seen[0, 0].tolist()) == ([255, 66, 0], [0, 0, 0])


def test_a_given_map_comes_before_a_neighbour_and_that_before_the_phones(oriel):
    (oriel.folder / "a.jpg").write_bytes(portraits(1)["apple"])
    assert "depth: inside the photo (Apple portrait)" in oriel("depth", "a.jpg", "-o", "out.png").stderr
    np.save(oriel.folder / "a_depth.npy", slope()[:, ::-1])
    assert shares_of(oriel, "a.jpg") == pytest.approx(slope()[:, ::-1], abs=1e-6)
    np.save(oriel.folder / "given.npy", slope() ** 2)
    assert shares_of(oriel, "a.jpg", "--depth", "given.npy") == pytest.approx(slope() ** 2, abs=1e-6)
    assert "absent.png" in oriel.refuses("depth", "a.jpg", "--depth", "absent.png", "-o", "out.png")
