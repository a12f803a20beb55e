"""Imported models, for shaders/include/model.glsl: a level's, and a vehicle's body and wheels."""

import functools
import math
import weakref
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from panda3d.core import (
    BoundingSphere,
    GeomNode,
    NodePath,
    RenderState,
    SamplerState,
    Texture,
    TextureAttrib,
    TransparencyAttrib,
)

from game.formats.gltf import Primitive
from game.formats.gltf.materials import Picture, Wrap
from game.formats.mesh import Floats, merged
from game.imports.model_file import ModelWheel
from game.imports.model_parts import ModelParts, deformable
from game.render.detail import Detail
from game.render.geometry import Order, draw_in_order, geom_node
from game.render.lamps import plain_lenses, vehicle_lenses
from game.render.shadows import CASTER_TAG, CASTERS
from game.render.textures import byte_texture

_EDGES = {Detail.FINE: 0.09, Detail.COARSE: 0.25, Detail.PLAIN: 0.6}  # of a tyre, in radii
_FAINTEST = 0.01  # alpha
_WRAPS: dict[Wrap, Any] = {
    Wrap.REPEAT: SamplerState.WM_repeat,
    Wrap.MIRROR: SamplerState.WM_mirror,
    Wrap.CLAMP: SamplerState.WM_clamp,
}
_WHITE = Picture(np.full((1, 1, 4), 255, np.uint8))
_textures: weakref.WeakKeyDictionary[Picture, Texture] = weakref.WeakKeyDictionary()


@functools.lru_cache(maxsize=8)
def model_body_node(parts: ModelParts, anisotropy: int) -> NodePath:
    return model_node("body", parts.body, anisotropy, vehicle_lenses(parts.body))


def nearest_wheel(parts: ModelParts, x: float, y: float) -> ModelWheel:
    return min(parts.wheels, key=lambda wheel: math.dist(wheel.hub[:2], (x, y)))


@functools.lru_cache(maxsize=128)
def model_wheel_node(
    parts: ModelParts,
    wheel: ModelWheel,
    size: tuple[float, float, float],
    anisotropy: int,
    detail: Detail,
) -> NodePath:
    radius, _, width = size
    node = model_node("tyre", model_wheel_parts(parts, wheel, size, detail), anisotropy)
    for child in node.children:
        child.node().set_bounds(BoundingSphere((0, 0, 0), radius + width))  # room to bulge
    return node


@functools.lru_cache(maxsize=3)
def model_wheel_parts(
    parts: ModelParts, wheel: ModelWheel, size: tuple[float, float, float], detail: Detail
) -> list[Primitive]:
    """Stretched to the radius, rim radius and width that the physics has."""
    radius, rim_radius, width = size
    stretch, edge = (radius, width / wheel.width), radius * _EDGES[detail]
    return deformable(parts.wheels[wheel], stretch, rim_radius, edge)


def model_node(
    name: str, primitives: Sequence[Primitive], anisotropy: int, lenses: Sequence[Floats] = ()
) -> NodePath:
    """What is solid, under that name, and what is seen through. The caller sets the shader."""
    node = NodePath("model")
    node.set_two_sided(True)
    lens_of = dict(zip(primitives, lenses or map(plain_lenses, primitives), strict=True))
    if solid := {p: p.material.cutoff for p in primitives if p.material.has_solid_parts}:
        child = node.attach_new_node(_batches(name, solid, lens_of, anisotropy))
        if any(solid.values()):
            child.set_tag(CASTER_TAG, "cutout")
    if clear := {p: -_FAINTEST for p in primitives if p.material.has_clear_parts}:
        child = node.attach_new_node(_batches("glass", clear, lens_of, anisotropy))
        child.set_transparency(TransparencyAttrib.M_alpha)
        child.set_depth_write(False)
        child.hide(CASTERS)
        draw_in_order(child, Order.GLASS)
    return node


def _batches(
    name: str, cutoffs: dict[Primitive, float], lenses: dict[Primitive, Floats], anisotropy: int
) -> GeomNode:
    """One for each texture. The largest is first, as that is the one that gets scratched."""
    batches: dict[Picture, list[Primitive]] = defaultdict(list)
    for primitive in cutoffs:
        batches[primitive.material.texture or _WHITE].append(primitive)
    node = GeomNode(name)
    for picture in sorted(batches, key=lambda each: -sum(len(p.uvs) for p in batches[each])):
        rows = np.vstack([_columns(p, lenses[p], cutoffs[p]) for p in batches[picture]])
        columns = dict(zip(("tint", "mapping", "lens", "holes"), np.hsplit(rows, 4), strict=True))
        geom = geom_node(name, merged(p.mesh for p in batches[picture]), **columns).modify_geom(0)
        node.add_geom(geom, RenderState.make(TextureAttrib.make(_texture(picture, anisotropy))))
    return node


def _columns(primitive: Primitive, lenses: Floats, cutoff: float) -> Floats:
    material, rows = primitive.material, np.zeros((len(primitive.uvs), 16))
    rows[:, :3], rows[:, 3] = primitive.colours, material.colour[3]
    rows[:, 4:6], rows[:, 6:8] = primitive.uvs, (material.metal, material.roughness)
    rows[:, 8:12], rows[:, 12] = lenses, cutoff
    return rows


def _texture(picture: Picture, anisotropy: int) -> Texture:
    if picture not in _textures:
        _textures[picture] = texture = byte_texture("model", picture.pixels)  # top first, as v is
        texture.set_wrap_u(_WRAPS[picture.wraps[0]])
        texture.set_wrap_v(_WRAPS[picture.wraps[1]])
        if picture.is_blocky:
            texture.set_magfilter(SamplerState.FT_nearest)
        if not picture.has_mipmaps:
            texture.set_minfilter(texture.get_magfilter())
    is_smooth = picture.has_mipmaps and not picture.is_blocky
    _textures[picture].set_anisotropic_degree(anisotropy if is_smooth else 1)
    return _textures[picture]
