"""Runs what a level put into a world that moves by itself: its machines and its traffic."""

from collections.abc import Callable

import physics
from game.level.machines import mover_of
from game.level.traffic import drivers_of


class Machinery:
    """Call `update()` before each `world.step()`."""

    def __init__(self, world: physics.World) -> None:
        self.world = world
        self._jobs: list[Callable[[], None]] = []
        self._due: tuple[int, list[physics.Body]] = -1, []

    def update(self) -> None:
        tick, bodies = self.world.tick_count, self.world.bodies
        if (tick, bodies) != self._due:  # time has jumped, or something has come or gone
            self._jobs = [*filter(None, map(mover_of, bodies)), *drivers_of(self.world.vehicles)]
        self._due = tick + 1, bodies
        for job in self._jobs:
            job()
