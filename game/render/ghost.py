"""The see-through picture of a vehicle that drives a recorded lap."""

import numpy as np
from panda3d.core import ColorWriteAttrib, NodePath, TransparencyAttrib

import physics
from game.formats.mesh import Floats
from game.render.body_view import BodyView, view_of
from game.render.geometry import matrix, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS
from physics.numerics import clamp

_OPACITY = 0.8
_ABOVE_THEIR_OWN = 10  # the priority that overrides the shaders and bins of a vehicle's parts


def standing_view(parent: NodePath, car: physics.Vehicle, preset: Preset) -> BodyView:
    """Its picture at ride height, with its centre of mass at the parent's origin."""
    view, upright = view_of(parent, car, preset), np.eye(3)
    view.place(matrix(upright))
    for picture, wheel in zip(view.wheels, car.wheels, strict=True):
        picture.place(matrix(upright, wheel.rest_position - car.centre_of_mass), 0, 0, 0, 0)
    return view


class Ghost:
    def __init__(self, parent: NodePath, car: physics.Vehicle, preset: Preset) -> None:
        self.car = car
        self.node = parent.attach_new_node("ghost")
        self.node.set_shader(program("ghost", "ghost"), _ABOVE_THEIR_OWN)
        self.node.hide(CASTERS)
        self._opacity = shared_uniform(self.node, "opacity", 1)[0]
        # Its depth is drawn first, so that only its nearest surface is blended.
        depth, colour = map(self.node.attach_new_node, ("depth", "colour"))
        depth.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        depth.set_bin("fixed", 10, _ABOVE_THEIR_OWN)
        colour.set_bin("fixed", 11, _ABOVE_THEIR_OWN)
        colour.set_transparency(TransparencyAttrib.M_alpha, _ABOVE_THEIR_OWN)
        standing_view(depth, car, preset).node.instance_to(colour)

    def place(self, position: Floats, rotation: Floats, distance: float) -> None:
        """It fades within a length of the car or the camera: `distance` is from the nearer."""
        self.node.set_mat(matrix(rotation, position))
        self._opacity[0] = _OPACITY * clamp(distance / self.car.spec.body.size[0], 0.15, 1.0)
