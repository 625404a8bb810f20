"""Converts MediaPipe's face detector and face mesh from TensorFlow Lite to ONNX.

It handles just the operators that those two models use. TensorFlow Lite keeps pictures as NHWC and ONNX
as NCHW, so every tensor of four axes is transposed here, the models' inputs included.
"""

import argparse
import json
import re
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from flatbuffers import flexbuffers, number_types  # type: ignore[import-untyped]
from flatbuffers.table import Table  # type: ignore[import-untyped]
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

# For each file that is written: its source, and the outputs that are kept under new names. MediaPipe's left
# eye is the one on the left of the picture, which is the person's right.
MODELS = {
    "face_detector.onnx": ("face_detection_short_range", {"boxes": "regressors", "scores": "classificators"}),
    "face_mesh.onnx": (
        "face_landmark_with_attention",
        {
            "mesh": "output_mesh_identity",
            "right_eye": "output_left_eye",
            "left_eye": "output_right_eye",
            "right_iris": "output_left_iris",
            "left_iris": "output_right_iris",
            "presence": "conv_faceflag",
        },
    ),
}

NOTICE = """\
These models are from MediaPipe Face Mesh, copyright Google LLC, under the Apache License, Version 2.0:
https://www.apache.org/licenses/LICENSE-2.0
Oriel's build converted them from TensorFlow Lite to ONNX and left out the branch that refines the lips.
"""


class Record:
    """A FlatBuffers table. Its fields go by their places in TensorFlow Lite's schema.fbs."""

    def __init__(self, data: bytes, position: int) -> None:
        self.table = Table(data, position)

    def offset(self, field: int) -> int:
        return int(self.table.Offset(4 + 2 * field))

    def byte(self, field: int) -> int:
        return int(self.table.GetSlot(4 + 2 * field, 0, number_types.Int8Flags))

    def integer(self, field: int) -> int:
        return int(self.table.GetSlot(4 + 2 * field, 0, number_types.Int32Flags))

    def blob(self, field: int) -> bytes:
        return bytes(self.table.String(self.table.Pos + self.offset(field))) if self.offset(field) else b""

    def integers(self, field: int) -> list[int]:
        return [int(n) for n in self.table.GetVectorAsNumpy(number_types.Int32Flags, self.offset(field))]

    def record(self, field: int) -> "Record":
        return Record(self.table.Bytes, self.table.Indirect(self.table.Pos + self.offset(field)))

    def records(self, field: int) -> list["Record"]:
        first, count = self.table.Vector(self.offset(field)), self.table.VectorLen(self.offset(field))
        return [Record(self.table.Bytes, self.table.Indirect(first + 4 * i)) for i in range(count)]


