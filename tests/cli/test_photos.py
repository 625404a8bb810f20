"""Photos in every usual format come out upright and in the right colours, and bad ones are refused."""

import io
import json
import math
import subprocess

import numpy as np
import phone_jpegs as phone
import pytest
from pictures import as_stored, colour_of, encode, exif, grey, png_header, quadrants, slope, vips
from PIL import Image, ImageCms


@pytest.fixture(autouse=True)
def depth(oriel):
    np.save(oriel.folder / "a_depth.npy", slope())


def assert_colours(seen: np.ndarray, expected: np.ndarray, tolerance: int) -> None:
    """Compares the middles of the quadrants, away from what compression does to edges."""
    assert seen.shape == expected.shape
    assert np.abs(seen - expected)[16::32, 24::48].max() <= tolerance


@pytest.mark.parametrize("name", ["a.JPG", "a.heic", "a.avif", "a.webp", "a.tiff", "a.png"])
def test_each_format_is_turned_exactly_once(oriel, name):
    Image.fromarray(as_stored(quadrants(), 6)).save(oriel.folder / "stored.png", exif=exif(6))
    vips("copy", oriel.folder / "stored.png", oriel.folder / name)
    assert_colours(colour_of(oriel, name), quadrants(), 6)


def test_a_jxl_is_turned_by_its_own_header(oriel):
    Image.fromarray(as_stored(quadrants(), 6)).save(oriel.folder / "stored.png", exif=exif(6))
    subprocess.run(["ffmpeg", "-noautorotate", "-i", "stored.png", "a.jxl"], cwd=oriel.folder, check=True)
    assert_colours(colour_of(oriel, "a.jxl"), quadrants(), 6)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_orientation_is_undone(oriel, orientation):
    stored = Image.fromarray(as_stored(quadrants(), orientation))
    stored.save(oriel.folder / "a.jpg", exif=exif(orientation), progressive=True)
    assert_colours(colour_of(oriel, "a.jpg"), quadrants(), 4)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA"])
def test_grey_palette_and_alpha_keep_their_colours(oriel, mode):
    picture = Image.fromarray(quadrants()).convert(mode)
    picture.save(oriel.folder / "a.png")
    assert_colours(colour_of(oriel, "a.png"), np.asarray(picture.convert("RGB")), 1)


def test_16_bit_grey_is_scaled_and_not_clipped(oriel):
    Image.fromarray(grey(slope()).astype(np.uint16) * 257).save(oriel.folder / "a.png")
    assert_colours(colour_of(oriel, "a.png"), np.dstack([grey(slope())] * 3), 1)


@pytest.mark.parametrize("bands", [1, 3])
def test_floats_are_linear_light(oriel, bands):
    Image.fromarray(np.full((64, 96), 0.216, np.float32)).save(oriel.folder / "grey.tif")
    vips("linear", oriel.folder / "grey.tif", oriel.folder / "a.tif", " ".join("1" * bands), 0)
    assert_colours(colour_of(oriel, "a.tif"), np.full_like(quadrants(), 128), 1)


def test_what_is_transparent_shows_white(oriel):
    alpha = np.repeat([0, 255], 48).astype(np.uint8) * np.ones((64, 1), np.uint8)
    Image.fromarray(np.dstack([quadrants(), alpha])).save(oriel.folder / "a.png")
    assert_colours(colour_of(oriel, "a.png"), np.where(alpha[..., None], quadrants(), 255), 1)


@pytest.mark.parametrize(
    ("profile", "name", "tolerance"), [("p3", "a.png", 3), ("p3", "a.heic", 8), ("cmyk", "a.jpg", 8)]
)
def test_a_colour_profile_is_converted(oriel, profile, name, tolerance):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(quadrants()).save(oriel.folder / "srgb.png", icc_profile=srgb)
    vips("icc_transform", oriel.folder / "srgb.png", oriel.folder / name, profile, "--embedded")
    expected = quadrants()
    if profile == "cmyk":  # Ink cannot give those colours back.
        inks = Image.open(oriel.folder / name)
        profiles = io.BytesIO(inks.info["icc_profile"]), io.BytesIO(srgb)
        expected = np.asarray(ImageCms.profileToProfile(inks, *profiles, outputMode="RGB"))
    assert_colours(colour_of(oriel, name), expected, tolerance)


