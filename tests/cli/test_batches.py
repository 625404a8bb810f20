"""Several inputs, or a folder, in one call."""

import signal
from pathlib import Path

import numpy as np
import pytest
from fake_models import depth_model
from panels import write_panel
from PIL import Image

STILLS = ("--time", 0, "--backend", "cpu")


def photo(file: Path, grey: int = 128, size: tuple[int, int] = (48, 32)) -> None:
    """With a depth map beside it."""
    file.parent.mkdir(exist_ok=True)
    Image.new("RGB", size, (grey,) * 3).save(file)
    Image.linear_gradient("L").resize(size).save(file.with_name(f"{file.stem}_depth.png"))


def greys(folder: Path) -> dict[str, int]:
    return {file.name: np.array(Image.open(file))[5, 5, 0] for file in folder.iterdir()}


@pytest.fixture
def album(oriel) -> Path:
    photo(oriel.folder / "album/a.png", 10)
    photo(oriel.folder / "album/b.JPG", 20)
    return oriel.folder / "album"


@pytest.mark.parametrize("by_name", [False, True], ids=["folder", "glob"])
def test_depth_maps_are_not_inputs(oriel, album, by_name):
    (album / "._a.png").write_text("what macOS leaves on a memory card")
    (album / "notes.txt").write_text("not a photo")
    inputs = sorted(album.glob("[ab]*")) if by_name else ["album"]
    assert oriel("render", *inputs, *STILLS, "-o", "out").stderr.endswith("2 written, 0 already finished\n")
    assert greys(oriel.folder / "out") == {"a.png": 10, "b.png": 20}


def test_a_folder_gets_mp4_and_a_pattern_picks_any_format(oriel, album):
    for output in ("out", "out/{name}-3d.gif", "out/{name}/%d.jpg"):
        oriel("render", "album", "--backend", "cpu", "--duration", 0.1, "-o", output)
    made = {file.relative_to(oriel.folder / "out").as_posix() for file in oriel.folder.glob("out/**/*.*")}
    ends = (".mp4", "-3d.gif", "/1.jpg", "/2.jpg", "/3.jpg")
    assert made == {name + end for name in "ab" for end in ends}


def test_a_bad_file_does_not_stop_the_rest(oriel, album):
    (album / "a.png").write_text("damaged")
    done = oriel.attempt("render", "album", "absent.jpg", *STILLS, "-o", "out")
    assert done.returncode == 1
    assert "failed: absent.jpg: no such file" in done.stderr
    assert "1 written, 0 already finished, 2 failed: album/a.png, absent.jpg" in done.stderr.splitlines()[-1]
    assert greys(oriel.folder / "out") == {"b.png": 20}


def test_no_two_inputs_share_an_output(oriel):
    names = ["x/a.png", "x/a.jpg", "y/A.png", "y/a_jpg.png", "p/c.png", "q/c.png"]
    for grey, name in enumerate(names):
        photo(oriel.folder / name, grey)
    oriel("render", *names, "./p/c.png", *STILLS, "-o", "out")
    made = greys(oriel.folder / "out")
    assert sorted(made.values()) == list(range(6))
    assert len({name.lower() for name in made}) == 6
    assert (made["p_c.png"], made["q_c.png"]) == (4, 5)


def test_outputs_beside_the_photos_replace_none_and_do_not_become_inputs(oriel, album):
    before = {file: file.read_bytes() for file in album.iterdir()}
    assert "2 failed" in oriel.refuses("render", "album", *STILLS, "-o", "album/{name}_depth.png", status=2)
    oriel("render", "album", *STILLS, "-o", "album/{name}-3d.png")
    assert (
        oriel("render", "album", *STILLS, "-o", "album/{name}-3d.png").stderr
        == "0 written, 2 already finished\n"
    )
    assert {file: file.read_bytes() for file in before} == before


def test_a_rerun_skips_only_what_has_not_changed(oriel, album):
    def written(*options: object) -> int:
        return int(
            oriel("render", "album", *STILLS, *options, "-o", "out").stderr.splitlines()[-1].split()[0]
        )

    assert [written(), written(), written("--force")] == [2, 0, 2]
    Image.new("RGB", (48, 32), (99,) * 3).save(album / "a.png")
    assert written() == 1
    assert greys(oriel.folder / "out")["a.png"] == 99
    Image.radial_gradient("L").save(album / "b_depth.png")
    assert written() == 1
    (oriel.folder / "out/a.png").unlink()
    (oriel.folder / "out/b.png").unlink()
    assert written() == 2
    assert [written("--zoom", 2), written("--zoom", 2), written("--zoom", 3)] == [2, 0, 2]
    Image.radial_gradient("L").save(oriel.folder / "shared.png")
    assert [written("--depth", "shared.png"), written("--depth", "shared.png")] == [2, 0]
    Image.linear_gradient("L").save(oriel.folder / "shared.png")
    assert written("--depth", "shared.png") == 2


