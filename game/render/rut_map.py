"""The world's ruts round the camera, as a texture that stays on the GPU and repeats in plan.

Only tiles that have changed are sent, and drawn into it.
"""

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    NodePath,
    SamplerState,
    Texture,
)

from game.formats.mesh import Indices, polygon
from game.render.buffers import make_buffer
from game.render.geometry import geom_node, never_culled, shared_uniform
from game.render.programs import program
from game.render.viewpoint import Viewpoint
from game.render.window import frame_count
from physics import Ruts

TILES = 64  # along a side of the map
_TILE_SIDE = Ruts.TILE * Ruts.SPACING  # m
RANGE = (TILES / 2 - 1) * _TILE_SIDE  # m from the map's middle within which ruts are drawn
_LEAD = 0.55 * RANGE  # m by which that is ahead of a level camera
_EMPTY = -1
_LEVEL = 2**15  # a height of zero, as it is sent


def show_no_ruts(node: NodePath) -> None:
    """For soil that has no map, such as on a crate."""
    node.set_shader_input("rut_map", Texture("no ruts"))
    shared_uniform(node, "rut_window", 2)[0] = 1, Ruts.SPACING, 0, 0


class RutMap:
    def __init__(self, base: ShowBase, node: NodePath, ruts: Ruts) -> None:
        """Soil under `node` shows the ruts."""
        self._base, self._ruts, texels = base, ruts, TILES * Ruts.TILE
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(16, 16, 16, 16)
        wanted.set_float_color(True)
        self._buffer = make_buffer(base, "ruts", -30, wanted, (texels, texels))
        self._buffer.disable_clears()
        self._buffer.set_clear_color((0, 0, 0, 0))
        texture = Texture("ruts")
        self._buffer.add_render_texture(texture, GraphicsOutput.RTM_bind_or_copy)
        texture.set_minfilter(SamplerState.FT_linear)
        texture.set_magfilter(SamplerState.FT_linear)
        node.set_shader_input("rut_map", texture)
        self._window = shared_uniform(node, "rut_window", 2)
        self._window[0] = texels, Ruts.SPACING, 0, 0

        stage, square = NodePath("ruts"), polygon([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
        self._buffer.make_display_region().set_camera(stage.attach_new_node(Camera("ruts")))
        self._tiles, self._sent = (
            stage.attach_new_node(never_culled(geom_node("tile", square))),
            Texture("tiles"),
        )
        self._tiles.set_shader(program("rut_tile", "rut_tile"))
        self._tiles.set_shader_inputs(tiles=self._sent, tiling=(TILES, Ruts.TILE, Ruts.HEIGHT_UNIT))
        self._tiles.set_depth_test(False)
        # For each of the map's tiles, a number for what it holds, and will after the next frame.
        self._drawn = self._due = np.full(TILES * TILES, _EMPTY)
        self._due_for: tuple[int, int, int] | None = None  # the ruts' changes, and the map's place
        self._made_on = self._sent_on = frame_count()

    def follow(self, view: Viewpoint) -> None:
        frame = frame_count()
        is_new = frame <= self._made_on + 1  # a buffer may take a frame to open
        if frame > self._sent_on and not is_new and self._buffer.is_active():
            self._drawn = self._due
            self._buffer.set_active(False)
        x, y = (view.eye[:2] + _LEAD * view.axes[0, :2]).tolist()
        self._window[1] = x, y, 1 / RANGE, 1
        west, south = (round(each / _TILE_SIDE) - TILES // 2 for each in (x, y))
        if is_new or self._due_for != (self._ruts.changes, west, south):
            self._due_for, self._sent_on = (self._ruts.changes, west, south), frame
            self._buffer.set_clear_color_active(is_new)
            self._due = self._contents(west, south)
            self._send(np.flatnonzero(self._due != self._drawn), is_new)

    def destroy(self) -> None:
        self._base.graphics_engine.remove_window(self._buffer)

    def _contents(self, west: int, south: int) -> Indices:
        ruts, contents = self._ruts, np.full(TILES * TILES, _EMPTY)
        slots = np.flatnonzero(ruts.in_use)
        x, y = ruts.places[slots].T
        is_near = (x >= west) & (x < west + TILES) & (y >= south) & (y < south + TILES)
        numbers = ruts.versions[slots] * Ruts.CAPACITY + slots
        contents[(y % TILES * TILES + x % TILES)[is_near]] = numbers[is_near]
        return contents

    def _send(self, tiles: Indices, is_new: bool) -> None:
        """A row of texels for each tile: its nodes, and then its place in the map."""
        self._buffer.set_active(is_new or len(tiles) > 0)
        if not len(tiles):
            self._tiles.hide()
            return
        rows = np.zeros((len(tiles), Ruts.TILE**2 + 1, 4), np.uint16)
        rows[:, :-1, 3], rows[:, -1, 3] = _LEVEL, tiles
        used = np.flatnonzero(self._due[tiles] != _EMPTY)
        slots = self._due[tiles[used]] % Ruts.CAPACITY
        rows[used, :-1, 3] = (
            self._ruts.heights[slots].view(np.uint16).reshape(-1, Ruts.TILE**2) ^ _LEVEL
        )
        rows[used, :-1, :3] = self._ruts.prints[slots].reshape(-1, Ruts.TILE**2, 3)
        self._sent.setup_2d_texture(
            rows.shape[1], len(rows), Texture.T_unsigned_short, Texture.F_rgba16
        )
        self._sent.set_ram_image(rows)
        self._tiles.set_instance_count(len(tiles))
        self._tiles.show()
