"""Eyes in a photo that follow the viewer, on a drawn head whose irises have a known place."""

from importlib.resources import files

import numpy as np
import pytest
from cards import centre_of, write_card_photo
from faces import Head
from PIL import Image
from portraits import GLASS, IRISES_PX, iris_shifts_px, write_portrait

SQUARELY = (*GLASS, "--zoom", 1, "--backend", "cpu")


def rendered(oriel, *options: object) -> np.ndarray:
    oriel("render", "a.png", *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png"), int)


def test_irises_go_towards_the_target_and_nothing_else_changes(oriel):
    write_portrait(oriel.folder / "a.png")
    plain = rendered(oriel, *SQUARELY)
    rows, columns = np.indices(plain.shape[:2])
    in_eyes = np.any([np.hypot((columns - x) / 2, rows - y) < 9 for x, y in IRISES_PX], axis=0)
    for target, axis, sign in (("0.2,0,0.55", 0, 1), ("-0.2,0,0.55", 0, -1), ("0,0.3,0.55", 1, -1)):
        picture = rendered(oriel, *SQUARELY, f"--gaze={target}")
        assert (picture == plain)[~in_eyes].all()
        assert (sign * iris_shifts_px(picture, plain)[:, axis] > (2, 0.5)[axis]).all()


def test_the_eyes_in_a_real_photograph_move_and_its_face_does_not(oriel):
    (oriel.folder / "a.png").write_bytes((files("skimage") / "data" / "astronaut.png").read_bytes())
    np.save(oriel.folder / "a_depth.npy", np.zeros((512, 512), np.float32))
    left, right = (
        rendered(oriel, "--screen", "0.3x0.3", "--backend", "cpu", f"--gaze={x},0,0.55") for x in (-0.3, 0.3)
    )
    in_eyes = np.zeros((512, 512), bool)
    for eye in (np.s_[95:108, 193:215], np.s_[97:110, 236:258]):
        in_eyes[eye] = True
        before, after = (centre_of(np.clip(100 - seen[eye][..., 0], 0, None)) for seen in (left, right))
        assert 22 * (after - before)[0] > 2
    for seen in (left, right):
        assert (seen == np.asarray(Image.open(oriel.folder / "a.png")))[~in_eyes].all()


def test_the_viewer_is_followed_and_at_rest_sees_the_photo_as_it_is(oriel):
    write_portrait(oriel.folder / "a.png")
    plain = rendered(oriel, *SQUARELY)
    # --gaze alone sets the photo in a window, so the eye counts from the screen.
    assert (rendered(oriel, "--gaze", "viewer", "--eye", "0,0,0.55", "--backend", "cpu") == plain).all()
    from_right = rendered(oriel, *SQUARELY, "--gaze", "viewer", "--eye", "0.2,0,0.55")
    assert (iris_shifts_px(from_right, plain)[:, 0] > 2).all()


def test_both_views_of_a_stereo_pair_share_one_gaze(oriel):
    write_portrait(oriel.folder / "a.png")
    pair = rendered(oriel, *SQUARELY, "--gaze", "viewer", "--eye", "0.2,0,0.55", "--stereo", "side-by-side")
    left, right = np.hsplit(pair, 2)
    assert np.abs(iris_shifts_px(left, right)).max() < 0.05
    assert (iris_shifts_px(left, np.asarray(Image.open(oriel.folder / "a.png"), int))[:, 0] > 2).all()


def test_a_clip_repeats_exactly_for_one_seed(oriel):
    write_portrait(oriel.folder / "a.png")

    def clip(seed: int) -> bytes:
        timing = ("--fps", 3, "--duration", 2)
        oriel("render", "a.png", *SQUARELY, *timing, "--gaze", "viewer", "--gaze-seed", seed, "-o", "a.y4m")
        return (oriel.folder / "a.y4m").read_bytes()

    assert clip(1) == clip(1) != clip(2)


@pytest.mark.parametrize(
    ("write", "words"),
    [(write_card_photo, "no face was found"), (lambda path: write_portrait(path, Head(shut="both")), "shut")],
)
def test_with_no_eyes_to_move_it_says_so_and_carries_on(oriel, write, words):
    write(oriel.folder / "a.png")
    glass = ("--screen", "0.4x0.3", "--backend", "cpu")
    plain = rendered(oriel, *glass)
    assert words in oriel("render", "a.png", *glass, "--gaze", "0.3,0,0.5", "-o", "b.png").stderr
    assert (np.asarray(Image.open(oriel.folder / "b.png")) == plain).all()


def test_an_option_for_a_models_eyes_is_not_silently_ignored(oriel):
    write_card_photo(oriel.folder / "a.png")
    assert (
        "--blink has no effect on a photo" in oriel("render", "a.png", "--blink", "off", "-o", "b.png").stderr
    )
