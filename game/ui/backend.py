"""Draws Dear ImGui's output with Panda3D, in an OpenGL 3.3 core context."""

import ctypes

import numpy as np
from direct.showbase.ShowBase import ShowBase
from imgui_bundle import imgui, implot
from numpy.typing import NDArray
from panda3d.core import (
    Camera,
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    NodePath,
    OmniBoundingVolume,
    RenderState,
    SamplerState,
    ScissorAttrib,
    Texture,
    TextureAttrib,
    TransparencyAttrib,
)

from game.render.programs import program
from game.render.window import display_scale, output_of, size_of
from game.ui import clipboard, theme

_ABOVE_THE_SCENE = 100
_FIRST_PICTURE = 1 << 30  # a texture's number, past those of ImGui's fonts


class Backend:
    def __init__(self, base: ShowBase) -> None:
        self._base = base
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self._plot_context = implot.create_context()
        io = imgui.get_io()
        io.set_ini_filename(None)
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        clipboard.install()
        self.fonts = theme.install()
        self._scale = 1.0
        self._format = _vertex_format()
        self._textures: dict[int, Texture] = {}
        self._pictures: dict[str, int] = {}

        self._geoms = GeomNode("ui")
        self._geoms.set_bounds(OmniBoundingVolume())
        self._geoms.set_final(True)
        self._root = NodePath("ui")
        self._root.attach_new_node(self._geoms)
        self._root.set_shader(program("ui", "ui"))
        self._root.set_shader_input("display_size", (1.0, 1.0))
        self._root.set_transparency(TransparencyAttrib.M_alpha)
        self._root.set_depth_test(False)
        self._root.set_depth_write(False)
        self._root.set_two_sided(True)
        self._root.set_bin("unsorted", 0)
        self._region = output_of(base).make_display_region()
        self._region.set_sort(_ABOVE_THE_SCENE)
        self._region.set_camera(self._root.attach_new_node(Camera("ui")))

    def set_picture(self, key: str, pixels: NDArray[np.uint8]) -> None:
        """(rows from the top, columns, RGBA). It replaces any of the same key."""
        number = self._pictures.setdefault(key, _FIRST_PICTURE + len(self._pictures))
        self._textures[number] = texture = _texture(pixels.shape[1], pixels.shape[0], pixels)
        texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)

    def picture(self, key: str) -> imgui.ImTextureRef:
        return imgui.ImTextureRef(self._pictures[key])

    def begin(self, dt: float, zoom: float = 1.0) -> None:
        size, io = size_of(self._base), imgui.get_io()
        io.display_size = imgui.ImVec2(*size)
        io.delta_time = max(dt, 1e-4)
        scale = zoom * theme.scale_for(*size, display_scale(self._base))
        if scale != self._scale:
            self._scale = scale
            theme.resize(scale)
        self._root.set_shader_input("display_size", size)
        imgui.new_frame()

    def end(self) -> None:
        imgui.render()
        for texture in imgui.get_platform_io().textures:
            self._update_texture(texture)
        self._geoms.remove_all_geoms()
        frame = imgui.get_draw_data()
        for draw_list in frame.cmd_lists:
            self._add(draw_list, frame.display_size)

    def close(self) -> None:
        if self._base.win is not None:
            self._base.win.remove_display_region(self._region)
        implot.destroy_context(self._plot_context)
        imgui.destroy_context(self._context)

    def _update_texture(self, source: imgui.ImTextureData) -> None:
        status = imgui.ImTextureStatus
        if source.status in (status.want_create, status.want_updates):
            texture = _texture(source.width, source.height, source.get_pixels_array())
            source.set_tex_id(source.unique_id + 1)  # 0 means none
            source.set_status(status.ok)
            self._textures[source.get_tex_id()] = texture
        elif source.status == status.want_destroy:
            self._textures.pop(source.get_tex_id(), None)
            source.set_tex_id(0)
            source.set_status(status.destroyed)

    def _add(self, draw_list: imgui.ImDrawList, display: imgui.ImVec2) -> None:
        source = draw_list.vtx_buffer
        vertices = GeomVertexData("ui", self._format, Geom.UH_stream)
        vertices.modify_array_handle(0).set_data(
            ctypes.string_at(source.data_address(), source.size() * imgui.VERTEX_SIZE)
        )
        for command in draw_list.cmd_buffer:
            clip = command.clip_rect
            left, right = max(clip.x / display.x, 0), min(clip.z / display.x, 1)
            bottom, top = max(1 - clip.w / display.y, 0), min(1 - clip.y / display.y, 1)
            if command.elem_count == 0 or left >= right or bottom >= top:
                continue
            first = draw_list.idx_buffer.data_address() + command.idx_offset * imgui.INDEX_SIZE
            triangles = GeomTriangles(Geom.UH_stream)
            triangles.set_index_type(Geom.NT_uint32 if imgui.INDEX_SIZE == 4 else Geom.NT_uint16)
            triangles.modify_vertices().modify_handle().set_data(
                ctypes.string_at(first, command.elem_count * imgui.INDEX_SIZE)
            )
            geom = Geom(vertices)
            geom.add_primitive(triangles)
            texture = TextureAttrib.make(self._textures[command.get_tex_id()])
            scissor = ScissorAttrib.make(left, right, bottom, top)
            self._geoms.add_geom(geom, RenderState.make(texture, scissor))


def _texture(width: int, height: int, pixels: NDArray[np.uint8]) -> Texture:
    texture = Texture("ui")
    texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, Texture.F_rgba8)
    texture.set_minfilter(SamplerState.FT_linear)
    texture.set_magfilter(SamplerState.FT_linear)
    texture.set_wrap_u(SamplerState.WM_clamp)
    texture.set_wrap_v(SamplerState.WM_clamp)
    texture.set_ram_image(pixels.tobytes())
    return texture


def _vertex_format() -> GeomVertexFormat:
    columns = GeomVertexArrayFormat()
    columns.add_column("vertex", 2, Geom.NT_float32, Geom.C_point)
    columns.add_column("texcoord", 2, Geom.NT_float32, Geom.C_texcoord)
    columns.add_column("color", 4, Geom.NT_uint8, Geom.C_color)
    return GeomVertexFormat.register_format(GeomVertexFormat(columns))
