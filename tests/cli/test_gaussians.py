"""Scenes of Gaussians and point clouds, judged by the pictures that `oriel render` writes."""

from pathlib import Path

import numpy as np
import pytest
from conftest import Oriel
from gaussians import FOCAL, HEIGHT, WIDTH, write_ply
from PIL import Image

RED, GREEN, BLUE = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def still(oriel: Oriel, *args: object) -> np.ndarray:
    oriel("render", *args, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png").convert("RGB"), int)


def write_card_before_wall(folder: Path) -> None:
    """The same scene as Gaussians with a camera, and as a photo with its distances."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    card = (abs(x - 60) < 20) & (abs(y - 50) < 25)
    rays = np.dstack([(x + 0.5 - WIDTH / 2) / FOCAL, (y + 0.5 - HEIGHT / 2) / FOCAL, np.ones_like(x)])
    distances = np.r_[np.full(card.sum(), 2.0), np.full(card.size, 5.0)]
    centres = np.r_[rays[card], rays.reshape(-1, 3)] * distances[:, None]
    colours = np.where(distances[:, None] < 3, RED, BLUE)
    write_ply(folder / "photo.ply", centres, 0.4 * distances / FOCAL, colours, camera=True)
    Image.fromarray((255 * np.where(card[..., None], RED, BLUE)).astype(np.uint8)).save(folder / "photo.png")
    np.save(folder / "metres.npy", np.where(card, 2, 5).astype(np.float32))


def centre_of(picture: np.ndarray, channel: int) -> np.ndarray:
    return np.argwhere(picture[..., channel] > 128).mean(0)[::-1] + 0.5


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_gaussians_land_where_the_line_to_the_eye_crosses_the_glass(oriel: Oriel, backend: str) -> None:
    write_ply(
        oriel.folder / "a.ply",
        np.array([[0.5, -0.5, 1], [0, 0.5, 0]]),
        np.full(2, 0.1),
        np.array([RED, GREEN]),
    )
    window = ("--screen", "2x2", "--size", "100x100", "--eye", "0.3,0,1", "--backend", backend)
    picture = still(oriel, "a.ply", "--place", "as-is", "--background", "000040", *window)
    assert centre_of(picture, 0) == pytest.approx((70, 37.5), abs=0.3)
    assert centre_of(picture, 1) == pytest.approx((50, 75), abs=0.3)
    assert picture[0, 0].tolist() == [0, 0, 64]


def test_a_cloud_of_points_is_fitted_without_its_strays(oriel: Oriel) -> None:
    rows = [f"{i % 250} {i // 250} 0 0 255 0" for i in range(250 * 250)] + ["9000 9000 -9000 255 0 0"] * 500
    header = f"ply\nformat ascii 1.0\nelement vertex {len(rows)}\n"
    header += "".join(
        f"property {p}\n" for p in ("float x", "float y", "float z", "uchar red", "uchar green", "uchar blue")
    )
    (oriel.folder / "a.ply").write_text(header + "end_header\n" + "\n".join(rows))
    picture = still(oriel, "a.ply", "--size", "100x100", "--eye", "0,0,0.55")
    assert centre_of(picture, 1) == pytest.approx((50, 50), abs=1)
    assert picture[22:78, 22:78, 1].min() > 240
    assert picture[:10].max() == 0


@pytest.mark.parametrize(
    "options",
    [("--motion", "circle", "--time", 1), ("--eye", "0.1,0.05,-0.2", "--focus", 5),
     ("--screen", "0.4x0.3", "--eye", "0.05,0,0.5", "--focus", 5)],
)  # fmt: skip
def test_gaussians_with_a_camera_are_filmed_as_their_photo_is(
    oriel: Oriel, options: tuple[object, ...]
) -> None:
    write_card_before_wall(oriel.folder)
    fov = 2 * np.degrees(np.arctan(WIDTH / 2 / FOCAL))
    photo = still(
        oriel, "photo.png", "--depth", "metres.npy", "--depth-kind", "distance", "--fov", fov, *options
    )
    gaussians = still(oriel, "photo.ply", *options)
    assert gaussians.shape == photo.shape
    assert centre_of(gaussians, 0) == pytest.approx(centre_of(photo, 0), abs=1)


def test_fog_goes_by_the_depth_of_gaussians(oriel: Oriel) -> None:
    write_card_before_wall(oriel.folder)
    picture = still(oriel, "photo.ply", "--eye", "0,0,0", "--fog", 1)
    assert picture[50, 60, 1] < 20 and picture[50, 130, 1] > 100


def test_what_cannot_apply_to_gaussians_is_named(oriel: Oriel) -> None:
    write_card_before_wall(oriel.folder)
    write_ply(oriel.folder / "a.ply", np.eye(3), np.full(3, 0.1), np.eye(3))
    for file, options in (
        ("photo.ply", {"--method": "shift", "--turn": 9}),
        ("a.ply", {"--animation": 1, "--zoom": 2}),
    ):
        words = [word for pair in options.items() for word in pair]
        warnings = oriel("render", file, *words, "--time", 0, "--size", "32x24", "-o", "a.png").stderr
        assert [option for option in options if f"{option} has no effect" not in warnings] == []
    assert "Gaussians have none" in oriel.refuses(
        "render", "a.ply", "--place", "bust", "-o", "b.png", status=2
    )
    assert "has no depth map" in oriel.refuses("depth", "a.ply", "-o", "b.png", status=2)
    assert "takes a flat photo" in oriel.refuses("export", "photo.ply", "--layers", "-o", "out", status=2)
    (oriel.folder / "cut.ply").write_bytes((oriel.folder / "a.ply").read_bytes()[:-1])
    assert "cut.ply: is damaged or cut short" in oriel.refuses("render", "cut.ply", "-o", "b.png")
