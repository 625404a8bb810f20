"""Models that are placed by hand, lit by their own lights, or framed by their heads."""

from pathlib import Path

import numpy as np
import pytest
from conftest import Oriel
from faces import about
from gaussians import write_ply
from meshes import SPOTLIT, card, lamp, write_figure
from PIL import Image
from test_scenes import FLAT, still

PRIMARIES = np.eye(3).tolist()
SPOTS = np.array([[0.6, 0, 0], [0, 0.6, 0], [-0.4, -0.3, 0.4]])


def where(picture: np.ndarray, channel: int) -> np.ndarray:
    """The columns and the rows that show a primary colour."""
    return np.argwhere(2 * picture[..., channel] - picture.sum(-1) > 150)[:, ::-1].T + 0.5


def write_spots(path: Path) -> None:
    if path.suffix == ".ply":  # Its y runs down, and its z away.
        write_ply(path, SPOTS * [1, -1, -1], np.full(3, 0.08), np.array(PRIMARIES))
    else:
        write_figure(path, [card(at, (0.3, 0.3), rgb) for at, rgb in zip(SPOTS, PRIMARIES, strict=True)])


@pytest.mark.parametrize("name", ["a.gltf", "a.ply"])
def test_a_model_is_scaled_turned_and_offset_by_hand(oriel: Oriel, name: str) -> None:
    write_spots(oriel.folder / name)
    by_hand = ("--scale", 0.8, "--turn", "25,20,60", "--offset=-0.2,0.1,-0.5", "--eye", "0,0,3")
    picture = still(oriel, name, *FLAT, *by_hand)
    # The roll takes +y towards +x, the pitch then takes +z towards +y, and the yaw takes +z towards +x.
    yaw, pitch, roll = np.radians([25, 20, 60])
    placed = 0.8 * SPOTS @ (about(2, 0, yaw) @ about(2, 1, pitch) @ about(1, 0, roll)).T + [-0.2, 0.1, -0.5]
    for channel, (x, y, z) in enumerate(placed):
        expected = 32 + 32 * np.array([x, -y]) * 3 / (3 - z)
        assert where(picture, channel).mean(1) == pytest.approx(expected, abs=0.7)


def test_the_box_comes_and_goes_and_a_scaled_model_keeps_to_its_floor(oriel: Oriel) -> None:
    write_figure(oriel.folder / "a.gltf", [card((0, 0, 0), (0.1, 0.1), PRIMARIES[0])])
    shown = ("a.gltf", "--size", "96x96", "--background", "808080")
    whole, half = still(oriel, *shown), still(oriel, *shown, "--scale", 0.5, "--box", "off")
    assert where(half, 0)[1].max() == pytest.approx(where(whole, 0)[1].max(), abs=1)
    assert np.ptp(where(half, 0)[1]) == pytest.approx(np.ptp(where(whole, 0)[1]) / 2, abs=1.5)
    assert (half[:20] == 128).all()
    assert np.ptp(still(oriel, *shown, "--place", "as-is", "--box", "on")[:20]) > 20


def test_a_file_is_lit_by_its_own_lights_in_any_unit_and_at_any_size(oriel: Oriel) -> None:
    nodes, lights = SPOTLIT
    write_figure(oriel.folder / "a.gltf", nodes, lights)
    assert "--lights file" in oriel("render", "a.gltf", *FLAT, "-o", "out.png").stderr
    assert np.ptp(np.asarray(Image.open(oriel.folder / "out.png"))[..., :3], axis=-1).max() < 12
    seen = still(oriel, "a.gltf", *FLAT, "--lights", "file", "--eye", "0,0,100")
    red, _, blue = ((seen / 255) ** 2.2 - (seen[..., 1:2] / 255) ** 2.2).transpose(2, 0, 1)
    assert red[32, 16] > 0.3
    assert np.argwhere(red > 0.01).min(0) == pytest.approx([32 - 12.8, 16 - 12.8], abs=1.5)
    # Half a unit aside of a bulb that is as high, the square of the distance and the slant leave 2 ** -1.5.
    assert blue[16, 48] / blue[32, 48] == pytest.approx(2**-1.5, abs=0.05)

    dim = [light | {"intensity": light["intensity"] / 683} for light in lights]
    write_figure(oriel.folder / "a.gltf", nodes, dim)
    small = ("--screen", "0.2x0.2", *FLAT[2:], "--scale", 0.1, "--lights", "file", "--eye", "0,0,10")
    assert np.abs(still(oriel, "a.gltf", *small) - seen).max() <= 2


def test_a_files_sun_casts_a_shadow_and_a_file_with_no_light_says_so(oriel: Oriel) -> None:
    sun = lamp(0, (0, 0, 0)) | {"rotation": [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]}
    cards = [card((0, 0, -0.5), (2, 2), (0.5, 0.5, 0.5)), card((0, 0, 0), (0.4, 0.4), (0.5, 0.5, 0.5))]
    write_figure(oriel.folder / "a.gltf", [*cards, sun], [{"type": "directional"}])
    seen = still(oriel, "a.gltf", *FLAT, "--lights", "file", "--eye", "0,0,100")[..., 1]
    assert 2 * seen[32, 16] < seen[32, 48]
    write_figure(oriel.folder / "a.gltf", cards)
    assert "has no lights" in oriel("render", "a.gltf", *FLAT, "--lights", "file", "-o", "out.png").stderr


def test_a_head_with_no_eyes_is_framed_and_follows(oriel: Oriel) -> None:
    body = card((0, 0.7, 0), (0.4, 1.4), PRIMARIES[2])
    head = {"name": "Head", "translation": [0, 1.4, 0], "children": [2, 3]}
    face, nose = (
        card((0, 0.12, 0), (0.2, 0.24), PRIMARIES[0]),
        card((0, 0.12, 0.1), (0.04, 0.04), PRIMARIES[1]),
    )
    write_figure(oriel.folder / "a.gltf", [body, head, face, nose])
    bust = ("a.gltf", "--place", "bust", "--size", "96x96", "--eye", "0,0,0.55")
    ahead, turned = still(oriel, *bust), still(oriel, *bust, "--head-follow", 1, "--gaze", "0.3,0,0.4")
    assert np.ptp(where(ahead, 0)[1]) > 30
    assert where(ahead, 1)[0].mean() == pytest.approx(48, abs=0.5)
    assert where(turned, 1)[0].mean() > 55
