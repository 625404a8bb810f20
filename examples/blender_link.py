"""Links Blender to Oriel's window over OSC. Open it in Blender's text editor and run it, beside:

    oriel view --osc 9000 --osc-out 9001

The camera "Oriel" then looks through a pane of glass at the origin, from wherever the viewer is. Add an
object called "Eye" and move it, and Oriel's window is drawn from there instead.
"""

import math
import socket
import struct
from contextlib import suppress

import bpy  # type: ignore[import-not-found]

ORIEL = ("127.0.0.1", 9000)
BLENDER = ("127.0.0.1", 9001)
SCREEN_WIDTH_M = 0.53
# An address and its type tags, each padded to four bytes. Three big-endian floats follow.
EYE = b"/oriel/eye\0\0,fff\0\0\0\0"


def look_from(x: float, y: float, z: float) -> None:
    """Oriel has +y up and the viewer at +z. Blender has +z up, and its front view is from -y."""
    scene = bpy.context.scene
    if "Oriel" not in scene.objects:
        scene.camera = bpy.data.objects.new("Oriel", bpy.data.cameras.new("Oriel"))
        scene.collection.objects.link(scene.camera)
    camera = scene.objects["Oriel"]
    camera.location = (x, -z, y)
    camera.rotation_euler = (math.pi / 2, 0, 0)
    # The lens is shifted, not turned, so that the frame's edges stay on the glass.
    lens = camera.data
    lens.sensor_fit = "HORIZONTAL"
    lens.lens = lens.sensor_width * z / SCREEN_WIDTH_M
    lens.shift_x, lens.shift_y = -x / SCREEN_WIDTH_M, -y / SCREEN_WIDTH_M


def exchange() -> float:
    """Returns the seconds until Blender is to call it again."""
    if eye := bpy.context.scene.objects.get("Eye"):
        x, y, z = eye.matrix_world.translation
        link.sendto(EYE + struct.pack(">3f", x, z, -y), ORIEL)
    newest = None
    with suppress(BlockingIOError, ConnectionError):
        while True:
            if (packet := link.recv(1024)).startswith(EYE) and len(packet) == len(EYE) + 12:
                newest = struct.unpack_from(">3f", packet, len(EYE))
    if newest:
        look_from(*newest)
    return 1 / 60


# A second run takes the place of the first.
if earlier := bpy.app.driver_namespace.pop("oriel_link", None):
    with suppress(ValueError):
        bpy.app.timers.unregister(earlier[0])
    earlier[1].close()
link = socket.socket(type=socket.SOCK_DGRAM)
link.bind(BLENDER)
link.setblocking(False)
bpy.app.driver_namespace["oriel_link"] = (exchange, link)
bpy.app.timers.register(exchange)
