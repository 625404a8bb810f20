"""Panoramas through `oriel render`, against a room that is traced from each new viewpoint."""

import base64
import json
import struct
import subprocess

import numpy as np
import onnx
import pytest
from cards import write_trace
from fake_models import depth_model
from phone_jpegs import packet
from pictures import depth_of
from PIL import Image
from tiled_room import beside, mismatch, sphere_rays, trace, view_rays, write_room

RAYS = sphere_rays(512)
COLOUR, DISTANCE = trace(RAYS)
METRES = ("--depth-kind", "distance")
ROOM = ("room.png", "--projection", "equirect", *METRES)
SIZE = (160, 120)
VIEW = ("--size", "160x120")
# What does not depend on the method is tested with the one that starts at once.
QUICK = ("--method", "splat", "--backend", "cpu")
EYE = (0.15, -0.05, 0.1)
MOVED = ("--eye", "0.15,-0.05,0.1")
# Outlines and the fill behind them make up to about 0.035; the view of the other eye of a pair is 0.2 off.
CLOSE = 0.04


@pytest.fixture(autouse=True)
def room(oriel):
    write_room(oriel.folder / "room.png", COLOUR, DISTANCE)


def read(path) -> np.ndarray:
    return np.asarray(Image.open(path).convert("RGB"))


def still(oriel, *args: object) -> np.ndarray:
    oriel("render", *args, "-o", "out.png")
    return read(oriel.folder / "out.png")


def frames(oriel, *args: object) -> list[np.ndarray]:
    oriel("render", *args, "-o", "f%03d.png")
    return [read(file) for file in sorted(oriel.folder.glob("f*.png"))]


def seen(eye=(0, 0, 0), look=(0, 0), fov_deg: float = 90) -> np.ndarray:
    return trace(view_rays(SIZE, look, fov_deg), eye)[0]


def eye_pair(eye=(0, 0, 0), rays=RAYS) -> list[tuple[np.ndarray, np.ndarray]]:
    return [trace(rays, eye + beside(rays, side * 0.063)) for side in (-0.5, 0.5)]


def write_pair(oriel, join, columns=slice(None)) -> None:
    """The right eye has no blue, which tells the halves apart."""
    (left, left_m), (right, right_m) = ((colour[:, columns], far[:, columns]) for colour, far in eye_pair())
    write_room(oriel.folder / "room.png", join([left, without_blue(right)]), join([left_m, right_m]))


def without_blue(picture: np.ndarray) -> np.ndarray:
    return picture * np.uint8([1, 1, 0])


def write_cropped(oriel, left: int, top: int, width: int, height: int) -> None:
    """The tags are those of a picture four times as large, as after resizing."""
    sizes = {"FullPanoWidth": 512, "FullPanoHeight": 256, "CroppedAreaLeft": left, "CroppedAreaTop": top}
    sizes |= {"CroppedAreaImageWidth": width, "CroppedAreaImageHeight": height}
    tags = " ".join(f'GPano:{name}Pixels="{4 * value}"' for name, value in sizes.items())
    xmp = packet(f'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {tags}')
    area = np.s_[top : top + height, left : left + width]
    write_room(oriel.folder / "part.jpg", COLOUR[area], DISTANCE[area], xmp=xmp, quality=98, subsampling=0)


@pytest.mark.parametrize("method", ["layers", "splat", "search", "shift"])
def test_each_method_moves_the_eye_across_the_seam(oriel, method):
    picture = still(oriel, *ROOM, *VIEW, "--eye", "0.15,0,0", "--look", "175,-10", "--method", method)
    wrong = mismatch(picture, seen((0.15, 0, 0), (175, -10)))
    assert wrong < mismatch(picture, seen(look=(175, -10))) / 2
    assert wrong < (CLOSE if method in ("layers", "splat") else 2 * CLOSE)


def test_without_a_vulkan_driver_the_splat_stands_in(oriel):
    oriel.env["VK_DRIVER_FILES"] = str(oriel.folder / "absent.json")
    assert "--method splat is used" in oriel("render", *ROOM, *VIEW, *MOVED, "-o", "a.png").stderr
    assert mismatch(read(oriel.folder / "a.png"), seen(EYE)) < CLOSE


