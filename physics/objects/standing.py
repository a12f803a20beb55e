"""Stands groups on the ground, already in balance, so that they neither drop nor lurch.

Every array has a row for each group of a `Batch`, and then, where it applies, for each wheel.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.collision.rays import RayHits
from physics.numerics import Floats, Ints, Vec3, cross
from physics.numerics.packs.table import words_of
from physics.objects.batch import Batch
from physics.objects.room import SEARCH_DEPTH
from physics.solver.tables import Tables
from physics.suspension.kinematics import ride_jacobian

_UP = np.array([0.0, 0.0, 1.0])
_ROUNDS = 3  # of finding the ground under the wheels, and balancing on it

Cast = Callable[[Floats, Floats], RayHits]  # from starts to ends
# Corrects the ground's height under each wheel, found by a ray, for the whole shape of its tyre.
# It takes the centres, the rotations, those heights above the rest contacts, and the deflections.
Lowering = Callable[[Floats, Floats, Floats, Floats], Floats]


class Start(NamedTuple):
    positions: Floats  # m, on or above the ground
    headings: Floats  # rad
    speeds: Floats  # m/s


def stand(batch: Batch, start: Start, cast: Cast, lower: Lowering | None = None) -> RayHits:
    """Returns what is below each position. With nothing there, a group hangs at ride height.

    The caller first resets the wheels, and afterwards matches the powertrain to its `wheel_spin`.
    """
    if lower:
        batch.write_back()
    springing = _Springing(batch)
    below = cast(start.positions + 0.05 * _UP, start.positions - SEARCH_DEPTH * _UP)
    normals = np.where((below.hit & (below.normal[:, 2] > 0.1))[:, None], below.normal, _UP)
    rotations = _facing(start.headings, normals)
    centres = np.where(below.hit[:, None], below.point, start.positions)
    centres[:, 2] += springing.heights / normals[:, 2]

    for _ in range(_ROUNDS if below.hit.any() else 0):
        forward, left, up = rotations.transpose(2, 0, 1)
        contacts = centres[:, None] + springing.rest_contacts @ rotations.transpose(0, 2, 1)
        reach = (up * 2.0 * springing.radii.max(axis=1, keepdims=True))[:, None]
        hits = cast((contacts + reach).reshape(-1, 3), (contacts - reach).reshape(-1, 3))
        is_ground = hits.hit & ~(hits.is_back & (hits.body_row > 0))  # a mesh has no inside
        rises = np.vecdot(hits.point.reshape(contacts.shape) - contacts, up[:, None])
        rises *= is_ground.reshape(rises.shape)
        if lower:
            rises = lower(centres, rotations, rises, springing.static_loads / springing.tyre_rates)
        moves, loads = springing.balance(rises, rotations)
        heave, roll, pitch = moves.T * below.hit
        tilted = up - left * roll[:, None] + forward * pitch[:, None]
        rotations = _facing(start.headings, _unit(tilted))
        centres[:, 2] += heave / up[:, 2]

    _move(batch, centres, rotations, start.speeds, below)
    tyres = batch.wheels.tyre
    spins = start.speeds[:, None] / batch.by_group(tyres.rolling_radius)
    tyres.state.spin.speed = batch.column(spins)
    if below.hit.any():
        arms = contacts + rises[..., None] * up[:, None] - centres[:, None]
        springing.load(loads * below.hit[:, None], below.hit, arms @ rotations, rotations[..., 2])
        _note_ground(batch, hits)
    batch.write_back()
    mean_spins = np.vecdot(batch.by_group(batch.wheels.drive.params.torque_share), spins)
    batch.tables.state.groups["powertrain"]["state"]["wheel_spin"][batch.rows] = mean_spins
    return below


def legs_of(tables: Tables, rows: Ints) -> tuple[NDArray[np.bool_], Floats]:
    """Whether each group has a trailer's leg, which is its last skid point, and where that is."""
    groups, points = tables.state.groups, tables.state.skid_points
    lasts = groups["first_skid"][rows] + groups["skid_count"][rows] - 1
    return points["is_stand"][lasts], points["local"][lasts]


