"""The picture of one body: a vehicle's bodywork, a prop or plain triangles, and its wheels."""

import warnings
from functools import lru_cache, partial

import numpy as np
from panda3d.core import LMatrix4f, NodePath, RenderState

import physics
from game.formats.body_style import Style, Wheels, find_style, load_style
from game.formats.mesh import faceted
from game.imports.model_file import is_model_file
from game.imports.model_parts import ModelParts, load_parts
from game.level.machines import prop_of
from game.level.parts import Surface
from game.render.body.assembly import body_node
from game.render.body.cargo import cargo_node
from game.render.body.shell import Fit
from game.render.clear import make_clear
from game.render.detail import Detail, detailed
from game.render.geometry import Order, draw_in_order, linear, shared_uniform
from game.render.lamps import BRAKE_GLOW, BRAKING, REVERSE_GLOW, RUNNING_GLOW, TAIL_GLOW
from game.render.looks import look_of
from game.render.model_meshes import model_body_node
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS, LEVEL_TILE
from game.render.surfaces import surfaces_node
from game.render.suspension.layout import Corner
from game.render.suspension.view import SuspensionView
from game.render.track_view import TrackView
from game.render.wheel_view import WheelShape, WheelView
from physics.settings import SettingError

_shared_node = lru_cache(maxsize=32)(surfaces_node)  # a level's cones are all alike
_CLEAR_BODY = np.array([0.3, 0.42, 0.6]), 0.13  # linear colour, and opacity
_CLEAR_WHEEL = np.array([0.01, 0.01, 0.012]), 0.25


class BodyView:
    is_lively = False  # it has tracks, or is a trailer
    suspension: SuspensionView | None = None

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
        self.bodywork: NodePath | None = None  # in the vehicle's frame
        style = self._build()
        shapes = map(WheelShape.of, self._wheels())
        self.wheels = [WheelView(self.node, shape, style, preset) for shape in shapes]
        self._solid_states: list[tuple[NodePath, RenderState]] = []
        if isinstance(body, physics.Vehicle):
            height = (style if isinstance(style, Wheels) else Wheels()).strut_height
            self.suspension = SuspensionView(self._frame, body, height, preset)
        self.node.reparent_to(parent)

    def is_stale(self) -> bool:
        """Whether a setting that shapes or colours it has been changed."""
        specs = self._present_specs()
        if list(map(id, specs)) == list(map(id, self._specs)):
            return False
        self._specs = specs
        return self._present_form() != self._form

    def place(self, frame: LMatrix4f) -> None:
        self._frame.set_mat(frame)

    def update(self) -> None:
        """When its lamps have changed, and in every frame if it `is_lively`."""

    def see_through(self) -> None:
        """Makes its bodywork and wheels clear, until `make_solid`."""
        self.make_solid()
        for node in filter(None, [self.bodywork, *(wheel.node for wheel in self.wheels)]):
            self._solid_states.append((node, node.get_state()))
            make_clear(node, *(_CLEAR_BODY if node is self.bodywork else _CLEAR_WHEEL))

    def make_solid(self) -> None:
        while self._solid_states:
            node, state = self._solid_states.pop()
            node.set_state(state)
            node.show(CASTERS)

    def _build(self) -> Wheels | ModelParts:
        shape = self._body.shape
        if prop := prop_of(self._body):
            surfaces = prop.surfaces
        else:
            surfaces = (
                Surface(faceted(shape.vertices, shape.triangles), self._body.material or ""),
            )
        looks = tuple(look_of(each, self._body.world.ground) for each in surfaces)
        _shared_node(surfaces, looks, self._preset).copy_to(self._frame)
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

    def update(self) -> None:
        if self._tracks:
            self._tracks.update()
        leader = self._leader()
        if self._stand is not None:
            (self._stand.show if leader is self._body else self._stand.hide)()
        controls = leader.controls
        tail = BRAKE_GLOW if controls.brake > BRAKING else TAIL_GLOW
        self._lamps[:3] = RUNNING_GLOW, tail, REVERSE_GLOW * (controls.selector == "R")

    def _build(self) -> Wheels | ModelParts:
        spec, fit = self._body.spec, Fit.of(self._body)
        self.is_lively = bool(spec.stand)
        try:
            style = load_look(spec)
        except SettingError as error:  # a slip in the console must not end the drive
            warnings.warn(f"{error}\nIts collision shape is drawn instead.", stacklevel=1)
            return super()._build()
        self.bodywork = bodywork = self._frame.attach_new_node("bodywork")
        bodywork.set_pos(*(-self._body.centre_of_mass).tolist())
        if isinstance(style, ModelParts):
            bodywork.set_shader(program("model", "model", self._preset.level))
            model_body_node(style, self._preset.anisotropy).copy_to(bodywork)
            return style
        self.node.set_shader_input("paint", tuple(linear(spec.look.colour).tolist()))
        make = partial(body_node, style.only(stand=False), fit)
        detailed(make, self._preset, fit.size[0]).reparent_to(bodywork)
        if style.drawing.shows_cargo and spec.cargo.mass > 0:
            bodywork.attach_new_node(cargo_node(spec.cargo))
        if (stand := style.only(stand=True)).shells:
            self._stand = bodywork.attach_new_node("stand")
            NodePath(body_node(stand, fit, Detail.COARSE)).copy_to(self._stand)
        if style.wheels.tracks:
            self._tracks, self.is_lively = TrackView(bodywork, self._wheels()), True
        return style.wheels

    def _leader(self) -> physics.Vehicle:
        """What tows it, or itself. A trailer's lamps are wired to that one's."""
        vehicle = self._body
        if vehicle.spec.stand:
            tractors = {hitch.trailer: hitch.tractor for hitch in vehicle.world.hitches}
            while vehicle in tractors:
                vehicle = tractors[vehicle]
        return vehicle

    def _present_specs(self) -> list[object]:
        return [self._body.spec, *super()._present_specs()]

    def _present_form(self) -> object:
        spec, fit = self._body.spec, Fit.of(self._body)
        corners = list(map(Corner.of, self._wheels()))
        return super()._present_form(), corners, fit, spec.look, spec.laden.centre, spec.cargo


def load_look(spec: physics.VehicleSpec) -> Style | ModelParts:
    """What `look.body` names: a drawn body or an imported one. Raises `SettingError`."""
    path = find_style(spec.look.body, spec.path)
    return load_parts(path) if is_model_file(path) else load_style(path)


def view_of(parent: NodePath, body: physics.Body, preset: Preset) -> BodyView:
    return (VehicleView if isinstance(body, physics.Vehicle) else BodyView)(parent, body, preset)
