"""Draws the pictures of docs/window.md, docs/scenes.md and docs/gaze.md. The live window needs Xvfb."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

# NASA's portrait of Eileen Collins, which is in the public domain.
ASTRONAUT = Path(str(files("skimage") / "data" / "astronaut.png"))
MONITOR = "800x500"


def save_grid(output: Path, pictures: Sequence[Image.Image], columns: int) -> None:
    gap = 4
    width, height = (side + gap for side in pictures[0].size)
    page = Image.new("RGB", (width * columns - gap, height * (len(pictures) // columns) - gap), "white")
    for index, picture in enumerate(pictures):
        page.paste(picture, (index % columns * width, index // columns * height))
    page.save(output, quality=85)


def still(oriel: Path, folder: Path, *options: str | Path) -> Image.Image:
    subprocess.run([oriel, "render", *options, "-o", folder / "still.png"], check=True)
    return Image.open(folder / "still.png").convert("RGB")


def draw_scenes(oriel: Path, folder: Path, pictures: Path) -> None:
    for name in ("box", "void", "watcher"):
        picture = still(oriel, folder, f"builtin:{name}", "--size", "480x300", "--eye", "0.08,0.04,0.55")
        save_grid(pictures / f"scene-{name}.jpg", [picture], 1)


def draw_gaze(oriel: Path, folder: Path, pictures: Path) -> None:
    owl = ("builtin:watcher", "--screen", "0.3x0.3")
    seen = [still(oriel, folder, *owl, "--size", "300x300", f"--eye={x},0.05,0.5") for x in (-0.2, 0, 0.2)]
    save_grid(pictures / "gaze-viewer.jpg", seen, 3)

    painted = (*owl, "--size", "600x600", "--eye-kind", "painted", "--head-follow", "0")
    targets = ("-0.3,0.05,0.3", "0,0.3,0.3", "0,-0.2,0.3", "0.3,0.05,0.3")
    faces = [still(oriel, folder, *painted, f"--gaze={at}").crop((188, 160, 412, 330)) for at in targets]
    save_grid(pictures / "gaze-painted.jpg", faces, 4)

    np.save(folder / "flat.npy", np.zeros((512, 512), np.float32))
    portrait = (ASTRONAUT, "--depth", folder / "flat.npy", "--screen", "0.3x0.3")
    faces = [
        still(oriel, folder, *portrait, f"--gaze={at}").resize(
            (300, 300), Image.Resampling.LANCZOS, (165, 55, 285, 175)
        )
        for at in ("-0.25,0,0.55", "off", "0.25,0,0.55")
    ]
    save_grid(pictures / "gaze-portrait.jpg", faces, 3)


@contextmanager
def running(
    command: Sequence[str | Path], folder: Path, env: dict[str, str] | None = None
) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def draw_window(oriel: Path, folder: Path, pictures: Path) -> None:
    sitter = folder / "sitter.png"
    Image.open(ASTRONAUT).resize((640, 480), Image.Resampling.LANCZOS, (90, 0, 430, 255)).save(sitter)
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", "-loop", "1", "-i", sitter, "-t", "4", folder / "sitter.mp4"],
        check=True,
    )
    xvfb = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{MONITOR}x24"]
    with running(xvfb, folder) as server:
        assert server.stdout
        display = f":{server.stdout.readline().strip()}"
        env = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "SDL_VIDEO_DRIVER": "x11"}

        def screen_after(*keys: str) -> Image.Image:
            """The waits let the scene load, and its captions fade."""
            time.sleep(5)
            focus = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Oriel", "windowfocus"]
            subprocess.run([*focus, "--sync"], env=env, check=True)
            for key in keys:
                subprocess.run(["xdotool", "key", key], env=env, check=True)
            time.sleep(5)
            return ImageGrab.grab(xdisplay=display).resize((560, 350), Image.Resampling.LANCZOS)

        tracking = ("--track", "sitter.mp4", "--camera-tilt=-20")
        window = ("--size", MONITOR, "--fps", "4", "--render-scale", "1")
        with running([oriel, "view", *tracking, *window], folder, env):
            screens = [screen_after("p"), screen_after("p", "2"), screen_after("3")]
        with running([oriel, "calibrate", "--track", "sitter.mp4"], folder, env):
            screens.append(screen_after())
    save_grid(pictures / "window.jpg", screens, 2)


def draw_window_pictures(oriel: Path, folder: Path, pictures: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for draw in (draw_scenes, draw_gaze, draw_window):
        draw(oriel, folder, pictures)
