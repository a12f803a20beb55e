"""One vehicle's body, rims and tyres."""

import math
from dataclasses import dataclass

import numpy as np
from panda3d.core import NodePath

import physics
from game.mesh import Floats
from game.render.body.assembly import body_node
from game.render.body.shell import Arch, Fit
from game.render.body.style import Wheels, find_style, load_style
from game.render.geometry import Order, draw_in_order, linear, matrix, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTER_TAG, LEVEL_TILE
from game.render.wheel_meshes import UNKNOWN_RIM, rim_node, tyre_node

RUNNING_GLOW, TAIL_GLOW, BRAKE_GLOW, REVERSE_GLOW = 3.0, 1.0, 14.0, 12.0


@dataclass(frozen=True)
class WheelShape:
    radius: float
    rim_radius: float
    width: float
    is_left: bool

    @staticmethod
    def of(wheel: physics.Wheel) -> "WheelShape":
        rim_radius = wheel.rim_radius or UNKNOWN_RIM * wheel.radius
        return WheelShape(wheel.radius, rim_radius, wheel.width, bool(wheel.rest_position[1] >= 0))


class Detailed:
    """A fine mesh and a coarse one, of which one is shown."""

    def __init__(self, parent: NodePath, coarse: NodePath, fine: NodePath) -> None:
        self.node = parent.attach_new_node("detailed")
        self._coarse, self._fine = coarse.copy_to(self.node), fine.copy_to(self.node)
        self.show(fine=False)

    def show(self, fine: bool) -> None:
        (self._coarse if fine else self._fine).stash()
        (self._fine if fine else self._coarse).unstash()


class WheelView:
    def __init__(self, parent: NodePath, shape: WheelShape, style: Wheels, preset: Preset) -> None:
        size = shape.radius, shape.rim_radius, shape.width
        self.node = parent.attach_new_node("wheel")
        rims = (rim_node(style, *size[1:], shape.is_left, fine) for fine in (False, True))
        self.rim = Detailed(self.node, *map(NodePath, rims))
        self.tyre = Detailed(
            self.node, *(NodePath(tyre_node(*size, fine)) for fine in (False, True))
        )
        tyre = self.tyre.node
        tyre.set_shader(program("tyre", "tyre", preset.level))
        tyre.set_tag(CASTER_TAG, "tyre")
        tyre.set_shader_input("tyre_size", (shape.radius, shape.rim_radius, shape.width / 2, 0))
        self.contacts = shared_uniform(tyre, "tyre_contacts", 8)
        self.strain = shared_uniform(tyre, "tyre_strain", 1)[0]
        self._motion = shared_uniform(tyre, "wheel_motion", 1)[0]
        self._spin: float | None = None

    def place(self, hub: Floats, rotation: Floats, spin: float) -> None:
        self.node.set_mat(matrix(rotation, hub))
        self._motion[0] = 0.0 if self._spin is None else abs(spin - self._spin)
        self._spin = spin
        self.strain[3] = angle = spin % math.tau
        self.rim.node.set_r(math.degrees(angle))


class VehicleView:
    def __init__(self, parent: NodePath, vehicle: physics.Vehicle, preset: Preset) -> None:
        self._vehicle, self._preset = vehicle, preset
        self.spec = spec = vehicle.spec
        self._shape = _shape_of(vehicle)
        fit, wheel_shapes, _, centre_of_mass = self._shape
        style = load_style(find_style(spec.look.body, spec.path))

        self.node = parent.attach_new_node(spec.name)
        self.node.set_shader(program("vehicle", "vehicle", preset.level))
        self.node.set_shader_input("paint", tuple(linear(spec.look.colour).tolist()))
        self.node.hide(LEVEL_TILE)
        draw_in_order(self.node, Order.VEHICLES)
        self._lamps = shared_uniform(self.node, "lamps", 1)[0]
        self._frame = self.node.attach_new_node("centre of mass")
        bodies = (NodePath(body_node(style, fit, fine)) for fine in (False, True))
        self._body = Detailed(self._frame, *bodies)
        self._body.node.set_pos(*(-value for value in centre_of_mass))
        self.wheels = [WheelView(self.node, each, style.wheels, preset) for each in wheel_shapes]
        self._is_fine = False

    def is_stale(self) -> bool:
        """Whether a setting that shapes the meshes has been changed."""
        if self._vehicle.spec is self.spec:
            return False
        self.spec = self._vehicle.spec
        return _shape_of(self._vehicle) != self._shape

    def place(self, position: Floats, rotation: Floats, eye: Floats) -> None:
        self._frame.set_mat(matrix(rotation, position))
        controls = self._vehicle.controls
        tail = BRAKE_GLOW if controls.brake > 0.02 else TAIL_GLOW
        self._lamps[:3] = RUNNING_GLOW, tail, REVERSE_GLOW * (controls.selector == "R")
        is_fine = math.dist(position, eye) < self._preset.fine_range
        if is_fine != self._is_fine:
            self._is_fine = is_fine
            self._body.show(is_fine)
            for wheel in self.wheels:
                wheel.rim.show(is_fine)
                wheel.tyre.show(is_fine)

    def floor(self, position: Floats, rotation: Floats) -> Floats:
        """The middle of the underside, in the world."""
        body = self.spec.body
        return position + rotation @ (np.array([0, 0, body.clearance]) - body.centre_of_mass)


def _shape_of(
    vehicle: physics.Vehicle,
) -> tuple[Fit, list[WheelShape], object, tuple[float, float, float]]:
    body, wheels = vehicle.spec.body, vehicle.wheels
    arches = {
        Arch(float(x), abs(float(y)), float(z), wheel.radius, wheel.width): None
        for wheel in wheels
        for x, y, z in [np.round(wheel.rest_position, 3)]
    }
    fit = Fit(body.size, body.clearance, tuple(arches))
    return fit, [WheelShape.of(wheel) for wheel in wheels], vehicle.spec.look, body.centre_of_mass
