"""Times the same frames from Python and from C++, in turns, so that both meet the same machine."""

import argparse
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import oriel

PROGRAM = Path(__file__).resolve().parents[1] / "build/bin/oriel-frame-timer"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", help="with its depth inside or beside it")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=100)
    args = parser.parse_args()
    width, height = map(int, args.size.split("x"))

    scene = oriel.prepare(oriel.load(args.photo), size=(width, height), backend="cpu")
    frame = scene.render()
    command = [str(PROGRAM), args.photo, str(width), str(height)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as timer:

        def from_cpp(time_s: float) -> float:
            assert timer.stdout
            print(time_s, file=timer.stdin, flush=True)
            return float(timer.stdout.readline())

        def from_python(time_s: float, reuse: bool) -> float:
            began = time.perf_counter()
            scene.render(time_s, out=frame if reuse else None)
            return time.perf_counter() - began

        ways: dict[str, Callable[[float], float]] = {
            "C++": from_cpp,
            "Python, into out": lambda time_s: from_python(time_s, True),
            "Python, new array": lambda time_s: from_python(time_s, False),
        }
        seconds: dict[str, list[float]] = {name: [] for name in ways}
        for i in range(args.frames):
            for name, way in ways.items():
                time.sleep(0.005)  # Until the last one's threads have stopped spinning.
                seconds[name].append(way(scene.duration_s * i / args.frames))

    for name, times in seconds.items():
        ratio = statistics.median(own / cpp for own, cpp in zip(times, seconds["C++"], strict=True))
        print(f"{name:18} {1000 * statistics.median(times):7.2f} ms a frame, {ratio:.3f} of C++")


if __name__ == "__main__":
    main()
