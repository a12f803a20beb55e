"""Hands arrays to Panda3D: meshes, transforms and uniforms."""

import enum
import functools
import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import (
    CullBinManager,
    Geom,
    GeomEnums,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    LMatrix4f,
    NodePath,
    OmniBoundingVolume,
    PTA_LVecBase4f,
    Texture,
)

from game.formats.mesh import Floats, Mesh, polygon


class Order(enum.IntEnum):
    """Opaque things are drawn roughly front to back, so that hidden pixels are never shaded."""

    VEHICLES = enum.auto()
    OBSTACLES = enum.auto()
    LEAVES = enum.auto()
    SOIL = enum.auto()
    SOIL_LIDS = enum.auto()
    PAVING = enum.auto()
    BLENDED = enum.auto()
    TERRAIN = enum.auto()
    FRINGES = enum.auto()
    PAINT = enum.auto()
    SKY = enum.auto()
    WATER = enum.auto()
    GLASS = enum.auto()


class Table:
    """Rows of vec4s, for a `samplerBuffer`."""

    def __init__(self, name: str, rows: int, vectors: int) -> None:
        self._shape = rows, 4 * vectors
        self.texture = Texture(name)
        self.texture.setup_buffer_texture(
            rows * vectors, Texture.T_float, Texture.F_rgba32, GeomEnums.UH_dynamic
        )
        self.modify()[:] = 0

    def __len__(self) -> int:
        return self._shape[0]

    def modify(self) -> NDArray[np.float32]:
        """What is written to the result before the next frame reaches the shader."""
        memory = memoryview(self.texture.modify_ram_image())  # type: ignore[arg-type]
        return np.frombuffer(memory, np.float32).reshape(self._shape)


def draw_in_order(node: NodePath, order: Order) -> None:
    bins = CullBinManager.get_global_ptr()
    if bins.find_bin("ordered") < 0:
        bins.add_bin("ordered", CullBinManager.BT_fixed, 15)
    node.set_bin("ordered", order)


def linear(colour: ArrayLike) -> Floats:
    """From sRGB."""
    return np.asarray(np.asarray(colour, float) ** 2.2)


def geom_node(name: str, mesh: Mesh, **attributes: ArrayLike) -> GeomNode:
    """Each attribute is a vec4 for every vertex, or one for all."""
    columns = [np.broadcast_to(value, (len(mesh.vertices), 4)) for value in attributes.values()]
    rows = np.hstack([mesh.vertices, mesh.normals, *columns], dtype=np.float32)
    data = GeomVertexData(name, _format(tuple(attributes)), Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(np.ascontiguousarray(rows))
    triangles = GeomTriangles(Geom.UH_static)
    triangles.set_index_type(Geom.NT_uint32)
    corners = np.ascontiguousarray(mesh.triangles, np.uint32)
    triangles.modify_vertices().modify_handle().copy_data_from(corners)
    geom = Geom(data)
    geom.add_primitive(triangles)
    node = GeomNode(name)
    node.add_geom(geom)
    return node


def never_culled(node: GeomNode) -> GeomNode:
    """For geometry that its shader puts in place."""
    node.modify_geom(0).set_bounds(OmniBoundingVolume())
    node.set_bounds(OmniBoundingVolume())
    node.set_final(True)
    return node


def screen_triangle(name: str) -> NodePath:
    """A triangle that covers clip space."""
    return NodePath(never_culled(geom_node(name, polygon([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)]))))


def matrix(rotation: Floats, position: ArrayLike = (0, 0, 0)) -> LMatrix4f:
    x, y, z = rotation.T.tolist()
    values = [*x, 0, *y, 0, *z, 0, *np.asarray(position).tolist(), 1]
    return LMatrix4f(*values)


def matrices(axes: Floats, positions: Floats) -> Iterator[LMatrix4f]:
    """Of (n, 3, 3) frames whose rows are their axes."""
    rows = np.zeros((len(axes), 4, 4))
    rows[:, :3, :3], rows[:, 3, :3], rows[:, 3, 3] = axes, positions, 1.0
    return itertools.starmap(LMatrix4f, rows.reshape(-1, 16).tolist())


def shared_uniform(node: NodePath, name: str, rows: int) -> NDArray[np.float32]:
    """Gives a node a `vec4[rows]` uniform. What is written to the result reaches the shader."""
    storage = PTA_LVecBase4f.empty_array(rows)
    node.set_shader_input(name, storage)
    shared = np.asarray(memoryview(storage))  # type: ignore[arg-type]
    shared[:] = 0
    return shared


@functools.cache
def _format(attributes: tuple[str, ...]) -> GeomVertexFormat:
    layout = GeomVertexArrayFormat()
    layout.add_column(InternalName.get_vertex(), 3, Geom.NT_float32, Geom.C_point)
    layout.add_column(InternalName.get_normal(), 3, Geom.NT_float32, Geom.C_normal)
    for name in attributes:
        layout.add_column(InternalName.make(name), 4, Geom.NT_float32, Geom.C_other, -1, 4)
    return GeomVertexFormat.register_format(GeomVertexFormat(layout))
