"""Titles and pictures move with the scene, go behind what is nearer, and take its effects."""

import films
import numpy as np
import pytest
from cards import centre_of
from gaussians import write_ply
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 192, 128
Y, X = np.mgrid[:HEIGHT, :WIDTH]
CARD = (X >= 72) & (X < 120) & (Y >= 32)
RED, BLUE, GREEN = np.array([(230, 0, 40), (30, 0, 120), (0, 255, 0)])
# The focal length is 96 px.
LENS = ("--fov", 90, "--focus", "inf", "--zoom", 1)
AT_REST = (*LENS, "--eye", "0,0,0")
BAR = "picture=bar.png at=0.5,0.5 size=0.125"  # 16 px high and 128 wide.

both_back_ends = pytest.mark.parametrize("backend", ["cpu", "gpu"])


def write_photo(oriel, share: NDArray = CARD, wall: object = BLUE) -> None:
    """A card at 1 m before a wall at 10 m. Only the bar has any green."""
    colour = np.rint(wall + share[..., np.newaxis] * (RED - wall))
    Image.fromarray(colour.astype(np.uint8)).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", (share > 0.5).astype(np.float32))
    Image.new("RGBA", (256, 32), (*GREEN, 255)).save(oriel.folder / "bar.png")


def drawn(oriel, *options: object, source: str = "a.png") -> NDArray:
    oriel("render", source, *options, "-o", "out.png")
    return np.asarray(Image.open(oriel.folder / "out.png").convert("RGB"), float)


def green(oriel, *options: object, source: str = "a.png") -> NDArray:
    return drawn(oriel, *options, source=source)[..., 1] / 255


def bar_at(left_px: int) -> NDArray:
    return (np.abs(X - left_px - 63.5) < 64) & (Y >= 56) & (Y < 72)


@both_back_ends
@pytest.mark.parametrize("method", ["layers", "splat"])
def test_a_picture_moves_by_its_distance_and_is_hidden_by_what_is_nearer(oriel, backend, method):
    write_photo(oriel)
    options = (*LENS, "--eye", "0.125,0,0", "--backend", backend, "--method", method)
    seen = green(oriel, *options, "--overlay", f"{BAR} distance=2")
    expected = bar_at(32 - 6) & ~np.roll(CARD, -12, axis=1)
    assert np.abs(seen - expected).sum() < (4 if method == "layers" else 60)


@both_back_ends
def test_a_soft_outline_lies_softly_over_it_in_its_own_colour(oriel, backend):
    share = np.clip((26 - np.abs(X - 95.5)) / 4, 0, 1)
    write_photo(oriel, share)
    picture = drawn(oriel, *AT_REST, "--backend", backend, "--overlay", f"{BAR} stand=behind-subject")
    expected = GREEN + share[64, :, np.newaxis] * (RED - GREEN)
    # A hard outline would be 96 levels out. The matte drops the faintest eighth.
    assert np.abs(picture[64] - expected)[40:150].max() < 0.15 * 255


@both_back_ends
def test_it_does_not_stain_the_blurred_ground_round_a_whole_photo(oriel, backend):
    write_photo(oriel)
    options = (*AT_REST, "--backend", backend, "--size", f"{WIDTH}x{3 * HEIGHT}", "--fit", "contain")
    options += ("--exposure", -1)
    titled = drawn(oriel, *options, "--overlay", "picture=bar.png at=0.5,0.125 size=0.125 stand=in-front")
    changed = (titled != drawn(oriel, *options)).any(-1)
    assert changed[HEIGHT + 10 : HEIGHT + 22, 34:158].all()
    assert not changed[:HEIGHT].any()
    assert not changed[-HEIGHT:].any()


def test_it_goes_behind_a_rim_that_an_estimate_lets_roll_off(oriel):
    write_photo(oriel)
    # The map is blurred, and the wall comes so near on the left that the card has hardly a step there.
    edges = 1 / (1 + np.exp((71.5 - X) / 8)) / (1 + np.exp(np.maximum(X - 119.5, 31.5 - Y)))
    wall = np.clip(0.6 - (X - 60) / 150, 0, 0.6)
    np.save(oriel.folder / "a_depth.npy", (wall + edges * (1 - wall)).astype(np.float32))
    seen = green(oriel, *AT_REST, "--overlay", f"{BAR} stand=behind-subject")
    assert np.abs(seen - (bar_at(32) & ~CARD)).sum() < 4


