"""The last two poses of every body and wheel, and the poses between them."""

from typing import NamedTuple

import numpy as np

import physics
from physics import BodyOutput, WheelOutput
from physics.numerics import (
    Axes,
    Floats,
    Ints,
    Packs,
    Rows,
    Vec3,
    cross,
    entry_kernel,
    kernel,
    lerp,
    new_rows,
    orthonormalised,
    to_world,
    unit,
)


class Pose(NamedTuple):
    """All bodies and wheels at one moment, in the world. Axes are rows: forward, left, up."""

    positions: Floats  # (bodies, 3)
    axes: Floats  # (bodies, 3, 3)
    hubs: Floats  # (wheels, 3)
    wheel_axes: Floats  # (wheels, 3, 3): steered and cambered, but not spun
    spins: Floats  # (wheels,) rad


class BodyAt:
    position: Vec3
    axes: Axes


class WheelAt:
    hub: Vec3  # in the body's frame, where a wheel moves in a straight line
    axle: Vec3  # likewise
    spin: float  # rad


class BodyTicks:
    before: BodyAt
    now: BodyAt


class WheelTicks:
    before: WheelAt
    now: WheelAt


class Poses:
    def __init__(self, world: physics.World) -> None:
        self._last: tuple[float, Pose] | None = None
        self._relist(world)

    def capture(self) -> None:
        """Call after every tick. A body that was placed is not blended from where it was."""
        if self.catch_up():
            return
        jumps = self._jumps
        self._read()
        if jumps != self._jumps:
            jumped = np.not_equal(jumps, self._jumps)
            self._bodies["before"][jumped] = self._bodies["now"][jumped]

    def catch_up(self) -> bool:
        """Takes in bodies and wheels that were added or removed, and says whether any were."""
        if self.readout.is_current():
            return False
        self._relist(self.readout.world)
        return True

    def snap(self) -> None:
        """Forgets the earlier pose."""
        if not self.catch_up():
            self._read()
            self._read()

    def at(self, blend: float) -> Pose:
        """`blend` of the way from the tick before to the latest. It is only to be read."""
        if self._last is None or self._last[0] != blend:
            bodies, wheels = len(self._bodies), len(self._wheels)
            shapes = (bodies, 3), (bodies, 3, 3), (wheels, 3), (wheels, 3, 3), wheels
            arrays = [np.empty(shape) for shape in shapes]
            blend_ticks(self._bodies, self._wheels, self.readout.owners, float(blend), *arrays)
            self._last = blend, Pose(*arrays)
        return self._last[1]

    def _relist(self, world: physics.World) -> None:
        self.readout = readout = world.readout()
        self._bodies = new_rows(BodyTicks, len(readout.bodies))
        self._wheels = new_rows(WheelTicks, len(readout.wheels))
        self.snap()

    def _read(self) -> None:
        readout = self.readout
        tables = readout.body_table, readout.wheel_table, readout.body_rows, readout.wheel_rows
        note_tick(self._bodies, self._wheels, *tables)
        self._jumps = [body.jumps for body in readout.bodies]
        self._last = None


def compile_kernels() -> None:
    Poses(physics.World()).at(1.0)


@entry_kernel
def note_tick(
    bodies: Rows[BodyTicks],
    wheels: Rows[WheelTicks],
    body_table: Rows[BodyOutput],
    wheel_table: Packs[WheelOutput],
    body_rows: Ints,
    wheel_rows: Ints,
) -> None:
    for index in range(len(bodies)):
        body, body_output = bodies[index], body_table[body_rows[index]]
        body.before = body.now
        body.now.position, body.now.axes = body_output.position, body_output.axes
    for index in range(len(wheels)):
        wheel, output = wheels[index], wheel_table[wheel_rows[index]]
        wheel.before = wheel.now
        wheel.now.hub, wheel.now.axle, wheel.now.spin = output.hub, output.axle, output.spin_angle


@entry_kernel
def blend_ticks(
    bodies: Rows[BodyTicks],
    wheels: Rows[WheelTicks],
    owners: Ints,
    blend: float,
    positions: Floats,
    axes: Floats,
    hubs: Floats,
    wheel_axes: Floats,
    spins: Floats,
) -> None:
    """Fills the arrays of a `Pose`."""
    for index in range(len(bodies)):
        position, frame = body_between(bodies[index], blend)
        store(position, frame, positions[index], axes[index])
    for index in range(len(wheels)):
        before, now = wheels[index].before, wheels[index].now
        position, frame = body_between(bodies[owners[index]], blend)
        hub = position + to_world(frame, between(before.hub, now.hub, blend))
        left = unit(to_world(frame, between(before.axle, now.axle, blend)))
        forward = unit(cross(left, frame.up))
        store(hub, Axes(forward, left, cross(forward, left)), hubs[index], wheel_axes[index])
        spins[index] = lerp(before.spin, now.spin, blend)


@kernel
def between(before: Vec3, now: Vec3, blend: float) -> Vec3:
    return before + (now - before) * blend


@kernel
def body_between(body: BodyTicks, blend: float) -> tuple[Vec3, Axes]:
    before, now = body.before.axes, body.now.axes
    forward, left = (
        between(before.forward, now.forward, blend),
        between(before.left, now.left, blend),
    )
    position = between(body.before.position, body.now.position, blend)
    return position, orthonormalised(Axes(forward, left, now.up))


@kernel
def store(position: Vec3, frame: Axes, to_position: Floats, to_axes: Floats) -> None:
    for axis in range(3):
        to_position[axis] = position[axis]
        to_axes[0, axis], to_axes[1, axis] = frame.forward[axis], frame.left[axis]
        to_axes[2, axis] = frame.up[axis]
