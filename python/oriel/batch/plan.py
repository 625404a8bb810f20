"""From a folder or a manifest to jobs, each with an output of its own."""

import hashlib
import os
from pathlib import Path

from oriel import _core
from oriel._arguments import words_of
from oriel.batch.job import Job, receipt_file, stamp_of
from oriel.batch.manifest import Options, Row, read_manifest
from oriel.errors import BadFileError, NotFoundError, OptionError

NAME = "{name}"
OPTION_TYPES = {
    name: form for name, form in _core.render_option_types().items() if name not in ("save-project", "force")
}


def located(name: str, folder: Path) -> Path:
    """A name that someone typed, from `folder`. One typed on Windows works elsewhere too."""
    path = folder / name
    if not os.path.lexists(path):
        path = folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111 - pathlib's raises for ~x.
    return path.absolute()


def with_whole_paths(options: Options, folder: Path) -> dict[str, object]:
    """Workers have working folders of their own."""
    whole: dict[str, object] = dict(options)
    for name, value in options.items():
        if (
            isinstance(value, str)
            and value
            and ("FILE" in OPTION_TYPES[name] or "FOLDER" in OPTION_TYPES[name])
        ):
            path = located(value, folder)
            if "NAME" not in OPTION_TYPES[name] or os.path.lexists(path):
                whole[name] = path
    return whole


def output_folder(output: Path) -> Path:
    """The folder that holds all the outputs."""
    if NAME in str(output):
        return next(folder for folder in output.parents if NAME not in str(folder))
    if str(output) == "-" or (output.suffix and not output.is_dir()):
        raise OptionError(f'{output}: is one name for several inputs; give a folder, or "out/{NAME}.mp4"')
    return output


def usual_extension(options: dict[str, object]) -> str:
    """As `oriel render` chooses it for a folder."""
    if "time" in options or ("eye" in options and "motion" not in options):
        return ".png"
    return ".mov" if str(options.get("codec")).startswith("prores") else ".mp4"


def output_for(row: Row, name: str, output: Path, options: dict[str, object]) -> Path:
    in_folder = NAME not in str(output)
    extension = usual_extension(options) if in_folder else output.suffix
    if row.output:
        path = located(row.output, output_folder(output))
        path = path if path.suffix else path.with_name(path.name + extension)
    else:
        path = output / (NAME + extension) if in_folder else output
    return Path(str(path).replace(NAME, name)).absolute()


def identity_of(path: Path) -> str:
    """One text for all the ways to spell a path, on file systems that ignore letter case too."""
    return os.path.realpath(path).casefold()


def check_outputs(rows: list[Row], jobs: list[Job], inputs: _core.InputFiles, report: Path) -> None:
    context = _core.Context()
    wanted = [("--report", [report]), *((row.place, job.writes) for row, job in zip(rows, jobs, strict=True))]
    places: dict[str, str] = {}
    for place, writes in wanted:
        try:
            inputs.check_spared_by(writes, context)
        except OptionError as error:
            raise OptionError(f"{place}: {error}") from None
        for path in writes:
            if other := places.get(identity_of(path)):
                raise OptionError(f"{place}: the output {path} is also that of {other}; choose another name")
            places[identity_of(path)] = place


def rows_of(source: Path) -> list[Row]:
    if not source.exists():
        raise NotFoundError(f"{source}: does not exist; give a folder of photos or a CSV manifest")
    if not source.is_dir():
        return read_manifest(source, OPTION_TYPES)
    files = [file for file in _core.inputs_in(source) if not receipt_file(file).exists()]
    return [Row(str(file), file.name, "", {}) for file in files]


def plan(source: Path, output: Path, shared: Options, report: Path, force: bool = False) -> list[Job]:
    """A row's options take the place of the `shared` ones. Refuses wrong options before any work is done."""
    defaults = with_whole_paths(shared, Path())
    _core.check_render_options(words_of(defaults))
    rows = rows_of(source)
    folder = source if source.is_dir() else source.parent
    inputs = [
        Path(row.input) if row.input.startswith("builtin:") else located(row.input, folder) for row in rows
    ]

    jobs, spared = [], _core.InputFiles()
    context = _core.Context()  # So that each folder is listed once.
    spared.add([source])
    for row, file, name in zip(rows, inputs, _core.distinct_names(inputs), strict=True):
        options = defaults | with_whole_paths(row.options, folder)
        words = sorted(words_of(options))
        path = output_for(row, str(name), output, options)
        try:
            reads, writes = _core.render_files(file, path, words, context)
        except OptionError as error:
            raise BadFileError(f"{row.place}: {error}") from None
        spared.add(reads)
        recipe = ascii([_core.version, words, [(str(each), stamp_of(each)) for each in reads]])
        digest = hashlib.sha256(recipe.encode()).hexdigest()
        jobs.append(Job(row.input, file, path, words, digest, writes, force))
    check_outputs(rows, jobs, spared, report)
    return jobs
