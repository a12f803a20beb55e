"""Offscreen buffers, and anti-aliasing through one."""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    NodePath,
    SamplerState,
    Texture,
    WindowProperties,
)

from game.render.geometry import screen_triangle
from game.render.programs import program
from game.render.window import DisplayError, output_of


def make_buffer(
    base: ShowBase,
    name: str,
    sort: int,
    wanted: FrameBufferProperties,
    size: tuple[int, int] | None,
) -> GraphicsOutput:
    """A buffer drawn before the window, lowest `sort` first. With no size it keeps the window's."""
    host = output_of(base)
    flags = GraphicsPipe.BF_refuse_window | (0 if size else GraphicsPipe.BF_size_track_host)
    shape = WindowProperties(size=size or (host.get_x_size(), host.get_y_size()))
    buffer = base.graphics_engine.make_output(
        host.get_pipe(), name, sort, wanted, shape, flags, host.get_gsg(), host
    )
    if buffer is None:
        raise DisplayError(
            f"The graphics driver refused a buffer for {name}. Lower graphics.quality."
        )
    return buffer


class AntiAliasing:
    """Draws the 3D view into a buffer, so that its samples can change without a new window.

    With no samples, the finished picture's edges are smoothed instead.
    """

    def __init__(self, base: ShowBase, samples: int) -> None:
        wanted = FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 0)
        wanted.set_depth_bits(24)
        wanted.set_multisamples(samples)
        self._base = base
        self._buffer = make_buffer(base, "anti-aliasing", -10, wanted, None)
        self._buffer.set_clear_depth_active(True)
        picture = Texture("picture")
        picture.set_wrap_u(SamplerState.WM_clamp)
        picture.set_wrap_v(SamplerState.WM_clamp)
        self._buffer.add_render_texture(picture, GraphicsOutput.RTM_bind_or_copy)

        self._region = base.camNode.get_display_region(0)
        self._buffer.make_display_region().set_camera(base.cam)
        self._copy = NodePath("copy")
        screen_triangle("copy").reparent_to(self._copy)
        self._copy.set_shader(program("copy", "copy" if samples else "smooth"))
        self._copy.set_shader_input("picture", picture)
        self._copy.set_depth_test(False)
        self._copy.set_depth_write(False)
        self._region.set_camera(self._copy.attach_new_node(Camera("copy")))

    def destroy(self) -> None:
        self._buffer.remove_all_display_regions()
        self._base.graphics_engine.remove_window(self._buffer)
        self._region.set_camera(self._base.cam)
