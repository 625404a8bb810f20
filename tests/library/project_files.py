"""What the examples of docs/projects.md start from."""

from pathlib import Path

from cards import write_card_photo
from films import COLOUR, DEPTH, ffmpeg, film

from .built import blocks


def write_project_files(folder: Path) -> None:
    """The project of docs/projects.md, and the files that the page names."""
    (folder / "photos").mkdir()
    write_card_photo(folder / "photos/a.jpg")
    write_card_photo(folder / "photos/b.jpg", wall=(140, 140, 30))
    film(folder / "film.mp4", COLOUR)
    film(folder / "film_depth.mp4", DEPTH)
    ffmpeg("-f", "lavfi", "-i", "sine=d=4", folder / "song.mp3")
    (folder / "show.toml").write_text(blocks("projects.md", "toml")[0])
