"""What the effects' nodes share: their place in the frame."""

import enum

from panda3d.core import (
    CullBinManager,
    NodePath,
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
