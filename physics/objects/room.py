"""Whether a vehicle has room where it stands, and where to look for some."""

import math
from collections.abc import Iterator

import numpy as np

from physics.chassis.rigid_body import BodyKind
from physics.numerics import Floats
from physics.objects.group import WheelGroup
from physics.solver.clock import SimulationWarning
from physics.solver.probe import Depths
from physics.solver.wheel_row import place_hubs

SEARCH_RADIUS = 100.0  # m
_FIRST_RING = 0.25  # m, and the least distance between rings
_RING_GROWTH = 1.12
_SPOKES = 24
_MOST_CLIMB = 0.5  # m by which the ground may be higher at another place
_SNUG = 0.002  # m by which a tyre may be deeper than its load asks, and count as at rest
_TIGHT = 0.02  # m of overlap, from which there is no room
_HALVINGS = 9


class PlacementWarning(SimulationWarning):
    """A vehicle had no room where it was put."""


def depths_of(group: WheelGroup) -> Depths:
    body = group.body
    body._backend.static.build_tree()
    return body._backend.probe.depths(body._row, group._rigs.unseen_rows(body))


def _excess(depths: Depths, deflections: Floats) -> Floats:
    """m by which each wheel is deeper in something than it would rest."""
    excess: Floats = np.maximum(depths.treads - deflections, depths.wheels)
    return excess


def fit_of(group: WheelGroup) -> tuple[bool, bool]:
    """Of a placed group: whether it has room, and whether its tyres are no deeper than at rest."""
    depths = depths_of(group)
    excess = _excess(depths, group._wheel_rows().tyre.state.contact.deflection).max()
    return bool(max(depths.hull, excess) < _TIGHT), bool(excess < _SNUG)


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
    """On widening rings, less those that are plainly taken by another vehicle."""
    body = group.body
    bodies = body._tables.bodies_in_use
    is_other = (bodies["kind"] == BodyKind.WHEELED) & ~bodies["is_ghost"]
    is_other[list(group._rigs.unseen_rows(body))] = False
    is_other &= np.abs(bodies["position"][:, 2] - body.position[2]) < body._state.box_half.z
    centres, axes = bodies["position"][is_other], bodies["axes"][is_other]
    halves = bodies["box_half"][is_other, :2] + min(body._state.box_half[:2])

    turns = heading + math.pi / 2 + np.arange(_SPOKES) * math.tau / _SPOKES
    spokes = np.column_stack([np.cos(turns), np.sin(turns), np.zeros(_SPOKES)])
    radius = _FIRST_RING
    while radius < SEARCH_RADIUS:
        ring = position + spokes * radius + (0, 0, min(radius, _MOST_CLIMB))
        apart = np.einsum("oij,poj->poi", axes[:, :2, :2], ring[:, None, :2] - centres[:, :2])
        yield from ring[~(np.abs(apart) < halves).all(axis=2).any(axis=1)]
        radius = max(radius + _FIRST_RING, radius * _RING_GROWTH)
