"""The picture of a level's prop: a cone, a loose log or a machine's deck."""

import functools

from panda3d.core import NodePath

import physics
from game.level.machines import prop_of
from game.level.parts import Surface
from game.render.body.style import Wheels
from game.render.body_view import BodyView, view_of
from game.render.level_view import surfaces_node
from game.render.quality import Preset


class PropView(BodyView):
    def _build(self) -> Wheels:
        prop = prop_of(self._body)
        assert prop
        _node(prop.surfaces, self._preset).copy_to(self._frame)
        return Wheels()


def any_view_of(parent: NodePath, body: physics.Body, preset: Preset) -> BodyView:
    return (PropView if prop_of(body) else view_of)(parent, body, preset)


@functools.lru_cache(maxsize=32)
def _node(surfaces: tuple[Surface, ...], preset: Preset) -> NodePath:
    batches: dict[object, list[Surface]] = {}
    for surface in surfaces:
        batches.setdefault((surface.look, surface.material, surface.role), []).append(surface)
    node = NodePath("prop")
    for batch in batches.values():
        surfaces_node(batch, preset).reparent_to(node)
    return node
