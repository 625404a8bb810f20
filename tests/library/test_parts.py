"""Repairs and overlays from Python give the command line's pictures, and the manual's examples run."""

import shlex

import numpy as np
import oriel
import pytest
from cards import write_card_photo
from PIL import Image

from .built import PROGRAM, blocks, run

TEXT = 'a "b" ; c=\\n\nd'
REPAIR = oriel.Repair(
    "nearer",
    [
        oriel.Mark(stroke=[(0.1, 0.2), (0.3, 0.25)], radius=0.05),
        oriel.Mark(box=((0, 0), (0.2, 1)), erase=True),
    ],
    by=0.5,
    snap=False,
)
OVERLAY = oriel.Overlay(TEXT, at=(0.5, 0.4), colour=(255, 200, 0), distance_m=2, fade_in_s=1)


def test_typed_parts_give_the_command_lines_picture(folder):
    write_card_photo(folder / "photo.png")
    Image.fromarray(np.load("photo_depth.npy") > 0).save("matte.png")
    repair = "nearer by=0.5 snap=off stroke=0.1,0.2,0.3,0.25 radius=0.05 box=0,0,0.2,1 erase=on"
    overlay = r'text="a \"b\" ; c=\\n\nd" at=0.5,0.4 colour=ffc800 distance=2 fade-in=1'
    words = ["--eye=0.1,0,0", "--matte=matte.png", f"--repair={repair}", f"--overlay={overlay}"]
    run(PROGRAM, "render", "photo.png", *words, "-o", "a.png")
    expected = np.array(Image.open("a.png"))

    oriel.render_file(
        "photo.png", "b.png", eye=(0.1, 0, 0), matte="matte.png", repairs=[REPAIR], overlays=[OVERLAY]
    )
    assert (np.array(Image.open("b.png")) == expected).all()
    depth = np.load("photo_depth.npy")
    for given in (("photo.png",), ("photo.png", depth), (np.array(Image.open("photo.png")), depth)):
        photo = oriel.load(*given, matte="matte.png", repairs=[REPAIR])
        frame = oriel.prepare(photo, eye_m=(0.1, 0, 0), overlays=[OVERLAY]).render()
        assert np.abs(frame[..., :3].astype(int) - expected).max() <= 1


def test_a_wrong_part_is_an_option_error(folder):
    write_card_photo(folder / "photo.png")
    with pytest.raises(oriel.OptionError, match="needs a stroke"):
        oriel.load("photo.png", repairs=[oriel.Repair("rigid", [])])
    with pytest.raises(oriel.OptionError, match="opacity"):
        oriel.prepare(oriel.load("photo.png"), overlays=[oriel.Overlay("a", opacity=2)])


def test_the_manuals_examples_of_parts_run(folder):
    write_card_photo(folder / "photo.jpg")
    for block in blocks("repairs.md", "sh"):
        for line in block.splitlines():
            run(PROGRAM, *shlex.split(line)[1:])
    (folder / "still.png").unlink()
    for block in blocks("repairs.md", "python"):
        exec(block, {})
    assert (np.array(Image.open("still.png")).min(axis=2) > 240).sum() > 1000
