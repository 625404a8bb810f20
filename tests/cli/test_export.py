"""`oriel export` up to its files. web/tests opens them in a browser."""

import json
import re
import socket
import stat
import struct
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path

import pytest
from cards import write_card_photo


@pytest.fixture(autouse=True)
def card(tmp_path):
    write_card_photo(tmp_path / "card.png")


def gltf_of(glb: bytes) -> dict:
    magic, _, length, text_length = struct.unpack_from("<4sIII", glb)
    assert (magic, length) == (b"glTF", len(glb))
    return json.loads(glb[20 : 20 + text_length])


def tags_of(page: Path) -> dict[str, dict]:
    found = {}
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update({tag: dict(reversed(attributes))})
    parser.feed(page.read_text(encoding="utf-8"))
    return found


def test_a_photo_becomes_a_few_unlit_triangles_and_a_camera(oriel, tmp_path):
    oriel("export", "card.png", "-o", "card.GLB")
    gltf = gltf_of((tmp_path / "card.GLB").read_bytes())
    extras = gltf["scenes"][0]["extras"]["oriel"]
    assert (extras["version"], extras["kind"], len(gltf["cameras"])) == (1, "photo", 1)
    assert all("KHR_materials_unlit" in material["extensions"] for material in gltf["materials"])
    corners = sum(gltf["accessors"][mesh["primitives"][0]["indices"]]["count"] for mesh in gltf["meshes"])
    assert corners // 3 < 2000


def test_a_character_keeps_its_gaze_settings(oriel, tmp_path):
    oriel("export", "builtin:watcher", "--gaze-limits", "10,20,30", "-o", "owl.glb")
    gaze = gltf_of((tmp_path / "owl.glb").read_bytes())["scenes"][0]["extras"]["oriel"]["gaze"]
    assert (gaze["reachDeg"], len(gaze["rotating"])) == ([10, 20, 30], 2)


def test_markup_in_a_file_name_stays_text(oriel, tmp_path):
    name = "\"><b>&amp; 'é'"
    write_card_photo(tmp_path / f"{name}.png")
    oriel("export", f"{name}.png", "--viewpoint", "scroll,tilt", "--ipd", "58", "-o", "page.html")
    tags = tags_of(tmp_path / "page.html")
    view = tags["oriel-view"]
    assert "b" not in tags
    assert (view["alt"], view["viewpoint"], view["ipd"]) == (name, "scroll tilt", "58")
    assert gltf_of(b64decode(view["src"].partition(",")[2]))["meshes"]


def test_tracking_makes_a_folder_that_a_web_server_can_read(oriel, tmp_path):
    oriel("export", "card.png", "--tracking", "-o", "site", umask=0o022)
    tracker = tmp_path / "site" / tags_of(tmp_path / "site/index.html")["oriel-view"]["tracker"]
    assert (tracker / "face_mesh.js").stat().st_size > 0
    assert {stat.S_IMODE(file.stat().st_mode) for file in tracker.iterdir()} == {0o644}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("card.png -o card.gltf", 2, r"\.html or \.glb"),
        ("card.png -o card.glb --serve", 2, "--serve shows a page"),
        ("card.png -o page.html --method shift", 2, "--method"),
        ("clip.mp4 -o page.html", 2, "is a video"),
        ("absent.png --tracking -o site", 1, "absent.png"),
        ("card.png -o absent/page.html", 1, "absent"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(oriel, arguments, status, cause):
    assert re.search(cause, oriel.refuses("export", *arguments.split(), status=status))


def test_a_model_is_not_written_over(oriel, tmp_path):
    oriel("export", "card.png", "-o", "card.glb")
    before = (tmp_path / "card.glb").read_bytes()
    oriel("export", "builtin:watcher", "-o", "owl.glb")
    assert "also an input" in oriel.refuses("export", "owl.glb", "-o", "./owl.glb", status=2)
    oriel.refuses("export", "absent.png", "-o", "card.glb")
    assert (tmp_path / "card.glb").read_bytes() == before


def test_a_port_in_use_is_named(oriel, tmp_path):
    (tmp_path / "page.html").touch()
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        assert f"port {port}" in oriel.refuses(
            "export", "card.png", "-o", "page.html", "--serve", "--port", port
        )
