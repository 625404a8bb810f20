"""Shows, kiosks, screens in a room and other programs, judged by what is on the screen."""

import base64
import json
import os
import socket
import struct
from collections.abc import Iterator

import numpy as np
import pytest
from cards import CARD, HEADER, centre_of, write_card_photo, write_trace
from desktop import MONITOR_M, PIXELS, Window, x_display
from faces import Head, about, write_face_video
from films import COLOUR, DEPTH, film
from PIL import Image
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import build_msg
from pythonosc.udp_client import SimpleUDPClient
from tiled_room import mismatch, sphere_rays, trace, view_rays, write_room
from windows import PHOTO, WIDTHS_PER_M, offset, patch, seen_from

SIZE = (240, 135)
GLASS_M = MONITOR_M * SIZE / PIXELS
LIGHT = ("--fps", 10, "--render-scale", 1, "--backend", "cpu")
SMALL = ("--kiosk", "--size", "{}x{}".format(*SIZE), *LIGHT)
STILL = ("--track", "mouse", "--wander", 0)
BLUE, GREY, WHITE = (30, 30, 140), (150, 150, 150), (255, 255, 255)
RED, GREEN = (255, 0, 0), (0, 255, 0)


@pytest.fixture
def listener() -> Iterator[socket.socket]:
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(90)
        yield udp


def port_of(window: Window, words: str = "listening for OSC at 127.0.0.1:") -> int:
    window.says(words)
    return int(window.log.read_text().split(words)[1].split()[0])


def hears(udp: socket.socket, address: str, *values: object) -> None:
    for _ in range(5000):
        message = OscMessage(udp.recv(1000))
        if message.address == address and message.params == pytest.approx(list(values), abs=1e-3):
            return
    pytest.fail(f"{address} was never {values}")


def mostly(colour: object, within: int = 8):
    return lambda seen: np.abs(np.median(seen, (0, 1)) - colour).max() < within


def stop(window: Window) -> None:
    window.process.terminate()
    window.ends_with(0)


def write_shapes(path, *shapes: tuple[tuple[int, int, int], list]) -> None:
    """Each is a colour and a strip of unlit triangles."""
    gltf = {key: [] for key in ("nodes", "meshes", "materials", "buffers", "bufferViews", "accessors")}
    for i, (colour, corners) in enumerate(shapes):
        data = np.array(corners, "<f4").tobytes()
        paint = {"pbrMetallicRoughness": {"baseColorFactor": [*np.divide(colour, 255), 1]}}
        gltf["nodes"].append({"mesh": i})
        gltf["meshes"].append({"primitives": [{"attributes": {"POSITION": i}, "mode": 5, "material": i}]})
        gltf["materials"].append({**paint, "doubleSided": True, "extensions": {"KHR_materials_unlit": {}}})
        uri = "data:;base64," + base64.b64encode(data).decode()
        gltf["buffers"].append({"uri": uri, "byteLength": len(data)})
        gltf["bufferViews"].append({"buffer": i, "byteLength": len(data)})
        gltf["accessors"].append(
            {"bufferView": i, "componentType": 5126, "count": len(corners), "type": "VEC3"}
        )
    path.write_text(json.dumps({"asset": {"version": "2.0"}, **gltf}))


def on_glass_m(picture: np.ndarray, colour: tuple[int, int, int]) -> np.ndarray:
    """Of each pixel of that colour: right and up from the centre."""
    rows, columns = np.nonzero(patch(picture, colour))
    return ((np.c_[columns, rows] + 0.5) / SIZE - 0.5) * [1, -1] * GLASS_M


def test_a_show_goes_round_with_dissolves_and_skips_a_bad_item(oriel, start):
    write_card_photo(oriel.folder / "b.png", wall=GREY)
    (oriel.folder / "bad.jpg").write_text("not a picture")
    (oriel.folder / "show.toml").write_text("""version = 1
        duration = 1.5
        transition_duration = 1
        fps = 25
        turn = 10
        shot = [
          { input = "a.png" },
          { input = "bad.jpg" },
          { input = "b.png" },
          { input = "a.png", fog = 1, fog_colour = "ffff00", transition = "depth" },
        ]""")
    window = start("view", "show.toml", *SMALL, *STILL)
    for colour in (BLUE, GREY, (255, 255, 0), BLUE):
        window.shows(mostly(colour, within=40))
    # Half way, the wall is neither's colour, and the card that they share is whole.
    between = window.shows(mostly(np.mean([BLUE, GREY], 0), within=30))
    assert patch(between, CARD[0]).mean() > 0.03
    window.says("warning: skipped item 2: show.toml, line 8: bad.jpg: ")
    window.says("have no effect in a window: fps")
    stop(window)
    assert window.log.read_text().count("warning: ") == window.log.read_text().count("warning: skipped")


