"""Keeps the picture of a station's moment of interest until the verdict is given."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import physics
from game.level.stations import Station
from game.qa.report import Picture

if TYPE_CHECKING:
    from game.qa.drive import Stage

UNSCRIPTED_REACH = 20.0  # m
_STILL = 1.0  # m
_NEARLY = 0.98  # a tester may stop just short of where the script does


def reach_of(stage: "Stage", station: Station) -> float:
    """How far from its start the scripted drive is at `picture_at`."""
    from game.qa.drive import Drive

    if not station.drive:
        return UNSCRIPTED_REACH
    drive = Drive(stage, station)
    start = drive.car.position
    while not drive.finished and stage.world.time < station.picture_at:
        drive.tick()
    return math.dist(start, drive.car.position)


class Moment:
    def __init__(
        self, car: physics.Vehicle, station: Station, reach: float, capture: Callable[[], Picture]
    ) -> None:
        """It comes when the car is `reach` from its start; with none, at `picture_at`."""
        self.picture: Picture | None = None
        self.car, self._start, self._capture = car, car.position, capture
        self._time, self._reach = station.picture_at, reach

    def update(self) -> None:
        """After each tick."""
        if self._reach < _STILL:
            is_due = self.car.world.time >= self._time
        else:
            is_due = math.dist(self._start, self.car.position) >= _NEARLY * self._reach
        if is_due:
            self.kept()

    def kept(self) -> Picture:
        """The present stands in for a moment that has not come."""
        return self.retake() if self.picture is None else self.picture

    def retake(self) -> Picture:
        self.picture = self._capture()
        return self.picture
