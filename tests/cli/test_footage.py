"""Video as a source."""

import json
import signal
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
from fake_models import depth_model
from films import (
    CARD_PX,
    COLOUR,
    COUNT,
    DEPTH,
    H264,
    HEIGHT,
    MOVED,
    UNMOVED,
    WIDTH,
    card_frames,
    card_px,
    ffmpeg,
    film,
    frames_of,
    probe,
    rendered,
    times_of,
)
from PIL import Image

UNEVEN = "-vf settb=1/1000,setpts=N*40+130*gte(N\\,3)+17*gte(N\\,7) -fps_mode vfr -enc_time_base 1/1000"


@pytest.fixture(scope="module")
def pair(tmp_path_factory) -> dict[str, bytes]:
    folder = tmp_path_factory.mktemp("pair")
    film(folder / "a.mp4", COLOUR)
    film(folder / "a_depth.mp4", DEPTH)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture(autouse=True)
def clip(oriel, pair):
    for name, content in pair.items():
        (oriel.folder / name).write_bytes(content)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_each_frame_moves_by_its_own_depth(oriel, backend):
    assert card_px(rendered(oriel, *MOVED[:-1], backend)) == pytest.approx(CARD_PX - 8, abs=0.5)


def test_the_unmoved_eye_gives_the_video_back(oriel):
    error = rendered(oriel, *UNMOVED, "--crf", 1).astype(int) - frames_of(oriel.folder / "a.mp4")
    assert np.abs(error.mean(axis=(0, 1, 2))).max() < 1
    assert np.abs(error).mean() < 1.2


@pytest.mark.parametrize(
    ("depth", "codec", "options", "shift_px"),
    [
        (card_frames(128, 0), H264, "", 4.4),  # Not stretched to its own range.
        (card_frames(128, 0), f"{H264} -color_range pc", "", 4.4),
        (card_frames(128, 0), f"{H264}10le -vf setparams=color_trc=smpte2084", "", 4.4),
        (DEPTH, H264, "--near 0.5", 16),
        (255 - DEPTH, H264, "--invert-depth", 8),
        (DEPTH[:, ::2, ::2], H264, "", 8),
        (card_frames(800, 9000, np.uint16), "-c:v ffv1", "--depth-kind distance --depth-scale 0.001", 10),
        (card_frames(8, 90), "-c:v ffv1", "--depth-kind distance --depth-scale 0.1", 10),
    ],
)
def test_a_depth_videos_levels_are_distances(oriel, depth, codec, options, shift_px):
    film(oriel.folder / "d.mkv", depth, codec)
    frames = rendered(oriel, *MOVED, "--depth", "d.mkv", *options.split())
    assert card_px(frames) == pytest.approx(CARD_PX - shift_px, abs=0.5)


@pytest.mark.parametrize(("packing", "axis", "order"), [("side-by-side", 2, 1), ("depth-above", 1, -1)])
def test_depth_packed_beside_the_colour(oriel, packing, axis, order):
    film(oriel.folder / "b.mp4", np.concatenate([COLOUR, np.stack([DEPTH] * 3, -1)][::order], axis))
    frames = rendered(oriel, *MOVED, "--packing", packing, source="b.mp4")
    assert frames.shape == COLOUR.shape
    assert card_px(frames) == pytest.approx(CARD_PX - 8, abs=0.5)


def test_one_depth_map_serves_every_frame(oriel):
    Image.fromarray(DEPTH.max(0)).save(oriel.folder / "d.png")
    assert card_px(rendered(oriel, *MOVED, "--depth", "d.png")) == pytest.approx(CARD_PX - 8, abs=0.5)


@pytest.mark.parametrize(("repeats", "fps"), [(1, 25), (2, 20)])
def test_depth_is_paired_in_order_if_the_counts_agree_and_else_by_time(oriel, repeats, fps):
    film(oriel.folder / "a_depth.mp4", DEPTH.repeat(repeats, 0), fps=fps)
    assert "warning" not in oriel("render", "a.mp4", *MOVED, "-o", "out.mp4").stderr
    assert card_px(frames_of(oriel.folder / "out.mp4")) == pytest.approx(CARD_PX - 8, abs=0.5)


def test_depth_of_another_length_shape_or_colour_is_pointed_out(oriel):
    film(oriel.folder / "a_depth.mp4", COLOUR[:4, :, :64])
    messages = oriel("render", "a.mp4", *MOVED, "-o", "out.mp4").stderr
    assert "lasts 0.40 s, and the video 1.20 s" in messages
    assert "is 64x96" in messages
    assert "is in colour" in messages
    assert len(times_of(oriel.folder / "out.mp4")) == COUNT


