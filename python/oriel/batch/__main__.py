"""Renders a folder of photos, or the rows of a CSV manifest, on Dask workers."""

import argparse
import contextlib
import difflib
import logging
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from oriel._arguments import log
from oriel.batch.job import Job, Outcome, finished
from oriel.batch.manifest import Options
from oriel.batch.plan import OPTION_TYPES, output_folder, plan
from oriel.batch.report import write_report
from oriel.errors import Error, OptionError, UnavailableError

CORES_TO_A_WORKER = 4


def path_argument(text: str) -> Path:
    if not text:
        raise argparse.ArgumentTypeError("the name is empty")
    return Path(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m oriel.batch",
        description=__doc__,
        epilog="Any option of `oriel render` applies to every input, as in --motion circle --size 1280x720.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", type=path_argument, help="a folder, or a CSV with a column called input")
    add(
        "-o",
        "--output",
        type=path_argument,
        required=True,
        help="a folder, or a pattern such as out/{name}.gif",
    )
    add("--report", type=path_argument, metavar="FILE", help="default: report.csv in the output folder")
    add(
        "--force",
        action="store_true",
        help="also render what is finished, and replace files that no batch wrote",
    )
    add("--scheduler", metavar="ADDRESS", help="a running Dask scheduler; default: start a local cluster")
    add(
        "--workers",
        type=int,
        metavar="N",
        help=f"of the local cluster; default: one for every {CORES_TO_A_WORKER} cores",
    )
    add("--host", help="the local cluster's address, for other machines to join; default: 127.0.0.1")
    return parser


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, Options]:
    """The batch's own, and those of `oriel render`. argparse would take -0.1,0,0 for an option."""
    parser, own, options, rest = make_parser(), [], dict[str, str | bool](), iter(words)
    for word in rest:
        name, equals, value = word[2:].partition("=")
        if not word.startswith("--") or name not in OPTION_TYPES:
            own.append(word)
        elif OPTION_TYPES[name]:
            options[name] = value if equals else next(rest, "")
        else:
            options[name] = value if equals else True
    arguments, strays = parser.parse_known_args(own)
    if strays:
        meant = difflib.get_close_matches(
            strays[0], [f"--{name}" for name in [*OPTION_TYPES, *vars(arguments)]], 1
        )
        parser.error(f"{strays[0]} is not an option" + (f"; did you mean {meant[0]}?" if meant else ""))
    if arguments.scheduler is not None and (arguments.workers is not None or arguments.host is not None):
        parser.error("--workers and --host are for a local cluster; leave them out with --scheduler")
    if "" in (arguments.scheduler, arguments.host):
        parser.error("the address is empty")
    if arguments.workers is not None and not 1 <= arguments.workers <= 1024:
        parser.error("--workers must be from 1 to 1024")
    return arguments, options


def run_on_dask(jobs: list[Job], arguments: argparse.Namespace) -> Iterator[tuple[Job, Outcome]]:
    try:
        from oriel.batch import cluster  # Slow, and a finished batch does not need it.
    except ModuleNotFoundError as error:
        raise UnavailableError(f"batches need Dask ({error}); install the package distributed") from None
    workers = min(len(jobs), arguments.workers or max(1, (os.cpu_count() or 1) // CORES_TO_A_WORKER))
    with (
        cluster.remote_cluster(arguments.scheduler)
        if arguments.scheduler
        else cluster.local_cluster(workers, arguments.host or "127.0.0.1") as client,
        contextlib.closing(cluster.run_jobs(client, jobs)) as results,
    ):
        yield from results


def run_batch(arguments: argparse.Namespace, options: Options) -> bool:
    folder = output_folder(arguments.output)
    report = arguments.report or folder / "report.csv"
    jobs = plan(arguments.source, arguments.output, options, report, arguments.force)
    outcomes = {job.output: (not arguments.force and finished(job)) or Outcome("not run") for job in jobs}
    waiting = [job for job in jobs if outcomes[job.output].state == "not run"]

    def save_report() -> None:
        write_report(report, ((job, outcomes[job.output]) for job in jobs), arguments.force)

    save_report()  # Finds a folder that cannot be written before any work is done.
    try:
        for count, (job, outcome) in enumerate(run_on_dask(waiting, arguments) if waiting else (), 1):
            outcomes[job.output] = outcome
            said = f"{outcome.state}: {outcome.message}" if outcome.message else outcome.state
            log.info("[%d/%d] %s %s", count, len(waiting), job.label, said)
    finally:
        save_report()
    counts = Counter(outcome.state for outcome in outcomes.values())
    log.info(
        "%s; see %s", ", ".join(f"{count} {state}" for state, count in counts.items()) or "no input", report
    )
    return counts.keys() <= {"written", "skipped"}


class OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """Names may hold line breaks and escape codes."""
        return re.sub(r"[\x00-\x1f]", " ", super().format(record))


def main() -> int:
    arguments, options = parse_arguments(sys.argv[1:])
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return 0 if run_batch(arguments, options) else 1
    except (Error, OSError) as error:
        log.error("oriel.batch: %s", error)
        return 2 if isinstance(error, OptionError) else 1
    except KeyboardInterrupt:
        log.error("oriel.batch: stopped; run the same command to go on")
        return 1


if __name__ == "__main__":
    sys.exit(main())
