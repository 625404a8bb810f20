"""A private X display, and the keys, the mouse and the screen of a window on it."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import ImageGrab

PIXELS = (960, 600)
# Xvfb gives no size, so this is what a monitor of its shape is taken to be.
MONITOR_M = np.array(PIXELS) / PIXELS[0] * 0.53
PATIENCE_S = 90


@contextmanager
def x_display(*more_monitors: tuple[int, int]) -> Iterator[str]:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "the live window's tests need Xvfb and xdotool"
        )
    reader, writer = os.pipe()
    screen = []
    for number, (width, height) in enumerate((PIXELS, *more_monitors)):
        screen += ["-screen", str(number), f"{width}x{height}x24"]
    command = ["Xvfb", "-displayfd", str(writer), "-nolisten", "tcp", "-noreset", *screen]
    with subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with os.fdopen(reader) as ready:
                yield f":{int(ready.readline())}"
        finally:
            server.terminate()


def xdotool(display: str, *args: object) -> str:
    env = os.environ | {"DISPLAY": display}
    return subprocess.run(["xdotool", *map(str, args)], env=env, capture_output=True, text=True).stdout


@dataclass
class Window:
    process: subprocess.Popen[str]
    display: str
    log: Path

    def xdotool(self, *args: object) -> str:
        return xdotool(self.display, *args)

    def wait_for[T](self, find: Callable[[], T]) -> T:
        """Returns the first true thing that `find` returns. How soon that comes is not under test."""
        deadline = time.monotonic() + PATIENCE_S
        while not (found := find()):
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        return found

    @property
    def id(self) -> str:
        return self.wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", "Oriel").strip())

    def says(self, words: str, times: int = 1) -> None:
        self.wait_for(lambda: self.log.read_text().count(words) >= times)

    def press(self, *keys: str) -> None:
        self.xdotool("windowfocus", "--sync", self.id, "key", "--delay", 40, *keys)

    def box(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom."""
        shape = dict(
            line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.id).split()
        )
        x, y, width, height = (int(shape[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        return x, y, x + width, y + height

    def point_at(self, across: float, down: float) -> None:
        """In two steps, since a pointer that only turns up in the window does not move the eye."""
        left, top, right, bottom = self.box()
        x, y = round(left + across * (right - left - 1)), round(top + down * (bottom - top - 1))
        self.xdotool("mousemove", x, y + (1 if down < 0.5 else -1), "sleep", 0.5, "mousemove", x, y)

    def picture(self) -> NDArray:
        return np.asarray(ImageGrab.grab(self.box(), xdisplay=self.display), int)

    def shows(self, holds: Callable[[NDArray], object]) -> NDArray:
        """Waits for the screen to show a picture of which `holds` is true."""
        return self.wait_for(lambda: [picture for picture in [self.picture()] if holds(picture)])[0]

    def ends_with(self, status: int) -> None:
        assert self.process.wait(PATIENCE_S) == status, self.log.read_text()
