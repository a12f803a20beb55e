"""Fades a wheel's swept solid in over its sharp meshes, and then draws it in their place."""

import math

from panda3d.core import DepthOffsetAttrib, NodePath, Shader, TransparencyAttrib

from game.render.blur.swept import Swept
from game.render.detail import detailed
from game.render.geometry import Order, draw_in_order
from game.render.quality import Preset
from game.render.shadows import CASTERS

_SHARP, _BLURRED = math.radians(1.0), math.radians(3.5)  # of smear
_IN_FRONT = DepthOffsetAttrib.make(2)


class SweptView:
    def __init__(
        self, parent: NodePath, sharp: NodePath, swept: Swept, shader: Shader, preset: Preset
    ) -> None:
        self.node = detailed(swept.nodes.__getitem__, preset)
        self.node.reparent_to(parent)
        self.node.set_shader(shader)
        self.node.set_shader_input("swept_look", swept.look)
        self.node.hide()
        self._sharp, self._sharp_shader, self._stage = sharp, sharp.get_shader(), 0

    def show(self, smear: float) -> float:
        """Returns its opacity."""
        opacity = min(max((smear - _SHARP) / (_BLURRED - _SHARP), 0.0), 1.0)
        stage = (opacity > 0) + (opacity == 1)
        if stage != self._stage:
            self._stage = stage
            is_restyled = self._sharp.get_shader() != self._sharp_shader  # by the user
            self._arrange(0 if is_restyled else stage)
        return opacity

    def _arrange(self, stage: int) -> None:
        """0 is sharp, 1 fading and 2 blurred."""
        node = self.node
        (self._sharp.hide if stage == 2 else self._sharp.show)()
        (node.show if stage else node.hide)()
        if stage == 1:
            node.hide(CASTERS)
            node.set_transparency(TransparencyAttrib.M_alpha)
            node.set_attrib(_IN_FRONT)
            draw_in_order(node, Order.GLASS)
        else:
            node.show(CASTERS)
            node.clear_transparency()
            node.clear_depth_offset()
            node.clear_bin()
