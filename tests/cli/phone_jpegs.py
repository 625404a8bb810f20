"""Wraps a JPEG in the metadata with which phones attach further pictures."""

import base64
import hashlib
import struct

GOOGLE = "http://ns.google.com/photos/"


def segment(marker: int, payload: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def with_segments(jpeg: bytes, *segments: bytes) -> bytes:
    return jpeg[:2] + b"".join(segments) + jpeg[2:]


def packet(attributes: str, children: str = "") -> bytes:
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description {attributes}>{children}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def xmp(attributes: str, children: str = "") -> bytes:
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + packet(attributes, children))


def extended_xmp(main_attributes: str, extended: bytes) -> list[bytes]:
    """The main segment, then the pieces from last to first."""
    name = hashlib.md5(extended).hexdigest().upper()
    start = b"http://ns.adobe.com/xmp/extension/\0" + name.encode()
    pieces = [
        segment(0xE1, start + struct.pack(">II", len(extended), at) + extended[at : at + 500])
        for at in range(0, len(extended), 500)
    ]
    note = f'xmlns:note="http://ns.adobe.com/xmp/note/" note:HasExtendedXMP="{name}"'
    return [xmp(f"{main_attributes} {note}"), *reversed(pieces)]


def gdepth_segments(depth: bytes | None, image: bytes, form: str = "RangeInverse") -> list[bytes]:
    """The prefixes are not Google's, since only the namespaces count."""
    spaces = f'xmlns:d="{GOOGLE}1.0/depthmap/" xmlns:i="{GOOGLE}1.0/image/"'
    described = f'd:Format="{form}" d:Near="2" d:Far="8"' if depth else ""
    data = f"<d:Data>{base64.encodebytes(depth).decode()}</d:Data>" if depth else ""
    extended = packet(f'{spaces} i:Data="{base64.b64encode(image).decode()}"', data)
    return extended_xmp(f"{spaces} {described}", extended)


def dynamic_depth(jpeg: bytes, items: dict[str, bytes], semantic: str = "Depth") -> bytes:
    spaces = " ".join(
        f'xmlns:{name}="{GOOGLE}dd/1.0/{name.lower()}"'
        for name in ("Container", "Item", "Camera", "DepthMap")
    )
    listed = ['Item:Length="0" Item:Padding="3" Item:DataURI="primary_image"']
    listed += [f'Item:Length="{len(item)}" Item:DataURI="{name}"' for name, item in items.items()]
    directory = "".join(f"<rdf:li><Container:Item {item}/></rdf:li>" for item in listed)
    described = packet(
        spaces,
        f"<Container:Directory><rdf:Seq>{directory}</rdf:Seq></Container:Directory>"
        f'<Camera:DepthMap DepthMap:Format="rangeinverse" DepthMap:ItemSemantic="{semantic}" '
        'DepthMap:Near="0.086" DepthMap:Far="0.129" DepthMap:DepthURI="android/depthmap"/>',
    )
    thumbnail = segment(0xEC, b"\xff\xd8 a thumbnail ends like a picture \xff\xd9")
    return with_segments(jpeg, thumbnail, *extended_xmp("", described)) + bytes(3) + b"".join(items.values())


def container(jpeg: bytes, items: dict[str, bytes]) -> bytes:
    """The directory of newer Pixels, whose items are named by what they are."""
    spaces = f'xmlns:C="{GOOGLE}1.0/container/" xmlns:I="{GOOGLE}1.0/container/item/"'
    if "Depth" in items:
        spaces += f' xmlns:D="{GOOGLE}1.0/depthmap/" D:Format="RangeInverse"'
    listed = "".join(f'<C:Item I:Semantic="{name}" I:Length="{len(item)}"/>' for name, item in items.items())
    directory = f'<C:Directory><C:Item I:Semantic="Primary"/>{listed}</C:Directory>'
    return with_segments(jpeg, xmp(spaces, directory)) + b"".join(items.values())


def apple_auxiliary(jpeg: bytes, native_format: bytes, **kinds: str) -> bytes:
    values = {"NativeFormat": int.from_bytes(native_format), "AuxiliaryImageType": "depth", **kinds}
    values |= {"IntMinValue": 0, "IntMaxValue": 255, "FloatMinValue": 2.0, "FloatMaxValue": 8.0}
    children = "".join(f"<apdi:{name}>{value}</apdi:{name}>" for name, value in values.items())
    return with_segments(jpeg, xmp('xmlns:apdi="http://ns.apple.com/pixeldatainfo/1.0/"', children))


def multi_picture(jpeg: bytes, further: list[bytes], order: str = ">") -> bytes:
    """Leaves a gap after the first picture, as iPhones do."""
    gap, count = bytes(100), len(further) + 1
    index = (b"MM" if order == ">" else b"II") + struct.pack(
        f"{order}HIHHHIII", 42, 8, 1, 0xB002, 7, 16 * count, 26, 0
    )
    offset = len(index) + 16 * count + len(jpeg) - 2 + len(gap)
    index += struct.pack(f"{order}III4x", 0x30000, len(jpeg), 0)
    for picture in further:
        index += struct.pack(f"{order}III4x", 0, len(picture), offset)
        offset += len(picture)
    return with_segments(jpeg, segment(0xE2, b"MPF\0" + index)) + gap + b"".join(further)
