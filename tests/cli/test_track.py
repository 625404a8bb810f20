"""`oriel track` on films of a drawn head, whose true place is known, and on opentrack's packets."""

import signal
import socket
import struct
import subprocess
import time

import numpy as np
import pytest
from faces import Head, about, write_face_video

SMALL = (400, 300)
HEADER = "time_s,found,left_x,left_y,left_z,right_x,right_y,right_z,left_open,right_open"


def rows_in(path):
    assert path.read_text().splitlines()[0] == HEADER
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def track(oriel, frames, *options, fps=5, fov_deg=60):
    """Returns whether the viewer was found, both eyes' places, and how open they are."""
    write_face_video(oriel.folder / "in.y4m", frames, SMALL, fps, fov_deg)
    oriel("track", "in.y4m", "--camera-offset", "0,0,0", "--camera-fov", fov_deg, "-o", "out.csv", *options)
    rows = rows_in(oriel.folder / "out.csv")
    np.testing.assert_allclose(rows[:, 0], np.arange(len(frames)) / fps, atol=1e-6)
    return rows[:, 1] == 1, rows[:, 2:8].reshape(-1, 2, 3), rows[:, 8:]


def error_share(eyes, heads):
    """The worse eye's error, as a share of its distance."""
    true = np.array([head.eyes_m() for head in heads])
    return (np.linalg.norm(eyes - true, axis=2) / np.linalg.norm(true, axis=2)).max(axis=1)


def test_both_eyes_are_placed_all_over_a_wide_view(oriel):
    places = [(0, 0, 0.45), (0.2, 0, 0.45), (-0.2, 0.1, 0.5), (0, -0.08, 0.3), (0.1, 0.1, 0.7)]
    heads = [Head(place, roll_deg=6 * i) for i, place in enumerate(places)]
    found, eyes, _ = track(oriel, heads, fps=1, fov_deg=75)
    assert found.all()
    assert error_share(eyes, heads).max() < 0.04


def test_the_eyes_stay_put_as_the_head_turns_glances_and_blinks(oriel):
    turns = [Head(yaw_deg=yaw) for yaw in (12, 24, 35, 15, -15, -35, -15)]
    nods = [Head(pitch_deg=pitch) for pitch in (20, 0, -20)]
    heads = [Head()] * 4 + turns + nods + [Head(), Head(gaze_mm=(4, 0)), Head(shut="both"), Head(shut="left")]
    found, eyes, opened = track(oriel, heads)
    assert found.all()
    # Going by the pupils' spacing alone, a turn of 35 degrees would be 22% out.
    assert error_share(eyes, heads).max() < 0.04
    assert np.ptp(eyes[-4:].mean(axis=1), axis=0)[:2].max() < 0.003
    np.testing.assert_array_equal(opened[-3:] > 0.5, [[1, 1], [0, 0], [0, 1]])


def test_a_distant_viewer_is_found(oriel):
    head = Head((-0.3, 0.1, 1.8))
    found, eyes, _ = track(oriel, [head] * 16, fps=30)
    assert found[-1]
    assert error_share(eyes[-1:], [head]) < 0.08


def test_the_camera_may_stand_anywhere_at_any_angle(oriel):
    head = Head((0.05, 0.02, 0.5))
    write_face_video(oriel.folder / "upright.y4m", [head], (400, 400))
    # A camera that is turned clockwise as the viewer sees it shows the viewer turned clockwise.
    turn = ["ffmpeg", "-v", "error", "-i", "upright.y4m", "-vf", "transpose=clock", "in.y4m"]
    subprocess.run(turn, cwd=oriel.folder, check=True)
    angles = ("--camera-tilt", 20, "--camera-pan", -30, "--camera-roll", 90)
    oriel("track", "in.y4m", "--camera-offset", "0.3,-0.2,0.05", *angles, "-o", "out.csv")
    true = head.eyes_m() @ (about(2, 0, np.radians(-30)) @ about(2, 1, np.radians(20))).T + [0.3, -0.2, 0.05]
    np.testing.assert_allclose(rows_in(oriel.folder / "out.csv")[0, 2:8], true.ravel(), atol=0.015)


def test_the_pupil_distance_sets_the_scale_and_auto_ignores_the_profile(oriel):
    profile = oriel.folder / oriel.env["XDG_CONFIG_HOME"] / "oriel/profile.toml"
    profile.parent.mkdir(parents=True)
    profile.write_text("version = 1\n[viewer]\nipd_mm = 150\n")
    _, eyes, _ = track(oriel, [Head()])
    np.testing.assert_allclose(eyes[0], Head().eyes_m() * 150 / 64, atol=0.03)
    _, eyes, _ = track(oriel, [Head()] * 3, "--ipd", "auto")
    spacing = np.linalg.norm(eyes[-1, 1] - eyes[-1, 0])
    assert spacing == pytest.approx(0.064, rel=0.1)
    assert abs(spacing - 0.064) > 1e-4, "that is the default, not a measurement"


def test_it_stays_with_one_of_two_until_that_one_has_left(oriel):
    viewer, other = Head((0.17, 0, 0.6)), Head((-0.13, 0, 0.45))
    frames = [[viewer]] + [[viewer, other]] * 4 + [[other]] * 4 + [[viewer, other]] * 2 + [[other]] * 13
    found, eyes, _ = track(oriel, frames)
    who = "".join("-" if not f else "v" if x > 0 else "o" for f, x in zip(found, eyes[:, 0, 0], strict=True))
    assert who.startswith("vvvvv----vv---------")
    assert who.endswith("ooo")


