"""Which bodies there are, which have jumped, and which effects each one has switched off."""

import numpy as np

import physics
from physics.numerics import new_rows
from physics.settings import SettingError, suggestion

KINDS = ("marks", "particles", "scratches", "dirt", "sound")


class Member:
    """A row for each body row."""

    marks: bool
    particles: bool
    scratches: bool
    dirt: bool
    sound: bool
    jumped: bool  # it was given a pose since the tick before


class Roster:
    def __init__(self, world: physics.World) -> None:
        self._world = world
        self._off: dict[physics.Body, set[str]] = {}
        self._jumps: dict[physics.Body, int] = {}
        self.jumped: list[physics.Body] = []
        self.by_row: dict[int, physics.Body] = {}
        self.readout = world.readout()
        self.rows = new_rows(Member, 0)
        self._relist()

    def switch(self, body: physics.Body, kind: str, is_on: bool) -> None:
        if kind not in KINDS:
            cure = suggestion(kind, KINDS) or f" The effects are: {', '.join(KINDS)}."
            raise SettingError(f"{kind}: no such effect.{cure}")
        if body not in self._world.bodies:
            raise ValueError(f"{body!r} is not in this world")
        off = self._off.setdefault(body, set())
        (off.discard if is_on else off.add)(kind)
        if body in self.readout.body_indices:
            self.rows[kind][self.row_of(body)] = is_on

    def row_of(self, body: physics.Body) -> int:
        """0 for a body that came after the last `update`."""
        index = self.readout.body_indices.get(body)
        return 0 if index is None else int(self.readout.body_rows[index])

    def update(self) -> list[int] | None:
        """Once a tick. If bodies or wheels have come or gone, returns the rows that bodies left."""
        left = None if self.readout.is_current() else self._relist()
        if self.jumped:
            self.rows["jumped"][:] = False
        self.jumped = [body for body, jumps in self._jumps.items() if body.jumps != jumps]
        for body in self.jumped:
            self._jumps[body] = body.jumps
            self.rows["jumped"][self.row_of(body)] = True
        return left

    def _relist(self) -> list[int]:
        before, readout = self.by_row, self._world.readout()
        self.readout = readout
        self.by_row = dict(zip(readout.body_rows.tolist(), readout.bodies, strict=True))
        self._jumps = {body: self._jumps.get(body, -1) for body in readout.bodies}
        self._off = {body: off for body, off in self._off.items() if body in self._jumps}
        self.rows = new_rows(Member, len(readout.body_table))
        for kind in KINDS:
            is_on = [kind not in self._off.get(body, ()) for body in readout.bodies]
            self.rows[kind][readout.body_rows] = np.array(is_on, bool)
        return [row for row, body in before.items() if self.by_row.get(row) is not body]
