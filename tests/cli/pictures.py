"""Makes the files that cameras and renderers write, small and from scratch, and reads Oriel's back."""

import io
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

WIDTH, HEIGHT = 96, 64


def quadrants() -> np.ndarray:
    """Four flat colours, so that every turn and mirroring looks different."""
    colours = np.array([[[200, 40, 40], [40, 180, 60]], [[40, 60, 200], [220, 210, 90]]], np.uint8)
    return colours.repeat(HEIGHT // 2, 0).repeat(WIDTH // 2, 1)


def png_header(width: int, height: int) -> bytes:
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b""),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def slope() -> np.ndarray:
    """From 0 at the top left to 1 at the bottom right, and steeper downwards than across."""
    y, x = np.mgrid[0 : 1 : HEIGHT * 1j, 0 : 1 : WIDTH * 1j]
    return (0.75 * y + 0.25 * x).astype(np.float32)


def grey(shares: np.ndarray) -> np.ndarray:
    return np.rint(shares * 255).astype(np.uint8)


def encode(pixels: np.ndarray, kind: str, **options) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, kind, **options)
    return stream.getvalue()


def exif(orientation: int = 1, focal_35mm: int = 0) -> Image.Exif:
    tags = Image.Exif()
    tags[0x0112] = orientation
    tags[0x8769] = {0xA405: focal_35mm}
    return tags


def as_stored(upright: np.ndarray, orientation: int) -> np.ndarray:
    """The pixels that a file with this EXIF orientation holds."""
    turns = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 4: "FLIP_TOP_BOTTOM", 5: "TRANSPOSE"}
    turns |= {6: "ROTATE_90", 7: "TRANSVERSE", 8: "ROTATE_270"}
    picture = Image.fromarray(upright)
    return np.asarray(picture.transpose(Image.Transpose[turns[orientation]]) if orientation > 1 else picture)


def vips(*args: object) -> None:
    subprocess.run(["vips", *map(str, args)], check=True, capture_output=True)


def depth_of(oriel, photo: object, *options: object) -> np.ndarray:
    """The inverse depth that Oriel would use, in 1/m."""
    oriel("depth", photo, *options, "-o", "read.npy")
    return np.load(oriel.folder / "read.npy")


def shares_of(oriel, photo: object, *options: object) -> np.ndarray:
    """The same, from 0 at the farthest to 1 at the nearest."""
    return depth_of(oriel, photo, "--far", "inf", *options)


def colour_of(oriel, photo: object, *options: object) -> np.ndarray:
    """The photo as Oriel sees it."""
    oriel("render", photo, *options, "--eye", "0,0,0", "--zoom", 1, "-o", "seen.png")
    return np.asarray(Image.open(oriel.folder / "seen.png").convert("RGB")).astype(int)


def exr(channels: dict[str, np.ndarray], margin: int = 0) -> bytes:
    """Uncompressed floats, in a display window that is `margin` wider than the data on each side."""

    def attribute(name: str, kind: str, value: bytes) -> bytes:
        return f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    names = sorted(channels)
    height, width = channels[names[0]].shape
    listed = b"".join(name.encode() + struct.pack("<xi4xii", 2, 1, 1) for name in names) + b"\0"
    display = struct.pack("<4i", -margin, -margin, width + margin - 1, height + margin - 1)
    header = [
        b"\x76\x2f\x31\x01\2\0\0\0",
        attribute("channels", "chlist", listed),
        attribute("compression", "compression", b"\0"),
        attribute("dataWindow", "box2i", struct.pack("<4i", 0, 0, width - 1, height - 1)),
        attribute("displayWindow", "box2i", display),
        attribute("lineOrder", "lineOrder", b"\0"),
        attribute("pixelAspectRatio", "float", struct.pack("<f", 1)),
        attribute("screenWindowCenter", "v2f", bytes(8)),
        attribute("screenWindowWidth", "float", struct.pack("<f", 1)),
        b"\0",
    ]
    rows = [np.array([channels[name][y] for name in names], "<f4").tobytes() for y in range(height)]
    rows = [struct.pack("<ii", y, len(row)) + row for y, row in enumerate(rows)]
    offsets = sum(map(len, header)) + 8 * height + np.arange(height) * len(rows[0])
    return b"".join([*header, offsets.astype("<u8").tobytes(), *rows])


def box(kind: str, *parts: bytes) -> bytes:
    body = b"".join(parts)
    return struct.pack(">I4s", len(body) + 8, kind.encode()) + body


