"""Runs the built program as a user would, but with folders of its own and no way to the network."""

import os
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from fake_models import Hub

PROGRAM = Path(os.environ.get("ORIEL", Path(__file__).parents[2] / "build/bin/oriel")).resolve()


@dataclass
class Oriel:
    """`oriel("render", ...)` must succeed; `oriel.refuses(...)` must fail cleanly. Both run in `folder`."""

    folder: Path
    env: dict[str, str]

    def start(self, *args: object, **options) -> subprocess.Popen[str]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        command = [PROGRAM, *map(str, args)]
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
        with self.start(*args) as process:
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, process.stderr.read()
        return usage.ru_maxrss / 1000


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
