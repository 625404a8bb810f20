"""The Makefile's set-up, in a copy of the project, with a stand-in installer and a release on loopback."""

import hashlib
import shutil
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_TOOLS = "bash basename cat chmod cmp cp dirname env make mkdir mktemp mv rm sed sha256sum shasum uname"

# Records its name and arguments, and makes the prefix as a real installer would.
INSTALLER = b"""#!/usr/bin/env bash
echo "${0##*/} $*" >> "$INSTALLER_LOG"
mkdir -p "$4/conda-meta"
exit "${INSTALLER_STATUS:-0}"
"""


@dataclass
class Release:
    url: str = ""
    fault: str = ""
    requests: list[str] = field(default_factory=list)


@pytest.fixture
def release():
    state = Release()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            is_checksum = self.path.endswith(".sha256")
            if state.fault == ("no checksum" if is_checksum else "no program"):
                self.send_error(404)
                return
            body = hashlib.sha256(INSTALLER).hexdigest().encode() if is_checksum else INSTALLER
            fault = "" if is_checksum else state.fault
            self.send_response(200)
            if fault != "half, of unknown length":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if fault.startswith("half"):
                body = body[: len(body) // 2]
            self.wfile.write(body.upper() if fault == "altered" else body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


class Checkout:
    """The set-up files on a machine that has only the basic tools."""

    def __init__(self, folder: Path, release: Release, name: str = "oriel", downloader: str = "curl"):
        self.root, self.bin, self.log = folder / name, folder / "bin", folder / "log"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        for file in ("Makefile", "environment.yml", "environment-lint.yml", "environment-sanitize.yml"):
            shutil.copy(ROOT / file, self.root)
        self.bin.mkdir()
        self.log.touch()
        if not shutil.which(downloader):
            pytest.skip(f"{downloader} is not installed")
        for tool in filter(None, map(shutil.which, [*SYSTEM_TOOLS.split(), downloader])):
            (self.bin / Path(tool).name).symlink_to(tool)
        self.env = {"PATH": str(self.bin), "INSTALLER_LOG": self.log, "MICROMAMBA_RELEASE_URL": release.url}

    def add_installer(self, name: str) -> None:
        (self.bin / name).write_bytes(INSTALLER)
        (self.bin / name).chmod(0o755)

    def add_tool(self, name: str, script: str = "") -> None:
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (self.bin / name).chmod(0o755)

    def make(self, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["make", *args], cwd=self.root, env=self.env | env, capture_output=True, text=True, timeout=60
        )

    def calls(self) -> list[list[str]]:
        return [line.split() for line in self.log.read_text().splitlines()]


@pytest.fixture
def checkout(tmp_path, release):
    return Checkout(tmp_path, release)


@pytest.mark.parametrize("installer", ["micromamba", "mamba", "conda"])
def test_an_installer_on_path_is_used(checkout, release, installer):
    checkout.add_installer(installer)
    assert checkout.make("environment").returncode == 0
    [call] = checkout.calls()
    assert call[:5] == [installer, "create", "--yes", "--prefix", str(checkout.root / ".tools/env")]
    assert "ninja" in call
    assert "nodefaults" not in call
    assert release.requests == []


@pytest.mark.parametrize("downloader", ["curl", "wget"])
def test_micromamba_is_fetched_once(tmp_path, release, downloader):
    checkout = Checkout(tmp_path, release, downloader=downloader)
    assert checkout.make("lint-environment").returncode == 0
    assert [call[:2] for call in checkout.calls()] == [["micromamba", "create"], ["micromamba", "install"]]
    assert len(release.requests) == 2
    assert sorted(path.name for path in (checkout.root / ".tools").iterdir()) == ["env", "micromamba"]


@pytest.mark.parametrize("downloader", ["curl", "wget"])
@pytest.mark.parametrize("fault", ["no program", "no checksum", "half", "half, of unknown length", "altered"])
def test_a_bad_download_is_neither_run_nor_kept(tmp_path, release, downloader, fault):
    checkout = Checkout(tmp_path, release, downloader=downloader)
    release.fault = fault
    result = checkout.make("demo")
    assert result.returncode != 0
    assert "Cannot fetch micromamba" in result.stderr
    assert checkout.calls() == []
    assert list((checkout.root / ".tools").iterdir()) == []

    release.fault = ""
    assert checkout.make("environment").returncode == 0


def test_only_a_changed_file_installs_again(checkout):
    checkout.make("environment")
    (checkout.root / "environment.yml").touch()
    checkout.make("environment")
    assert len(checkout.calls()) == 1

    with (checkout.root / "environment.yml").open("a") as file:
        file.write("  - sdl3=3.4  # The window\n")
    checkout.make("environment")
    [_, call] = checkout.calls()
    assert (call[1], call[-1]) == ("install", "sdl3=3.4")


def test_a_failed_install_is_tried_again(checkout):
    assert checkout.make("environment", INSTALLER_STATUS="1").returncode != 0
    assert checkout.make("environment").returncode == 0
    assert len(checkout.calls()) == 2


@pytest.mark.parametrize(("target", "wanted"), [("demo", False), ("test", False), ("lint", True)])
def test_only_lint_installs_the_linters(checkout, target, wanted):
    checkout.make(target)  # Stops after the set-up, for want of cmake.
    packages = {word.split("=")[0] for call in checkout.calls() for word in call}
    assert "ninja" in packages
    assert ("clang-tools" in packages) == wanted


def test_a_path_with_spaces_is_explained_and_the_remedy_works(tmp_path, release):
    checkout = Checkout(tmp_path, release, name="my projects")
    result = checkout.make("environment")
    assert result.returncode != 0
    assert "ORIEL_ENV" in result.stderr
    assert checkout.calls() == []

    assert checkout.make("environment", ORIEL_ENV=str(tmp_path / "env")).returncode == 0
    assert checkout.calls()[0][4] == str(tmp_path / "env")


@pytest.mark.parametrize("system", ["Linux", "Darwin"])
def test_only_linux_is_given_the_packages_of_x11_and_vulkan(checkout, system):
    checkout.add_installer("conda")
    checkout.add_tool("uname", f"echo {system}")
    assert checkout.make("environment").returncode == 0
    [call] = checkout.calls()
    assert "ninja" in call
    assert not any("sel(" in word for word in call)
    assert [name in call for name in ("xdotool", "mesa-lavapipe", "xorg-libxrandr")] == [
        system == "Linux"
    ] * 3


@pytest.mark.parametrize(("target", "sanitized"), [("test", False), ("test-all", True)])
def test_only_the_longer_target_runs_the_sanitizers(checkout, target, sanitized):
    commands = checkout.make("--dry-run", target).stdout
    assert "ctest --preset release" in commands
    assert "npm --prefix web test" in commands
    assert ("ctest --preset sanitize" in commands) == sanitized


@pytest.mark.parametrize(
    ("user", "apt_has_it", "download_works", "browser"),
    [
        (0, True, False, "bin/chromium"),
        (0, False, True, "/fetched"),
        (1000, True, True, "/fetched"),
        (1000, True, False, None),
    ],
)
def test_the_web_tests_get_a_browser_on_a_machine_with_none(
    checkout, user, apt_has_it, download_works, browser
):
    if Path("/Applications/Google Chrome.app").exists():
        pytest.skip("this machine's browser cannot be hidden")
    (checkout.root / "web").mkdir()
    checkout.add_tool("cmake")
    checkout.add_tool("id", f"echo {user}")
    checkout.add_tool("apt-cache", "echo Version: 1" if apt_has_it else "")
    checkout.add_tool("apt-get", f'[[ $1 == update ]] || cp "$0" "{checkout.bin}/${{!#}}"')
    checkout.add_tool("node", "echo /fetched" if download_works else "exit 1")
    checkout.add_tool("npm", '[[ $3 != test ]] || echo "tested in $ORIEL_CHROMIUM"')
    result = checkout.make("test-web")
    assert (result.returncode == 0) == bool(browser)
    assert result.stdout.endswith(f"{browser}\n") if browser else "ORIEL_CHROMIUM" in result.stderr
