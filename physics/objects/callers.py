"""The work that a tick hands to the objects that stand for its rows."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from physics.objects.body import Body
from physics.objects.group import group_of
from physics.objects.mesh import StaticGround
from physics.objects.resolving import Resolving
from physics.objects.rigs import Rigs
from physics.solver.clock import Clock, SimulationWarning


class ObjectCallers:
    def __init__(
        self,
        bodies: Mapping[int, Body],
        rigs: Rigs[Any],
        static: StaticGround,
        resolving: Resolving,
        clock: Clock,
    ) -> None:
        self._bodies, self._rigs, self._clock = bodies, rigs, clock
        self._static, self._resolving = static, resolving

    def before_tick(self) -> None:
        self._resolving.update()  # first, as a resolver may add or remove a mesh
        self._static.build_tree()

    def unseen_rows(self, row: int) -> Collection[int]:
        return self._rigs.unseen_rows(self._bodies[row])

    def run_hooks(self, row: int) -> None:
        if group := group_of(self._bodies[row]):
            for hook, _ in group._hooks:
                hook(group)

    def recover(self, row: int) -> None:
        """After the solver has stopped a body whose state was no longer finite."""
        body = self._bodies[row]
        if group := group_of(body):
            group.reset()
            group._wheel_rows().tyre.spin_angle = 0.0
        warnings.warn(
            f"the state of the body at {body.position.round(2)} stopped being "
            f"finite at {self._clock.time:.2f} s, so it was stopped and reset",
            SimulationWarning,
            stacklevel=5,
        )