def test_a_broken_profile_is_passed_over(oriel):
    Image.fromarray(quadrants()).save(oriel.folder / "a.jpg", icc_profile=b"not a profile" * 20)
    assert_colours(colour_of(oriel, "a.jpg"), quadrants(), 4)


def test_the_content_and_not_the_name_tells_the_format(oriel):
    name = "Фото 写真 [shrink=2].jpg"
    (oriel.folder / name).write_bytes(encode(quadrants(), "PNG"))
    assert_colours(colour_of(oriel, name, "--depth", "a_depth.npy"), quadrants(), 1)


@pytest.mark.parametrize(
    ("orientation", "focal_mm", "film_width_mm"), [(1, 26, 36), (6, 77, 24), (1, 0, None)]
)
def test_the_field_of_view_comes_from_the_focal_length(oriel, orientation, focal_mm, film_width_mm):
    Image.fromarray(quadrants()).save(oriel.folder / "a.jpg", exif=exif(orientation, focal_mm))
    expected = 2 * math.degrees(math.atan(film_width_mm / 2 / focal_mm)) if focal_mm else 60
    assert json.loads(oriel("info", "a.jpg", "--json").stdout)["fov_deg"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("tags", "projection"),
    [
        ('p:FullPanoWidthPixels="8192"', "equirect"),
        ('p:ProjectionType="cylindrical"', "cylinder"),
        ('p:ProjectionType="cubemap"', "perspective"),
    ],
)
def test_info_reports_the_projection(oriel, tags, projection):
    pano = phone.xmp(f'xmlns:p="{phone.GOOGLE}1.0/panorama/" {tags}')
    (oriel.folder / "a.jpg").write_bytes(phone.with_segments(encode(quadrants(), "JPEG"), pano))
    assert f"projection    {projection}\n" in oriel("info", "a.jpg").stdout


NOISE = np.random.default_rng(1).integers(0, 256, (64, 96, 3), np.uint8)
BAD_PHOTOS = {
    "empty": (b"", "is empty"),
    "web page": (b"<html>Not found</html>", "is not a picture"),
    "drawing": (b'<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64"/>', "is not a picture"),
    "half a jpeg": (encode(NOISE, "JPEG")[:2500], "cut short"),
    "half a png": (encode(NOISE, "PNG")[:9000], "cut short"),
    "too many pixels": (png_header(20_001, 20_000), "past the limit"),
    "too long": (png_header(70_000, 2), "past the limit"),
}


@pytest.mark.parametrize("kind", BAD_PHOTOS)
def test_a_bad_photo_is_refused_and_the_earlier_output_kept(oriel, kind):
    content, cause = BAD_PHOTOS[kind]
    (oriel.folder / "a.jpg").write_bytes(content)
    (oriel.folder / "out.png").write_bytes(b"earlier")
    message = oriel.refuses("render", "a.jpg", "-o", "out.png")
    assert message.startswith("oriel: a.jpg: ")
    assert cause in message
    assert (oriel.folder / "out.png").read_bytes() == b"earlier"


def test_the_preview_in_a_raw_file_is_not_taken_for_the_photo(oriel):
    (oriel.folder / "a.DNG").write_bytes(encode(quadrants(), "TIFF"))
    assert "a.DNG: is damaged" in oriel.refuses("info", "a.DNG")


@pytest.mark.no_sanitizer
def test_a_48_megapixel_photo_makes_a_clip_in_under_a_gigabyte(oriel):
    Image.fromarray(quadrants()).resize((8064, 6048), Image.NEAREST).save(
        oriel.folder / "a.jpg", exif=exif(3)
    )
    assert (
        oriel.peak_megabytes("render", "a.jpg", "--size", "1920x1080", "--duration", 0.2, "-o", "out.mp4")
        < 1000
    )
