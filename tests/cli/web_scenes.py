"""Writes the inputs of the browser tests in web/tests into a folder."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from faces import Head, photograph, write_face_video
from gaussians import write_cloud, write_picture_ply
from meshes import SPOTLIT, write_figure
from phone_jpegs import packet
from PIL import Image
from portraits import write_cat, write_portrait
from tiled_room import sphere_rays, trace, write_room

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    # A red card near the camera and a green spot on a far wall, where a page of any shape shows both.
    photo, nearness = np.full((256, 256, 3), (30, 30, 140), np.uint8), np.zeros((256, 256), np.float32)
    photo[130:170, 108:148], nearness[130:170, 108:148] = (230, 30, 30), 1
    photo[88:104, 120:136] = (30, 230, 30)
    Image.fromarray(photo).save(folder / "card.png")
    np.save(folder / "card_depth.npy", nearness)
    middle = np.s_[68:188, 48:208]
    write_picture_ply(folder / "sharp.ply", photo[middle] / 255, 5 - 3 * nearness[middle])
    write_cloud(folder / "cloud.ply")
    colour, distance = trace(sphere_rays(1024))
    Image.fromarray(colour).save(folder / "room.png")
    np.save(folder / "room_metres.npy", distance)
    # Each eye has a grey card 1 m ahead and another to the right, and its own tint on the far wall.
    eyes, metres = np.zeros((2, 256, 512, 3), np.uint8), np.full((2, 256, 512), 20, np.float32)
    eyes[:] = np.uint8([(90, 20, 20), (20, 20, 90)])[:, None, None]
    for eye, shift in enumerate((3, -3)):
        for x in (256 + shift, 384 + shift):
            eyes[eye, 112:144, x - 16 : x + 16], metres[eye, 112:144, x - 16 : x + 16] = 230, 1
    Image.fromarray(np.vstack(eyes)).save(folder / "eyes.png")
    np.save(folder / "eyes_depth.npy", np.vstack(metres))
    # A part of the sphere, 135 by 56 degrees, in which nothing is dark.
    sizes = {"FullPanoWidth": 1024, "FullPanoHeight": 512, "CroppedAreaLeft": 400, "CroppedAreaTop": 200}
    sizes |= {"CroppedAreaImageWidth": 384, "CroppedAreaImageHeight": 160}
    tags = " ".join(f'GPano:{name}Pixels="{value}"' for name, value in sizes.items())
    xmp = packet(f'xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" {tags}')
    part = np.s_[200:360, 400:784]
    write_room(folder / "part.jpg", 100 + colour[part] // 2, distance[part], xmp=xmp, quality=95)
    # A photo with a yellow rim, whose far wall slides enough to need a zoom.
    photo[:6] = photo[-6:] = photo[:, :6] = photo[:, -6:] = (230, 230, 30)
    Image.fromarray(photo).save(folder / "rim.png")
    np.save(folder / "rim_depth.npy", nearness)
    write_portrait(folder / "face.png")
    write_cat(folder / "cat.png")
    write_figure(folder / "lit.gltf", *SPOTLIT)
    # A tall portrait whose head is at its top.
    tall = np.full((720, 320, 3), (30, 30, 140), np.uint8)
    tall[:280] = photograph([Head(place_m=(0, 0, 0.8))], (320, 280), 32)
    Image.fromarray(tall).save(folder / "tall.png")
    np.save(folder / "tall_depth.npy", np.zeros((720, 320), np.float32))
    # Each camera is 5 or 6 cm above the middle of its page, so a head must be lower still to look from
    # below. An upright phone's frames are upright too.
    write_face_video(folder / "desktop_444.y4m", [Head(place_m=(0.1, -0.13, 0.55))] * 2, fps=5)
    write_face_video(folder / "phone_444.y4m", [Head(place_m=(-0.1, -0.1, 0.35))] * 2, (480, 640), 5, 55.4)
    for name in ("desktop", "phone"):  # Chromium plays only 4:2:0.
        convert = f"ffmpeg -v error -y -i {name}_444.y4m -pix_fmt yuv420p {name}.y4m"
        subprocess.run(convert.split(), cwd=folder, check=True)
