"""Memory follows the size of the job, whatever the depth holds, and what cannot fit is refused at once."""

import resource

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.no_sanitizer

STILL = ("render", "a.jpg", "--depth", "map.png", "--eye", "0.03,0,0", "--backend", "cpu", "-o", "out.jpg")


def write_photo(folder, size, depth):
    colours = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8)
    Image.fromarray(colours).resize(size, Image.BILINEAR).save(folder / "a.jpg")
    Image.fromarray(depth.astype(np.uint8)).save(folder / "map.png", compress_level=1)


def cards():
    depth = np.zeros((300, 400))
    for rank in range(1, 5):
        depth[30 * rank : 140 + 30 * rank, 45 * rank : 160 + 45 * rank] = 60 * rank
    return depth


@pytest.mark.parametrize("depth", ["cards", "stripes"])
def test_a_still_at_the_photos_own_size_takes_a_bounded_memory_for_each_pixel(oriel, depth):
    width, height = 4000, 3000
    stripes = np.broadcast_to(np.arange(width) % 2 * 255, (height, width))
    write_photo(oriel.folder, (width, height), cards() if depth == "cards" else stripes)
    # Stripes are outlines everywhere, so the matte, whose size is bounded, takes its most.
    fixed = 200 if depth == "cards" else 300
    assert oriel.peak_megabytes(*STILL) < fixed + 45 * width * height / 1e6


def test_a_still_that_cannot_fit_in_memory_is_refused_before_it_is_read(oriel):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))

    Image.new("L", (8000, 6000), 90).save(oriel.folder / "a.jpg")
    Image.fromarray(cards().astype(np.uint8)).save(oriel.folder / "map.png")
    message = oriel.refuses(*STILL, preexec_fn=cap)
    assert "GB of memory where there is 1.0 GB" in message
    assert "--size" in message
    # This much would fit in 8 bits.
    message = oriel.refuses(*STILL, "--size", "5200x3900", "--colour", "p3", preexec_fn=cap)
    assert "GB of memory where there is 1.0 GB" in message


def test_a_thin_strip_is_not_extended_into_a_wide_one(oriel):
    write_photo(oriel.folder, (15_000, 20), np.broadcast_to(np.arange(15_000) // 500 % 2 * 255, (20, 15_000)))
    assert oriel.peak_megabytes("export", "a.jpg", "--depth", "map.png", "-o", "out.glb") < 400
