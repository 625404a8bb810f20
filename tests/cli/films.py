"""Makes and reads small videos. A card slides before a wall, so each frame shows its number and its depth."""

import json
import subprocess
from pathlib import Path

import numpy as np
from cards import centre_of

WIDTH, HEIGHT, COUNT, STEP_PX = 160, 96, 12, 4
# The focal length is 80 px, so this moves what is 1 m away by 8 px, and the wall by 0.8.
MOVED = ("--eye", "0.1,0,0", "--fov", 90, "--focus", "inf", "--zoom", 1, "--backend", "cpu")
UNMOVED = ("--eye", "0,0,0", "--zoom", 1, "--backend", "cpu")
CARD_PX = 52 + STEP_PX * np.arange(COUNT)
H264 = "-c:v libx264 -preset veryfast -crf 10 -pix_fmt yuv420p"


def ffmpeg(*args: object, feed: bytes = b"") -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", *map(str, args)]
    return subprocess.run(command, input=feed, capture_output=True, check=True).stdout


def probe(file: Path, entries: str, stream: str = "v") -> dict:
    command = ["ffprobe", "-v", "error", "-select_streams", stream, "-show_entries", entries, "-of", "json"]
    return json.loads(subprocess.run([*command, file], capture_output=True, check=True).stdout)


def film(file: Path, frames: np.ndarray, options: str = H264, fps: object = 10) -> None:
    pixels = "rgb24" if frames.ndim == 4 else "gray16le" if frames.itemsize == 2 else "gray"
    source = f"-f rawvideo -pix_fmt {pixels} -s {frames.shape[2]}x{frames.shape[1]} -r {fps} -i -"
    ffmpeg(*source.split(), *options.split(), file, feed=frames.tobytes())


def card_frames(card: object, wall: object, kind: type = np.uint8) -> np.ndarray:
    frames = np.full((COUNT, HEIGHT, WIDTH, *np.shape(wall)), wall, kind)
    for frame, x in zip(frames, CARD_PX, strict=True):
        frame[20:52, x - 12 : x + 12] = card
    return frames


COLOUR = card_frames((230, 60, 40), (30, 40, 120))
DEPTH = card_frames(255, 0)


def frames_of(file: Path) -> np.ndarray:
    size = probe(file, "stream=width,height")["streams"][0]
    options = "-fps_mode passthrough -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -"
    raw = ffmpeg("-i", file, *options.split())
    return np.frombuffer(raw, np.uint8).reshape(-1, size["height"], size["width"], 3)


def times_of(file: Path) -> list[float]:
    return sorted(float(packet["pts_time"]) for packet in probe(file, "packet=pts_time")["packets"])


def card_px(frames: np.ndarray) -> np.ndarray:
    return np.array([centre_of(np.clip(f[..., 0] - 80.0, 0, 100))[0] * f.shape[1] for f in frames])


def rendered(oriel, *options: object, source: str = "a.mp4", name: str = "out.mp4") -> np.ndarray:
    oriel("render", source, *options, "-o", name)
    return frames_of(oriel.folder / name)
