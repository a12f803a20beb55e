"""The last two poses of every body and wheel, and the poses between them."""

from dataclasses import dataclass

import numpy as np

import physics
from game.mesh import Floats, unit
from physics.readout import Readout


@dataclass(frozen=True)
class Pose:
    """All bodies and wheels at one moment, in the world. Axes are rows: forward, left, up."""

    positions: Floats  # (bodies, 3)
    axes: Floats  # (bodies, 3, 3)
    hubs: Floats  # (wheels, 3)
    wheel_axes: Floats  # (wheels, 3, 3): steered and cambered, but not spun
    spins: Floats  # (wheels,) rad


@dataclass(frozen=True)
class _Tick:
    positions: Floats
    axes: Floats
    hubs: Floats  # in the body's frame, where a wheel moves in a straight line
    axles: Floats  # likewise
    spins: Floats
    jumps: list[int]


class Poses:
    def __init__(self, world: physics.World) -> None:
        self.readout = Readout(world)
        self._now: _Tick = self._read()
        self._before = self._now

    def capture(self) -> None:
        """Call after every tick. A body that was placed is not blended from where it was."""
        if self.catch_up():
            return
        before, now = self._before, self._now = self._now, self._read()
        if before.jumps != now.jumps:
            jumped = np.not_equal(before.jumps, now.jumps)
            before.positions[jumped], before.axes[jumped] = now.positions[jumped], now.axes[jumped]

    def catch_up(self) -> bool:
        """Takes in bodies and wheels that were added or removed, and says whether any were."""
        if self.readout.is_current():
            return False
        self.readout = Readout(self.readout.world)
        self._before = self._now = self._read()
        return True

    def snap(self) -> None:
        """Forgets the earlier pose."""
        if not self.catch_up():
            self._before = self._now = self._read()

    def body_at(self, body: physics.Body, blend: float) -> tuple[Floats, Floats]:
        """Its position, and its rotation from body to world."""
        index = self.readout.body_indices[body]
        before, now = self._before, self._now
        axes = _squared_up(_mix(before.axes[index], now.axes[index], blend))
        return _mix(before.positions[index], now.positions[index], blend), axes.T

    def at(self, blend: float) -> Pose:
        """`blend` of the way from the tick before to the latest."""
        before, now, owners = self._before, self._now, self.readout.owners
        positions = _mix(before.positions, now.positions, blend)
        axes = _squared_up(_mix(before.axes, now.axes, blend))
        carriers = axes[owners]
        hubs = np.einsum("wi,wij->wj", _mix(before.hubs, now.hubs, blend), carriers)
        left = unit(np.einsum("wi,wij->wj", _mix(before.axles, now.axles, blend), carriers))
        forward = unit(_cross(left, carriers[:, 2]))
        wheel_axes = np.stack([forward, left, _cross(forward, left)], axis=1)
        spins = _mix(before.spins, now.spins, blend)
        return Pose(positions, axes, hubs + positions[owners], wheel_axes, spins)

    def _read(self) -> _Tick:
        readout = self.readout
        bodies, wheels, rows = readout.body_table, readout.wheel_table, readout.wheel_rows
        hubs = wheels["fit"]["mount"][rows]
        hubs[:, 2] += wheels["now"]["travel"][rows]
        return _Tick(
            bodies["position"][readout.body_rows],
            bodies["axes"][readout.body_rows],
            hubs,
            wheels["now"]["axle"][rows],
            wheels["spin_angle"][rows],
            [body.jumps for body in readout.bodies],
        )


def _mix(before: Floats, now: Floats, blend: float) -> Floats:
    return before + (now - before) * blend


def _cross(a: Floats, b: Floats) -> Floats:
    """Several times faster than `np.cross` on a few rows."""
    after, last = (1, 2, 0), (2, 0, 1)
    return a.take(after, -1) * b.take(last, -1) - a.take(last, -1) * b.take(after, -1)


def _squared_up(axes: Floats) -> Floats:
    forward = unit(axes[..., 0, :])
    up = unit(_cross(forward, axes[..., 1, :]))
    return np.stack([forward, _cross(up, forward), up], axis=-2)
