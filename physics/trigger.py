"""A region that notices bodies. Wheels, hulls and rays pass through it."""

from typing import TYPE_CHECKING

import numpy as np

from physics.body import Body
from physics.records import Floats

if TYPE_CHECKING:
    from physics.world import World


class Trigger:
    def __init__(self, world: "World", size: Floats, position: Floats, rotation: Floats) -> None:
        self._world = world
        self.size, self.position, self.rotation = size, position, rotation

    def contains(self, body: Body) -> bool:
        """Whether the body's centre of mass is inside."""
        return bool(
            np.all(np.abs((body.position - self.position) @ self.rotation) <= self.size / 2)
        )

    @property
    def bodies(self) -> list[Body]:
        return [body for body in self._world.bodies if self.contains(body)]
