"""Sun shadows: tiles of one depth texture, from a small sharp one out to one of the whole level."""

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    BitMask32,
    Camera,
    ClockObject,
    FrameBufferProperties,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    RenderState,
    SamplerState,
    ShaderAttrib,
    Texture,
)

from game.mesh import Floats, unit
from game.render.buffers import make_buffer
from game.render.geometry import matrix, shared_uniform
from game.render.programs import program
from game.render.quality import Preset

# Camera masks. Hide a node from CASTERS and it casts no shadow.
NEAR_TILES = BitMask32.bit(1)
LEVEL_TILE = BitMask32.bit(2)
CASTERS = NEAR_TILES | LEVEL_TILE

CASTER_TAG = "caster"  # a node tagged "tyre" casts its deformed shape
DEPTH_RANGE = 1200.0  # m along the sunlight
LEVEL_TILE_STEPS = 8  # the level's tile is redrawn each time it moves by its side over this


class Shadows:
    def __init__(self, base: ShowBase, root: NodePath, to_sun: Floats, preset: Preset) -> None:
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

        self._cameras = [root.attach_new_node(_camera(n == count - 1)) for n in range(count)]
        for index, camera in enumerate(self._cameras):
            region = self._buffer.make_display_region(index / count, (index + 1) / count, 0, 1)
            region.set_clear_depth_active(True)
            region.set_camera(camera)
        self._level_region = region
        self._level_moved_on = 0  # frame

        root.set_shader_input("shadow_atlas", atlas)
        root.set_shader_input("to_sun", matrix(self._axes.T))
        root.set_shader_input("shadow_layout", (count, texels, 1 / DEPTH_RANGE, 0))
        self._tiles = shared_uniform(root, "shadow_tiles", 3)

    def follow(self, subject: Floats, subject_size: float, eye: Floats, ahead: Floats) -> None:
        """Centres the finest tile on the subject, and the others ahead of the camera."""
        finest, *middle, widest = self._preset.shadow_sides
        is_close_up = np.linalg.norm(eye - subject) < 0.75 * subject_size
        side = 1.25 * subject_size if is_close_up else max(finest, 1.25 * subject_size)
        self._place(0, subject, side, self._preset.shadow_texels)
        for side in middle:
            self._place(1, eye + ahead * side * 0.4, side, self._preset.shadow_texels)

        frame = ClockObject.get_global_clock().get_frame_count()
        if self._place(-1, eye + ahead * widest * 0.25, widest, LEVEL_TILE_STEPS):
            self._level_moved_on = frame
        self._level_region.set_active(frame <= self._level_moved_on + 1)

    def destroy(self) -> None:
        self._base.graphics_engine.remove_window(self._buffer)

    def _place(self, tile: int, centre: Floats, side: float, steps: int) -> bool:
        """Moves a tile by whole texels, so that edges do not crawl. Says whether it moved."""
        step = side / steps
        snapped = np.round(centre @ self._axes / step) * step
        row = np.array([*snapped, 1 / side], np.float32)
        if (row == self._tiles[tile]).all():
            return False
        self._tiles[tile] = row
        camera = self._cameras[tile]
        camera.set_mat(matrix(self._axes, self._axes @ snapped))
        camera.node().get_lens().set_film_size(side, side)
        return True


def _camera(level_only: bool) -> Camera:
    lens = OrthographicLens()
    lens.set_near_far(-DEPTH_RANGE / 2, DEPTH_RANGE / 2)
    camera = Camera("sun", lens)
    camera.set_camera_mask(LEVEL_TILE if level_only else NEAR_TILES)
    camera.set_initial_state(RenderState.make(ShaderAttrib.make(program("depth", "depth"), 10)))
    camera.set_tag_state_key(CASTER_TAG)
    deformed = ShaderAttrib.make(program("tyre_depth", "depth"), 20)
    camera.set_tag_state("tyre", RenderState.make(deformed))
    return camera
