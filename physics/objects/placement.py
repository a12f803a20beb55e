"""Puts a group on the ground, already in balance, so that it neither drops nor lurches."""

import math
from typing import NamedTuple

import numpy as np

from physics.chassis.rigid_body import STANDARD_GRAVITY, BodyKind
from physics.numerics import Floats
from physics.numerics.packs.table import words_of
from physics.objects.body import Body
from physics.objects.group import WheelGroup
from physics.objects.room import SEARCH_DEPTH, fit_of, tyre_rises
from physics.solver.posing import pose_wheels
from physics.suspension.kinematics import ride_jacobian

_UP = np.array([0.0, 0.0, 1.0])


class Placed(NamedTuple):
    is_over_ground: bool
    has_room: bool
    is_supported: bool  # every tyre is on something


def place(group: WheelGroup, position: Floats, heading: float, speed: float) -> Placed:
    """A ray under each hub is quick, and is right unless the rest of a tyre meets something.

    A perch that carries no wheel is no room, nor is a vehicle unless it carries them all.
    """
    for by_shape in (False, True):
        is_over_ground, under = _stand(group, position, heading, speed, by_shape)
        fit = fit_of(group)
        if fit.is_final:
            break
    is_on_a_vehicle = under is not None and under._state.kind == BodyKind.WHEELED
    is_perched = fit.supported < 1.0 if is_on_a_vehicle else is_over_ground and not fit.supported
    return Placed(is_over_ground, fit.has_room and not is_perched, fit.supported == 1.0)


def _stand(
    group: WheelGroup, position: Floats, heading: float, speed: float, by_shape: bool
) -> tuple[bool, Body | None]:
    """Returns whether there is ground below, and the body that it belongs to."""
    body, backend = group.body, group.body._backend
    rig = group._rigs.unseen_rows(body)
    group.reset()
    rows = group._wheel_rows()
    springs, tyre_rates = rows.suspension.params, _radial_rates(group)
    rest_contacts = np.column_stack(springs.mount) - np.outer(
        [wheel.radius for wheel in group.wheels], _UP
    )
    compliance = _spring_compliance(group)
    rates = np.linalg.inv(compliance + np.diag(1 / tyre_rates)).astype(np.float64)
    rest_contacts[:, 2] += springs.static_load / tyre_rates + springs.rest_travel
    height = -float(rest_contacts[:, 2].mean())  # of the centre of mass, at ride height

    below = backend.rays.cast(
        (position + 0.05 * _UP)[None], (position - SEARCH_DEPTH * _UP)[None], rig
    )
    is_over_ground = bool(below.hit[0])
    point = below.point[0] if is_over_ground else position
    normal = below.normal[0] if is_over_ground and below.normal[0, 2] > 0.1 else _UP
    rotation = _facing(heading, normal)
    centre = point + _UP * height / normal[2]
    loads = springs.static_load

    for _ in range(3 if is_over_ground else 0):
        up, reach = rotation[:, 2], 2.0 * max(wheel.radius for wheel in group.wheels)
        contacts = centre + rest_contacts @ rotation.T
        hits = backend.rays.cast(contacts + up * reach, contacts - up * reach, rig)
        is_ground = hits.hit & ~(hits.is_back & (hits.body_row > 0))  # a mesh has no inside
        rises = np.where(is_ground, (hits.point - contacts) @ up, 0.0)
        if by_shape:
            body._move(centre, rotation)
            rises = tyre_rises(group, rises, springs.static_load / tyre_rates)
        (heave, roll, pitch), loads = _balance(group, rest_contacts, rates, rises, rotation, height)
        tilted = up - rotation[:, 1] * roll + rotation[:, 0] * pitch
        rotation = _facing(heading, tilted / np.linalg.norm(tilted))
        centre = centre + _UP * heave / up[2]

    body._move(centre, rotation)
    under = backend.bodies.get(int(below.body_row[0]))
    velocity, turn = rotation[:, 0] * speed, np.zeros(3)
    if under is not None:
        turn = under.angular_velocity
        velocity += under.velocity + np.cross(turn, centre - under.position)
    body._set_motion(velocity, turn)

    state = rows.tyre.state
    state.spin.speed = speed / rows.tyre.rolling_radius
    if is_over_ground:
        _load_corners(group, compliance, loads, contacts + np.outer(rises, up), rotation[:, 2])
        state.contact.tag, state.contact.ground = hits.tag, hits.body_row
        state.contact.material = backend.tables.ground.tag_materials[hits.tag]
        words_of(state.slip.friction)[:] = words_of(rows.tyre.params.friction)
    group._match_powertrain()
    return is_over_ground, under


