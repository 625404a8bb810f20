"""The libraries and the Python package, from the build folder of the program under test."""

import os
import socket
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest

from .built import BUILD, ROOT

sys.path[:0] = [str(BUILD / "python"), str(ROOT / "tests/cli")]


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, tmp_path_factory, monkeypatch: pytest.MonkeyPatch) -> Iterator[Path]:
    """An empty working folder, with caches of its own and no way to the network."""
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("ORIEL_", "HF_", "DASK_"))]:
        monkeypatch.delenv(name)
    for kind in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.chdir(tmp_path)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield tmp_path