def test_the_default_clip_looks_to_each_side_and_leans_that_way(oriel):
    clip = frames(oriel, *ROOM, *VIEW, "--duration", 4, "--fps", 1)
    assert mismatch(clip[0], seen()) < CLOSE
    assert mismatch(clip[2], seen()) < CLOSE
    for picture, side in ((clip[1], 1), (clip[3], -1)):
        right = np.array([np.cos(np.radians(20)), 0, side * np.sin(np.radians(20))])
        wrong = {
            cm: mismatch(picture, seen(side * cm / 100 * right, (side * 20, 0))) for cm in range(0, 30, 2)
        }
        assert min(wrong.values()) < CLOSE
        assert 10 <= min(wrong, key=wrong.get) <= 16
    assert mismatch(still(oriel, *ROOM, *VIEW, "--duration", 4, "--time", 1), clip[1]) < 0.005


def test_a_full_sweep_takes_its_time_and_is_prepared_all_the_way_round(oriel):
    clip = frames(oriel, *ROOM, *VIEW, *MOVED, "--sweep", 360, "--fps", 1)
    assert len(clip) == 18
    for second, picture in enumerate(clip):
        assert mismatch(picture, seen(EYE, (20 * second, 0))) < CLOSE


def test_keyframes_move_turn_and_zoom(oriel):
    (oriel.folder / "keys.csv").write_text("time_s,x,yaw,pitch,zoom\n0,0,0,0,1\n1,0.2,200,-30,1.5\n")
    first, last = frames(oriel, *ROOM, *VIEW, "--path", "keys.csv", "--fps", 1)
    assert mismatch(first, seen()) < CLOSE
    assert mismatch(last, seen((0.2, 0, 0), (200, -30), np.degrees(2 * np.arctan(1 / 1.5)))) < CLOSE


def test_a_window_shows_the_true_angle_to_an_eye_and_to_a_recorded_head(oriel):
    y, x = (np.indices(SIZE[::-1]) + 0.5) / 160 * 0.8
    rays = np.dstack([x - 0.4 - 0.08, 0.3 - y, np.full_like(x, -0.5)])
    # The window faces the seam, so the viewer's right and ahead are the room's left and back.
    truth = trace(rays / np.linalg.norm(rays, axis=-1, keepdims=True) * (-1, 1, -1), (-0.08, 0, 0.05))[0]
    window = (*ROOM, *VIEW, *QUICK, "--screen", "0.8x0.6", "--look", "180,0")
    assert mismatch(still(oriel, *window, "--eye", "0.08,0,0.5"), truth) < CLOSE
    write_trace(oriel.folder / "head.csv", [(time, 0.08, 0, 0.5) for time in (0, 1)])
    assert mismatch(still(oriel, *window, "--path", "head.csv", "--viewer-eye", "centre"), truth) < CLOSE


def test_one_picture_gives_omnidirectional_stereo(oriel):
    pair = still(oriel, *ROOM, *MOVED, "--view", "equirect", "--stereo", "over-under")
    truths = [colour for colour, _ in eye_pair(EYE)]
    for picture, own, other in zip(np.vsplit(pair, 2), truths, truths[::-1], strict=True):
        assert mismatch(picture, own) < min(CLOSE, mismatch(picture, other) / 2)


@pytest.mark.parametrize(
    ("layout", "join", "split"),
    [("over-under", np.vstack, np.vsplit), ("side-by-side", np.hstack, np.hsplit)],
)
def test_each_eye_of_a_stereo_sphere_comes_from_its_own_half(oriel, layout, join, split):
    write_pair(oriel, join)
    stereo = (*ROOM, *QUICK, *MOVED, "--input-stereo", layout, "--view", "equirect")
    pair = still(oriel, *stereo)
    left, right = split(pair, 2)
    (true_left, _), (true_right, _) = eye_pair(EYE)
    assert mismatch(left, true_left) < CLOSE
    assert mismatch(right, without_blue(true_right)) < CLOSE
    assert np.array_equal(still(oriel, *stereo, "--mono"), left)
    assert np.array_equal(still(oriel, *stereo, "--size", "{}x{}".format(*pair.shape[1::-1])), pair)


