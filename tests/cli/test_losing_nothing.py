"""No output lands on an input, and what an output replaces stays the kind of thing that it was."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from panels import write_panel
from PIL import Image

QUICK = ("--backend", "cpu", "--duration", 0.1)


@pytest.fixture(autouse=True)
def files(oriel) -> None:
    (oriel.folder / "fr").mkdir()
    for name in ("a.png", "a_depth.png", "b.matte.png", "fr/0002.png", "fr/0700.png", "q_qs2x2a1.5.png"):
        Image.linear_gradient("L").resize((48, 32)).save(oriel.folder / name)
    (oriel.folder / "link.png").symlink_to("a.png")
    (oriel.folder / "link1.png").symlink_to("a_depth.png")
    write_panel(oriel.folder, "panel", texture="paint1.png")
    with (oriel.folder / "panel.mtl").open("a") as library:
        library.write("map_Ks fr/0002.png\n")
    (oriel.folder / "m.gltf").write_text(json.dumps({"images": [{"uri": "fr/%30700.png"}]}))
    for name in ("song.mp4", "profile.csv"):
        (oriel.folder / name).write_text("version = 1\n")


def contents(folder: Path) -> dict[Path, bytes]:
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("render a.png -o a.png", "a.png"),
        ("render a.png -o fr/../a_depth.png", "fr/../a_depth.png"),
        ("render a.png -o link.png", "link.png"),
        ("render a.png -o link%d.png", "link1.png"),
        ("render fr/0002.png --depth a_depth.png -o fr/%04d.png", "fr/0002.png"),
        ("render a.png --depth fr/0700.png -o fr/%04d.png", "fr/0700.png"),
        ("render b.matte.png --depth a_depth.png --debug layers -o b.mp4", "b.matte.png"),
        ("render q_qs2x2a1.5.png --depth a_depth.png --quilt 2x2 --size 48x32 -o q.png", "q_qs2x2a1.5.png"),
        ("render a.png --audio song.mp4 -o song.mp4", "song.mp4"),
        ("render a.png --depth-model song.mp4 -o song.mp4", "song.mp4"),
        ("render panel.obj -o paint%d.png", "paint1.png"),
        ("render panel.obj -o fr/0002.png", "fr/0002.png"),
        ("render m.gltf -o fr/0700.png", "fr/0700.png"),
        ("depth a.png -o a_depth.png", "a_depth.png"),
        ("track song.mp4 --profile profile.csv -o profile.csv", "profile.csv"),
    ],
)
def test_an_output_that_is_also_an_input_is_refused(oriel, command, spared):
    before = contents(oriel.folder)
    assert oriel.refuses(*command.split(), status=2).startswith(f"oriel: {spared}: is also an input")
    assert contents(oriel.folder) == before


@pytest.mark.parametrize(
    ("output", "file"), [("out.png", "out.png"), ("out.mp4", "out.mp4"), ("%d.jpg", "2.jpg")]
)
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions(oriel, output, file, mode):
    earlier = oriel.folder / file
    earlier.touch()
    earlier.chmod(mode)
    oriel("render", "a.png", *QUICK, "-o", output)
    assert earlier.stat().st_size > 0
    assert earlier.stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("target", ["0700.png", "new.png"])
def test_a_link_stays_and_its_target_is_written(oriel, target):
    (oriel.folder / "fr/latest.png").symlink_to(target)
    (oriel.folder / "out.png").symlink_to("fr/latest.png")
    oriel("render", "a.png", *QUICK, "--size", "24x16", "-o", "out.png")
    assert (oriel.folder / "out.png").is_symlink()
    assert (oriel.folder / "fr/latest.png").is_symlink()
    assert Image.open(oriel.folder / "fr" / target).size == (24, 16)


def test_a_link_to_itself_is_refused(oriel):
    (oriel.folder / "out.png").symlink_to("out.png")
    assert "out.png: cannot be written" in oriel.refuses("render", "a.png", "-o", "out.png")


@pytest.mark.parametrize("ending", [".png", ".mp4", ".y4m"])
def test_a_pipe_gets_the_whole_file(oriel, ending):
    pipe = oriel.folder / f"pipe{ending}"
    os.mkfifo(pipe)
    oriel("render", "a.png", *QUICK, "-o", f"file{ending}")
    with ThreadPoolExecutor() as pool:
        # While this end is open, the reader neither waits to begin nor ends early.
        held = os.open(pipe, os.O_RDWR)
        with pipe.open("rb") as reader:
            received = pool.submit(reader.read)
            try:
                oriel("render", "a.png", *QUICK, "-o", pipe.name)
            finally:
                os.close(held)
            assert received.result() == (oriel.folder / f"file{ending}").read_bytes()
    assert pipe.is_fifo()


def test_the_parts_of_a_killed_run_are_cleared_but_not_those_of_a_live_one(oriel):
    def parts() -> set[Path]:
        return set(oriel.folder.glob(".oriel-*.part"))

    with oriel.start("render", "a.png", "--backend", "cpu", "--duration", 86400, "-o", "long.mkv") as process:
        try:
            while not (live := parts()):
                assert process.poll() is None
                time.sleep(0.01)
            oriel("render", "a.png", *QUICK, "-o", "out.png")
            assert parts() == live
        finally:
            process.kill()
    recent, old = (oriel.folder / f".oriel-{number}@elsewhere.part" for number in (1, 2))
    recent.touch()
    old.touch()
    os.utime(old, (0, 0))
    oriel("render", "a.png", *QUICK, "-o", "out.png")
    assert parts() == {recent}
