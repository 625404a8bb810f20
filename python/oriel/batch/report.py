"""Each input with its outcome, as a table for a spreadsheet."""

import csv
import uuid
from collections.abc import Iterable
from pathlib import Path

from oriel.batch.job import Job, Outcome

COLUMNS = ("input", "output", "outcome", "seconds", "worker", "message")


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell for a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_report(file: Path, results: Iterable[tuple[Job, Outcome]]) -> None:
    """Whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    staged = file.with_name(f".oriel-{uuid.uuid4().hex}.part")
    try:
        # Excel needs the byte order mark to read UTF-8.
        with staged.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
            table = csv.writer(stream, quoting=csv.QUOTE_ALL)
            table.writerow(COLUMNS)
            for job, outcome in results:
                output = job.output.with_name(outcome.files[0]) if len(outcome.files) == 1 else job.output
                seconds = "" if outcome.seconds is None else f"{outcome.seconds:.2f}"
                cells = (job.label, str(output), outcome.state, seconds, outcome.worker, outcome.message)
                table.writerow(map(as_text, cells))
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)