def test_vr180_is_two_front_halves(oriel):
    write_pair(oriel, np.hstack, columns=np.s_[128:384])
    front = ("room.png", "--projection", "vr180", *METRES, *VIEW, *MOVED)
    left, right = np.hsplit(still(oriel, *front, "--stereo", "side-by-side", "--focus", "inf"), 2)
    (true_left, _), (true_right, _) = eye_pair(EYE, view_rays(SIZE))
    assert mismatch(left, true_left) < CLOSE
    assert mismatch(right, without_blue(true_right)) < CLOSE
    assert not still(oriel, *front, *QUICK, "--look", "180,0").any()


def test_a_pair_and_a_quilt_show_the_room_from_beside_the_eye(oriel):
    rig = (*ROOM, *VIEW, *QUICK, "--baseline", 0.3, "--focus", "inf")
    views = [still(oriel, *ROOM, *VIEW, *QUICK, f"--eye={x},0,0") for x in (-0.15, 0, 0.15)]
    assert mismatch(still(oriel, *rig, "--stereo", "side-by-side"), np.hstack(views[::2])) < 0.001
    oriel("render", *rig, "--quilt", "3x1", "-o", "q.png")
    quilt = read(oriel.folder / "q_qs3x1a1.333.png")
    assert mismatch(quilt, np.hstack(views)) < 0.001


def test_depth_may_lie_below_the_colour(oriel):
    near, far = DISTANCE.min(), DISTANCE.max()
    depth = np.rint(255 * (1 / DISTANCE - 1 / far) / (1 / near - 1 / far)).astype(np.uint8)
    Image.fromarray(np.vstack([COLOUR, np.dstack([depth] * 3)])).save(oriel.folder / "both.png")
    packed = ("both.png", "--projection", "equirect", "--packing", "over-under", "--near", near, "--far", far)
    assert mismatch(still(oriel, *packed, *VIEW, *MOVED), seen(EYE)) < CLOSE


def test_a_cropped_panorama_keeps_its_place_on_the_sphere(oriel):
    write_cropped(oriel, left=300, top=100, width=200, height=90)
    sphere = still(oriel, "part.jpg", *METRES, *QUICK, "--view", "equirect").copy()
    assert mismatch(sphere[102:188, 302:498], COLOUR[102:188, 302:498]) < 0.005
    sphere[98:192, 298:502] = 0
    assert not sphere.any()


@pytest.mark.parametrize("area", [(300, 100, 200, 90), (0, 100, 512, 56), (200, 40, 80, 170)])
def test_the_default_clip_of_a_cropped_panorama_stays_inside_it(oriel, area):
    write_cropped(oriel, *area)
    assert np.max(frames(oriel, "part.jpg", *METRES, *VIEW, *QUICK, "--fps", 2), axis=-1).min() > 40


@pytest.mark.parametrize("extension", ["jpg", "png", "avif", "tif"])
def test_a_whole_sphere_is_tagged_as_one_and_a_view_is_not(oriel, extension):
    def info(*options: object) -> dict:
        oriel("render", *ROOM, *QUICK, *options, "-o", f"out.{extension}")
        return json.loads(oriel("info", f"out.{extension}", "--json").stdout)

    whole = info("--view", "equirect", "--size", "128x64")
    assert (whole["projection"], whole["longitude_deg"], whole["latitude_deg"]) == (
        "equirect",
        [-180, 180],
        [-90, 90],
    )
    command = ["vipsheader", "-f", "xmp-data", oriel.folder / f"out.{extension}"]
    xmp = base64.b64decode(subprocess.run(command, capture_output=True, check=True).stdout)
    assert b'GPano:FullPanoWidthPixels="128"' in xmp
    assert info(*VIEW)["projection"] == "perspective"


@pytest.mark.parametrize(
    ("stereo", "size", "kind"),
    [
        ([], (512, 256), "2D"),
        (["over-under"], (512, 512), "top and bottom"),
        (["half-side-by-side"], (512, 256), "side by side"),
    ],
)
def test_a_video_of_the_whole_sphere_has_the_boxes_that_players_read(oriel, stereo, size, kind):
    options = [f"--stereo={name}" for name in stereo]
    oriel("render", *ROOM, *QUICK, "--view", "equirect", *options, "--duration", 0.1, "-o", "a.mp4")
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", oriel.folder / "a.mp4"]
    stream = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"][0]
    tags = {entry["side_data_type"]: entry for entry in stream["side_data_list"]}
    assert (stream["width"], stream["height"]) == size
    assert tags["Spherical Mapping"]["projection"] == "equirectangular"
    assert tags["Stereo 3D"]["type"] == kind


