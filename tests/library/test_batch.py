"""Batches on real Dask processes on loopback, and manifests as spreadsheets save them."""

import csv
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import oriel
import psutil
import pytest
from cards import write_card_photo
from distributed import Client
from fake_models import depth_model
from oriel.batch import __main__ as command
from oriel.batch.job import Job, Outcome, finished, kept_for_run, run_job
from oriel.batch.plan import plan
from panels import write_panel
from PIL import Image

from .built import PROGRAM, blocks, frames_of, run

BATCH = [sys.executable, "-m", "oriel.batch"]
SMALL = ["--size", "64x36", "--duration", "0.4", "--backend", "cpu"]


@contextmanager
def started(*words: object, **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, words)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def wait_for[T](find: Callable[[], T]) -> T:
    deadline = time.monotonic() + 240
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def report(file: str = "out/report.csv") -> list[dict[str, str]]:
    with Path(file).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write_photos(*names: str) -> None:
    for i, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        write_card_photo(Path(name), wall=(30, 30, 60 + 20 * i))


def jobs_of(source: str, output: str = "out", **shared) -> list[Job]:
    return plan(Path(source), Path(output), shared, Path("out/report.csv"))


@pytest.fixture
def in_process(monkeypatch) -> Iterator[Callable[..., bool]]:
    """The command with its jobs run here, for tests that are not about Dask."""

    def run_here(jobs: list[Job], _arguments: object) -> Iterator[tuple[Job, Outcome]]:
        name = str(time.time())
        yield from ((job, run_job(job, name)) for job in jobs)
        kept_for_run.clear()

    monkeypatch.setattr(command, "run_on_dask", run_here)
    yield lambda *words: command.run_batch(*command.parse_arguments(list(words)))
    kept_for_run.clear()


def test_a_worker_that_is_killed_in_mid_clip_costs_no_output(folder):
    names = [f"p{i}" for i in range(6)]
    write_photos(*(f"photos/{name}.png" for name in names))
    options = ["--motion", "circle", "--duration", "2", "--backend", "cpu"]
    run(PROGRAM, "render", "photos", "-o", "local", *options)

    (folder / "elsewhere").mkdir()
    loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    loopback += ["--scheduler-file", folder / "scheduler.json"]
    worker = [sys.executable, "-m", "dask", "worker", "--nthreads", 1, "--no-nanny", *loopback]
    with (
        started(sys.executable, "-m", "dask", "scheduler", "--port", 0, *loopback),
        started(*worker, cwd="elsewhere") as doomed,
        started(*worker, cwd="elsewhere"),
        Client(scheduler_file="scheduler.json", timeout=240) as client,
    ):
        client.wait_for_workers(2, timeout=240)
        (doomed_address,) = (address for address, pid in client.run(os.getpid).items() if pid == doomed.pid)
        with started(
            *BATCH, "photos", "-o", "out", "--scheduler", client.scheduler.address, *options
        ) as batch:
            victim = psutil.Process(doomed.pid)

            def frozen_in_mid_clip() -> Path | None:
                if not any(file.path.endswith(".part") for file in victim.open_files()):
                    return None
                victim.suspend()
                wait_for(lambda: victim.status() == psutil.STATUS_STOPPED)
                parts = [Path(file.path) for file in victim.open_files() if file.path.endswith(".part")]
                return parts[0] if parts else victim.resume()

            unfinished = wait_for(frozen_in_mid_clip)
            doomed.kill()
            assert batch.wait(timeout=240) == 0

    assert {file.name for file in Path("out").iterdir()} == {".oriel-batch-1", "report.csv"} | {
        f"{name}.mp4" for name in names
    }
    assert sorted(file.suffix for file in Path("out/.oriel-batch-1").iterdir()) == [".json"] * 6 + [".report"]
    assert not unfinished.exists()
    assert [(row["input"], row["outcome"]) for row in report()] == [
        (f"{name}.png", "written") for name in names
    ]
    assert sum(row["worker"] == doomed_address for row in report()) < 6
    for name in names:
        assert Path(f"out/{name}.mp4").read_bytes() == Path(f"local/{name}.mp4").read_bytes()


