"""The order of a tick, and the parts of it that only Python can do."""

from collections.abc import Collection
from time import perf_counter
from typing import Protocol

import numpy as np

from physics.collision.rays import RayCaster
from physics.solver.clock import Clock
from physics.solver.soft_ground import work_soil
from physics.solver.state import Request
from physics.solver.stepping import advance
from physics.solver.survey import survey
from physics.solver.tables import Tables, with_more_room
from physics.solver.workers import Workers

_STAGES = ("survey", "rays", "substeps", "Bullet")  # the last is a released key, and takes no time
_JUMPS_WORTH_A_SORT = 16


class Callers(Protocol):
    """What a tick asks of the objects that stand for its rows."""

    def before_tick(self) -> None: ...
    def unseen_rows(self, row: int) -> Collection[int]: ...
    def run_hooks(self, row: int) -> None: ...
    def recover(self, row: int) -> None: ...


class Ticker:
    def __init__(self, tables: Tables, clock: Clock, rays: RayCaster, callers: Callers) -> None:
        self._tables, self._clock, self._callers = tables, clock, callers
        self._rays = rays
        self.threads = 1
        self._workers: Workers | None = None
        self._marks: tuple[float, ...] = (0.0,) * (len(_STAGES) + 1)

    @property
    def stage_times(self) -> dict[str, float]:
        return dict(zip(_STAGES, np.diff(self._marks).tolist(), strict=True))

    def set_threads(self, count: int) -> None:
        self.threads, self._workers = count, Workers(count) if count > 1 else None

    def tick(self) -> None:
        """If a hook raises, the tick is finished first."""
        tables, began = self._tables, perf_counter()
        self._callers.before_tick()
        if tables.jumps > _JUMPS_WORTH_A_SORT:
            tables.sort_sweep()
        tables.jumps = 0
        while (request := survey(tables.state)) == Request.ROOM:
            tables.state = with_more_room(tables.state)
        surveyed = perf_counter()

        if request == Request.RAYS:
            self._cast_wheel_rays()
        cast = perf_counter()

        if self._workers:
            self._workers.step_independent_islands(tables.state)
        request = advance(tables.state)
        failure = None if request == Request.DONE else self._serve(request)
        if tables.has_diverged():
            self._recover()
        if tables.state.ground.soil_is_due[0]:
            self._work_soil()
        stepped = perf_counter()

        self._marks = began, surveyed, cast, stepped, stepped
        self._clock.tick_count += 1
        if failure:
            raise failure

    def compile_outer_stages(self) -> None:
        """Runs the stages before and after the substeps. For an empty world."""
        survey(self._tables.state)
        self._work_soil()

    def _work_soil(self) -> None:
        state, grid = self._tables.state, self._tables.ruts.grid
        state.ground.soil_is_due[0] = 0
        work_soil(
            state.tick, state.bodies, state.groups, state.wheels, state.ground.materials, grid
        )

    def _cast_wheel_rays(self) -> None:
        state = self._tables.state
        for row in np.flatnonzero(state.groups["wants_rays"] & ~state.bodies["asleep"]).tolist():
            ray = self._tables.wheels_of(row).ray
            if len(ray):
                starts, ends = np.transpose(ray.start), np.transpose(ray.end)
                hits = self._rays.cast(starts, ends, self._callers.unseen_rows(row))
                ray.hit = hits.hit & ~(hits.is_back & (hits.body_row > 0))
                ray.point, ray.normal = hits.point.T, hits.normal.T
                ray.body, ray.tag = hits.body_row, hits.tag

    def _serve(self, request: int) -> BaseException | None:
        """Does what the substeps stop for until the tick is done. Returns what a hook raised."""
        tables = self._tables
        failure, self._clock.is_in_hook = None, True
        while request != Request.DONE:
            if request == Request.ROOM:
                tables.state = with_more_room(tables.state)
            elif failure is None:
                try:
                    for row in tables.state.members[: tables.tick.wheeled_count].tolist():
                        self._callers.run_hooks(row)
                except BaseException as error:
                    failure = error
            request = advance(tables.state)
        self._clock.is_in_hook = False
        return failure

    def _recover(self) -> None:
        groups = self._tables.state.groups
        self._tables.tick.diverged = False
        for row in np.flatnonzero(groups["diverged"]).tolist():
            groups[row].diverged = False
            self._callers.recover(row)
