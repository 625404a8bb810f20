"""Each input with its outcome, as a table for a spreadsheet."""

import csv
import hashlib
import io
from collections.abc import Iterable
from pathlib import Path

from oriel import _core
from oriel.batch.job import Job, Outcome, receipt_file
from oriel.errors import OptionError

COLUMNS = ("input", "output", "outcome", "seconds", "worker", "message")


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell for a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def table_of(results: Iterable[tuple[Job, Outcome]]) -> bytes:
    text = io.StringIO(newline="")
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(COLUMNS)
    for job, outcome in results:
        output = job.output.with_name(outcome.files[0]) if len(outcome.files) == 1 else job.output
        seconds = "" if outcome.seconds is None else f"{outcome.seconds:.2f}"
        cells = (job.label, str(output), outcome.state, seconds, outcome.worker, outcome.message)
        table.writerow(map(as_text, cells))
    # Excel needs the byte order mark to read UTF-8.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def digest_of(table: bytes) -> bytes:
    return hashlib.sha256(table).hexdigest().encode()


def is_own_report(table: bytes, receipt: Path) -> bool:
    """With no receipt, the header must do. A spreadsheet that saves the table again drops its quotes."""
    return digest_of(table) in receipt.read_bytes() if receipt.exists() else table.startswith(table_of([]))


def write_report(file: Path, results: Iterable[tuple[Job, Outcome]], force: bool) -> None:
    """Whole or not at all. Unless forced, it replaces only a report that nobody has changed."""
    receipt = receipt_file(file).with_suffix(".report")
    earlier = file.read_bytes() if file.is_file() else b""
    if earlier and not force and not is_own_report(earlier, receipt):
        raise OptionError(
            f"{file}: was not written by a batch, or has changed since; "
            "name another file with --report, or pass --force to replace it"
        )
    table = table_of(results)
    if file.is_file() or not file.exists():  # A pipe or a device has nothing to lose.
        receipt.parent.mkdir(parents=True, exist_ok=True)
        # With both digests, it holds wherever the batch is killed.
        _core.write_bytes(receipt, digest_of(earlier) + digest_of(table))
    _core.write_bytes(file, table)
