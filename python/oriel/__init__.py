"""Oriel shows a picture from a viewpoint that moves.

photo = oriel.load("photo.jpg")
oriel.prepare(photo, motion="circle").encode("clip.mp4")
"""

from oriel._core import Source
from oriel._core import version as __version__
from oriel.colour import PixelFormat
from oriel.errors import (
    BadFileError,
    Error,
    NotFoundError,
    OptionError,
    OrielWarning,
    ReadWriteError,
    TooLargeError,
    UnavailableError,
)
from oriel.jobs import render_file, track_file
from oriel.parts import Mark, Overlay, Repair
from oriel.photos import load, save
from oriel.projects import Project, Shot
from oriel.scenes import Effects, Scene, WindowScene, prepare, prepare_window
from oriel.tracking import Eyes, EyeTracker
from oriel.video import VideoWriter

Photo = Source
"""A source that is a picture and its depth."""

__all__ = [
    "BadFileError",
    "Effects",
    "Error",
    "EyeTracker",
    "Eyes",
    "Mark",
    "NotFoundError",
    "OptionError",
    "OrielWarning",
    "Overlay",
    "Photo",
    "PixelFormat",
    "Project",
    "ReadWriteError",
    "Repair",
    "Scene",
    "Shot",
    "Source",
    "TooLargeError",
    "UnavailableError",
    "VideoWriter",
    "WindowScene",
    "__version__",
    "load",
    "prepare",
    "prepare_window",
    "render_file",
    "save",
    "track_file",
]
