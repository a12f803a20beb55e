"""A level's or a prop's surfaces, batched by how they are drawn."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from panda3d.core import ColorWriteAttrib, NodePath, TransparencyAttrib

from game.formats.mesh import Floats, Mesh, merged
from game.level.model import has_own_colour
from game.level.parts import Role, Surface
from game.render.blending import Blend
from game.render.geometry import Order, draw_in_order, geom_node, linear
from game.render.looks import FALLBACK, Look
from game.render.model_meshes import model_node
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS
from game.render.water import water_node

TERRAIN_SIDE = 1000.0  # m; ground wider than this is taken to lie under the rest

_ORDERS = {
    Role.GROUND: Order.PAVING,
    Role.BLENDED: Order.BLENDED,
    Role.OBSTACLE: Order.OBSTACLES,
    Role.PAINT: Order.PAINT,
    Role.LINE: Order.PAINT,
    Role.LEAVES: Order.LEAVES,
}


def surfaces_node(surfaces: Sequence[Surface], looks: Sequence[Look], preset: Preset) -> NodePath:
    """Each surface in its look, unless it has a model's texture."""
    batches: dict[tuple[Role, Look, bool, bool], list[Surface]] = defaultdict(list)
    for surface, look in zip(surfaces, looks, strict=True):
        is_textured = _keeps_its_material(surface)
        if is_textured:
            look = replace(FALLBACK, is_soil=look.is_soil, water_depth=look.water_depth)
        is_double_sided = bool(surface.source and surface.source.material.is_double_sided)
        batches[surface.role, look, is_textured, is_double_sided].append(surface)
    root = NodePath("surfaces")
    for (role, look, is_textured, is_double_sided), batch in batches.items():
        node = (_textured if is_textured else _looked)(batch, look, preset)
        node.reparent_to(root)
        if is_double_sided:
            node.set_two_sided(True)
        is_terrain = role is Role.GROUND and not all(map(is_paving, batch))
        draw_in_order(node, Order.TERRAIN if is_terrain else _ORDERS[role])
        if role not in (Role.OBSTACLE, Role.LEAVES):
            node.hide(CASTERS)
        if _ORDERS[role] is Order.PAINT:
            node.set_depth_offset(1)
            node.set_depth_write(False)
        if look.is_soil and batch[0].solid:
            draw_in_order(node, Order.SOIL)
            _soil_lid(merged(each.mesh for each in batch)).reparent_to(root)
        if look.water_depth and batch[0].solid:
            bed = merged(each.mesh for each in batch)
            water_node(bed, look.water_depth, preset).reparent_to(root)
    return root


def _soil_lid(soil: Mesh) -> NodePath:
    """Depth alone, at the soil's surface, so that ground under it does not show in its ruts."""
    node = NodePath(geom_node("lid", soil))
    node.set_shader(program("depth", "depth"))
    node.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
    node.hide(CASTERS)
    draw_in_order(node, Order.SOIL_LIDS)
    return node


def is_paving(surface: Surface) -> bool:
    return surface.role is Role.GROUND and float(np.ptp(surface.mesh.vertices)) <= TERRAIN_SIDE


def blend_node(blend: Blend, preset: Preset) -> NodePath:
    root = NodePath("blended")
    root.hide(CASTERS)
    for layer in blend.layers():
        tints = np.tile(linear((*layer.look.colour, 1)), (len(layer.cover), 1))
        tints[:, 3] = layer.cover
        node = root.attach_new_node(geom_node("layer", layer.mesh, tint=tints))
        whole = "fringe" if layer.is_fringe else _fragment(replace(layer.look, is_soil=False))
        node.set_shader(program("surface", "soil" if layer.has_ruts else whole, preset.level))
        layer.look.apply_to(node)
        draw_in_order(node, Order.FRINGES if layer.is_fringe else Order.BLENDED)
        if layer.is_fringe:
            node.set_transparency(TransparencyAttrib.M_alpha)
            node.set_depth_offset(1)
            node.set_depth_write(False)
    for look, shares in zip(blend.looks, blend.shares.T, strict=True):
        if look.water_depth:
            water_node(blend.mesh, look.water_depth, preset, shares).reparent_to(root)
    return root


def _fragment(look: Look) -> str:
    return "soil" if look.is_soil else "plain_surface" if look.is_plain else "surface"


def _keeps_its_material(surface: Surface) -> bool:
    """Whether it is part of a model, with more to show than colours."""
    if not surface.source:
        return False
    material = surface.source.material
    return bool(material.texture or material.cutoff or material.glow.any())


def _textured(surfaces: list[Surface], look: Look, preset: Preset) -> NodePath:
    primitives = [replace(each.source, mesh=each.mesh) for each in surfaces if each.source]
    node = model_node("textured", primitives, preset.anisotropy)
    node.set_shader(program("model", "soil_model" if look.is_soil else "level_model", preset.level))
    node.set_shader_input("lamps", (0.0, 0.0, 0.0, 0.0))
    return node


def _looked(surfaces: list[Surface], look: Look, preset: Preset) -> NodePath:
    role, mesh = surfaces[0].role, merged(surface.mesh for surface in surfaces)
    name, tints = surfaces[0].look or surfaces[0].material, _tints(surfaces, look)
    if role is Role.LINE:
        node = NodePath(geom_node(name, mesh, tint=tints, span=_spans(mesh)))
        node.set_shader(program("line", "line", preset.level))
        node.set_transparency(TransparencyAttrib.M_alpha)
    else:
        node = NodePath(geom_node(name, mesh, tint=tints))
        fragment = "leaves" if role is Role.LEAVES else _fragment(look)
        node.set_shader(program("surface", fragment, preset.level))
    look.apply_to(node)
    return node


def _tints(surfaces: list[Surface], look: Look) -> Floats:
    counts = [len(surface.mesh.vertices) for surface in surfaces]
    tints = linear([(*(each.colour or look.colour), 1) for each in surfaces]).repeat(counts, axis=0)
    for surface, end in zip(surfaces, np.cumsum(counts), strict=True):
        if surface.source and has_own_colour(surface.source):
            tints[end - len(surface.mesh.vertices) : end, :3] = surface.source.colours
    return tints


def _spans(line: Mesh) -> Floats:
    """The `span` of shaders/line.vert."""
    edges = line.vertices.reshape(-1, 2, 3)
    spans = edges - edges.mean(axis=1, keepdims=True)
    return np.column_stack([spans.reshape(-1, 3), np.tile((-1.0, 1.0), len(edges))])
