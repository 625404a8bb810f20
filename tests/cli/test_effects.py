"""Each effect's option reaches the picture, and does what the manual says."""

import numpy as np
import pytest
from PIL import Image

WIDTH, HEIGHT = 192, 128
CARD = np.s_[40:90, 60:130]
AT_REST = ("--eye", "0,0,0", "--zoom", 1, "--focus", 1)
TOGETHER = ("--defocus", 2, "--motion-blur", 2, "--distortion", 0.3, "--fringes", 1, "--supersample", 2)

both_back_ends = pytest.mark.parametrize("backend", ["cpu", "gpu"])


def shown(oriel, wall, card, *options: object) -> np.ndarray:
    """A card at 1 m before a wall at 10 m, each given as a colour or a picture."""
    pixels = np.broadcast_to(wall, (HEIGHT, WIDTH, 3)).astype(np.uint8)
    pixels[CARD] = card
    depth = np.zeros((HEIGHT, WIDTH), np.float32)
    depth[CARD] = 1
    Image.fromarray(pixels).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", depth)
    oriel("render", "a.png", "--near", 1, "--far", 10, *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png").convert("RGB"), int)


def stripes(period: int) -> np.ndarray:
    return (np.arange(WIDTH) % period < period // 2)[:, np.newaxis] * 200


@both_back_ends
def test_flat_grey_stays_that_grey(oriel, backend):
    picture = shown(oriel, 120, 120, "--backend", backend, "--time", 0, *TOGETHER)
    assert np.abs(picture - 120).max() <= 1


@both_back_ends
def test_a_sharp_card_takes_no_halo_from_a_blurred_wall(oriel, backend):
    picture = shown(oriel, stripes(4), 10, "--backend", backend, *AT_REST, "--defocus", 4)
    assert np.abs(picture[41:89, 61:129] - 10).max() <= 1
    assert picture[:20, 20:-20].std() < 10


def test_the_focus_can_be_racked_to_the_wall(oriel):
    picture = shown(oriel, stripes(4), 10, *AT_REST, "--defocus", 4, "--sharp-at", 10)
    assert picture[:20].std() > 95
    assert picture[65, 61].min() > 30


def test_motion_blur_smears_what_moves(oriel):
    moving = ("--time", 0, "--focus", 1, "--duration", 0.5)
    sharp, blurred = (shown(oriel, stripes(4), 10, *moving, "--motion-blur", open_for) for open_for in (0, 4))
    assert blurred[:20].std() < sharp[:20].std() / 2


@pytest.mark.parametrize(
    ("options", "wall", "card"),
    [
        (("--fog", 1, "--fog-colour", "00ff00"), (0, 255, 0), (100, 100, 100)),
        (("--exposure", 1), (255, 0, 0), (138, 138, 138)),
        (("--saturation", 0), (98, 98, 98), (100, 100, 100)),
    ],
)
def test_colours_change_in_linear_light(oriel, options, wall, card):
    picture = shown(oriel, (200, 0, 0), 100, *AT_REST, *options)
    assert picture[10, 10] == pytest.approx(wall, abs=1)
    assert picture[64, 96] == pytest.approx(card, abs=1)


def test_a_full_vignette_blackens_the_corners_alone(oriel):
    picture = shown(oriel, 200, 200, *AT_REST, "--vignette", 1)
    assert picture[0, 0].max() < 15
    assert picture[64, 96].min() >= 199


@pytest.mark.parametrize("camera", [AT_REST, ("--screen", "0.3x0.2", "--eye", "0,0,0.55")])
def test_supersampling_averages_the_photos_own_pixels_in_linear_light(oriel, camera):
    picture = shown(oriel, stripes(2), 0, *camera, "--size", "96x64", "--supersample", 2)
    assert picture[:10, 4:-4] == pytest.approx(146, abs=2)
