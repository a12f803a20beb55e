"""Writes small glTF files. Their frame is y up and z forward."""

import base64
import json
import struct

import numpy as np

from game.formats.mesh import box, merged, turned

FROM_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
FROM_VEHICLE = np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]])
NAMES = ("Wheel_FL", "Wheel_FR", "Wheel_RL", "Wheel_RR")
HUBS = [(1.3, 0.75, 0.32), (1.3, -0.75, 0.32), (-1.2, 0.75, 0.32), (-1.2, -0.75, 0.32)]


class Gltf:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}}

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, values, kind="<f4", **more):
        values = np.asarray(values, kind).reshape(len(values), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": values.nbytes}
        self.data += values.tobytes() + b"\0" * (-values.nbytes % 4)
        accessor = {
            "bufferView": self.add("bufferViews", view),
            "componentType": {"<f4": 5126, "<u4": 5125, "<i2": 5122, "u1": 5121}[kind],
            "count": len(values),
            "type": {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}"),
        }
        return self.add("accessors", accessor | more)

    def mesh(self, mesh, material=None):
        primitive = {
            "attributes": {"POSITION": self.accessor(mesh.vertices)},
            "indices": self.accessor(mesh.triangles.ravel(), "<u4"),
        }
        if material:
            primitive["material"] = self.add("materials", material)
        return self.add("meshes", {"primitives": [primitive]})

    def node(self, **node):
        return self.add("nodes", node)

    def save(self, path, uri=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        buffer = {"byteLength": len(self.data)}
        if path.suffix.lower() == ".gltf":
            buffer["uri"] = uri or "data:;base64," + base64.b64encode(self.data).decode()
        content = json.dumps(self.json | {"buffers": [buffer]}).encode()
        if path.suffix.lower() == ".glb":
            content += b" " * (-len(content) % 4)
            content = struct.pack("<I4s", len(content), b"JSON") + content
            content += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
            content = struct.pack("<4sII", b"glTF", 2, 12 + len(content)) + content
        path.write_bytes(content)
        return path


def cylinder(radius=0.32, width=0.2, sides=12):
    half = width / 2
    return turned([(0, -half), (radius, -half), (radius, half), (0, half)], sides)


def car(names=NAMES, hubs=HUBS, matrix=FROM_VEHICLE, joined=False, extra=()):
    """4 m long and 1.4 m high, with one mesh for all its wheels, and a green body."""
    gltf = Gltf()
    body = merged([box((4, 1.2, 1.2), (0, 0, 0.8)), *extra])
    if joined:
        whole = merged([body, *(cylinder().moved(hub) for hub in hubs)])
        gltf.node(mesh=gltf.mesh(whole.transformed(matrix)))
        return gltf
    green = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0.6, 0, 1], "metallicFactor": 0}}
    gltf.node(name="Body", mesh=gltf.mesh(body.transformed(matrix), green))
    blue = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0.9, 1], "metallicFactor": 0}}
    wheel = gltf.mesh(cylinder().transformed(matrix), blue)
    for name, hub in zip(names, hubs, strict=True):
        gltf.node(name=name, mesh=wheel, translation=(matrix @ hub).tolist())
    return gltf


def slab(size=(60, 60, 1), centre=(0, 0, -0.5)):
    return box(size, centre).transformed(FROM_Z_UP)
