"""3D models, the built-in scenes and gaze, judged by the pictures that `oriel render` writes."""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Oriel
from PIL import Image

FLAT = ("--screen", "2x2", "--size", "64x64", "--place", "as-is", "--background", "000000")
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def still(oriel: Oriel, *args: object) -> np.ndarray:
    oriel("render", *args, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png").convert("RGB"), int)


def write_square(folder: Path, picture: Image.Image, name: str = "paint", **more: Any) -> None:
    """Writes a.gltf: an unlit square over all of FLAT's glass that shows the picture."""
    picture.save(folder / "a.webp", lossless=True)
    uvs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], "<f4")
    data = np.c_[uvs * [2, -2] + [-1, 1], np.zeros(4)].astype("<f4").tobytes() + uvs.tobytes()
    material = {"name": name, "alphaMode": "MASK", "extensions": {"KHR_materials_unlit": {}}}
    accessor = {"bufferView": 0, "componentType": 5126, "count": 4}
    gltf = {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["EXT_texture_webp"],
        "nodes": [{"mesh": 0}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}
        ],
        "materials": [{**material, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}],
        "images": [{"uri": "a.webp"}],
        "buffers": [{"uri": "data:;base64," + base64.b64encode(data).decode(), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{**accessor, "type": "VEC3"}, {**accessor, "type": "VEC2", "byteOffset": 48}],
    }
    (folder / "a.gltf").write_text(json.dumps(gltf | more))


def quarters() -> Image.Image:
    corners = np.array([[[*RED, 255], [*GREEN, 255]], [[*BLUE, 255], [255, 255, 255, 0]]], np.uint8)
    return Image.fromarray(corners.repeat(8, 0).repeat(8, 1))


def test_a_webp_texture_shows_upright_with_its_holes(oriel: Oriel) -> None:
    write_square(oriel.folder, quarters())
    assert still(oriel, "a.gltf", *FLAT)[16::32, 16::32].tolist() == [
        [[*RED], [*GREEN]],
        [[*BLUE], [0, 0, 0]],
    ]


def test_an_obj_finds_its_texture_in_the_usual_folder(oriel: Oriel) -> None:
    (oriel.folder / "Textures").mkdir()
    quarters().save(oriel.folder / "Textures" / "wood.png")
    (oriel.folder / "a.mtl").write_text("newmtl m\nmap_Kd D:\\art\\Wood.PNG\n")
    corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    (oriel.folder / "a.obj").write_text(f"mtllib a.mtl\n{corners}usemtl m\nf 1/1 2/2 3/3 4/4\n")
    seen = still(oriel, "a.obj", *FLAT)[16::32, 16::32].reshape(4, 3)
    assert seen[:3].argmax(1).tolist() == [0, 1, 2]
    assert not seen[3].any()


def test_a_model_stands_in_a_box_of_the_colour_asked_for(oriel: Oriel) -> None:
    write_square(oriel.folder, Image.new("RGB", (2, 2), RED))
    picture = still(oriel, "a.gltf", "--size", "96x54", "--background", "20a020")
    rows, columns = np.nonzero((picture == RED).all(-1))
    assert columns.mean() == pytest.approx(47.5, abs=0.5)
    assert 30 < np.ptp(rows) < 46
    assert (picture[:, :20].argmax(-1) == 1).all()


def test_look_turns_the_camera_before_a_model(oriel: Oriel) -> None:
    write_square(oriel.folder, quarters())
    picture = still(oriel, "a.gltf", *FLAT, "--eye", "0,0,1", "--look", "20,0")
    # The line between the red and the green was straight ahead, and the focal length is 32 px.
    assert np.flatnonzero(picture[20, :, 1] > 188)[0] == pytest.approx(
        32 - 32 * np.tan(np.radians(20)), abs=1
    )


def test_pupils_follow_the_point_that_is_given(oriel: Oriel) -> None:
    pupil = Image.new("RGB", (64, 64))
    pupil.paste(RED, (28, 28, 36, 36))
    write_square(oriel.folder, pupil, name="ink")

    def centre(*options: str) -> list[float]:
        rows, columns = np.nonzero(
            still(oriel, "a.gltf", *FLAT, "--pupil-material", "ink", *options)[..., 0] > 188
        )
        return [columns.mean() + 0.5, rows.mean() + 0.5]

    assert centre("--gaze", "1.25,0.625,2.7") == [40, 28]
    assert centre("--gaze", "off", "--eye", "1,1,2") == [32, 32]


def test_the_watcher_blinks_and_its_clips_repeat_exactly(oriel: Oriel) -> None:
    def clip(*options: str) -> bytes:
        fixed = ("--eye", "0,0,0.55", "--size", "64x64", "--fps", 6, "--duration", 4)
        oriel("render", "builtin:watcher", *fixed, *options, "-o", "out.y4m")
        return (oriel.folder / "out.y4m").read_bytes()

    assert clip() == clip() != clip("--blink", "off")


@pytest.mark.parametrize("name", ["box", "void"])
def test_a_builtin_scene_is_colourful(oriel: Oriel, name: str) -> None:
    picture = still(oriel, f"builtin:{name}", "--size", "96x54")
    warmth = picture[..., 0] - picture[..., 2]
    assert (warmth > 40).mean() > 0.04
    assert (warmth < -10).mean() > 0.3


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["builtin:cube"], "builtin:box, builtin:void, builtin:watcher"),
        (["a.gltf", "--animation", "run"], "has no animation run"),
        (["a.gltf", "--place", "bust"], "none were found"),
        (["a.gltf", "--pupil-material", "iris"], "it has paint"),
        (["a.gltf", "--gaze", "me"], "viewer|mouse|off|X,Y,Z"),
        (["a.gltf", "--gaze-limits", "10,10,200"], "from 0 to 90"),
    ],
)
def test_a_wrong_option_is_explained(oriel: Oriel, args: list[str], words: str) -> None:
    write_square(oriel.folder, quarters())
    assert words in oriel.refuses("render", *args, "-o", "out.png", status=2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"buffers": [{"uri": "../a.bin", "byteLength": 80}]}, "outside its folder"),
        ({"nodes": [{"mesh": 0, "children": [1]}, {"children": [0]}]}, "loop"),
        (None, "cut short"),
    ],
)
def test_a_broken_model_is_explained_and_an_earlier_output_is_kept(
    oriel: Oriel, change: dict[str, Any] | None, words: str
) -> None:
    model = oriel.folder / "model" / "a.gltf"
    model.parent.mkdir()
    (oriel.folder / "a.bin").write_bytes(bytes(80))
    write_square(model.parent, quarters(), **change or {})
    if change is None:
        model.write_bytes(model.read_bytes()[:300])
    (oriel.folder / "out.mp4").write_text("earlier")
    message = oriel.refuses("render", "model/a.gltf", "-o", "out.mp4")
    assert "a.gltf" in message
    assert words in message
    assert (oriel.folder / "out.mp4").read_text() == "earlier"


def test_with_no_vulkan_driver_a_model_says_what_to_install(oriel: Oriel) -> None:
    oriel.env["VK_DRIVER_FILES"] = str(oriel.folder / "none.json")
    assert "lavapipe" in oriel.refuses("render", "builtin:box", "-o", "out.png")
