"""Times DepthFlow and Oriel in one run, on the same photo and depth at 1080p with the same parallax.

It times a frame, and then a clip of five seconds with each program's own default encoder.

Run it in an environment that has `pip install depthflow==1.0.0`, after `make bench` has written the inputs.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

SIZE = (1920, 1080)
PARALLAX = 0.04
CLIP_S, FPS = 5, 30


def open_scene(photo: NDArray[Any], depth: NDArray[Any]) -> Any:
    os.environ["WINDOW_BACKEND"] = "headless"
    from depthflow.scene import DepthScene  # type: ignore[import-not-found]

    scene = DepthScene()
    scene.input(image=photo, depth=depth)
    scene.image.anisotropy = 1  # Its default of 16 doubles the time on a software driver.
    scene.main(width=SIZE[0], height=SIZE[1], freewheel=True, time=0.01)
    return scene


def frame_at(scene: Any, offset: float) -> NDArray[np.uint8]:
    scene.state.offset = (offset, 0)
    scene.next()
    return np.asarray(scene.screenshot())


def offset_for_parallax() -> float:
    """Measured on an upright line that is near in the top half and far in the bottom one."""
    line, halves = np.zeros((SIZE[1], SIZE[0], 3), np.uint8), np.zeros(SIZE[::-1], np.uint8)
    line[:, 958:962], halves[:540] = 255, 255
    trial = 0.5
    rows = frame_at(open_scene(line, halves), trial)[[270, 810], :, 0]
    return float(trial * PARALLAX * SIZE[0] / np.ptp(rows.argmax(axis=1)))


def depthflow_ms(scene: Any, offset: float, frames: int) -> float:
    frame_at(scene, offset)
    start = time.perf_counter()
    for index in range(frames):
        frame_at(scene, offset * (-1) ** index)
    return (time.perf_counter() - start) / frames * 1000


def depthflow_clip_s(scene: Any, offset: float, clip: Path) -> float:
    """The scene is already open, so its start-up is not counted."""

    def sway() -> None:
        scene.state.offset = (offset / 2 * np.sin(scene.cycle), 0)

    scene.update = sway
    start = time.perf_counter()
    scene.main(width=SIZE[0], height=SIZE[1], fps=FPS, time=CLIP_S, output=clip)
    return time.perf_counter() - start


def oriel_clip_s(program: Path, photo: Path, depth: Path, clip: Path) -> float:
    copies = clip.with_name("photo.png"), clip.with_name("photo_depth.png")
    Image.open(photo).save(copies[0])
    Image.open(depth).convert("I;16").save(copies[1])
    options = ["--size", "{}x{}".format(*SIZE), "--duration", str(CLIP_S), "--fps", str(FPS)]
    start = time.perf_counter()
    subprocess.run([program, "render", copies[0], *options, "-o", clip], check=True, capture_output=True)
    return time.perf_counter() - start


def oriel_ms(bench: Path, photo: Path, depth: Path) -> float:
    options = ["--benchmark_filter=layers/cpu/1080p/sway/4", "--benchmark_format=json"]
    report = subprocess.run([bench, photo, depth, *options], check=True, capture_output=True).stdout
    return float(json.loads(report)["benchmarks"][0]["real_time"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photo", type=Path, default=Path("build/bench/photo.ppm"))
    parser.add_argument("--depth", type=Path, default=Path("build/bench/depth.pgm"))
    parser.add_argument("--bench", type=Path, default=Path("build/bin/oriel-bench"))
    args = parser.parse_args()
    offset = offset_for_parallax()
    levels = np.asarray(ImageOps.fit(Image.open(args.depth).convert("F"), SIZE))
    photo = np.asarray(ImageOps.fit(Image.open(args.photo), SIZE))
    scene = open_scene(photo, (levels - levels.min()) / np.ptp(levels))
    theirs, ours = depthflow_ms(scene, offset, 6), oriel_ms(args.bench, args.photo, args.depth)
    print(f"DepthFlow {theirs:.0f} ms, Oriel {ours:.1f} ms a frame: {theirs / ours:.1f} times faster")
    with tempfile.TemporaryDirectory() as scratch:
        theirs = depthflow_clip_s(scene, offset, Path(scratch, "theirs.mp4"))
        ours = oriel_clip_s(args.bench.with_name("oriel"), args.photo, args.depth, Path(scratch, "ours.mp4"))
    print(f"DepthFlow {theirs:.0f} s, Oriel {ours:.1f} s a clip: {theirs / ours:.1f} times faster")


if __name__ == "__main__":
    main()
