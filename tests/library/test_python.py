"""The Python package: the command line's pictures, from files and from arrays of any layout."""

import ast
import gc
import os
import re
import signal
import threading
import time
import tomllib
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import oriel
import pytest
from cards import HEIGHT, WIDTH, marks, write_card_photo
from faces import Head, photograph, write_face_video
from fake_models import depth_model
from oriel import _core
from PIL import Image

from .built import PROGRAM, ROOT, blocks, frames_of, run


@pytest.fixture
def arrays(folder) -> tuple[np.ndarray, np.ndarray]:
    write_card_photo(folder / "photo.png")
    return np.array(Image.open("photo.png")), np.load("photo_depth.npy")


@pytest.fixture
def scene(arrays) -> oriel.Scene:
    return oriel.prepare(oriel.load(*arrays), size=(64, 36), backend="cpu")


def still(photo: oriel.Photo, **options) -> np.ndarray:
    return oriel.prepare(photo, eye_m=(0.05, 0, 0), backend="cpu", **options).render()


def test_the_manuals_examples_run(folder):
    write_card_photo(folder / "photo.jpg")
    names = {
        "camera": [(i / 30, photograph([Head(place_m=(0.1, 0, 0.55))], (320, 240), 60)) for i in range(2)]
    }
    for block in blocks("python.md", "python"):
        exec(block, names)
    assert len(frames_of("clip.mp4")) == 150
    assert len(frames_of("own.mp4")) == 30
    assert Image.open("still.png").size == (640, 360)
    assert Image.open("loop.gif").size == (320, 180)
    assert names["eyes"].right_m[0] == pytest.approx(0.132, abs=0.01)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"motion": "dolly-zoom", "intensity": 2}, "--motion dolly-zoom --intensity 2"),
        ({"method": "splat", "focus_m": 3, "zoom": 1.2}, "--method splat --focus 3 --zoom 1.2"),
        (
            {"eye_m": (0.1, 0, -0.1), "look_deg": (2, 1, 3), "fill": "smooth"},
            "--eye 0.1,0,-0.1 --look 2,1,3 --fill smooth",
        ),
        (
            {
                "effects": oriel.Effects(
                    fog=0.5, fog_colour=(1, 2, 3), motion_blur=2, exposure_stops=1, supersample=2
                )
            },
            "--fog 0.5 --fog-colour 010203 --motion-blur 2 --exposure 1 --supersample 2",
        ),
    ],
)
def test_a_frame_is_the_command_lines(arrays, options, words):
    common = "render photo.png --near 2 --fov 50 --size 200x100 --time 1 --backend cpu -o command.png"
    run(PROGRAM, *common.split(), *words.split())
    photo = oriel.load("photo.png", near_m=2, fov_deg=50)
    frame = oriel.prepare(photo, size=(200, 100), backend="cpu", **options).render(1)
    assert np.array_equal(frame[..., :3], Image.open("command.png"))


def test_arrays_of_any_layout_give_what_files_do(arrays):
    colour, depth = arrays
    expected = still(oriel.load(Path("photo.png"), "photo_depth.npy"))
    with_alpha = np.dstack([colour, np.zeros_like(colour[..., 0])])
    unaligned = np.frombuffer(b"x" + with_alpha.tobytes(), np.uint8, offset=1).reshape(with_alpha.shape)
    for picture, values in [
        (colour, depth),
        ("photo.png", depth.astype(">f8")),
        (Image.fromarray(colour), depth[..., np.newaxis]),
        (with_alpha, depth.astype(bool)),
        (unaligned, depth.astype(np.uint16)),
        (np.asfortranarray(with_alpha), np.asfortranarray(depth)),
        (colour[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1], depth.repeat(2, 1)[:, ::2]),
    ]:
        assert np.array_equal(still(oriel.load(picture, values)), expected)
    smaller = [still(oriel.load(each, depth), size=(107, 60)).astype(int) for each in ("photo.png", colour)]
    assert np.abs(smaller[0] - smaller[1]).mean() < 0.5


def test_a_model_estimates_the_depth_of_an_array_as_of_a_file(arrays):
    onnx.save(depth_model(), "model.onnx")
    of_file, of_array = (
        oriel.load(each, depth_model="model.onnx").inverse_depth for each in ("photo.png", arrays[0])
    )
    assert of_file.std() > 0.1
    # The two filters ring a little differently at edges, which sets the ends of the range.
    assert np.corrcoef(of_file.ravel(), of_array.ravel())[0, 1] > 0.995


def test_arrays_come_out_without_copies(arrays, scene):
    canvas = np.zeros((40, 100, 4), np.uint8)
    part = canvas[2:38, 10:74]
    assert scene.render(1, out=part) is part
    assert np.array_equal(part, scene.render(1))
    assert np.count_nonzero(canvas[..., 3]) == 64 * 36

    photo = oriel.load(*arrays)
    depth = photo.inverse_depth
    assert np.shares_memory(depth, photo.inverse_depth)
    assert not depth.flags.writeable
    del photo
    gc.collect()
    oriel.load(arrays[0], np.zeros_like(arrays[1]))
    assert np.allclose(depth, 0.1 + 0.9 * arrays[1])


