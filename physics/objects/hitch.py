"""The joint between a tractor and its trailer, as a view of the trailer's row."""

import math
from typing import Any

import numpy as np

from physics.chassis.hitch import Coupling
from physics.chassis.settings import HitchKind
from physics.numerics import ZERO, Floats, Vec3
from physics.objects.placement import place
from physics.objects.rigs import COUPLING_REACH, Rigs
from physics.objects.vehicle import Vehicle


class Hitch:
    """Made by `world.hitch(tractor, trailer)`, and undone by `world.remove(hitch)`."""

    def __init__(self, tractor: Vehicle, trailer: Vehicle) -> None:
        self.tractor, self.trailer = tractor, trailer

    @property
    def fits(self) -> bool:
        return self.tractor.spec.hitch.kind == self.trailer.spec.coupling.kind != HitchKind.NONE

    @property
    def position(self) -> Floats:
        """Of the tractor's half of the joint."""
        return self.tractor.position + self.tractor.rotation @ self._tractor_point()

    @property
    def gap(self) -> float:
        """m between the two halves."""
        return float(np.linalg.norm(self._offset()))

    @property
    def angle(self) -> float:
        """rad by which the tractor points to the left of the trailer."""
        forward = self.trailer.rotation.T @ self.tractor.rotation[:, 0]
        return math.atan2(forward[1], forward[0])

    @property
    def force(self) -> Floats:
        """N on the trailer, in the world frame."""
        return np.array(self._state.force)

    @property
    def _state(self) -> Coupling:
        return self.trailer.group._state.coupling

    def _tractor_point(self) -> Floats:
        return self.tractor.spec.hitch.position - self.tractor.centre_of_mass

    def _trailer_point(self) -> Floats:
        return self.trailer.spec.coupling.position - self.trailer.centre_of_mass

    def _offset(self) -> Floats:
        return self.position - self.trailer.position - self.trailer.rotation @ self._trailer_point()

    def _couple(self) -> None:
        state = self._state
        state.tractor, state.kind = self.tractor._row, self.trailer.spec.coupling.kind
        state.point, state.tractor_point = (
            Vec3(*self._trailer_point()),
            Vec3(*self._tractor_point()),
        )
        self._tell_both()

    def _uncouple(self) -> None:
        state = self._state
        state.tractor, state.force, state.roll_torque = 0, ZERO, 0.0
        self._tell_both()

    def _tell_both(self) -> None:
        """Wakes them, and tells each gearbox what it pulls."""
        for vehicle in (self.tractor, self.trailer):
            rig = vehicle.group._rigs.rig_of(vehicle)
            mass = sum(body.mass for body in rig)
            for body in rig:
                body._tables.state.groups[body._row].powertrain.state.towed_mass = mass - body.mass
            vehicle.wake()

    def _bring_trailer(self, heading: float, speed: float) -> None:
        """Stands the trailer behind the tractor, then pitches it about its axles onto the hitch."""
        trailer = self.trailer
        back = -self._trailer_point()[0] * self.tractor.rotation[:, 0]
        place(trailer.group, self.position + back + (0, 0, 1.0), heading, speed)
        axles = np.mean([wheel.hub_position for wheel in trailer.wheels], axis=0)
        forward, left, up = trailer.rotation.T
        pitch = math.atan2(self._offset() @ up, (self.position - axles) @ forward)
        forward = forward * math.cos(pitch) + up * math.sin(pitch)
        rotation = np.column_stack([forward, left, np.cross(forward, left)])
        trailer._move(self.position - rotation @ self._trailer_point(), rotation)


def couple(rigs: Rigs[Hitch], tractor: Vehicle, trailer: Vehicle) -> Hitch:
    hitch = Hitch(tractor, trailer)
    if not hitch.fits or not (tractor.wheels and trailer.wheels):
        raise ValueError(
            f"{tractor.spec.name} cannot tow {trailer.spec.name}: both need wheels, and its "
            f'hitch.kind, "{tractor.get("hitch.kind")}", must be "ball" or "fifth_wheel" '
            f'and the same as the trailer\'s coupling.kind, "{trailer.get("coupling.kind")}"'
        )
    if tractor.ghost != trailer.ghost:
        raise ValueError("a ghost can be hitched only to another ghost")
    rigs.couple(hitch)
    if hitch.gap > COUPLING_REACH:
        rigs.bring_trailers(tractor, tractor.heading, tractor.speed)
        head: Any = max(rigs.rig_of(tractor), key=lambda each: len(rigs.towed_by(each)))
        if not head._trailers_have_room():
            head._put_down(head.position, head.heading, head.speed)
    return hitch
