"""Whether a vehicle has room where it stands, and where to look for some."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.numerics import Floats, Rows
from physics.objects.group import WheelGroup
from physics.solver.clock import SimulationWarning
from physics.solver.probe import Depths
from physics.solver.wheel_row import place_hubs
from physics.tyre.settings import ContactKind

SEARCH_RADIUS = 100.0  # m
SEARCH_DEPTH = 10_000.0  # m
_FIRST_RING = 0.25  # m, and the least distance between rings
_RING_GROWTH = 1.12
_SPOKES = 24
_MOST_CLIMB = 0.5  # m by which the ground may be higher at another place
_MOST_GRADE = 0.3  # by which it may fall away, beyond that
_SNUG = 0.002  # m by which a tyre may be deeper than its load asks, and count as at rest
_TIGHT = 0.02  # m of overlap, from which there is no room
_HOPELESS = 0.3  # m of the hull's overlap
_HALVINGS = 9


class PlacementWarning(SimulationWarning):
    """A vehicle had no room where it was put."""


class Fit(NamedTuple):
    """Of a placed group."""

    has_room: bool
    supported: float  # share of its tyres that are on something
    is_final: bool  # lowering its tyres by their whole shape would not help


def depths_of(group: WheelGroup) -> Depths:
    body = group.body
    body._backend.static.build_tree()
    return body._backend.probe.depths(body._row, group._rigs.unseen_rows(body))


def _excess(depths: Depths, deflections: Floats) -> Floats:
    """m by which each wheel is deeper in something than it would rest."""
    excess: Floats = np.maximum(depths.treads - deflections, depths.wheels)
    return excess


def fit_of(group: WheelGroup) -> Fit:
    depths = depths_of(group)
    excess = _excess(depths, group._wheel_rows().tyre.state.contact.deflection).max()
    tyres = group._wheel_rows().tyre
    is_hanging = (
        tyres.enabled & (tyres.params.contact == ContactKind.SHAPE) & (depths.treads < -_TIGHT)
    )
    return Fit(
        has_room=bool(max(depths.hull, excess) < _TIGHT),
        supported=1.0 - float(np.mean(is_hanging)),
        is_final=bool(excess < _SNUG or depths.hull > _HOPELESS),
    )


def tyre_rises(group: WheelGroup, lowest: Floats, deflections: Floats) -> Floats:
    """The travel at which each whole tyre, lowered from above, comes to rest; at least `lowest`.

    A tyre that has no room half its radius above the highest of those is left where it is.
    """
    rows = group._wheel_rows()

    def is_blocked(travel: Floats) -> Floats:
        rows.suspension.state.travel = travel
        place_hubs(rows)
        return _excess(depths_of(group), deflections + 0.5 * _SNUG) > 0  # type: ignore[return-value]

    stride, is_odd = 0.5 * rows.tyre.params.radius, is_blocked(lowest)
    if not is_odd.any():
        return lowest
    highest = max(lowest.max(), 0.0) + stride
    clear = np.where(is_odd & np.logical_not(is_blocked(lowest * 0 + highest)), highest, lowest)
    while (goes_on := (clear - stride > lowest) & np.logical_not(is_blocked(clear - stride))).any():
        clear = clear - stride * goes_on
    blocked = np.maximum(clear - stride, lowest)
    for _ in range(_HALVINGS):
        middle = (clear + blocked) / 2
        stops = is_blocked(middle)
        clear, blocked = np.where(stops, clear, middle), np.where(stops, middle, blocked)
    return clear


def places_round(group: WheelGroup, position: Floats, heading: float) -> Iterator[Floats]:
    """On widening rings, less those that are plainly taken, or not on the level of `position`."""
    body = group.body
    rays, bodies = body._backend.rays, body._tables.bodies_in_use
    is_vehicle = bodies["kind"] == BodyKind.WHEELED
    unseen = group._rigs.unseen_rows(body) | set(is_vehicle.nonzero()[0].tolist())
    down = np.array([0, 0, -SEARCH_DEPTH])
    below = rays.cast(position[None] + (0, 0, 0.05), position[None] + down, unseen)
    floor = below.point[0, 2] if below.hit[0] else position[2]

    is_other = is_vehicle & ~bodies["is_ghost"]
    is_other[list(group._rigs.unseen_rows(body))] = False
    is_other &= np.abs(bodies["position"][:, 2] - floor) < 2 * body._state.box_half.z
    turns = heading + math.pi / 2 + np.arange(_SPOKES) * math.tau / _SPOKES
    spokes = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(_SPOKES)])
    radius = _FIRST_RING
    while radius < SEARCH_RADIUS:
        ring = position + spokes * radius + (0, 0, min(radius, _MOST_CLIMB))
        ring = ring[~_overlaps_in_plan(body._state, ring, heading, bodies[is_other])]
        if below.hit[0]:
            hits = rays.cast(ring, ring + down, unseen)
            is_level = hits.point[:, 2] > floor - _MOST_CLIMB - _MOST_GRADE * radius
            ring = ring[is_level & ~_is_in_a_body(group, ring, unseen)]
        yield from ring
        radius = max(radius + _FIRST_RING, radius * _RING_GROWTH)


def _is_in_a_body(group: WheelGroup, points: Floats, unseen: set[int]) -> NDArray[np.bool_]:
    above = group.body._backend.rays.cast(points, points + np.array([0, 0, SEARCH_DEPTH]), unseen)
    return above.is_back & (above.body_row > 0)


def _overlaps_in_plan(
    body: BodyState, places: Floats, heading: float, others: Rows[BodyState]
) -> NDArray[np.bool_]:
    """For each place, by the separating axes of the bodies' boxes, seen from above."""
    cos, sin = math.cos(heading), math.sin(heading)
    own_axes, own = np.array([[cos, sin], [-sin, cos]]), np.array(body.box_half[:2])
    axes, halves = others["axes"][:, :2, :2], others["box_half"][:, :2]
    centres = others["position"] + np.einsum("oi,oij->oj", others["box_centre"], others["axes"])
    apart = (places[:, :2] + np.array(body.box_centre[:2]) @ own_axes)[:, None] - centres[:, :2]
    turn = np.abs(axes @ own_axes.T)
    by_theirs = np.abs(np.einsum("oij,poj->poi", axes, apart)) < halves + turn @ own
    by_own = np.abs(apart @ own_axes.T) < own + np.einsum("oi,oij->oj", halves, turn)
    overlaps: NDArray[np.bool_] = (by_theirs & by_own).all(axis=2).any(axis=1)
    return overlaps
