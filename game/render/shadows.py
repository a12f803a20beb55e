"""Sun shadows: tiles of one depth texture, from a small sharp one out to one of the whole level."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    BitMask32,
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    RenderState,
    SamplerState,
    Shader,
    ShaderAttrib,
    Texture,
)

from game.formats.mesh import Floats, unit
from game.level.level import Sun
from game.render.buffers import make_buffer
from game.render.geometry import matrix, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.viewpoint import Viewpoint
from game.render.window import frame_count

# Camera masks. Hide a node from CASTERS and it casts no shadow.
NEAR_TILES = BitMask32.bit(1)
LEVEL_TILE = BitMask32.bit(2)
CASTERS = NEAR_TILES | LEVEL_TILE

CASTER_TAG = "caster"  # a "tyre" or "suspension" casts its moved shape; a "cutout" has holes
DEPTH_RANGE = 1200.0  # m along the sunlight
LEVEL_TILE_STEPS = 8  # the level's tile is redrawn each time it moves by its side over this
_LOW_COARSENING = 3  # at low quality, a thing casts the mesh that it has this many times as far off


class Shadows:
    def __init__(self, base: ShowBase, root: NodePath, sun: Sun, preset: Preset) -> None:
        level = math.cos(sun.elevation)
        to_sun = np.array(
            [level * math.cos(sun.bearing), level * math.sin(sun.bearing), math.sin(sun.elevation)]
        )
        root.set_shader_input("sun_direction", tuple(to_sun.tolist()))
        self._base, self._preset = base, preset
        right = unit(np.cross(-to_sun, (0.0, 0.0, 1.0)))
        self._axes = np.stack([right, -to_sun, np.cross(right, -to_sun)], axis=1)
        count, texels = len(preset.shadow_sides), preset.shadow_texels

        wanted = FrameBufferProperties()
        wanted.set_depth_bits(24)
        self._buffer = make_buffer(base, "shadows", -20, wanted, (count * texels, texels))
        self._buffer.disable_clears()
        atlas = Texture("shadows")
        self._buffer.add_render_texture(
            atlas, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_depth
        )
        atlas.set_minfilter(SamplerState.FT_shadow)
        atlas.set_magfilter(SamplerState.FT_shadow)

        sunlight = root.attach_new_node("sunlight")
        sunlight.set_mat(matrix(self._axes))
        self._placed = [(0.0, 0.0, 0.0, 0.0)] * 3  # as `shadow_tiles` in light.glsl
        self._cameras = [sunlight.attach_new_node(_camera(n == count - 1)) for n in range(count)]
        for index, camera in enumerate(self._cameras):
            region = self._buffer.make_display_region(index / count, (index + 1) / count, 0, 1)
            region.set_clear_depth_active(True)
            region.set_camera(camera)
            camera.node().set_lod_center(base.cam)
            camera.node().set_lod_scale(_LOW_COARSENING**2 if preset.level == 0 else 1)
        self._level_region = region
        self._level_moved_on = 0  # frame

        root.set_shader_input("shadow_atlas", atlas)
        root.set_shader_input("to_sun", matrix(self._axes.T))
        root.set_shader_input("shadow_layout", (count, texels, 1 / DEPTH_RANGE, 0))
        self._tiles = shared_uniform(root, "shadow_tiles", 3)

    def follow(self, subject: Floats, subject_size: float, view: Viewpoint) -> None:
        """Centres the finest tile on the subject, and the others ahead of the camera."""
        finest, *middle, widest = self._preset.shadow_sides
        eye, ahead = view.eye, view.axes[0]
        is_close_up = math.dist(eye.tolist(), subject.tolist()) < 0.75 * subject_size
        side = 1.25 * subject_size if is_close_up else max(finest, 1.25 * subject_size)
        self._place(0, subject, side, self._preset.shadow_texels)
        for side in middle:
            self._place(1, eye + ahead * side * 0.4, side, self._preset.shadow_texels)

        frame = frame_count()
        if self._place(-1, eye + ahead * widest * 0.25, widest, LEVEL_TILE_STEPS):
            self._level_moved_on = frame
        self._level_region.set_active(frame <= self._level_moved_on + 1)

    def redraw_level(self) -> None:
        self._level_moved_on = frame_count()

    def destroy(self) -> None:
        self._base.graphics_engine.remove_window(self._buffer)

    def _place(self, tile: int, centre: Floats, side: float, steps: int) -> bool:
        """Moves a tile by whole texels, so that edges do not crawl. Says whether it moved."""
        step = side / steps
        x, y, z = (round(each / step) * step for each in (centre @ self._axes).tolist())
        before, self._placed[tile] = self._placed[tile], (x, y, z, 1 / side)
        if before == self._placed[tile]:
            return False
        self._tiles[tile] = self._placed[tile]
        self._cameras[tile].set_pos(x, y, z)
        if before[3] != 1 / side:
            self._cameras[tile].node().get_lens().set_film_size(side, side)
        return True


def _camera(level_only: bool) -> Camera:
    lens = OrthographicLens()
    lens.set_near_far(-DEPTH_RANGE / 2, DEPTH_RANGE / 2)
    camera = Camera("sun", lens)
    camera.set_camera_mask(LEVEL_TILE if level_only else NEAR_TILES)
    camera.set_initial_state(_forcing(program("depth", "depth"), 10))
    camera.set_tag_state_key(CASTER_TAG)
    camera.set_tag_state("cutout", _forcing(program("cutout_depth", "cutout_depth"), 20))
    camera.set_tag_state("tyre", _forcing(program("tyre_depth", "depth"), 30))
    camera.set_tag_state("suspension", _forcing(program("suspension_depth", "depth"), 30))
    return camera


def _forcing(shader: Shader, priority: int) -> RenderState:
    return RenderState.make(ShaderAttrib.make(shader, priority))
