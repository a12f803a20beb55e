"""Shares a tick's substeps among threads. Each island is stepped by the same code as without."""

from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from physics.numerics import new_rows
from physics.solver.state import Phase, Request, State, Tick
from physics.solver.stepping import advance
from physics.solver.tables import scratch_tables, with_more_room

MAX_THREADS = 64
_LEAST_SHARE = 32  # islands; waking a thread for fewer costs more than it saves


class Workers:
    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads - 1, "skidpad")
        self._own_tables: list[dict[str, Any]] = [{} for _ in range(threads)]

    def step_independent_islands(self, state: State) -> None:
        """Takes the first phase of a surveyed tick, if it is worth sharing."""
        tick, bodies = state.tick[0], state.bodies
        rows = np.flatnonzero(
            (bodies["island"] == np.arange(len(bodies))) & bodies["is_independent"]
        )
        count = min(len(self._own_tables), len(rows) // _LEAST_SHARE)
        if count < 2:
            return
        first, *others = (
            (index, state, int(share[0]), int(share[-1]) + 1)
            for index, share in enumerate(np.array_split(rows, count))
        )
        futures = [self._pool.submit(self._step_share, *share) for share in others]
        try:
            diverged = self._step_share(*first)
        finally:
            wait(futures)
        tick.diverged = any([diverged, *(future.result() for future in futures)])
        tick.phase = Phase.SHARED

    def _step_share(self, index: int, shared: State, row: int, end_row: int) -> bool:
        own = self._own_tables[index]
        if len(own.get("members", ())) != len(shared.bodies):
            own.update(scratch_tables(len(shared.bodies)), tick=new_rows(Tick, 1))
        state = shared._replace(**own)
        state.tick[:] = shared.tick
        tick = state.tick[0]
        tick.phase, tick.row, tick.end_row = Phase.WORKER, row, end_row
        while advance(state) == Request.ROOM:
            state = with_more_room(state)
            own.update({name: getattr(state, name) for name in own})
        return bool(tick.diverged)
