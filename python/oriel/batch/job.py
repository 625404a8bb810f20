"""One input, as a worker renders it, and the receipt that lets a retry or a rerun skip it."""

import atexit
import contextlib
import hashlib
import json
import os
import shutil
import threading
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from oriel import _core
from oriel._arguments import Listener
from oriel.errors import BadFileError, Error, ReadWriteError

RECORDS = ".oriel-batch-1"  # Beside the outputs. The number is the version of what it holds.

# A render uses every core, and jobs share the worker's models and GPU.
one_at_a_time = threading.Lock()

# What a worker keeps for the batch that it is in: its models, its GPU and the listings of folders.
kept_for_run: dict[str, _core.Context] = {}
atexit.register(kept_for_run.clear)


@dataclass(frozen=True)
class Job:
    label: str  # The input as the user wrote it.
    input: Path
    output: Path
    options: list[bytes]
    recipe: str  # A digest of all that the output is made from.
    writes: list[Path]  # Files, or patterns of numbered frames.
    force: bool  # Also replaces files that no batch left.


@dataclass(frozen=True)
class Outcome:
    state: Literal["written", "skipped", "failed", "not run"]
    message: str = ""
    files: tuple[str, ...] = ()  # Beside the output. A quilt gets another name, and frames get many.
    seconds: float | None = None
    worker: str = ""


class StoppedError(Error):
    """The job's folder was taken away, by a batch that was stopped or by a later try."""


@dataclass
class Warnings(Listener):
    lines: list[str] = field(default_factory=list)

    def warn(self, line: str) -> None:
        self.lines.append(line)


def stamp_of(file: Path) -> list[int] | None:
    """Changes when the file does."""
    try:
        status = file.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def receipt_file(output: Path) -> Path:
    return output.parent / RECORDS / f"{hashlib.sha256(os.fsencode(output.name)).hexdigest()[:32]}.json"


def tries_folder(job: Job) -> Path:
    return receipt_file(job.output).with_suffix(".tries")


def remove_tries(job: Job) -> None:
    """Clears what a lost worker has left, and stops a worker that is still at it."""
    shutil.rmtree(tries_folder(job), ignore_errors=True)


def finished(job: Job, run: str | None = None) -> Outcome | None:
    """Whether a batch, or the one called `run`, left these outputs from the same files and options."""
    try:
        receipt = json.loads(receipt_file(job.output).read_bytes())
        stamps = receipt["files"]
        whole = all(stamp_of(job.output.parent / name) == stamp for name, stamp in stamps.items())
        if whole and receipt["recipe"] == job.recipe and run in (None, receipt["run"]):
            return Outcome("written" if run else "skipped", receipt["warnings"], tuple(stamps))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass  # A damaged receipt is as good as none.
    return None


def check_replaceable(job: Job, context: _core.Context) -> dict[str, list[int] | None]:
    """Raises if the job would replace a file that is not as a batch left it. Returns the others' stamps."""
    try:
        receipt = json.loads(receipt_file(job.output).read_bytes())
        left = [*receipt["files"].items(), *receipt.get("earlier", {}).items()]
        known = {(name, tuple(stamp)) for name, stamp in left}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        known = set()
    own = {}
    for file in filter(Path.is_file, _core.existing_outputs(job.writes, context)):
        stamp = stamp_of(file)
        if (file.name, tuple(stamp or ())) in known:
            own[file.name] = stamp
        elif not job.force:
            raise ReadWriteError(
                f"{file}: was not written by a batch, or has changed since; "
                "move it, choose another -o, or pass --force to replace it"
            )
    return own


def render(job: Job, run: str, folder: Path) -> Outcome:
    """Renders into `folder`, on the output's file system, and moves the files into place."""

    def stop_if_unwanted(_task: str, _done: float) -> None:
        if not folder.exists():
            raise StoppedError("it was stopped")

    if job.input.is_dir():
        raise BadFileError(f"{job.input}: is a folder; give each photo a row")
    context = kept_for_run.get(run) or _core.Context()
    check_replaceable(job, context)
    started = time.monotonic()
    folder.mkdir(parents=True)
    warnings = Warnings(stop_if_unwanted)
    _core.render_file(job.input, folder / job.output.name, job.options, warnings, context)

    earlier = check_replaceable(job, context)  # A render takes time, in which a file may be edited.
    stamps = {file.name: stamp_of(file) for file in sorted(folder.iterdir())}
    message = "; ".join(warnings.lines)
    # The receipt comes first and knows the earlier files too, so it holds wherever the worker is killed.
    receipt = {"recipe": job.recipe, "run": run, "files": stamps, "earlier": earlier, "warnings": message}
    (folder / "receipt").write_text(json.dumps(receipt))
    (folder / "receipt").replace(receipt_file(job.output))
    for name in stamps:
        _core.move_into_place(folder / name, job.output.parent / name)
    return Outcome("written", message, tuple(stamps), time.monotonic() - started)


def run_job(job: Job, run: str) -> Outcome:
    """May be called again for the same job. `run` names the batch."""
    with one_at_a_time:
        if outcome := finished(job, run):  # By a worker that was lost before it could say so.
            return outcome
        if run not in kept_for_run:
            kept_for_run.clear()
            kept_for_run[run] = _core.Context()
        remove_tries(job)
        folder = tries_folder(job) / uuid.uuid4().hex
        try:
            return render(job, run, folder)
        except (Error, OSError) as error:
            return Outcome("failed", str(error).replace(str(folder), str(job.output.parent)))
        except MemoryError:
            return Outcome("failed", "out of memory; ask for a smaller --size")
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                folder.parent.rmdir()