class Converter:
    """Builds the ONNX graph backwards from the outputs, so that what they do not need is left out."""

    def __init__(self, data: bytes) -> None:
        model = Record(data, int.from_bytes(data[:4], "little"))
        graph = model.records(2)[0]
        self.kinds = [code.blob(1).decode() or code.byte(0) for code in model.records(1)]
        self.buffers = model.records(4)
        self.tensors = graph.records(0)
        self.input = graph.integers(1)[0]
        self.outputs = {self.tensors[i].blob(3).decode(): i for i in graph.integers(2)}
        self.makers = {operator.integers(2)[0]: operator for operator in graph.records(3)}
        self.names = {self.input: "picture"}
        self.nodes: list[onnx.NodeProto] = []

    def shape(self, tensor: int) -> list[int]:
        return self.tensors[tensor].integers(0)

    def weights(self, tensor: int) -> NDArray[Any]:
        if tensor in self.makers:  # DEQUANTIZE, from half precision.
            return self.weights(self.makers[tensor].integers(1)[0]).astype(np.float32)
        kind = ("<f4", "<f2", "<i4")[self.tensors[tensor].byte(1)]
        data = self.buffers[self.tensors[tensor].integer(2)].blob(0)
        return np.frombuffer(data, kind).reshape(self.shape(tensor))

    def node(self, kind: str, *inputs: str | ArrayLike, **attributes: Any) -> str:
        """Adds a node and returns its output's name. Inputs are names or constants."""
        names = [given if isinstance(given, str) else self.constant(given) for given in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"t{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def constant(self, values: ArrayLike) -> str:
        array = np.asarray(values)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        return self.node("Constant", value=numpy_helper.from_array(array))

    def value(self, tensor: int) -> str:
        if tensor not in self.names:
            operator = self.makers[tensor]
            self.names[tensor] = LOWERINGS[self.kinds[operator.integer(0)]](self, operator)
        return self.names[tensor]

    def operands(self, operator: Record) -> list[str]:
        return [self.value(tensor) for tensor in operator.integers(1)]

    def in_source_order(self, tensor: int) -> str:
        name = self.value(tensor)
        return self.node("Transpose", name, perm=[0, 2, 3, 1]) if len(self.shape(tensor)) == 4 else name

    def model(self, outputs: dict[str, str]) -> onnx.ModelProto:
        def described(name: str, shape: list[int]) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

        kept = {name: self.outputs[source] for name, source in outputs.items()}
        for name, tensor in kept.items():
            result = self.in_source_order(tensor)
            self.nodes.append(helper.make_node("Identity", [result], [name]))
        _, height, width, channels = self.shape(self.input)
        picture = described("picture", [1, channels, height, width])
        results = [described(name, self.shape(tensor)) for name, tensor in kept.items()]
        graph = helper.make_graph(self.nodes, "face", [picture], results)
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def window(options: Record) -> dict[str, Any]:
    """The padding and strides that the options of convolutions and of pooling begin with."""
    return {
        "auto_pad": ("SAME_UPPER", "VALID")[options.byte(0)],
        "strides": [options.integer(i) for i in (2, 1)],
    }


def convolution(c: Converter, operator: Record, depthwise: bool = False) -> str:
    picture, kernel, bias = operator.integers(1)
    weights = c.weights(kernel).transpose((3, 0, 1, 2) if depthwise else (0, 3, 1, 2))
    groups = len(weights) if depthwise else 1
    return c.node(
        "Conv", c.value(picture), weights, c.weights(bias), group=groups, **window(operator.record(4))
    )


def max_pool(c: Converter, operator: Record) -> str:
    options = operator.record(4)
    size = [options.integer(4), options.integer(3)]
    return c.node("MaxPool", *c.operands(operator), kernel_shape=size, **window(options))


def prelu(c: Converter, operator: Record) -> str:
    picture, slopes = operator.integers(1)
    return c.node("PRelu", c.value(picture), c.weights(slopes).reshape(-1, 1, 1))


def pad(c: Converter, operator: Record) -> str:
    picture, margins = operator.integers(1)
    return c.node("Pad", c.value(picture), c.weights(margins)[[0, 3, 1, 2]].T.ravel())


def multiply(c: Converter, operator: Record) -> str:
    values, factors = operator.integers(1)
    return c.node("Mul", c.value(values), c.weights(factors))


def reshape(c: Converter, operator: Record) -> str:
    shape = c.shape(operator.integers(2)[0])
    result = c.node("Reshape", c.in_source_order(operator.integers(1)[0]), shape)
    return c.node("Transpose", result, perm=[0, 3, 1, 2]) if len(shape) == 4 else result


def landmarks_to_matrix(c: Converter, operator: Record) -> str:
    """The 4x4 matrix from a small grid to the box round some landmarks, turned to the line between two."""
    options = flexbuffers.Loads(operator.blob(5))
    grid = np.array([options["output_width"], options["output_height"]], float)
    scale = np.array([options["scale_x"], options["scale_y"]])
    points = c.node("MatMul", c.node("Reshape", *c.operands(operator), [-1, 3]), np.eye(3, 2))

    right, left = (c.node("Gather", points, [options[f"{end}_rotation_idx"]]) for end in ("right", "left"))
    across = c.node("LpNormalization", c.node("Sub", right, left))
    axes = c.node("Concat", across, c.node("MatMul", across, [[0.0, 1.0], [-1.0, 0.0]]), axis=0)
    subset = c.node("Gather", points, options["subset_idxs"])
    along_axes = c.node("MatMul", subset, c.node("Transpose", axes))
    least, most = (c.node(kind, along_axes, axes=[0]) for kind in ("ReduceMin", "ReduceMax"))

    centre = c.node("MatMul", c.node("Mean", least, most), axes)
    steps = c.node("Mul", c.node("Transpose", c.node("Mul", c.node("Sub", most, least), scale / grid)), axes)
    corner = c.node("Sub", centre, c.node("MatMul", [grid / 2], steps))
    columns = c.node("Concat", steps, np.zeros((1, 2)), corner, axis=0)
    return c.node("Concat", c.node("Transpose", columns), np.eye(4)[2:], axis=0)


def transformed(c: Converter, points: str | ArrayLike, matrix: str) -> str:
    rows = c.node("Add", c.node("MatMul", points, np.eye(2, 4)), np.eye(4)[3])
    return c.node(
        "MatMul", c.node("MatMul", rows, c.node("Transpose", c.node("Reshape", matrix, [4, 4]))), np.eye(4, 2)
    )


def sample(c: Converter, operator: Record) -> str:
    features, matrix = operator.integers(1)
    _, height, width, _ = c.shape(operator.integers(2)[0])
    centres = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1).reshape(-1, 2) + 0.5
    places = c.node("Reshape", transformed(c, centres, c.value(matrix)), [1, height, width, 2])
    grid = c.node("Sub", c.node("Mul", places, 2 / np.array(c.shape(features)[2:0:-1])), 1.0)
    return c.node("GridSample", c.value(features), grid, align_corners=0)


