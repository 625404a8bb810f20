"""Writes and reads pictures of 16 bits, of floats and with alpha, without Oriel's help."""

import struct
import zlib
from pathlib import Path

import numpy as np
from films import ffmpeg, probe

BACKENDS = ["cpu", "gpu"]
AT_REST = ("--eye", "0,0,0", "--zoom", 1)


def write_deep(file: Path, levels: np.ndarray) -> None:
    """RGB from 0 to 1."""
    source = f"-f rawvideo -pix_fmt rgb48le -s {levels.shape[1]}x{levels.shape[0]} -i -"
    ffmpeg(*source.split(), file, feed=np.rint(levels * 65535).astype("<u2").tobytes())


def tags_of(file: Path) -> dict:
    return probe(file, "stream=width,height,codec_name,pix_fmt,color_primaries,color_transfer")["streams"][0]


def levels_in(file: Path) -> np.ndarray:
    """The RGBA of each frame as it is stored, from 0 to 1."""
    tags = tags_of(file)
    decoder = ["-c:v", "libvpx-vp9"] if tags["codec_name"] == "vp9" else []  # The other drops alpha.
    options = "-map 0:v:0 -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba64le -f rawvideo -"
    raw = ffmpeg(*decoder, "-i", file, *options.split())
    return np.frombuffer(raw, "<u2").reshape(-1, tags["height"], tags["width"], 4) / 65535


def nits_of(signal: np.ndarray) -> np.ndarray:
    power = signal ** (1 / 78.84375)
    return 1e4 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)


def exr_channels(file: Path) -> dict[str, np.ndarray]:
    """Of a file of scan lines, zipped in sixteens."""
    data, at, header = file.read_bytes(), 8, {}
    while data[at]:
        name, _, rest = data[at:].split(b"\0", 2)
        size = int.from_bytes(rest[:4], "little")
        header[name], at = rest[4 : 4 + size], len(data) - len(rest) + 4 + size
    kinds, listed = {}, header[b"channels"]
    while listed[0]:
        name, rest = listed.split(b"\0", 1)
        kinds[name.decode()], listed = {1: "<f2", 2: "<f4"}[rest[0]], rest[16:]
    width, height = np.frombuffer(header[b"dataWindow"], "<i4")[2:] + 1
    row = np.dtype([(name, kind, int(width)) for name, kind in kinds.items()])
    rows = b""
    for start in np.frombuffer(data, "<u8", (height + 15) // 16, at + 1).tolist():
        y, size = struct.unpack_from("<ii", data, start)
        block = data[start + 8 : start + 8 + size]
        if size < min(16, height - y) * row.itemsize:
            steps = np.frombuffer(zlib.decompress(block), np.uint8)
            block = (np.cumsum(steps - 128, dtype=np.uint8) + 128).reshape(2, -1).T.tobytes()
        rows += block
    return {name: np.frombuffer(rows, row)[name].astype(float) for name in kinds}


def dng(light: np.ndarray, orientation: int = 1) -> bytes:
    """A Bayer mosaic from a camera whose primaries are sRGB's."""
    height, width = light.shape[:2]
    rows, columns = np.indices((height, width))
    mosaic = np.rint(light[rows, columns, rows % 2 + columns % 2] * 65535).astype("<u2").tobytes()
    from_xyz = [32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570]
    short, long, byte, text, ratio, signed = (3, "H"), (4, "I"), (1, "B"), (2, "B"), (5, "I"), (10, "i")
    fields = [
        *[(254, long, [0]), (256, long, [width]), (257, long, [height]), (258, short, [16])],
        *[(259, short, [1]), (262, short, [32803]), (271, text, b"Test\0"), (272, text, b"Camera\0")],
        *[(273, long, [8]), (274, short, [orientation]), (277, short, [1]), (279, long, [len(mosaic)])],
        *[(33421, short, [2, 2]), (33422, byte, [0, 1, 1, 2]), (50706, byte, [1, 4, 0, 0])],
        (50721, signed, [part for value in from_xyz for part in (value, 10_000)]),
        *[(50728, ratio, [1] * 6), (50778, short, [21])],
    ]
    body, entries = mosaic, b""
    for tag, (kind, code), values in fields:
        packed = struct.pack(f"<{len(values)}{code}", *values)
        entries += struct.pack("<HHI", tag, kind, len(values) // (2 if kind in (5, 10) else 1))
        entries += packed.ljust(4, b"\0") if len(packed) <= 4 else struct.pack("<I", 8 + len(body))
        body += packed + bytes(len(packed) % 2)
    return (
        b"II*\0"
        + struct.pack("<I", 8 + len(body))
        + body
        + struct.pack("<H", len(fields))
        + entries
        + bytes(4)
    )
