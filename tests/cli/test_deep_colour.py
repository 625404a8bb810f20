"""Wide gamuts, 16 bits and HDR come through when they are asked for."""

import struct

import numpy as np
import pytest
from deep_pictures import AT_REST, BACKENDS, dng, exr_channels, levels_in, nits_of, tags_of, write_deep
from films import ffmpeg
from phone_jpegs import apple_auxiliary, multi_picture, segment, with_segments, xmp
from pictures import as_stored, colour_of, encode, exif, exr, slope, tone_mapped_heic
from PIL import Image
from test_colour import COLOURS, FROM_SRGB, LIGHT, NITS, stripes, write_tagged

GREYS = NITS[:, None] / 203 * np.ones(3)
APPLE = "urn:com:apple:photo:2020:aux:hdrgainmap"
TWO_STOPS = struct.pack(">HHB14i", 0, 0, 0x40, 0, 1, 2, 1, 0, 1, 4, 2, 1, 1, 0, 1, 0, 1)


@pytest.fixture(autouse=True)
def depth(oriel):
    np.save(oriel.folder / "d.npy", slope())


def render(oriel, source: str, name: str, *options: object):
    oriel("render", source, "--depth", "d.npy", *AT_REST, "--duration", 0.1, *options, "-o", name)
    return oriel.folder / name


def middles(file) -> np.ndarray:
    return levels_in(file)[0, 32, 8::16, :3]


@pytest.mark.parametrize(
    ("name", "space", "codec", "stored"),
    [
        ("b.png", "pq", None, "rgb48be"),
        ("b.png", "hlg", None, "rgb48be"),
        ("b.avif", "pq", None, "yuv444p10le"),
        ("b.jxl", "hlg", None, "rgb48le"),
        ("b.mp4", "pq", None, "yuv420p10le"),
        ("b.mp4", "hlg", "av1", "yuv420p10le"),
        ("b.webm", "pq", None, "yuv420p10le"),
        ("b.mov", "hlg", "prores", "yuv422p10le"),
    ],
)
def test_hdr_is_written_with_its_tags(oriel, name, space, codec, stored):
    write_tagged(oriel.folder / "a.png", GREYS, "pq")
    file = render(oriel, "a.png", name, "--colour", space, *(["--codec", codec] if codec else []))
    tags = tags_of(file)
    transfer = {"pq": "smpte2084", "hlg": "arib-std-b67"}[space]
    assert (tags["pix_fmt"], tags["color_primaries"], tags["color_transfer"]) == (stored, "bt2020", transfer)
    assert tags["codec_name"] != "h264"
    assert middles(file) == pytest.approx(stripes(GREYS, space)[32, 8::16], abs=0.008)
    kept = render(oriel, name, "c.png", "--colour", "keep")
    assert tags_of(kept)["color_transfer"] == transfer
    assert middles(kept) == pytest.approx(stripes(GREYS, space)[32, 8::16], abs=0.008)


@pytest.mark.parametrize("name", ["b.png", "b.jpg", "b.tif", "b.avif", "b.jxl", "b.mp4", "b.exr"])
def test_p3_is_kept_and_read_back(oriel, name):
    beyond_srgb = (
        np.array([[0.9, 0.02, 0.02], [0.02, 0.8, 0.03]] * 3) @ np.linalg.inv(FROM_SRGB["smpte432"]).T
    )
    write_tagged(oriel.folder / "a.png", beyond_srgb, "p3")
    render(oriel, "a.png", name, "--colour", "keep")
    seen = middles(render(oriel, name, "c.png", "--colour", "p3", "--bits", 16))
    assert seen == pytest.approx(stripes(beyond_srgb, "p3")[32, 8::16], abs=0.02)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("view", ["layers", "splat", "sphere", "video"])