def listening_hosts(pid):
    family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return [
        each.laddr.ip for member in family for each in member.net_connections() if each.status == "LISTEN"
    ]


def test_a_local_cluster_stays_on_loopback_and_stops_on_ctrl_c(folder):
    write_photos("a.png")
    Path("list.csv").write_text("input,output,duration\na.png,day,86400\n")
    default_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(
        *BATCH, "list.csv", "-o", "out", *SMALL, stderr=subprocess.PIPE, text=True, **default_ctrl_c
    ) as batch:
        wait_for(lambda: any(folder.glob("out/.oriel-batch-1/**/*.part")))
        # The system's table of sockets is not read in one piece, so one reading may miss some.
        wait_for(lambda: len(listening_hosts(batch.pid)) >= 3)
        assert set(listening_hosts(batch.pid)) <= {"127.0.0.1"}
        os.killpg(batch.pid, signal.SIGINT)
        said = batch.communicate(timeout=240)[1]
    assert batch.returncode == 1
    assert said.endswith("stopped; run the same command to go on\n")
    assert "Traceback" not in said
    assert [row["outcome"] for row in report()] == ["not run"]
    assert sorted(file.suffix for file in Path("out").rglob("*") if file.is_file()) == [".csv", ".report"]


def test_the_manuals_examples_run(in_process):
    write_photos("photos/harbour.jpg", "photos/old town.jpg", "photos/owl.jpg")
    Path("maps").mkdir()
    Path("photos/owl_depth.npy").rename("maps/owl.npy")
    Path("catalogue.csv").write_text(blocks("batch.md", "csv")[0])
    from_folder, from_manifest = map(shlex.split, blocks("batch.md", "sh")[1].splitlines())
    assert from_folder[:3] == from_manifest[:3] == ["python", "-m", "oriel.batch"]
    run(sys.executable, *from_manifest[1:], *SMALL)
    assert [Path(row["output"]).name for row in report("clips/report.csv")] == [
        "harbour.mp4",
        "old town.mp4",
        "owl-loop.gif",
    ]
    assert len(frames_of("clips/harbour.mp4")) == 12
    assert Image.open("clips/owl-loop.gif").size == (480, 270)
    Path("maps/owl.npy").rename("photos/owl_depth.npy")
    assert in_process(*from_folder[3:], *SMALL)
    assert len(frames_of("clips/owl.mp4")) == 12


def test_a_rerun_does_only_what_has_changed(in_process):
    write_photos(*(f"photos/{name}.png" for name in "abcde"))

    def outcomes(*more: str) -> str:
        assert in_process("photos", "-o", "out", *SMALL, *more)
        return "".join(row["outcome"][0] for row in report())

    assert outcomes() == "wwwww"
    assert outcomes() == "sssss"
    Path("out/a.mp4").unlink()
    Path("out/b.mp4").unlink()
    np.save("photos/c_depth.npy", np.load("photos/c_depth.npy")[::2])
    Image.open("photos/a.png").save("photos/d.png")
    assert outcomes() == "wwwws"
    assert outcomes("--force") == "wwwww"
    assert outcomes("--eye", "-0.1,0,0", "--motion=circle") == "wwwww"


@pytest.mark.parametrize(("output", "file"), [("out", "out/a.mp4"), ("out/{name}%02d.png", "out/a02.png")])
def test_only_a_batchs_own_unchanged_outputs_are_replaced(in_process, output, file):
    write_photos("photos/a.png", "photos/b.png")
    Path("out").mkdir()
    for content in (b"from a phone", b"edited"):
        Path(file).write_bytes(content)
        assert not in_process("photos", "-o", output, *SMALL, "--intensity", "0.5")
        assert [row["outcome"] for row in report()] == ["failed", "written"]
        assert "--force" in report()[0]["message"]
        assert Path(file).read_bytes() == content
        assert in_process("photos", "-o", output, *SMALL, "--force")
        assert Path(file).read_bytes() != content


