"""One wheel's rim and tyre."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike
from panda3d.core import GeomNode, NodePath

import physics
from game.imports.model_parts import ModelParts
from game.mesh import Floats
from game.render.body.style import Wheels
from game.render.geometry import Detailed, matrix, shared_uniform
from game.render.model_meshes import model_wheel_node, nearest_wheel
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTER_TAG
from game.render.wheel_meshes import rim_node, tyre_node


@dataclass(frozen=True)
class WheelShape:
    radius: float
    rim_radius: float
    width: float
    place: tuple[float, float]  # m, x and y

    @property
    def is_left(self) -> bool:
        return self.place[1] >= 0

    @staticmethod
    def of(wheel: physics.Wheel) -> "WheelShape":
        return WheelShape(wheel.radius, wheel.rim_radius, wheel.width, (wheel.spec.x, wheel.spec.y))


class WheelView:
    """`node` is the wheel's frame. The rim spins under it, and the tyre in its shader."""

    def __init__(
        self, parent: NodePath, shape: WheelShape, style: Wheels | ModelParts, preset: Preset
    ) -> None:
        radius, rim_radius, width = shape.radius, shape.rim_radius, shape.width
        self.node = parent.attach_new_node("wheel")
        size = radius, rim_radius, width
        if isinstance(style, ModelParts):  # one mesh: the shader leaves its rim undeformed
            own = nearest_wheel(style, *shape.place)
            self.rim = Detailed(self.node, lambda fine: GeomNode("rim"))
            self.tyre = Detailed(self.node, lambda fine: model_wheel_node(style, own, *size, fine))
            shaders = "model_wheel", "model"
        else:
            self.rim = Detailed(
                self.node, lambda fine: rim_node(style, rim_radius, width, shape.is_left, fine)
            )
            self.tyre = Detailed(self.node, lambda fine: tyre_node(*size, fine))
            shaders = "tyre", "tyre"
        tyre = self.tyre.node
        tyre.set_shader(program(*shaders, preset.level))
        tyre.set_tag(CASTER_TAG, "tyre")
        tyre.set_shader_input("tyre_size", (radius, rim_radius, width / 2, 0))
        self._contacts = shared_uniform(tyre, "tyre_contacts", 8).reshape(4, 8)
        self._strain = shared_uniform(tyre, "tyre_strain", 1)[0]
        self._motion = shared_uniform(tyre, "wheel_motion", 1)[0]
        self._spin: float | None = None

    def place(self, hub: Floats, axes: Floats, spin: float) -> None:
        self.node.set_mat(matrix(axes.T, hub))
        self._motion[0] = 0.0 if self._spin is None else abs(spin - self._spin)
        self._spin = spin
        self._strain[3] = angle = spin % math.tau
        self.rim.node.set_r(math.degrees(angle))

    def deform(self, contacts: ArrayLike, strain: tuple[float, float, float]) -> None:
        self._contacts[:] = contacts
        self._strain[:3] = strain
