"""HDR and wide gamuts come down to sRGB, and interlaced video loses its combing."""

import struct

import numpy as np
import pytest
from films import H264, UNMOVED, ffmpeg, film, frames_of, rendered, times_of
from pictures import box, colour_of, encode, heic, slope
from PIL import PngImagePlugin

# All are darker than half of white, where HDR's highlights begin to need room.
COLOURS = np.array(
    [[30, 30, 30], [118, 118, 118], [180, 40, 40], [60, 160, 70], [40, 60, 180], [185, 140, 120]]
)
NITS = np.array([20, 100, 203, 400, 700, 1000])
FROM_SRGB = {
    "smpte432": np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]),
    "bt2020": np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]),
}
SPACES = {
    "p3": ("smpte432", "iec61966-2-1"),
    "pq": ("bt2020", "smpte2084"),
    "pq in p3": ("smpte432", "smpte2084"),
    "hlg": ("bt2020", "arib-std-b67"),
}


@pytest.fixture(autouse=True)
def depth(oriel):
    np.save(oriel.folder / "d.npy", slope())


def signal_of(light: np.ndarray, transfer: str) -> np.ndarray:
    """White is a light of 1, and 203 nits in HDR."""
    if transfer == "smpte2084":
        power = (light * 203 / 1e4) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    if transfer == "arib-std-b67":
        shown = light * 0.203
        scene = shown * (shown @ [0.2627, 0.678, 0.0593])[:, None] ** (-1 / 6)
        bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        return np.where(scene < 1 / 12, np.sqrt(3 * scene), bright)
    return np.where(light < 0.0031308, 12.92 * light, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055)


def stripes(light: np.ndarray, space: str) -> np.ndarray:
    primaries, transfer = SPACES[space]
    return signal_of(light @ FROM_SRGB[primaries].T, transfer).repeat(16, 0)[None].repeat(64, 0)


def write_tagged(file, light: np.ndarray, space: str, codec: str = "") -> None:
    tags = "setparams=color_primaries={}:color_trc={}".format(*SPACES[space])
    if file.suffix != ".png":
        tags += ",scale=out_color_matrix=bt2020,format=yuv420p10le"
    samples = np.rint(stripes(light, space) * 65535).astype("<u2").tobytes()
    ffmpeg(*f"-f rawvideo -pix_fmt rgb48le -s 96x64 -i - -vf {tags} {codec}".split(), file, feed=samples)


def middles(oriel, name: str) -> np.ndarray:
    return colour_of(oriel, name, "--depth", "d.npy", "--backend", "cpu")[32, 8::16]


LIGHT = ((COLOURS / 255 + 0.055) / 1.055) ** 2.4
FILES = {"a.png": "", "a.avif": "-crf 1 -cpu-used 8", "a.mkv": "-c:v ffv1"}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("space", SPACES)
def test_colours_that_srgb_has_come_back(oriel, space, name):
    write_tagged(oriel.folder / name, LIGHT, space, FILES[name])
    assert np.abs(middles(oriel, name) - COLOURS).max() <= 4


@pytest.mark.parametrize("name", ["a.png", "a.mkv", "profile.png"])
def test_colours_that_srgb_lacks_keep_their_shading(oriel, name):
    in_p3 = np.array([[0.83, 0, 0], [0.91, 0, 0], [1, 0, 0], [0, 0.96, 0], [0.08, 0.96, 0], [0.16, 0.96, 0]])
    light = in_p3 @ np.linalg.inv(FROM_SRGB["smpte432"]).T
    write_tagged(oriel.folder / ("a.mkv" if name == "a.mkv" else "a.png"), light, "p3", FILES.get(name, ""))
    if name == "profile.png":
        oriel("render", "a.png", "--depth", "d.npy", *UNMOVED, "--colour", "p3", "-o", name)
    seen = ((middles(oriel, name) / 255 + 0.055) / 1.055) ** 2.4
    luminance = [0.2126, 0.7152, 0.0722]
    assert seen @ luminance == pytest.approx(light @ luminance, rel=0.02)
    assert (seen.min(1) < 0.04).all()


