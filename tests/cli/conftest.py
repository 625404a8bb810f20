"""Runs the built program as a user would, but with folders of its own and no way to the network."""

import itertools
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from cards import write_card_photo
from desktop import Window, x_display
from fake_models import Hub

PROGRAM = Path(os.environ.get("ORIEL", Path(__file__).parents[2] / "build/bin/oriel")).resolve()
PRINT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def pytest_addoption(parser):
    parser.addoption("--one-case", action="store_true", help="of each test, unless it gives Oriel bad input")


def pytest_collection_modifyitems(config, items):
    """A run under the sanitizers takes three times as long, and most cases of one test run the same code."""
    if not config.getoption("--one-case", default=False):
        return
    last = {item.function: item for item in items}
    gives_bad_input = {"refuses", "attempt"}
    spared = {
        item
        for item in items
        if last[item.function] is not item and gives_bad_input.isdisjoint(item.function.__code__.co_names)
    }
    config.hook.pytest_deselected(items=list(spared))
    items[:] = [item for item in items if item not in spared]


@dataclass
class Oriel:
    """`oriel("render", ...)` must succeed; `oriel.refuses(...)` must fail cleanly. Both run in `folder`."""

    folder: Path
    env: dict[str, str]

    def start(self, *args: object, under: tuple[str, ...] = (), **options) -> subprocess.Popen[str]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [*under, PROGRAM, *map(str, args)]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, encoding="utf-8", **options)

    def attempt(self, *args: object, **options) -> subprocess.CompletedProcess[str]:
        with self.start(*args, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def __call__(self, *args: object, **options) -> subprocess.CompletedProcess[str]:
        done = self.attempt(*args, **options)
        assert done.returncode == 0, done.stderr
        return done

    def refuses(self, *args: object, status: int = 1, **options) -> str:
        """Returns the one error message, after checking that no file was left behind."""
        before = set(self.folder.iterdir())
        done = self.attempt(*args, **options)
        assert done.returncode == status, done.stderr
        assert set(self.folder.iterdir()) == before
        messages = [line for line in done.stderr.splitlines() if line.startswith("oriel: ")]
        assert messages == done.stderr.splitlines()[-1:]
        return messages[0]

    def peak_megabytes(self, *args: object) -> float:
        """A child's peak starts from its parent's, so a small process stands between pytest and Oriel."""
        return int(self(*args, under=(sys.executable, "-ISc", PRINT_PEAK)).stdout) / 1000


@pytest.fixture(scope="session")
def closed_port() -> Iterator[int]:
    """A loopback port that is ours and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def oriel(tmp_path: Path, tmp_path_factory: pytest.TempPathFactory, closed_port: int) -> Oriel:
    home = tmp_path_factory.mktemp("home")
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORIEL_", "HF_"))}
    env |= {f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ("CACHE", "CONFIG", "DATA")}
    env |= {"HF_ENDPOINT": f"http://127.0.0.1:{closed_port}", "no_proxy": "*"}
    return Oriel(tmp_path, env)


@pytest.fixture
def hub(oriel: Oriel) -> Iterator[Hub]:
    """An empty model hub on loopback, which `oriel` downloads from."""
    with Hub() as server:
        oriel.env["HF_ENDPOINT"] = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def display() -> Iterator[str]:
    with x_display() as name:
        yield name


@pytest.fixture
def no_desktop(oriel):
    """Keeps the program away from the desktop of whoever runs the tests."""
    nowhere = f"unix:path={oriel.folder}/no-bus"
    oriel.env |= {"DISPLAY": "", "DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere}
    oriel.env |= {
        "SDL_VIDEO_DRIVER": "x11",
        "SDL_RENDER_DRIVER": "software",
        "SDL_FRAMEBUFFER_ACCELERATION": "0",
    }
    oriel.env.pop("XMODIFIERS", None)
    write_card_photo(oriel.folder / "a.png")


@pytest.fixture
def start(oriel, display, no_desktop) -> Iterator[Callable[..., Window]]:
    numbers = itertools.count()
    with ExitStack() as stack:

        def open_window(*args: object, on: str = display, **options) -> Window:
            oriel.env["DISPLAY"] = on
            log = oriel.folder / f"log{next(numbers)}.txt"
            stderr = stack.enter_context(log.open("w"))
            process = stack.enter_context(oriel.start(*args, stderr=stderr, **options))
            stack.callback(process.kill)
            return Window(process, on, log)

        yield open_window
