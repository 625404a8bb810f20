"""Loops a show of every kind of item under Xvfb, and fails if its memory, threads or open files grow.

Usage: soak.py PROGRAM [--minutes 30]. It needs Linux, and tests/cli on PYTHONPATH; `make soak` runs it.
"""

import argparse
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from cards import write_card_photo
from desktop import x_display
from faces import Head, write_face_video
from films import COLOUR, DEPTH, film
from gaussians import write_ply
from numpy.typing import NDArray
from tiled_room import sphere_rays, trace, write_room

SHOW = """version = 1
duration = 2.5
transition_duration = 0.5
shot = [
  { input = "photo.png" },
  { input = "clip.mp4", transition = "dip" },
  { input = "room.png", projection = "equirect", depth_kind = "distance", transition = "depth" },
  { input = "broken.jpg" },
  { input = "builtin:watcher" },
  { input = "cloud.ply" },
]
"""
PARTS = 6
MOST_GROWTH = 1.05
SPARE_HANDLES = 2  # A thread or a file that lives for a moment may be caught in one part alone.


def write_show(folder: Path) -> None:
    (folder / "show.toml").write_text(SHOW)
    write_card_photo(folder / "photo.png")
    film(folder / "clip.mp4", COLOUR)
    film(folder / "clip_depth.mp4", DEPTH)
    write_room(folder / "room.png", *trace(sphere_rays(256)))
    (folder / "broken.jpg").write_text("not a picture")
    write_ply(folder / "cloud.ply", np.array([[0, 0, 1], [0, 0.5, 2]]), np.full(2, 0.1), np.eye(3)[:2], False)
    # A visitor comes for three seconds in every ten.
    write_face_video(folder / "face.y4m", [[Head((0.1, 0, 0.55))]] * 9 + [[]] * 21, (320, 240), fps=3)


def usage_of(pid: int) -> tuple[float, int, int]:
    """Resident megabytes, threads and open files."""
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1000, int(status["Threads"]), len([*(process / "fd").iterdir()])


def watch(program: Path, folder: Path, display: str, minutes: float) -> NDArray[np.float64]:
    """Returns the usage at each half second."""
    nowhere = f"unix:path={folder}/no-bus"
    env = os.environ | {"DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)}
    env |= {"DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere}
    env |= {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
    with socket.socket(type=socket.SOCK_DGRAM) as listener, (folder / "log.txt").open("w") as log:
        listener.bind(("127.0.0.1", 0))
        options = "--kiosk --size 160x90 --fps 5 --track face.y4m --wander-after 1 -o - --osc 0 --osc-out"
        command = [str(program), "view", "show.toml", *options.split(), str(listener.getsockname()[1])]
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=log) as window:
            samples = []
            end = time.monotonic() + 60 * minutes
            try:
                while time.monotonic() < end and window.poll() is None:
                    samples.append(usage_of(window.pid))
                    time.sleep(0.5)
            finally:
                window.terminate()
    if window.returncode != 0 or time.monotonic() < end:
        sys.exit(f"the window ended with {window.returncode}:\n{(folder / 'log.txt').read_text()[-2000:]}")
    return np.array(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, x_display() as display:
        write_show(Path(scratch))
        parts = np.array_split(watch(args.program.resolve(), Path(scratch), display, args.minutes), PARTS)
        log = (Path(scratch) / "log.txt").read_text()
    print(f"{log.count('showing ')} items were shown, and {log.count('skipped item')} were skipped")
    print("until minute  median MB  most MB  most threads  most open files")
    for number, part in enumerate(parts, 1):
        most_mb, threads, files = part.max(0)
        until, median_mb = args.minutes * number / PARTS, np.median(part[:, 0])
        print(f"{until:12.1f}  {median_mb:9.0f}  {most_mb:7.0f}  {threads:12.0f}  {files:15.0f}")

    # The first part fills caches and pools.
    early, late = parts[1], parts[-1]
    if log.count("showing photo.png") < PARTS:
        sys.exit("the show did not go round often enough to tell")
    if np.median(late[:, 0]) > MOST_GROWTH * np.median(early[:, 0]):
        sys.exit("memory grows")
    if (late[:, 1:].max(0) > early[:, 1:].max(0) + SPARE_HANDLES).any():
        sys.exit("threads or open files grow")


if __name__ == "__main__":
    main()
