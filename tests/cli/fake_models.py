"""Tiny ONNX files with the tensors of the real models, and a hub on loopback that serves them."""

import hashlib
import re
import sys
import threading
from collections.abc import Callable
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save

WEIGHTS = np.array([0.5, 0.3, 0.1], np.float32)
OFFSET = 5


def build(nodes: list, inputs: dict, outputs: list[str], constants: dict[str, np.ndarray]):
    graph = helper.make_graph(
        nodes,
        "fake",
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def depth_model(shape: tuple = ("batch", 3, "height", "width"), sign: int = 1):
    """Gives OFFSET plus the channels times WEIGHTS, so its output shows exactly what it was fed."""
    nodes = [
        helper.make_node("Mul", ["pixel_values", "weights"], ["weighted"]),
        helper.make_node("ReduceSum", ["weighted", "channels"], ["sum"], keepdims=0),
        helper.make_node("Add", ["sum", "offset"], ["predicted_depth"]),
        helper.make_node("Neg", ["sum"], ["confidence"]),
    ]
    constants = {
        "weights": sign * WEIGHTS.reshape(3, 1, 1),
        "channels": np.array([-3]),
        "offset": np.array(OFFSET, np.float32),
    }
    return build(nodes, {"pixel_values": shape}, ["confidence", "predicted_depth"], constants)


def lama_model(colour: tuple[int, int, int] | None = None):
    """Has LaMa's tensors. Paints holes in `colour`, or else with the picture turned half round."""
    nodes = [
        helper.make_node("Mul", ["image", "white"], ["known"]),
        helper.make_node("Slice", ["known", "last", "past_first", "axes", "last"], ["turned"]),
        helper.make_node("Cast", ["mask"], ["is_hole"], to=TensorProto.BOOL),
        helper.make_node("Where", ["is_hole", "paint" if colour else "turned", "known"], ["output"]),
    ]
    constants = {
        "white": np.array(255, np.float32),
        "paint": np.float32(colour or (0, 0, 0)).reshape(3, 1, 1),
    }
    constants |= {"last": np.array([-1, -1]), "past_first": np.array([-513, -513]), "axes": np.array([2, 3])}
    return build(nodes, {"image": ("n", 3, 512, 512), "mask": ("n", 1, 512, 512)}, ["output"], constants)


class Hub(ThreadingHTTPServer):
    """Like huggingface.co, states the hash on a redirect to a server that has an ETag of its own."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.files: dict[str, bytes] = {}
        self.downloads = 0
        self.status = 200
        self.faults: list[int] = []  # Statuses with which the next requests are refused.
        self.retry_after_s = 0
        self.resumes = True
        self.requests: list[tuple[str, str, Message]] = []  # The method, the path and the headers.
        self.is_mirror = False  # Serves the file itself, and states the hash only as the ETag of a HEAD.
        self.announce: Callable[[bytes], str] = lambda content: hashlib.sha256(content).hexdigest()
        self.midway: Callable[[], object] = lambda: True  # Whether to send the second half.
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class HubHandler(BaseHTTPRequestHandler):
    server: Hub

    def do_GET(self) -> None:
        hub, name = self.server, re.sub(r"/resolve/\w+", "", self.path.removeprefix("/files")[1:])
        hub.requests.append((self.command, self.path, self.headers))
        if hub.faults:
            self.answer(hub.faults.pop(0), {"Retry-After": hub.retry_after_s})
            return
        if hub.status != 200 or name not in hub.files:
            self.send_error(404 if hub.status == 200 else hub.status)
            return
        content = hub.files[name]
        if not hub.is_mirror and not self.path.startswith("/files"):
            self.answer(302, {"Location": f"/files/{name}", "X-Linked-Etag": f'"{hub.announce(content)}"'})
            return
        if self.command == "HEAD":
            self.answer(200, {"ETag": f'"{hub.announce(content) if hub.is_mirror else "f" * 64}"'})
            return
        hub.downloads += 1
        if hub.resumes and (asked := re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))):
            span = f"bytes {asked[1]}-{len(content) - 1}/{len(content)}"
            content = content[int(asked[1]) :]
            self.answer(206 if content else 416, {"Content-Length": len(content), "Content-Range": span})
        else:
            self.answer(200, {"Content-Length": len(content)})
        self.wfile.write(content[: len(content) // 2])
        if hub.midway():
            self.wfile.write(content[len(content) // 2 :])

    def do_HEAD(self) -> None:
        self.do_GET()

    def answer(self, status: int, headers: dict) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_) -> None:
        pass


if __name__ == "__main__":
    save(lama_model(), sys.argv[1])
