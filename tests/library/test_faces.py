"""The Python package frames by faces and moves eyes as the program does, from arrays too."""

from importlib.resources import files

import numpy as np
import oriel
from PIL import Image
from portraits import CAT_EYES, write_cat


def test_a_face_in_an_array_is_kept_in_a_clip_and_in_a_window():
    with (files("skimage") / "data" / "astronaut.png").open("rb") as file:
        picture = np.array(Image.open(file).convert("RGB"))
    picture[18:28, 220:230] = (0, 255, 0)  # The top of her hair.
    photo = oriel.load(picture, np.linspace(0, 1, 64)[:, None].repeat(64, 1))
    for frame in (
        oriel.prepare(photo, size=(320, 180), motion="push-in", backend="cpu").render(5),
        oriel.prepare_window(photo, size=(320, 180), backend="cpu").render((0, 0, 0.55)),
    ):
        assert (np.abs(frame[..., :3].astype(int) - (0, 255, 0)).max(-1) < 60).any()


def test_eyes_that_are_marked_by_hand_follow_the_viewer_of_a_window(folder):
    write_cat(folder / "cat.png")
    cat = oriel.load(np.array(Image.open(folder / "cat.png")), np.zeros((8, 12)))
    window = oriel.prepare_window(cat, size=(451, 300), zoom=1, eye_marks=CAT_EYES, backend="cpu")
    eyes = [window.render((x, 0, 0.55))[99:130, 145:194, :2].sum(-1) for x in (-0.3, 0.3)]
    left, right = (np.nonzero(eye < 80)[1].mean() for eye in eyes)
    assert right - left > 5
