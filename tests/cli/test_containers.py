"""What a video file holds beside its pictures, and what only pretends to be one."""

import json

import numpy as np
import pytest
from films import COLOUR, COUNT, DEPTH, UNMOVED, ffmpeg, film, frames_of, probe
from PIL import Image

CLIP = ("--backend", "cpu", "--method", "splat", "--duration", 0.2, "--fps", 10)
PLAYLISTS = {
    "concat": "ffconcat version 1.0\nfile b.mp4\n",
    "hls": "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\nb.mp4\n#EXT-X-ENDLIST\n",
}


@pytest.fixture(autouse=True)
def clip(oriel):
    film(oriel.folder / "a.mp4", COLOUR)
    Image.fromarray(COLOUR[0]).save(oriel.folder / "a.png")
    Image.fromarray(DEPTH.max(0)).save(oriel.folder / "a_depth.png")


def view_tags(file) -> dict[str, str]:
    sides = probe(file, "stream_side_data")["streams"][0].get("side_data_list", [])
    return {side["side_data_type"]: side.get("type", side.get("projection")) for side in sides}


def add_sound(oriel, name: str) -> None:
    """Three tones in three languages. The second is the main one."""
    tones = [f"-f lavfi -i sine={hz}:d=1.2" for hz in (300, 600, 900)]
    labels = "-metadata:s:a:0 language=eng -metadata:s:a:1 language=fra -metadata:s:a:2 language=deu"
    tracks = "-map 0 -map 1 -map 2 -map 3 -c:v copy -c:a aac -c:a:2 ac3"
    tracks += " -disposition:a:0 0 -disposition:a:1 default"
    options = " ".join([*tones, tracks, labels, "-metadata:s:a:2 title=Kommentar"])
    ffmpeg("-i", oriel.folder / "a.mp4", *options.split(), oriel.folder / name)


def pitch_hz(file, track: int) -> float:
    sound = np.frombuffer(
        ffmpeg("-i", file, *f"-map 0:a:{track} -ar 8000 -t 1 -f f32le -".split()), np.float32
    )
    return float(np.abs(np.fft.rfft(sound, 8000)).argmax())


@pytest.mark.parametrize(
    "line",
    [
        "render list.mp4 --depth a_depth.png -o b.mp4",
        "render a.mp4 --depth list.mp4 -o b.mp4",
        "render a.png --audio list.mp4 -o b.mp4",
        "track list.mp4 -o trace.csv",
    ],
)
@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_is_not_followed(oriel, kind, line):
    add_sound(oriel, "b.mp4")
    before = (oriel.folder / "b.mp4").read_bytes()
    (oriel.folder / "list.mp4").write_text(PLAYLISTS[kind])
    assert oriel.refuses(*line.split()).startswith("oriel: list.mp4: is ")
    assert (oriel.folder / "b.mp4").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "layout"),
    [
        ("a.mp4 --depth a_depth.png --stereo half-side-by-side -o out.mp4", "side by side"),
        ("a.png --stereo over-under --codec h265 -o out.mp4", "top and bottom"),
        ("a.png --stereo side-by-side -o out.mkv", "side by side"),
        ("a.png --stereo half-over-under -o out.webm", "top and bottom"),
        ("a.png --stereo side-by-side --codec prores -o out.mov", "side by side"),
        ("a.png --stereo side-by-side --screen 0.5x0.3 -o out.mov", "side by side"),
        ("a.png --stereo cross-eye -o out.mp4", None),
        ("a.png --stereo anaglyph -o out.mkv", None),
    ],
)
def test_a_flat_pair_is_tagged_as_one(oriel, line, layout):
    oriel("render", *line.split(), *CLIP)
    assert view_tags(oriel.folder / line.split()[-1]) == ({"Stereo 3D": layout} if layout else {})
    assert len(frames_of(oriel.folder / line.split()[-1])) == 2


@pytest.mark.parametrize("codec", ["h264", "prores"])
def test_a_sphere_in_quicktime_is_tagged_and_still_plays(oriel, codec):
    add_sound(oriel, "b.mp4")
    sphere = ("--projection", "equirect", "--view", "equirect", "--stereo", "over-under", "--size", "128x64")
    oriel("render", "b.mp4", "--depth", "a_depth.png", *sphere, *CLIP[:2], "--codec", codec, "-o", "out.mov")
    out = oriel.folder / "out.mov"
    assert view_tags(out) == {"Stereo 3D": "top and bottom", "Spherical Mapping": "equirectangular"}
    assert frames_of(out).shape == (COUNT, 128, 128, 3)
    assert pitch_hz(out, 0) == 300
    assert json.loads(oriel("info", "out.mov", "--json").stdout)["stereo"] == "over-under"


@pytest.mark.parametrize(
    ("source", "name"), [("b.mkv", "out.mp4"), ("b.mp4", "out.webm"), ("b.mkv", "out.mov")]
)
def test_every_sound_track_is_kept_with_its_language(oriel, source, name):
    add_sound(oriel, source)
    oriel("render", source, "--depth", "a_depth.png", *UNMOVED, "-o", name)
    tracks = probe(oriel.folder / name, "stream_tags:stream_disposition", "a")["streams"]
    german = "ger" if name == "out.mov" else "deu"
    assert [track["tags"].get("language") for track in tracks] == ["eng", "fra", german]
    assert [track["disposition"]["default"] for track in tracks] == [0, 1, 0]
    assert "Kommentar" in tracks[2]["tags"].values()
    assert [pitch_hz(oriel.folder / name, track) for track in range(3)] == [300, 600, 900]


def test_audio_takes_only_the_main_track(oriel):
    add_sound(oriel, "b.mkv")
    oriel("render", "a.png", "--audio", "b.mkv", *CLIP[:4], "--duration", 1, "--fps", 2, "-o", "out.mp4")
    (track,) = probe(oriel.folder / "out.mp4", "stream_tags", "a")["streams"]
    assert (track["tags"]["language"], pitch_hz(oriel.folder / "out.mp4", 0)) == ("fra", 600)
