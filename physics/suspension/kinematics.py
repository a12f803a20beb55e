"""The kinematics of a sliding wheel, and the steering that every wheel shares.

The hub slides along the body's z, and camber and toe change in proportion to travel. Functions of
`SuspensionParams` take arrays too.
"""

import math
from typing import Any, NamedTuple

from physics.numerics import Vec3, atan2, clamp, kernel, sin_cos, where
from physics.suspension.records import Suspension, SuspensionParams
from physics.tyre.records import Tyre

_PER_BUMP = 10.0  # 1/m: gains are given for 0.1 m of travel


class CarrierPose(NamedTuple):
    """In the body frame."""

    hub: Vec3  # m from the centre of mass
    axle: Vec3  # unit, to the left
    steer_angle: float  # rad, positive left
    hub_slope: Vec3  # the derivative of `hub` by travel


@kernel
def steered_angle(params: SuspensionParams, rack: float) -> float:
    """rad, for a rack from -1 to 1.

    With full Ackermann, the axle passes through the turning centre of a wheel on the centre line.
    """
    steering = params.steering
    sine, cosine = sin_cos(rack * steering.share * steering.lock)
    base = where(abs(params.steer_base) > 1e-3, params.steer_base, math.inf)
    return atan2(sine, cosine - steering.ackermann * params.mount.y * sine / base)


@kernel
def steering_of(suspension: Suspension, steer: float) -> float:
    return steered_angle(suspension.params, steer) + suspension.extra_steer


@kernel
def side_load_of(tyre: Tyre) -> float:
    """In reference loads, for compliance steer."""
    side_load = clamp(tyre.state.slip.lateral.force / tyre.params.reference_load, -2.0, 2.0)
    return where(tyre.state.anchor.holds, 0.0, side_load)


@kernel
def hub_position(params: SuspensionParams, travel: float) -> Vec3:
    mount = params.mount
    return Vec3(mount.x, mount.y, mount.z + travel)


@kernel
def sliding_pose(
    params: SuspensionParams, travel: float, steered: float, side_load: float
) -> CarrierPose:
    """`steered` is from `steered_angle`, and `side_load` is in nominal loads, positive left."""
    side, bump = params.side, travel * _PER_BUMP
    angle = steered - side * (params.toe + params.roll_steer * bump)
    angle = angle - params.compliance_steer * side_load
    inclination = side * (params.camber + params.camber_gain * bump)  # top to the left
    (sin_steer, cos_steer), (sin_inclination, cos_inclination) = (
        sin_cos(angle),
        sin_cos(inclination),
    )
    axle = Vec3(-sin_steer * cos_inclination, cos_steer * cos_inclination, -sin_inclination)
    zero = 0.0 * travel  # of the same kind: a number, lanes or an array
    return CarrierPose(hub_position(params, travel), axle, angle, Vec3(zero, zero, zero + 1.0))


@kernel
def sliding_slope(params: SuspensionParams, is_braked: bool) -> Vec3:
    """The contact's path per metre of travel, as the roll centre and the anti settings give it."""
    forward = where(is_braked, params.dive_jacking, -params.squat_jacking)
    return Vec3(forward, params.side * params.roll_jacking, 1.0)


def ride_jacobian(x: Any, y: Any) -> tuple[Any, Any, Any]:
    """The upward speed of a hub at that place, per unit of heave, roll and pitch rate.

    The body's mass matrix counts only this vertical part of a wheel's travel.
    """
    return x * 0.0 + 1.0, y, -x
