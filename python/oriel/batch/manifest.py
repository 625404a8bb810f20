"""A table of inputs and their options, in CSV as spreadsheets save it."""

import csv
import difflib
import io
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from oriel._arguments import log
from oriel.errors import BadFileError

MOST_BYTES = 100_000_000
MOST_TITLE_LINES = 100
FLAG_WORDS = dict.fromkeys(("true", "yes", "y", "x", "on", "1"), True)
FLAG_WORDS |= dict.fromkeys(("false", "no", "n", "off", "0"), False)

type Options = dict[str, str | bool]


@dataclass(frozen=True)
class Row:
    place: str  # For messages.
    input: str
    output: str
    options: Options


def column_name(typed: str) -> str:
    return re.sub(r"[\s_-]+", "-", typed.strip().lower()).strip("-")


def cells_of(text: str, separator: str, file: Path, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its trimmed cells."""
    rows = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for row in rows:
            yield line, [cell.strip().strip("\ufeff") for cell in row]
            line = rows.line_num + 1
    except csv.Error as error:
        raise BadFileError(f"{file}, line {line}: is not CSV ({error}); check its quotation marks") from None


def find_header(text: str, file: Path) -> tuple[str, int, list[str]]:
    """The separator, and the line and names of the first row that has an `input` column."""
    found = []
    # A lone column gets the first, the tab, so that commas in its names need no quotes.
    for separator in "\t,;|":
        for line, cells in cells_of(text, separator, file, strict=False):
            names = [column_name(cell) for cell in cells]
            if "input" in names:
                found.append((separator, line, names))
            if "input" in names or line > MOST_TITLE_LINES:
                break
    if not found:
        raise BadFileError(
            f"{file}: has no column called input; add a header row, such as input,depth,motion"
        )
    return max(found, key=lambda header: len(header[2]))


def check_header(names: list[str], types: Mapping[str, str], place: str) -> None:
    known = ["input", "output", *types]
    for name in filter(None, names):
        if name in known:
            if names.count(name) > 1:
                raise BadFileError(f"{place}: has two columns called {name}; remove one")
        elif meant := difflib.get_close_matches(name, [each for each in known if each not in names], 1, 0.8):
            raise BadFileError(
                f"{place}: {name} is not an option; call it {meant[0]}, or something unlike it"
            )
        else:
            log.info("%s: the column %s is no option of `oriel render`, and is left out", place, name)


def value_of(cell: str, form: str, separator: str, place: str) -> str | bool:
    """A cell as the command line would take it. `form` is what the help shows for the option's value."""
    if not form:
        if cell.lower() not in FLAG_WORDS:
            raise BadFileError(f"{place}: {cell} is neither yes nor no")
        return FLAG_WORDS[cell.lower()]
    if "FILE" in form or "FOLDER" in form:
        return cell
    if (word := column_name(cell)) in form.split("|"):
        return word
    cell = cell.replace("\N{MINUS SIGN}", "-").replace("\N{MULTIPLICATION SIGN}", "x")
    if "," in form:
        return cell
    # Spreadsheets that save semicolons group thousands with a point.
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}[,.]\d{3}", cell) and ("," in cell or separator == ";"):
        raise BadFileError(f"{place}: {cell} may have decimals or thousands; drop the mark, or add a 0")
    return cell.replace(",", ".")


def read_manifest(file: Path, types: Mapping[str, str]) -> list[Row]:
    """`types` has the form of each option's value, as `value_of` takes it."""
    if file.stat().st_size > MOST_BYTES:
        raise BadFileError(f"{file}: is past the limit of {MOST_BYTES // 10**6} MB for a manifest; split it")
    not_text = BadFileError(f'{file}: is not text in UTF-8; give a folder, or a table saved as "CSV UTF-8"')
    try:
        text = file.read_text(encoding="utf-8-sig")
        os.fsencode(text)
    except UnicodeDecodeError:
        raise not_text from None
    except UnicodeEncodeError:
        raise BadFileError(f"{file}: has letters that this locale lacks; set PYTHONUTF8=1") from None
    if "\0" in text:
        raise not_text

    separator, header_line, names = find_header(text, file)
    check_header(names, types, f"{file}, line {header_line}")
    rows = []
    for line, cells in cells_of(text, separator, file, strict=True):
        is_header = [column_name(cell) for cell in cells] == names
        if line <= header_line or is_header or not any(cells) or re.match(r"#( |$)", cells[0]):
            continue
        place = f"{file}, line {line}"
        if any(cells[len(names) :]):
            raise BadFileError(f"{place}: has more cells than the header; put a value with commas in quotes")
        # A spreadsheet, like the report, marks with an apostrophe the text that looks like a formula.
        named = {
            name: re.sub(r"^'(?=[-=+@])", "", cell) for name, cell in zip(names, cells, strict=False) if cell
        }
        if "input" not in named:
            raise BadFileError(f"{place}: has no input; fill it in or remove the row")
        options = {
            name: value_of(cell, types[name], separator, f"{place}, {name}")
            for name, cell in named.items()
            if name in types
        }
        rows.append(Row(place, named["input"], named.get("output", ""), options))
    if not rows:
        raise BadFileError(f"{file}: lists no input below its header")
    return rows
