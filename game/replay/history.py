"""The recent past of a world, as snapshots to go back to."""

import bisect
import math
from collections import deque

import physics
from physics import Snapshot

_BUDGET = 200e6  # bytes, and as much again for ruts
_BYTES_A_PART = 6000  # of a snapshot, for each body and each wheel


class History:
    """A snapshot of every tick; in a crowded world, of as many as the memory allows."""

    def __init__(self, world: physics.World) -> None:
        self._world = world
        self._snapshots = deque([world.snapshot()])
        self._next_tick = 0

    @property
    def span(self) -> tuple[float, float]:
        return self._snapshots[0].time, self._snapshots[-1].time

    def keep(self, seconds: float) -> None:
        """After each tick. A tick taken after going back ends the future that there was."""
        world, snapshots = self._world, self._snapshots
        while snapshots and snapshots[-1].tick_count >= world.tick_count:
            snapshots.pop()
            self._next_tick = 0
        if world.tick_count >= self._next_tick and (seconds or not snapshots):
            snapshots.append(world.snapshot())
            parts = len(world.bodies) + sum(len(each.wheels) for each in world.vehicles)
            wanted = parts * _BYTES_A_PART * seconds * world.tick_rate
            self._next_tick = world.tick_count + math.ceil(wanted / _BUDGET)
        while len(snapshots) > 1 and snapshots[1].time <= world.time - seconds:
            snapshots.popleft()
        while snapshots[-1].ruts.bytes_since(snapshots[0].ruts) > _BUDGET:
            snapshots.popleft()

    def keep_present(self) -> None:
        """Before leaving it, so that nothing done since the last snapshot is lost."""
        if self._snapshots[-1].tick_count == self._world.tick_count:
            self._snapshots.pop()
        self._snapshots.append(self._world.snapshot())

    def nearest(self, time: float) -> Snapshot:
        after = bisect.bisect(self._snapshots, time, key=lambda snapshot: snapshot.time)
        around = {max(after - 1, 0), min(after, len(self._snapshots) - 1)}
        return min((self._snapshots[i] for i in sorted(around)), key=lambda s: abs(s.time - time))
