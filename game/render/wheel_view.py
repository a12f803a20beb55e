"""One wheel's rim and tyre."""

import math
from dataclasses import dataclass
from functools import partial

from numpy.typing import ArrayLike
from panda3d.core import LMatrix4f, NodePath

import physics
from game.formats.body_style import Wheels
from game.imports.model_parts import ModelParts
from game.render.blur.swept import swept_model, swept_rim
from game.render.blur.view import SweptView
from game.render.detail import detailed
from game.render.geometry import shared_uniform
from game.render.model_meshes import model_wheel_node, nearest_wheel
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTER_TAG
from game.render.smearing import smear_of
from game.render.wheel_meshes import rim_node, tyre_node


@dataclass(frozen=True)
class WheelShape:
    radius: float
    rim_radius: float
    width: float
    place: tuple[float, float]  # m, x and y
    is_slick: bool

    @property
    def is_left(self) -> bool:
        return self.place[1] >= 0

    @staticmethod
    def of(wheel: physics.Wheel) -> "WheelShape":
        place, is_slick = (wheel.spec.x, wheel.spec.y), not wheel.settings.tyre.tread_depth
        return WheelShape(wheel.radius, wheel.rim_radius, wheel.width, place, is_slick)


class WheelView:
    """`node` is the wheel's frame. The rim spins under it, and the tyre in its shader."""

    def __init__(
        self, parent: NodePath, shape: WheelShape, style: Wheels | ModelParts, preset: Preset
    ) -> None:
        radius, rim_radius, width = size = shape.radius, shape.rim_radius, shape.width
        self.node = parent.attach_new_node("wheel")
        if isinstance(style, ModelParts):  # one mesh: the shader leaves its rim undeformed
            own = nearest_wheel(style, *shape.place)
            self.rim: NodePath = NodePath("rim")
            tyre = detailed(partial(model_wheel_node, style, own, size, preset.anisotropy), preset)
            shaders = "model_wheel", "model"
            sharp, swept, swept_shader = tyre, swept_model(style, own, size), "swept_model"
        else:
            self.rim = detailed(partial(rim_node, style, rim_radius, width, shape.is_left), preset)
            tyre = detailed(partial(tyre_node, *size), preset)
            shaders = "tyre", "tyre"
            swept = swept_rim(style, rim_radius, width, shape.is_left)
            sharp, swept_shader = self.rim, "swept_rim"
        self.tyre = tyre
        self.rim.reparent_to(self.node)
        tyre.reparent_to(self.node)
        tyre.set_shader(program(*shaders, preset.level))
        tyre.set_tag(CASTER_TAG, "tyre")
        tyre.set_shader_input("tyre_size", (radius, rim_radius, width / 2, float(shape.is_slick)))
        self._contacts = shared_uniform(tyre, "tyre_contacts", 8).reshape(4, 8)
        self._strain = shared_uniform(tyre, "tyre_strain", 1)[0]
        self._motion = shared_uniform(tyre, "wheel_motion", 1)[0]
        shader = program(swept_shader, swept_shader, preset.level)
        self._swept = SweptView(self.node, sharp, swept, shader, preset)
        for name in ("tyre_size", "tyre_contacts", "tyre_strain", "wheel_motion"):
            self._swept.node.set_shader_input(tyre.get_shader_input(name))
        if sharp is tyre:
            self._swept.node.set_tag(CASTER_TAG, "tyre")

    def place(
        self, frame: LMatrix4f, spin: float, turn: float, contacts: ArrayLike, strain: ArrayLike
    ) -> None:
        """`turn` is the angle turned in this frame. The last two are the shader's uniforms."""
        self.node.set_mat(frame)
        spin, smear = spin % math.tau, smear_of(turn)
        self.rim.set_r(math.degrees(spin))
        self._motion[:3] = smear, self._swept.show(smear), spin
        self._contacts[:], self._strain[:] = contacts, strain
