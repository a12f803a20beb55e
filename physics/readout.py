"""Every body and wheel of a world at once, for readers that cannot afford a call for each."""

import numpy as np

from physics.body import Body
from physics.chassis.rigid_body import BodyState
from physics.group_state import GroupState
from physics.records import Rows
from physics.wheel import Wheel
from physics.wheel_state import WheelState
from physics.world import World


class Readout:
    """Lists the bodies and wheels, and their rows in the tables, which are only to be read."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.bodies = world.bodies
        self._current_at = self.changes
        self._wheels_by_group = self._grouping()
        self.wheels: list[Wheel] = []
        self.wheel_indices: dict[Body, range] = {}
        owners, wheel_rows = [], []
        for index, body in enumerate(self.bodies):
            group = world.group_of(body)
            wheels = group.wheels if group else ()
            self.wheel_indices[body] = range(len(self.wheels), len(self.wheels) + len(wheels))
            self.wheels += wheels
            owners += [index] * len(wheels)
            wheel_rows += [wheel.group._state.first_wheel + wheel._index for wheel in wheels]
        self.body_indices = {body: index for index, body in enumerate(self.bodies)}
        self.owners = np.array(owners, np.int64)  # each wheel's index among the bodies
        self.body_rows = np.array([body._row for body in self.bodies], np.int64)
        self.wheel_rows = np.array(wheel_rows, np.int64)

    @property
    def changes(self) -> int:
        """Rises whenever a body or a wheel comes or goes, or is given other settings."""
        return self.world._changes

    def is_current(self) -> bool:
        """False once a body or a wheel has come or gone: make a new one then."""
        if self._current_at != self.changes:
            if self.world.bodies != self.bodies or self._grouping() != self._wheels_by_group:
                return False
            self._current_at = self.changes
        return True

    @property
    def body_table(self) -> Rows[BodyState]:
        return self.world._tables.state.bodies

    @property
    def group_table(self) -> Rows[GroupState]:
        """It has a row for each row of the bodies."""
        return self.world._tables.state.groups

    @property
    def wheel_table(self) -> Rows[WheelState]:
        return self.world._tables.state.wheels

    def _grouping(self) -> list[tuple[Wheel, ...]]:
        return [group.wheels for group in self.world._groups.values()]