def coded_hevc(pixels: np.ndarray, scratch: Path) -> tuple[bytes, bytes]:
    """A picture's decoder configuration box and its coded data."""
    Image.fromarray(pixels).save(scratch / "hevc.png")
    vips("heifsave", scratch / "hevc.png", scratch / "hevc.heic", "--Q=95", "--bitdepth=8", "--keep=none")
    file = (scratch / "hevc.heic").read_bytes()
    start = file.index(b"hvcC") - 4
    return file[start : start + int.from_bytes(file[start : start + 4])], file[file.index(b"mdat") + 4 :]


def tone_mapped_heic(scratch: Path, photo: np.ndarray, gain: np.ndarray, metadata: bytes) -> bytes:
    """Item 3 makes HDR of the photo and its hidden gain map. Only the photo says that both are turned."""
    version = bytes(4)
    (first, photo_data), (second, gain_data) = coded_hevc(photo, scratch), coded_hevc(gain, scratch)
    sizes = [box("ispe", version, struct.pack(">II", *each.shape[1::-1])) for each in (photo, gain)]
    contents = [photo_data, gain_data, b"\0" + metadata]

    def header(start: int) -> bytes:
        starts = np.cumsum([start, *map(len, contents)])
        places = [struct.pack(">HHHII", i + 1, 0, 1, starts[i], len(data)) for i, data in enumerate(contents)]
        items = [
            box("infe", bytes([2, 0, 0, item == 2]), struct.pack(">HH", item, 0), kind)
            for item, kind in enumerate([b"hvc1\0", b"hvc1\0", b"tmap\0"], 1)
        ]
        links = bytes([0, 0, 0, 3, 0, 1, 3, 1, 2, 5, 0, 2, 2, 3, 4, 0, 3, 1, 2])
        properties = box("ipco", first, sizes[0], second, sizes[1], box("irot", b"\3"))
        return box("ftyp", b"heic", version, b"mif1heictmap") + box(
            "meta",
            version,
            box("hdlr", version, bytes(4), b"pict", bytes(13)),
            box("pitm", version, b"\0\1"),
            box("iloc", version, b"\x44\0\0\3", *places),
            box("iinf", version, b"\0\3", *items),
            box("iref", version, box("dimg", struct.pack(">4H", 3, 2, 1, 2))),
            box("iprp", properties, box("ipma", version, links)),
        )

    return header(len(header(0)) + 8) + box("mdat", *contents)


def heic(
    scratch: Path, photo: np.ndarray, extra: np.ndarray, role: str, turned: tuple[int, ...], tags: bytes = b""
) -> bytes:
    """Item 1 is the photo and item 2 an auxiliary image. Those in `turned` are stored as orientation 6."""
    version = bytes(4)
    properties = [box("irot", b"\3"), box("auxC", version, role.encode() + b"\0"), tags or box("free")]
    links, coded = [], []
    for item, pixels in ((1, photo), (2, extra)):
        configuration, data = coded_hevc(pixels, scratch)
        coded.append(data)
        properties += [configuration, box("ispe", version, struct.pack(">II", *pixels.shape[1::-1]))]
        indices = (
            [len(properties) - 1, len(properties)]
            + [2] * (item == 2)
            + [3] * (item == 1 and bool(tags))
            + [1] * (item in turned)
        )
        links.append(struct.pack(">HB", item, len(indices)) + bytes(indices))

    def header(start: int) -> bytes:
        places = struct.pack(
            ">HHHIIHHHII", 1, 0, 1, start, len(coded[0]), 2, 0, 1, start + len(coded[0]), len(coded[1])
        )
        items = [box("infe", b"\2\0\0\0", struct.pack(">HH", item, 0), b"hvc1\0") for item in (1, 2)]
        return box("ftyp", b"heic", version, b"mif1heic") + box(
            "meta",
            version,
            box("hdlr", version, bytes(4), b"pict", bytes(13)),
            box("pitm", version, b"\0\1"),
            box("iloc", version, b"\x44\0\0\2", places),
            box("iinf", version, b"\0\2", *items),
            box("iref", version, box("auxl", struct.pack(">HHH", 2, 1, 1))),
            box("iprp", box("ipco", *properties), box("ipma", version, struct.pack(">I", 2), *links)),
        )

    return header(len(header(0)) + 8) + box("mdat", *coded)
