"""Runs clang-tidy on C++ sources, and the headers they include, as the release preset compiles them."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
EXTRA_FLAGS = [
    "-DHWY_COMPILE_ONLY_STATIC",  # A Highway kernel includes itself for each target; one is enough to lint.
    "-UNDEBUG",  # Assertions are code too.
    "-w",  # The compiler that builds Oriel has already given its warnings.
]


@dataclass(frozen=True)
class Unit:
    """A file that the compiler is given: a source, or a unity file that includes several."""

    file: Path
    flags: tuple[str, ...]
    headers: str | None  # The precompiled ones, which clang must compile again in its own format.

    def sources(self) -> list[Path]:
        if self.file.parent.name != "Unity":
            return [self.file.resolve()]
        names = re.findall(r'#include "(.+)"', self.file.read_text(encoding="utf-8"))
        return [Path(name).resolve() for name in names]


def unit_of(entry: dict[str, str]) -> Unit:
    flags = shlex.split(entry["command"])[1:]
    taken = {}
    for option in ("-include", "-o", "-c"):
        if option in flags:
            at = flags.index(option)
            taken[option] = flags[at + 1]
            del flags[at : at + 2]
    return Unit(Path(entry["file"]), (*flags, *EXTRA_FLAGS), taken.get("-include"))


def precompile(unit: Unit, output: Path) -> Path:
    subprocess.run(["clang++-22", *unit.flags, "-c", str(unit.headers), "-o", output], check=True)
    return output


def tidy(unit: Unit, precompiled: Path | None) -> bool:
    headers = ["-include-pch", str(precompiled)] if precompiled else []
    result = subprocess.run(
        ["clang-tidy", "--quiet", unit.file, "--", *unit.flags, *headers], capture_output=True
    )
    if result.returncode != 0:
        sys.stdout.buffer.write(result.stdout + result.stderr)
        sys.stdout.flush()
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("-j", "--jobs", type=int, default=os.process_cpu_count())
    args = parser.parse_args()

    every = [
        unit_of(entry) for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8"))
    ]
    by_source = {source: unit for unit in every for source in unit.sources()}
    sources = [source.resolve() for source in args.sources]
    if strays := [str(source) for source in sources if source not in by_source]:
        sys.exit(f"No target compiles {', '.join(strays)}; add it to a CMakeLists.txt or delete it")
    units = sorted({by_source[source] for source in sources}, key=lambda unit: -len(unit.sources()))
    wanted = {unit.headers for unit in units}
    makers = [unit for unit in every if "c++-header" in unit.flags and unit.headers in wanted]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        outputs = pool.map(precompile, makers, [Path(folder, f"{i}.pch") for i in range(len(makers))])
        precompiled = dict(zip([unit.headers for unit in makers], outputs, strict=True))
        passed = list(pool.map(tidy, units, [precompiled.get(unit.headers) for unit in units]))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
