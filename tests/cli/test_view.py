"""`oriel view` and `oriel calibrate` in a real window, judged by what is on the screen."""

import itertools
import signal
import tomllib
from importlib.resources import files

import numpy as np
import pytest
from cards import CARD, SPOT, centre_of, write_card_photo, write_trace
from desktop import MONITOR_M, PIXELS, xdotool
from faces import Head, write_face_video
from films import CARD_PX, COLOUR, DEPTH, card_px, film
from gaussians import write_ply
from PIL import Image
from portraits import SIZE, iris_shifts_px, write_portrait
from tiled_room import mismatch, sphere_rays, trace, view_rays, write_room
from windows import LIGHT_WORK, PHOTO, WIDTHS_PER_M, offset, patch, quit_cleanly, seen_from

pytestmark = pytest.mark.usefixtures("no_desktop")


def test_the_scene_follows_a_face_in_a_video_and_the_camera_view_mirrors_it(oriel, start):
    places = [(0.1, 0.03, 0.55), (-0.08, -0.04, 0.55)]
    write_face_video(oriel.folder / "face.y4m", [Head(place) for place in places for _ in range(15)], fps=10)
    camera = ("--track", "face.y4m", "--camera-offset", "0,0,0", "--viewer-eye", "centre")
    window = start("view", *PHOTO, *LIGHT_WORK, *camera)
    for x_m, y_m, _ in places:
        picture = window.shows(seen_from(x_m, y_m, within_m=0.01))
        assert np.abs(offset(picture, CARD)).max() < 0.004

    # In a mirror, a head on the viewer's right is on the right, as is its right eye, which is ringed in cyan.
    window.press("2")
    across = 0.5 + (0.1 + np.array([-0.032, 0.032])) / 0.55 / (2 * np.tan(np.radians(30))) * 360 / 480
    rings = ((255, 70, 70), (40, 230, 255))
    window.shows(
        lambda seen: np.abs([centre_of(patch(seen, ring))[0] for ring in rings] - across).max() < 0.01
    )
    window.press("s")
    window.says("never saved")
    quit_cleanly(window)
    assert not list(oriel.folder.glob("oriel-*"))


def test_a_tall_portrait_keeps_its_head_in_a_wide_window(oriel, start):
    with (files("skimage") / "data" / "astronaut.png").open("rb") as file:
        picture = np.array(Image.open(file).convert("RGB"))[:, 20:430]
    picture[16:28, 199:211] = (0, 255, 0)  # The top of her hair.
    Image.fromarray(picture).save(oriel.folder / "tall.png")
    np.save(oriel.folder / "tall_depth.npy", np.linspace(0, 1, 64, dtype=np.float32)[:, None].repeat(51, 1))
    window = start("view", "tall.png", *LIGHT_WORK, "--track", "mouse")
    window.shows(lambda seen: patch(seen, (0, 255, 0)).any())
    quit_cleanly(window)


def test_a_window_that_is_moved_or_resized_takes_its_true_place(oriel, start):
    write_trace(oriel.folder / "still.csv", [(time_s, 0, 0, 0.55) for time_s in range(3)])
    window = start(
        "view", *PHOTO, *LIGHT_WORK, "--track", "still.csv", "--viewer-eye", "centre", "--screen", "0.4x0.25"
    )
    window.says("showing a.png")
    for x, y, width, height in ((40, 300, 480, 270), (500, 20, 320, 180)):
        window.xdotool("windowmove", window.id, x, y, "windowsize", window.id, width, height)
        centre_m = (np.array([x + width / 2, y + height / 2]) / PIXELS - 0.5) * [0.4, -0.25]
        window.shows(seen_from(*-centre_m))

    # From outside, the frustum's lines meet at the eye, to the left of the photo.
    window.press("3")
    picture = window.shows(lambda seen: patch(seen, (255, 200, 60)).sum() > 200)
    assert centre_of(patch(picture, (255, 200, 60)))[0] < centre_of(patch(picture, CARD[0]))[0]
    window.process.send_signal(signal.SIGINT)
    window.ends_with(0)


