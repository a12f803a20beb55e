"""The level's static geometry, batched by look and by place."""

import functools
from collections import defaultdict
from dataclasses import replace

import numpy as np
from panda3d.core import (
    DynamicTextFont,
    LODNode,
    LPoint3,
    NodePath,
    SamplerState,
    TextFont,
    TextNode,
    TransparencyAttrib,
)

from game.level import Level
from game.level.parts import Lettering, Role, Surface
from game.mesh import Floats, Mesh, about_z, column, merged
from game.render.geometry import Order, draw_in_order, geom_node, linear, matrix
from game.render.looks import look_of
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS

BATCH_SIDE = 100.0  # m; a batch out of view is culled whole
TERRAIN_SIDE = 1000.0  # m; ground wider than this is taken to lie under the rest
LEGIBLE = 400.0  # heights of a text; farther off it is under two pixels, and is left out
WOOD_RANGES = 220.0, 450.0, 900.0  # m within which trees have branches, by the preset's level

_PLAIN_CONE = column([(0.5, -0.5), (0, 0.5)], 5)
_PLAIN_BALL = column([(0.25, -0.45), (0.52, -0.05), (0.36, 0.33), (0, 0.5)], 5)
_ORDERS = {
    Role.GROUND: Order.PAVING,
    Role.OBSTACLE: Order.OBSTACLES,
    Role.PAINT: Order.PAINT,
    Role.LINE: Order.PAINT,
    Role.LEAVES: Order.LEAVES,
}


def level_node(level: Level, preset: Preset) -> NodePath:
    root = NodePath("level")
    batches: dict[tuple[object, ...], list[Surface]] = defaultdict(list)
    for surface in level.surfaces:
        cell = (surface.mesh.vertices[0, :2] // BATCH_SIDE).tolist()
        batches[surface.look or surface.material, surface.role, *cell].append(surface)
    for surfaces in batches.values():
        is_wood = surfaces[0].role is Role.LEAVES
        (_wood_node if is_wood else surfaces_node)(surfaces, preset).reparent_to(root)
    for lettering in level.lettering:
        _lettering_node(lettering).reparent_to(root)
    return root


def surfaces_node(surfaces: list[Surface], preset: Preset) -> NodePath:
    """One batch of surfaces that share a look and a role."""
    name, role = surfaces[0].look or surfaces[0].material, surfaces[0].role
    look = look_of(name)
    mesh = merged(surface.mesh for surface in surfaces)
    colours = linear([(*(surface.colour or look.colour), 1) for surface in surfaces])
    tints = colours.repeat([len(surface.mesh.vertices) for surface in surfaces], axis=0)
    if role is Role.LINE:
        node = NodePath(geom_node(name, mesh, tint=tints, span=_spans(mesh)))
        node.set_shader(program("line", "line", preset.level))
        node.set_transparency(TransparencyAttrib.M_alpha)
    else:
        node = NodePath(geom_node(name, mesh, tint=tints))
        solid = "plain_surface" if look.is_plain else "surface"
        node.set_shader(program("surface", "leaves" if role is Role.LEAVES else solid, preset.level))
    look.apply_to(node)
    is_terrain = role is Role.GROUND and np.ptp(mesh.vertices) > TERRAIN_SIDE
    draw_in_order(node, Order.TERRAIN if is_terrain else _ORDERS[role])
    if role in (Role.GROUND, Role.PAINT, Role.LINE):
        node.hide(CASTERS)
    if role in (Role.PAINT, Role.LINE):
        node.set_depth_offset(1)
        node.set_depth_write(False)
    return node


def _spans(line: Mesh) -> Floats:
    """The `span` of shaders/line.vert."""
    edges = line.vertices.reshape(-1, 2, 3)
    spans = edges - edges.mean(axis=1, keepdims=True)
    return np.column_stack([spans.reshape(-1, 3), np.tile((-1.0, 1.0), len(edges))])


def _wood_node(crowns: list[Surface], preset: Preset) -> NodePath:
    """Crowns as they are, and from afar as plain shapes of the same size."""
    boxes = np.array([(each.mesh.vertices.min(0), each.mesh.vertices.max(0)) for each in crowns])
    middles, sizes = boxes.mean(axis=1), boxes[:, 1] - boxes[:, 0]
    plain = []
    for crown, middle, size in zip(crowns, middles, sizes, strict=True):
        shape = _PLAIN_CONE if size[0] < 0.7 * size[2] else _PLAIN_BALL
        mesh = Mesh(shape.vertices * size + middle, shape.normals, shape.triangles)
        plain.append(replace(crown, mesh=mesh))
    switch = LODNode("wood")
    switch.set_center(LPoint3(*middles.mean(axis=0)))
    switch.add_switch(WOOD_RANGES[preset.level], 0)
    switch.add_switch(1e6, WOOD_RANGES[preset.level])
    node = NodePath(switch)
    for surfaces in (crowns, plain):
        surfaces_node(surfaces, preset).reparent_to(node)
    return node


def _lettering_node(lettering: Lettering) -> NodePath:
    text = TextNode("lettering")
    text.set_font(_font())
    text.set_text(lettering.text)
    text.set_align(TextNode.A_center)
    holder = NodePath("lettering")
    glyphs = holder.attach_new_node(text.generate())
    if bounds := glyphs.get_tight_bounds():
        low, high = bounds
        scale = min(lettering.size[0] / (high.x - low.x), lettering.size[1] / (high.z - low.z))
        glyphs.set_scale(scale)
        glyphs.set_pos((low + high) * (-scale / 2))
    for page in glyphs.find_all_textures():  # its border would show as a box round a letter
        page.set_wrap_u(SamplerState.WM_clamp)
        page.set_wrap_v(SamplerState.WM_clamp)
    holder.set_mat(matrix(about_z(lettering.heading - np.pi / 2), lettering.position))
    holder.set_shader(program("lettering", "lettering"))
    holder.set_shader_input("ink", lettering.colour)
    holder.set_depth_offset(1)
    holder.set_depth_write(False)
    holder.hide(CASTERS)
    legible = LODNode("legible")
    legible.add_switch(LEGIBLE * lettering.size[1], 0)
    legible.set_center(LPoint3(*lettering.position))
    holder.reparent_to(node := NodePath(legible))
    return node


@functools.cache
def _font() -> TextFont:
    font = TextNode.get_default_font().make_copy()
    if isinstance(font, DynamicTextFont):
        font.clear()
        font.set_pixels_per_unit(96)
        font.set_page_size(1024, 512)
        font.set_texture_margin(6)
        font.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return font
