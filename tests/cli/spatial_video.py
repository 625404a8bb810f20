"""Writes MV-HEVC, which the environment's x265 cannot. Every picture is coded alone, so a second stream
becomes the second view by a change of its headers (H.265, annexes F and G)."""

import re
import struct
from pathlib import Path

import numpy as np
from films import ffmpeg, film

VPS, SPS, PPS, PREFIX_SEI = 32, 33, 34, 39
START = b"\0\0\0\1"


def u(value: int, bits: int) -> str:
    return f"{value:0{bits}b}"


def ue(value: int) -> str:
    return u(value + 1, 2 * (value + 1).bit_length() - 1)


def aligned(bits: str, filler: str) -> str:
    return bits + filler * (-len(bits) % 8)


def bytes_of(bits: str) -> bytes:
    return int(bits, 2).to_bytes(len(bits) // 8)


def unit(kind: int, bits: str) -> bytes:
    payload = bytes_of(aligned(bits + "1", "0"))
    return bytes([kind << 1, 1]) + re.sub(rb"\x00\x00(?=[\x00-\x03])", b"\0\0\3", payload)


def parameters_of_two_views(width: int, height: int) -> bytes:
    level = u(120, 8)
    main_profile = u(1, 8) + u(0x60000000, 32) + u(0x9 << 44, 48) + level
    layers = u(0, 4) + "11" + u(1, 6) + u(0, 3) + "1" + u(0xFFFF, 16) + main_profile
    layer_sets = "1" + ue(2) + ue(0) + ue(0) + u(1, 6) + ue(1) + "11" + "01"
    views = level + "0" + u(1 << 14, 16) + u(0, 3) + "01" + u(1, 4) + "01"
    references = "1001" + ue(1) + ue(0) + "00" + "11"
    size = ue(0) + u(width, 16) + u(height, 16) + "1" + u(1, 2) + u(0, 8) + "0"
    buffers = "100" + ue(2) + ue(2) + ue(0) + ue(0) + ue(0) + "1" + u(2, 2) + ue(0) + "00"
    return unit(VPS, aligned(layers + layer_sets, "1") + views + references + size + buffers)


def which_is_left(view: int) -> bytes:
    """The message that describes a 3D reference display."""
    message = aligned(ue(0) + "0" + ue(0) + ue(view) + ue(1 - view) + u(0, 6) + "00" + "1", "0")
    return unit(PREFIX_SEI, u(176, 8) + u(len(message) // 8, 8) + message)


def in_second_layer(picture: bytes) -> bytes:
    """There an IDR picture also has 8 bits of picture order, after the first 6 of its header."""
    return bytes([picture[0], 1 << 3 | 1, picture[2] & 0xFC, picture[2] & 3]) + picture[3:]


def coded(file: Path, frames: np.ndarray) -> list[bytes]:
    film(file, frames, "-c:v libx265 -preset ultrafast -pix_fmt yuv420p -x265-params "
         "keyint=1:open-gop=0:qp=12:info=0:log2-max-poc-lsb=8:pools=none:log-level=none")  # fmt: skip
    return [found.rstrip(b"\0") for found in file.read_bytes().split(START[1:])[1:]]


def box(kind: str, content: bytes) -> bytes:
    return struct.pack(">I4s", 8 + len(content), kind.encode()) + content


def with_cameras(movie: bytes, baseline_m: float, fov_deg: float) -> bytes:
    """Adds Apple's boxes after the decoder's configuration. The header must follow the pictures."""
    baseline = box("cams", box("blin", struct.pack(">II", 0, round(1e6 * baseline_m))))
    added = box("vexu", box("eyes", box("stri", struct.pack(">IB", 0, 3)) + baseline))
    added += box("hfov", struct.pack(">I", round(1000 * fov_deg)))
    data, at = bytearray(movie), movie.rindex(b"moov")
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"hvc1"):
        at = data.index(kind, at)
        struct.pack_into(">I", data, at - 4, int.from_bytes(data[at - 4 : at]) + len(added))
    at = data.index(b"hvcC", at) - 4
    at += int.from_bytes(data[at : at + 4])
    return bytes(data[:at] + added + data[at:])


def write_spatial_video(
    file: Path, views: list[np.ndarray], left_view: int, baseline_m: float, fov_deg: float
) -> None:
    """The base view comes first. The second may have fewer frames, as in a damaged file."""
    raw = file.with_suffix(".hevc")
    base, second = (coded(raw, frames) for frames in views)
    units = [parameters_of_two_views(*views[0].shape[2:0:-1])]
    units += [next(found for found in base if found[0] >> 1 == kind) for kind in (SPS, PPS)]
    partners = [in_second_layer(found) for found in second if found[0] >> 1 < VPS]
    for i, picture in enumerate(found for found in base if found[0] >> 1 < VPS):
        units += [which_is_left(left_view), picture, *partners[i : i + 1]]
    raw.write_bytes(b"".join(START + found for found in units))
    ffmpeg("-f", "hevc", "-r", 10, "-i", raw, "-c", "copy", "-tag:v", "hvc1", file)
    file.write_bytes(with_cameras(file.read_bytes(), baseline_m, fov_deg))