@pytest.mark.parametrize(("stand", "left_px"), [("in-front", 32 - 12), ("on-frame", 32)])
def test_nothing_hides_what_is_in_front_or_on_the_frame(oriel, stand, left_px):
    write_photo(oriel)
    seen = green(oriel, *LENS, "--eye", "0.125,0,0", "--overlay", f"{BAR} stand={stand}")
    assert np.abs(seen - bar_at(left_px)).sum() < 16


@pytest.mark.no_sanitizer
@both_back_ends
def test_it_takes_fog_and_defocus_by_its_own_distance(oriel, backend):
    write_photo(oriel)
    options = (*AT_REST, "--backend", backend, "--overlay", f"{BAR} distance=2")
    # Fog grows with the square of the way to the farthest thing, which is 5/9 here.
    fogged = drawn(oriel, *options, "--fog", 1, "--fog-colour", "000000")
    assert fogged[64, 50, 1] == pytest.approx(255 * (1 - (5 / 9) ** 2) ** (1 / 2.2), abs=3)
    assert green(oriel, *options, "--defocus", 4, "--sharp-at", 2)[53, 50] < 0.02
    assert green(oriel, *options, "--defocus", 4, "--sharp-at", 10)[53, 50] > 0.2


def test_it_fades_in_and_out_and_the_nearer_of_two_is_on_top(oriel):
    write_photo(oriel)
    Image.new("RGB", (8, 8), (0, 100, 0)).save(oriel.folder / "dot.png")
    dot = "picture=dot.png at=0.25,0.5 size=0.1 distance=1.5"
    timed = f"{BAR} distance=2 start=1 fade-in=2 end=6 fade-out=2"
    options = (*AT_REST, "--duration", 8, "--fps", 1, "--overlay", dot, "--overlay", timed)
    frames = films.rendered(oriel, *options, source="a.png")[:8, 64, :, 1] / 255
    assert frames[:, 140] == pytest.approx([0, 0, 0.5, 1, 1, 0.5, 0, 0], abs=0.03)
    assert frames[:, 48] == pytest.approx(100 / 255, abs=0.03)
    assert green(oriel, *AT_REST, "--overlay", timed)[64, 140] == 1


def test_a_title_peeks_from_behind_the_subject_unless_that_would_hide_it(oriel):
    write_photo(oriel)
    letters = green(oriel, *AT_REST, "--title", "HHHHH") > 0.5
    rows = np.flatnonzero(letters.any(axis=1))
    assert rows[0] < 32 < rows[-1]
    assert not (letters & CARD).any()
    assert (green(oriel, *AT_REST, "--overlay", "text=HHHHH at=0.5,0.6")[CARD] > 0.5).sum() > 100
    hidden = ("--overlay", "text=HHHHH at=0.5,0.6 stand=behind-subject")
    assert "is hidden" in oriel("render", "a.png", *AT_REST, *hidden, "-o", "out.png").stderr


def test_a_long_title_fits_and_is_dark_on_a_pale_ground(oriel):
    write_photo(oriel, wall=np.array([250, 250, 250]))
    dark = drawn(oriel, *AT_REST, "--title", "The lemurs of Madagascar")[..., 0] < 150
    columns = np.flatnonzero(dark.any(axis=0))
    assert (columns[0], columns[-1]) == pytest.approx((0.1 * WIDTH, 0.9 * WIDTH), abs=6)


def test_text_stays_text(oriel):
    write_photo(oriel)

    def width_px(text: str) -> int:
        # The environment brings this font, whose letters have one width in all three scripts.
        title = f'text="{text}" size=0.1 font="Source Code Pro" stand=on-frame'
        seen = green(oriel, *AT_REST, "--overlay", title)
        return np.ptp(np.flatnonzero(seen.max(axis=0) > 0.2))

    assert width_px("<b>H</b>&amp;") == pytest.approx(width_px("H" * 13), abs=4)
    assert width_px(r"HH\nHH") == pytest.approx(width_px("HH"), abs=1)
    assert width_px("ННΗΗ") == pytest.approx(width_px("HHHH"), abs=1)  # noqa: RUF001