def test_wrong_arrays_are_refused(arrays, scene):
    colour, depth = arrays
    frame = np.zeros((36, 64, 4), np.uint8)
    for picture in (
        colour / 255,
        colour[..., :2],
        colour[:0],
        colour[0, 0],
        colour[None],
        None,
        Image.new("CMYK", (9, 9)),
    ):
        with pytest.raises((TypeError, oriel.OptionError), match="picture"):
            oriel.load(picture, depth)
    for values in (depth * 1j, depth[0], colour, depth[:, :0], depth * np.nan, depth.astype(object), 3):
        with pytest.raises((TypeError, oriel.OptionError), match="depth"):
            oriel.load(colour, values)
    for out in (
        frame.astype(float),
        frame[..., :3],
        frame[1:],
        frame[:0],
        frame[::-1],
        frame[:, ::-1],
        frame[..., ::-1],
        frame.tolist(),
        np.asfortranarray(frame),
        np.broadcast_to(frame[0], frame.shape),
        np.lib.stride_tricks.as_strided(frame, strides=(4, 4, 1)),
        np.zeros(frame.size + 1, np.uint8)[1:].reshape(frame.shape),
    ):
        with pytest.raises((TypeError, oriel.OptionError)):
            scene.render(out=out)
    assert not frame.any()


def test_errors_are_exceptions_that_name_the_cause(arrays, scene):
    Path("broken.jpg").write_text("not a picture")
    photo = oriel.load(*arrays)
    for kind, text, call in [
        (FileNotFoundError, "absent", lambda: oriel.load(os.fsdecode(b"absent\xff.jpg"))),
        (oriel.BadFileError, "broken.jpg", lambda: oriel.load("broken.jpg")),
        (oriel.TooLargeError, "limit", lambda: oriel.prepare(photo, size=(40_000, 10))),
        (ValueError, "sway", lambda: oriel.prepare(photo, motion="wobble")),
        (ValueError, "zoom", lambda: oriel.prepare(photo, zoom=float("nan"))),
        (TypeError, "size", lambda: oriel.prepare(photo, size=(1, 2, 3))),
        (TypeError, "oriel.load", lambda: oriel.prepare("photo.png")),
        (TypeError, "fsp", lambda: scene.encode("clip.mp4", fsp=3)),
        (OSError, "nowhere", lambda: scene.encode("nowhere/clip.mp4")),
        (ValueError, "--intensity", lambda: oriel.render_file("photo.png", "clip.mp4", intensty=2)),
        (ValueError, "--help", lambda: oriel.render_file("photo.png", "clip.mp4", help=True)),
    ]:
        with pytest.raises(kind, match=text):
            call()
    with pytest.warns(oriel.OrielWarning, match="no effect") as warned:
        oriel.load("photo.png", metres_per_unit=2)
    assert warned[0].filename == __file__


def test_render_file_takes_any_option_and_any_name(arrays):
    words = "--size 64x36 --eye -0.1,0,0 --stereo anaglyph --invert-depth --depth photo_depth.npy"
    run(PROGRAM, "render", "photo.png", *words.split(), "-o", "command.png")
    Path("photo.png").rename("-é 1.png")
    options = {
        "size": (64, 36),
        "eye": (-0.1, 0, 0),
        "stereo": "anaglyph",
        "invert_depth": True,
        "loop": False,
    }
    oriel.render_file("-é 1.png", "--out.png", depth=Path("photo_depth.npy"), **options)
    assert Path("--out.png").read_bytes() == Path("command.png").read_bytes()


def test_a_clip_appears_whole_or_not_at_all(scene, folder):
    before = set(folder.iterdir())
    with pytest.raises(oriel.OptionError, match="64x36"), oriel.VideoWriter("clip.mp4", scene.size) as writer:
        writer.write(scene.render())
        writer.write(np.zeros((2, 2, 3), np.uint8))
    assert set(folder.iterdir()) == before
    with pytest.raises(oriel.OptionError, match="closed"):
        writer.write(scene.render())


@pytest.mark.parametrize("whole_job", [False, True])
def test_ctrl_c_from_a_running_thread_stops_a_clip_of_a_day(arrays, folder, whole_job):
    def interrupt() -> None:
        while not any(folder.glob(".oriel-*")):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    endless = oriel.prepare(oriel.load(*arrays), duration_s=86_400, backend="cpu")
    before = set(folder.iterdir())
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        oriel.render_file("photo.png", "clip.mp4", duration=86_400) if whole_job else endless.encode(
            "clip.mp4"
        )
    signal.signal(signal.SIGINT, previous)
    assert set(folder.iterdir()) == before


def test_progress_comes_on_the_callers_thread(scene):
    heard = []
    scene.encode("clip.y4m", progress=lambda _, done: heard.append((threading.current_thread(), done)))
    assert {thread for thread, _ in heard} == {threading.current_thread()}
    assert heard[-1][1] == 1