def _radial_rates(group: WheelGroup) -> Floats:
    """N/m from no load to the static one. A flat tyre stands on its rim."""
    rows = group._wheel_rows()
    tyre, loads = rows.tyre.params, rows.suspension.params.static_load
    rates: Floats = np.maximum(
        rows.tyre.condition.radial_rate, loads / (0.8 * (tyre.radius - tyre.rim_radius))
    )
    return rates


def _facing(heading: float, up: Floats) -> Floats:
    """The frame with that `up` whose forward axis has that heading on the map."""
    forward = np.cross((-math.sin(heading), math.cos(heading), 0.0), up)
    forward /= np.linalg.norm(forward)
    return np.column_stack([forward, np.cross(up, forward), up])


def _spring_compliance(group: WheelGroup) -> Floats:
    """Travel of each wheel per newton on each: the springs, joined by the anti-roll bars."""
    springs = group._wheel_rows().suspension.params
    bars = np.diag(springs.anti_roll)
    twist = np.eye(len(springs)) - np.eye(len(springs))[springs.partner]
    wheel_rates = springs.spring_rate * springs.motion_ratio**2
    compliance = np.linalg.inv(np.diag(wheel_rates) + bars @ twist).astype(np.float64)
    return compliance + _equaliser_compliance(group)


def _equaliser_compliance(group: WheelGroup) -> Floats:
    """The part of that travel which tandems pass on: it follows a load's excess over their mean."""
    springs = group._wheel_rows().suspension.params
    following = np.eye(len(springs))[springs.tandem_next]
    ring = sum(np.linalg.matrix_power(following, n) for n in range(springs.tandem_count.max())) > 0
    excess = np.eye(len(springs)) - ring / springs.tandem_count[:, None]
    compliance: Floats = excess / np.maximum(springs.equaliser_rate, 1.0)[:, None]
    return compliance


def _balance(
    group: WheelGroup,
    rest_contacts: Floats,
    rates: Floats,
    rises: Floats,
    rotation: Floats,
    height: float,
) -> tuple[Floats, Floats]:
    """The heave, roll and pitch at which the springs carry the weight, and the loads then."""
    static = group._wheel_rows().suspension.params.static_load
    arms = rest_contacts[:, :2]
    stand = group._stand()
    if stand is not None:
        arms = np.vstack([arms, stand[:2]])
        stand_load = max(group.body.mass * STANDARD_GRAVITY - static.sum(), 0.0)
        static, rises = np.append(static, stand_load), np.append(rises, 0.0)
        rates = np.pad(rates, (0, 1))
        rates[-1, -1] = 1e3 * rates.max()
    levers = np.column_stack(ride_jacobian(*arms.T))
    weight = group.body.mass * (np.array(group.body._tables.tick.gravity) @ rotation)
    needed = np.array([-weight[2], height * weight[1], -height * weight[0]])
    pressed = static + rates @ rises
    move = np.linalg.lstsq(levers.T @ rates @ levers, levers.T @ pressed - needed, rcond=1e-9)[0]

    # The springs are linear only within their travel.
    settings = [wheel.settings.suspension for wheel in group.wheels]
    room = np.array([min(each.bump_travel, each.droop_travel) for each in settings])
    flat = np.linalg.lstsq(levers, rises, rcond=1e-9)[0]
    sag = np.abs(levers @ (move - flat))[: len(room)]
    move = flat + (move - flat) * min(1.0, float((room / np.maximum(sag, 1e-12)).min()))
    return move, np.maximum(pressed - rates @ levers @ move, 0.0)[: len(room)]


def _load_corners(
    group: WheelGroup, compliance: Floats, loads: Floats, contacts: Floats, up: Floats
) -> None:
    rows, body = group._wheel_rows(), group.body
    springs, state, contact = rows.suspension.params, rows.suspension.state, rows.tyre.state.contact
    travel = compliance @ (loads - springs.static_load) + springs.rest_travel
    state.travel = np.clip(travel, -springs.droop_travel, springs.bump_travel)
    state.equaliser = _equaliser_compliance(group) @ (loads - springs.static_load)
    state.force = state.mean_force = loads - springs.mass * STANDARD_GRAVITY
    contact.deflection = loads / _radial_rates(group)
    contact.local_point = ((contacts - body.position) @ body.rotation).T
    contact.normal.direction, contact.normal.force = up, loads
    pose_wheels(body._tables, body._row)
