"""A rigid body's state, how it answers an impulse, and how it moves through a substep."""

import enum
import math
from typing import NamedTuple

from physics.collision.tree import TriangleCache
from physics.collision.triangles import OrientedBox, swept
from physics.numerics import (
    Axes,
    Matrix3,
    Vec3,
    absolute,
    cross,
    dot,
    kernel,
    length,
    times,
    to_local,
    to_world,
    transformed,
    turned,
)

STANDARD_GRAVITY = 9.81  # m/s2; springs and nominal loads are sized for it


class BodyKind(enum.IntEnum):
    NONE = 0  # a spare row; also row 0, which stands for the static ground
    STATIC = 1
    KINEMATIC = 2
    DYNAMIC = 3  # a loose body
    WHEELED = 4


class RideMatrix(NamedTuple):
    """A symmetric matrix in the body's heave, roll and pitch. Each row has them in that order."""

    heave: Vec3
    roll: Vec3
    pitch: Vec3


class BodyState:
    kind: BodyKind
    asleep: bool
    is_ghost: bool  # it meets no other free body
    position: Vec3  # m, the centre of mass
    axes: Axes
    velocity: Vec3  # m/s, world frame
    angular_velocity: Vec3  # rad/s, world frame
    mass: float  # kg
    inertia: Vec3  # kg m2, about its own axes
    unsprung: RideMatrix  # the wheels' part of the mass matrix: the sum of m J J^T

    # The inverse of the mass matrix less `unsprung`, in the world frame.
    heave_mobility: float  # 1/kg, along `up`, beyond 1 / mass
    heave_coupling: Vec3  # 1/(kg m): angular velocity per impulse along `up`, and the reverse
    inverse_inertia: Matrix3  # 1/(kg m2)

    box_centre: Vec3  # m, of the box round its shape, in its own frame
    box_half: Vec3  # m, half that box's size
    reach: float  # m, from the centre of mass to the farthest part, wheels included
    extent: Vec3  # m, the reach along each of its axes; set only on a body with wheels
    first_triangle: int
    triangle_count: int
    first_piece: int  # of its hull
    piece_count: int

    still_time: float  # s for which it has been still enough to sleep
    rest_position: Vec3  # m; a loose body has stayed near this pose for that long
    rest_axes: Axes
    remembered: int  # contacts, for warm starting
    is_folded: bool  # a light prop that a vehicle's body lies in

    # The fields below last one tick.
    clock: float  # s into the tick at which the pose holds; 0 unless it is being stepped
    start_position: Vec3
    start_axes: Axes
    start_velocity: Vec3
    island: int  # row of the first body among those stepped together; 0 if not stepped
    next_in_island: int
    is_independent: bool  # on an island's first body: it has no hook and no ray
    is_skittle: bool  # a light prop that a vehicle is knocking away
    hull_near: bool  # its hull or a wheel's side bore on something
    neighbour_count: int
    first_neighbour: int
    knock_speed: float  # m/s that another body's blow could give it
    next_knock_speed: float
    noted_velocity: Vec3  # m/s, by the rigid solver
    noted_angular_velocity: Vec3

    ground_cache: TriangleCache


@kernel
def update_mobility(body: BodyState) -> None:
    """Inverts the mass matrix less the wheels' travel freedoms, and turns it to the world frame.

    Only heave, roll and pitch are coupled, so that is one symmetric 3x3 inverse.
    """
    heave = Vec3(body.mass, 0.0, 0.0) - body.unsprung.heave
    roll = Vec3(0.0, body.inertia.x, 0.0) - body.unsprung.roll
    pitch = Vec3(0.0, 0.0, body.inertia.y) - body.unsprung.pitch
    scale = 1.0 / dot(heave, cross(roll, pitch))
    heave_heave, heave_roll, heave_pitch = cross(roll, pitch) * scale
    _, roll_roll, roll_pitch = cross(pitch, heave) * scale
    _, pitch_roll, pitch_pitch = cross(heave, roll) * scale

    forward, left, up = body.axes
    body.heave_mobility = heave_heave - 1.0 / body.mass
    body.heave_coupling = forward * heave_roll + left * heave_pitch
    from_local_moment = Matrix3(
        forward * roll_roll + left * roll_pitch,
        forward * pitch_roll + left * pitch_pitch,
        up * (1.0 / body.inertia.z),
    )
    body.inverse_inertia = Matrix3(
        transformed(from_local_moment, Vec3(forward.x, left.x, up.x)),
        transformed(from_local_moment, Vec3(forward.y, left.y, up.y)),
        transformed(from_local_moment, Vec3(forward.z, left.z, up.z)),
    )


