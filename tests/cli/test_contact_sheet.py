"""The script that shows every motion at its worst moment."""

import importlib.util
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM
from PIL import Image


@pytest.fixture
def script(oriel, monkeypatch):
    for name, value in {**oriel.env, "ORIEL": str(PROGRAM)}.items():
        monkeypatch.setenv(name, value)
    spec = importlib.util.spec_from_file_location(
        "sheet", Path(__file__).parents[2] / "scripts/contact_sheet.py"
    )
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_it_knows_every_motion(script):
    manual = (Path(__file__).parents[2] / "docs/motion.md").read_text()
    assert set(script.MOTIONS) == set(
        re.findall(r"^\| `([a-z-]+)`.*\| (?:Loop|One way) \|", manual, re.MULTILINE)
    )


@pytest.mark.no_sanitizer
def test_its_crops_show_an_outline(oriel, script):
    card = np.zeros((180, 320), np.uint8)
    card[50:130, 120:200] = 255
    Image.fromarray(card).save(oriel.folder / "a.png")
    Image.fromarray(card).save(oriel.folder / "a_depth.png")
    row = np.asarray(script.worst_moment(oriel.folder / "a.png", "sway", ["--intensity", "0.5"]).convert("L"))
    first_crop = row[:, -script.CROPS * script.ROW_PX :][:, : script.ROW_PX]
    assert 0.05 < (first_crop > 128).mean() < 0.95
