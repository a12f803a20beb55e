"""A region that notices bodies. Wheels, hulls and rays pass through it."""

from collections.abc import Mapping

import numpy as np

from physics.numerics import Floats
from physics.objects.body import Body


class Trigger:
    """Made by `world.add_trigger`."""

    def __init__(
        self, bodies: Mapping[int, Body], size: Floats, position: Floats, rotation: Floats
    ) -> None:
        self._bodies = bodies
        self.size, self.position, self.rotation = size, position, rotation

    def contains(self, body: Body) -> bool:
        """Whether the body's centre of mass is inside."""
        return bool(
            np.all(np.abs((body.position - self.position) @ self.rotation) <= self.size / 2)
        )

    @property
    def bodies(self) -> list[Body]:
        return [body for body in self._bodies.values() if self.contains(body)]
