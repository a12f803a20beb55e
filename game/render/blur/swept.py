"""The solid that a rim or an imported wheel sweeps, and its look for include/swept.glsl.

Spokes are triangles, which no shader can smear. At speed this solid is drawn in their place.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import BoundingSphere, GeomNode, Texture

from game.formats.body_style import Finished, Wheels
from game.formats.gltf import Primitive
from game.formats.mesh import Floats, Mesh, merged, turned
from game.imports.model_file import ModelWheel
from game.imports.model_parts import ModelParts
from game.render.blur.unwrapping import COLUMNS, Unwrapped, unwrap
from game.render.detail import Detail
from game.render.geometry import geom_node, linear
from game.render.model_meshes import model_wheel_parts
from game.render.smearing import smear_layers, smear_texture
from game.render.store import Arrays, stored
from game.render.wheel_meshes import rim_parts

_SEGMENTS = {Detail.FINE: 72, Detail.COARSE: 32, Detail.PLAIN: 16}
_OUTLINE_ERRORS = {Detail.FINE: 0.002, Detail.COARSE: 0.015, Detail.PLAIN: 0.06}  # in radii
_MOST_ROWS_APART = {Detail.FINE: 6, Detail.COARSE: 16, Detail.PLAIN: 64}  # so that it can dent
_SHADING_DEPTH = 0.6  # in radii: a hollow this deep gets half the light
_COLOUR, _PAINT, _METAL, _ROUGHNESS = slice(0, 3), 3, 4, 5  # the columns of a look


class Swept(NamedTuple):
    nodes: dict[Detail, GeomNode]
    look: Texture


@functools.lru_cache(maxsize=32)
def swept_rim(style: Wheels, radius: float, width: float, left: bool) -> Swept:
    return _swept(*_rim_outline_and_look(style, radius, width, left))


@stored
def _rim_outline_and_look(style: Wheels, radius: float, width: float, left: bool) -> Arrays:
    parts = rim_parts(style, radius, width, left, Detail.FINE)
    mesh = merged(part.mesh for part in parts)
    seen = unwrap(mesh)
    return seen.outline, _look(mesh, seen, _finishes(parts)[seen.triangles])


@functools.lru_cache(maxsize=32)
def swept_model(model: ModelParts, wheel: ModelWheel, size: tuple[float, float, float]) -> Swept:
    parts = model_wheel_parts(model, wheel, size, Detail.FINE)
    parts = [part for part in parts if part.material.has_solid_parts] or parts
    mesh = merged(part.mesh for part in parts)
    seen = unwrap(mesh)
    return _swept(seen.outline, _look(mesh, seen, _materials(parts, mesh, seen)))


def _finishes(parts: Sequence[Finished]) -> Floats:
    """A look for each triangle."""
    looks = np.array([(*linear(p.finish.value[:3]), *p.finish.value[3:6]) for p in parts])
    looks[:, _COLOUR] *= 1 - looks[:, _PAINT, None]
    return looks.repeat([len(part.mesh.triangles) for part in parts], axis=0)


def _materials(parts: Sequence[Primitive], mesh: Mesh, seen: Unwrapped) -> Floats:
    """A look for each place."""
    uvs = _at_places(np.vstack([part.uvs for part in parts]), mesh, seen)
    looks = np.zeros((*seen.triangles.shape, 6))
    looks[..., _COLOUR] = _at_places(np.vstack([part.colours for part in parts]), mesh, seen)
    ends = np.cumsum([len(part.mesh.triangles) for part in parts])
    owners = np.searchsorted(ends, seen.triangles, side="right")
    for number, part in enumerate(parts):
        own, material = owners == number, part.material
        looks[own, _COLOUR] *= material.sample(uvs[own])
        looks[own, _METAL:] = material.metal, material.roughness
    return looks


def _at_places(values: Floats, mesh: Mesh, seen: Unwrapped) -> Floats:
    """Interpolates what each vertex has."""
    return np.asarray((values[mesh.triangles[seen.triangles]] * seen.weights[..., None]).sum(-2))


def _swept(outline: Floats, look: NDArray[np.float32]) -> Swept:
    radius = float(outline[:, 0].max())
    nodes = {detail: _node(outline, radius, detail) for detail in Detail}
    return Swept(nodes, smear_texture("swept", look))


def _look(mesh: Mesh, seen: Unwrapped, looks: Floats) -> NDArray[np.float32]:
    """The layers of the solid's texture."""
    radius = float(seen.outline[:, 0].max())
    looks[..., :_METAL] /= 1 + seen.depths[..., None] / (_SHADING_DEPTH * radius)
    looks[np.isinf(seen.depths), _METAL:] = 0, 1
    x, y, z = _at_places(mesh.normals, mesh, seen).transpose(2, 0, 1)
    angles = (np.arange(COLUMNS) + 0.5) * 2 * np.pi / COLUMNS
    normals = np.stack([x * np.sin(angles) + z * np.cos(angles), y], axis=-1)
    is_inside_out = (normals * seen.directions[:, None]).sum(axis=-1) < 0
    normals[is_inside_out] *= -1
    # The bright parts of a blur are what is seen, so they decide its finish and its normal.
    weights = _weight(looks)[..., None]
    finishes = np.concatenate([looks[..., _METAL:], normals], axis=-1) * weights
    return smear_layers(np.stack([looks[..., :_METAL], finishes]))


def _weight(looks: Floats) -> Floats:
    """The twin of `weight` in the shader."""
    return np.asarray(0.02 + 0.3 * looks[..., :_METAL].sum(axis=-1))


def _node(outline: Floats, radius: float, detail: Detail) -> GeomNode:
    error, apart = _OUTLINE_ERRORS[detail] * radius, _MOST_ROWS_APART[detail]
    rows = np.array([*_kept_rows(outline, 0, len(outline) - 1, error, apart), len(outline) - 1])
    mesh, places = turned(outline[rows], _SEGMENTS[detail]), np.zeros((len(rows), 4))
    places[:, 0] = (rows + 0.5) / len(outline)
    node = geom_node("swept", mesh, row=np.tile(places, (_SEGMENTS[detail], 1)))
    node.set_bounds(BoundingSphere((0, 0, 0), radius + 2 * abs(outline[:, 1]).max()))
    return node


def _kept_rows(outline: Floats, first: int, last: int, error: float, apart: int) -> list[int]:
    """Douglas and Peucker's simplification, without the last row."""
    chord = np.linspace(outline[first], outline[last], last - first + 1)
    errors = np.linalg.norm(outline[first : last + 1] - chord, axis=1)
    if errors.max() <= error and last - first <= apart:
        return [first]
    split = first + int(errors.argmax()) if errors.max() > error else (first + last) // 2
    halves = (first, split), (split, last)
    return [row for half in halves for row in _kept_rows(outline, *half, error, apart)]