@pytest.mark.no_sanitizer
def test_a_folder_plays_every_kind_and_another_window_keeps_in_step(oriel, start):
    folder = oriel.folder / "works"
    folder.mkdir()
    write_card_photo(folder / "1.png", wall=GREY)
    film(folder / "2.mp4", COLOUR)
    film(folder / "2_depth.mp4", DEPTH)
    write_shapes(folder / "10.gltf", (GREEN, [(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]))
    (folder / "notes.txt").write_text("not an item")
    held = ("works", *SMALL, *STILL, "--hold", "--transition", "cut", "--osc", 0)
    with x_display() as second:
        follower = start("view", *held, on=second)
        leader = start("view", *held, "--osc-out", port_of(follower))
        remote = SimpleUDPClient("127.0.0.1", port_of(leader))
        for holds in (
            mostly(GREY),
            mostly((30, 40, 120)),
            lambda seen: patch(seen, GREEN).any(),
            mostly(GREY),
        ):
            for window in (leader, follower):
                window.shows(holds)
            remote.send_message("/oriel/next", [])
        for window in (leader, follower):
            stop(window)
            assert "warning" not in window.log.read_text()


@pytest.mark.no_sanitizer
def test_a_title_stands_where_it_was_put(oriel, start):
    Image.new("RGB", (8, 8), WHITE).save(oriel.folder / "logo.png")
    logo = ("--overlay", "picture=logo.png at=0.8,0.15 size=0.1 distance=0.8")
    window = start("view", *PHOTO, *SMALL, *STILL, *logo)
    window.shows(lambda seen: np.abs(centre_of(patch(seen, WHITE)) - [0.8, 0.15]).max() < 0.01)
    stop(window)


@pytest.mark.no_sanitizer
def test_with_nobody_there_it_wanders_and_then_glides_to_a_face(oriel, start):
    visitor = [Head((0.12, -0.09, 0.55))]
    write_face_video(oriel.folder / "face.y4m", [[]] * 20 + [visitor] * 16, (400, 300), fps=4)
    seat = ("--track", "face.y4m", "--camera-offset", "0,0,0", "--viewer-eye", "centre", "--wander-after", 0)
    window = start("view", *PHOTO, *SMALL, *seat)
    # On its way to the visitor and back, the eye is never to the left.
    window.shows(lambda seen: offset(seen)[0] / WIDTHS_PER_M < -0.02)
    # It is seen on the way, lower than any wandering goes, and then at the face.
    window.shows(lambda seen: -0.075 < offset(seen)[1] / WIDTHS_PER_M < -0.042)
    window.shows(seen_from(0.12, -0.09, within_m=0.012))
    stop(window)


@pytest.mark.no_sanitizer
def test_a_kiosk_fills_the_monitor_shows_no_words_and_ignores_the_keys(oriel, start):
    window = start("view", *PHOTO, "--kiosk", "--track", 97, "--wander", 0, "--fog-colour", "ffffff", *LIGHT)
    window.says("the mouse moves the eye")
    window.says("warning: --fog-colour")
    clean = window.shows(mostly(BLUE))
    assert window.box() == (0, 0, *PIXELS)
    assert patch(clean[-100:], BLUE).all()
    window.press("p", "t", "3", "a", "n", "s", "k", "f", "Escape", "Right", "q")
    # What is drawn for a later move of the mouse shows that the keys were passed over.
    window.point_at(0.75, 0.5)
    window.shows(lambda seen: offset(seen)[0] - offset(clean)[0] > 0.03)
    window.point_at(0.5, 0.5)
    window.shows(lambda seen: seen.shape == clean.shape and mismatch(seen, clean) < 0.002)
    window.xdotool("keydown", "ctrl+shift", "sleep", 0.3, "key", "q")
    try:
        window.ends_with(0)
    finally:
        window.xdotool("keyup", "ctrl+shift")
    assert not list(oriel.folder.glob("oriel-*"))


@pytest.mark.no_sanitizer
def test_a_kiosk_fills_the_monitor_with_the_renderer_that_sdl_chooses(oriel, start):
    del oriel.env["SDL_RENDER_DRIVER"], oriel.env["SDL_FRAMEBUFFER_ACCELERATION"]
    window = start("view", *PHOTO, "--kiosk", *STILL, *LIGHT)
    window.says("showing")
    window.shows(mostly(BLUE))
    assert window.box() == (0, 0, *PIXELS)
    stop(window)


@pytest.mark.no_sanitizer
def test_full_screen_comes_and_goes_with_no_window_manager(start):
    window = start("view", *PHOTO, *SMALL[1:], "--track", "mouse", "--full-screen")
    for key, size in (("f", SIZE), ("F11", PIXELS), ("Escape", SIZE)):
        window.shows(lambda seen, size=size: seen.shape[1::-1] != size and mostly(BLUE)(seen))
        window.press(key)
        window.shows(lambda seen, size=size: seen.shape[1::-1] == size and mostly(BLUE)(seen))
    stop(window)


@pytest.mark.no_sanitizer
def test_the_monitor_is_chosen_from_those_that_there_are(oriel, start):
    # Xvfb lays its screens on each other, so only their sizes tell them apart.
    with x_display((200, 300)) as display:
        window = start("view", *PHOTO, "--kiosk", *LIGHT, *STILL, "--monitor", 2, on=display)
        window.shows(lambda seen: seen.shape[:2] == (300, 200) and patch(seen[[0, -1]], BLUE).all())
        stop(window)
        assert "200x300" in oriel.refuses("view", "--track", "mouse", "--monitor", 3)


@pytest.mark.no_sanitizer
def test_a_model_stands_upright_on_a_table(oriel, start):
    def card(low: float, high: float) -> list:
        return [(-0.2, low, 0), (0.2, low, 0), (-0.2, high, 0), (0.2, high, 0)]

    write_shapes(oriel.folder / "post.gltf", (RED, card(0, 0.5)), (GREEN, card(0.5, 1)))
    window = start("view", "post.gltf", *SMALL, *STILL, "--screen-pose", "table", "--osc", 0)
    remote = SimpleUDPClient("127.0.0.1", port_of(window))

    def is_upright_from(eye_m: np.ndarray, picture: np.ndarray) -> bool:
        """A post on the glass lies straight away from the eye, as its shadow would from a lamp there."""
        remote.send_message("/oriel/eye", eye_m.tolist())
        low, high = (on_glass_m(picture, colour) for colour in (RED, GREEN))
        if len(low) == 0 or len(high) == 0:
            return False
        along, away = high.mean(0) - low.mean(0), low.mean(0) - [eye_m[0], -eye_m[2]]
        return np.dot(along, away) / np.linalg.norm(along) / np.linalg.norm(away) > np.cos(np.radians(3))

    feet_m = []
    for eye_m in np.array([[0.15, 0.3, 0.3], [-0.2, 0.35, 0.3]]):
        low = on_glass_m(window.shows(lambda seen, eye_m=eye_m: is_upright_from(eye_m, seen)), RED)
        feet_m.append(low[low[:, 1] == low[:, 1].min()].mean(0))
    # What touches the glass stays where it is.
    assert feet_m[0] == pytest.approx(feet_m[1], abs=0.001)
    stop(window)


def corner_windows(start, second: str, *scene: object) -> list[tuple[Window, np.ndarray, np.ndarray]]:
    """Two that meet at the room's origin, and are fed by one tracker. With each one's centre and right."""
    walls = []
    for side, on in ((-1, {}), (1, {"on": second})):
        right = np.array([1, 0, side]) / np.sqrt(2)
        centre_m = side * right * GLASS_M[0] / 2
        pose = "--screen-pose={},{},{},{},0".format(*centre_m, 45 * side)
        walls.append((start("view", *scene, *SMALL, *STILL, pose, "--osc", 0, **on), centre_m, right))
    outs = [f"--osc-out={port_of(window)}" for window, _, _ in walls]
    start("track", "seat.csv", *outs)
    return walls


@pytest.mark.no_sanitizer
def test_a_line_runs_straight_across_a_corner(oriel, start):
    eye_m = np.array([0.06, 0.05, 0.4])
    write_trace(oriel.folder / "seat.csv", [(time_s, *eye_m) for time_s in (0, 600)])
    ends_m = np.array([[-0.4, -0.09, -0.25], [0.4, 0.05, -0.1]])
    write_shapes(
        oriel.folder / "line.gltf", (RED, [np.add(end, [0, up, 0]) for end in ends_m for up in (-1e-3, 1e-3)])
    )
    # All of a straight line's picture lies in the plane through it and the eye.
    normal = np.cross(*(ends_m - eye_m))
    normal /= np.linalg.norm(normal)

    def is_in_plane(picture: np.ndarray, centre_m: np.ndarray, right: np.ndarray) -> bool:
        seen_m = on_glass_m(picture, RED)
        in_room_m = centre_m + seen_m[:, :1] * right + seen_m[:, 1:] * [0, 1, 0]
        crosses_it_all = len(set(seen_m[:, 0])) == SIZE[0]
        return crosses_it_all and np.abs((in_room_m - eye_m) @ normal).max() < 0.001

    with x_display() as second:
        edges = []
        for window, *glass in corner_windows(start, second, "line.gltf", "--place", "as-is"):
            picture = window.shows(lambda seen, glass=glass: is_in_plane(seen, *glass))
            edges.append(centre_of(patch(picture[:, [0 if edges else -1]], RED))[1] * SIZE[1])
            stop(window)
    assert edges[0] == pytest.approx(edges[1], abs=1)


@pytest.mark.no_sanitizer
def test_a_panorama_joins_across_a_corner(oriel, start):
    eye_m = np.array([0.05, 0.02, 0.2])
    write_trace(oriel.folder / "seat.csv", [(time_s, *eye_m) for time_s in (0, 600)])
    write_room(oriel.folder / "room.png", *trace(sphere_rays(1024)))
    room = ("room.png", "--projection", "equirect", "--depth-kind", "distance", "--viewing-distance", 0.2)
    across, up = ((np.indices(SIZE[::-1])[::-1].T + 0.5) / SIZE - 0.5).T[..., None] * [[[[1]]], [[[-1]]]]
    with x_display() as second:
        for window, centre_m, right in corner_windows(start, second, *room, "--look", "10,-10"):
            rays = centre_m + across * GLASS_M[0] * right + up * GLASS_M[1] * [0, 1, 0] - eye_m
            rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
            turn = about(2, 0, np.radians(-10)) @ about(1, 2, np.radians(-10))
            truth = trace(rays @ turn.T, turn @ (eye_m - [0, 0, 0.2]))[0]
            window.shows(lambda seen, truth=truth: mismatch(seen, truth) < 0.03)
            stop(window)


@pytest.mark.no_sanitizer
def test_opentracks_angles_turn_a_panorama(oriel, start):
    write_room(oriel.folder / "room.png", *trace(sphere_rays(512)))
    room = ("room.png", "--projection", "equirect", "--depth-kind", "distance", "--viewer-eye", "centre")
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    window = start("view", *room, *SMALL, "--track", f"opentrack:{port}", "--head-turn", 2)
    truth = trace(view_rays(SIZE, (40, -20)))[0]
    packet = struct.pack("<6d", 0, 0, 0, 20, -10, 0)
    window.says("showing")
    with socket.socket(type=socket.SOCK_DGRAM) as tracker:
        window.shows(
            lambda seen: tracker.sendto(packet, ("127.0.0.1", port)) and mismatch(seen, truth) < 0.04
        )
    stop(window)


def test_another_library_drives_the_window_and_hears_it(oriel, start, listener):
    write_card_photo(oriel.folder / "b.png", wall=GREY)
    write_card_photo(oriel.folder / "private.png", wall=WHITE)
    link = ("--osc", 0, "--osc-out", listener.getsockname()[1], "--hold")
    window = start("view", *PHOTO, "b.png", *SMALL, *STILL, *link)
    address = ("127.0.0.1", port_of(window))
    remote = SimpleUDPClient(*address)
    hears(listener, "/oriel/present", 0)
    hears(listener, "/oriel/showing", 1, "a.png")

    good = build_msg("/oriel/eye", [-0.1, 0.0, 0.5]).dgram
    for packet in (
        b"",
        b"hello",
        good[:-4],
        good[:-1],
        b"#bundle\0" + b"\xff" * 60_000,
        good[:-4] + b"\x7f\xc0\0\0",
    ):
        listener.sendto(packet, address)
    remote.send_message("/oriel/scene", "private.png")
    remote.send_message("/oriel/fog", "thick")
    window.says("OSC: dropped /oriel/fog: thick is not a number")
    window.says("OSC: dropped /oriel/scene: private.png is neither")
    window.shows(seen_from(0, 0))

    def follows(picture: np.ndarray) -> bool:
        remote.send_message("/oriel/eye", [0.1, -0.05, 0.55])
        return seen_from(0.1, -0.05, within_m=0.012)(picture)

    window.shows(follows)
    hears(listener, "/oriel/present", 1)
    hears(listener, "/oriel/eye", 0.1, -0.05, 0.55)

    bundle = OscBundleBuilder(IMMEDIATELY)
    for message in (("/oriel/scene", 2), ("/oriel/present", False), ("/oriel/saturation", 0.0)):
        bundle.add_content(build_msg(*message))
    remote.send(bundle.build())
    hears(listener, "/oriel/showing", 2, "b.png")
    hears(listener, "/oriel/present", 0)
    window.shows(lambda seen: mostly(GREY)(seen) and np.ptp(seen, axis=-1).max() < 3)
    stop(window)
    assert "showing private" not in window.log.read_text()


def test_a_tracker_says_over_osc_who_is_there(oriel, listener):
    (oriel.folder / "in.csv").write_text(
        f"{HEADER}0,1,0.07,0,0.5,0.13,0,0.5,1,1\n0.1,0,0,0,0,0,0,0,0,0\n0.2,0,0,0,0,0,0,0,0,0\n"
    )
    oriel("track", "in.csv", "--osc-out", listener.getsockname()[1])
    hears(listener, "/oriel/present", 1)
    hears(listener, "/oriel/eye", 0.1, 0, 0.5)
    hears(listener, "/oriel/present", 0)


@pytest.mark.no_sanitizer
def test_frames_go_to_a_pipe_whose_reader_may_stall_or_leave(oriel, start):
    reader, writer = os.pipe()
    window = start(
        "view", *PHOTO, *SMALL, *STILL, "--render-scale", 0.5, "--osc", 0, "-o", "-", stdout=writer
    )
    os.close(writer)
    remote = SimpleUDPClient("127.0.0.1", port_of(window))
    with os.fdopen(reader, "rb") as pipe:
        assert pipe.readline().startswith(b"YUV4MPEG2 W240 H134 F10:1")
        # Nothing is read meanwhile.
        window.shows(lambda seen: remote.send_message("/oriel/eye/x", 0.1) or seen_from(0.1, 0, 0.015)(seen))
        remote.send_message("/oriel/saturation", 0)
        window.shows(lambda seen: np.ptp(seen, axis=-1).max() < 3)

        def next_is_what_is_shown() -> bool:
            remote.send_message("/oriel/eye/x", 0.1)
            assert pipe.readline() == b"FRAME\n"
            luma = np.frombuffer(pipe.read(240 * 134 * 3 // 2), np.uint8)[: 240 * 134].reshape(134, 240)
            return (np.abs((luma - 16.0) * 255 / 219 - window.picture()[:134, :, 1]) > 20).mean() < 0.01

        window.wait_for(next_is_what_is_shown)
    window.says("no more frames are sent")
    stop(window)
    assert "pipe" in oriel.refuses("view", "-o", "take.mp4", status=2)


@pytest.mark.no_sanitizer
def test_from_far_off_a_photo_follows_a_longer_walk(oriel, start):
    window = start("view", *PHOTO, *SMALL, *STILL, "--viewing-distance", 2, "--osc", 0)
    remote = SimpleUDPClient("127.0.0.1", port_of(window))
    for x_m in (0.25, 0.5):
        seen_there = seen_from(x_m * 0.55 / 2, 0, within_m=0.012)
        window.shows(
            lambda seen, x_m=x_m, holds=seen_there: remote.send_message("/oriel/eye/x", x_m) or holds(seen)
        )
    stop(window)


@pytest.mark.usefixtures("no_desktop")
def test_mistakes_are_named_before_a_window_opens(oriel, listener):
    (oriel.folder / "empty").mkdir()
    (oriel.folder / "show.toml").write_text('version = 1\nosc = "0.0.0.0:9000"\n[[shot]]\ninput = "a.png"')
    assert "empty" in oriel.refuses("view", "empty")
    assert "give --osc on the command line" in oriel.refuses("view", "show.toml")
    assert "metres and degrees" in oriel.refuses("view", "--screen-pose", "flat", status=2)
    assert "OSC" in oriel.refuses("view", "--osc", listener.getsockname()[1])
    (oriel.folder / "show.toml").write_text(
        'version = 1\n[[shot]]\ninput = "builtin:box"\n[[shot]]\ninput = "fax.glb"'
    )
    in_centimetres = ("--screen", "53x30", "--screen-pose", "-18.7,0,18.7,-45,0")
    said = oriel.attempt("view", "show.toml", *in_centimetres, "--track", "mouse").stderr
    assert "fax.glb" in said
    assert said.count("lengths are in metres") == 2
