"""A copy of a world's state: its tables, and which views stood for which rows."""

import copy
from typing import TYPE_CHECKING

from physics.vehicle import Vehicle

if TYPE_CHECKING:
    from physics.world import World

# The attributes that can change, of each kind of view.
_OF_WORLD = ("_bodies", "_groups", "_tick_count", "_tick_rate", "_epoch")
_OF_BODY = ("_row", "_shape")
_OF_GROUP = ("_wheels", "_values")
_OF_WHEEL = ("spec", "_values", "_index", "_resolved_for")


class Snapshot:
    """Made by `world.snapshot()`, for `world.restore`. It can be restored any number of times."""

    def __init__(self, world: "World") -> None:
        self.time, self.tick_count = world.time, world.tick_count
        self._world, self._tables = world, world._tables.save()
        views: list[tuple[object, tuple[str, ...]]] = [(world, _OF_WORLD)]
        views.append((world._rigs, ("hitches",)))
        for body in world.bodies:
            views.append((body, (*_OF_BODY, "_spec") if isinstance(body, Vehicle) else _OF_BODY))
        for group in world._groups.values():
            views += [(group, _OF_GROUP), *((wheel, _OF_WHEEL) for wheel in group.wheels)]
        self._attributes = [
            (view, name, _own(getattr(view, name))) for view, names in views for name in names
        ]

    def _restore(self, world: "World") -> None:
        if world is not self._world:
            raise ValueError("a snapshot can be restored only to the world that it was taken of")
        world._changes += 1
        world._dynamics.clear()
        world._shapes.clear()
        for group in world._groups.values():
            for wheel in group.wheels:
                wheel._index = -1
            group._wheels = ()
        present = set(world.bodies)
        for body in present:
            body._row = 0

        world._tables.load(self._tables)
        for view, name, value in self._attributes:
            setattr(view, name, _own(value))
        for body in present.difference(world.bodies):
            world.ground.remove_surface(body._surface)
        for body in world.bodies:
            if body not in present:
                body._surface = world.ground.add_surface(body, body.material)
            body._set_shape(body.shape)
            body._enter_bullet()
            body.jumps += 1
        for group in world._groups.values():
            group._state.hooked = bool(group._hooks)


def _own(value: object) -> object:
    return copy.copy(value) if isinstance(value, dict) else value
