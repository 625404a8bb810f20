"""Estimated depth and the model store, on generated models."""

import os
import re
import shutil
import signal
import threading
from pathlib import Path

import numpy as np
import onnx
import pytest
from fake_models import OFFSET, WEIGHTS, depth_model, lama_model
from pictures import as_stored, exif, quadrants, shares_of
from PIL import Image

DEFAULT = "onnx-community/depth-anything-v2-small/onnx/model.onnx"
IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
ESTIMATE = ("depth", "a.png", "-o", "out.npy")


@pytest.fixture(autouse=True)
def photo(oriel, hub):
    Image.fromarray(as_stored(quadrants(), 6)).save(oriel.folder / "a.png", exif=exif(6))
    hub.files[DEFAULT] = depth_model().SerializeToString()


def cached(oriel, folder: str) -> list[Path]:
    return [file for file in Path(oriel.env["XDG_CACHE_HOME"], "oriel", folder).rglob("*") if file.is_file()]


@pytest.mark.parametrize(
    ("shape", "options", "size", "normalisation"),
    [
        (("n", 3, "h", "w"), [], (518, 784), IMAGENET),
        ((1, 3, 518, 518), [], (518, 518), IMAGENET),
        (("n", "views", 3, "h", "w"), [], (336, 504), IMAGENET),
        ((1, 3, 384, 384), [], (384, 384), (0.5, 0.5)),
        (("n", "c", "h", "w"), ["--depth-model-kind", "dpt"], (384, 384), (0.5, 0.5)),
        ((1, 3, 256, 256), [], (256, 256), (0, 1)),
    ],
    ids=["v2", "v2 fixed", "v3", "dpt", "dpt of any size", "midas"],
)
def test_each_family_is_fed_and_read_by_its_contract(oriel, shape, options, size, normalisation):
    onnx.save(depth_model(shape), oriel.folder / "m.onnx")
    shares = shares_of(oriel, "a.png", "--depth-model", "m.onnx", *options)
    mean, deviation = normalisation
    output = OFFSET + (quadrants()[16::32, 24::48] / 255 - mean) / deviation @ WEIGHTS
    [entry] = cached(oriel, "depth")
    disparity = np.load(entry)
    assert disparity.shape == size
    middles = disparity[size[0] // 4 :: size[0] // 2, size[1] // 4 :: size[1] // 2]
    assert middles == pytest.approx(1 / output if len(shape) == 5 else output, rel=1e-4)
    assert shares == pytest.approx((disparity - disparity.min()) / np.ptp(disparity), abs=1e-5)


@pytest.mark.parametrize("is_mirror", [False, True])
def test_the_default_model_is_downloaded_once_and_then_works_offline(oriel, hub, is_mirror):
    hub.is_mirror = is_mirror
    download, note = oriel(*ESTIMATE).stderr.splitlines()
    assert download.startswith("downloading depth-anything-v2-small (99 MB, Apache-2.0)")
    assert note == "depth: estimated by depth-anything-v2-small"
    hub.status = 500
    Image.fromarray(quadrants()[::-1]).save(oriel.folder / "a.png")
    assert oriel(*ESTIMATE).stderr == note + "\n"
    assert (hub.downloads, len(cached(oriel, "depth"))) == (1, 2)


def test_the_same_content_skips_the_model_unless_its_entry_is_damaged(oriel, hub):
    first = shares_of(oriel, "a.png")
    cached(oriel, "models")[0].unlink()
    shutil.copy(oriel.folder / "a.png", oriel.folder / "copy.png")
    assert np.array_equal(shares_of(oriel, "copy.png"), first)
    assert hub.downloads == 1
    os.truncate(cached(oriel, "depth")[0], 999)
    assert np.array_equal(shares_of(oriel, "copy.png"), first)
    assert hub.downloads == 2


def test_a_changed_model_file_is_run_again(oriel):
    results = []
    for sign in (1, -1):
        onnx.save(depth_model(sign=sign), oriel.folder / "m.onnx")
        results.append(shares_of(oriel, "a.png", "--depth-model", "m.onnx"))
    assert results[0] == pytest.approx(1 - results[1], abs=1e-5)


def test_a_cache_that_cannot_be_written_only_warns(oriel):
    Path(oriel.env["XDG_CACHE_HOME"]).write_text("a file, not a folder")
    assert "warning: the estimate was not cached" in oriel(*ESTIMATE, "--model-dir", "models").stderr


@pytest.mark.parametrize("repository", ["onnx-community/depth-anything-v3-small", "someone/large"])
def test_a_model_with_its_weights_in_a_second_file(oriel, hub, repository):
    graph = oriel.folder / "model.onnx"
    onnx.save(
        depth_model((1, 1, 3, "h", "w")),
        graph,
        save_as_external_data=True,
        location="model.onnx_data",
        size_threshold=42,
    )
    for file in oriel.folder.glob("model.onnx*"):
        hub.files[f"{repository}/onnx/{file.name}"] = file.read_bytes()
        file.unlink()
    assert shares_of(oriel, "a.png", "--depth-model", repository).shape == (336, 504)
    assert hub.downloads == 2


def test_any_repository_can_be_named(oriel, hub):
    hub.files["someone/depth-1.5/onnx/model.onnx"] = depth_model((1, 3, 256, 256)).SerializeToString()
    assert shares_of(oriel, "a.png", "--depth-model", "someone/depth-1.5").shape == (256, 256)


def test_models_lists_and_fetches_into_the_chosen_folder(oriel, hub):
    hub.files["Carve/LaMa-ONNX/lama_fp32.onnx"] = lama_model().SerializeToString()
    oriel("models", "lama", "depth-anything-v2-small", "--model-dir", "mine")
    assert (oriel.folder / "mine" / DEFAULT).read_bytes() == hub.files[DEFAULT]
    oriel.env["ORIEL_MODEL_DIR"] = "mine"
    rows = [" ".join(row.split()) for row in oriel("models").stdout.splitlines()]
    assert "lama inpainting 208 MB Apache-2.0 yes" in rows
    assert "depth-anything-v3-small depth 105 MB Apache-2.0 no" in rows
    assert "depth-anything-v2-small is in mine" in oriel("doctor").stdout


def test_with_no_network_the_message_gives_both_remedies(oriel, closed_port):
    oriel.env["HF_ENDPOINT"] = f"http://127.0.0.1:{closed_port}/"
    message = oriel.refuses(*ESTIMATE)
    assert "--depth FILE" in message
    pinned = r"/onnx-community/depth-anything-v2-small/resolve/[0-9a-f]{40}/onnx/model\.onnx"
    assert re.search(f":{closed_port}{pinned} as ", message)
    assert message.endswith(DEFAULT)


@pytest.mark.parametrize(
    ("fault", "value", "cause"),
    [
        ("status", 404, "answered 404"),
        ("status", 429, "answered 429"),
        ("status", 401, "HF_TOKEN"),
        ("announce", lambda _: "0" * 64, "wrong SHA-256"),
        ("announce", lambda _: "version-1", "no SHA-256"),
    ],
)
def test_a_failed_download_leaves_nothing_and_the_next_one_works(oriel, hub, fault, value, cause):
    hub.is_mirror = cause == "no SHA-256"
    sound = getattr(hub, fault)
    setattr(hub, fault, value)
    assert cause in oriel.refuses(*ESTIMATE)
    assert cached(oriel, "models") == []
    setattr(hub, fault, sound)
    oriel(*ESTIMATE)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_download_leaves_only_the_model_in_the_end(oriel, hub, stop):
    reached, over = threading.Event(), threading.Event()

    def stall():
        reached.set()
        over.wait(60)

    hub.midway = stall
    with oriel.start("models", "depth-anything-v2-small") as process:
        assert reached.wait(60)
        process.send_signal(stop)
        stderr = process.communicate()[1]
    over.set()
    if stop != signal.SIGKILL:
        assert (process.returncode, stderr.splitlines()[-1]) == (1, "oriel: cancelled")
    hub.midway = lambda: True
    oriel(*ESTIMATE)
    assert [file.name for file in cached(oriel, "models")] == ["model.onnx"]


def ranges_asked(hub) -> list[str | None]:
    return [
        headers["Range"]
        for method, path, headers in hub.requests
        if method == "GET" and path.startswith("/files")
    ]


def test_a_busy_hub_is_asked_again_when_it_says(oriel, hub):
    hub.faults, hub.retry_after_s = [503, 429], 1
    notes = oriel(*ESTIMATE).stderr.splitlines()
    assert notes[1:3] == [f"the hub answered {status}; trying again in 1 s" for status in (503, 429)]


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_goes_on_where_it_was(oriel, hub, resumes):
    hub.resumes, hub.midway = resumes, lambda: hub.downloads > 1
    oriel(*ESTIMATE)
    assert ranges_asked(hub)[:2] == [None, f"bytes={len(hub.files[DEFAULT]) // 2}-"]
    assert hub.downloads == 2
    assert [file.read_bytes() for file in cached(oriel, "models")] == [hub.files[DEFAULT]]


@pytest.mark.parametrize("published_again", [False, True])
def test_the_next_run_resumes_a_download_that_failed(oriel, hub, published_again):
    def break_down() -> bool:
        hub.status = 404
        return False

    hub.midway = break_down
    oriel.refuses(*ESTIMATE)
    hub.status, hub.midway = 200, lambda: True
    if published_again:
        hub.files[DEFAULT] = hub.files[DEFAULT].replace(b"weighted", b"products")
    oriel(*ESTIMATE)
    assert ranges_asked(hub) == [None, f"bytes={len(hub.files[DEFAULT]) // 2}-"] + [None] * published_again
    assert [file.read_bytes() for file in cached(oriel, "models")] == [hub.files[DEFAULT]]


def test_the_token_goes_to_the_hub_and_not_along_a_redirect(oriel, hub):
    oriel.env["HF_TOKEN"] = "hf_secret\n"
    assert "hf_secret" not in oriel(*ESTIMATE).stderr
    sent = {(path.startswith("/files"), headers["Authorization"]) for _, path, headers in hub.requests}
    assert sent == {(False, "Bearer hf_secret"), (True, None)}


def test_offline_no_request_is_made(oriel, hub):
    oriel.env["HF_HUB_OFFLINE"] = "1"
    assert "HF_HUB_OFFLINE" in oriel.refuses(*ESTIMATE)
    assert hub.requests == []
    oriel.env["HF_HUB_OFFLINE"] = "0"
    oriel("models", "depth-anything-v2-small")
    oriel.env["HF_HUB_OFFLINE"] = "true"
    oriel(*ESTIMATE)


def test_two_processes_may_download_at_once(oriel, hub):
    both = threading.Barrier(2)
    hub.midway = lambda: both.wait(60) >= 0
    with oriel.start(*ESTIMATE) as first, oriel.start(*ESTIMATE) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    assert [file.read_bytes() for file in cached(oriel, "models")] == [hub.files[DEFAULT]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Sign in</html>", "damaged or not an ONNX model"),
        (lama_model().SerializeToString(), "is not a depth model"),
        (depth_model((8, 3, "h", "w")).SerializeToString(), "failed to run"),
    ],
    ids=["damaged", "another job", "another batch"],
)
def test_a_wrong_model_is_refused(oriel, content, cause):
    (oriel.folder / "m.onnx").write_bytes(content)
    message = oriel.refuses(*ESTIMATE, "--depth-model", "m.onnx")
    assert message.startswith("oriel: m.onnx: ")
    assert cause in message


@pytest.mark.parametrize("name", ["depth-anythink", "models/absent.onnx", "../up"])
def test_an_unknown_name_is_not_sent_to_the_hub(oriel, name):
    assert "no such model or file" in oriel.refuses(*ESTIMATE, "--depth-model", name)
