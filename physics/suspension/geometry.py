"""A wheel's kinematics on arrays, with or without a linkage, and the figures that follow."""

from typing import Any, NamedTuple

import numpy as np

from physics.numerics import Vec3, cross, dot, unit
from physics.suspension.kinematics import CarrierPose, sliding_pose, sliding_slope
from physics.suspension.linkage.rotation import heading_of
from physics.suspension.linked_pose import LinkedPose, Twist, linked_pose, tread_path
from physics.suspension.records import SuspensionParams, link_params

_NUDGE = 1e-5  # m or rad


class WheelGeometry(NamedTuple):
    """In m and radians. Points are from the hub at ride height, in the body's axes."""

    hub: Vec3
    contact: Vec3  # the foot of the wheel's centre plane
    camber: Any  # negative leans the top in
    toe: Any  # positive points in
    steer_angle: Any  # positive left
    caster: Any  # positive leans the steering axis back; these four are NaN if it does not steer
    kingpin_inclination: Any  # positive leans it in
    scrub_radius: Any  # positive where the contact is outboard of the axis
    trail: Any  # positive where the contact is behind the axis
    motion_ratio: Any  # the spring's travel over the wheel's, in heave
    damper_motion_ratio: Any
    lateral_slope: Any  # the contact's move outward per metre of rise, in roll
    braked_slope: Any  # its move forward per metre of rise, in heave, with the brake on
    driven_slope: Any  # the same under power
    front_view_centre: Vec3  # the instant centre in roll; NaN where it is at infinity
    side_view_centre: Vec3  # the instant centre in heave


def _linked(
    params: SuspensionParams, travel: Any, steered: Any, opposite: Any, side_load: Any = 0.0
) -> LinkedPose:
    assert params.linkage
    table: Any = params.linkage.table
    inputs = np.broadcast_arrays(travel, steered, opposite)
    numbers: list[Any] = [each.astype(np.float64) if each.ndim else float(each) for each in inputs]
    travel, steered, opposite = numbers
    links = link_params(params.linkage, 0)
    return linked_pose(params, links, table, travel, steered, opposite, side_load)


def carrier_pose(
    params: SuspensionParams,
    travel: float,
    steered: float = 0.0,
    opposite_travel: float = 0.0,
    side_load: float = 0.0,
) -> CarrierPose:
    """`steered` is from `steered_angle`, and `side_load` is in nominal loads, positive left.

    With independent wheels, the opposite one's travel changes nothing.
    """
    if not params.linkage:
        return sliding_pose(params, travel, steered, side_load)
    pose = _linked(params, travel, steered, opposite_travel, side_load)
    return CarrierPose(pose.hub, pose.axle, heading_of(pose.axle), pose.by_travel.hub)


def contact_slope(params: SuspensionParams, is_braked: bool) -> Vec3:
    """How far the contact point moves forward, left and up per metre of travel, at ride height.

    By virtual work, the tyre's force along this passes through the links and not the spring: that
    is jacking, anti-dive and anti-squat. A braked wheel turns with its carrier, on another path.
    """
    if not params.linkage:
        return sliding_slope(params, is_braked)
    at_rest = wheel_geometry(params, 0.0)
    forward: Any = np.where(is_braked, at_rest.braked_slope, at_rest.driven_slope)[()]
    return Vec3(forward, params.side * float(at_rest.lateral_slope), 1.0)


def wheel_geometry(
    params: SuspensionParams,
    travel: Any,
    steered: Any = 0.0,
    opposite_travel: Any = 0.0,
    radius: float | None = None,
) -> WheelGeometry:
    """`radius` is from the hub to the ground; by default, that of the loaded tyre at rest."""
    inputs: Any = np.broadcast_arrays(travel, steered, opposite_travel)
    travel, steered, opposite = inputs
    side, linkage = params.side or 1.0, params.linkage
    pose = carrier_pose(params, travel, steered, opposite)
    hub, axle = pose.hub - params.mount, pose.axle
    down = unit(axle * axle.z - Vec3(0.0, 0.0, 1.0))
    arm = down * (params.loaded_radius if radius is None else radius)

    with np.errstate(all="ignore"):
        if linkage:
            linked = _linked(params, travel, steered, opposite)
            heave, roll = (_sum(linked.by_travel, linked.by_opposite, way) for way in (1.0, -1.0))
            steering = _steering_twist(params, linked, travel, steered, opposite)
            rolled, braked, driven = (
                tread_path(twist.hub, twist.turn, axle, arm, held)
                for twist, held in ((roll, 1.0), (heave, 1.0), (heave, float(linkage.is_live)))
            )
        else:
            braked, driven = sliding_slope(params, True), sliding_slope(params, False)
            rolled, still = braked, Vec3(0.0, 0.0, 0.0)
            ahead = sliding_pose(params, travel + _NUDGE, steered, 0.0).axle
            turn = cross(axle, ahead) * (1 / _NUDGE)
            heave = roll = Twist(pose.hub_slope, turn, 1.0, 1.0)
            steering = Twist(still, Vec3(0.0, 0.0, 1.0 if params.steering.share else np.nan), 0, 0)

        axis = steering.turn
        on_axis = cross(axis, steering.hub) * (1 / dot(axis, axis))
        foot = on_axis + axis * ((arm.z - on_axis.z) / axis.z) - arm  # from the contact
        outward = unit(Vec3(axle.x, axle.y, 0.0)) * side
        front = Vec3(0.0, -roll.hub.z, roll.hub.y) * _inverse(roll.turn.x)
        beside = Vec3(heave.hub.z, 0.0, -heave.hub.x) * _inverse(heave.turn.y)
        figures: list[Any] = [
            -side * np.arcsin(axle.z),
            -side * pose.steer_angle,
            pose.steer_angle,
            np.arctan(-axis.x / axis.z),
            np.arctan(-side * axis.y / axis.z),
            -dot(foot, outward),
            dot(foot, cross(outward, Vec3(0.0, 0.0, side))),
            params.motion_ratio * heave.spring,
            params.damper_motion_ratio * heave.damper,
            side * rolled.y / rolled.z,
            braked.x / braked.z,
            driven.x / driven.z,
        ]
    zero: Any = np.zeros(travel.shape)
    points: list[Any] = [each + Vec3(zero, zero, zero) for each in (hub, hub + arm)]
    centres: list[Any] = [points[0] + front, points[0] + beside]
    return WheelGeometry._make([*points, *(figure + zero for figure in figures), *centres])


def _inverse(rate: Any) -> Any:
    return np.where(np.abs(rate) > 1e-6, np.divide(1.0, rate), np.nan)


def _sum(one: Twist, two: Twist, share: Any) -> Twist:
    return Twist._make(a + b * share for a, b in zip(one, two, strict=True))


def _steering_twist(
    params: SuspensionParams, pose: LinkedPose, travel: Any, steered: Any, opposite: Any
) -> Twist:
    """The carrier's motion about its steering axis: by the rack, with the spring's seat held."""
    assert params.linkage
    if not params.linkage.has_rack:
        turn = Vec3(0.0, 0.0, 1.0 if params.steering.share else np.nan)
        return Twist(Vec3(0.0, 0.0, 0.0), turn, 0.0, 0.0)
    values = params.linkage.table.values
    seat = values(travel, steered, opposite)[..., -1]
    by_travel = values(travel + _NUDGE, steered, opposite)[..., -1] - seat
    by_steer = values(travel, steered + _NUDGE, opposite)[..., -1] - seat
    return _sum(pose.by_steer, pose.by_travel, -by_steer / by_travel)