class _Springing:
    """Springs, bars, equalisers and tyres, as linear about the static loads."""

    def __init__(self, batch: Batch) -> None:
        self._batch, each = batch, batch.by_group
        springs, tyre = batch.wheels.suspension.params, batch.wheels.tyre
        self.static_loads, self.radii = each(springs.static_load), each(tyre.params.radius)
        on_rim = self.static_loads / (0.8 * (self.radii - each(tyre.params.rim_radius)))
        # N/m from no load to the static one. A flat tyre stands on its rim.
        self.tyre_rates = np.maximum(each(tyre.condition.radial_rate), on_rim)
        self.rest_contacts = each(springs.mount).copy()
        self.rest_contacts[..., 2] += (
            self.static_loads / self.tyre_rates + each(springs.rest_travel) - self.radii
        )
        self.heights = -self.rest_contacts[..., 2].mean(axis=1)  # of the centre of mass, at rest
        self._travel_limits = each(springs.droop_travel), each(springs.bump_travel)

        # Compliances are the travel of each wheel per newton on each.
        eye = np.eye(batch.wheel_count)
        wheel_rates = each(springs.spring_rate * springs.motion_ratio**2)[..., None] * eye
        bars = each(springs.anti_roll)[..., None] * (eye - eye[each(springs.partner)])
        self._shared = self._equaliser_compliance()
        self._compliance = np.linalg.inv(wheel_rates + bars) + self._shared
        rates = np.linalg.inv(self._compliance + eye / self.tyre_rates[..., None])

        self._masses = batch.tables.state.bodies["mass"][batch.rows]
        arms, self._support_loads = self.rest_contacts[..., :2], self.static_loads
        has_legs, legs = legs_of(batch.tables, batch.rows)
        if has_legs[0]:  # a trailer's leg is one more support
            arms = np.concatenate([arms, legs[:, None, :2]], axis=1)
            left_over = self._masses * STANDARD_GRAVITY - self.static_loads.sum(axis=1)
            self._support_loads = np.column_stack([self.static_loads, np.maximum(left_over, 0.0)])
            rates = np.pad(rates, ((0, 0), (0, 1), (0, 1)))
            rates[:, -1, -1] = 1e3 * rates.max(axis=(1, 2))
        self._rates = rates
        self._levers = np.stack(ride_jacobian(arms[..., 0], arms[..., 1]), axis=-1)
        stiffness = self._levers.mT @ rates @ self._levers
        self._move_per_load = np.linalg.pinv(stiffness, rtol=1e-9)
        self._move_per_rise = np.linalg.pinv(self._levers, rtol=1e-9)

    def _equaliser_compliance(self) -> Floats:
        """The travel that tandems pass on: it follows a load's excess over their mean."""
        batch, springs = self._batch, self._batch.wheels.suspension.params
        eye, counts = np.eye(batch.wheel_count), batch.by_group(springs.tandem_count)
        following = eye[batch.by_group(springs.tandem_next)]
        ring = sum(np.linalg.matrix_power(following, n) for n in range(counts.max())) > 0
        rates = np.maximum(batch.by_group(springs.equaliser_rate), 1.0)
        return np.asarray((eye - ring / counts[..., None]) / rates[..., None])

    def balance(self, rises: Floats, rotations: Floats) -> tuple[Floats, Floats]:
        """The heave, roll and pitch at which the springs carry the weight, and the loads then."""
        count, levers = self._batch.wheel_count, self._levers
        rises = np.column_stack([rises, np.zeros((len(rises), levers.shape[1] - count))])
        x, y, z = self._masses * (np.array(self._batch.tables.tick.gravity) @ rotations).T
        needed = np.column_stack([-z, self.heights * y, -self.heights * x])
        pressed = self._support_loads + _times(self._rates, rises)
        moves = _times(self._move_per_load, _times(levers.mT, pressed) - needed)

        # The springs are linear only within their travel.
        flat = _times(self._move_per_rise, rises)
        sags = np.maximum(np.abs(_times(levers, moves - flat))[:, :count], 1e-12)
        share = (np.minimum(*self._travel_limits) / sags).min(axis=1, keepdims=True, initial=1.0)
        moves = flat + (moves - flat) * share
        loads = pressed - _times(self._rates, _times(levers, moves))
        return moves, np.maximum(loads, 0.0)[:, :count]

    def load(
        self, loads: Floats, is_grounded: NDArray[np.bool_], points: Floats, ups: Floats
    ) -> None:
        """Writes the state that goes with these loads, at contact points in the body frame."""
        batch, column = self._batch, self._batch.column
        springs, state = batch.wheels.suspension.params, batch.wheels.suspension.state
        contact, on = batch.wheels.tyre.state.contact, is_grounded[:, None]
        excess, (droop, bump) = loads - self.static_loads, self._travel_limits
        travel = _times(self._compliance, excess) + batch.by_group(springs.rest_travel)
        state.travel = column(np.clip(travel, -droop, bump) * on)
        state.equaliser = column(_times(self._shared, excess) * on)
        sprung_loads = loads - batch.by_group(springs.mass) * STANDARD_GRAVITY
        state.force = state.mean_force = column(sprung_loads * on)
        contact.deflection, contact.normal.force = column(loads / self.tyre_rates), column(loads)
        contact.local_point = column(points)
        contact.normal.direction = column(np.broadcast_to(ups[:, None], points.shape))