def test_it_stands_in_a_window(oriel):
    write_photo(oriel)
    window = ("--screen", "0.3x0.2", "--zoom", 1, "--focus", 2, "--overlay", f"{BAR} distance=2")
    picture = drawn(oriel, *window, "--eye", "0.1,0,0.55")
    # It is on the glass, so it stays, while the card before it moves.
    card = picture[40, :, 0] > 130
    assert np.flatnonzero(card)[0] < 70
    assert np.abs(picture[64, :, 1] / 255 - (bar_at(32)[64] & ~card)).sum() < 2


def test_a_video_passes_before_it(oriel):
    write_photo(oriel)
    films.film(oriel.folder / "a.mp4", films.COLOUR)
    films.film(oriel.folder / "a_depth.mp4", films.DEPTH)
    frames = films.rendered(
        oriel, *films.UNMOVED, "--overlay", "picture=bar.png at=0.5,0.4 size=0.2 distance=2"
    )
    hidden = frames[:, 38, 10:150, 1] < 150
    assert hidden @ np.arange(10.5, 150) / hidden.sum(axis=1) == pytest.approx(films.CARD_PX, abs=1)


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("method", ["layers", "splat"])
def test_it_stands_in_a_panorama(oriel, method):
    post = np.abs(np.arange(256) - 127.5) < 5
    write_photo(oriel, np.tile(post, (128, 1)))
    sphere = ("--projection", "equirect", "--method", method, "--overlay", f"{BAR} distance=2")
    seen = green(oriel, *sphere, "--size", "192x128", "--view-fov", 90, "--eye", "0.125,0,0")[64]
    assert np.flatnonzero(seen > 0.5)[[0, -1]].tolist() == [26, 153]
    assert seen[76:92].max() < 0.05
    whole = green(oriel, *sphere, "--view", "equirect", "--eye", "0,0,0")
    assert centre_of(whole) == pytest.approx([0.5, 0.5], abs=0.005)
    assert whole[64, 126:130].max() < 0.05 < 0.9 < whole[64, 140]


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("source", ["builtin:box", "ball.ply"])
def test_it_stands_among_models_and_gaussians(oriel, source):
    write_photo(oriel)
    centres = np.random.default_rng(1).uniform(-1, 1, (300, 3))
    write_ply(oriel.folder / "ball.ply", centres, np.full(300, 0.2), np.tile([0.9, 0, 0], (300, 1)))
    options = ("--size", "192x128", "--eye", "0.1,0,0.55", "--overlay")

    def bar(distance_m: float) -> NDArray:
        return (drawn(oriel, *options, f"{BAR} distance={distance_m}", source=source) == GREEN).all(axis=2)

    # On the glass it stays where it was put, whatever the eye does.
    rows, columns = np.nonzero(bar(0.549))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == pytest.approx((56, 71, 32, 159), abs=1)
    assert bar(2).sum() < 0.8 * 16 * 128


@pytest.mark.parametrize(
    ("overlay", "cause", "status"),
    [
        ("text=Big cat", "double quotes", 2),
        ("txet=a", "did you mean text", 2),
        ("at=0.5,0.5", "a text or a picture", 2),
        ('text=" "', "blank", 2),
        ("text=a stand=in-front distance=2", "only one of", 2),
        ("text=a start=2 end=1", "after its start", 2),
        ("picture=bar.png colour=ffffff", "only text", 2),
        ("text=" + "a" * 2001, "longer than 2000", 2),
        ("text=a\udcff", "UTF-8", 2),
        ("text=a font=Nonesuch", "not installed", 1),
        ("text=a\U00050000", "U+50000", 1),
        ("picture=absent.png", "absent.png", 1),
    ],
    ids=range(12),
)
def test_a_mistake_is_named(oriel, overlay, cause, status):
    write_photo(oriel)
    assert cause in oriel.refuses(
        "render", "a.png", *AT_REST, "--overlay", overlay, "-o", "b.png", status=status
    )
