"""The wheels of several groups, copied side by side so that NumPy can work on them all at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from physics.numerics import WIDTH, Ints, Packs
from physics.numerics.packs.kinds import pack_layout
from physics.numerics.packs.table import pack_count, row_of_each_lane, words_of
from physics.objects.body import Backend
from physics.solver.posing import pose_linkages
from physics.solver.wheel_row import WheelRow, place_hubs


class Batch:
    """The groups have the same number of wheels. `wheels` has a row for each of their lanes."""

    def __init__(self, backend: Backend, rows: Ints) -> None:
        self.backend, self.tables, self.rows = backend, backend.tables, rows
        self.wheel_count = count = int(self.tables.state.groups["wheel_count"][rows[0]])
        first_packs = self.tables.state.groups["first_wheel"][self.rows] // WIDTH
        self._packs = (first_packs[:, None] + np.arange(pack_count(count))).ravel()
        words = words_of(self.tables.state.wheels)[self._packs]
        self.wheels: Packs[WheelRow] = Packs(words, pack_layout(WheelRow), WIDTH * len(words))

    def by_group(self, column: ArrayLike) -> NDArray[Any]:
        """A column of `wheels` as (groups, wheels), or a vector's as (groups, wheels, 3)."""
        lanes = np.asarray(column).T
        return lanes.reshape(len(self.rows), -1, *lanes.shape[1:])[:, : self.wheel_count]

    def column(self, by_group: NDArray[Any]) -> NDArray[Any]:
        """The reverse of `by_group`."""
        return by_group[:, row_of_each_lane(self.wheel_count)].reshape(-1, *by_group.shape[2:]).T

    def write_back(self) -> None:
        """Puts the copies in the world, with the hubs where their travel says."""
        place_hubs(self.wheels)
        words_of(self.tables.state.wheels)[self._packs] = words_of(self.wheels)
        pose_linkages(self.tables, self.rows)
