"""The portrait and hair mattes in Apple's files tell hair from ground of the same colours."""

import numpy as np
import phone_jpegs as phone
import pytest
from pictures import as_stored, encode, exif, heic
from PIL import Image

HEIGHT, WIDTH, SLIDE_PX = 240, 320, 24
HAIR_MATTE = "urn:com:apple:photo:2019:aux:semantichairmatte"
PORTRAIT_MATTE = "urn:com:apple:photo:2018:aux:portraiteffectsmatte"

ROW, COLUMN = np.indices((HEIGHT, WIDTH))
BODY = (abs(ROW - 120) < 72) & (COLUMN >= 80) & (COLUMN < 176)
HAIR = (abs(ROW - 120) < 72) & (COLUMN >= 176) & (COLUMN < 184) & (ROW % 16 < 8)
# As light as the person in places, but for where the hair will arrive.
SQUARES = np.kron(np.random.default_rng(1).random((HEIGHT // 4, WIDTH // 4)) < 0.6, np.ones((4, 4), bool))
LIGHT = BODY | HAIR | (SQUARES & (COLUMN < 196))


def picture(mask):
    return np.repeat(np.where(mask, 255, 0).astype(np.uint8)[..., None], 3, -1)


PHOTO = picture(LIGHT) // 2 + 60


def jpeg(orientation, **kinds):
    photo = encode(as_stored(PHOTO, orientation), "JPEG", quality=98, exif=exif(orientation))
    matte = encode(as_stored(picture(BODY | HAIR), orientation), "JPEG", quality=100)
    return phone.multi_picture(photo, [phone.apple_auxiliary(matte, b"L008", **kinds)])


def hair_carried(oriel, name, content):
    (oriel.folder / name).write_bytes(content)
    Image.fromarray(picture(BODY)).save(oriel.folder / "map.png")
    eye_m = SLIDE_PX / (WIDTH / 2) / 0.9
    scale = ("--fov", 90, "--near", 1, "--far", 10, "--focus", 10, "--zoom", 1)
    oriel("render", name, "--depth", "map.png", *scale, f"--eye={-eye_m},0,0", "-o", "out.png")
    seen = np.asarray(Image.open(oriel.folder / "out.png").convert("L"))
    return (seen[np.roll(HAIR, SLIDE_PX, 1)] > 150).mean()


@pytest.mark.parametrize(
    ("orientation", "kinds"),
    [(1, {"AuxiliaryImageSubType": "portraiteffectsmatte"}), (6, {"AuxiliaryImageType": HAIR_MATTE})],
)
def test_a_jpegs_matte_takes_hair_along(oriel, orientation, kinds):
    assert hair_carried(oriel, "a.jpg", jpeg(orientation, **kinds)) > 0.85


@pytest.mark.parametrize("role", [HAIR_MATTE, PORTRAIT_MATTE])
def test_a_heics_matte_takes_hair_along(oriel, role):
    assert hair_carried(oriel, "a.heic", heic(oriel.folder, PHOTO, picture(BODY | HAIR), role, ())) > 0.85


def test_a_matte_of_the_sky_is_no_person(oriel):
    sky = "urn:com:apple:photo:2020:aux:semanticskymatte"
    assert hair_carried(oriel, "a.jpg", jpeg(1, AuxiliaryImageType=sky)) < 0.5