def test_estimated_depth_is_steadied_and_starts_afresh_at_a_cut(oriel):
    """The stand-in model takes bright for near. A lamp that blinks would rescale each frame's own range."""
    onnx.save(depth_model((1, 3, 42, 70)), oriel.folder / "model.onnx")
    frames = np.full((COUNT, HEIGHT, WIDTH, 3), 20, np.uint8)
    frames[:, 20:52, 60:100] = (190, 20, 20)
    frames[1:8:2, 70:90, 10:30] = (40, 255, 255)
    frames[8:] = (20, 250, 160)  # To the model, as bright as the card.
    frames[8:, :, :20] = (40, 255, 255)
    frames[8:, 20:52, 60:100] = (190, 20, 20)
    film(oriel.folder / "b.mkv", frames, "-c:v ffv1", fps=30)
    options = ("--depth-model", "model.onnx", "--codec", "prores-4444")
    places = card_px(rendered(oriel, *MOVED, *options, source="b.mkv", name="out.mov")[:, :60])
    assert places[0] == pytest.approx(72, abs=1)  # Resizing rings, so its rim is nearer still.
    assert np.abs(np.diff(places[:8])).max() < 0.3  # It would be 1.4.
    assert places[8:] == pytest.approx(79.2, abs=0.5)


def test_an_estimate_is_saved_as_a_video_that_gives_the_same_clip(oriel):
    onnx.save(depth_model((1, 3, 42, 70)), oriel.folder / "model.onnx")
    said = oriel("depth", "a.mp4", "--depth-model", "model.onnx", "-o", "saved.mp4").stderr
    assert "white is --near 1 and black is --far 10" in said
    assert times_of(oriel.folder / "saved.mp4") == times_of(oriel.folder / "a.mp4")
    estimated = card_px(rendered(oriel, *MOVED, "--depth-model", "model.onnx"))
    assert np.abs(estimated - CARD_PX).min() > 4
    assert card_px(rendered(oriel, *MOVED, "--depth", "saved.mp4")) == pytest.approx(estimated, abs=0.3)


@pytest.mark.parametrize(
    ("source", "rate"), [("b.mp4", "30000/1001"), ("b.mkv", "24000/1001"), ("b.ts", "25/1")]
)
def test_a_constant_rate_is_kept_exactly(oriel, source, rate):
    film(oriel.folder / source, COLOUR, fps=rate)
    frames = rendered(oriel, *MOVED, "--depth", "a_depth.mp4", source=source)
    assert card_px(frames) == pytest.approx(CARD_PX - 8, abs=0.5)
    assert probe(oriel.folder / "out.mp4", "stream=avg_frame_rate")["streams"][0]["avg_frame_rate"] == rate


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_variable_rate_is_kept(oriel, name):
    film(oriel.folder / "a.mp4", COLOUR, f"{UNEVEN} {H264}")
    times_s = times_of(oriel.folder / "a.mp4")
    assert times_s[2:4] == [0.08, 0.25]
    assert card_px(rendered(oriel, *MOVED, name=name)) == pytest.approx(CARD_PX - 8, abs=0.5)
    assert times_of(oriel.folder / name) == pytest.approx(times_s, abs=0.001)
    assert json.loads(oriel("info", "a.mp4", "--json").stdout)["frame_rate"] == "variable"


