"""The C++ library as another project meets it: installed, found by CMake, and used as the manual shows."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from cards import HEIGHT, WIDTH, marks, write_card_photo
from faces import Head, photograph
from PIL import Image

from .built import BUILD, PROGRAM, ROOT, blocks, frames_of, run
from .project_files import write_project_files

# The manual's first block is a whole program. The others go on from each other, in a function.
SNIPPETS = """
#include <iostream>
#include <vector>
{program}
oriel::Result<> snippets() {{
  std::vector<oriel::Rgba8> rgba(64 * 48, {{200, 100, 0, 255}});
  std::vector<float> disparity(64 * 48);
  disparity[0] = 1;
  const int width = 64, height = 48;
  oriel::Image<oriel::Rgba8> camera_picture({{320, 240}});
  std::cin.read(reinterpret_cast<char*>(camera_picture.row(0)), 320 * 240 * 4);
  const double time_s = 0;
  {snippets}
  return oriel::save(frame, "tracked.png");
}}
int main() {{
  const auto done = snippets();
  if (!done) std::cerr << done.error().message;
  return !done || first_example();
}}
"""


@pytest.fixture(scope="module")
def prefix(tmp_path_factory) -> Path:
    """Moved after it was installed, so that nothing can depend on its place."""
    first = tmp_path_factory.mktemp("installed") / "first"
    run("cmake", "--install", BUILD, "--prefix", first)
    return first.rename(first.with_name("moved here"))


def test_the_manuals_examples_build_against_an_installation_and_run(prefix, folder):
    program, *snippets = blocks("cpp.md", "cpp")
    snippets += blocks("projects.md", "cpp")
    program = program.replace("int main()", "int first_example()").replace("\n}\n", "\n  return 0;\n}\n")
    Path("main.cpp").write_text(SNIPPETS.format(program=program, snippets="\n".join(snippets)))
    Path("CMakeLists.txt").write_text(blocks("cpp.md", "cmake")[0])
    warnings = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror"
    run(
        "cmake",
        "-G",
        "Ninja",
        "-B",
        "build",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        warnings,
        "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON",
    )
    run("cmake", "--build", "build")

    write_card_photo(folder / "photo.jpg")
    write_project_files(folder)
    Path("face").write_bytes(
        photograph([Head(place_m=(0.1, 0, 0.55))], (320, 240), 60).convert("RGBA").tobytes()
    )
    with Path("face").open() as face:
        run("build/app", stdin=face)
    assert len(frames_of("clip.mp4")) == 150
    assert len(frames_of("own.webm")) == 10
    assert len(frames_of("longer.mp4")) > 8.2 * 30  # Its sound counts too.
    assert 'motion = "pull-out"' in Path("longer.toml").read_text()
    assert Image.open("loop.gif").size == (160, 90)
    (_, still), (_, tracked) = (marks(np.asarray(Image.open(name))) for name in ("still.png", "tracked.png"))
    assert tracked[0] > still[0] + 0.01  # The far spot follows a viewer who is to the right.


def test_the_whole_clip_example_gives_the_commands_clip(folder):
    write_card_photo(folder / "photo.png")
    run(BUILD / "bin/photo_to_clip", "photo.png", "example.mp4")
    run(
        PROGRAM,
        "render",
        "photo.png",
        "--motion",
        "circle",
        "--duration",
        2,
        "--fps",
        24,
        "-o",
        "command.mp4",
    )
    assert Path("example.mp4").read_bytes() == Path("command.mp4").read_bytes()


def test_the_renderer_example_moves_the_wall_with_the_viewer(folder):
    write_card_photo(folder / "photo.png")
    Path("colour").write_bytes(Image.open("photo.png").convert("RGBA").tobytes())
    np.load("photo_depth.npy").tofile("depth")
    run(BUILD / "bin/own_pixels", WIDTH, HEIGHT, "colour", "depth", "frame")
    card, spot = marks(np.fromfile("frame", np.uint8).reshape(HEIGHT, WIDTH, 4))
    zoom = (card[1] - spot[1]) / 0.35
    # The card is on the glass, and a move of 15 cm slides the wall by 6% of the width.
    assert (card[0] - spot[0]) == pytest.approx(0.25 * zoom - 0.04, abs=0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")
def test_the_renderer_needs_no_media_library(prefix):
    media = r"libav\w+|libvips|libonnxruntime|libassimp|libSDL"
    assert re.search(media, run("ldd", prefix / "lib/liboriel.so"))
    assert not re.search(media, run("ldd", prefix / "lib/liboriel_renderer.so"))


def test_public_headers_need_only_the_standard_library_and_each_other():
    for header in (ROOT / "include/oriel").iterdir():
        for included in re.findall(r"#include (\S+)", header.read_text(encoding="utf-8")):
            assert re.fullmatch(r'<\w+>|"oriel/\w+\.hpp"', included), header


def test_the_installed_program_finds_its_own_files(prefix, folder):
    (folder / "link").symlink_to(prefix / "bin/oriel")
    assert f"face models in {prefix / 'share/oriel'}" in run(folder / "link", "doctor")


@pytest.mark.parametrize(
    "file",
    [
        "man/man1/oriel.1",
        "bash-completion/completions/oriel",
        "zsh/site-functions/_oriel",
        "fish/vendor_completions.d/oriel.fish",
    ],
)
def test_the_man_page_and_completions_know_every_option(prefix, file):
    text = (prefix / "share" / file).read_text().replace("\\-", "-").replace("-l ", "--")
    options = set(
        re.findall(r"--[a-z][a-z-]+", run(PROGRAM, "render", "--help") + run(PROGRAM, "view", "--help"))
    )
    assert len(options) > 50
    assert options - {"--help"} <= set(re.findall(r"--[a-z][a-z-]+", text))


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("oriel ren", ["render"]),
        ("oriel render a.jpg --inte", ["--intensity"]),
        ("oriel render --motion pu", ["push-in", "pull-out"]),
        ("oriel render -o c", []),
    ],
)
def test_bash_completes(prefix, line, offered):
    script = 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); '
    script += '_oriel oriel "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"'
    assert (
        run("bash", "-c", script, prefix / "share/bash-completion/completions/oriel", *line.split()).split()
        == offered
    )