@pytest.mark.parametrize("name", ["a.png", "a.mkv"])
@pytest.mark.parametrize("space", ["pq", "hlg"])
def test_highlights_stay_apart_and_white_stays_bright(oriel, space, name):
    write_tagged(oriel.folder / name, NITS[:, None] / 203 * np.ones(3), space, FILES[name])
    seen = middles(oriel, name)
    assert np.ptp(seen, axis=1).max() <= 2
    assert seen[:, 1] == pytest.approx([88, 186, 225, 242, 250, 255], abs=2)


def test_hdr_that_has_lost_its_transfer_tag_is_read_as_pq_and_says_so(oriel):
    write_tagged(oriel.folder / "a.mkv", LIGHT, "pq", FILES["a.mkv"])
    untag = "-vf setparams=color_primaries=unknown:color_trc=unknown -c:v ffv1"
    ffmpeg("-i", oriel.folder / "a.mkv", *untag.split(), oriel.folder / "b.mkv")
    assert np.array_equal(middles(oriel, "b.mkv"), middles(oriel, "a.mkv"))
    for name, warns in (("a.mkv", False), ("b.mkv", True)):
        said = oriel("render", name, "--depth", "d.npy", "-o", "out.png").stderr
        assert ("names no transfer curve" in said) == warns


def test_a_videos_stated_peak_is_its_white(oriel):
    nits = np.array([20, 100, 203, 1000, 2000, 4000])
    codec = "-c:v libx265 -x265-params log-level=none:lossless=1:max-cll=4000,400"
    write_tagged(oriel.folder / "a.mp4", nits[:, None] / 203 * np.ones(3), "pq", codec)
    assert np.diff(middles(oriel, "a.mp4")[:, 1]).min() >= 2


def test_an_8_bit_png_of_narrow_range_with_alpha_is_converted(oriel):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"cICP", bytes([12, 13, 0, 0]))
    pixels = np.dstack([np.rint(16 + 219 * stripes(LIGHT, "p3")), np.full((64, 96), 255)]).astype(np.uint8)
    pixels[:, :16, 3] = 0
    (oriel.folder / "a.png").write_bytes(encode(pixels, "PNG", pnginfo=chunks))
    assert np.abs(middles(oriel, "a.png") - [[255] * 3, *COLOURS[1:]]).max() <= 3


def test_a_heics_tags_count_too(oriel):
    photo = np.rint(255 * stripes(LIGHT, "p3")).astype(np.uint8)
    tags = box("colr", b"nclx", struct.pack(">HHHB", 12, 13, 6, 0x80))
    (oriel.folder / "a.heic").write_bytes(heic(oriel.folder, photo, photo, "urn:other", (), tags))
    assert np.abs(middles(oriel, "a.heic") - COLOURS).max() <= 4


@pytest.mark.parametrize(
    ("name", "order", "codec"),
    [
        ("b.mp4", "tff", f"{H264} -flags +ildct+ilme"),
        ("b.ts", "bff", "-c:v mpeg2video -q 1 -flags +ildct+ilme"),
    ],
)
def test_interlaced_video_shows_each_frames_first_field_whole(oriel, name, order, codec):
    fields = np.full((12, 64, 160), 60, np.uint8)
    for index, field in enumerate(fields):
        field[:, 8 * index + 8 : 8 * index + 32] = 220
    film(
        oriel.folder / name, fields, f"-vf format=yuv420p,interlace=scan={order}:lowpass=off {codec}", fps=50
    )
    assert np.abs(np.diff(frames_of(oriel.folder / name).astype(int), axis=1)).mean() > 10
    frames = rendered(oriel, "--depth", "d.npy", *UNMOVED, "--crf", 5, source=name)[..., 1].astype(int)
    assert np.abs(frames - fields[::2]).mean(axis=(1, 2)).max() < 3
    assert times_of(oriel.folder / "out.mp4") == pytest.approx(np.arange(6) / 25)
