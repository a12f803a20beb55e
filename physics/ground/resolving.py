"""Asks a user's resolver what is under each wheel. The answer holds from the next tick."""

from typing import TYPE_CHECKING

from physics.ground.lookup import GroundHit, Resolver
from physics.ground.materials import Material
from physics.group import WheelGroup

if TYPE_CHECKING:
    from physics.world import World


class Resolving:
    """Keeps a list of the groups that have a resolver, so that the others cost nothing."""

    def __init__(self, world: "World") -> None:
        self.default: Resolver | None = None
        self._world = world
        self._groups: list[tuple[WheelGroup, Resolver]] = []
        self._listed_at = -1  # the world's count of changes

    def forget(self) -> None:
        """After a resolver has been set or taken away."""
        self._listed_at = -1
        self._world._tables.state.wheels["resolved_material"][:] = -1
        for group in self._world._groups.values():
            for wheel in group.wheels:
                wheel._resolved_for = None
        self._world._wake_all()

    def update(self) -> None:
        if self._listed_at != self._world._changes:
            self._listed_at = self._world._changes
            pairs = ((each, each.resolver or self.default) for each in self._world._groups.values())
            self._groups = [(group, resolver) for group, resolver in pairs if resolver]
        for group, resolver in self._groups:
            if not group.body.sleeping:
                _resolve(group, resolver)


def _resolve(group: WheelGroup, resolver: Resolver) -> None:
    if not isinstance(resolver, Resolver):
        raise TypeError(f"a resolver must be physics.Resolver(function), not {resolver!r}")
    ground = group.body.world.ground
    for wheel in group.wheels:
        collider, tag = ground.surface(wheel._now.tag)
        if wheel.grounded and (resolver.each_tick or wheel._resolved_for != (tag,)):
            material = resolver.choose(group.body, GroundHit(tag, collider, wheel.contact_point))
            if isinstance(material, str):
                material = ground.named(material)
            if not isinstance(material, Material):
                raise TypeError(f"a resolver must return a material or its name, not {material!r}")
            row = ground.resolved_row(wheel, material, resolver.each_tick)
            wheel._state.resolved_material, wheel._resolved_for = row, (tag,)
