"""The picture of one body: a vehicle's bodywork or a plain body's triangles, and its wheels."""

import math
import warnings

import numpy as np
from panda3d.core import NodePath

import physics
from game.imports.model_file import is_model_file
from game.imports.model_parts import ModelParts, load_parts
from game.level.parts import Surface
from game.mesh import Floats, faceted
from game.render.body.assembly import body_node
from game.render.body.cargo import cargo_node
from game.render.body.shell import Arch, Fit
from game.render.body.style import Style, Wheels, find_style, load_style
from game.render.geometry import Detailed, Order, draw_in_order, linear, matrix, shared_uniform
from game.render.level_view import surfaces_node
from game.render.model_meshes import model_body_node
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import LEVEL_TILE
from game.render.track_view import TrackView
from game.render.wheel_view import WheelShape, WheelView
from physics.settings import SettingError

RUNNING_GLOW, TAIL_GLOW, BRAKE_GLOW, REVERSE_GLOW = 3.0, 1.0, 14.0, 12.0


class BodyView:
    def __init__(self, parent: NodePath, body: physics.Body, preset: Preset) -> None:
        self._body, self._preset = body, preset
        self._specs, self._form = self._present_specs(), self._present_form()
        self.node = NodePath("body")
        self.node.set_shader(program("vehicle", "vehicle", preset.level))
        self.node.set_shader_input("paint", (0.0, 0.0, 0.0))
        self.node.hide(LEVEL_TILE)
        draw_in_order(self.node, Order.VEHICLES)
        self._lamps = shared_uniform(self.node, "lamps", 1)[0]
        self._frame = self.node.attach_new_node("centre of mass")
        self._detailed: list[Detailed] = []
        style = self._build()
        shapes = map(WheelShape.of, self._wheels())
        self.wheels = [WheelView(self.node, shape, style, preset) for shape in shapes]
        self._detailed += [part for wheel in self.wheels for part in (wheel.rim, wheel.tyre)]
        self._is_fine = False
        self.node.reparent_to(parent)

    def is_stale(self) -> bool:
        """Whether a setting that shapes or colours it has been changed."""
        specs = self._present_specs()
        if list(map(id, specs)) == list(map(id, self._specs)):
            return False
        self._specs = specs
        return self._present_form() != self._form

    def place(self, position: Floats, axes: Floats, eye: Floats) -> None:
        self._frame.set_mat(matrix(axes.T, position))
        is_fine = math.dist(position.tolist(), eye.tolist()) < self._preset.fine_range
        if is_fine != self._is_fine:
            self._is_fine = is_fine
            for part in self._detailed:
                part.show(is_fine)

    def _build(self) -> Wheels | ModelParts:
        shape = self._body.shape
        surface = Surface(faceted(shape.vertices, shape.triangles), self._body.material or "")
        surfaces_node([surface], self._preset).reparent_to(self._frame)
        return Wheels()

    def _wheels(self) -> tuple[physics.Wheel, ...]:
        group = self._body.world.group_of(self._body)
        return group.wheels if group else ()

    def _present_specs(self) -> list[object]:
        """Immutable objects, one of which is replaced when any setting changes."""
        return [wheel.spec for wheel in self._wheels()]

    def _present_form(self) -> object:
        return [WheelShape.of(wheel) for wheel in self._wheels()]


class VehicleView(BodyView):
    _body: physics.Vehicle
    _tracks: TrackView | None = None
    _stand: NodePath | None = None

    def place(self, position: Floats, axes: Floats, eye: Floats) -> None:
        super().place(position, axes, eye)
        if self._tracks:
            self._tracks.update()
        leader = self._leader()
        if self._stand is not None:
            (self._stand.show if leader is self._body else self._stand.hide)()
        controls = leader.controls
        tail = BRAKE_GLOW if controls.brake > 0.02 else TAIL_GLOW
        self._lamps[:3] = RUNNING_GLOW, tail, REVERSE_GLOW * (controls.selector == "R")

    def _build(self) -> Wheels | ModelParts:
        spec, fit = self._body.spec, self._fit()
        try:
            style = load_look(spec)
        except SettingError as error:  # a slip in the console must not end the drive
            warnings.warn(f"{error}\nIts collision shape is drawn instead.", stacklevel=1)
            return super()._build()
        if isinstance(style, ModelParts):
            model = self._frame.attach_new_node("model")
            model.set_shader(program("model", "model", self._preset.level))
            model.set_pos(*(-self._body.centre_of_mass).tolist())
            NodePath(model_body_node(style)).copy_to(model)
            return style
        self.node.set_shader_input("paint", tuple(linear(spec.look.colour).tolist()))
        bodywork = Detailed(self._frame, lambda fine: body_node(style.only(stand=False), fit, fine))
        bodywork.node.set_pos(*(-self._body.centre_of_mass).tolist())
        self._detailed.append(bodywork)
        if style.drawing.shows_cargo and spec.cargo.mass > 0:
            bodywork.node.attach_new_node(cargo_node(spec.cargo))
        if (stand := style.only(stand=True)).shells:
            self._stand = bodywork.node.attach_new_node("stand")
            NodePath(body_node(stand, fit, False)).copy_to(self._stand)
        if style.wheels.tracks:
            self._tracks = TrackView(bodywork.node, self._wheels())
        return style.wheels

    def _leader(self) -> physics.Vehicle:
        """What tows it, or itself. A trailer's lamps are wired to that one's."""
        vehicle = self._body
        if vehicle.spec.stand:
            tractors = {hitch.trailer: hitch.tractor for hitch in vehicle.world.hitches}
            while vehicle in tractors:
                vehicle = tractors[vehicle]
        return vehicle

    def _fit(self) -> Fit:
        arches = (
            Arch(x, abs(y), z, wheel.radius, wheel.width)
            for wheel in self._wheels()
            for x, y, z in [np.round(wheel.rest_position, 3).tolist()]
        )
        body = self._body.spec.body
        return Fit(body.size, body.clearance, tuple(dict.fromkeys(arches)))

    def _present_specs(self) -> list[object]:
        return [self._body.spec, *super()._present_specs()]

    def _present_form(self) -> object:
        spec = self._body.spec
        return super()._present_form(), self._fit(), spec.look, spec.laden.centre, spec.cargo


def load_look(spec: physics.VehicleSpec) -> Style | ModelParts:
    """What `look.body` names: a drawn body or an imported one. Raises `SettingError`."""
    path = find_style(spec.look.body, spec.path)
    return load_parts(path) if is_model_file(path) else load_style(path)


def view_of(parent: NodePath, body: physics.Body, preset: Preset) -> BodyView:
    return (VehicleView if isinstance(body, physics.Vehicle) else BodyView)(parent, body, preset)
