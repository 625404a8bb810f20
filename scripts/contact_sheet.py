"""Draws every motion at its worst moment, at 1080p, for each photo in a folder, with its outlines enlarged.

The worst moment is the one that uncovers most, and the crops are where it does. Further options go to
`oriel render`.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

MOTIONS = (
    "sway",
    "vertical",
    "circle",
    "orbit",
    "zoom",
    "dolly-zoom",
    "handheld",
    "push-in",
    "pull-out",
    "ken-burns",
)
SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".avif", ".webp", ".tif", ".tiff"}
PROGRAM = os.environ.get("ORIEL", "build/bin/oriel")
FRAME = (1920, 1080)
PROBE_SCALE = 6  # The moments are compared at this much less than the frame's size.
PROBE_FPS = 4
ROW_PX = 240
CROP_PX = 120  # Of the frame, so that a crop is shown at twice its size.
CROPS = 2
COLUMNS = 2


def render(photo: Path, motion: str, output: Path, *options: str) -> None:
    subprocess.run([PROGRAM, "render", photo, "--motion", motion, "-o", output, *options], check=True)


def uncovered(frame: Path) -> NDArray[np.bool_]:
    red, green, blue = np.moveaxis(np.asarray(Image.open(frame).convert("RGB")), -1, 0)
    return np.asarray((red > 160) & (green < 80) & (blue > 160))


def crop_centres(holes: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """In the frame's pixels: the places that uncover most, well apart."""
    side = CROP_PX // PROBE_SCALE
    windows = np.lib.stride_tricks.sliding_window_view(holes, (side, side)).sum((2, 3))
    centres = []
    for _ in range(CROPS):
        top, left = (int(place) for place in np.unravel_index(windows.argmax(), windows.shape))
        centres.append(((left + side // 2) * PROBE_SCALE, (top + side // 2) * PROBE_SCALE))
        windows[max(0, top - 3 * side) : top + 3 * side, max(0, left - 3 * side) : left + 3 * side] = 0
    return centres


def worst_moment(photo: Path, motion: str, options: list[str]) -> Image.Image:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        probe = f"{FRAME[0] // PROBE_SCALE}x{FRAME[1] // PROBE_SCALE}"
        render(
            photo,
            motion,
            folder / "%03d.png",
            "--size",
            probe,
            "--fps",
            str(PROBE_FPS),
            "--show-holes",
            *options,
        )
        holes = [uncovered(frame) for frame in sorted(folder.glob("*.png"))]
        worst = int(np.argmax([mask.sum() for mask in holes]))
        time = f"{worst / PROBE_FPS:g}"
        render(
            photo, motion, folder / "worst.png", "--size", "{}x{}".format(*FRAME), "--time", time, *options
        )
        frame = Image.open(folder / "worst.png").convert("RGB")

    whole = frame.resize((ROW_PX * FRAME[0] // FRAME[1], ROW_PX), Image.Resampling.LANCZOS)
    row = Image.new("RGB", (whole.width + CROPS * ROW_PX, ROW_PX))
    row.paste(whole)
    for index, (x, y) in enumerate(crop_centres(holes[worst])):
        crop = frame.crop((x - CROP_PX // 2, y - CROP_PX // 2, x + CROP_PX // 2, y + CROP_PX // 2))
        row.paste(crop.resize((ROW_PX, ROW_PX), Image.Resampling.NEAREST), (whole.width + index * ROW_PX, 0))
    ImageDraw.Draw(row).text((6, 4), f"{motion}, {time} s", font_size=16, stroke_width=2, stroke_fill="black")
    return row


def contact_sheet(photo: Path, options: list[str]) -> Image.Image:
    rows = [worst_moment(photo, motion, options) for motion in MOTIONS]
    width, height = rows[0].width + 4, ROW_PX + 4
    page = Image.new("RGB", (COLUMNS * width, -(-len(rows) // COLUMNS) * height), "white")
    for index, row in enumerate(rows):
        page.paste(row, (index % COLUMNS * width, index // COLUMNS * height))
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("photos", type=Path, help="a folder of photos, whose depth maps may lie beside them")
    parser.add_argument("sheets", type=Path, help="a folder for one sheet of each photo")
    args, options = parser.parse_known_args()
    if args.sheets.resolve() == args.photos.resolve():
        parser.error("the sheets need a folder of their own")
    args.sheets.mkdir(parents=True, exist_ok=True)
    files = sorted(args.photos.iterdir())
    maps = {f"{file.stem}{joint}depth".lower() for file in files for joint in "_-."}
    for photo in files:
        if photo.suffix.lower() in SUFFIXES and photo.stem.lower() not in maps:
            sheet = args.sheets / f"{photo.name}.sheet.png"
            contact_sheet(photo, options).save(sheet)
            print(sheet)


if __name__ == "__main__":
    main()
