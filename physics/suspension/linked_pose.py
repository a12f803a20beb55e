"""The kinematics seam for a wheel with a linkage: its carrier's pose, and how that moves."""

from typing import NamedTuple

from physics.numerics import Rows, Vec3, anywhere, clamp, cross, dot, kernel, sin_cos
from physics.suspension.kinematics import sliding_pose
from physics.suspension.linkage.rotation import rotated, turn_rate
from physics.suspension.linkage.table import Motion, Node, look_up
from physics.suspension.records import LinkParams, SuspensionParams


class Twist(NamedTuple):
    """The derivatives by one input, in the body frame."""

    hub: Vec3  # m
    turn: Vec3  # rad, of the carrier
    spring: float  # m, as at the wheel
    damper: float


class LinkedPose(NamedTuple):
    hub: Vec3  # m from the centre of mass
    axle: Vec3  # unit, to the left
    spring: float  # m of compression, over the motion ratio at ride height
    by_travel: Twist
    by_steer: Twist
    by_opposite: Twist


@kernel
def _twist(rotation: Vec3, slope: Motion, rise: float) -> Twist:
    hub = Vec3(slope.place.x, slope.place.y, 0.0 * slope.place.x + rise)
    return Twist(hub, turn_rate(rotation, slope.rotation), slope.place.z, slope.damper)


@kernel
def linked_pose(
    params: SuspensionParams,
    links: LinkParams,
    nodes: Rows[Node],
    travel: float,
    steered: float,
    opposite_travel: float,
    side_load: float,
) -> LinkedPose:
    """Alignment and compliance turn the axle in the carrier.

    Steer beyond the rack's reach, which is all of it with no rack, turns the wheel about its hub.
    """
    by_rack = clamp(steered, -links.lock, links.lock)
    value, by_travel, by_steer, by_opposite = look_up(
        nodes, links.first_node, links.grid, travel, by_rack, opposite_travel
    )
    aligned = sliding_pose(params, travel, 0.0 * steered, side_load)
    axle, rotation = rotated(value.rotation, aligned.axle), value.rotation
    if anywhere(steered != by_rack):
        sine, cosine = sin_cos(steered - by_rack)
        axle = Vec3(axle.x * cosine - axle.y * sine, axle.x * sine + axle.y * cosine, axle.z)
    return LinkedPose(
        Vec3(aligned.hub.x + value.place.x, aligned.hub.y + value.place.y, aligned.hub.z),
        axle,
        value.place.z,
        _twist(rotation, by_travel, 1.0),
        _twist(rotation, by_steer, 0.0),
        _twist(rotation, by_opposite, 0.0),
    )


@kernel
def tread_path(hub: Vec3, turn: Vec3, axle: Vec3, arm: Vec3, held: float) -> Vec3:
    """How the tread moves at `arm` from the hub, as the carrier moves by that twist.

    A free wheel does not follow the carrier's turn about the axle; with `held` at 1 it does.
    """
    return hub + cross(turn - axle * (dot(turn, axle) * (1.0 - held)), arm)
