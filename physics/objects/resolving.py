"""Asks a user's resolver what is under each wheel. The answer holds from the next tick."""

from collections.abc import Mapping

from physics.ground.lookup import Ground, GroundHit, Resolver
from physics.ground.materials import Material
from physics.objects.body import Body
from physics.objects.group import WheelGroup, group_of
from physics.solver.tables import Tables


class Resolving:
    """Keeps a list of the groups that have a resolver, so that the others cost nothing."""

    def __init__(self, tables: Tables, ground: Ground, bodies: Mapping[int, Body]) -> None:
        self.default: Resolver | None = None
        self._tables, self._ground, self._bodies = tables, ground, bodies
        self._groups: list[tuple[WheelGroup, Resolver]] = []
        self._listed_at = -1  # the tables' count of changes

    def update(self) -> None:
        if self._listed_at != self._tables.changes:
            self._listed_at = self._tables.changes
            groups = filter(None, map(group_of, self._bodies.values()))
            pairs = ((each, each.resolver or self.default) for each in groups)
            self._groups = [(group, resolver) for group, resolver in pairs if resolver]
        for group, resolver in self._groups:
            if not group.body.sleeping:
                self._resolve(group, resolver)

    def _resolve(self, group: WheelGroup, resolver: Resolver) -> None:
        if not isinstance(resolver, Resolver):
            raise TypeError(f"a resolver must be physics.Resolver(function), not {resolver!r}")
        for wheel, tyre in zip(group.wheels, group._wheel_rows().tyre, strict=True):
            collider, tag = self._ground.surface(tyre.state.contact.tag)
            is_due = resolver.each_tick or tyre.resolved_material < 0 or wheel._resolved_tag != tag
            if is_due and wheel.grounded:
                material = resolver.choose(
                    group.body, GroundHit(tag, collider, wheel.contact_point)
                )
                if isinstance(material, str):
                    material = self._ground.named(material)
                if not isinstance(material, Material):
                    raise TypeError(
                        f"a resolver must return a material or its name, not {material!r}"
                    )
                row = self._ground.resolved_row(wheel, material, resolver.each_tick)
                wheel._state.tyre.resolved_material, wheel._resolved_tag = row, tag
