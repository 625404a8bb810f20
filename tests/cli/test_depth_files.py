"""Depth maps in each of their usual encodings, and what is done with their values."""

import io
import json

import numpy as np
import onnx
import pytest
from fake_models import build
from pictures import as_stored, colour_of, depth_of, encode, exif, exr, grey, quadrants, shares_of, slope
from PIL import Image, ImageCms, PngImagePlugin


@pytest.fixture(autouse=True)
def photo(oriel):
    Image.fromarray(quadrants()).save(oriel.folder / "a.png")


def npy(values: np.ndarray, **options) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, values, **options)
    return stream.getvalue()


def pfm(values: np.ndarray, order: str, newline: str = "\n") -> bytes:
    lines = [
        "PF" if values.ndim == 3 else "Pf",
        f"{values.shape[1]} {values.shape[0]}",
        "-1.0" if order == "<" else "2.5",
        "",
    ]
    return newline.join(lines).encode() + values[::-1].astype(f"{order}f4").tobytes()


def with_gamma_and_profile(pixels: np.ndarray) -> bytes:
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100_000).to_bytes(4))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return encode(pixels, "PNG", pnginfo=chunks, icc_profile=profile)


EIGHT, SIXTEEN = grey(slope()), np.rint(slope() * 65535).astype(np.uint16)
# File and the error that its precision allows.
ENCODINGS = {
    "8-bit.png": (encode(EIGHT, "PNG"), 1 / 255),
    "16-bit.png": (encode(SIXTEEN, "PNG"), 2e-5),
    "16-bit in the low bits.png": (encode(EIGHT.astype(np.uint16) + 0x8000, "PNG"), 1 / 255),
    "rgb with gamma.png": (with_gamma_and_profile(np.dstack([EIGHT] * 3)), 1 / 255),
    "transparent.png": (encode(np.dstack([EIGHT] * 3 + [EIGHT // 2]), "PNG"), 1 / 255),
    "turned.png": (encode(as_stored(SIXTEEN, 8), "PNG", exif=exif(8)), 2e-5),
    "GRÖSSE 深度[1].TIF": (encode(slope() * 900 - 300, "TIFF"), 1e-6),
    "little.pfm": (pfm(slope(), "<"), 1e-6),
    "big colour.pfm": (pfm(np.dstack([slope()] * 3), ">"), 1e-6),
    "windows.pfm": (pfm(slope(), "<", "\r\n"), 1e-6),
    "half.npy": (npy(slope().astype(np.float16) - 0.5), 1e-3),
    "double by columns.npy": (npy(np.asfortranarray(slope().astype(">f8"))), 1e-6),
    "batch.npy": (npy(SIXTEEN.astype(np.int32)[None, None], version=(2, 0)), 2e-5),
    "channel.npy": (npy(SIXTEEN[..., None]), 2e-5),
    "grey.exr": (exr({"Y": slope()}), 1e-6),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_every_encoding_gives_the_same_depth(oriel, name):
    content, tolerance = ENCODINGS[name]
    (oriel.folder / name).write_bytes(content)
    assert shares_of(oriel, "a.png", "--depth", name) == pytest.approx(slope(), abs=tolerance)


def test_unity_packs_a_float_in_base_255(oriel):
    value = 0.1 + 0.8 * slope().astype(float)
    digits = [np.floor(value * 255**place % 1 * 255) for place in range(4)]
    Image.fromarray(np.dstack(digits).astype(np.uint8)).save(oriel.folder / "d.png")
    options = ["--depth", "d.png", "--depth-encoding", "unity-rgba", "--depth-kind", "distance"]
    assert 1 / depth_of(oriel, "a.png", *options) == pytest.approx(value, abs=1e-6)
    assert "RGBA" in oriel.refuses("depth", "d.png", "--depth", "a.png", *options[2:], "-o", "out.png")


def test_disparity_spans_near_to_far(oriel):
    np.save(oriel.folder / "a_depth.npy", 40 + 7 * slope())
    assert depth_of(oriel, "a.png", "--near", 2, "--far", 4) == pytest.approx(0.25 + 0.25 * slope(), abs=1e-5)


def test_distances_are_scaled_and_never_clamped(oriel):
    millimetres = np.rint(60_000 - 59_900 * slope()).astype(np.uint16)
    Image.fromarray(millimetres).save(oriel.folder / "a_depth.png")
    read = depth_of(oriel, "a.png", "--depth-kind", "distance", "--depth-scale", 0.001)
    assert read == pytest.approx(1000 / millimetres, rel=1e-5)


@pytest.mark.parametrize("bad", [np.nan, 0, -1, -np.inf])
def test_a_gap_takes_the_far_side_and_a_large_void_is_sky(oriel, bad):
    distance = np.full((64, 96), 4.0)
    distance[:, 50:] = 2
    distance[:16, :] = np.inf
    expected = 1 / distance
    distance[30:36, 47:50] = distance[40:42, 70:72] = distance[:16, 20:] = bad
    np.save(oriel.folder / "a_depth.npy", distance)
    assert depth_of(oriel, "a.png", "--depth-kind", "distance") == pytest.approx(expected)


def test_infinite_disparity_does_not_flatten_the_rest(oriel):
    disparity = slope()
    disparity[10, 10], disparity[20, 20] = np.inf, np.nan
    np.save(oriel.folder / "a_depth.npy", disparity)
    assert shares_of(oriel, "a.png") == pytest.approx(slope(), abs=0.005)


@pytest.mark.parametrize("widened", [False, True])
def test_8_bit_depth_shows_no_terraces_and_keeps_its_edge(oriel, widened):
    y, x = np.mgrid[:300, :450]
    true = 20 + y / 17 + x / 31
    true[100:200, 150:300] = 255
    true[0, 0] = 0
    stored = np.rint(true).astype(np.uint16) * 257 if widened else np.rint(true).astype(np.uint8)
    Image.fromarray(stored).save(oriel.folder / "a_depth.png")
    read = shares_of(oriel, "a.png") * 255
    assert np.abs(read - np.rint(true)).max() <= 0.501
    assert np.abs(np.diff(read[220:280, 40:400], axis=0)).max() < 0.15
    assert (read - true).std() < 0.25 * (np.rint(true) - true).std()


WARNINGS = {
    "--invert-depth": (grey(1 - slope()), []),
    "same everywhere": (np.full((64, 96), 7, np.uint8), []),
    "in colour": (np.dstack([EIGHT, 255 - EIGHT, EIGHT * 0]), []),
    "belong together": (EIGHT[:, :32], []),
    "--depth-scale has no effect": (EIGHT, ["--depth-scale", 2]),
    "--near and --far have no effect": (255 - EIGHT // 2, ["--depth-kind", "distance", "--near", 2]),
}


@pytest.mark.parametrize("words", WARNINGS)
def test_a_likely_mistake_gets_one_warning(oriel, words):
    pixels, options = WARNINGS[words]
    Image.fromarray(pixels).save(oriel.folder / "a_depth.png")
    note, warning = oriel("depth", "a.png", *options, "-o", "out.npy").stderr.splitlines()
    assert note == "depth: a_depth.png"
    assert warning.startswith("warning: ")
    assert words in warning
    assert (np.load(oriel.folder / "out.npy") > 0).all()


def test_invert_depth_mends_a_map_where_dark_is_near(oriel):
    np.save(oriel.folder / "a_depth.npy", 1 - slope())
    assert shares_of(oriel, "a.png", "--invert-depth") == pytest.approx(slope(), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("a_depth.png", True),
        ("a-depth.JPG", True),
        ("a_DepthMap.tif", True),
        ("ab_depth.png", False),
        ("a_depth.txt", False),
    ],
)
def test_a_neighbour_is_found_by_its_name(oriel, name, found):
    (oriel.folder / name).write_bytes(encode(EIGHT, "PNG"))
    assert json.loads(oriel("info", "a.png", "--json").stdout)["depth"] == ("file" if found else "estimated")


def test_a_map_made_from_the_stored_pixels_turns_with_the_photo(oriel):
    Image.fromarray(as_stored(quadrants(), 6)).save(oriel.folder / "b.jpg", exif=exif(6))
    for values in (as_stored(slope(), 6), slope()):
        np.save(oriel.folder / "b_depth.npy", values)
        assert shares_of(oriel, "b.jpg") == pytest.approx(slope(), abs=1e-6)


@pytest.mark.parametrize(
    ("packing", "axis", "order"),
    [("side-by-side", 1, 1), ("over-under", 0, 1), ("depth-left", 1, -1), ("depth-above", 0, -1)],
)
def test_packed_halves_are_split_after_turning(oriel, packing, axis, order):
    packed = np.concatenate([quadrants(), np.dstack([EIGHT] * 3)][::order], axis)
    Image.fromarray(as_stored(packed, 6)).save(oriel.folder / "b.png", exif=exif(6))
    assert shares_of(oriel, "b.png", "--packing", packing) == pytest.approx(slope(), abs=1 / 255)
    assert np.abs(colour_of(oriel, "b.png", "--packing", packing) - quadrants()).max() <= 1


def test_a_very_long_map_is_thinned_without_mixing_values(oriel):
    stripes = np.tile((np.arange(9000) // 7 % 2 * 255).astype(np.uint8), (4, 1))
    Image.fromarray(stripes).save(oriel.folder / "a_depth.png")
    assert shares_of(oriel, "a.png") == pytest.approx(stripes[1::2, 1::2] / 255)


BAD_MAPS = {
    "cut short": npy(slope())[:-1],
    "is cut short": b"Pf\n20000 20000\n-1\n",
    "past the limit": b"Pf\n90000 90000\n-1\n",
    "damaged header": b"Pf\nwide high\n",
    "plain numbers": npy(np.array([[None]]), allow_pickle=True),
    "(height, width)": npy(np.zeros((5, 6, 7))),
    "no valid depth": npy(slope() * np.nan),
    "damaged, cut short": exr({"Z": slope()})[:-999],
    "damaged or cut short": encode(SIXTEEN, "PNG")[:-200],
}


@pytest.mark.parametrize("cause", BAD_MAPS)
def test_a_bad_map_is_refused_with_its_name_and_the_cause(oriel, cause):
    (oriel.folder / "bad").write_bytes(BAD_MAPS[cause])
    message = oriel.refuses("depth", "a.png", "--depth", "bad", "-o", "out.png")
    assert message.startswith("oriel: bad: ")
    assert cause in message


def test_depth_is_written_as_grey_floats_or_a_preview(oriel):
    np.save(oriel.folder / "a_depth.npy", slope())

    def written(name, *options):
        oriel("depth", "a.png", "-o", name, *options)
        return Image.open(oriel.folder / name)

    assert np.asarray(written("out.png")) == pytest.approx(slope() * 65535, abs=0.51)
    assert np.asarray(written("out.TIF")) == pytest.approx(0.1 + 0.9 * slope(), abs=1e-6)
    preview = written("out.jpg", "--preview")
    assert np.ptp(np.asarray(preview), axis=-1).mean() > 50
    assert np.corrcoef(np.ravel(preview.convert("L")), slope().ravel())[0, 1] > 0.98


@pytest.mark.parametrize(
    ("file", "tensor", "black"), [("model-f6b98070.onnx", "0", 0), ("dpt_hybrid_384.onnx", "x.1", -1)]
)
def test_midas_large_is_told_from_dpt(oriel, file, tensor, black):
    """The stand-in cuts off what is below 0, which only a picture of -1 to 1 has."""
    nodes = [
        onnx.helper.make_node("Relu", [tensor], ["kept"]),
        onnx.helper.make_node("ReduceMax", ["kept"], ["depth"], axes=[1], keepdims=0),
    ]
    onnx.save(build(nodes, {tensor: (1, 3, 384, 384)}, ["depth"], {}), oriel.folder / file)
    Image.fromarray(grey(0.2 + 0.8 * slope())).save(oriel.folder / "b.png")
    shares = shares_of(oriel, "b.png", "--depth-model", file)
    assert ((shares == 0).mean() > 0.2) == (black < 0)
