"""The text on signs."""

import functools

import numpy as np
from panda3d.core import DynamicTextFont, NodePath, SamplerState, TextFont, TextNode

from game.formats.mesh import about_z
from game.level.parts import Lettering
from game.render.detail import switch
from game.render.geometry import matrix
from game.render.programs import program
from game.render.shadows import CASTERS

LEGIBLE = 400.0  # heights of a text; farther off it is under two pixels, and is left out


def lettering_node(lettering: Lettering) -> NodePath:
    text = TextNode("lettering")
    text.set_font(_font())
    text.set_text(lettering.text)
    text.set_align(TextNode.A_center)
    holder = NodePath("lettering")
    glyphs = holder.attach_new_node(text.generate())
    if bounds := glyphs.get_tight_bounds():
        low, high = bounds
        scale = min(lettering.size[0] / (high.x - low.x), lettering.size[1] / (high.z - low.z))
        glyphs.set_scale(scale)
        glyphs.set_pos((low + high) * (-scale / 2))
    for page in glyphs.find_all_textures():  # its border would show as a box round a letter
        page.set_wrap_u(SamplerState.WM_clamp)
        page.set_wrap_v(SamplerState.WM_clamp)
    holder.set_mat(matrix(about_z(lettering.heading - np.pi / 2), lettering.position))
    holder.set_shader(program("lettering", "lettering"))
    holder.set_shader_input("ink", lettering.colour)
    holder.set_depth_offset(1)
    holder.set_depth_write(False)
    holder.hide(CASTERS)
    node = switch([LEGIBLE * lettering.size[1]], lettering.position)
    holder.reparent_to(node)
    return node


@functools.cache
def _font() -> TextFont:
    font = TextNode.get_default_font().make_copy()
    if isinstance(font, DynamicTextFont):
        font.clear()
        font.set_pixels_per_unit(96)
        font.set_page_size(1024, 512)
        font.set_texture_margin(6)
        font.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return font
