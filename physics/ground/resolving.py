"""Asks a user's resolver what is under each wheel. The answer holds from the next tick."""

from physics.ground.lookup import GroundHit, Resolver
from physics.ground.materials import Material
from physics.group import WheelGroup


def resolve_materials(group: WheelGroup, resolver: Resolver) -> None:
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
