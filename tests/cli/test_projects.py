"""The project file as a user meets it: saved from a command, edited, moved, and rendered."""

import tomllib
from pathlib import Path

import pytest
from cards import write_card_photo
from films import ffmpeg, frames_of

KEYS = "version = 1\n[[key]]\ntime_s = 0\nx = -0.05\n[[key]]\ntime_s = 0.5\nx = 0.05\n"
SMALL = ("--size", "64x36", "--fps", 6, "--backend", "cpu")


@pytest.fixture(autouse=True)
def photos(tmp_path: Path) -> None:
    (tmp_path / "in").mkdir()
    write_card_photo(tmp_path / "in/a.png")
    write_card_photo(tmp_path / "in/b.png", wall=(140, 140, 30))
    (tmp_path / "in/keys.toml").write_text(KEYS)


@pytest.mark.parametrize(
    "command",
    [
        "in/a.png --duration 1",
        "in/a.png --depth in/b_depth.npy --path in/keys.toml --fog 0.5 --fog-colour 002040 --reverse",
        "in/a.png --duration 1 --repair sky\tmask=in/b.png --overlay picture=in/b.png\tsize=0.2",
        "in --sequence --duration 1 --title Hi --repair sky\tbox=0.4,0.3,0.7,0.9",
        "in --sequence --duration 1 --fit cover --transition dip",
    ],
)
def test_a_saved_command_gives_the_same_clip_from_anywhere(oriel, tmp_path, tmp_path_factory, command):
    (tmp_path / "work").mkdir()
    oriel("render", *command.split(" "), *SMALL, "-o", "first.y4m")
    oriel("render", *command.split(" "), *SMALL, "--save-project", "work/show.toml")
    moved = tmp_path_factory.mktemp("moved")
    for folder in ("in", "work"):
        (tmp_path / folder).rename(moved / folder)
    assert "warning" not in oriel("render", moved / "work/show.toml", "-o", "again.y4m").stderr
    assert (tmp_path / "again.y4m").read_bytes() == (tmp_path / "first.y4m").read_bytes()


def test_a_saved_project_is_plain_and_edits_are_not_overwritten(oriel, tmp_path):
    command = ("render", "in", "--sequence", "--aspect", "9:16", "--focus-at", "0.5,0.4", "--duration", 2)
    for _ in range(2):
        oriel(*command, "--save-project", "show.toml")
    assert tomllib.loads((tmp_path / "show.toml").read_text()) == {
        "version": 1,
        "aspect": "9:16",
        "duration": 2,
        "focus_at": [0.5, 0.4],
        "shot": [{"input": "in/a.png"}, {"input": "in/b.png"}],
    }
    (tmp_path / "show.toml").write_text("edited")
    assert "--force" in oriel.refuses(*command, "--save-project", "show.toml")
    assert (tmp_path / "show.toml").read_text() == "edited"
    oriel(*command, "--save-project", "show.toml", "--force")
    assert "--sequence" in oriel.refuses("render", "in", "--save-project", "b.toml", "-o", "out", status=2)
    assert "absent.png" in oriel.refuses("render", "absent.png", "--save-project", "b.toml")


def test_a_shots_keys_are_those_of_a_keyframe_file_and_the_command_line_wins(oriel, tmp_path):
    shot = KEYS.replace("version = 1", '[[shot]]\ninput = "a.png"\nsize = "32x32"').replace(
        "[[key", "[[shot.key"
    )
    (tmp_path / "in/show.toml").write_text(f"version = 1\nsaturation = 0\n{shot}")
    oriel("render", "in/show.toml", *SMALL, "--saturation", 1, "-o", "project.y4m")
    oriel("render", "in/a.png", "--path", "in/keys.toml", *SMALL, "-o", "command.y4m")
    assert (tmp_path / "project.y4m").read_bytes() == (tmp_path / "command.y4m").read_bytes()


@pytest.mark.parametrize(
    "output",
    [
        "-o in/b.png",
        "-o map.png",
        "-o logo.png",
        "-o mask.png",
        "-o song.mp4",
        "-o link.mp4",
        "--save-project in/keys.toml --force",
        "--save-project show.toml --force",
    ],
)
def test_no_output_replaces_anything_that_a_project_reads(oriel, tmp_path, output):
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", tmp_path / "song.mp4")
    for name in ("map.png", "logo.png", "mask.png"):
        write_card_photo(tmp_path / name)
    shots = (
        '[[shot]]\ninput = "in/a.png"\n[[shot]]\ninput = "in/b.png"\ndepth = "map.png"\npath = "in/keys.toml"'
    )
    shots += '\n[[shot.repair]]\nmake = "sky"\nmask = "mask.png"\n[[overlay]]\npicture = "logo.png"'
    (tmp_path / "show.toml").write_text(f'version = 1\naudio = "song.mp4"\n{shots}')
    (tmp_path / "link.mp4").symlink_to("show.toml")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    assert "is also an input" in oriel.refuses("render", "show.toml", *output.split(), status=2)
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


def test_a_missing_file_is_named_with_its_shot(oriel, tmp_path):
    (tmp_path / "show.toml").write_text('version = 1\n[[shot]]\ninput = "in"\n[[shot]]\ninput = "c.png"')
    assert "show.toml, line 4: c.png: no such file" in oriel.refuses("render", "show.toml", "-o", "a.mp4")


def test_a_batch_renders_a_project_again_when_one_of_its_photos_changes(oriel, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text(
            f'version = 1\n[[shot]]\ninput = "in/{name}.png"\nduration = 1'
        )
    command = ("render", "a.toml", "b.toml", *SMALL, "-o", "out")
    assert "2 written" in oriel(*command).stderr
    write_card_photo(tmp_path / "in/b.png", wall=(0, 0, 0))
    assert "1 written, 1 already finished" in oriel(*command).stderr
    assert len(frames_of(tmp_path / "out/b.mp4")) == 6
