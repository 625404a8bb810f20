"""Stereo pictures, whose depth is measured: a card before a wall, and a traced room."""

import base64
import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from fake_models import depth_model
from films import film, frames_of
from phone_jpegs import GOOGLE, extended_xmp, packet, with_segments
from pictures import depth_of, encode
from PIL import Image
from spatial_video import write_spatial_video
from tiled_room import beside, sphere_rays, trace, view_rays

WIDTH, HEIGHT = 320, 240
WALL_PX, CARD_PX = 4, 24
# With a focal length of 160 pixels, inverse depth is a sixteenth of the disparity.
RIG = ("--fov", 90, "--input-baseline", 0.1)
PAIR = ("pair.png", "--input-stereo", "side-by-side", *RIG)
FLAT = ("--focus", "inf", "--zoom", 1)


def texture(seed: int, tint: tuple[int, int, int]) -> np.ndarray:
    grain = np.random.default_rng(seed).integers(0, 100, (HEIGHT // 3, WIDTH // 2, 3), np.uint8)
    return np.asarray(Image.fromarray(grain).resize((WIDTH + 64, HEIGHT), Image.BICUBIC)) + np.uint8(tint)


def seen_from(share: float, seed: int = 0) -> np.ndarray:
    """From the left eye at 0, and the right at 1."""
    wall_x, card_x = round(share * WALL_PX), round(share * CARD_PX)
    view = texture(seed, (0, 40, 120))[:, wall_x : wall_x + WIDTH].copy()
    view[70:170, 130 - card_x : 230 - card_x] = texture(seed + 1, (120, 40, 0))[:100, :100]
    return view


LEFT, RIGHT = seen_from(0), seen_from(1)


def read(path: Path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"))


def still(oriel, *args: object) -> np.ndarray:
    oriel("render", *args, "-o", "out.png")
    return read(oriel.folder / "out.png")


def error(picture: np.ndarray, truth: np.ndarray) -> float:
    return float(np.sqrt(np.mean((picture.astype(float) - truth) ** 2)))


def info(oriel, *args: object) -> dict:
    return json.loads(oriel("info", *args, "--json").stdout)


def assert_card_before_wall(depth: np.ndarray) -> None:
    assert depth.shape == (HEIGHT, WIDTH)
    assert np.median(depth[80:160, 140:220]) == pytest.approx(CARD_PX / 16, rel=0.01)
    assert np.median(depth[:60]) == pytest.approx(WALL_PX / 16, rel=0.03)


@pytest.fixture(autouse=True)
def pair(oriel):
    Image.fromarray(np.hstack([LEFT, RIGHT])).save(oriel.folder / "pair.png")


@pytest.mark.parametrize(("layout", "join"), [("side-by-side", np.hstack), ("over-under", np.vstack)])
def test_a_flat_pair_is_measured_in_metres(oriel, layout, join):
    Image.fromarray(join([LEFT, RIGHT])).save(oriel.folder / "a.png")
    options = ("a.png", "--input-stereo", layout, *RIG)
    assert info(oriel, *options).items() >= {"depth": "stereo", "width": WIDTH, "baseline_m": 0.1}.items()
    assert_card_before_wall(depth_of(oriel, *options))


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_a_view_between_the_eyes_is_made_from_both(oriel, share, backend):
    view = still(oriel, *PAIR, *FLAT, "--eye", f"{share / 10},0,0", "--backend", backend)
    assert error(view, seen_from(share)) < (4 if 0 < share < 1 else 1)


def test_what_is_hidden_from_one_eye_comes_from_the_other(oriel):
    # Only the right eye sees this strip of the wall, which the card covers for the left.
    marked = RIGHT.copy()
    marked[80:160, 210:222] = (0, 255, 0)
    Image.fromarray(np.hstack([LEFT, marked])).save(oriel.folder / "pair.png")
    oriel("render", *PAIR, *FLAT, "--eye", "0.1,0,0", "--debug", "layers", "-o", "a.png")
    hidden = read(oriel.folder / "a.hidden1.png").astype(int)
    assert (hidden[..., 1] - hidden[..., 2] > 200).sum() > 0.8 * 80 * 12


def test_swapped_eyes_are_swapped_back(oriel):
    Image.fromarray(np.hstack([RIGHT, LEFT])).save(oriel.folder / "pair.png")
    assert "right eye comes first" in oriel("render", *PAIR, *FLAT, "--eye", "0,0,0", "-o", "a.png").stderr
    assert error(read(oriel.folder / "a.png"), LEFT) < 1
    assert_card_before_wall(depth_of(oriel, *PAIR))


@pytest.mark.parametrize(
    ("right", "cause"),
    [(LEFT, "are the same picture"), (seen_from(1, 7)[::-1], "do not show the same scene")],
)
def test_two_pictures_that_are_no_pair_are_named_and_estimated(oriel, right, cause):
    Image.fromarray(np.hstack([LEFT, right])).save(oriel.folder / "pair.png")
    onnx.save(depth_model(), oriel.folder / "m.onnx")
    said = oriel("depth", *PAIR, "--depth-model", "m.onnx", "-o", "a.npy").stderr
    assert cause in said
    assert "depth: estimated" in said


def test_a_depth_map_goes_with_the_left_eye(oriel):
    oriel("depth", *PAIR, "-o", "pair_depth.png")
    done = oriel("render", *PAIR, *FLAT, "--eye", "0,0,0", "-o", "a.png")
    assert "--input-baseline has no effect" in done.stderr
    assert error(read(oriel.folder / "a.png"), LEFT) < 1


def test_an_mpo_from_another_program_is_a_pair(oriel):
    more = {"save_all": True, "append_images": [Image.fromarray(RIGHT)], "quality": 95}
    Image.fromarray(LEFT).save(oriel.folder / "a.mpo", **more)
    assert_card_before_wall(depth_of(oriel, "a.mpo", *RIG))


@pytest.mark.parametrize("name", ["a.heic", "a.mpo"])
def test_a_stereo_photo_is_written_with_its_cameras(oriel, name):
    oriel("render", *PAIR, *FLAT, "--eye", "0.05,0,0", "--stereo", "spatial", "--baseline", 0.1, "-o", name)
    found = info(oriel, name)
    assert (found["depth"], found["baseline_m"]) == ("stereo", 0.1)
    assert found["fov_deg"] == pytest.approx(90, abs=0.01 if name == "a.heic" else 2)
    assert_card_before_wall(depth_of(oriel, name, "--fov", 90))
    if name == "a.mpo":
        with Image.open(oriel.folder / name) as photo:
            photo.seek(1)
            assert error(np.asarray(photo), RIGHT) < 3


def test_a_spatial_photo_needs_both_its_option_and_its_name(oriel):
    assert "--stereo spatial" in oriel.refuses("render", *PAIR, "-o", "a.heic", status=2)
    assert ".heic or .mpo" in oriel.refuses("render", *PAIR, "--stereo", "spatial", "-o", "a.mp4", status=2)


def test_a_stereo_video_is_measured_after_it_fades_in(oriel):
    frame = np.hstack([RIGHT, LEFT])
    film(oriel.folder / "a.mkv", np.array([0 * frame, frame, frame]), "-c:v ffv1", fps=2)
    video = ("a.mkv", "--input-stereo", "side-by-side", *RIG)
    assert info(oriel, *video).items() >= {"depth": "stereo", "width": WIDTH}.items()
    assert (
        "right eye comes first" in oriel("render", *video, *FLAT, "--eye", "0.05,0,0", "-o", "b.mp4").stderr
    )
    assert error(frames_of(oriel.folder / "b.mp4")[2], seen_from(0.5)) < error(LEFT, seen_from(0.5)) / 2


@pytest.mark.parametrize("left_view", [0, 1])
def test_a_spatial_video_is_measured_with_its_own_cameras(oriel, left_view):
    views = [np.array([seen_from(share, seed) for seed in range(3)]) for share in (left_view, 1 - left_view)]
    write_spatial_video(oriel.folder / "a.mov", views, left_view, baseline_m=0.1, fov_deg=90)
    found = info(oriel, "a.mov")
    assert found.items() >= {"depth": "stereo", "width": WIDTH, "baseline_m": 0.1}.items()
    assert found["fov_deg"] == pytest.approx(90)
    assert "warning" not in oriel("render", "a.mov", *FLAT, "--eye", "0.05,0,0", "-o", "b.mp4").stderr
    frames = frames_of(oriel.folder / "b.mp4")
    assert len(frames) == 3
    for seed, frame in enumerate(frames):
        assert error(frame, seen_from(0.5, seed)) < error(seen_from(0, seed), seen_from(0.5, seed)) / 2


def test_a_spatial_video_that_loses_a_view_keeps_its_frames_and_says_so(oriel):
    write_spatial_video(oriel.folder / "a.mov", [np.array([LEFT] * 4), np.array([RIGHT] * 2)], 0, 0.1, 90)
    assert "damaged" in oriel("render", "a.mov", *FLAT, "--eye", "0,0,0", "-o", "b.mp4").stderr
    assert [error(frame, LEFT) < 10 for frame in frames_of(oriel.folder / "b.mp4")] == [True] * 4


def test_a_clip_that_is_tagged_as_a_pair_is_read_as_one(oriel):
    oriel("render", *PAIR, "--stereo", "side-by-side", "--size", "320x240", "--duration", 0.1, "-o", "a.mp4")
    assert info(oriel, "a.mp4").items() >= {"depth": "stereo", "width": WIDTH}.items()
    assert info(oriel, "a.mp4", "--projection", "perspective")["width"] == 2 * WIDTH


def test_a_model_shapes_only_what_cannot_be_matched(oriel):
    # The stand-in model takes what is brighter as nearer. This band has no detail along its rows.
    ramp = np.linspace(150, 90, 60).astype(np.uint8)[:, None, None]
    eyes = [
        np.vstack([eye[:180], np.broadcast_to(ramp * np.uint8([1, 1, 1]), (60, WIDTH, 3))])
        for eye in (LEFT, RIGHT)
    ]
    Image.fromarray(np.hstack(eyes)).save(oriel.folder / "pair.png")
    onnx.save(depth_model(), oriel.folder / "m.onnx")
    alone, helped = depth_of(oriel, *PAIR), depth_of(oriel, *PAIR, "--depth-model", "m.onnx")
    assert_card_before_wall(helped)
    assert np.median(np.abs(helped - alone)[:175]) == 0
    assert np.ptp(alone[195:, 100:220]) < 0.05
    assert (np.diff(helped[195::10, 100:220].mean(1)) < -0.03).all()


def grained(rays: np.ndarray, eye: object) -> tuple[np.ndarray, np.ndarray]:
    """The room, with enough detail on its tiles to match."""
    colour, distance = trace(rays, eye)
    places = eye + rays * distance[..., None]
    grain = np.sin(places @ np.random.default_rng(1).normal(0, 16, (3, 12))).sum(-1)
    return np.clip(colour + 8 * grain[..., None], 0, 255).astype(np.uint8), distance


@pytest.fixture(scope="module")
def room_eyes() -> list[tuple[np.ndarray, np.ndarray]]:
    rays = sphere_rays(768)
    return [grained(rays, beside(rays, offset_m)) for offset_m in (-0.06, 0.06)]


SPHERE = ("room.png", "--projection", "equirect", "--input-stereo", "over-under")


def test_a_stereo_room_is_within_3_db_of_one_with_true_depth(oriel, room_eyes):
    colours, distances = map(np.vstack, zip(*room_eyes, strict=True))
    Image.fromarray(colours).save(oriel.folder / "room.png")
    np.save(oriel.folder / "true.npy", distances)
    # One eye's picture is of a circle of places, so it is compared where that circle is, as a pair's left.
    lean = ("--eye", "0.15,-0.05,0.1", "--size", "160x120", "--stereo", "side-by-side", "--focus", "inf")
    truth = grained(view_rays((160, 120)), np.array([0.15 - 0.06, -0.05, 0.1]))[0]
    measured = still(oriel, *SPHERE, *lean, "--input-baseline", 0.12)[:, :160]
    given = still(oriel, *SPHERE, *lean, "--depth", "true.npy", "--depth-kind", "distance")[:, :160]
    assert 20 * np.log10(error(measured, truth) / error(given, truth)) < 3


def test_googles_right_eye_gives_a_panorama_its_depth(oriel, room_eyes):
    (left, distance), (right, _) = room_eyes
    data = base64.b64encode(encode(right, "JPEG", quality=95)).decode()
    spaces = f'xmlns:p="{GOOGLE}1.0/panorama/" xmlns:i="{GOOGLE}1.0/image/"'
    segments = extended_xmp(
        f'{spaces} p:ProjectionType="equirectangular" i:Mime="image/jpeg"',
        packet(f'{spaces} i:Data="{data}"'),
    )
    (oriel.folder / "a.vr.jpg").write_bytes(with_segments(encode(left, "JPEG", quality=95), *segments))
    assert np.median(np.abs(depth_of(oriel, "a.vr.jpg", "--input-baseline", 0.12) * distance - 1)) < 0.03
    unasked = json.loads(oriel("info", "a.vr.jpg", "--json").stdout)
    assert unasked["depth"] == "estimated"
    assert "--input-baseline" in unasked["depth_source"]


def test_each_eye_of_a_window_sees_its_own_half_of_a_sphere(oriel):
    halves = np.zeros((128, 128, 3), np.uint8)
    halves[:64, :, 0] = halves[64:, :, 2] = 200
    Image.fromarray(halves).save(oriel.folder / "room.png")
    np.save(oriel.folder / "room_depth.npy", np.linspace(0, 1, 128) * np.ones((64, 1)))
    window = ("--screen", "0.4x0.3", "--size", "40x30", "--stereo", "side-by-side", "--method", "splat")
    pair = still(oriel, *SPHERE, *window)
    assert (tuple(pair[15, 20]), tuple(pair[15, 60])) == ((200, 0, 0), (0, 0, 200))


def test_vr180_stays_vr180(oriel, room_eyes):
    halves = np.hstack([colour[::3, 192:576:3] for colour, _ in room_eyes])
    Image.fromarray(halves).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", room_eyes[0][1][::3, 192:576:3].copy())
    same = (
        "a.png",
        "--projection",
        "vr180",
        "--depth-kind",
        "distance",
        "--view",
        "equirect",
        "--method",
        "splat",
    )
    assert error(still(oriel, *same, "--eye", "0,0,0"), halves) < 3
    assert info(oriel, "out.png")["longitude_deg"] == [-90, 90]
    for name in ("a.mp4", "a.mov"):
        oriel("render", *same, "--duration", 0.1, "-o", name)
        assert info(oriel, name).items() >= {"longitude_deg": [-90, 90], "stereo": "side-by-side"}.items()