@kernel
def response(body: BodyState, impulse: Vec3, moment: Vec3) -> tuple[Vec3, Vec3]:
    """The changes of velocity and angular velocity that an impulse and its moment would make."""
    upward = dot(impulse, body.axes.up)
    heave = upward * body.heave_mobility + dot(moment, body.heave_coupling)
    return (
        impulse * (1.0 / body.mass) + body.axes.up * heave,
        transformed(body.inverse_inertia, moment) + body.heave_coupling * upward,
    )


@kernel
def gyroscopic_impulse(body: BodyState, momentum: Vec3, step: float) -> Vec3:
    """N m s on a body that turns a rotor of that angular momentum with it.

    This is the implicit midpoint rule in closed form, which keeps the energy of the nutation.
    """
    first = cross(momentum, body.angular_velocity) * step
    turn = transformed(body.inverse_inertia, first)
    second = cross(momentum, turn) * (0.5 * step)
    ratio = dot(second, transformed(body.inverse_inertia, second)) / max(dot(first, turn), 1e-300)
    return (first + second) * (1.0 / (1.0 + ratio))


@kernel
def apply_impulse(body: BodyState, impulse: Vec3, moment: Vec3) -> None:
    """N s at the centre of mass, and N m s about it."""
    linear, angular = response(body, impulse, moment)
    body.velocity += linear
    body.angular_velocity += angular


@kernel
def mobility(body: BodyState, direction: Vec3, moment: Vec3) -> float:
    """The inverse of the effective mass, 1/kg: speed along a direction per unit of impulse."""
    linear, angular = response(body, direction, moment)
    return dot(linear, direction) + dot(angular, moment)


@kernel
def point_velocity(body: BodyState, arm: Vec3) -> Vec3:
    return body.velocity + cross(body.angular_velocity, arm)


@kernel
def pose_at(body: BodyState, time: float) -> tuple[Vec3, Axes]:
    """Where its present velocities put it at a time within the tick."""
    ahead = time - body.clock
    return body.position + body.velocity * ahead, turned(body.axes, body.angular_velocity * ahead)


@kernel
def is_moving(body: BodyState) -> bool:
    return length(body.velocity) + length(body.angular_velocity) > 0.0


@kernel
def swept_shape(body: BodyState, shift: Vec3, turn: Vec3, margin: float) -> OrientedBox:
    """The box round the body's shape as it shifts and turns."""
    angle, corner = absolute(to_local(body.axes, turn)), absolute(body.box_centre)
    corner += body.box_half
    swing = Vec3(
        angle.y * corner.z + angle.z * corner.y,
        angle.z * corner.x + angle.x * corner.z,
        angle.x * corner.y + angle.y * corner.x,
    )
    centre = body.position + to_world(body.axes, body.box_centre)
    return swept(OrientedBox(centre, body.axes, body.box_half + swing), shift, margin)


@kernel
def box_seen_from(body: BodyState, box: OrientedBox, tick: float) -> OrientedBox:
    """The box in the body's frame, swept by the body's own motion through the tick."""
    arm = box.centre - body.position
    frame = body.axes
    axes = Axes(
        to_local(frame, box.axes.forward),
        to_local(frame, box.axes.left),
        to_local(frame, box.axes.up),
    )
    shift = to_local(frame, point_velocity(body, arm)) * -tick
    wobble = length(body.angular_velocity) * tick * length(box.half)
    return swept(OrientedBox(to_local(frame, arm), axes, box.half), shift, wobble)


@kernel
def integrate(body: BodyState, step: float) -> None:
    """Moves the body. Carrying its angular momentum to the new pose is the gyroscopic torque.

    Done explicitly that gains energy, and a tumbling body runs away; so the energy is kept too.
    """
    spin = to_local(body.axes, body.angular_velocity)
    local_momentum = times(spin, body.inertia)
    energy = dot(spin, local_momentum)
    momentum = to_world(body.axes, local_momentum)

    body.position += body.velocity * step
    body.axes = turned(body.axes, body.angular_velocity * step)
    body.clock += step

    if energy > 1e-200:
        carried = to_local(body.axes, momentum)
        inertia = body.inertia
        spin = Vec3(carried.x / inertia.x, carried.y / inertia.y, carried.z / inertia.z)
        body.angular_velocity = to_world(body.axes, spin * math.sqrt(energy / dot(spin, carried)))
