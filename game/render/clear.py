"""Draws a mesh so that what is behind it shows."""

from panda3d.core import NodePath, TransparencyAttrib

from game.formats.mesh import Floats
from game.render.geometry import Order, draw_in_order
from game.render.programs import program
from game.render.shadows import CASTERS

_PRIORITY = 2  # over the shaders of the nodes below it


def make_clear(node: NodePath, colour: Floats, opacity: float) -> None:
    """`colour` is linear, and `opacity` is that of a surface seen face-on. It casts no shadow."""
    node.set_shader(program("clear", "clear"), _PRIORITY)
    node.set_shader_input("clear_colour", (*colour.tolist(), opacity))
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    node.hide(CASTERS)
    draw_in_order(node, Order.GLASS)
