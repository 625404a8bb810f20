"""Any source, from any viewpoint, with any effect, to any output: each works, or is refused by name."""

import subprocess
from pathlib import Path

import numpy as np
import oriel
import pytest
from cards import write_card_photo, write_trace
from films import CARD_PX, COLOUR, DEPTH, card_px, film, frames_of
from gaussians import write_cloud
from PIL import Image
from tiled_room import sphere_rays, trace, view_rays, write_room

from .built import PROGRAM, run

ROOM = {"projection": "equirect", "depth_kind": "distance"}
SOURCES: dict[str, tuple[str, dict[str, object]]] = {
    "photo": ("photo.png", {}),
    "splatted photo": ("photo.png", {"method": "splat"}),
    "panorama": ("room.png", ROOM),
    "video": ("clip.mp4", {}),
    "360 video": ("sphere.mp4", {"projection": "equirect"}),
    "model": ("builtin:box", {}),
    "Gaussians": ("cloud.ply", {}),
}
VIEWPOINTS: dict[str, dict[str, object]] = {
    "preset": {"motion": "orbit", "intensity": 3},
    "look": {"look": (5, 2)},
    "keys": {"path": "keys.csv"},
    "window": {"screen": (0.48, 0.32), "eye": (0.1, 0, 0.5)},
    "trace": {"path": "head.csv"},
    "whole sphere": {"view": "equirect"},
}
EFFECTS: dict[str, dict[str, object]] = {
    "defocus": {"defocus": 5},
    "fog": {"fog": 0.8},
    "grade": {"exposure": -1},
    "pair": {"stereo": "anaglyph"},
    "quilt": {"quilt": (2, 1)},
    "rgbd": {"rgbd": True},
    "half rgbd": {"half_rgbd": True},
}
# The option that is named, for each combination that has no meaning.
REFUSED = {
    **{
        (kind, "whole sphere"): "--view"
        for kind in ("photo", "splatted photo", "video", "model", "Gaussians")
    },
    ("splatted photo", "out.glb"): "--method",
    ("video", "out.glb"): "is a video",
    ("360 video", "out.glb"): "is a video",
}


@pytest.fixture(autouse=True)
def inputs(folder: Path) -> None:
    write_card_photo(folder / "photo.png")
    write_cloud(folder / "cloud.ply")
    write_room(folder / "room.png", *trace(sphere_rays(256)))
    for name, rows in (("clip", 96), ("sphere", 80)):
        film(folder / f"{name}.mp4", COLOUR[:, :rows])
        film(folder / f"{name}_depth.mp4", DEPTH[:, :rows])
    (folder / "keys.csv").write_text("time_s,x\n0,-0.1\n1,-0.15\n")
    write_trace(folder / "head.csv", [(0, -0.1, 0.05, 0.5), (1, -0.15, 0, 0.55)])


@pytest.mark.parametrize("kind", SOURCES)
@pytest.mark.filterwarnings("error::oriel.OrielWarning")
def test_every_viewpoint_effect_and_output_works_or_is_refused_by_name(kind: str) -> None:
    file, usual = SOURCES[kind]
    usual = usual | {"size": (72, 48), "backend": "cpu"}

    def still(options: dict[str, object]) -> np.ndarray:
        oriel.render_file(file, "out.png", time=0.3, **usual, **options)
        (made,) = Path().glob("out*.png")
        picture = np.asarray(Image.open(made), int)
        made.unlink()
        return picture

    def differ(one: np.ndarray, other: np.ndarray) -> bool:
        return one.shape != other.shape or np.abs(one - other).max() > 8

    plain = still({})
    for name, options in EFFECTS.items():
        assert differ(still(options), plain), name
    for name, options in VIEWPOINTS.items():
        if named := REFUSED.get((kind, name)):
            with pytest.raises((oriel.OptionError, oriel.OrielWarning), match=named):
                still(options)
            continue
        seen = still(options)
        assert differ(seen, plain), name
        # Between them these two take in every step after drawing, with the depth that this viewpoint gives.
        colour, depth = np.split(still(options | {"fog": 0.8, "defocus": 2, "rgbd": True}), 2, axis=1)
        assert differ(colour, seen), name
        assert np.ptp(depth) > 30, name

    for output in ("out.mp4", "out.gif", "out%d.png"):
        oriel.render_file(file, output, duration=0.4, fps=5, fog=0.5, **usual)
        assert frames_of(Path(output)).shape == (2, 48, 72, 3)
    words = [f"--{name.replace('_', '-')}={value}" for name, value in SOURCES[kind][1].items()]
    done = subprocess.run([PROGRAM, "export", file, *words, "-o", "out.glb"], capture_output=True, text=True)
    if named := REFUSED.get((kind, "out.glb")):
        assert (done.returncode, named in done.stderr) == (2, True)
    else:
        assert Path("out.glb").read_bytes().startswith(b"glTF")