def test_without_a_camera_it_says_so_and_the_mouse_and_keys_do_the_rest(oriel, start):
    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "97")
    window.says("the mouse moves the eye")
    window.says("showing a.png")
    window.point_at(0.75, 0.25)
    window.shows(seen_from(0.09, 0.055))
    window.press("Home")
    window.shows(seen_from(0, 0))

    # A click on the wall brings it to the glass, and then the card goes against the head.
    window.point_at(0.85, 0.5)
    window.xdotool("click", 1)
    window.shows(lambda seen: seen_from(0, 0, 0.003)(seen) and abs(offset(seen, CARD)[0] + 0.051) < 0.003)

    (oriel.folder / "oriel-001.png").write_text("kept")
    window.press("p", "s")
    window.says("saved oriel-002.png")
    saved = np.asarray(Image.open(oriel.folder / "oriel-002.png"), int)
    assert saved.shape == (270, 480, 3)
    assert offset(saved, CARD)[0] == pytest.approx(-0.051, abs=0.003)
    assert patch(saved, (30, 30, 140)).mean() > 0.9
    assert (oriel.folder / "oriel-001.png").read_text() == "kept"

    window.shows(lambda seen: patch(seen, (30, 30, 140)).mean() < 0.5)
    window.press("Escape")
    write_card_photo(oriel.folder / "a.png", wall=(120, 120, 120))
    window.shows(lambda seen: patch(seen, (120, 120, 120)).mean() > 0.6)
    quit_cleanly(window)


def test_a_pointer_that_comes_and_moves_during_one_slow_frame_steers(start, display):
    xdotool(display, "mousemove", 0, 0)
    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "mouse")
    window.shows(seen_from(0, 0))
    window.process.send_signal(signal.SIGSTOP)
    window.point_at(0.75, 0.25)
    window.process.send_signal(signal.SIGCONT)
    window.shows(seen_from(0.09, 0.055))
    quit_cleanly(window)


