"""`oriel render`, judged by the pictures that it writes."""

import os
import pty
import re
import select
from pathlib import Path

import numpy as np
import pytest
from fake_models import lama_model
from films import ffmpeg
from pictures import grey
from PIL import Image

WIDTH, HEIGHT = 201, 121
CARD = np.s_[35:85, 50:110]
# The focal length is then 100.5 px, so the card at 1 m moves 10 px left, and the wall at 10 m not at all.
SLIDE_PX = 10
SLIDE = ("--fov", 90, "--focus", 10, "--zoom", 1, "--eye", f"{SLIDE_PX / (WIDTH / 2 * 0.9)},0,0")
ENDLESS = ("render", "a.png", "--backend", "cpu", "--duration", 9999, "-o", "out.mp4")


@pytest.fixture(autouse=True)
def photo(oriel) -> np.ndarray:
    """A bright red card before a darker, grainy blue wall."""
    pixels = np.array([30, 70, 160]) + np.random.default_rng(1).integers(-25, 25, (HEIGHT, WIDTH, 1))
    pixels[CARD] = (240, 170, 60)
    depth = np.zeros((HEIGHT, WIDTH), np.float32)
    depth[CARD] = 1
    Image.fromarray(pixels.astype(np.uint8)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", depth)
    return pixels


def read(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"), int)


def still(oriel, *options: object) -> np.ndarray:
    oriel("render", "a.png", "--backend", "cpu", *options, "-o", "out.png")
    return read(oriel.folder / "out.png")


def clip(oriel, *options: object) -> np.ndarray:
    """The luma of every frame, from 0 to 255."""
    oriel("render", "a.png", "--backend", "cpu", *options, "-o", "out.y4m")
    header, frames = (oriel.folder / "out.y4m").read_bytes().split(b"\n", 1)
    width, height = map(int, re.search(rb"W(\d+) H(\d+)", header).groups())
    start = len(b"FRAME\n")
    records = np.frombuffer(frames, np.uint8).reshape(-1, start + width * height * 3 // 2)
    return (records[:, start : start + width * height].reshape(-1, height, width) - 16.0) * 255 / 219


def shift_between(before: np.ndarray, after: np.ndarray) -> int:
    """How many pixels to the right the content has moved."""
    return min(range(-15, 16), key=lambda shift: np.abs(np.roll(before, shift, 1) - after).mean())


def test_the_default_clip_moves_loops_and_keeps_the_photos_shape(oriel):
    frames = clip(oriel)
    assert frames.shape == (5 * 30, 120, 200)

    one_end, other_end = frames[37], frames[112]
    assert shift_between(one_end[:25], other_end[:25]) == -0.04 * 200
    assert np.array_equal(np.flatnonzero(one_end[60] > 140), np.flatnonzero(other_end[60] > 140))

    # Sway is fastest at the seam, so a repeated or missing frame there would stand out.
    steps = np.abs(frames - np.roll(frames, 1, 0)).mean((1, 2))
    assert steps[0] == pytest.approx(steps[1], rel=0.2)


def test_no_border_is_black_or_smeared_at_the_ends_of_the_motion(oriel):
    for frame in clip(oriel, "--motion", "circle", "--intensity", 2, "--duration", 4, "--fps", 1):
        for side in (frame, frame[::-1], frame.T, frame.T[::-1]):
            assert side[0].mean() == pytest.approx(side[10].mean(), abs=10)
            assert np.abs(side[0] - side[1]).mean() > 0.4 * np.abs(side[10] - side[11]).mean()


def test_fine_stripes_neither_alias_nor_shimmer_when_reduced(oriel):
    x = np.tile(np.arange(1600), (400, 1))
    stripes = 0.5 + 0.4 * np.sin(2 * np.pi * x / 7.3)  # Finer than the frame's pixels, which are 8 wide.
    Image.fromarray(grey(stripes)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", np.linspace(np.zeros(160), 1, 40))
    frames = clip(oriel, "--size", "200x50", "--duration", 0.4)[..., 4:-4]
    # Unfiltered, they would swing by 100 levels.
    assert np.ptp(frames) <= 5


def test_a_still_with_no_options_is_the_photo(oriel, photo):
    assert np.abs(still(oriel) - photo).max() <= 2


def test_time_picks_a_frame_of_the_clip_and_wraps_round(oriel):
    options = ("--size", "200x120", "--duration", 2)
    frames = clip(oriel, *options, "--fps", 4)
    for time_s, index in ((0.5, 2), (3.5, 6)):
        luma = still(oriel, *options, "--time", time_s) @ [0.2126, 0.7152, 0.0722]
        assert np.abs(luma - frames[index]).max() <= 1


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("method", ["layers", "shift", "search"])
def test_each_method_moves_the_card_and_holds_the_wall(oriel, photo, method, backend):
    frame = still(oriel, *SLIDE, "--method", method, "--backend", backend)
    assert np.abs(frame - photo)[:30].max() <= 2
    is_card = frame[60, :, 0] > 140
    first = is_card.argmax()
    # `shift` leaves the leading outline where it was.
    assert first == (50 if method == "shift" else 50 - SLIDE_PX)
    assert first + is_card[first:].argmin() == 110 - SLIDE_PX


@pytest.mark.parametrize("method", ["layers", "search"])
def test_show_holes_paints_what_the_card_uncovers(oriel, method):
    frame = still(oriel, *SLIDE, "--method", method, "--show-holes")
    rows, columns = np.nonzero((frame == (255, 0, 255)).all(2))
    box = (rows.min(), rows.max(), columns.min(), columns.max())
    assert box == pytest.approx((35, 84, 110 - SLIDE_PX, 109), abs=1)
    assert len(rows) >= (50 - 2) * (SLIDE_PX - 2)


def test_the_learned_fill_paints_what_the_card_uncovers_and_nothing_else(oriel, hub):
    hub.files["Carve/LaMa-ONNX/lama_fp32.onnx"] = lama_model((0, 255, 255)).SerializeToString()
    frame = still(oriel, *SLIDE, "--fill", "lama")
    assert np.abs(frame[38:82, 112 - SLIDE_PX : 108] - (0, 255, 255)).max() <= 3
    frame[32:88, 36:113] = 0
    plain = still(oriel, *SLIDE)
    plain[32:88, 36:113] = 0
    assert np.array_equal(frame[2:-2, 2:-2], plain[2:-2, 2:-2])


def test_the_learned_fill_says_how_to_get_its_model(oriel):
    assert "lama_fp32.onnx" in oriel.refuses("render", "a.png", "--fill", "lama", "-o", "out.png")


def test_debug_layers_writes_the_edges_the_matte_and_what_is_hidden(oriel):
    still(oriel, *SLIDE, "--debug", "layers")
    edges, matte, hidden = (read(oriel.folder / f"out.{name}.png") for name in ("edges", "matte", "hidden1"))
    rows, columns = np.nonzero(edges[..., 0] - edges[..., 1] > 100)
    assert (np.ptp(rows) + 1, np.ptp(columns) + 1) == pytest.approx((50, 60), abs=2)

    row, left = rows.min() + 25, columns.min()
    assert (matte[row, left + 5, 0], matte[row, left - 2, 0]) == (255, 0)
    assert hidden[row, left + 5] == pytest.approx((30, 70, 160), abs=30)


def test_with_no_vulkan_driver_auto_still_renders_and_gpu_says_why_not(oriel):
    expected = still(oriel, *SLIDE)
    oriel.env["VK_DRIVER_FILES"] = str(oriel.folder / "absent.json")
    assert np.array_equal(still(oriel, *SLIDE, "--backend", "auto"), expected)
    message = oriel.refuses("render", "a.png", "--backend", "gpu", "-o", "out.mp4")
    assert "no GPU" in message
    assert "--backend cpu" in message


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("-o out.txt", "out.txt"),
        ("-o out.png --eye 1,2", "X,Y,Z"),
        ("-o out.png --eye 0,nan,0", "X,Y,Z"),
        ("-o out.png --eye 0,0,-3 --focus 2", "focus plane"),
        ("-o out.png --eye 0,0,-50", "whole scene"),
        ("-o out.png --look 5", "YAW,PITCH"),
        ("-o out.png --focus 0", "--focus"),
        ("-o out.png --zoom 0", "--zoom"),
        ("-o out.png --size 0x10", "WxH"),
        ("-o out.png --method splash", "did you mean splat"),
        ("-o out.mp4 --size 101x60", "--size 100x60"),
        ("-o out.mp4 --time 1", "--time"),
        ("-o out.mp4 --duration 0", "--duration"),
        ("-o out.mp4 --intensity -1", "--intensity"),
    ],
)
def test_a_wrong_option_exits_with_2(oriel, line, named):
    assert named in oriel.refuses("render", "a.png", *line.split(), status=2)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_memory_does_not_grow_with_the_clips_length(oriel, backend):
    options = ("--backend", backend, "--encoder-preset", "ultrafast", "-o", "out.mp4")
    oriel("render", "a.png", *options, "--duration", 0.1)  # Compiling the shaders would hide the growth.
    short, long = (oriel.peak_megabytes("render", "a.png", *options, "--duration", s) for s in (2, 32))
    # Keeping the further 900 frames would take 32 MB even as YUV.
    assert long - short < 10


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--motion", "zoom", "--stereo", "side-by-side"),
        ("--duration", 21),
        ("--path", "keys.toml", "--motion", "sway"),
        ("--overlay", "text=Hello fade-in=1 stand=on-frame"),
    ],
)
def test_a_swing_shows_the_same_frames_on_its_way_back_as_if_they_were_drawn_anew(oriel, options):
    keys = "version = 1\n[[key]]\ntime_s = 0\nexposure = 0\n[[key]]\ntime_s = 2\nexposure = -2\n"
    (oriel.folder / "keys.toml").write_text(keys)
    length = () if "--duration" in options else ("--duration", 2)
    common = ("render", "a.png", "--backend", "cpu", "--size", "96x64", "--fps", 8, "--intensity", 3)
    # Numbered frames are never kept.
    for name in ("clip.y4m", "drawn/%03d.png"):
        oriel(*common, *length, *options, "-o", name)
    drawn = np.array([read(file) for file in sorted(oriel.folder.glob("drawn/*.png"))])
    luma = ffmpeg("-i", oriel.folder / "clip.y4m", "-vf", "extractplanes=y", "-f", "rawvideo", "-")
    expected = 16 + drawn @ [0.2126, 0.7152, 0.0722] * 219 / 255
    assert np.abs(np.frombuffer(luma, np.uint8).reshape(expected.shape) - expected).max() < 2


def test_progress_shows_only_on_a_terminal(oriel):
    piped = oriel("render", "a.png", "--backend", "cpu", "--duration", 0.2, "-o", "out.mp4")
    assert not re.search(r"Rendering|%|\x1b", piped.stdout + piped.stderr)

    screen, terminal = pty.openpty()
    shown = bytearray()
    with oriel.start(*ENDLESS, stderr=terminal) as process:
        while b"Rendering [" not in shown and select.select([screen], [], [], 60)[0]:
            shown.extend(os.read(screen, 999))
        process.terminate()
    os.close(screen)
    os.close(terminal)
    assert b"Rendering [" in shown
