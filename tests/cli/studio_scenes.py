"""Writes the files that the studio's tests open, in the folder that is given."""

import struct
import sys
import wave
from pathlib import Path

import numpy as np
import onnx
from fake_models import depth_model
from pictures import as_stored, box, heic
from PIL import Image
from skimage import data

WIDTH, HEIGHT = 480, 270


def card() -> tuple[np.ndarray, np.ndarray]:
    """A red card on the left, before a dark wall that has a green mark on the right."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    colour = np.stack([0 * x + 20, 0 * x + 30, 70 + 40 * ((x // 12 + y // 12) % 2)], axis=-1).astype(np.uint8)
    depth = np.full((HEIGHT, WIDTH), 20, np.uint8)
    colour[80:190, 120:220], depth[80:190, 120:220] = (230, 30, 30), 230
    colour[115:155, 330:370] = (30, 200, 30)
    return colour, depth


def write(folder: Path) -> None:
    colour, depth = card()
    Image.fromarray(colour).save(folder / "card.png")
    Image.fromarray(depth).save(folder / "card_depth.png")
    Image.fromarray(colour).resize((2048, 1152)).save(folder / "large.jpg")
    # Only the photo is marked as turned, so its depth must turn with it.
    stored = [as_stored(pixels, 6) for pixels in (colour, np.dstack([depth] * 3))]
    display_p3 = box("colr", b"nclx", struct.pack(">HHHB", 12, 13, 6, 0))
    (folder / "phone.heic").write_bytes(heic(folder, *stored, "urn:mpeg:hevc:2015:auxid:2", (1,), display_p3))
    onnx.save(depth_model((1, 3, 96, 128)), folder / "model.onnx")

    # A face, which `oriel render` finds and the studio does not, with depth in 16 bits.
    Image.fromarray(data.astronaut()).save(folder / "astronaut.jpg", quality=92)
    y, x = np.mgrid[:256, :256] / 256
    figure = (np.hypot((x - 0.44) / 0.13, (y - 0.22) / 0.17) < 1) | ((y > 0.36) & (abs(x - 0.42) < 0.3))
    Image.fromarray((9000 * y + 45000 * figure).astype(np.uint16)).save(folder / "astronaut_depth.png")

    # Detail everywhere, for an encoder to lose.
    Image.fromarray(data.gravel()).save(folder / "gravel.png")
    Image.fromarray((255 * y).astype(np.uint8)).save(folder / "gravel_depth.png")

    with wave.open(str(folder / "tone.wav"), "wb") as tone:
        tone.setparams((1, 2, 44100, 0, "NONE", ""))
        tone.writeframes((16000 * np.sin(2 * np.pi * 440 * np.arange(22050) / 44100)).astype("<i2").tobytes())


if __name__ == "__main__":
    write(Path(sys.argv[1]))
