"""The surface of the water that stands on a material, at the depth that the tyres feel."""

import numpy as np
from panda3d.core import NodePath, TransparencyAttrib

from game.formats.mesh import Floats, Mesh
from game.render.geometry import Order, draw_in_order, geom_node
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS

_STEEPEST = 0.5  # the least upward part of a normal on which water stands
_SHORE = 20.0  # depths beyond its material within which water runs level to meet a bank


def water_node(bed: Mesh, depth: float, preset: Preset, shares: Floats | None = None) -> NodePath:
    """`shares` is how much of each vertex is of the wet material, where the bed is blended."""
    heights, cover = bed.vertices[:, 2], np.ones(len(bed.vertices))
    depths = depth * cover
    if shares is not None and (is_wet := shares > 0.5).any():
        from scipy.spatial import KDTree

        plan, shore = bed.vertices[:, :2], _SHORE * depth
        gaps, nearest = KDTree(plan[is_wet]).query(plan, distance_upper_bound=1.5 * shore)
        levels = np.append(heights[is_wet], np.inf)[nearest] + depth
        cover = np.maximum(shares, np.clip(3 - 2 * gaps / shore, 0, 1))
        depths = np.minimum(levels - heights, depth * cover)
    elif shares is not None:
        cover = shares
    surface = Mesh(bed.vertices + np.outer(depths, (0, 0, 1)), bed.normals, bed.triangles)
    is_shown = (cover > 0) & (bed.normals[:, 2] > _STEEPEST)
    mesh, used = surface.only(np.flatnonzero(is_shown[bed.triangles].any(axis=1)))
    node = NodePath(geom_node("water", mesh, tint=np.column_stack([depths] * 3 + [cover])[used]))
    node.set_shader(program("surface", "water", preset.level))
    node.set_shader_input("is_water", 1.0)  # for the map, which has a shader of its own
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    node.set_depth_offset(2)  # over the paint on its bed
    node.hide(CASTERS)
    draw_in_order(node, Order.WATER)
    return node