def test_a_ramp_of_16_bits_survives_a_move_and_a_grade(oriel, view, backend):
    source = "a.mkv" if view == "video" else "a.png"
    write_deep(oriel.folder / "a.png", np.linspace(0.4, 0.42, 256)[None, :, None] * np.ones((128, 1, 3)))
    if view == "video":
        ffmpeg("-i", oriel.folder / "a.png", "-c:v", "ffv1", oriel.folder / source)
    options = ["--projection", "equirect", "--size", "128x64"] if view == "sphere" else []
    options += ["--method", "splat"] if view == "splat" else []
    options += ["--colour", "keep", "--contrast", 1.5, "--exposure", 0.5, "--backend", backend]
    oriel("render", source, "--depth", "d.npy", "--eye", "0.02,0,0", *options, "-o", "b.tif")
    steps = np.diff(levels_in(oriel.folder / "b.tif")[0, 32, 16:-16, 1]) * 65535
    assert steps.min() > 0
    assert steps.max() < 16  # A level of 8 bits is 257.


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_model_and_its_ground_keep_their_look_in_hdr(oriel, backend):
    options = ("builtin:box", "--size", "96x64", "--eye", "0,0,0.5", "--fog", 0.5, "--backend", backend)
    oriel("render", *options, "-o", "a.exr")
    oriel("render", *options, "--colour", "hlg", "-o", "b.exr")
    usual, hdr = (exr_channels(oriel.folder / name) for name in ("a.exr", "b.exr"))
    assert max(np.abs(usual[name] - hdr[name]).mean() for name in "RGB") < 0.02


def test_srgb_in_pq_has_its_white_at_203_nits(oriel):
    Image.fromarray(COLOURS.astype(np.uint8).repeat(16, 0)[None].repeat(64, 0)).save(oriel.folder / "a.png")
    seen = middles(render(oriel, "a.png", "b.png", "--colour", "pq"))
    assert seen == pytest.approx(stripes(LIGHT, "pq")[32, 8::16], abs=0.001)


def test_a_white_title_is_as_bright_as_srgbs_white(oriel):
    Image.new("RGB", (96, 64), "navy").save(oriel.folder / "a.png")
    Image.new("RGB", (8, 8), "white").save(oriel.folder / "logo.png")
    file = render(oriel, "a.png", "b.png", "--colour", "pq", "--overlay", "picture=logo.png")
    assert nits_of(levels_in(file)[..., :3].max()) == pytest.approx(203, rel=0.01)


@pytest.mark.parametrize("name", ["a.exr", "a.tif"])
def test_floats_past_white_are_kept_or_eased_down(oriel, name):
    light = np.array([0.05, 0.2, 1, 2, 4, 8], np.float32).repeat(16)[None].repeat(64, 0)
    content = exr(dict.fromkeys("RGB", light)) if name == "a.exr" else encode(light, "TIFF")
    (oriel.folder / name).write_bytes(content)
    assert exr_channels(render(oriel, name, "b.exr", "--colour", "keep"))["G"] == pytest.approx(
        light, rel=0.002
    )
    eased = colour_of(oriel, name, "--depth", "d.npy")[32, 8::16, 1].astype(int)
    assert eased[:2] == pytest.approx([63, 124], abs=1)
    assert np.diff(eased).min() >= 2


def maker_note(headroom: float, gain: float) -> bytes:
    fields = struct.pack(">HHHIIHHIII", 2, 33, 10, 1, 44, 48, 10, 1, 52, 0)
    return (
        b"Apple iOS\0\0\1MM" + fields + struct.pack(">4i", int(headroom * 1000), 1000, int(gain * 1000), 1000)
    )


def gain_map_photo(kind: str) -> bytes:
    """Mid grey and stored on its side. Its right half is four times as bright in HDR."""
    levels = np.zeros((32, 48), np.uint8)
    levels[:, 24:] = 255
    gain = encode(np.ascontiguousarray(as_stored(levels, 6)), "JPEG", quality=100)
    tags = exif(6)
    ultra = 'xmlns:g="http://ns.adobe.com/hdr-gain-map/1.0/" g:OffsetSDR="0" g:OffsetHDR="0"'
    if kind == "iso":
        gain = with_segments(gain, segment(0xE2, b"urn:iso:std:iso:ts:21496:-1\0" + TWO_STOPS))
    elif kind == "ultra":
        gain = with_segments(gain, xmp(f'{ultra} g:GainMapMax="2"'))
    elif kind == "ultra by channel":
        items = "<rdf:li>2</rdf:li>" * 3
        gain = with_segments(gain, xmp(ultra, f"<g:GainMapMax><rdf:Seq>{items}</rdf:Seq></g:GainMapMax>"))
    else:
        gain = apple_auxiliary(gain, b"L008", AuxiliaryImageType=APPLE)
        if kind == "apple":
            stated = 'xmlns:h="http://ns.apple.com/HDRGainMap/1.0/" h:HDRGainMapHeadroom="4"'
            gain = with_segments(gain, xmp(stated))
        else:
            tags[0x8769] = {0x927C: maker_note(1.5, 1)}
    return multi_picture(encode(np.full((96, 64, 3), 188, np.uint8), "JPEG", exif=tags), [gain])


