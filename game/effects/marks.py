"""Tyre marks: a ring of segments for each kind, of which only changed pages go to the GPU."""

import functools
from typing import cast

import numpy as np
from panda3d.core import Geom, GeomNode, NodePath

from game.effects import patterns
from game.effects.gpu import Layer, blend_over
from game.effects.palette import Palette
from game.effects.roster import Roster
from game.effects.strips import (
    CARRIER_COLUMN,
    COLUMNS,
    PAGE,
    Strip,
    empty_store,
    lay_marks,
)
from game.formats.mesh import Mesh
from game.render.geometry import Table, geom_node, linear, never_culled, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.window import frame_count
from physics import Marks, Touches
from physics.numerics import grown, new_rows, packed


class TyreMarks:
    def __init__(self, parent: NodePath, palette: Palette, roster: Roster, preset: Preset) -> None:
        self._palette, self._roster, self._preset = palette, roster, preset
        self._strips = new_rows(Strip, 0)
        self._store = empty_store()
        self._pages: list[NodePath[GeomNode]] = []
        self._progress: list[np.ndarray] = []  # a uniform for each ring
        self._page_rings: list[int] = []

        self._node = parent.attach_new_node("marks")
        self._node.set_shader(program("mark", "mark", preset.level))
        self._node.set_depth_offset(2)  # road paint has 1
        blend_over(self._node, Layer.MARKS)
        self._now = shared_uniform(self._node, "now", 1)[0]
        self._carriers = Table("carriers", 1, 3)
        self._node.set_shader_input("carriers", self._carriers.texture)
        self._add_rings()
        # Drivers compile a shader when it first draws: let that be now, not at the first skid.
        self._unused = {ring.first // PAGE for ring in self._store.rings}
        self._made_on = frame_count()
        for page in self._unused:
            self._pages[page].unstash()

    def segments(self, marks: Marks) -> np.ndarray:
        """Those kept of one kind, oldest first, as (n, 4 corners, `strips.COLUMNS`)."""
        ring = self._store.rings[self._palette.marks[marks]]
        serials = np.arange(max(ring.count - marks.max_marks, 0), ring.count)
        return self._store.vertices.reshape(-1, 4, COLUMNS)[ring.first + serials % marks.max_marks]

    def tick(self, touches: Touches, time: float, tick: float, is_on: bool) -> None:
        bodies = self._roster.readout.body_table
        if len(self._palette.marks) > len(self._progress):
            self._add_rings()
        if len(bodies) > len(self._store.carriers):
            carriers = np.pad(self._store.carriers, (0, len(bodies) - len(self._store.carriers)))
            self._store = self._store._replace(carriers=carriers)
        wheels = touches.wheel_count if is_on else 0
        if len(self._strips) != wheels:
            self._strips = new_rows(Strip, wheels)
        lay_marks(
            self._strips,
            touches.rows,
            self._palette.rows,
            self._roster.rows,
            bodies,
            touches.probe,
            self._store,
            time,
            tick,
        )

    def draw(self, time: float, blend: float) -> None:
        store = self._store
        self._now[0] = time
        for page in np.flatnonzero(store.changed).tolist():
            store.changed[page] = False
            node, ring = self._pages[page], self._page_rings[page]
            data = node.node().modify_geom(0).modify_vertex_data()
            data.modify_array_handle(0).copy_data_from(
                store.vertices[4 * PAGE * page : 4 * PAGE * (page + 1)]
            )
            node.unstash()
            self._unused.discard(page)
            self._progress[ring][0] = store.rings["count"][ring] % self._progress[ring][1].astype(
                int
            )
        if self._unused and frame_count() > self._made_on + 1:
            while self._unused:
                self._pages[self._unused.pop()].stash()
        if store.carriers[1:].any():
            self._place_carriers(blend)

    def relist(self, left_rows: list[int]) -> None:
        """Ends every strip, as wheels have changed places, and wipes bodies that have gone."""
        store = self._store
        self._strips = new_rows(Strip, 0)
        for row in left_rows:
            if row < len(store.carriers) and store.carriers[row]:
                store.carriers[row] = False
                wiped = np.flatnonzero(store.vertices[:, CARRIER_COLUMN] == row)
                store.vertices[wiped] = 0
                store.changed[wiped // (4 * PAGE)] = True

    def clear(self) -> None:
        store = self._store
        self._strips = new_rows(Strip, 0)
        store.vertices[:] = store.rings["count"][:] = 0
        store.changed[:] = store.carriers[:] = False
        for page in self._pages:
            page.stash()

    def _place_carriers(self, blend: float) -> None:
        rows = np.flatnonzero(self._store.carriers)
        bodies = self._roster.readout.body_table
        if len(self._carriers) < len(bodies):
            self._carriers = Table("carriers", len(bodies), 3)
            self._node.set_shader_input("carriers", self._carriers.texture)
        poses = self._carriers.modify().reshape(-1, 3, 4)
        for name, columns in (("axes", np.s_[:3]), ("position", 3)):
            before, now = bodies[f"start_{name}"][rows], bodies[name][rows]
            poses[rows, :, columns] = before + (now - before) * blend

    def _add_rings(self) -> None:
        rings = grown(self._store.rings, len(self._palette.marks))
        for marks, number in list(self._palette.marks.items())[len(self._progress) :]:
            rings[number] = packed(marks), PAGE * len(self._pages), 0
            node = self._node.attach_new_node("ring")
            node.set_shader_input("pattern", patterns.mark_texture(marks.texture, self._preset))
            node.set_shader_input("ink", (*linear(marks.colour).tolist(), marks.depth))
            node.set_shader_input("cut", (marks.texture_offset_y, marks.texture_length))
            progress = shared_uniform(node, "progress", 1)[0]
            progress[1:3] = marks.max_marks, max(marks.fade_out_range * marks.max_marks, 1)
            self._progress.append(progress)
            for _ in range(0, marks.max_marks, PAGE):
                self._pages.append(node.attach_new_node(cast(GeomNode, _blank_page().make_copy())))
                self._pages[-1].stash()
                self._page_rings.append(number)
        added = len(self._pages) - len(self._store.changed)
        self._store = self._store._replace(
            rings=rings,
            vertices=np.pad(self._store.vertices, ((0, 4 * PAGE * added), (0, 0))),
            changed=np.pad(self._store.changed, (0, added)),
        )


@functools.cache
def _blank_page() -> GeomNode:
    """Its copies share its vertices until they are written."""
    nowhere = np.zeros((4 * PAGE, 3))
    corners = 4 * np.arange(PAGE)[:, None] + np.array([0, 1, 2, 2, 1, 3])
    mesh = Mesh(nowhere, nowhere, corners.reshape(-1, 3))
    node = geom_node("page", mesh, span=0, print=0, record=0)
    node.modify_geom(0).modify_vertex_data().set_usage_hint(Geom.UH_dynamic)
    return never_culled(node)
