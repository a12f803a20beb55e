"""Every body and wheel of a world at once, for readers that cannot afford a call for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from physics.collision.probe import StaticProbe
from physics.numerics import Packs, Rows
from physics.objects.body import Body
from physics.objects.group import group_of
from physics.objects.mesh import StaticGround
from physics.objects.wheel import Wheel
from physics.solver.outputs import BodyOutput, VehicleOutput, WheelOutput
from physics.solver.tables import Tables


class Readout:
    """Made by `world.readout()`. It lists the bodies and wheels, and their rows in the tables."""

    def __init__(
        self, world: Any, tables: Tables, bodies: Mapping[int, Body], static: StaticGround
    ) -> None:
        self.world = world  # for callers
        self._tables, self._present, self._static = tables, bodies, static
        self.bodies = list(bodies.values())
        self._current_at = self.changes
        self._wheels_by_body = self._grouping()
        self.wheels: list[Wheel] = []
        self.wheel_indices: dict[Body, range] = {}
        for body, wheels in zip(self.bodies, self._wheels_by_body, strict=True):
            self.wheel_indices[body] = range(len(self.wheels), len(self.wheels) + len(wheels))
            self.wheels += wheels
        self.body_indices = {body: index for index, body in enumerate(self.bodies)}
        counts = np.array(list(map(len, self._wheels_by_body)), np.int64)
        self.owners = np.repeat(np.arange(len(counts)), counts)  # each wheel's index in `bodies`
        self.body_rows = np.array(list(bodies), np.int64)
        self.wheel_rows = tables.wheel_rows(self.body_rows)
        self._table_length = len(self.body_table)

    @property
    def changes(self) -> int:
        """Rises whenever a body or a wheel comes or goes, or is given other settings."""
        return self._tables.changes

    def is_current(self) -> bool:
        """False once a body or a wheel has come or gone: make a new one then."""
        if self._current_at != self.changes:
            is_same = list(self._present.values()) == self.bodies
            if not (is_same and self._grouping() == self._wheels_by_body and self._has_same_rows()):
                return False
            self._current_at = self.changes
        return True

    @property
    def body_table(self) -> Rows[BodyOutput]:
        return self._tables.outputs.bodies

    @property
    def vehicle_table(self) -> Rows[VehicleOutput]:
        """It has a row for each row of the bodies."""
        return self._tables.outputs.vehicles

    @property
    def wheel_table(self) -> Packs[WheelOutput]:
        return self._tables.outputs.wheels

    @property
    def probe(self) -> StaticProbe:
        return self._static.probe

    def _has_same_rows(self) -> bool:
        """A body that came and went again may have grown the tables, or moved others' wheels."""
        rows = self._tables.wheel_rows(self.body_rows)
        return len(self.body_table) == self._table_length and np.array_equal(rows, self.wheel_rows)

    def _grouping(self) -> list[tuple[Wheel, ...]]:
        return [group.wheels if group else () for group in map(group_of, self.bodies)]
