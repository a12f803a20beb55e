"""The level's static geometry, batched by place."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import NodePath, OmniBoundingVolume

from game.formats.mesh import Mesh, column
from game.level import Level
from game.level.parts import Lettering, Role, Surface
from game.render.blending import Blend
from game.render.detail import ENDLESS, switch
from game.render.lettering import lettering_node
from game.render.looks import Look, look_of, material_look
from game.render.quality import Preset
from game.render.rut_map import RutMap
from game.render.surfaces import blend_node, is_paving, surfaces_node
from game.render.tufts import Tufts
from game.render.viewpoint import Viewpoint
from game.render.window import frame_count
from physics import Ground

BATCH_SIDE = 100.0  # m; a batch out of view is culled whole

_PLAIN_CONE = column([(0.5, -0.5), (0, 0.5)], 5)
_PLAIN_BALL = column([(0.25, -0.45), (0.52, -0.05), (0.36, 0.33), (0, 0.5)], 5)


Cell = tuple[bool, float, float]  # whether it holds crowns, and its place in the grid


class LevelView:
    def __init__(
        self, base: ShowBase, parent: NodePath, level: Level, ground: Ground, preset: Preset
    ) -> None:
        self._base = base
        self._ground, self._preset, self._library = ground, preset, ground.library
        self._node = parent.attach_new_node("level")
        self._cell_of: dict[Surface, Cell] = {}
        self._batches: dict[Cell, tuple[list[Surface], NodePath]] = {}
        self._lettering: dict[Lettering, NodePath] = {}
        self._blended: list[Surface] = []
        self._blend: tuple[Blend, NodePath] | None = None
        self._tufts: list[Tufts] = []
        self._ruts: RutMap | None = None
        self.show(level)
        # Drivers compile a shader and take a mesh when it first draws, so at first none is culled.
        self._node.node().set_bounds(OmniBoundingVolume())
        self._node.node().set_final(True)
        self._made_on = frame_count()

    def show(self, level: Level) -> None:
        """Makes only the batches and the lettering that differ from what is on show."""
        known = self._cell_of
        self._cell_of = {each: known.get(each) or _cell_of(each) for each in level.surfaces}
        self._looks = self._present_looks()
        self._batch()
        for gone in self._lettering.keys() - set(level.lettering):
            self._lettering.pop(gone).remove_node()
        for lettering in level.lettering:
            if lettering not in self._lettering:
                self._lettering[lettering] = lettering_node(lettering)
                self._lettering[lettering].reparent_to(self._node)

    def refresh(self, view: Viewpoint) -> None:
        """Once a frame. It follows a change to the look of a ground material."""
        if self._node.node().is_final() and frame_count() > self._made_on:
            self._node.node().clear_bounds()
            self._node.node().set_final(False)
        if self._ground.library is not self._library:
            self._library, before = self._ground.library, self._looks
            self._looks = self._present_looks()
            if self._looks != before:
                self._batch(afresh=True)
        for tufts in self._tufts:
            tufts.follow(view.eye)
        if self._ruts:
            self._ruts.follow(view)

    def destroy(self) -> None:
        if self._ruts:
            self._ruts.destroy()

    def _present_looks(self) -> list[Look]:
        tags = sorted({surface.material for surface in self._cell_of})
        return [material_look(self._ground.material_for(tag)) for tag in tags]

    def _batch(self, afresh: bool = False) -> None:
        cells: dict[Cell, list[Surface]] = defaultdict(list)
        for surface, cell in self._cell_of.items():
            if surface.role is not Role.BLENDED:
                cells[cell].append(surface)
        for cell, (surfaces, node) in list(self._batches.items()):
            if afresh or surfaces != cells.get(cell):
                node.remove_node()
                del self._batches[cell]
        for cell, surfaces in cells.items():
            if cell not in self._batches:
                make = _wood_node if cell[0] else surfaces_node
                node = make(surfaces, [look_of(s, self._ground) for s in surfaces], self._preset)
                node.reparent_to(self._node)
                self._batches[cell] = surfaces, node
        self._blend_ground(afresh)
        if not self._ruts and any(look.is_soil for look in self._looks):
            self._ruts = RutMap(self._base, self._node, self._ground.ruts)

    def _blend_ground(self, afresh: bool) -> None:
        blended = [each for each in self._cell_of if each.role is Role.BLENDED]
        if self._blend and (afresh or blended != self._blended):
            self._blend[1].remove_node()
            self._blend = None
        self._blended = blended
        if blended and not self._blend:
            blend = Blend.of(blended, [look_of(each, self._ground) for each in blended])
            self._blend = blend, blend_node(blend, self._preset)
            self._blend[1].reparent_to(self._node)
        while self._tufts:
            self._tufts.pop().node.remove_node()
        if self._blend:
            blend = self._blend[0]
            paving = [each.mesh for each in self._cell_of if is_paving(each)]
            self._tufts = [
                Tufts(self._node, blend, number, paving, self._preset)
                for number, look in enumerate(blend.looks)
                if look.tufts
            ]


def _cell_of(surface: Surface) -> Cell:
    x, y = surface.mesh.vertices[0, :2].tolist()
    return surface.role is Role.LEAVES, x // BATCH_SIDE, y // BATCH_SIDE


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
