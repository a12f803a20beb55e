"""Leaves out what a model holds only for showing it elsewhere."""

from collections.abc import Sequence

import numpy as np

from game.formats.files import warn
from game.formats.gltf import Primitive, Scene
from game.formats.names import marks_a_collider, names_a_stand_in, names_the_sky

_FLAT = 0.15  # a floor's height, at most, over its lesser width
_SUNK = 0.03  # how far a vehicle may be sunk in its floor, as a share of its height


def without_clutter(primitives: Sequence[Primitive]) -> list[Primitive]:
    """A vehicle, with z up, less stand-ins and the floor, plinth or shadow that it stands on."""
    shown = without_colliders(primitives)
    kept = [each for each in shown if not names_a_stand_in(each.names)] or shown
    lows = np.array([each.mesh.vertices.min(axis=0) for each in kept])
    highs = np.array([each.mesh.vertices.max(axis=0) for each in kept])
    sizes = highs - lows
    is_flat = sizes[:, 2] < _FLAT * sizes[:, :2].min(axis=1)
    if is_flat.all():
        return kept
    low, high = lows[~is_flat].min(axis=0), highs[~is_flat].max(axis=0)
    is_under = highs[:, 2] < low[2] + _SUNK * (high - low)[2]
    is_wide = (sizes[:, :2] > 0.7 * (high - low)[:2]).all(axis=1)
    return [
        each
        for each, is_floor in zip(kept, is_flat & is_under & is_wide, strict=True)
        if not is_floor
    ]


def without_colliders(primitives: Sequence[Primitive]) -> list[Primitive]:
    """Less the collision shapes that custom properties mark, unless there is nothing else."""
    return [each for each in primitives if not marks_a_collider(each.extras)] or list(primitives)


def without_sky(scene: Scene) -> list[Primitive]:
    """A level less its painted sky, which would be solid and would shade it all."""
    sizes = {each: np.ptp(each.mesh.vertices, axis=0).max() for each in scene.primitives}
    named = {each for each in sizes if names_the_sky((*each.names[:2], each.material.name))}
    level = max((size for each, size in sizes.items() if each not in named), default=np.inf)
    kept = [each for each, size in sizes.items() if not (each in named and size >= level)]
    if len(kept) < len(sizes):
        warn(f"{scene.path}: its sky is left out, as Skidpad draws its own.")
    return kept