def test_a_film_with_no_one_in_it_says_so(oriel):
    write_face_video(oriel.folder / "in.y4m", [[]] * 2, SMALL)
    assert "no face was found" in oriel("track", "in.y4m", "-o", "out.csv").stderr
    np.testing.assert_array_equal(rows_in(oriel.folder / "out.csv")[:, 1:], np.zeros((2, 9)))


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as ours:
        ours.bind(("127.0.0.1", 0))
        ours.settimeout(60)
        yield ours


def test_every_opentrack_address_gets_the_pose(oriel, udp):
    (oriel.folder / "in.csv").write_text(f"{HEADER}\n0,1,0.07,0,0.55,0.13,0,0.55,1,1\n")
    with socket.socket(type=socket.SOCK_DGRAM) as second:
        second.bind(("127.0.0.1", 0))
        second.settimeout(60)
        oriel("track", "in.csv", *(f"--opentrack-out={each.getsockname()[1]}" for each in (udp, second)))
        for each in (udp, second):
            assert abs(struct.unpack("<6d", each.recv(100))[0]) == pytest.approx(10, abs=1e-3)


def test_ctrl_c_keeps_a_live_recording_without_its_bad_packets(oriel, udp):
    with oriel.start("track", "opentrack:0", "-o", "out.csv", "--opentrack-out", udp.getsockname()[1]) as run:
        try:
            host, port = run.stderr.readline().split(";")[0].split()[-1].split(":")
            assert host == "127.0.0.1"
            good = struct.pack("<6d", 10, 5, -15, 30, 0, 0)
            for packet in (good[:47], b"", struct.pack("<6d", 1, np.nan, 1, 0, 0, 0), good):
                udp.sendto(packet, (host, int(port)))
                time.sleep(0.02)
            assert struct.unpack("<6d", udp.recv(100)) == pytest.approx([10, 5, -15, 0, 0, 0], abs=1e-4)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 0
        finally:
            run.kill()
    rows = rows_in(oriel.folder / "out.csv")
    np.testing.assert_allclose(rows[rows[:, 1] == 1], [[0, 1, -0.132, 0.05, 0.4, -0.068, 0.05, 0.4, 1, 1]])


@pytest.mark.parametrize(
    ("packet", "fault"),
    [
        (struct.pack("<6f", 1, 2, 3, 0, 0, 0), "packets of 24 bytes"),
        (struct.pack(">6d", 1, 2, 3, 0, 0, 0), "no place"),
    ],
    ids=["floats", "big-endian"],
)
def test_packets_of_another_form_are_named(oriel, udp, packet, fault):
    with oriel.start("track", "opentrack:0", "-o", "out.csv") as run:
        try:
            host, port = run.stderr.readline().split(";")[0].split()[-1].split(":")
            udp.sendto(packet, (host, int(port)))
            assert fault in run.stderr.readline()
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 1
            assert fault in run.stderr.readline()
        finally:
            run.kill()


def test_ctrl_c_on_a_file_leaves_the_earlier_output(oriel, udp):
    (oriel.folder / "in.csv").write_text(f"{HEADER}\n0,1,0,0,1,0,0,1,1,1\n999,1,0,0,1,0,0,1,1,1\n")
    (oriel.folder / "out.csv").write_text("earlier")
    with oriel.start("track", "in.csv", "-o", "out.csv", "--opentrack-out", udp.getsockname()[1]) as run:
        try:
            udp.recv(100)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 1
        finally:
            run.kill()
    assert (oriel.folder / "out.csv").read_text() == "earlier"
    assert len(list(oriel.folder.iterdir())) == 2


def test_duration_ends_a_recording_and_a_silent_input(oriel):
    write_face_video(oriel.folder / "in.y4m", [[]] * 9, (64, 48), fps=10)
    oriel("track", "in.y4m", "-o", "out.csv", "--duration", 0.25)
    assert len(rows_in(oriel.folder / "out.csv")) == 3
    assert "sent nothing" in oriel.refuses("track", "opentrack:0", "-o", "none.csv", "--duration", 0.1)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("gone.mp4 -o out.csv", 1, "gone.mp4: no such file"),
        ("text.mp4 -o out.csv", 1, "text.mp4: is damaged or not a video"),
        ("in.y4m -o out.csv --profile text.mp4", 1, "text.mp4, line 1: is not TOML"),
        ("in.y4m -o nowhere/out.csv", 1, "cannot be written"),
        ("in.y4m", 2, "give -o"),
        ("in.y4m -o in.y4m", 2, "end it in .csv"),
        ("in.csv -o in.csv", 2, "is also an input"),
        ("in.y4m -o out.csv --ipd 0.064", 2, "from 30 to 150 millimetres"),
        ("in.y4m -o out.csv --camera-offset 0,150,0", 2, "give it in metres"),
        ("opentrack:port -o out.csv", 2, "give PORT or HOST:PORT"),
    ],
)
def test_bad_input_gets_one_message(oriel, arguments, status, cause):
    write_face_video(oriel.folder / "in.y4m", [[]], (64, 48))
    (oriel.folder / "text.mp4").write_text("not a film")
    (oriel.folder / "in.csv").write_text(f"{HEADER}\n0,0\n")
    assert cause in oriel.refuses("track", *arguments.split(), status=status)


def test_without_the_models_it_says_why(oriel):
    write_face_video(oriel.folder / "in.y4m", [[]], (64, 48))
    oriel.env["ORIEL_FACE_MODEL_DIR"] = "elsewhere"
    assert "-DORIEL_FACE_MODELS=ON" in oriel.refuses("track", "in.y4m", "-o", "out.csv")
    assert "faces cannot be tracked" in oriel("doctor").stdout
