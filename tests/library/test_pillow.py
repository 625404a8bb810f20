"""A Pillow image gives the same photo as the file that it was opened from."""

import numpy as np
import oriel
import pytest
from pictures import as_stored, exif, quadrants, slope, vips
from PIL import ExifTags, Image, ImageCms


def seen(photo: oriel.Photo) -> np.ndarray:
    return oriel.prepare(photo, eye_m=(0, 0, 0), zoom=1, backend="cpu").render()[..., :3].astype(int)


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_and_its_depth_are_turned_upright(orientation):
    Image.fromarray(as_stored(quadrants(), orientation)).save("a.png", exif=exif(orientation))
    Image.fromarray(as_stored(slope(), orientation)).save(
        "d.tif", tiffinfo={ExifTags.Base.Orientation: orientation}
    )
    maps = [slope(), Image.open("d.tif")] + [as_stored(slope(), orientation)] * (orientation > 4)
    for depth in maps:
        photo = oriel.load(Image.open("a.png"), depth, far_m=np.inf)
        assert np.abs(seen(photo) - quadrants()).max() <= 1
        assert photo.inverse_depth == pytest.approx(slope(), abs=1e-6)


@pytest.mark.usefixtures("folder")
def test_a_colour_profile_is_converted_and_the_callers_image_is_left_alone():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(quadrants()).save("srgb.png", icc_profile=srgb)
    vips("icc_transform", "srgb.png", "p3.png", "p3", "--embedded")
    picture = Image.open("p3.png")
    assert np.abs(seen(oriel.load(picture, slope())) - quadrants()).max() <= 3
    assert np.abs(np.asarray(picture, int) - quadrants()).max() > 10