@pytest.mark.parametrize(
    ("output", "file", "options"),
    [
        ("album", "album/a.mp4", ()),
        ("out/{name}%d.png", "out/a2.png", ()),
        ("out/{name}.y4m", "out/a.matte.png", ("--debug", "layers")),
    ],
)
def test_only_a_batchs_own_unchanged_outputs_are_replaced(oriel, album, output, file, options):
    command = ("render", "album", "--backend", "cpu", "--duration", 0.1, *options, "-o", output)
    mine = oriel.folder / file
    mine.parent.mkdir(exist_ok=True)
    for content in (b"from a phone", b"edited"):
        mine.write_bytes(content)
        done = oriel.attempt(*command, "--intensity", 0.5)
        assert done.returncode == 1
        assert f"failed: {file}: was not written by a batch" in done.stderr
        assert "1 written, 0 already finished, 1 failed" in done.stderr
        assert mine.read_bytes() == content
        oriel(*command, "--force")
        assert mine.read_bytes() != content
    assert oriel(*command).stderr == "0 written, 2 already finished\n"


def test_a_batch_knows_of_every_debug_picture(oriel, album):
    """It could not keep one that it does not know off an input, or off the user's files."""
    command = ("render", "album/a.png", *STILLS, "--debug", "layers", "-o", "out/")
    oriel(*command)
    for picture in sorted((oriel.folder / "out").iterdir()):
        picture.write_text("edited")
        assert picture.name in oriel.attempt(*command).stderr.splitlines()[-2]
        picture.unlink()


def test_force_replaces_no_file_that_another_job_reads(oriel):
    write_panel(oriel.folder, "a", texture="b.png")
    write_panel(oriel.folder, "b", texture="other.png")
    before = (oriel.folder / "b.png").read_bytes()
    done = oriel.attempt("render", "b.obj", "a.obj", *STILLS, "--size", "32x32", "--force", "-o", ".")
    assert "b.png: is also an input" in done.stderr
    assert (oriel.folder / "b.png").read_bytes() == before


def test_a_rerun_sees_a_changed_texture(oriel):
    write_panel(oriel.folder, "a", texture="paint.png")
    command = ("render", "a.obj", *STILLS, "--size", "32x32", "-o", "out/")
    oriel(*command)
    assert oriel(*command).stderr == "0 written, 1 already finished\n"
    Image.new("RGB", (4, 4), "blue").save(oriel.folder / "paint.png")
    assert oriel(*command).stderr.endswith("1 written, 0 already finished\n")


def test_wrong_calls_make_nothing(oriel, album):
    (oriel.folder / "empty").mkdir()
    assert "{name}" in oriel.refuses("render", "album", "-o", "out.mp4", status=2)
    assert "2 failed" in oriel.refuses("render", "album", "-o", "out/deep/{name}.txt", status=2)
    assert "holds no photo" in oriel.refuses("render", "empty", "-o", "out")


def test_ctrl_c_keeps_what_is_finished(oriel):
    for number in range(200):
        photo(oriel.folder / f"album/{number:03}.png")
    with oriel.start("render", "album", *STILLS, "--size", "960x640", "-o", "out") as process:
        next(line for line in process.stderr if line.startswith("[2/"))
        process.send_signal(signal.SIGINT)
        last_line = process.stderr.readlines()[-1]
    assert process.returncode == 1
    assert f"stopped with {len(greys(oriel.folder / 'out'))} of 200 finished" in last_line


def test_the_depth_model_is_opened_once(oriel, hub):
    """Were it opened again, the later photos would find it spoilt."""
    hub.files["owner/repo/onnx/model.onnx"] = depth_model((1, 3, 256, 256)).SerializeToString()
    for number in range(20):
        photo(oriel.folder / f"album/{number}.png", number)
    options = ("--depth-model", "owner/repo", "--model-dir", "models", *STILLS)
    with oriel.start("render", "album", *options, "-o", "out") as process:
        next(line for line in process.stderr if line.startswith("[2/"))
        next(oriel.folder.glob("models/**/model.onnx")).write_text("spoilt")
        assert process.stderr.readlines()[-1] == "20 written, 0 already finished\n"


@pytest.mark.no_sanitizer  # Its allocator holds on to what is freed.
def test_200_photos_take_no_more_memory_than_20(oriel):
    for number in range(220):
        photo(oriel.folder / f"{'few' if number < 20 else 'many'}/{number}.png", size=(320, 200))
    few, many = (
        oriel.peak_megabytes("render", name, *STILLS, "-o", f"{name}-out") for name in ("few", "many")
    )
    assert len(list(oriel.folder.glob("many-out/*"))) == 200
    assert many - few < 15  # To keep just one frame of each would take 46.