def test_a_replaced_output_keeps_its_link_and_its_permissions(in_process):
    write_photos("photos/a.png")
    Path("out").mkdir()
    Path("private.png").touch(0o600)
    Path("out/a.png").symlink_to("../private.png")
    assert in_process("photos", "-o", "out", *SMALL, "--time", "0", "--force")
    assert in_process("photos", "-o", "out", *SMALL, "--time", "0.1")
    assert Path("out/a.png").is_symlink()
    assert (Image.open("private.png").size, Path("private.png").stat().st_mode & 0o777) == ((64, 36), 0o600)


def test_a_report_that_is_the_users_is_kept(in_process):
    write_photos("photos/a.png")
    Path("out").mkdir()
    file = Path("out/report.csv")
    for _ in ("written by the user", "written by a batch, and then added to"):
        with file.open("a") as stream:
            stream.write("my notes\n")
        with pytest.raises(oriel.OptionError, match=r"report\.csv.*--report"):
            in_process("photos", "-o", "out", *SMALL)
        assert file.read_bytes().endswith(b"my notes\n")
        assert in_process("photos", "-o", "out", *SMALL, "--force")


def test_a_models_texture_is_an_input(in_process):
    write_panel(Path(), "panel", texture="panel.png")
    Path("list.csv").write_text("input\npanel.obj\n")
    with pytest.raises(oriel.OptionError, match=r"panel\.png: is also an input"):
        in_process("list.csv", "-o", ".", *SMALL, "--time", "0", "--force")
    outcomes = []
    for repaint in (False, False, True):
        if repaint:
            Image.new("RGB", (4, 4), "blue").save("panel.png")
        assert in_process("list.csv", "-o", "out", *SMALL, "--time", "0")
        outcomes.append(report()[0]["outcome"])
    assert outcomes == ["written", "skipped", "written"]


def test_outputs_of_many_files_or_beside_their_inputs_resume_too(in_process):
    write_photos("photos/a.png")
    for output, more, count in [
        ("out/{name}/%03d.png", [], 12),
        ("out", ["--quilt", "2x2", "--time", "0"], 1),
        ("photos/{name}-still.png", ["--time", "0"], 1),
    ]:
        for outcome in ("written", "skipped"):
            assert in_process("photos", "-o", output, "--report", "report.csv", *SMALL, *more)
            (row,) = report("report.csv")
            assert row["outcome"] == outcome
        assert (
            len(list(Path(row["output"]).parent.glob(Path(row["output"]).name.replace("%03d", "*")))) == count
        )


