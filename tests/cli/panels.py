"""A textured square, as an OBJ with its MTL."""

from pathlib import Path

from PIL import Image

SQUARE = (
    "v -1 0 0\nv 1 0 0\nv 1 2 0\nv -1 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n"
)


def write_panel(folder: Path, name: str, texture: str) -> None:
    (folder / f"{name}.obj").write_text(f"mtllib {name}.mtl\n{SQUARE}")
    (folder / f"{name}.mtl").write_text(f"newmtl paint\nmap_Kd {texture}\n")
    Image.new("RGB", (8, 8), "red").save(folder / texture)