def test_effects_that_need_no_depth_apply(oriel):
    grey = still(oriel, *ROOM, *VIEW, *QUICK, "--saturation", 0, "--vignette", 1, "--supersample", 2).astype(
        int
    )
    assert np.ptp(grey, axis=-1).max() <= 1
    assert grey[0, 0, 0] < 0.8 * seen()[0, 0].mean()


def test_a_model_estimates_depth_with_no_step_at_the_seam(oriel):
    onnx.save(depth_model((1, 3, 56, 56)), oriel.folder / "m.onnx")
    waves = 128 + 100 * np.sin(2 * RAYS[..., :1] + 3 * RAYS[..., 1:2] - RAYS[..., 2:])
    Image.fromarray(waves.repeat(3, -1).astype(np.uint8)).save(oriel.folder / "waves.png")
    oriel("depth", "waves.png", "--projection", "equirect", "--depth-model", "m.onnx", "-o", "d.npy")
    depth = np.load(oriel.folder / "d.npy")
    # This model's depth is the picture's brightness, which has no step anywhere.
    truth = np.asarray(Image.fromarray(waves[..., 0]).resize(depth.shape[::-1]))
    assert np.corrcoef(depth.ravel(), truth.ravel())[0, 1] > 0.98
    assert np.abs(depth[:, 0] - depth[:, -1]).max() <= np.abs(np.diff(depth)).max() < 0.1 * np.ptp(depth)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("--fit contain", "--fit"),
        ("--screen 0.5x0.3 --sweep 90", "--sweep"),
        ("--view equirect --vignette 1", "--vignette"),
        ("--view equirect --quilt go", "--quilt"),
        ("--view equirect --screen 0.5x0.3", "--screen"),
        ("--view equirect --view-fov 60", "--view-fov"),
    ],
)
def test_what_a_panorama_cannot_do_is_refused_by_name(oriel, line, named):
    assert named in oriel.refuses("render", *ROOM, *line.split(), "-o", "a.png", status=2)


def test_options_for_the_other_kind_of_picture_are_pointed_out(oriel):
    assert "--projection equirect" in oriel.refuses(
        "render", "room.png", "--sweep", 90, "-o", "a.mp4", status=2
    )
    assert "--view-fov" in oriel("render", *ROOM, *VIEW, *QUICK, "--zoom", 2, "-o", "a.png").stderr
    write_pair(oriel, np.vstack)
    assert "--input-stereo" in oriel("render", *ROOM, *VIEW, *QUICK, "-o", "a.png").stderr


def write_tagged(oriel, rays: np.ndarray, **tags: object) -> None:
    listed = " ".join(f'GPano:{name}="{value}"' for name, value in tags.items())
    xmp = packet(f'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {listed}')
    write_room(oriel.folder / "tagged.jpg", *trace(rays), xmp=xmp, quality=98, subsampling=0)


def posed(rays: np.ndarray, pitch_deg: float, roll_deg: float) -> np.ndarray:
    """As from a camera that was tipped up, and then down on its right."""
    (sp, sr), (cp, cr) = np.sin(np.radians([pitch_deg, roll_deg])), np.cos(np.radians([pitch_deg, roll_deg]))
    return (
        rays @ (np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]]) @ [[cr, sr, 0], [-sr, cr, 0], [0, 0, 1]]).T
    )


@pytest.mark.parametrize("method", ["layers", "splat"])
def test_a_tagged_pose_levels_the_room(oriel, method):
    pose = {"PoseHeadingDegrees": 250, "PosePitchDegrees": 20, "PoseRollDegrees": -35}
    write_tagged(oriel, posed(RAYS, 20, -35), ProjectionType="equirectangular", **pose)
    picture = still(oriel, "tagged.jpg", *METRES, *VIEW, *MOVED, "--look", "70,-10", "--method", method)
    assert mismatch(picture, seen(EYE, (70, -10))) < CLOSE


