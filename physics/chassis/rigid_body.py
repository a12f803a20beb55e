"""A rigid body's state, how it answers an impulse, and how it moves through a substep."""

import enum
import math
from typing import Annotated

from physics.collision.tree import TriangleCache
from physics.collision.triangles import OrientedBox
from physics.kernel import kernel
from physics.records import Ints
from physics.vector import (
    Axes,
    Vec3,
    absolute,
    cross,
    dot,
    length,
    splat,
    times,
    to_local,
    to_world,
    turned,
)

MAX_NEIGHBOURS = 48


class BodyKind(enum.IntEnum):
    NONE = 0  # a spare row; also row 0, which stands for the static ground
    STATIC = 1
    KINEMATIC = 2
    DYNAMIC = 3  # Bullet moves it
    WHEELED = 4  # the substeps move it


class Seat:
    """How a loose body has lain, and what it has borne, while wheels stand on it."""

    position: Vec3
    axes: Axes
    time: float  # s that it has kept near that pose
    reaction: Vec3  # N s a tick, smoothed
    moment: Vec3
    held_reaction: Vec3  # the same when it was last awake
    held_moment: Vec3


class BodyState:
    kind: BodyKind
    asleep: bool
    position: Vec3  # m, the centre of mass
    axes: Axes
    velocity: Vec3  # m/s, world frame
    angular_velocity: Vec3  # rad/s, world frame
    mass: float  # kg
    inertia: Vec3  # kg m2, about its own axes
    unsprung: Axes  # sum of m J J^T over the wheels, in heave, roll and pitch

    heave_mobility: float  # 1/kg, along `up`, beyond 1 / mass
    heave_coupling: Vec3  # turn per impulse along `up`, and the reverse; world frame
    turn_mobility: Axes  # 1/(kg m2), world frame

    box_centre: Vec3  # m, of the box round its shape, in its own frame
    box_half: Vec3
    reach: float  # m, from the centre of mass to the farthest part, wheels included
    extent: Vec3  # m, the same along each of its axes; only with wheels
    first_triangle: int
    triangle_count: int

    velocity_changed: bool  # Bullet must be told
    seat: Seat

    # The rest lasts one tick.
    clock: float  # s into the tick at which the pose holds
    start_position: Vec3
    start_axes: Axes
    mean_velocity: Vec3  # what takes it from the start pose to the end pose
    mean_angular_velocity: Vec3
    island: int  # row of the first body among those stepped together; 0 if not stepped
    next_in_island: int
    is_apart: bool  # of an island's first: it has no hook, and pushes no body outside it
    hull_near: bool  # Bullet must see it
    reaction: Vec3  # N s, from wheels on it while it is treated as immovable
    reaction_moment: Vec3
    neighbour_count: int
    neighbours: Annotated[Ints, MAX_NEIGHBOURS]

    ground_cache: TriangleCache


@kernel
def update_mobility(body: BodyState) -> None:
    """Inverts the mass matrix less the wheels' travel freedoms, and turns it to the world frame.

    Only heave, roll and pitch are coupled, so that is one symmetric 3x3 inverse.
    """
    heave = Vec3(body.mass, 0.0, 0.0) - body.unsprung.forward
    roll = Vec3(0.0, body.inertia.x, 0.0) - body.unsprung.left
    pitch = Vec3(0.0, 0.0, body.inertia.y) - body.unsprung.up
    scale = 1.0 / dot(heave, cross(roll, pitch))
    from_heave = cross(roll, pitch) * scale
    from_roll = cross(pitch, heave) * scale
    from_pitch = cross(heave, roll) * scale

    forward, left, up = body.axes
    body.heave_mobility = from_heave.x - 1.0 / body.mass
    body.heave_coupling = forward * from_heave.y + left * from_heave.z
    turns = Axes(
        forward * from_roll.y + left * from_roll.z,
        forward * from_pitch.y + left * from_pitch.z,
        up * (1.0 / body.inertia.z),
    )
    body.turn_mobility = Axes(
        to_world(turns, Vec3(forward.x, left.x, up.x)),
        to_world(turns, Vec3(forward.y, left.y, up.y)),
        to_world(turns, Vec3(forward.z, left.z, up.z)),
    )


@kernel
def response(body: BodyState, impulse: Vec3, moment: Vec3) -> tuple[Vec3, Vec3]:
    """The changes of velocity and angular velocity that an impulse would make."""
    upward = dot(impulse, body.axes.up)
    heave = upward * body.heave_mobility + dot(moment, body.heave_coupling)
    return (
        impulse * (1.0 / body.mass) + body.axes.up * heave,
        to_world(body.turn_mobility, moment) + body.heave_coupling * upward,
    )


@kernel
def push(body: BodyState, impulse: Vec3, moment: Vec3) -> None:
    linear, angular = response(body, impulse, moment)
    body.velocity += linear
    body.angular_velocity += angular


@kernel
def mobility(body: BodyState, direction: Vec3, moment: Vec3) -> float:
    """Speed gained along a direction per unit of impulse along it, 1/kg."""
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
def swept(box: OrientedBox, shift: Vec3, margin: float) -> OrientedBox:
    """A box that holds the given one all along a shift, with a margin round it."""
    growth = absolute(to_local(box.axes, shift)) * 0.5 + splat(margin)
    return OrientedBox(box.centre + shift * 0.5, box.axes, box.half + growth)


@kernel
def swept_shape(body: BodyState, shift: Vec3, turn: Vec3, margin: float) -> OrientedBox:
    """The box round the body's shape as it shifts and turns from its start pose."""
    angle, corner = absolute(to_local(body.start_axes, turn)), absolute(body.box_centre)
    corner += body.box_half
    swing = Vec3(
        angle.y * corner.z + angle.z * corner.y,
        angle.z * corner.x + angle.x * corner.z,
        angle.x * corner.y + angle.y * corner.x,
    )
    centre = body.start_position + to_world(body.start_axes, body.box_centre)
    return swept(OrientedBox(centre, body.start_axes, body.box_half + swing), shift, margin)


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
    body.mean_angular_velocity += body.angular_velocity * step
    body.clock += step

    if energy > 1e-200:
        carried = to_local(body.axes, momentum)
        inertia = body.inertia
        spin = Vec3(carried.x / inertia.x, carried.y / inertia.y, carried.z / inertia.z)
        body.angular_velocity = to_world(body.axes, spin * math.sqrt(energy / dot(spin, carried)))