def test_threads_may_share_a_scene(arrays):
    scene = oriel.prepare(oriel.load(*arrays), effects=oriel.Effects(defocus=1), backend="cpu")
    times = np.linspace(0, 2, 12)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(scene.render, times)), [scene.render(each) for each in times])


def test_a_window_slides_the_wall_with_the_eye(arrays):
    window = oriel.prepare_window(oriel.load(*arrays), size=(WIDTH, HEIGHT), zoom=1, backend="cpu")
    (card, spot), (card_after, spot_after) = (marks(window.render((x, 0, 0.55))) for x in (0, 0.05))
    assert card_after[0] == pytest.approx(card[0], abs=0.002)
    assert spot_after[0] - spot[0] == pytest.approx(0.02, abs=0.002)


def test_the_tracker_and_track_file_find_the_eyes(folder):
    head = Head(place_m=(0.1, 0, 0.55))
    tracker = oriel.EyeTracker(camera_offset_m=(0, 0, 0))
    assert tracker.track(np.zeros((240, 320), np.uint8), 0) is None
    eyes = tracker.track(photograph([head], (320, 240), 60), 1)
    assert np.add(eyes.left_m, eyes.right_m) / 2 == pytest.approx(head.place_m, abs=0.03)
    with pytest.raises(oriel.OptionError, match="rise"):
        tracker.track(np.zeros((240, 320), np.uint8), 1)
    oriel.track_file(
        write_face_video(folder / "face.y4m", [head], (320, 240)), "eyes.csv", camera_offset=(0, 0, 0)
    )
    assert np.loadtxt("eyes.csv", delimiter=",", skiprows=1)[2:5] == pytest.approx(eyes.left_m, abs=0.01)


def test_the_types_match_the_compiled_module():
    stub = ast.parse((ROOT / "python/oriel/_core.pyi").read_text())
    declared = {node.name for node in stub.body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    assert declared | {"version"} == {name for name in vars(_core) if not name.startswith("_")}
    forms = _core.render_option_types()
    for name in ("Motion", "Method", "Fill", "Backend"):
        assert set(typing.get_args(getattr(oriel.scenes, name).__value__)) == set(
            forms[name.lower()].split("|")
        )


def test_every_package_has_one_version_and_the_environments_pins():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == oriel.__version__
    recipe = (ROOT / "packaging/recipe.yaml").read_text()
    assert f"version: {oriel.__version__}\n" in recipe
    environment = dict(
        re.findall(r"^  - ([\w-]+)(?:=([\d.]+))?", (ROOT / "environment.yml").read_text(), re.MULTILINE)
    )
    host = re.findall(
        r"^    - (?!if:)([\w-]+)(?: ([\d.]+)\.\*)?", recipe.split("host:")[1].split("run:")[0], re.MULTILINE
    )
    assert len(host) > 20
    assert set(host) <= set(environment.items())


@pytest.mark.parametrize(("name", "pattern"), [("shot2.png", "shot%d.png"), ("map02.png", "map%02d.png")])
@pytest.mark.filterwarnings("ignore::oriel.OrielWarning")
def test_a_scenes_frames_replace_neither_its_photo_nor_its_depth(arrays, name, pattern):
    for copy in ("shot2.png", "map02.png"):
        Image.fromarray(arrays[0][..., 2]).save(copy)
    scene = oriel.prepare(oriel.load("shot2.png", "map02.png"), size=(64, 36), backend="cpu")
    with pytest.raises(oriel.OptionError, match=f"{name}: is also an input"):
        scene.encode(pattern)


def test_a_deep_scene_gives_its_colour_alpha_and_matte(arrays):
    colour, depth = arrays
    alpha = np.full((HEIGHT, WIDTH), 255, np.uint8)
    alpha[:, :40] = 0
    photo = oriel.load(np.dstack([colour, alpha]), depth)
    options = {"colour": "pq", "alpha": True, "passes": "matte", "focus_at": (0.55, 0.6)}
    scene = oriel.prepare(photo, eye_m=(0, 0, 0), zoom=1, backend="cpu", **options)
    assert scene.pixel_format == oriel.PixelFormat("pq", 10, alpha=True)
    frame = scene.render_deep()
    assert np.abs(frame[..., 3] / 257 - alpha).max() < 1
    assert np.abs(frame / 257 - scene.render()).max() <= 0.5
    assert np.abs(scene.render_matte() - depth).sum() < 0.02 * depth.sum()

    oriel.save(frame, "deep.png", scene.pixel_format)
    back = oriel.prepare(oriel.load("deep.png", depth), eye_m=(0, 0, 0), zoom=1, backend="cpu").render()
    assert np.abs(back[0, [0, -1], :3].astype(int) - [[255] * 3, colour[0, -1]]).max() <= 1
    with oriel.VideoWriter("deep.mov", scene.size, pixel_format=scene.pixel_format) as writer:
        writer.write(frame)
    assert b"ap4h" in Path("deep.mov").read_bytes()
    with pytest.raises(oriel.OptionError, match="cannot hold"):
        oriel.save(frame, "deep.jpg", scene.pixel_format)
