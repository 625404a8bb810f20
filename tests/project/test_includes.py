"""Includes point one way, and each large library stays in one module."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# A module may include itself and the modules of earlier rows.
LAYERS = [
    {"core"},
    {"view"},
    {"scene"},
    {"prepare", "render", "track", "infer", "io"},
    {"engine"},
    {"source"},
    {"output", "live"},
    {"job"},
    {"apps"},
]
RANK = {module: rank for rank, layer in enumerate(LAYERS) for module in layer}

# The engine must build without these and their libraries.
MEDIA = {"io", "infer", "track"}

LIBRARY_HOMES = {
    r"lib(av|sw)\w+/": "src/io/video/",
    r"vips/|libheif/|OpenEXR/|Imf": "src/io/",
    r"onnxruntime": "src/infer/",
    r"(webgpu/|webgpu\.h|wgpu\.h)": "src/render/",
    r"CLI/|indicators/": "apps/",
    r"SDL3/|imgui|X11/": "apps/viewer/ui/",
}


def faults(file: str, text: str) -> list[str]:
    folder, module = file.split("/")[:2]
    module = module if folder == "src" else folder
    found = []
    for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
        other = header.split("/")[0]
        against_the_order = other in RANK and other != module and RANK[other] >= RANK[module]
        away_from_home = any(
            re.match(library, header) and not file.startswith(home) for library, home in LIBRARY_HOMES.items()
        )
        needs_media = module == "engine" and other in MEDIA
        if against_the_order or away_from_home or needs_media or ".." in header:
            found.append(f"{file} includes {header}")
    return found


def test_every_include_is_allowed():
    files = [file for folder in ("src", "apps") for file in (ROOT / folder).rglob("*.[ch]pp")]
    assert files
    texts = {file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8") for file in files}
    assert [fault for file, text in texts.items() for fault in faults(file, text)] == []


@pytest.mark.parametrize(
    ("file", "header"),
    [
        ("src/core/a.cpp", '"view/camera.hpp"'),
        ("src/render/a.cpp", '"io/image/read.hpp"'),
        ("src/scene/a.cpp", '"../render/march.hpp"'),
        ("src/source/a.cpp", "<libavcodec/avcodec.h>"),
        ("src/engine/a.cpp", '"source/registry.hpp"'),
        ("src/engine/a.cpp", '"io/image/picture.hpp"'),
        ("src/source/a.cpp", '"job/options.hpp"'),
        ("apps/oriel/a.cpp", "<vips/vips8>"),
    ],
)
def test_a_wrong_include_is_found(file, header):
    assert len(faults(file, f'#include "oriel/image.hpp"\n#include {header}\n')) == 1
