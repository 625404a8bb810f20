"""Several shots in one clip: their order and timing, their frame, and their sound."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from cards import write_card_photo
from films import DEPTH, ffmpeg, film, frames_of, probe
from gaussians import write_ply
from numpy.typing import NDArray
from PIL import Image

RATE = 48_000
SMALL = ("--size", "64x36", "--fps", 10, "--backend", "cpu")


def plain_photo(file: Path, colour: object, size: tuple[int, int] = (64, 36)) -> None:
    Image.new("RGB", size, colour).save(file)
    slope = np.linspace(0, 255, size[1])[:, np.newaxis].repeat(size[0], axis=1)
    Image.fromarray(slope.astype(np.uint8)).save(file.with_name(f"{file.stem}_depth.png"))


def colours_of(file: Path) -> NDArray:
    frames = frames_of(file)
    return frames[:, frames.shape[1] // 2, frames.shape[2] // 2].astype(int)


def tone(file: Path, hertz: int, seconds: float) -> None:
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc=0.4*sin(2*PI*{hertz}*t):d={seconds}:s=44100:c=stereo", file)


def loudness(file: Path, hertz: int) -> NDArray:
    """The amplitude of one pitch in each hundredth of a second."""
    samples = np.frombuffer(ffmpeg("-i", file, "-af", "pan=mono|c0=c0", "-f", "f32le", "-"), np.float32)
    blocks = samples[: len(samples) // 480 * 480].reshape(-1, 480)
    return np.abs(blocks @ np.exp(2j * np.pi * hertz * np.arange(480) / RATE)) / 240


def flashing_video(folder: Path) -> None:
    """1.2 s long. It is white, and beeps at 3 kHz, from 0.6 to 0.7 s."""
    frames = np.zeros((*DEPTH.shape, 3), np.uint8)
    frames[6] = 255
    film(folder / "mute.mp4", frames)
    film(folder / "v_depth.mp4", DEPTH)
    beep = "aevalsrc='0.4*sin(2*PI*3000*t)*between(t,0.6,0.7)':d=1.2:s=44100:c=stereo"
    ffmpeg("-i", folder / "mute.mp4", "-f", "lavfi", "-i", beep, "-c:v", "copy", folder / "v.mp4")


@pytest.mark.parametrize("output", ["show.mp4", "show.webm"])
def test_photos_a_panorama_and_a_video_become_one_clip_with_its_sound_in_step(oriel, tmp_path, output):
    for i, size in enumerate([(64, 36), (36, 64), (48, 48), (64, 48), (90, 30)]):
        plain_photo(tmp_path / f"{i}.png", (40 * i + 20, 0, 0), size)
    plain_photo(tmp_path / "round.png", (0, 120, 0), (128, 64))
    flashing_video(tmp_path)
    tone(tmp_path / "song.mp3", 500, 4)
    shots = [
        f'input = "{name}"' for name in ("0.png", "1.png", "2.png", "round.png", "v.mp4", "3.png", "4.png")
    ]
    shots = [shot if "mp4" in shot else f"{shot}\nduration = 1" for shot in shots]
    shots[3] += '\nprojection = "equirect"'
    whole = 'version = 1\naudio = "song.mp3"\ntransition_duration = 0.2'
    (tmp_path / "show.toml").write_text("\n[[shot]]\n".join([whole, *shots]))
    assert "repeats" in oriel("render", "show.toml", *SMALL, "-o", output).stderr

    colours = colours_of(tmp_path / output)
    assert len(colours) == 70
    wanted = [(20, 0, 0), (60, 0, 0), (100, 0, 0), (0, 120, 0), (0, 0, 0), (140, 0, 0), (180, 0, 0)]
    assert np.abs(colours[4::10] - wanted).max() < 8
    assert np.flatnonzero(colours[:, 2] > 200).tolist() == [46]
    beep, music = loudness(tmp_path / output, 3000), loudness(tmp_path / output, 500)
    assert np.flatnonzero(beep > 0.2).tolist() == list(range(460, 470))
    assert len(music) == pytest.approx(700, abs=3)
    assert music[[100, 330]] == pytest.approx(0.4, abs=0.04)
    assert music[440] == pytest.approx(0.1, abs=0.01)  # It gives way to the video,
    assert music[600] == pytest.approx(0.2, abs=0.02)  # and fades out over the last two seconds.
    assert music[697] < 0.02
    assert not [file for file in tmp_path.iterdir() if file.name.startswith(".")]


def test_a_videos_sound_is_kept_without_music_and_can_be_muted(oriel, tmp_path):
    plain_photo(tmp_path / "a.png", "red")
    flashing_video(tmp_path)
    command = ("render", "a.png", "v.mp4", "--sequence", *SMALL, "--duration", 1, "-o")
    oriel(*command, "kept.mp4")
    assert np.flatnonzero(loudness(tmp_path / "kept.mp4", 3000) > 0.2).tolist() == list(range(160, 170))
    assert "warning" not in oriel(*command, "mute.mkv", "--video-volume", 0).stderr
    assert probe(tmp_path / "mute.mkv", "stream=index", "a")["streams"] == []
    assert "cannot hold sound" in oriel.refuses(*command, "a.gif", "--audio", "v.mp4", status=2)


def test_a_folder_plays_in_a_file_managers_order_with_dissolves(oriel, tmp_path):
    (tmp_path / "in").mkdir()
    for name, level in [("a2", 0), ("A10", 100), ("b1", 200)]:
        plain_photo(tmp_path / f"in/{name}.png", (level,) * 3)
    assert "warning" not in oriel("render", "in", "--sequence", "-o", "show.y4m").stderr
    levels = colours_of(tmp_path / "show.y4m")[:, 1]
    assert len(levels) == 450
    assert levels[[150, 165, 180, 300, 315, 330]] == pytest.approx([0, 50, 100, 100, 150, 200], abs=2)
    assert np.abs(np.diff(levels)).max() <= 7


def test_a_shape_that_would_lose_much_is_shown_whole_unless_told(oriel, tmp_path):
    plain_photo(tmp_path / "wide.png", "white", (64, 48))
    plain_photo(tmp_path / "tall.png", "white", (36, 64))

    def edge_at(time_s: float, *options: str) -> int:
        oriel("render", "wide.png", "tall.png", "--sequence", "--time", time_s, *options, "-o", "a.png")
        still = Image.open(tmp_path / "a.png")
        assert still.size == (64, 36)
        return still.getpixel((1, 18))[0]

    assert edge_at(1) == edge_at(8, "--fit", "cover") == 255
    assert edge_at(8) < 200


def test_a_still_is_that_moment_of_the_clip(oriel, tmp_path):
    write_card_photo(tmp_path / "a.png")
    command = ("render", *["a.png"] * 4, "--sequence", *SMALL, "--duration", 1, "--transition", "depth")
    oriel(*command, "-o", "%02d.png")
    oriel(*command, "--time", 3.1, "-o", "still.png")
    assert Image.open(tmp_path / "still.png").tobytes() == Image.open(tmp_path / "32.png").tobytes()
    assert len({Image.open(tmp_path / f"{shot}8.png").tobytes() for shot in range(4)}) == 4
    assert "4.00 s long" in oriel.refuses(*command, "--time", 4, "-o", "late.png", status=2)


def test_any_source_is_a_shot_and_an_option_goes_to_those_that_can_use_it(oriel, tmp_path):
    plain_photo(tmp_path / "a.png", "red")
    write_ply(
        tmp_path / "cloud.ply", np.array([[0, 0, 0], [0.1, 0.1, 0.1]]), np.full(2, 0.01), np.ones((2, 3))
    )
    inputs = ("a.png", "cloud.ply", "builtin:watcher")
    options = ("--size", "64x36", "--fps", 4, "--duration", 1, "--background", "0000ff", "--sweep", 90)
    said = oriel("render", *inputs, "--sequence", *options, "--stereo", "over-under", "-o", "a.y4m").stderr
    assert [line for line in said.splitlines() if "warning" in line] == [
        "warning: --sweep has no effect on a 3D model that is not a panorama"
    ]
    frames = frames_of(tmp_path / "a.y4m")
    assert frames.shape == (12, 72, 64, 3)
    assert [frames[i, 2, 2].argmax() for i in (2, 6, 10)] == [0, 2, 2]


@pytest.mark.parametrize("fault", ["absent.png", "broken.png", "absent.glb"])
def test_a_bad_file_is_reported_before_anything_is_drawn(oriel, tmp_path, fault):
    plain_photo(tmp_path / "a.png", "red")
    (tmp_path / "broken.png").write_text("not a picture")
    done = oriel.attempt("render", "a.png", "a.png", fault, "--sequence", "-o", "-")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"oriel: {fault}: ")


def test_a_shot_that_fails_on_the_way_leaves_an_earlier_clip(oriel, tmp_path):
    plain_photo(tmp_path / "a.png", "red")
    (tmp_path / "broken.glb").write_text("not a model")
    (tmp_path / "show.mp4").write_text("earlier")
    assert "broken.glb" in oriel.refuses(
        "render", "a.png", "broken.glb", "--sequence", *SMALL, "-o", "show.mp4"
    )
    assert (tmp_path / "show.mp4").read_text() == "earlier"


@pytest.mark.no_sanitizer
def test_memory_does_not_grow_with_the_number_of_shots(oriel, tmp_path):
    write_card_photo(tmp_path / "a.png")
    for i in range(30):
        for ending in (".png", "_depth.npy"):
            shutil.copy(tmp_path / f"a{ending}", tmp_path / f"{i}{ending}")
    options = ("--sequence", "--fps", 3, "--duration", 1, "--backend", "cpu", "-o", "a.y4m")
    few, many = (oriel.peak_megabytes("render", *(f"{i}.png" for i in range(n)), *options) for n in (5, 30))
    assert many < 1.1 * few


def test_shots_share_the_clips_colours_alpha_and_passes(oriel, tmp_path):
    plain_photo(tmp_path / "a.png", "white")
    shutil.copy(tmp_path / "a_depth.png", tmp_path / "clear_depth.png")
    Image.new("RGBA", (64, 36), (255, 0, 0, 51)).save(tmp_path / "clear.png")
    command = ("render", "a.png", "clear.png", "--sequence", *SMALL, "--time", 5.5)
    oriel(*command, "--alpha", "--passes", "depth", "-o", "mixed.png")
    assert Image.open(tmp_path / "mixed.png").getpixel((32, 18)) == pytest.approx((255, 212, 212, 153), abs=2)
    assert Image.open(tmp_path / "mixed_depth.png").size == (64, 36)
    # A dip to white is as bright as a white photo, and not as bright as HDR can be.
    dip = ("--transition", "dip", "--transition-colour", "ffffff", "--colour", "pq", "--duration", 1)
    oriel("render", "a.png", "a.png", "--sequence", *SMALL, *dip, "-o", "hdr.mp4")
    assert np.ptp(colours_of(tmp_path / "hdr.mp4")) <= 2


def test_a_shot_that_is_no_photo_has_a_black_matte_and_its_own_range_of_depth(oriel, tmp_path):
    write_card_photo(tmp_path / "a.png")
    options = ("--sequence", "--size", "64x36", "--fps", 2, "--duration", 1, "--transition", "cut")
    said = oriel(
        "render", "a.png", "builtin:void", *options, "--passes", "depth,matte", "-o", "f/%d.png"
    ).stderr
    mattes = [
        np.asarray(Image.open(file).convert("L")).max() for file in sorted(tmp_path.glob("f/*_matte.png"))
    ]
    assert mattes == [255, 255, 0, 0]
    assert "in the depth pass, white is --near 1 " in said
    assert "in the depth pass from 1.00 s" in said
