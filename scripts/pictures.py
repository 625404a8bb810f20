"""Draws the manual's pictures from the sample and the built-in scenes. Run `make pictures`."""

import argparse
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pictures_window import draw_window_pictures, save_grid, still
from PIL import Image, ImageDraw
from tiled_room import sphere_rays, trace, write_room

DOCS = Path(__file__).resolve().parent.parent / "docs"
PICTURES = DOCS / "pictures"
TRUE_SCALE = ("--fov", "60", "--near", "3.9738", "--far", "inf", "--focus", "inf", "--zoom", "1")
EYE = ("--eye", "0.15,0,0")

Box = tuple[int, int, int, int]


@dataclass
class Studio:
    programs: Path
    folder: Path

    def sample(self, name: str, *options: str) -> Path:
        photo = self.folder / name / "sample.jpg"
        if not photo.exists():
            subprocess.run([self.programs / "oriel-sample", photo.parent, *options], check=True)
        return photo

    def render(self, output: Path, *options: str) -> Path:
        command: list[Path | str] = [self.programs / "oriel", "render", self.sample("sample"), *options]
        subprocess.run([*command, "-o", output], check=True, cwd=self.folder)
        return output


def sheet(output: Path, pictures: dict[str, Path], boxes: list[Box]) -> None:
    """A named column for each picture, and a row for each box."""
    width, height = boxes[0][2] - boxes[0][0], boxes[0][3] - boxes[0][1]
    gap = 4
    page = Image.new("RGB", ((width + gap) * len(pictures) - gap, (height + gap) * len(boxes) - gap), "white")
    for column, (name, path) in enumerate(pictures.items()):
        left = column * (width + gap)
        for row, box in enumerate(boxes):
            page.paste(Image.open(path).crop(box), (left, row * (height + gap)))
        ImageDraw.Draw(page).text((left + 8, 6), name, font_size=18, stroke_width=2, stroke_fill="black")
    page.save(output, quality=88)


def draw_edges(studio: Studio) -> None:
    views = {
        method: studio.render(studio.folder / f"{method}.png", *TRUE_SCALE, *EYE, "--method", method)
        for method in ("shift", "search", "splat", "layers")
    }
    views["true view"] = studio.sample("moved", *EYE)
    sheet(PICTURES / "methods.jpg", views, [(540, 490, 820, 710), (1430, 820, 1710, 1040)])

    studio.render(studio.folder / "debug.png", *TRUE_SCALE, *EYE, "--debug", "layers")
    layers = {name: studio.folder / f"debug.{name}.png" for name in ("depth", "edges", "matte", "hidden1")}
    sheet(PICTURES / "layers.jpg", layers, [(560, 380, 840, 720)])


def draw_recipes(studio: Studio) -> None:
    """Each of these pictures in the manual is drawn with the options that are printed under it."""
    (PICTURES / "recipes").mkdir(exist_ok=True)
    manual = "".join(page.read_text(encoding="utf-8") for page in sorted(DOCS.glob("*.md")))
    for name, text in re.findall(r"\((pictures/recipes/[\w.-]+)\)<br>`([^`]+)`", manual):
        options = shlex.split(text)
        if not {"--size", "--aspect"} & set(options):
            options += ["--size", "320x180"]
        if name.endswith(".webp"):
            options += ["--fps", "10", "--duration", "2", "--crf", "45"]
        elif "--motion-blur" in options:
            options += ["--time", "0"]  # Or the still would have no motion.
        studio.render(DOCS / name, *options)


def draw_panorama(studio: Studio) -> None:
    room = studio.folder / "room.png"
    write_room(room, *trace(sphere_rays(3072)))
    reading = (room, "--projection", "equirect", "--depth-kind", "distance")
    views = [
        still(studio.programs / "oriel", studio.folder, *reading, *framing, "--size", "800x400").reduce(2)
        for framing in (
            ("--view", "equirect"),
            ("--eye=-0.15,0,0", "--look", "0,-12"),
            ("--eye=0.15,0,0", "--look", "0,-12"),
        )
    ]
    save_grid(PICTURES / "panorama.jpg", views, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the folder with oriel and oriel-sample")
    parser.add_argument("folder", type=Path, help="for the sample and the frames in between")
    args = parser.parse_args()
    studio = Studio(args.programs.resolve(), args.folder.resolve())
    PICTURES.mkdir(exist_ok=True)
    draw_edges(studio)
    draw_recipes(studio)
    draw_panorama(studio)
    draw_window_pictures(studio.programs / "oriel", studio.folder, PICTURES)
    hero = ("--size", "720x406", "--intensity", "1.5", "--fps", "15", "--duration", "3", "--crf", "35")
    studio.render(PICTURES / "sample.webp", *hero)


if __name__ == "__main__":
    main()
