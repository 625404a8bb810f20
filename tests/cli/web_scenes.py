"""Writes the inputs of the browser tests in web/tests into a folder."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from faces import Head, write_face_video
from PIL import Image
from tiled_room import sphere_rays, trace

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    # A red card near the camera and a green spot on a far wall, where a page of any shape shows both.
    photo, nearness = np.full((256, 256, 3), (30, 30, 140), np.uint8), np.zeros((256, 256), np.float32)
    photo[130:170, 108:148], nearness[130:170, 108:148] = (230, 30, 30), 1
    photo[88:104, 120:136] = (30, 230, 30)
    Image.fromarray(photo).save(folder / "card.png")
    np.save(folder / "card_depth.npy", nearness)
    colour, distance = trace(sphere_rays(1024))
    Image.fromarray(colour).save(folder / "room.png")
    np.save(folder / "room_metres.npy", distance)
    # Each camera is 5 or 6 cm above the middle of its page, so a head must be lower still to look from
    # below. An upright phone's frames are upright too.
    write_face_video(folder / "desktop_444.y4m", [Head(place_m=(0.1, -0.13, 0.55))] * 2, fps=5)
    write_face_video(folder / "phone_444.y4m", [Head(place_m=(-0.1, -0.1, 0.35))] * 2, (480, 640), 5, 55.4)
    for name in ("desktop", "phone"):  # Chromium plays only 4:2:0.
        convert = f"ffmpeg -v error -y -i {name}_444.y4m -pix_fmt yuv420p {name}.y4m"
        subprocess.run(convert.split(), cwd=folder, check=True)