def test_stereo_shows_each_eye_its_own_view(start):
    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "mouse", "--stereo", "sequential", "--ipd", 100)
    for x_m in itertools.islice(itertools.cycle((-0.05, 0.05)), 4):
        window.shows(seen_from(x_m, 0))

    def spot_x(picture: np.ndarray, channel: int) -> float:
        return (centre_of(picture[: 270 // 3, :, channel] > 120)[0] - SPOT[1][0]) / WIDTHS_PER_M

    window.press("a")
    window.shows(lambda seen: abs(spot_x(seen, 0) + 0.05) < 0.006 and abs(spot_x(seen, 1) - 0.05) < 0.006)
    quit_cleanly(window)


def test_side_by_side_puts_each_eye_in_its_half(start):
    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "mouse", "--stereo", "side-by-side", "--ipd", 100)
    window.shows(lambda seen: seen_from(-0.05, 0)(seen[:, :240].repeat(2, 1)))
    window.shows(lambda seen: seen_from(0.05, 0)(seen[:, 240:].repeat(2, 1)))
    quit_cleanly(window)


def test_each_eye_sees_its_own_half_of_a_stereo_panorama(oriel, start):
    halves = np.zeros((128, 128, 3), np.uint8)
    halves[:64, :, 0] = halves[64:, :, 2] = 200
    Image.fromarray(halves).save(oriel.folder / "room.png")
    np.save(oriel.folder / "room_depth.npy", np.linspace(0, 1, 128) * np.ones((64, 1)))
    room = ("room.png", "--projection", "equirect", "--input-stereo", "over-under", "--track", "mouse")
    window = start("view", *room, *LIGHT_WORK, "--stereo", "side-by-side")
    left, right = (200, 0, 0), (0, 0, 200)
    window.shows(lambda seen: patch(seen[:150, :240], left).all() and patch(seen[:150, 240:], right).all())
    quit_cleanly(window)

    window = start("view", *room, *LIGHT_WORK, "--stereo", "sequential")
    for colour in (right, left, right):
        window.shows(lambda seen, colour=colour: patch(seen[:150], colour).all())
    quit_cleanly(window)


def test_a_motion_moves_the_eye_and_a_contained_photo_takes_effects(start):
    framing = ("--fit", "contain", "--ground", "ffffff", "--fog", 1, "--fog-colour", "ffff00")
    window = start("view", *PHOTO, *LIGHT_WORK, "--size", "400x400", "--track", "mouse", *framing)
    # A photo of 16:9 leaves 87 rows above it, and its wall is lost in the fog.
    window.shows(lambda seen: (seen[:80] == 255).all() and patch(seen[95:300], (255, 255, 0)).mean() > 0.7)
    quit_cleanly(window)

    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "mouse", "--motion", "vertical", "--duration", 2)
    for y_m in (0.1, -0.1):
        window.shows(seen_from(0, y_m, within_m=0.02))
    quit_cleanly(window)


def test_a_video_plays_and_begins_again(oriel, start):
    film(oriel.folder / "clip.mp4", COLOUR, fps=6)
    film(oriel.folder / "clip_depth.mp4", DEPTH, fps=6)
    window = start("view", "clip.mp4", "--zoom", 1, *LIGHT_WORK, "--size", "480x288", "--track", "mouse")
    for frame in (10, 1):
        window.shows(lambda seen, frame=frame: abs(card_px(seen[None, :180])[0] / 3 - CARD_PX[frame]) < 6)
    quit_cleanly(window)


def test_alone_it_opens_the_box_as_render_draws_it_from_the_same_eye(oriel, start):
    def rendered(eye: str) -> np.ndarray:
        glass = ("--screen", "{}x{}".format(*MONITOR_M / 4), "--size", "240x150")
        oriel("render", "builtin:box", *glass, f"--eye={eye}", "-o", "box.png")
        return np.asarray(Image.open(oriel.folder / "box.png"), int)

    from_left, from_right = rendered("-0.1815,0,0.55"), rendered("0.1815,0,0.55")

    def likeness(seen: np.ndarray) -> float:
        """Near 0 for the view from the left, and 1 for that from the right. Captions lie below this part."""
        left, right = (np.median(np.abs(seen - view)[:100].sum(-1)) for view in (from_left, from_right))
        return left / (left + right)

    window = start("view", "--track", "mouse", "--size", "240x150", "--fps", 5, "--render-scale", 1)
    window.shows(lambda seen: (seen[..., 0] > seen[..., 2] + 40).any())
    window.point_at(0, 0.5)
    window.shows(lambda seen: likeness(seen) < 0.2)
    window.point_at(1, 0.5)
    window.shows(lambda seen: likeness(seen) > 0.8)
    quit_cleanly(window)


def test_a_portrait_follows_the_mouse_while_the_viewer_sits_still(oriel, start):
    write_portrait(oriel.folder / "face.png")
    plain = np.asarray(Image.open(oriel.folder / "face.png"), int)
    write_trace(oriel.folder / "still.csv", [(time_s, 0, 0, 0.55) for time_s in range(3)])
    seat = ("--track", "still.csv", "--viewer-eye", "centre", "--size", "{}x{}".format(*SIZE))
    window = start("view", "face.png", "--zoom", 1, "--gaze", "mouse", *seat, *LIGHT_WORK[2:])
    window.says("showing face.png")
    for across, sign in ((0.95, 1), (0.05, -1)):
        window.point_at(across, 0.5)
        window.shows(lambda seen, sign=sign: (sign * iris_shifts_px(seen, plain)[:, 0] > 2).all())
    quit_cleanly(window)


@pytest.mark.parametrize("camera", [False, True])
def test_gaussians_follow_the_mouse_and_can_be_seen_from_outside(oriel, start, camera):
    write_ply(
        oriel.folder / "a.ply", np.array([[0, 0, 1], [0, 0.5, 2]]), np.full(2, 0.1), np.eye(3)[:2], camera
    )
    window = start("view", "a.ply", "--track", "mouse", *LIGHT_WORK)
    window.says("showing a.ply")

    def green_past_red(picture: np.ndarray) -> float:
        red, green = (centre_of(patch(picture, colour)) for colour in ((250, 0, 0), (0, 250, 0)))
        return green[0] - red[0]

    window.point_at(0, 0.5)
    window.shows(lambda seen: green_past_red(seen) < -0.01)
    window.point_at(1, 0.5)
    inside = window.shows(lambda seen: green_past_red(seen) > 0.01)
    window.press("3")
    window.shows(lambda seen: (seen != inside).any(-1).mean() > 0.02)
    quit_cleanly(window)


def test_a_character_with_no_animation_still_comes_to_life(start):
    window = start(
        "view", "builtin:watcher", "--track", "mouse", "--size", "120x160", "--fps", 10, *LIGHT_WORK[4:]
    )
    window.says("showing builtin:watcher")

    most_seen = 0  # The first picture may itself be of a blink.

    def is_blinking(picture: np.ndarray) -> bool:
        nonlocal most_seen
        face = picture[: 160 * 2 // 3]
        irises = int(((face[..., 0] - face[..., 2] > 130) & (face[..., 1] > 110)).sum())
        most_seen = max(most_seen, irises)
        return most_seen > 30 and irises < 0.7 * most_seen

    window.shows(is_blinking)
    quit_cleanly(window)


def test_keyframes_that_are_saved_render_what_was_on_screen(oriel, start):
    (oriel.folder / "oriel-001.toml").write_text("kept")
    window = start("view", *PHOTO, *LIGHT_WORK, "--track", "mouse")
    window.says("showing a.png")
    window.point_at(0.75, 0.25)
    # The pointer is on row 67 of 270, and the window's top edge stands for 11 cm.
    on_screen = [window.shows(seen_from(0.09, 0.11 * (1 - 67 / 135), within_m=0.002))]
    window.press("k")
    window.says("saved the key at 0 s in oriel-002.toml")
    # Twice as deep and at the window's edge, the eye is well past the budget.
    window.press(*["equal"] * 10)
    window.point_at(0, 0.5)
    on_screen.append(window.shows(seen_from(-0.186, 0, within_m=0.003)))
    window.xdotool("keydown", "shift", "sleep", 0.2, "key", "k")
    try:
        window.says("saved the key at 0 s in oriel-003.toml")
    finally:
        window.xdotool("keyup", "shift", "sleep", 0.2)
    window.press("k")
    window.says("saved the key at 2 s in oriel-003.toml")
    quit_cleanly(window)

    assert (oriel.folder / "oriel-001.toml").read_text() == "kept"
    for name, seen in zip(("oriel-002.toml", "oriel-003.toml"), on_screen, strict=True):
        oriel("render", "a.png", "--path", name, "--size", "480x270", "-o", "key.png")
        picture = np.asarray(Image.open(oriel.folder / "key.png"), int)
        for mark in (SPOT, CARD):
            assert offset(picture, mark) == pytest.approx(offset(seen, mark), abs=0.003)

    window = start("view", "a.png", "--path", "oriel-002.toml", *LIGHT_WORK, "--track", "mouse")
    window.shows(lambda seen: np.abs(offset(seen) - offset(on_screen[0])).max() < 0.003)
    quit_cleanly(window)


def test_calibration_measures_the_screen_and_the_lens(oriel, start):
    # A lens of 70 degrees, just above the screen, films someone who is level with the screen's centre.
    head = Head((0, -MONITOR_M[1] / 2 - 0.01, 0.6))
    write_face_video(oriel.folder / "face.y4m", [head] * 40, fps=10, fov_deg=70)
    window = start("calibrate", "--track", "face.y4m", "--viewing-distance", 0.6, "-o", "desk.toml")

    def card_width_px(picture: np.ndarray) -> float:
        yellow = (picture[..., 0] - picture[..., 2]) / 195
        return yellow.clip(0, 1).sum(1).max()

    true_px = 0.0856 / MONITOR_M[0] * PIXELS[0]
    window.shows(lambda seen: abs(card_width_px(seen) - true_px) < 1.5)
    window.press(*["Right"] * 20)
    diagonal_m = np.hypot(*MONITOR_M)
    window.shows(lambda seen: abs(card_width_px(seen) - true_px * diagonal_m / (diagonal_m + 0.0254)) < 1.5)
    window.press(*["Left"] * 20, "Return", "Return")
    window.shows(lambda seen: patch(seen, (40, 230, 255)).any())
    window.press("Return")
    window.shows(lambda seen: not patch(seen, (118, 126, 134))[-60:].any())
    window.press("Return")
    window.ends_with(0)

    profile = tomllib.loads((oriel.folder / "desk.toml").read_text())
    assert profile["screen"]["size_m"] == pytest.approx(MONITOR_M, abs=0.002)
    assert profile["camera"]["fov_deg"] == pytest.approx(70, abs=2.5)
    assert profile["camera"]["tilt_deg"] == pytest.approx(0, abs=1)


def test_a_panorama_is_dragged_round_and_leant_into_and_a_key_renders_what_was_seen(oriel, start):
    write_room(oriel.folder / "room.png", *trace(sphere_rays(1024)))
    room = ("room.png", "--projection", "equirect", "--depth-kind", "distance")
    window = start("view", *room, *LIGHT_WORK, "--look", "150,0", "--track", "mouse")

    def from_the_centre(look):
        truth = trace(view_rays((480, 270), look))[0]
        return lambda seen: mismatch(seen[:220], truth[:220]) < 0.02

    window.shows(from_the_centre((150, 0)))
    # A pixel at the middle of the window is 1/240 of a radian.
    window.point_at(0.5, 0.5)
    window.xdotool(
        "mousedown", 1, "sleep", 0.3, "mousemove_relative", "--", -200, -50, "sleep", 0.3, "mouseup", 1
    )
    window.press("Home")
    turned = from_the_centre((150 + np.degrees(200 / 240), -np.degrees(50 / 240)))
    window.shows(turned)

    window.point_at(0.95, 0.5)
    window.shows(lambda seen: not turned(seen))
    window.shows(lambda seen: window.xdotool("sleep", 0.5) or (window.picture() == seen)[:220].all())
    window.press("k")
    window.says("saved the key")
    oriel("render", *room, "--path", "oriel-001.toml", "--size", "480x270", "-o", "key.png")
    keyed = np.asarray(Image.open(oriel.folder / "key.png").convert("RGB"))
    window.shows(lambda seen: mismatch(seen[:220], keyed[:220]) < 0.01)
    quit_cleanly(window)


def test_calibration_that_is_left_saves_nothing(oriel, start):
    window = start("calibrate", "--track", "97", "-o", "desk.toml")
    window.press("Escape")
    window.ends_with(1)
    assert not (oriel.folder / "desk.toml").exists()


def test_what_cannot_be_shown_gets_one_clear_message(oriel):
    assert "no display" in oriel.refuses("view", "--track", "mouse")
    assert "missing.jpg" in oriel.refuses("view", "missing.jpg", "--track", "mouse")
    assert "missing.mp4" in oriel.refuses("view", "--track", "missing.mp4")
    assert "--size" in oriel.refuses("view", "--size", "99999x10", status=2)
    assert ".toml" in oriel.refuses("calibrate", "-o", "a.png", status=2)
