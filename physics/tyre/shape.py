"""The tyre's shape: a cylinder with a crowned tread and rounded shoulders.

It is a row of thin ellipsoids along the axle, its slices, which get smaller towards the shoulders.
Space is stretched along the axle until they are spheres. The crown has a ridge, so a plane meets
the middle slice until the wheel leans by 7 degrees: up to there, the tyre law's own overturning
moment stands for the load's move across the tread. By 11 degrees the contact is at the shoulder.
"""

from typing import NamedTuple

from physics.numerics import Vec3, dot, kernel
from physics.tyre.records import TyreParams

SIDEWALL_RADIUS = 0.9  # of the tyre's: within it, the side of the tyre is rigid
_SHOULDER = 0.35  # of the half-width
_RIDGE_SLOPE, _EDGE_SLOPE = 0.12, 0.2  # of the crown


class Tread(NamedTuple):
    """A tyre where it will be at the end of the substep, in the world frame."""

    hub: Vec3
    axle: Vec3  # unit
    up: Vec3  # unit, the vehicle's
    radius: float  # m
    stretch: float  # a slice's diameter over its width
    envelopment: float  # share of its radial stiffness that it loses on a thin bar


@kernel
def shoulder_width(width: float) -> float:
    return 0.5 * _SHOULDER * width


@kernel
def tread_of(params: TyreParams, hub: Vec3, axle: Vec3, up: Vec3) -> Tread:
    stretch = params.radius / shoulder_width(params.width)
    return Tread(hub, axle, up, params.radius, stretch, params.envelopment)


@kernel
def stretched(vector: Vec3, tyre: Tread) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (tyre.stretch - 1.0))


@kernel
def shrunk(vector: Vec3, tyre: Tread) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (1.0 / tyre.stretch - 1.0))


@kernel
def last_slice(tyre: Tread) -> float:
    """Stretched metres from the hub to the outermost slice."""
    return tyre.radius * (1.0 / _SHOULDER - 1.0)


@kernel
def crown_slope(tyre: Tread, offset: float) -> float:
    """How fast the slices shrink, at that many stretched metres from the hub."""
    share = abs(offset) / last_slice(tyre)
    return (_RIDGE_SLOPE + (_EDGE_SLOPE - _RIDGE_SLOPE) * share) / tyre.stretch


@kernel
def leans_past_ridge(normal: Vec3, tyre: Tread) -> bool:
    """For a unit normal in stretched space."""
    return abs(dot(normal, tyre.axle)) * tyre.stretch > _RIDGE_SLOPE


@kernel
def slice_radius(tyre: Tread, offset: float) -> float:
    return tyre.radius - abs(offset) * crown_slope(tyre, 0.5 * offset)
