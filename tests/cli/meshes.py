"""Small glTF files that are made of coloured cards, all of which face +z."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

type Json = dict[str, Any]


def card(centre: Sequence[float], size: Sequence[float], colour: Sequence[float], **more: Any) -> Json:
    """A node for `write_figure`."""
    return {"translation": list(centre), "scale": [*size, 1], "colour": [*colour, 1], **more}


def lamp(number: int, place: Sequence[float]) -> Json:
    return {"translation": list(place), "extensions": {"KHR_lights_punctual": {"light": number}}}


def write_figure(path: Path, nodes: Sequence[Json], lights: Sequence[Json] = ()) -> None:
    """Without lights the cards show their colours exactly."""
    corners = np.array([[-0.5, 0.5, 0], [-0.5, -0.5, 0], [0.5, 0.5, 0], [0.5, -0.5, 0]], "<f4").tobytes()
    shading = {} if lights else {"extensions": {"KHR_materials_unlit": {}}}
    written, materials = [dict(node) for node in nodes], []
    for node in written:
        if colour := node.pop("colour", None):
            node["mesh"] = len(materials)
            materials.append(
                {"pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": 0}} | shading
            )
    primitive = {"attributes": {"POSITION": 0}, "mode": 5}
    gltf = {
        "asset": {"version": "2.0"},
        "extensions": {"KHR_lights_punctual": {"lights": list(lights)}},
        "nodes": written,
        "meshes": [{"primitives": [primitive | {"material": i}]} for i in range(len(materials))],
        "materials": materials,
        "buffers": [{"uri": "data:;base64," + base64.b64encode(corners).decode(), "byteLength": 48}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    }
    path.write_text(json.dumps(gltf))


# A grey wall. A red spot makes a pool of radius 0.4 on its left, and a blue bulb hangs before its right.
SPOT = {"innerConeAngle": 0.3, "outerConeAngle": float(np.arctan(0.4))}
SPOTLIT = (
    [card((0, 0, 0), (2, 2), (0.5, 0.5, 0.5)), lamp(0, (-0.5, 0, 1)), lamp(1, (0.5, 0, 0.5))],
    [
        {"type": "spot", "color": [1, 0, 0], "intensity": 4000, "spot": SPOT},
        {"type": "point", "color": [0, 0, 1], "intensity": 800},
    ],
)