def test_a_videos_tagged_pose_levels_it_too(oriel):
    write_room(oriel.folder / "room.png", *trace(posed(RAYS, 20, -35)))
    sphere = ("--view", "equirect", "--eye", "0,0,0", "--duration", 0.1, "--codec", "prores-4444")
    oriel("render", *ROOM, *QUICK, *sphere, "-o", "a.mov")
    file = bytearray((oriel.folder / "a.mov").read_bytes())
    struct.pack_into(">ii", file, file.index(b"prhd") + 12, 20 << 16, -35 << 16)
    (oriel.folder / "a.mov").write_bytes(file)
    picture = still(
        oriel, "a.mov", "--depth", "room_depth.npy", *METRES, *VIEW, *QUICK, *MOVED, "--look", "70,-10"
    )
    assert mismatch(picture, seen(EYE, (70, -10))) < CLOSE


def test_the_tagged_first_view_is_the_default(oriel):
    first = {
        "InitialViewHeadingDegrees": 40,
        "InitialViewPitchDegrees": -15,
        "InitialHorizontalFOVDegrees": 70,
    }
    write_tagged(oriel, RAYS, ProjectionType="equirectangular", PoseHeadingDegrees=340, **first)
    view = ("tagged.jpg", *METRES, *VIEW, *QUICK)
    assert mismatch(still(oriel, *view), seen(look=(60, -15), fov_deg=70)) < CLOSE
    assert mismatch(still(oriel, *view, "--look", "0,0", "--view-fov", 90), seen()) < CLOSE


def test_a_tilted_strip_is_first_seen_where_it_covers(oriel):
    tags = {
        "FullPanoWidthPixels": 512,
        "PosePitchDegrees": 15,
        "PoseRollDegrees": 8,
        "InitialViewHeadingDegrees": 180,
    }
    write_tagged(oriel, posed(RAYS[88:168, 130:382], 15, 8), **tags)
    assert np.max(frames(oriel, "tagged.jpg", *METRES, *VIEW, *QUICK, "--fps", 2), axis=-1).min() > 40


def cylinder_rays(horizon: int) -> np.ndarray:
    """300 degrees of a turn of 768 pixels."""
    y, x = (np.indices((240, 640)) + 0.5 - [[[horizon]], [[320]]]) * 2 * np.pi / 768
    return np.dstack([np.sin(x), -y, -np.cos(x)]) / np.hypot(1, y)[..., None]


CYLINDER = {"ProjectionType": "cylindrical", "FullPanoWidthPixels": 768, "CroppedAreaImageWidthPixels": 640}


@pytest.mark.parametrize(
    ("horizon", "tags"),
    [
        (90, {"CroppedAreaTopPixels": -90}),
        (90, {"CroppedAreaTopPixels": 102, "FullPanoHeightPixels": 384}),
        (120, {"CroppedAreaTopPixels": 0, "FullPanoHeightPixels": 240}),
    ],
    ids=["from the horizon", "as for a sphere", "unstated"],
)
def test_a_cylinder_shows_the_same_room(oriel, horizon, tags):
    write_tagged(oriel, cylinder_rays(horizon), **CYLINDER, **tags)
    picture = still(oriel, "tagged.jpg", *METRES, *VIEW, *MOVED, "--look", "40,-12", "--view-fov", 70)
    assert mismatch(picture, seen(EYE, (40, -12), 70)) < CLOSE
    # Saved depth lies over the file's own pixels, so that it can be given back.
    assert 1 / depth_of(oriel, "tagged.jpg", *METRES) == pytest.approx(
        trace(cylinder_rays(horizon))[1], rel=1e-5
    )


def test_a_cylinders_estimate_lies_over_its_own_rows(oriel):
    onnx.save(depth_model((1, 3, 56, 56)), oriel.folder / "m.onnx")
    waves = (128 + 100 * np.sin(9 * cylinder_rays(120)[..., 1])).astype(np.uint8)
    write_tagged(oriel, cylinder_rays(120), **CYLINDER)
    Image.fromarray(waves).save(
        oriel.folder / "a.jpg", xmp=Image.open(oriel.folder / "tagged.jpg").info["xmp"]
    )
    depth = depth_of(oriel, "a.jpg", "--depth-model", "m.onnx")
    truth = np.asarray(Image.fromarray(waves).resize(depth.shape[::-1]))
    assert np.corrcoef(depth.ravel(), truth.ravel())[0, 1] > 0.97


def test_an_untagged_picture_of_a_spheres_shape_gets_a_hint(oriel):
    assert "--projection equirect" in oriel("depth", "room.png", *METRES, "-o", "d.png").stderr
    assert (
        "--projection" not in oriel("depth", "room.png", "--projection", "perspective", "-o", "d.png").stderr
    )