@pytest.mark.parametrize("kind", ["photo", "panorama", "video", "model", "Gaussians"])
def test_typed_calls_give_the_commands_clip(kind: str) -> None:
    file, options = SOURCES[kind]
    words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    shot = "--size 72x48 --backend cpu --stereo over-under --path keys.csv --duration 0.5 --fps 6"
    run(PROGRAM, "render", file, *words, *shot.split(), "-o", "command.y4m")

    source = oriel.load(file, **options)
    assert kind in source.kind
    for keys in ({"path": "keys.csv"}, {"keys": {"x": [(0, -0.1), (1, -0.15)]}}):
        scene = oriel.prepare(
            source, size=(72, 48), backend="cpu", duration_s=0.5, stereo="over-under", **keys
        )
        scene.encode("typed.y4m", fps=6)
        assert Path("typed.y4m").read_bytes() == Path("command.y4m").read_bytes()


def test_a_panoramas_depth_comes_back_in_inverse_metres(folder: Path) -> None:
    # It is that of the mesh, which is only as fine as the frame needs.
    write_room(folder / "room.png", *trace(sphere_rays(1024)))
    room = oriel.load("room.png", **ROOM)
    scene = oriel.prepare(room, size=(480, 270), eye_m=(0, 0, 0), look_deg=(40, -10, 0))
    distance = trace(view_rays((480, 270), (40, -10)))[1]
    assert np.median(np.abs(scene.render_with_depth()[1] * distance - 1)) < 0.005


def test_a_videos_frames_come_in_any_order_and_keep_their_timing(monkeypatch: pytest.MonkeyPatch) -> None:
    video = oriel.load("clip.mp4", fov_deg=90)
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    scene = oriel.prepare(video, eye_m=(0.1, 0, 0), focus_m=np.inf, zoom=1, backend="cpu")
    frames = np.array([scene.render(time_s) for time_s in (0.7, 0.2, 99, 0)])
    assert card_px(frames) == pytest.approx(CARD_PX[[7, 2, 11, 0]] - 8, abs=0.5)
    scene.encode("whole.mp4")
    assert card_px(frames_of(Path("whole.mp4"))) == pytest.approx(CARD_PX - 8, abs=0.5)


def test_a_window_shows_a_character_in_stereo_and_its_eyes_follow_a_point() -> None:
    watcher = oriel.load("builtin:watcher")
    left, right = (
        oriel.prepare_window(watcher, size=(96, 96), stereo="side-by-side", gaze=(x, 0, 0.3)).render(
            (0, 0, 0.55)
        )
        for x in (-0.3, 0.3)
    )
    assert left.shape == (96, 192, 4)
    assert not np.array_equal(*np.split(left, 2, axis=1))
    assert np.abs(left.astype(int) - right).max() > 60


def test_an_option_of_another_call_is_refused() -> None:
    with pytest.raises(oriel.OptionError, match="--fps is not an option"):
        oriel.prepare(oriel.load("photo.png"), fps=24)
    with pytest.raises(oriel.OptionError, match="--packing is for a file"):
        oriel.load(COLOUR[0], DEPTH[0], packing="over-under")


def test_video_straight_from_the_gpu_is_that_which_the_host_would_convert() -> None:
    effects = oriel.Effects(vignette=0.5)
    scene = oriel.prepare(
        oriel.load("photo.png"), size=(100, 66), duration_s=1, effects=effects, backend="gpu"
    )
    scene.encode("streamed.y4m", fps=8)
    with oriel.VideoWriter("converted.y4m", scene.size, fps=8) as writer:
        for index in range(8):
            writer.write(scene.render(index / 8))
    assert Path("streamed.y4m").read_bytes() == Path("converted.y4m").read_bytes()
