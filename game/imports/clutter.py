"""Finds what a vehicle's model holds besides the vehicle. It is in the vehicle's frame."""

from collections.abc import Sequence

import numpy as np

from game.imports.gltf import Primitive
from game.imports.names import names_a_stand_in

_FLAT = 0.15  # a floor's height, at most, over its lesser width
_SUNK = 0.03  # how far a vehicle may be sunk in its floor, as a share of its height


def without_clutter(primitives: Sequence[Primitive]) -> list[Primitive]:
    """Less stand-ins, and the floor, plinth or shadow that it is shown on."""
    kept = [each for each in primitives if not names_a_stand_in(each.names)] or list(primitives)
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
