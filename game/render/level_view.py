"""The level's static geometry, batched by place."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from panda3d.core import NodePath, OmniBoundingVolume

from game.formats.mesh import Mesh, column
from game.level import Level
from game.level.parts import Role, Surface
from game.render.detail import ENDLESS, switch
from game.render.lettering import lettering_node
from game.render.looks import Look, look_of, material_look
from game.render.quality import Preset
from game.render.surfaces import surfaces_node
from game.render.window import frame_count
from physics import Ground

BATCH_SIDE = 100.0  # m; a batch out of view is culled whole

_PLAIN_CONE = column([(0.5, -0.5), (0, 0.5)], 5)
_PLAIN_BALL = column([(0.25, -0.45), (0.52, -0.05), (0.36, 0.33), (0, 0.5)], 5)


class LevelView:
    def __init__(self, parent: NodePath, level: Level, ground: Ground, preset: Preset) -> None:
        self._surfaces, self._ground, self._preset = level.surfaces, ground, preset
        self._library, self._looks = ground.library, self._present_looks()
        self._node = parent.attach_new_node("level")
        self._batches = self._batched()
        for lettering in level.lettering:
            lettering_node(lettering).reparent_to(self._node)
        # Drivers compile a shader and take a mesh when it first draws, so at first none is culled.
        self._node.node().set_bounds(OmniBoundingVolume())
        self._node.node().set_final(True)
        self._made_on = frame_count()

    def refresh(self) -> None:
        """Once a frame. It follows a change to the look of a ground material."""
        if self._node.node().is_final() and frame_count() > self._made_on:
            self._node.node().clear_bounds()
            self._node.node().set_final(False)
        if self._ground.library is not self._library:
            self._library, before = self._ground.library, self._looks
            self._looks = self._present_looks()
            if self._looks != before:
                self._batches.remove_node()
                self._batches = self._batched()

    def _present_looks(self) -> list[Look]:
        tags = sorted({surface.material for surface in self._surfaces})
        return [material_look(self._ground.material_for(tag)) for tag in tags]

    def _batched(self) -> NodePath:
        root = self._node.attach_new_node("batches")
        cells: dict[tuple[object, ...], list[Surface]] = defaultdict(list)
        for surface in self._surfaces:
            cell = (surface.mesh.vertices[0, :2] // BATCH_SIDE).tolist()
            cells[surface.role is Role.LEAVES, *cell].append(surface)
        for (is_wood, *_), surfaces in cells.items():
            make = _wood_node if is_wood else surfaces_node
            make(
                surfaces, [look_of(each, self._ground) for each in surfaces], self._preset
            ).reparent_to(root)
        return root


def _wood_node(crowns: list[Surface], looks: list[Look], preset: Preset) -> NodePath:
    """Crowns as they are, and from afar as plain shapes of the same size."""
    boxes = np.array([(each.mesh.vertices.min(0), each.mesh.vertices.max(0)) for each in crowns])
    middles, sizes = boxes.mean(axis=1), boxes[:, 1] - boxes[:, 0]
    plain = []
    for crown, middle, size in zip(crowns, middles, sizes, strict=True):
        shape = _PLAIN_CONE if size[0] < 0.7 * size[2] else _PLAIN_BALL
        mesh = Mesh(shape.vertices * size + middle, shape.normals, shape.triangles)
        plain.append(replace(crown, mesh=mesh))
    node = switch((preset.branch_range, ENDLESS), middles.mean(axis=0))
    for surfaces in (crowns, plain):
        surfaces_node(surfaces, looks, preset).reparent_to(node)
    return node
