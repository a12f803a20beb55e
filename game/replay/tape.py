"""The whole drive on a level, as frames to save."""

from collections import deque
from dataclasses import dataclass, field, replace
from itertools import islice

import physics
from physics import Frame, Frames, SavedRuts


@dataclass(eq=False)
class Take:
    """A stretch with the same bodies, hitches and driven vehicle."""

    layout: Frames
    driven: physics.Vehicle
    hitches: list[physics.Hitch]
    tick_rate: float
    end: int  # the tick count of its last frame
    frames: deque[Frame] = field(default_factory=deque)
    ruts: deque[SavedRuts] = field(default_factory=deque)  # for each frame


class Tape:
    def __init__(self, world: physics.World) -> None:
        self._world = world
        self.takes: deque[Take] = deque()
        self._size = 0  # bytes

    def keep(self, driven: physics.Vehicle, most_bytes: float) -> None:
        """After each tick. The oldest frames make room, and those that were rewound over go."""
        world, takes = self._world, self.takes
        while takes and takes[-1].end >= world.tick_count:
            takes[-1].end -= 1
            takes[-1].ruts.pop()
            self._drop(takes[-1], takes[-1].frames.pop())
        continues = bool(takes) and self._continues(takes[-1], driven)
        if most_bytes and (continues or _can_be_cast(world)):
            if not continues:
                takes.append(Take(world.frames(), driven, world.hitches, world.tick_rate, 0))
            takes[-1].frames.append(takes[-1].layout.read())
            takes[-1].ruts.append(world.ground.ruts.save())
            takes[-1].end = world.tick_count
            self._size += takes[-1].frames[-1].nbytes
        while takes and self._size + takes[-1].ruts[-1].bytes_since(takes[0].ruts[0]) > most_bytes:
            takes[0].ruts.popleft()
            self._drop(takes[0], takes[0].frames.popleft())

    def recent(self, seconds: float) -> "Tape":
        """A copy of what led up to the world's present tick, which a rewind may have moved."""
        copy = Tape(self._world)
        for take in reversed(self.takes):
            end = max(len(take.frames) - max(take.end - self._world.tick_count, 0), 0)
            start = max(end - round(seconds * take.tick_rate), 0)
            if start < end:
                frames, ruts = islice(take.frames, start, end), islice(take.ruts, start, end)
                copy.takes.appendleft(replace(take, frames=deque(frames), ruts=deque(ruts)))
            seconds -= (end - start) / take.tick_rate
        return copy

    def _continues(self, take: Take, driven: physics.Vehicle) -> bool:
        is_next = take.end == self._world.tick_count - 1
        return is_next and take.driven is driven and take.layout.is_current()

    def _drop(self, take: Take, frame: Frame) -> None:
        self._size -= frame.nbytes
        if not take.frames:
            self.takes.remove(take)


def _can_be_cast(world: physics.World) -> bool:
    """A replay makes a vehicle from its settings, which lack wheels that were added or removed."""
    return all(
        [wheel.spec.scope for wheel in each.wheels] == [wheel.scope for wheel in each.spec.wheels]
        for each in world.vehicles
    )