@pytest.mark.parametrize(
    ("options", "shown"),
    [("--fps 5", np.arange(0, 12, 2)), ("--fps 20", np.arange(24) // 2), ("--duration 0.5", np.arange(5))],
)
def test_fps_and_duration_pick_frames_and_keep_the_speed(oriel, options, shown):
    assert card_px(rendered(oriel, *MOVED, *options.split())) == pytest.approx(CARD_PX[shown] - 8, abs=0.5)


def test_a_gif_takes_every_other_frame_of_a_rate_too_high_for_it(oriel):
    film(oriel.folder / "a.mp4", COLOUR, fps=60)
    assert card_px(rendered(oriel, *MOVED, name="out.gif")) == pytest.approx(CARD_PX[::2] - 8, abs=0.5)


def test_a_still_shows_the_frame_at_its_time(oriel):
    assert card_px(rendered(oriel, *MOVED, "--time", 0.7, name="out.png")) == pytest.approx(
        CARD_PX[7] - 8, abs=0.5
    )


@pytest.mark.parametrize("depth_is_tagged", [True, False])
def test_a_phones_rotation_is_applied(oriel, depth_is_tagged):
    film(oriel.folder / "stored.mp4", np.rot90(COLOUR, 1, (1, 2)))
    film(oriel.folder / "d.mp4", np.rot90(DEPTH, 1, (1, 2)))
    for stored, tagged in (("stored.mp4", "a.mp4"), ("d.mp4", "a_depth.mp4")):
        ffmpeg("-display_rotation", -90, "-i", oriel.folder / stored, "-c", "copy", oriel.folder / tagged)
    frames = rendered(oriel, *MOVED, "--depth", "a_depth.mp4" if depth_is_tagged else "d.mp4")
    assert frames.shape == COLOUR.shape
    assert card_px(frames) == pytest.approx(CARD_PX - 8, abs=0.5)


@pytest.mark.parametrize(
    ("source", "delay_s", "name"),
    [("b.mp4", 0, "out.mp4"), ("b.ts", 0, "out.webm"), ("b.mkv", 0.3, "out.mp4")],
)
def test_sound_stays_in_step(oriel, source, delay_s, name):
    """A beep begins with the sixth frame, even where the pictures begin after the sound."""
    beep = f"aevalsrc=sin(4000*t)*gte(t\\,{0.5 + delay_s}):d={1.2 + delay_s}"
    pictures = ("-itsoffset", delay_s, "-i", oriel.folder / "a.mp4")
    ffmpeg(*pictures, "-f", "lavfi", "-i", beep, "-c:v", "copy", "-c:a", "aac", oriel.folder / source)
    oriel("render", source, "--depth", "a_depth.mp4", *MOVED, "-o", name)
    options = "-af aresample=8000:async=1:first_pts=0 -f f32le -"
    sound = np.frombuffer(ffmpeg("-copyts", "-i", oriel.folder / name, *options.split()), np.float32)
    assert np.argmax(np.abs(sound) > 0.3) / 8000 == pytest.approx(times_of(oriel.folder / name)[5], abs=0.005)


def test_a_loop_repeats_and_a_one_way_move_takes_the_whole_video(oriel):
    film(oriel.folder / "a.mp4", COLOUR[:1].repeat(20, 0), fps=2)
    film(oriel.folder / "a_depth.mp4", DEPTH[:1].repeat(20, 0), fps=2)
    swaying = card_px(rendered(oriel, "--intensity", 3, "--backend", "cpu"))
    assert np.ptp(swaying) > 6
    assert swaying[10:] == pytest.approx(swaying[:10], abs=0.3)
    areas = (rendered(oriel, "--motion", "push-in", "--backend", "cpu")[..., 0] > 130).sum(axis=(1, 2))
    assert areas[0] < areas[7] < areas[12] < areas[19]


def test_two_eyes_stand_still_and_see_the_card_before_the_screen(oriel):
    frames = rendered(oriel, "--stereo", "side-by-side", "--baseline", 0.1, "--fov", 90, *UNMOVED[2:])
    left, right = (card_px(half) for half in np.split(frames, 2, axis=2))
    # The screen is halfway from near to far in disparity, so each eye sees a quarter of 7.2 px.
    assert left == pytest.approx(CARD_PX + 1.8, abs=0.5)
    assert right == pytest.approx(CARD_PX - 1.8, abs=0.5)


def test_a_window_shows_a_video_as_it_shows_a_photo(oriel):
    Image.fromarray(COLOUR[5]).save(oriel.folder / "p.png")
    Image.fromarray(DEPTH[5]).save(oriel.folder / "p_depth.png")
    window = (
        "--screen",
        "0.5x0.3",
        "--eye",
        "0.1,0,0.5",
        "--focus",
        3,
        "--strength",
        0.3,
        "--backend",
        "cpu",
    )
    photo = card_px(rendered(oriel, *window, source="p.png", name="p_out.png"))
    assert abs(photo - CARD_PX[5]) > 4
    assert card_px(rendered(oriel, *window))[5] == pytest.approx(photo, abs=0.6)


def test_a_360_video_is_seen_from_a_new_place_and_stays_tagged(oriel):
    sphere = ("--view", "equirect", "--size", "160x96", "--backend", "cpu")
    oriel("render", "a.mp4", "--projection", "equirect", "--eye", "0,0,0", *sphere, "--crf", 5, "-o", "b.mp4")
    # Only whole stacks tell libavformat's own leak, in reading these tags, from one of Oriel's.
    oriel.env["ASAN_OPTIONS"] = "fast_unwind_on_malloc=0"
    assert json.loads(oriel("info", "b.mp4", "--json").stdout)["projection"] == "equirect"
    assert "--depth FILE or --packing" in oriel.refuses("render", "b.mp4", "-o", "out.mp4", status=2)
    Image.fromarray(COLOUR[7]).save(oriel.folder / "p.png")
    Image.fromarray(DEPTH[7]).save(oriel.folder / "p_depth.png")
    moved = ("--eye", "0.2,0,0", "--method", "splat", *sphere)
    photo = card_px(rendered(oriel, *moved, "--projection", "equirect", source="p.png", name="p_out.png"))
    assert photo < CARD_PX[7] - 4
    frames = rendered(oriel, *moved, "--depth", "a_depth.mp4", source="b.mp4")
    assert card_px(frames)[7] == pytest.approx(photo, abs=0.5)


def test_info_gives_the_size_timing_and_depth(oriel):
    info = json.loads(oriel("info", "a.mp4", "--json").stdout)
    expected = {"width": WIDTH, "height": HEIGHT, "depth": "file", "depth_source": "a_depth.mp4"}
    expected |= {"frames": COUNT, "duration_s": 1.2, "fps": 10, "frame_rate": "constant"}
    assert {key: info[key] for key in expected} == expected
    assert json.loads(oriel("info", "a_depth.mp4", "--json").stdout)["depth"] == "estimated"


def test_a_batch_renders_videos_and_notices_new_depth(oriel):
    Image.fromarray(COLOUR[0]).save(oriel.folder / "p.png")
    Image.fromarray(DEPTH[0]).save(oriel.folder / "p_depth.png")
    batch = ("render", "a.mp4", "a_depth.mp4", "p.png", *MOVED, "--duration", 2, "-o", "out")
    assert "2 written" in oriel(*batch).stderr
    assert len(times_of(oriel.folder / "out/a.mp4")) == COUNT
    film(oriel.folder / "a_depth.mp4", DEPTH // 2)
    assert "1 written, 1 already finished" in oriel(*batch).stderr


@pytest.mark.parametrize(
    ("line", "status", "named"),
    [
        ("depth a.mp4 -o d.png", 2, "end the name in .mp4"),
        ("render a.mp4 -o a.mp4", 2, "is also an input"),
        ("render a.mp4 -o a_depth.mp4", 2, "is also an input"),
        ("render a.mp4 --time 1.3 -o out.png", 2, "is 1.20 s long"),
        ("render a.mp4 --depth gone.mp4 -o out.mp4", 1, "gone.mp4"),
        ("render a_depth.mp4 -o out.mp4", 1, "pass --depth"),
    ],
)
def test_what_a_video_cannot_do_is_refused_with_a_remedy(oriel, line, status, named):
    assert named in oriel.refuses(*line.split(), status=status)


@pytest.mark.parametrize(
    ("source", "options", "named"),
    [
        ("b.mp4", "", "is damaged"),
        ("b.mp4", "-movflags faststart", "is cut short"),
        ("b.mkv", "", "is cut short"),
    ],
)
def test_a_truncated_video_is_refused_and_its_remedy_works(oriel, source, options, named):
    file = oriel.folder / source
    film(file, np.random.default_rng(1).integers(0, 255, (30, 32, 48, 3), np.uint8), f"{H264} {options}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    message = oriel.refuses("render", source, "--packing", "side-by-side", "-o", "out.mp4")
    assert f"{source}: {named}" in message
    assert f"{source}: {named}" in oriel.refuses("render", "a.mp4", "--depth", source, "-o", "out.mp4")
    if "--duration" in message:
        frames = rendered(oriel, "--packing", "side-by-side", *UNMOVED, *message.split()[-2:], source=source)
        assert 10 < len(frames) < 17


def long_video(file: Path, seconds: int) -> None:
    sources = f"-f lavfi -i testsrc2=256x72:r=30:d={seconds} -f lavfi -i sine=r=8000:d={seconds}"
    ffmpeg(*sources.split(), "-preset", "ultrafast", file)


@pytest.mark.no_sanitizer
def test_memory_does_not_grow_with_length_and_stopping_leaves_nothing(oriel):
    long_video(oriel.folder / "short.mp4", 6)
    long_video(oriel.folder / "long.mp4", 60)
    options = ("--packing", "side-by-side", "--backend", "cpu", "--encoder-preset", "ultrafast")
    short, long = (
        oriel.peak_megabytes("render", f"{n}.mp4", *options, "-o", "out.mp4") for n in ("short", "long")
    )
    assert long < 1.1 * short

    before = set(oriel.folder.iterdir())
    with oriel.start("render", "long.mp4", *options, "-o", "stopped.mp4") as process:
        while set(oriel.folder.iterdir()) == before and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert process.wait() != 0
    assert set(oriel.folder.iterdir()) == before


@pytest.mark.parametrize("source", ["b.mkv", "p.png"])
def test_the_splat_leaves_no_ghost_of_a_soft_outline(oriel, source):
    colour = card_frames((230, 60, 40), (30, 40, 120))[:1]
    colour[:, 20:52, CARD_PX[0] + 12] = (130, 50, 80)  # Half card, but its depth is the wall's.
    film(oriel.folder / "b.mkv", colour, "-c:v ffv1")
    Image.fromarray(colour[0]).save(oriel.folder / "p.png")
    Image.fromarray(DEPTH[0]).save(oriel.folder / "d.png")
    (frame,) = rendered(oriel, *MOVED, "--depth", "d.png", "--method", "splat", source=source, name="out.png")
    assert frame[20:52, CARD_PX[0] + 7 :, 0].max() < 50