LOWERINGS: dict[int | str, Callable[[Converter, Record], str]] = {
    0: lambda c, operator: c.node("Add", *c.operands(operator)),
    2: lambda c, operator: c.node("Concat", *c.operands(operator), axis=operator.record(4).integer(0)),
    3: convolution,
    4: lambda c, operator: convolution(c, operator, depthwise=True),
    17: max_pool,
    18: multiply,
    19: lambda c, operator: c.node("Relu", *c.operands(operator)),
    22: reshape,
    34: pad,
    45: lambda c, operator: c.value(operator.integers(1)[0]),  # The one STRIDED_SLICE takes everything.
    54: prelu,
    "Landmarks2TransformMatrix": landmarks_to_matrix,
    "TransformTensorBilinear": sample,
    "TransformLandmarks": lambda c, operator: transformed(c, *c.operands(operator)),
}


def packed_files(package: Path) -> dict[str, bytes]:
    """The package keeps its models in one file, and their byte ranges in the script that loads it."""
    with tarfile.open(package) as archive:
        members = (
            archive.extractfile(f"package/face_mesh_solution_packed_assets{end}")
            for end in (".data", "_loader.js")
        )
        data, loader = (member.read() if member else b"" for member in members)
    entries = json.loads(re.findall(rb'"files": (\[.*?\])', loader)[0])
    return {Path(entry["filename"]).stem: data[entry["start"] : entry["end"]] for entry in entries}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="the .tgz of @mediapipe/face_mesh")
    parser.add_argument("folder", type=Path, help="where to write")
    args = parser.parse_args()

    files = packed_files(args.package)
    args.folder.mkdir(parents=True, exist_ok=True)
    for name, (source, outputs) in MODELS.items():
        model = Converter(files[source]).model(outputs)
        onnx.checker.check_model(model, full_check=True)
        onnx.save(model, args.folder / name)
    (args.folder / "face_models.txt").write_text(NOTICE, encoding="utf-8")


if __name__ == "__main__":
    main()
