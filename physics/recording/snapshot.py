"""A copy of a world's state: its tables, and what each of its objects remembered."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from physics.objects.body import Backend
from physics.objects.rigs import Rigs
from physics.recording.snapshot_file import write_snapshot


class Saveable(Protocol):
    _backend: Backend
    _rigs: Rigs[Any]


class Snapshot:
    """Made by `world.snapshot()`, for `world.restore`. It can be restored any number of times."""

    def __init__(self, world: Saveable) -> None:
        self._backend, self._rigs = backend, rigs = world._backend, world._rigs
        self.time, self.tick_count = backend.clock.time, backend.clock.tick_count
        self._epoch, self._hitches = backend.clock.epoch, rigs.hitches
        self._tables = backend.tables.save()
        self.ruts = backend.tables.ruts.save()
        self._mementos = {body: body._memento() for body in backend.bodies.values()}

    def save(self, path: str | Path) -> None:
        """Writes a file of data only, which `load_snapshot` reads into a like world."""
        self._backend.clock.refuse_in_hook("save a snapshot")
        undo = undo_point(self)
        try:
            self._restore(self._backend)
            write_snapshot(Path(path), self._backend, self._rigs)
        finally:
            undo()

    def _restore(self, backend: Backend) -> None:
        if backend is not self._backend:
            raise ValueError("a snapshot can be restored only to the world that it was taken of")
        present = dict.fromkeys(backend.bodies.values())
        for body in present:
            body._forget_rows()
            if body not in self._mementos:
                backend.ground.remove_surface(body._surface)
        backend.bodies.clear()

        backend.tables.load(self._tables)
        backend.tables.ruts.restore(self.ruts)
        backend.clock.tick_count, backend.clock.epoch = self.tick_count, self._epoch
        self._rigs.hitches = self._hitches
        for body, memento in self._mementos.items():
            if body not in present:
                body._surface = backend.ground.add_surface(body, body.material)
            body._recall(memento)


def undo_point(world: Saveable) -> Callable[[], None]:
    """A call that returns the world to the present, and counts as no jump of any body.

    After a jump, telemetry reads no acceleration, and tyre marks and cameras start afresh.
    """
    present = Snapshot(world)
    jumps = {body: body.jumps for body in world._backend.bodies.values()}

    def undo() -> None:
        present._restore(world._backend)
        for body, count in jumps.items():
            body.jumps = count

    return undo
