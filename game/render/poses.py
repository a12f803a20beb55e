"""The last two poses of every body and wheel, and the poses between them."""

from dataclasses import dataclass

import numpy as np

import physics
from game.mesh import Floats, unit


@dataclass(frozen=True)
class Pose:
    """All bodies and wheels at one moment, in the world."""

    positions: Floats  # (bodies, 3)
    rotations: Floats  # (bodies, 3, 3)
    hubs: Floats  # (wheels, 3)
    wheel_rotations: Floats  # (wheels, 3, 3): steered and cambered, but not spun
    spins: Floats  # (wheels,) rad


@dataclass(frozen=True)
class _Tick:
    positions: Floats
    rotations: Floats
    hubs: Floats  # in the body's frame, where a wheel moves in a straight line
    axles: Floats  # likewise
    spins: Floats


class Poses:
    def __init__(self, world: physics.World) -> None:
        self._world = world
        self.bodies: list[physics.Body] = []
        self.wheels: list[physics.Wheel] = []
        self.body_rows: dict[physics.Body, int] = {}
        self.wheel_rows: dict[physics.Vehicle, range] = {}
        self._list_bodies()
        self._now: _Tick = self._read()
        self._before = self._now

    def capture(self) -> None:
        """Call after every tick. When a body has come or gone, this tick is not blended."""
        if not self.catch_up():
            self._before, self._now = self._now, self._read()

    def catch_up(self) -> bool:
        """Takes in bodies added or removed since the last tick, and says whether there were any."""
        changed = list(self._world.bodies) != self.bodies
        if changed:
            self.snap()
        return changed

    def snap(self) -> None:
        """Forgets the earlier pose, after something has jumped."""
        if list(self._world.bodies) != self.bodies:
            self._list_bodies()
        self._before = self._now = self._read()

    def body_at(self, body: physics.Body, blend: float) -> tuple[Floats, Floats]:
        row = self.body_rows[body]
        before, now = self._before, self._now
        rotation = _squared_up(_mix(before.rotations[row], now.rotations[row], blend))
        return _mix(before.positions[row], now.positions[row], blend), rotation

    def at(self, blend: float) -> Pose:
        """`blend` of the way from the tick before to the latest."""
        before, now = self._before, self._now
        positions = _mix(before.positions, now.positions, blend)
        rotations = _squared_up(_mix(before.rotations, now.rotations, blend))
        carriers = rotations[self._owners]
        hubs = np.einsum("wij,wj->wi", carriers, _mix(before.hubs, now.hubs, blend))
        left = unit(np.einsum("wij,wj->wi", carriers, _mix(before.axles, now.axles, blend)))
        forward = unit(_cross(left, carriers[:, :, 2]))
        wheel_rotations = np.stack([forward, left, _cross(forward, left)], axis=-1)
        spins = _mix(before.spins, now.spins, blend)
        return Pose(positions, rotations, hubs + positions[self._owners], wheel_rotations, spins)

    def _list_bodies(self) -> None:
        self.bodies = list(self._world.bodies)
        self.body_rows = {body: row for row, body in enumerate(self.bodies)}
        self.wheels, self.wheel_rows = [], {}
        owners: list[int] = []
        for vehicle in self._world.vehicles:
            self.wheel_rows[vehicle] = range(len(owners), len(owners) + len(vehicle.wheels))
            self.wheels += vehicle.wheels
            owners += [self.body_rows[vehicle]] * len(vehicle.wheels)
        self._owners = np.array(owners, int)

    def _read(self) -> _Tick:
        positions = np.array([body.position for body in self.bodies]).reshape(-1, 3)
        rotations = np.array([body.rotation for body in self.bodies]).reshape(-1, 3, 3)
        hubs = np.array([wheel.hub_position for wheel in self.wheels]).reshape(-1, 3)
        axles = np.array([wheel.axle for wheel in self.wheels]).reshape(-1, 3)
        carriers = rotations[self._owners]
        return _Tick(
            positions,
            rotations,
            np.einsum("wji,wj->wi", carriers, hubs - positions[self._owners]),
            np.einsum("wji,wj->wi", carriers, axles),
            np.array([wheel.spin_angle for wheel in self.wheels]),
        )


def _mix(before: Floats, now: Floats, blend: float) -> Floats:
    return before + (now - before) * blend


def _cross(a: Floats, b: Floats) -> Floats:
    """Several times faster than `np.cross` on a few rows."""
    after, last = [1, 2, 0], [2, 0, 1]
    return a[..., after] * b[..., last] - a[..., last] * b[..., after]


def _squared_up(rotations: Floats) -> Floats:
    forward = unit(rotations[..., 0])
    up = unit(_cross(forward, rotations[..., 1]))
    return np.stack([forward, _cross(up, forward), up], axis=-1)
