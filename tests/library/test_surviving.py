"""A Python program outlives a fork and a lost GPU. Each runs in a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cards import write_card_photo
from failing_gpu import failing_gpu

from .built import PROGRAM, run

POOL = """
import multiprocessing, oriel

def size_of(name):
    return oriel.load(name).size

def in_pool(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(size_of, ["photo.png"]).get(120)

if __name__ == "__main__":
    before_any_work = in_pool("fork")
    assert before_any_work == size_of("photo.png") == in_pool("spawn")
    try:
        in_pool("fork")
    except oriel.UnavailableError as error:
        print(error)
"""

DRAWING = """
import oriel

photo = oriel.load("photo.png")
scene = oriel.prepare(photo, size=(64, 36), backend="gpu")
try:
    for frame in range(100):
        scene.render(frame / 30)
except oriel.UnavailableError as error:
    print(error)
del scene
print(oriel.prepare(photo, size=(64, 36)).render().shape, flush=True)
"""


@pytest.fixture(autouse=True)
def photo(folder) -> None:
    write_card_photo(folder / "photo.png")


def test_a_forked_pool_works_or_names_spawn():
    Path("pool.py").write_text(POOL)
    assert '"spawn"' in run(sys.executable, "pool.py")


@pytest.mark.parametrize("call", ["vkQueueSubmit", "vkWaitSemaphores"])
def test_a_lost_gpu_is_an_error_and_the_cpu_takes_over(folder, call):
    said = run(sys.executable, "-c", DRAWING, env=os.environ | failing_gpu(PROGRAM, folder, call))
    assert "the GPU was lost" in said
    assert said.endswith("(36, 64, 4)\n")


def test_the_programs_own_abort_still_reaches_its_own_handler(folder):
    command = [sys.executable, "-X", "faulthandler", "-c", DRAWING + "import os\nos.abort()"]
    env = os.environ | failing_gpu(PROGRAM, folder, "vkQueueSubmit")
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr.count("Fatal Python error: Aborted")) == (-signal.SIGABRT, 1)
