"""What every command shares: exit statuses, messages, and care for the user's files."""

import os
import pty
import re
import resource
import select

import numpy as np
import pytest
from fake_models import lama_model
from pictures import quadrants
from PIL import Image


@pytest.fixture(autouse=True)
def photo(oriel):
    Image.fromarray(quadrants()).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", np.random.default_rng(1).random((64, 96)))


def test_version_and_help(oriel):
    assert re.fullmatch(r"oriel \d+\.\d+\.\d+\n", oriel("--version").stdout)
    assert "--invert-depth" in oriel("depth", "--help").stdout


def test_every_help_opens_with_examples_whose_options_exist(oriel):
    first_page = oriel("--help").stdout
    commands = re.findall(r"^  (\w+)  ", first_page.split("SUBCOMMANDS:")[1], re.MULTILINE)
    assert "render" in commands
    assert first_page.index("Examples:\n  oriel render") < first_page.index("--help")
    for command in commands:
        opening, options = oriel(command, "--help").stdout.split("Usage:")
        assert f"Examples:\n  oriel {command}" in opening
        assert all(f"{option} " in options for option in re.findall(r"--[a-z-]+", opening))


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("rendre a.png -o out.mp4", "render"),
        ("--verison", "--version"),
        ("render a.png -o out.mp4 --intensty 2", "--intensity"),
        ("render a.png --ouptut=out.mp4", "--output"),
        ("render a.png -o out.mp4 -fps 10", "--fps"),
        ("render a.png -o out.mp4 --motion cirle", "circle"),
        ("render a.png -o out.mp4 --codec H.265", "h265"),
        ("render a.png -o out.mp4 --encoder-preset very-fast", "veryfast"),
        ("depth a.png -o out.png --invert", "--invert-depth"),
        ("info a.png --depth_kind distance", "--depth-kind"),
        ("info a.png --xyzzy", None),
    ],
)
def test_a_slip_gets_the_nearest_word(oriel, line, meant):
    assert re.findall(r"did you mean (\S+)\?", oriel.refuses(*line.split(), status=2)) == (
        [meant] if meant else []
    )


def test_a_file_in_place_of_a_command_gets_the_command(oriel):
    assert "`oriel render holiday.jpg -o clip.mp4`" in oriel.refuses("holiday.jpg", status=2)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("", "give a command"),
        ("paint", "paint"),
        ("depth a.png", "--output"),
        ("depth a.png -o out.bmp", "out.bmp"),
        ("depth a.png -o out.png --near nan", "--near"),
        ("depth a.png -o out.png --fov inf", "--fov"),
        ("depth a.png -o out.png --depth-scale 0", "--depth-scale"),
        ("depth a.png -o out.png --near 5 --far 2", "less than --far"),
        ("depth a.png -o out.png --depth-kind metres", "disparity|distance"),
        ("depth a.png -o out.png --depth a.png --packing over-under", "only one of"),
        ("depth a.png -o out.png --depth-model lama", "not a depth model"),
        ("depth a.png -o ./a.png", "also an input"),
        ("depth a.png -o a_depth.npy", "also an input"),
    ],
)
def test_wrong_usage_exits_with_2(oriel, line, named):
    before = {file: file.read_bytes() for file in oriel.folder.iterdir()}
    assert named in oriel.refuses(*line.split(), status=2)
    assert {file: file.read_bytes() for file in before} == before


@pytest.mark.parametrize("option", ["--depth", "--depth-model", "--model-dir"])
def test_an_empty_name_is_not_taken_for_no_option(oriel, option):
    assert option in oriel.refuses("info", "a.png", option, "", status=2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("info absent.jpg", "absent.jpg: no such file"),
        ("info .", ".: is a folder"),
        ("depth a.png -o absent/out.png", "absent/out.png: cannot be written"),
    ],
)
def test_a_wrong_path_exits_with_1(oriel, line, cause):
    assert cause in oriel.refuses(*line.split())


@pytest.mark.parametrize(
    "output", ["out.png", "out.tif", "out.npy", "out.png --preview", "out.jpg --preview"]
)
def test_a_full_disk_is_reported_and_leaves_no_file(oriel, output):
    def cap_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "cannot be written" in oriel.refuses(
        "depth", "a.png", "-o", *output.split(), preexec_fn=cap_file_size
    )


def test_a_terminal_gets_a_progress_bar(oriel, hub):
    hub.files["Carve/LaMa-ONNX/lama_fp32.onnx"] = lama_model().SerializeToString() * 1000
    screen, terminal = pty.openpty()
    shown = bytearray()

    def wait_for_the_bar():
        while b"Downloading [" not in shown and select.select([screen], [], [], 60)[0]:
            shown.extend(os.read(screen, 999))
        return True

    hub.midway = wait_for_the_bar
    oriel("models", "lama", stderr=terminal)
    os.close(screen)
    os.close(terminal)
    assert b"Downloading [" in shown


def test_doctor_reports_each_part(oriel):
    report = oriel("doctor").stdout
    assert {line.split()[0] for line in report.splitlines()} >= {
        "GPU",
        "Encoder",
        "Pictures",
        "Inference",
        "Model",
        "Camera",
        "Tracking",
        "Profile",
    }
    assert "JPEG, PNG, HEIC, AVIF, WebP, JXL, TIFF" in report
