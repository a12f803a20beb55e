"""An imported vehicle's body and wheels, for shaders/model.frag."""

import functools
import math
from collections.abc import Sequence

import numpy as np
from panda3d.core import (
    BoundingSphere,
    CullFaceAttrib,
    GeomNode,
    RenderState,
    SamplerState,
    Texture,
    TextureAttrib,
)

from game.imports.gltf import Material, Primitive
from game.imports.model_file import ModelWheel
from game.imports.model_parts import ModelParts, deformable
from game.mesh import Floats, merged
from game.render.geometry import geom_node

_FINE_EDGE, _COARSE_EDGE = 0.09, 0.25  # in radii
_GLASS_ALPHA = 0.9  # what is clearer than this is drawn as dark glass


@functools.lru_cache(maxsize=8)
def model_body_node(parts: ModelParts) -> GeomNode:
    return _node("body", parts.body)


def nearest_wheel(parts: ModelParts, x: float, y: float) -> ModelWheel:
    return min(parts.wheels, key=lambda wheel: math.dist(wheel.hub[:2], (x, y)))


@functools.lru_cache(maxsize=64)
def model_wheel_node(
    parts: ModelParts, wheel: ModelWheel, radius: float, rim_radius: float, width: float, fine: bool
) -> GeomNode:
    """Stretched to the size that the physics has."""
    edge = radius * (_FINE_EDGE if fine else _COARSE_EDGE)
    node = _node(
        "tyre", deformable(parts.wheels[wheel], (radius, width / wheel.width), rim_radius, edge)
    )
    node.set_bounds(BoundingSphere((0, 0, 0), radius + width))  # room to bulge
    return node


def _node(name: str, primitives: Sequence[Primitive]) -> GeomNode:
    """A batch for each texture. The largest is first, as that is the one that gets scratched."""
    batches: dict[int, list[Primitive]] = {}
    for primitive in primitives:
        batches.setdefault(id(primitive.material.texture), []).append(primitive)
    node = GeomNode(name)
    for batch in sorted(batches.values(), key=lambda b: -sum(len(p.uvs) for p in b)):
        rows = np.vstack([_columns(primitive) for primitive in batch])
        mesh = merged(primitive.mesh for primitive in batch)
        geom = geom_node(name, mesh, tint=rows[:, :4], mapping=rows[:, 4:]).modify_geom(0)
        both_sides = CullFaceAttrib.make(CullFaceAttrib.M_cull_none)
        node.add_geom(
            geom, RenderState.make(TextureAttrib.make(_texture(batch[0].material)), both_sides)
        )
    return node


def _columns(primitive: Primitive) -> Floats:
    material = primitive.material
    is_glass = not material.is_opaque and material.colour[3] < _GLASS_ALPHA
    rows = np.empty((len(primitive.uvs), 8))
    rows[:, :3] = primitive.colours * (0.05 if is_glass else 1.0)
    rows[:, 3] = 0.0 if material.is_opaque or is_glass else 0.5
    rows[:, 4:6] = primitive.uvs
    rows[:, 6:] = (0.0, 0.03) if is_glass else (material.metal, material.roughness)
    return rows


@functools.lru_cache(maxsize=64)
def _texture(material: Material) -> Texture:
    pixels = np.full((1, 1, 4), 255, np.uint8) if material.texture is None else material.texture
    texture = Texture("model")
    height, width, _ = pixels.shape
    texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_ram_image(pixels[..., [2, 1, 0, 3]].tobytes())  # its top row first, as glTF's v is
    if material.is_blocky:  # mipmaps would mix a palette's colours
        texture.set_minfilter(SamplerState.FT_nearest)
        texture.set_magfilter(SamplerState.FT_nearest)
    else:
        texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    if material.is_clamped:
        texture.set_wrap_u(SamplerState.WM_clamp)
        texture.set_wrap_v(SamplerState.WM_clamp)
    return texture