def _move(batch: Batch, centres: Floats, rotations: Floats, speeds: Floats, below: RayHits) -> None:
    """Poses the groups' bodies. Each also takes the motion of the body that it stands on."""
    tables, bodies, under = batch.tables, batch.tables.state.bodies, below.body_row
    turns = bodies["angular_velocity"][under]
    carried = bodies["velocity"][under] + _cross(turns, centres - bodies["position"][under])
    tables.move(batch.rows, centres, rotations)
    velocities = rotations[..., 0] * speeds[:, None] + carried
    bodies["velocity"][batch.rows] = bodies["start_velocity"][batch.rows] = velocities
    bodies["angular_velocity"][batch.rows] = turns
    coupling = tables.state.groups["coupling"]
    coupling["force"][batch.rows] = coupling["roll_torque"][batch.rows] = 0.0
    for row in batch.rows.tolist():
        batch.backend.bodies[row].jumps += 1


def _note_ground(batch: Batch, hits: RayHits) -> None:
    tyres, shape = batch.wheels.tyre, (-1, batch.wheel_count)
    contact, tags = tyres.state.contact, batch.column(hits.tag.reshape(shape))
    contact.tag, contact.ground = tags, batch.column(hits.body_row.reshape(shape))
    contact.material = batch.tables.ground.tag_materials[tags]
    words_of(tyres.state.slip.friction)[:] = words_of(tyres.params.friction)


def _facing(headings: Floats, ups: Floats) -> Floats:
    """The frames with those `ups` whose forward axes have those headings on the map."""
    lefts = np.column_stack([-np.sin(headings), np.cos(headings), np.zeros(len(headings))])
    forwards = _unit(_cross(lefts, ups))
    return np.stack([forwards, _cross(ups, forwards), ups], axis=-1)


def _cross(one: Floats, two: Floats) -> Floats:
    """`np.cross` takes five times as long on a few rows."""
    return np.column_stack(cross(Vec3(*one.T), Vec3(*two.T)))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt(np.vecdot(vectors, vectors))[:, None])


def _times(matrices: Floats, vectors: Floats) -> Floats:
    return np.asarray(np.vecdot(matrices, vectors[:, None]))
