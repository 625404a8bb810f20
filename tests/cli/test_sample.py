"""The generated sample is repeatable, and its depth is the true depth of its picture."""

import math
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image

WIDTH, HEIGHT = 192, 108


def run(*args):
    command = [PROGRAM.with_stem("oriel-sample"), *args]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def generate(folder, *options):
    """The picture, its inverse depth in 1/m, and its focal length in pixels."""
    done = run(folder, "--size", f"{WIDTH}x{HEIGHT}", *options)
    assert done.returncode == 0, done.stderr
    words = done.stdout.split()
    fov_deg, near_m = (float(words[words.index(name) + 1]) for name in ("--fov", "--near"))
    picture = np.asarray(Image.open(folder / "sample.jpg"), float)
    disparity = np.asarray(Image.open(folder / "sample_depth.png"))
    assert (picture.shape, disparity.shape) == ((HEIGHT, WIDTH, 3), (HEIGHT, WIDTH))
    assert (disparity.min(), disparity.max()) == (0, 65535)
    return picture, disparity / 65535 / near_m, WIDTH / 2 / math.tan(math.radians(fov_deg / 2))


def test_two_runs_give_the_same_bytes(tmp_path):
    generate(tmp_path / "a")
    generate(tmp_path / "b")
    for name in ("sample.jpg", "sample_depth.png"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_depth_predicts_the_view_from_another_eye(tmp_path):
    picture, inverse_depth, focal_px = generate(tmp_path / "centre")
    moved, _, _ = generate(tmp_path / "right", "--eye", "0.3,0,0")

    def misfit(eye_m):
        rows, columns = np.indices(inverse_depth.shape)
        columns = np.rint(columns - focal_px * eye_m * inverse_depth).astype(int)
        return np.abs(moved[rows, columns.clip(0)] - picture)[columns >= 0].mean()

    assert min([0, 0.24, 0.27, 0.3, 0.33, 0.36], key=misfit) == 0.3


@pytest.mark.parametrize("option", ["--size=0x10", "--size=10", "--eye=1,2", "--eye=nan,0,0", "--eye=0,-5,0"])
def test_a_wrong_option_is_named(tmp_path, option):
    done = run(tmp_path, option)
    assert done.returncode == 2
    assert option.split("=")[0] in done.stderr
    assert list(tmp_path.iterdir()) == []
