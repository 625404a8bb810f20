"""When the machine fails or input is past a limit, there is one clear message and no partial file."""

import ctypes
import json
import resource
import signal
import sys
import time

import numpy as np
import pytest
from conftest import PROGRAM
from failing_gpu import failing_gpu
from pictures import png_header, quadrants, slope
from PIL import Image

OUTPUTS = ["out.png", "out.jpg", "out.mp4", "out.y4m", "out.gif"]
SHORT = ("render", "a.png", "--backend", "cpu", "--duration", 0.5)


@pytest.fixture(autouse=True)
def photo(oriel) -> None:
    grain = np.random.default_rng(1).integers(0, 30, quadrants().shape, np.uint8)
    Image.fromarray(quadrants() + grain).save(oriel.folder / "a.png")
    np.save(oriel.folder / "a_depth.npy", slope())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("output", "backend"), [("out.mkv", "cpu"), ("out.y4m", "gpu")])
def test_a_signal_in_mid_render_keeps_the_earlier_file(oriel, stop, output, backend):
    (oriel.folder / output).write_bytes(b"earlier")
    before = set(oriel.folder.iterdir())
    endless = ("--duration", 9999, "--intensity", 3, "--size", "384x256", "--crf", 0)
    with oriel.start("render", "a.png", "--backend", backend, *endless, "-o", output) as process:
        try:
            # More than a header, so that frames are being written.
            while not any(file.stat().st_size > 1000 for file in set(oriel.folder.iterdir()) - before):
                assert process.poll() is None
                time.sleep(0.01)
            process.send_signal(stop)
            stderr = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert (process.returncode, stderr.splitlines()[-1]) == (1, f"oriel: {output}: cancelled")
    assert set(oriel.folder.iterdir()) == before
    assert (oriel.folder / output).read_bytes() == b"earlier"


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_full_disk_keeps_the_earlier_file(oriel, output):
    def cap_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (oriel.folder / output).write_bytes(b"earlier")
    assert f"{output}: cannot be written" in oriel.refuses(*SHORT, "-o", output, preexec_fn=cap_file_size)
    assert (oriel.folder / output).read_bytes() == b"earlier"


@pytest.mark.parametrize("output", ["out.png", "out.mp4", "%d.png"])
def test_a_read_only_folder_is_named(oriel, output):
    def heed_permissions_even_as_root():
        capbset_drop, dac_override = 24, 1
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(capbset_drop, dac_override, 0, 0, 0)

    (oriel.folder / "locked").mkdir(0o555)
    message = oriel.refuses(*SHORT, "-o", f"locked/{output}", preexec_fn=heed_permissions_even_as_root)
    assert message.startswith("oriel: locked/")
    assert "cannot be written (Permission denied)" in message
    assert not any((oriel.folder / "locked").iterdir())


@pytest.mark.parametrize("call", ["vkQueueSubmit", "vkWaitSemaphores"])
@pytest.mark.parametrize("scene", ["a.png", "builtin:void"])
def test_a_lost_gpu_keeps_the_earlier_file(oriel, call, scene):
    # wgpu gives up in the middle of a call, and what that call held cannot be freed.
    oriel.env["ASAN_OPTIONS"] = "detect_leaks=0"
    # Frames are read back late, so a clip may wait for the GPU only once, at its last frame.
    oriel.env |= failing_gpu(PROGRAM, oriel.folder, call, calls_that_work=8 if call == "vkQueueSubmit" else 0)
    (oriel.folder / "out.mp4").write_bytes(b"earlier")
    message = oriel.refuses(
        "render", scene, "--backend", "gpu", "--size", "640x360", "--duration", 0.4, "-o", "out.mp4"
    )
    assert "was lost" in message
    assert (oriel.folder / "out.mp4").read_bytes() == b"earlier"


def gltf(**parts: object) -> bytes:
    """One mesh of `count` vertices, all zeros, which takes no room in the file."""
    accessor = {"componentType": 5126, "type": "VEC3", "count": parts.pop("count", 3)}
    mesh = {"primitives": [{"attributes": {"POSITION": 0}}]}
    whole = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [mesh], "accessors": [accessor]}
    return json.dumps(whole | parts).encode()


TEXTURED = {
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}],
    "images": [{"uri": "vast.png"}],
}
CHAIN = [{"children": [i + 1]} for i in range(600)] + [{"mesh": 0}]

# The command, the file that it is given, its start and the length that zeros then bring it to.
PAST_A_LIMIT = {
    "photo area": ("render x.png", "x.png", png_header(20_001, 20_000), 0),
    "photo side": ("render x.png", "x.png", png_header(70_000, 2), 0),
    "depth area": ("render a.png --depth x.pfm", "x.pfm", b"Pf\n30000 30000\n-1\n", 0),
    "video area": ("render x.y4m --depth x.y4m", "x.y4m", b"YUV4MPEG2 W9000 H9000 F1:1\nFRAME\n", 0),
    "output area": ("render a.png --size 30000x30000", "x", b"", 0),
    "output side": ("render a.png --size 32002x2", "x", b"", 0),
    "quilt area": ("render a.png --quilt 30x30 --size 900x900", "x", b"", 0),
    "keyframes": ("render a.png --path x.csv", "x.csv", b"time_s,x\n", 4 * 10**9),
    "trace": ("render a.png --path x.csv", "x.csv", b"time_s,found,left_x\n", 4 * 10**9),
    "profile": ("track a.png --profile x.toml", "x.toml", b"version = 1\n", 4 * 10**9),
    "model file": ("render x.glb", "x.glb", b"glTF", 4 * 10**9),
    "model data": ("render x.gltf", "x.gltf", gltf(count=2 * 10**9), 0),
    "triangles": ("render x.gltf", "x.gltf", gltf(count=30_000, nodes=[{"mesh": 0}] * 2001), 0),
    "nodes": ("render x.gltf", "x.gltf", gltf(nodes=[{}] * 100_001), 0),
    "levels of nodes": ("render x.gltf", "x.gltf", gltf(nodes=CHAIN), 0),
    "textures": ("render x.gltf", "x.gltf", gltf(**TEXTURED), 0),
}


@pytest.mark.no_sanitizer
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_in_little_memory_and_time(oriel, limit):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    command, name, start, length = PAST_A_LIMIT[limit]
    (oriel.folder / "vast.png").write_bytes(png_header(30_000, 30_000))
    with (oriel.folder / name).open("wb") as file:
        file.write(start)
        file.truncate(max(length, len(start)))
    output = "out.csv" if command.startswith("track") else "out.png"
    assert "limit" in oriel.refuses(*command.split(), "-o", output, preexec_fn=cap)
