"""What the effects' nodes share: their place in the frame, and tables that shaders read."""

import enum

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    ClockObject,
    CullBinManager,
    GeomEnums,
    GeomNode,
    NodePath,
    OmniBoundingVolume,
    Texture,
    TransparencyAttrib,
)

from game.render.shadows import CASTERS


class Layer(enum.IntEnum):
    """Drawn in this order, after everything opaque."""

    MARKS = enum.auto()
    SCRATCHES = enum.auto()
    PARTICLES = enum.auto()


def blend_over(node: NodePath, layer: Layer) -> None:
    bins = CullBinManager.get_global_ptr()
    if bins.find_bin("effects") < 0:
        bins.add_bin("effects", CullBinManager.BT_fixed, 25)
    node.set_bin("effects", layer)
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    node.set_two_sided(True)
    node.hide(CASTERS)


def never_culled(node: GeomNode) -> GeomNode:
    """For geometry that its shader puts in place."""
    node.modify_geom(0).set_bounds(OmniBoundingVolume())
    node.set_bounds(OmniBoundingVolume())
    node.set_final(True)
    return node


def frame_count() -> int:
    return ClockObject.get_global_clock().get_frame_count()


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
