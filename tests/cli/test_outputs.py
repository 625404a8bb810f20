"""Every format that `oriel render` writes, decoded again by other programs."""

import json
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

COLOURS = np.array([[(40, 180, 60), (220, 30, 30)], [(30, 60, 220), (128, 128, 128)]], np.uint8)
CLIP = ("render", "a.png", "--backend", "cpu", "--intensity", 0, "--fps", 12, "--duration", 0.5)


@pytest.fixture(autouse=True)
def photo(oriel):
    Image.fromarray(COLOURS.repeat(32, 0).repeat(48, 1)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", np.linspace(0, 1, 64)[:, None].repeat(96, 1))


def ffmpeg(*args: object) -> bytes:
    return subprocess.run(["ffmpeg", "-v", "error", *map(str, args)], capture_output=True, check=True).stdout


def probe(file: Path) -> dict:
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", str(file)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def colour_error(frames) -> int:
    """At the middle of each quarter."""
    frames = np.asarray(frames).astype(int)
    return np.abs(frames[:, 16::32, 24::48] - COLOURS).max()


def video_frames(file: Path, width: int = 96, height: int = 64) -> np.ndarray:
    raw = ffmpeg(
        "-i", file, "-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


@pytest.mark.parametrize(
    ("line", "codec", "pixels", "tag"),
    [
        ("out.mp4", "h264", "yuv420p", "avc1"),
        ("out.mp4 --codec h265", "hevc", "yuv420p", "hvc1"),
        ("out.mov --codec h265", "hevc", "yuv420p", "hvc1"),
        ("out.mkv --codec h265", "hevc", "yuv420p", None),
        ("out.mp4 --codec av1", "av1", "yuv420p", "av01"),
        ("out.mp4 --codec vp9", "vp9", "yuv420p", "vp09"),
        ("out.webm", "vp9", "yuv420p", None),
        ("out.webm --codec av1", "av1", "yuv420p", None),
        ("out.mov --codec prores", "prores", "yuv422p10le", "apch"),
        ("out.mov --codec prores-4444", "prores", "yuv444p12le", "ap4h"),
        ("out.mkv --codec prores", "prores", "yuv422p10le", None),
    ],
)
def test_each_codec_keeps_frames_size_duration_tags_and_colour(oriel, line, codec, pixels, tag):
    assert oriel(*CLIP, "-o", *line.split()).stderr == "depth: a_depth.npy\n"
    file = oriel.folder / line.split()[0]
    found = probe(file)
    [stream] = found["streams"]
    assert (stream["codec_name"], stream["pix_fmt"], stream["width"], stream["height"]) == (
        codec,
        pixels,
        96,
        64,
    )
    assert tag in (None, stream["codec_tag_string"])
    assert {stream[key] for key in ("color_space", "color_primaries", "color_transfer")} == {"bt709"}
    assert stream["color_range"] == "tv"
    assert float(found["format"]["duration"]) == pytest.approx(0.5, abs=0.002)
    frames = video_frames(file)
    assert len(frames) == 6
    assert colour_error(frames) <= 3


@pytest.mark.parametrize("name", ["out.gif", "out.webp"])
def test_an_animated_picture_loops_for_ever_and_keeps_time_size_and_colour(oriel, name):
    oriel(*CLIP, "--intensity", 1, "--size", "97x65", "-o", name)
    with Image.open(oriel.folder / name) as picture:
        assert (picture.size, picture.info["loop"]) == ((97, 65), 0)
        frames = [(np.array(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(picture)]
    assert len(frames) == 6
    assert sum(duration for _, duration in frames) == 500
    assert colour_error([frame for frame, _ in frames]) <= 4


def test_a_gif_has_no_bands_and_does_not_flicker(oriel):
    y, x = np.mgrid[:256, :256]
    smooth = np.dstack([x, y, 255 - (x + y) // 2]).astype(np.uint8)
    Image.fromarray(smooth).save(oriel.folder / "a.png")
    oriel(*CLIP, "-o", "out.gif")
    with Image.open(oriel.folder / "out.gif") as picture:
        frames = np.array([np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)])
    assert (frames == frames[0]).all()

    def error_from_afar(picture) -> float:
        return np.abs((picture - smooth.astype(float)).reshape(64, 4, 64, 4, 3).mean((1, 3))).mean()

    undithered = Image.fromarray(smooth).quantize(255, dither=Image.Dither.NONE).convert("RGB")
    assert error_from_afar(frames[0]) < 0.5 * error_from_afar(np.array(undithered))


def test_an_odd_size_works_in_vp9_and_h264_says_so(oriel):
    assert ".webm" in oriel.refuses(*CLIP, "--size", "97x65", "-o", "out.mp4", status=2)
    oriel(*CLIP, "--size", "97x65", "-o", "out.webm")
    assert colour_error(video_frames(oriel.folder / "out.webm", 97, 65)) <= 3


def test_numbered_frames_count_from_1_and_stale_ones_are_pointed_out(oriel):
    oriel(*CLIP, "-o", "frames/f_%03d.png")
    files = sorted((oriel.folder / "frames").iterdir())
    assert [file.name for file in files] == [f"f_00{n}.png" for n in range(1, 7)]
    assert colour_error([Image.open(file) for file in files]) == 0
    assert "f_004.png is not from this clip" in oriel(*CLIP, "--fps", 6, "-o", "frames/f_%03d.png").stderr
    oriel(*CLIP, "-o", "50%discount.png")
    assert (oriel.folder / "50%discount.png").exists()


def test_numbered_frames_appear_together_or_not_at_all(oriel):
    (oriel.folder / "4.png").mkdir()
    assert "4.png: is a folder" in oriel.refuses(*CLIP, "-o", "%d.png")


def test_the_standard_output_gets_y4m_and_nothing_else(oriel):
    with (oriel.folder / "piped").open("wb") as piped:
        oriel(*CLIP, "-o", "-", stdout=piped)
    oriel(*CLIP, "-o", "out.y4m")
    assert (oriel.folder / "piped").read_bytes() == (oriel.folder / "out.y4m").read_bytes()


@pytest.mark.parametrize("extension", ["png", "jpg", "webp", "avif", "jxl", "tif"])
def test_a_still_keeps_size_and_colour_and_drops_the_location(oriel, extension):
    exif = Image.Exif()
    exif[0x8825] = {27: b"ASCII\0\0\0Secret Street"}
    Image.open(oriel.folder / "a.png").save(oriel.folder / "a.png", exif=exif)
    assert b"Secret Street" in (oriel.folder / "a.png").read_bytes()
    file = oriel.folder / f"out.{extension}"
    oriel(*CLIP, "--time", 0, "-o", file)
    assert b"Secret Street" not in file.read_bytes()
    if extension in ("avif", "jxl"):
        assert colour_error(video_frames(file)) <= 3
        return
    with Image.open(file) as picture:
        assert (picture.size, getattr(picture, "n_frames", 1)) == ((96, 64), 1)
        assert not picture.getexif().get_ifd(0x8825)
        assert colour_error([picture.convert("RGB")]) <= 3


@pytest.fixture
def beep(oriel) -> Path:
    """Three seconds, silent but for a tone from 1.25 to 1.5."""
    time_s = np.arange(3 * 44100) / 44100
    samples = 20000 * np.sin(2 * np.pi * 1000 * time_s) * ((time_s >= 1.25) & (time_s < 1.5))
    with wave.open(str(oriel.folder / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 44100, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return oriel.folder / "beep.wav"


@pytest.mark.parametrize("start_s", [0, 1])
@pytest.mark.parametrize(
    ("source", "output", "codec"),
    [
        ("beep.wav", "out.mp4", "aac"),
        ("beep.wav", "out.mov", "pcm_s16le"),
        ("beep.mp3", "out.mp4", "mp3"),
        ("beep.mp3", "out.webm", "opus"),
        ("beep.m4a", "out.mp4", "aac"),
        ("beep.flac", "out.mkv", "flac"),
        ("beep.opus", "out.mp4", "aac"),
    ],
)
def test_sound_is_in_step_and_cut_to_the_clip(oriel, beep, source, output, codec, start_s):
    if source != beep.name:
        ffmpeg("-i", beep, oriel.folder / source)
    oriel(*CLIP, "--duration", 1.75, "--audio", source, "--audio-start", start_s, "-o", output)
    found = probe(oriel.folder / output)
    picture, sound = found["streams"]
    assert sound["codec_name"] == (codec if start_s == 0 or codec == "opus" else "aac")
    assert float(picture["start_time"]) == pytest.approx(0, abs=0.001)
    assert float(found["format"]["duration"]) == pytest.approx(1.75, abs=0.03)
    raw = ffmpeg(
        "-copyts", "-i", oriel.folder / output, "-af", "aresample=48000:first_pts=0", "-f", "s16le", "-"
    )
    loud = np.flatnonzero(np.abs(np.frombuffer(raw, "<i2")) > 10000) / 48000
    assert (loud[0], loud[-1]) == pytest.approx((1.25 - start_s, 1.5 - start_s), abs=0.003)


def test_short_sound_does_not_shorten_the_clip(oriel, beep):
    oriel(*CLIP, "--duration", 5, "--audio", beep, "-o", "out.mp4")
    durations = [float(stream["duration"]) for stream in probe(oriel.folder / "out.mp4")["streams"]]
    assert durations == pytest.approx([5, 3], abs=0.03)


@pytest.mark.parametrize(
    ("line", "status", "named"),
    [
        ("out.webm --codec h264", 2, "end the name in .mp4, .m4v, .mov, .mkv"),
        ("out.gif --fps 60", 2, "to 50 for GIF"),
        ("out.gif --audio beep.wav", 2, "cannot hold sound"),
        ("out.mp4 --audio absent.mp3", 1, "absent.mp3: no such file"),
        ("out.mp4 --audio a.png", 1, "a.png: holds no sound"),
        ("out.mp4 --audio a_depth.npy", 1, "a_depth.npy: is damaged or not sound"),
        ("out.mp4 --audio beep.wav --audio-start 9", 1, "no sound after 9 s"),
        ("out.mov --codec prores --hardware-encoder nvenc", 2, "has no hardware encoder"),
        ("out.webm --hardware-encoder nvenc", 1, "lacks vp9_nvenc; leave out --hardware-encoder"),
        ("out.webp --time 0 --size 17000x10", 1, "16383"),
    ],
)
def test_what_cannot_be_written_is_refused_with_a_remedy(oriel, beep, line, status, named):
    assert named in oriel.refuses(*CLIP, "-o", *line.split(), status=status)


@pytest.mark.parametrize("kind", ["nvenc", "qsv", "vaapi"])
def test_a_hardware_encoder_works_or_says_how_to_do_without(oriel, kind):
    done = oriel.attempt(*CLIP, "--size", "384x256", "--hardware-encoder", kind, "-o", "out.mp4")
    if done.returncode == 0:
        assert colour_error(video_frames(oriel.folder / "out.mp4", 384, 256)[:, ::4, ::4]) <= 3
    else:
        assert done.returncode == 1
        assert f"h264_{kind}" in done.stderr
        assert "leave out --hardware-encoder" in done.stderr
        assert not (oriel.folder / "out.mp4").exists()
