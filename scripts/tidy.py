"""Runs clang-tidy on C++ sources, and the headers they include, as the release preset compiles them."""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
EXTRA_FLAGS = [
    "-DHWY_COMPILE_ONLY_STATIC",  # A Highway kernel includes itself for each target; one is enough to lint.
    "-UNDEBUG",  # Assertions are code too.
    "-w",  # The compiler that builds Oriel has already given its warnings.
]


def units_by_source() -> dict[Path, Path]:
    """The file that the compiler is given for each source: itself, or the unity file that includes it."""
    units: dict[Path, Path] = {}
    for command in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        unit = Path(command["file"])
        is_unity = unit.parent.name == "Unity"
        sources = re.findall(r'#include "(.+)"', unit.read_text(encoding="utf-8")) if is_unity else [unit]
        units |= {Path(source).resolve(): unit for source in sources}
    return units


def tidy(unit: Path) -> bool:
    flags = [f"--extra-arg={flag}" for flag in EXTRA_FLAGS]
    result = subprocess.run(["clang-tidy", "--quiet", "-p", BUILD, *flags, unit], capture_output=True)
    if result.returncode != 0:
        sys.stdout.buffer.write(result.stdout + result.stderr)
        sys.stdout.flush()
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("-j", "--jobs", type=int, default=os.process_cpu_count())
    args = parser.parse_args()

    units = units_by_source()
    sources = [source.resolve() for source in args.sources]
    if strays := [str(source) for source in sources if source not in units]:
        sys.exit(f"No target compiles {', '.join(strays)}; add it to a CMakeLists.txt or delete it")
    with ThreadPoolExecutor(args.jobs) as pool:
        passed = list(pool.map(tidy, sorted({units[source] for source in sources})))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