@pytest.mark.parametrize("kind", ["apple", "older apple", "ultra", "ultra by channel", "iso"])
def test_a_gain_map_brightens_hdr_and_nothing_else(oriel, kind):
    (oriel.folder / "a.jpg").write_bytes(gain_map_photo(kind))
    nits = nits_of(middles(render(oriel, "a.jpg", "b.png", "--colour", "keep")))[[0, -1], 1]
    assert nits == pytest.approx([102, 408], rel=0.02)
    assert middles(render(oriel, "a.jpg", "b.jpg", "--colour", "keep")) == pytest.approx(188 / 255, abs=0.01)


@pytest.mark.parametrize(
    ("metadata", "expected"), [(TWO_STOPS, 408), (TWO_STOPS[:20], 102)], ids=["whole", "cut"]
)
def test_a_heics_iso_gain_map_brightens_hdr(oriel, metadata, expected):
    gain = np.zeros((64, 96, 3), np.uint8)
    gain[:, 48:] = 255
    stored = [np.ascontiguousarray(as_stored(each, 6)) for each in (np.full_like(gain, 188), gain)]
    (oriel.folder / "a.heic").write_bytes(tone_mapped_heic(oriel.folder, *stored, metadata))
    nits = nits_of(middles(render(oriel, "a.heic", "b.png", "--colour", "pq")))[[0, -1], 1]
    assert nits == pytest.approx([102, expected], rel=0.03)


def test_a_gain_map_without_its_gain_in_the_maker_note_is_used(oriel):
    both = gain_map_photo("older apple")
    (oriel.folder / "a.jpg").write_bytes(both.replace(struct.pack(">HH", 48, 10), struct.pack(">HH", 47, 10)))
    nits = nits_of(middles(render(oriel, "a.jpg", "b.png", "--colour", "keep")))[[0, -1], 1]
    assert nits == pytest.approx([102, 816], rel=0.02)


def test_a_gain_map_that_is_cut_short_counts_as_none(oriel):
    whole = gain_map_photo("iso")
    (oriel.folder / "a.jpg").write_bytes(whole[: whole.index(b"21496") + 20])
    assert nits_of(middles(render(oriel, "a.jpg", "b.png", "--colour", "pq"))) == pytest.approx(102, rel=0.02)


def test_a_profile_wider_than_p3_is_kept(oriel):
    green = np.tile(np.array([0.1, 0.9, 0.1]), (64, 96, 1))
    write_deep(oriel.folder / "plain.png", green)
    tagged = "setparams=color_primaries=bt2020:color_trc=iec61966-2-1"
    ffmpeg("-i", oriel.folder / "plain.png", "-vf", tagged, oriel.folder / "a.png")
    assert "icc_profile" in Image.open(render(oriel, "a.png", "b.png", "--colour", "keep")).info
    assert levels_in(render(oriel, "b.png", "c.tif", "--colour", "keep"))[0, ..., :3] == pytest.approx(
        green, abs=0.002
    )


def test_a_raw_file_is_developed_upright_and_deep(oriel):
    light = np.array([[1, 1, 1], [0.5, 0.05, 0.05], [0.05, 0.05, 0.5]]).repeat(32, 0)[None].repeat(64, 0)
    (oriel.folder / "a.DNG").write_bytes(dng(np.rot90(light), orientation=6))
    file = render(oriel, "a.DNG", "b.png", "--colour", "keep")
    assert tags_of(file)["pix_fmt"] == "rgb48be"
    expected = np.array([[1, 1, 1], [0.71, 0.19, 0.19], [0.19, 0.19, 0.71]])
    assert levels_in(file)[0, 32, 16::32, :3] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("options", "name", "cause"),
    [
        ("--colour pq", "b.jpg", "cannot hold HDR"),
        ("--colour hlg", "b%d.tif", "cannot hold HDR"),
        ("--colour p3", "b.gif", "cannot hold colours beyond sRGB"),
        ("--bits 16", "b.mp4", "at most 10 bits"),
        ("--colour pq --bits 8", "b.png", "bands"),
        ("--alpha", "b.mp4", "cannot hold alpha"),
        ("--alpha --codec prores", "b.mov", "cannot hold alpha"),
        ("--passes depth --rgbd", "b.png", "RGB-D"),
    ],
)
def test_a_format_that_cannot_hold_what_was_asked_for_says_so(oriel, options, name, cause):
    write_tagged(oriel.folder / "a.png", GREYS, "pq")
    assert cause in oriel.refuses(
        "render", "a.png", "--depth", "d.npy", *options.split(), "-o", name, status=2
    )