def test_a_job_that_is_tried_again_after_it_finished_is_not_written_twice(in_process):
    write_photos("photos/a.png")
    (job,) = jobs_of("photos", time="0")
    assert run_job(job, "one run").state == "written"
    before = job.output.stat()
    assert run_job(job, "one run").state == "written"
    assert (job.output.stat().st_ino, job.output.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert finished(job, "another run") is None


def test_a_batch_lists_a_folder_only_once():
    """If it were listed for each photo, a map that appears meanwhile would be found."""

    def reads_of(photo: str, context: oriel._core.Context) -> list[str]:
        return [file.name for file in oriel._core.render_files(photo, "out.mp4", [], context)[0]]

    batch = oriel._core.Context()
    assert reads_of("a.png", batch) == ["a.png"]
    Path("b_Depth.PNG").touch()
    assert reads_of("b.png", batch) == ["b.png"]
    assert reads_of("b.png", oriel._core.Context()) == ["b.png", "b_Depth.PNG"]


def test_a_worker_loads_its_model_once(in_process):
    write_photos("photos/a.png", "photos/b.png")
    onnx.save(depth_model(), "model.onnx")
    first, second = jobs_of("photos", time="0", **{"depth-model": "model.onnx"})
    assert run_job(first, "run").state == "written"
    Path("model.onnx").write_text("no longer a model")
    assert run_job(second, "run").state == "written"


def test_the_report_gives_each_cause_and_keeps_formulas_as_text(in_process):
    write_photos("=1+1.png", "-a.png")
    Path("+b.png").write_text("not a picture")
    Path("list.csv").write_text("input\n+b.png\n=1+1.png\n@SUM(1,2).png\n-a.png\n")
    assert not in_process("list.csv", "-o", "out", *SMALL)
    rows = report()
    assert [(row["input"], row["outcome"]) for row in rows] == [
        ("'+b.png", "failed"),
        ("'=1+1.png", "written"),
        ("'@SUM(1,2).png", "failed"),
        ("'-a.png", "written"),
    ]
    assert "is not a picture" in rows[0]["message"]


CLEAN = 'input,intensity,eye,reverse,motion\nphotos/é 1.png,0.5,"-0.1,0,0",yes,push-in\n"a,""b"".png",,,,\n'


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        "Spring catalogue,,,,\n,,,,\n" + CLEAN + ",,,,\n\n# the end\n",
        "sep=;\nInput;Intensity;Eye;Reverse;Motion;;\n"
        'photos\\é 1.png;0,5;-0.1,0,0;TRUE;Push In;;\n"a,""b"".png";;;;\n',
        "Notes\t INPUT \t--intensity\teye\treverse\tmotion\n"
        '"two\nlines"\tphotos/é 1.png\u00a0\t0.5\t\'-0.1,0,0\tx\tpush_in\n\ta,"b".png\n',
    ],
)
def test_a_manifest_is_read_as_spreadsheets_save_it(folder, saved):
    Path("work").mkdir()
    write_photos("work/photos/é 1.png")
    Path("work/list.csv").write_bytes(saved.encode())
    assert [(job.input, job.output.name, job.options) for job in jobs_of("work/list.csv")] == [
        (
            folder / "work/photos/é 1.png",
            "é 1.mp4",
            [b"--eye=-0.1,0,0", b"--intensity=0.5", b"--motion=push-in", b"--reverse"],
        ),
        (folder / 'work/a,"b".png', 'a,"b".mp4', []),
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "no column called input"),
        (b"a.png\nb.png\n", "no column called input"),
        (b"input,motion\n", "lists no input"),
        ("input\né.png\n".encode("cp1252"), "UTF-8"),
        ("input\na.png\n".encode("utf-16"), "UTF-8"),
        (b"PK\x03\x04\x00\x00", "CSV UTF-8"),
        (b'input,motion\n"a.png,sway\nb.png,sway\n', "line 2: .*quotation marks"),
        (b"input,intensity\na.png,0,5\n", "line 2: has more cells"),
        (b"input;far\na.png;1,500\n", "line 2, far: .*thousands"),
        (b"input;far\na.png;1.500\n", "line 2, far: .*thousands"),
        (b"input,motion\n,sway\n", "line 2: has no input"),
        (b"input,zoom,Zoom\na.png,1,2\n", "two columns called zoom"),
        (b"input,motoin\na.png,sway\n", "line 1: .*call it motion"),
        (b"input,loop\na.png,maybe\n", "line 2, loop: .*yes nor no"),
        (b"input,intensity\na.png,1\nb.png,#REF!\n", "line 3: --intensity"),
        (b"input,output\na.png,x.mp4\nb.png,X.mp4\n", "line 3: .*line 2"),
        (b"input,output\na.png,../b.png\nb.png,\n", "line 2: .*also an input"),
    ],
)
def test_a_manifest_is_refused_with_its_cause(saved, cause):
    Path("list.csv").write_bytes(saved)
    with pytest.raises(oriel.Error, match=f"list.csv.*{cause}"):
        jobs_of("list.csv")


def test_a_scheduler_that_does_not_answer_is_named():
    write_photos("photos/a.png")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        done = subprocess.run(
            [*BATCH, "photos", "-o", "out", "--scheduler", address],
            env=impatient,
            capture_output=True,
            text=True,
        )
    assert done.returncode == 1
    assert done.stderr.startswith(f"oriel.batch: {address}: no Dask scheduler answers")
