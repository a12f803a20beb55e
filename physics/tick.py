"""The order of a tick, and the parts of it that only Python can do."""

import warnings
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from physics.stepping import DONE, WANTS_ROOM, advance
from physics.survey import survey
from physics.tables import with_more_room
from physics.workers import Workers

if TYPE_CHECKING:
    from physics.world import World

_STAGES = ("survey", "rays", "substeps", "Bullet")
_JUMPS_WORTH_A_SORT = 16


class SimulationWarning(UserWarning):
    """The simulation goes on, but not quite as it was asked to."""


class Ticker:
    def __init__(self, world: "World") -> None:
        self.is_in_hook = False
        self.jumps = 0  # bodies that have come or been moved since the last tick
        self._world, self._tables = world, world._tables
        self._threads = 1
        self._workers: Workers | None = None
        self._marks: tuple[float, ...] = (0.0,) * (len(_STAGES) + 1)

    @property
    def threads(self) -> int:
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        self._threads, self._workers = count, Workers(count) if count > 1 else None

    @property
    def stage_times(self) -> dict[str, float]:
        return dict(zip(_STAGES, np.diff(self._marks).tolist(), strict=True))

    def tick(self) -> BaseException | None:
        """Returns what a hook raised."""
        world, tables, began = self._world, self._tables, perf_counter()
        world._static.build_tree()
        if self.jumps > _JUMPS_WORTH_A_SORT:
            tables.sort_sweep()
        self.jumps = 0
        world._resolving.update()
        wants_rays = survey(tables.state)
        surveyed = perf_counter()

        if wants_rays:
            self._cast_wheel_rays()
        cast = perf_counter()

        if self._workers:
            self._workers.step_islands_apart(tables.state)
        request = advance(tables.state)
        failure = None if request == DONE else self._serve(request)
        stepped = perf_counter()

        pieces, diverged = tables.outcome()
        if diverged:
            self._recover()
        if pieces:
            world._dynamics.step()
        self._marks = began, surveyed, cast, stepped, perf_counter()
        return failure

    def _cast_wheel_rays(self) -> None:
        world, state = self._world, self._tables.state
        for row in np.flatnonzero(state.groups["wants_rays"] & ~state.bodies["asleep"]).tolist():
            if row in world._groups:
                wheels = self._tables.block("wheels", row)
                rig = [each.body._row for each in world._rigs.rig_of(world._groups[row])]
                hits = world._rays.cast(wheels["ray_start"], wheels["ray_end"], rig)
                wheels["ray_hit"][:] = hits.hit & ~(hits.is_back & (hits.body_row > 0))
                wheels["ray_point"][:], wheels["ray_normal"][:] = hits.point, hits.normal
                wheels["ray_body"][:], wheels["ray_tag"][:] = hits.body_row, hits.tag

    def _serve(self, request: int) -> BaseException | None:
        """Does what the substeps stop for until the tick is done."""
        tables, groups = self._tables, self._world._groups
        failure, self.is_in_hook = None, True
        while request != DONE:
            if request == WANTS_ROOM:
                tables.state = with_more_room(tables.state)
            elif failure is None:
                try:
                    for row in tables.state.members[: tables.clock.wheeled_count].tolist():
                        for hook in groups[row]._hooks:
                            hook(groups[row])
                except BaseException as error:
                    failure = error
            request = advance(tables.state)
        self.is_in_hook = False
        return failure

    def _recover(self) -> None:
        world, groups = self._world, self._tables.state.groups
        self._tables.clock.diverged = False
        for row in np.flatnonzero(groups["diverged"]).tolist():
            groups[row].diverged = False
            if row in world._groups:
                world._groups[row].reset()
                world._groups[row]._wheel_rows()["spin_angle"][:] = 0.0
            warnings.warn(
                f"the state of the body at {world._bodies[row].position.round(2)} stopped being "
                f"finite at {world.time:.2f} s, so it was stopped and reset",
                SimulationWarning,
                stacklevel=4,
            )
