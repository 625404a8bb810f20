"""Eyes in a photo that follow the viewer, on a drawn head whose irises have a known place."""

from importlib.resources import files

import numpy as np
import pytest
from cards import centre_of, write_card_photo
from faces import Head, photograph
from PIL import Image
from portraits import (
    CAT_EYES,
    CAT_MARKS,
    FOV_DEG,
    GLASS,
    IRISES_PX,
    iris_shifts_px,
    write_cat,
    write_portrait,
)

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


def test_a_large_pale_iris_moves_in_one_piece(oriel):
    def drawn(shift_mm: float) -> np.ndarray:
        head = Head(iris_mm=15.5, pale_eyes=True, gaze_mm=(shift_mm, 0))
        return np.asarray(photograph([head], (640, 480), FOV_DEG), int)

    Image.fromarray(drawn(0).astype(np.uint8)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", np.zeros((480, 640), np.float32))
    moved = rendered(oriel, *SQUARELY, "--gaze=-0.3,0,0.55")
    for x, y in 2 * np.array(IRISES_PX):
        row = moved[y - 1 : y + 3, x - 26 : x + 26].mean(0)
        iris = np.flatnonzero((row[:, 2] > row[:, 0] + 15) | (row.max(-1) < 60))
        # It is 31 pixels across, so any part that stayed behind makes it wider.
        assert np.ptp(iris) + 1 == pytest.approx(31, abs=2.5)
        assert iris.mean() < 25.5 - 5
        # Its pale half has come along, and the foot of it has not stayed under the lower lid.
        pale = moved[y + 3 : y + 6, x - 26 + iris[-1] - 9 : x - 26 + iris[-1] - 3]
        assert pale[..., 1].mean() > 150
        assert pale[..., 2].mean() > pale[..., 0].mean() + 25
        left_behind = moved[y : y + 12, x - 26 + iris[-1] + 3 : x + 18]
        assert (left_behind[..., 2] - left_behind[..., 0]).max() < 15


def test_the_pupils_of_a_cat_follow_once_its_eyes_are_marked(oriel):
    write_cat(oriel.folder / "a.png")
    taken = np.asarray(Image.open(oriel.folder / "a.png").convert("RGB"), int)
    glass = ("--screen", "0.451x0.3", "--zoom", 1, "--backend", "cpu", "--eye-marks", CAT_MARKS)
    left, right = (rendered(oriel, *glass, f"--eye={x},0,0.55") for x in (-0.3, 0.3))
    in_eyes = np.zeros((300, 451), bool)
    for rim in np.array(CAT_EYES) * (451, 300):
        (x0, y0), (x1, y1) = rim.min(0).astype(int), rim.max(0).astype(int)
        in_eyes[y0 - 5 : y1 + 6, x0 - 5 : x1 + 6] = True
        middle = np.s_[y0 + 12 : y1 - 12, x0 + 7 : x1 - 7]
        pupils = [seen[middle][..., :2].sum(-1) < 80 for seen in (left, taken, right)]
        assert (np.diff([np.nonzero(pupil)[1].mean() for pupil in pupils]) > 2.5).all()
        assert [pupil.sum() for pupil in pupils] == pytest.approx([pupils[1].sum()] * 3, rel=0.25)
    assert (right == taken)[~in_eyes].all()

    points = [list(point) for eye in CAT_EYES for point in eye]
    shot = f'input = "a.png"\neye_marks = {points}\nscreen = "0.451x0.3"\nzoom = 1\neye = [0.3, 0, 0.55]\n'
    (oriel.folder / "a.toml").write_text(f'version = 1\nbackend = "cpu"\nsize = "451x300"\n[[shot]]\n{shot}')
    oriel("render", "a.toml", "-o", "b.png")
    assert (np.asarray(Image.open(oriel.folder / "b.png")) == right).all()


def test_marks_that_hold_no_eye_are_explained(oriel):
    write_card_photo(oriel.folder / "a.png")
    render = ("render", "a.png", "--backend", "cpu", "--size", "64x48", "-o", "b.png", "--eye-marks")
    assert "give four for each" in oriel.refuses(*render, "0.1,0.1,0.2,0.2", status=2)
    assert "these are shares" in oriel.refuses(*render, "120,80,130,70,140,80,130,90", status=2)
    blank, dot = "0.02,0.1,0.1,0.05,0.18,0.1,0.1,0.15", ",".join(["0.5"] * 8)
    said = oriel(*render, f"{blank},{dot}").stderr
    assert "marks of eye 1" in said
    assert "marks of eye 2" in said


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
