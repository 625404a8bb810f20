"""Project files: several shots, with their options and keys, that make one clip."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np

from oriel import _core
from oriel._arguments import File, Listener, Progress, words_of
from oriel.parts import Mark, Overlay, Repair, listed

# The members of an Overlay whose names add a unit to the file's.
_UNITS = {"distance": "_m", "start": "_s", "end": "_s", "fade_in": "_s", "fade_out": "_s"}


def _plain(value: object) -> object:
    """As TOML would hold it."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, Iterable):
        return [_plain(each) for each in value]
    raise TypeError(f"an option cannot be {value!r}")


def _settings(options: Mapping[str, object]) -> dict[str, object]:
    return {name: _plain(value) for name, value in options.items() if value is not None}


def _members(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Of a repair, a mark or an overlay, from its keys in the file."""

    def frozen(value: object) -> object:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return {
        name + _UNITS.get(name, ""): tuple(bytes.fromhex(value)) if name == "colour" else frozen(value)
        for name, value in fields.items()
    }


def _words(repairs: Iterable[Repair], overlays: Iterable[Overlay]) -> list[bytes]:
    return words_of({"repair": listed(repairs), "overlay": listed(overlays)})


@dataclass
class Shot:
    """One `[[shot]]`. Its options take the place of the project's, and its keys count from its own start."""

    input: File
    options: dict[str, object] = field(default_factory=dict)
    _: KW_ONLY
    keys: dict[str, Sequence[tuple[float, float]]] = field(default_factory=dict)
    repairs: list[Repair] = field(default_factory=list)
    overlays: list[Overlay] = field(default_factory=list)
    comment: str = ""
    line: int = field(default=0, repr=False, compare=False)


@dataclass
class Project:
    """Options are those of `oriel render`, with _ for -. They are checked by `save` and `render`.

    Relative paths count from the folder of `file`, or without one from the working folder.
    """

    shots: list[Shot] = field(default_factory=list)
    options: dict[str, object] = field(default_factory=dict)
    _: KW_ONLY
    overlays: list[Overlay] = field(default_factory=list)
    comment: str = ""
    file: File | None = None

    @classmethod
    def load(cls, file: File) -> Self:
        """Checks every option, and opens none of the files that the project names."""
        shots, options, (_, everywhere), comment, origin = _core.load_project(file)
        project = cls([], options, comment=comment, file=origin)
        project.overlays = [Overlay(**_members(fields)) for fields in everywhere]
        for source, own, keys, (repairs, overlays), said, line in shots:
            shot = Shot(source, own, keys=keys, comment=said, line=line)
            for fields, marks in repairs:
                shot.repairs.append(
                    Repair(marks=[Mark(**_members(mark)) for mark in marks], **_members(fields))
                )
            shot.overlays = [Overlay(**_members(fields)) for fields in overlays]
            project.shots.append(shot)
        return project

    def save(self, file: File) -> None:
        """Writes a .toml, whose relative paths lead to the same files from there."""
        _core.save_project(self._values(), file)

    def render(self, output: File, *, progress: Progress | None = None) -> None:
        """`oriel render PROJECT -o OUTPUT`: a clip, or a still of one moment."""
        _core.render_project(self._values(), output, Listener(progress))

    def _values(self) -> tuple[object, ...]:
        shots = [
            (
                shot.input,
                _settings(shot.options),
                shot.keys,
                _words(shot.repairs, shot.overlays),
                shot.comment,
                shot.line,
            )
            for shot in self.shots
        ]
        return shots, _settings(self.options), _words([], self.overlays), self.comment, self.file or ""
