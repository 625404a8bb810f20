"""The examples of docs/projects.md, and projects in Python. test_cpp.py builds the page's C++."""

import shlex
from pathlib import Path

import numpy as np
import oriel
import pytest
from films import probe
from PIL import Image

from .built import PROGRAM, blocks, frames_of, run
from .project_files import write_project_files


def seconds_of(clip: str, stream: str) -> float:
    return float(probe(Path(clip), "stream=duration", stream)["streams"][0]["duration"])


def test_the_manuals_commands_run(folder):
    write_project_files(folder)
    for line in "".join(blocks("projects.md", "sh")).splitlines():
        quick = ["--fps", "5"] + (["--size", "64x36"] if line.endswith(".mp4") else [])
        run(PROGRAM, *shlex.split(line)[1:], *quick)
    assert [seconds_of("slides.mp4", stream) for stream in "va"] == pytest.approx([10, 10], abs=0.03)
    assert seconds_of("mine.mp4", "v") == pytest.approx(7.2)
    assert seconds_of("show.mp4", "v") == pytest.approx(7.2)
    assert Image.open("moment.png").size == (640, 360)


def test_the_manuals_python_changes_a_project_as_an_editor_would(folder):
    write_project_files(folder)
    exec(blocks("projects.md", "python")[0], {})
    assert Path("longer.toml").read_text().startswith("# show.toml\n")
    run(PROGRAM, "render", "longer.toml", "-o", "command.mp4")
    assert frames_of("longer.mp4") == frames_of("command.mp4")
    assert seconds_of("longer.mp4", "v") == pytest.approx(8.2)


def test_the_manuals_repair_and_title_are_those_of_the_command_line(folder):
    write_project_files(folder)
    Path("titled.toml").write_text(blocks("projects.md", "toml")[1])
    project = oriel.Project.load("titled.toml")
    repair = oriel.Repair("rigid", [oriel.Mark(stroke=((0.55, 0.5), (0.55, 0.7)), radius=0.05)])
    title = oriel.Overlay("Madagascar", stand="behind-subject", fade_in_s=1)
    assert (project.shots[0].repairs, project.shots[0].overlays) == ([repair], [title])
    project.options["time"] = 2
    project.render("project.png")
    oriel.render_file("photos/a.jpg", "command.png", time=2, repairs=[repair], overlays=[title])
    oriel.render_file("photos/a.jpg", "plain.png", time=2)
    assert (
        Path("project.png").read_bytes() == Path("command.png").read_bytes() != Path("plain.png").read_bytes()
    )


def test_a_project_that_is_saved_elsewhere_names_the_same_files(folder, monkeypatch):
    options = {"depth": Path("maps/a.png"), "focus_at": np.array([0.5, 0.25]), "loop": True, "zoom": None}
    made = oriel.Project([oriel.Shot("a.jpg", options, keys={"x": [(0, 0.5), (1, 0)]}, comment="First")])
    for name in ("one", "two/deep"):
        (folder / name).mkdir(parents=True)
    made.save("one/a.toml")
    loaded = oriel.Project.load("one/a.toml")
    monkeypatch.chdir("two")
    loaded.save("deep/a.toml")
    moved = {"depth": "../../maps/a.png", "focus_at": [0.5, 0.25], "loop": True}
    wanted = oriel.Shot(Path("../../a.jpg"), moved, keys=made.shots[0].keys, comment="First")
    assert oriel.Project.load("deep/a.toml").shots == [wanted]


def test_a_wrong_project_is_neither_saved_nor_rendered(folder):
    project = oriel.Project([oriel.Shot("a.jpg", {"duraton": 2})])
    for call, name in ((project.save, "a.toml"), (project.render, "a.mp4")):
        with pytest.raises(oriel.OptionError, match="did you mean duration"):
            call(name)
    with pytest.raises(oriel.NotFoundError, match=r"a\.jpg"):
        oriel.Project([oriel.Shot("a.jpg")]).render("a.mp4")
    assert list(folder.iterdir()) == []
