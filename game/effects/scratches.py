"""Scratches: decals cut from the drawn body, where it has slid on something hard."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from panda3d.core import GeomNode, NodePath

import physics
from game.effects.gpu import Layer, blend_over
from game.effects.palette import Palette
from game.effects.roster import Roster
from game.formats.mesh import Floats, Mesh, polygon, unit
from game.render.body_view import BodyView
from game.render.geometry import geom_node, never_culled, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.scene import Scene
from game.render.window import frame_count
from physics import Touches

REACH = (0.85, 0.42)  # m from the middle of a scratch, along it and across
_CELL = 0.8  # m
_FULL_WORK = 8.0  # m of sliding under a quarter of the weight that wears two thirds of the paint
_SLOWEST = 0.2  # m/s


@dataclass
class Scratch:
    point: Floats  # m, in the vehicle frame
    way: Floats  # unit, the way it slid
    work: float = 0.0
    view: BodyView | None = None  # what the decal was cut from
    decal: NodePath | None = None
    wear: np.ndarray = field(default_factory=lambda: np.zeros(4))  # its uniform


class Scratches:
    def __init__(
        self, scene: Scene, parent: NodePath, palette: Palette, roster: Roster, preset: Preset
    ) -> None:
        self._scene, self._palette, self._roster, self._preset = scene, palette, roster, preset
        # Each cell of a grid on the body has one for each axis along which it has slid.
        self.by_vehicle: dict[physics.Body, dict[tuple[int, ...], Scratch]] = {}
        self._views: dict[physics.Body, object] = {}  # on which each vehicle's are up to date
        # Drivers compile a shader when it first draws: let that be now, not in a crash.
        nothing = polygon([(0, 0, 0), (1e-4, 0, 0), (0, 1e-4, 0)])
        self._trial = self._decal(parent, never_culled(geom_node("scratch", nothing, place=0)))
        shared_uniform(self._trial, "wear", 1)
        self._made_on = frame_count()

    def tick(self, touches: Touches, tick: float) -> None:
        if len(touches.rows) == touches.wheel_count:
            return
        scrapes = touches.rows[touches.wheel_count :]
        speeds = np.sqrt((scrapes["slip"] ** 2).sum(axis=1))
        is_hard = self._palette.rows["surface"][scrapes["material"]] != physics.Surface.SOFT
        counts = is_hard & (speeds > _SLOWEST) & self._roster.rows["scratches"][scrapes["body"]]
        works = speeds * tick * np.minimum(scrapes["pressure"], 20.0)
        for index in np.flatnonzero(counts).tolist():
            vehicle = self._roster.by_row[scrapes["body"][index]]
            if isinstance(vehicle, physics.Vehicle):
                way = scrapes["slip"][index] @ vehicle.rotation / speeds[index]
                place = (scrapes["point"][index] - vehicle.position) @ vehicle.rotation
                key = (*np.floor(place / _CELL).astype(int).tolist(), int(np.abs(way).argmax()))
                own = self.by_vehicle.setdefault(vehicle, {})
                if key not in own:
                    own[key] = Scratch(place + vehicle.centre_of_mass, way)
                own[key].work += works[index]
                self._views.pop(vehicle, None)

    def draw(self) -> None:
        if not self._trial.is_empty() and frame_count() > self._made_on + 1:
            self._trial.remove_node()
        may_cut = True  # one a frame: a crash makes several at once, and each takes milliseconds
        for vehicle, own in self.by_vehicle.items():
            view = self._scene.views.get(vehicle)
            if view is None or self._views.get(vehicle) is view:
                continue
            for scratch in own.values():
                if may_cut and scratch.view is not view:
                    self._attach(scratch, view)
                    may_cut = False
                depth = 1 - math.exp(-scratch.work / _FULL_WORK)
                scratch.wear[:] = depth, *REACH, scratch.point.sum() % 1
            if all(scratch.view is view for scratch in own.values()):
                self._views[vehicle] = view

    def repair(self, vehicle: physics.Body) -> None:
        self._views.pop(vehicle, None)
        for scratch in self.by_vehicle.pop(vehicle, {}).values():
            if scratch.decal is not None:
                scratch.decal.remove_node()

    def _attach(self, scratch: Scratch, view: BodyView) -> None:
        meshes = view.node.find_all_matches("**/+GeomNode;+s")
        bodywork = max((each for each in meshes if each.name == "body"), key=_size, default=None)
        scratch.view = view
        if bodywork is None or view.bodywork is None:
            return
        cut = _cut(_mesh_of(bodywork), scratch.point, scratch.way)
        scratch.decal = self._decal(view.bodywork, cut)
        scratch.wear = shared_uniform(scratch.decal, "wear", 1)[0]

    def _decal(self, parent: NodePath, node: GeomNode) -> NodePath:
        decal = parent.attach_new_node(node)
        decal.set_shader(program("scratch", "scratch", self._preset.level), 1)
        blend_over(decal, Layer.SCRATCHES)
        decal.set_two_sided(False)
        return decal


def _size(node: "NodePath[Any]") -> int:
    return int(node.node().get_geom(0).get_vertex_data().get_num_rows())


def _mesh_of(node: "NodePath[Any]") -> Mesh:
    """A view, not a copy, of what `geom_node` wrote."""
    geom = node.node().get_geom(0)
    data, indices = geom.get_vertex_data(), geom.get_primitive(0).get_vertices()
    columns: Any = np.frombuffer(data.get_array(0), np.float32).reshape(data.get_num_rows(), -1)
    triangles: Any = np.frombuffer(indices, np.uint32).reshape(-1, 3)
    return Mesh(columns[:, :3], columns[:, 3:6], triangles)


def _cut(body: Mesh, point: Floats, way: Floats) -> GeomNode:
    """The body's triangles round its nearest vertex, each corner with its place in the scratch."""
    first = unit(np.cross(way, (0.0, 0.0, 1.0) if abs(way[2]) < 0.9 else (1.0, 0.0, 0.0)))
    axes = np.array([way, first, np.cross(way, first)], np.float32)
    places = np.einsum("ij,nj->in", axes, body.vertices)
    nearest = ((places - (axes @ point.astype(np.float32))[:, None]) ** 2).sum(axis=0).argmin()
    places -= places[:, [nearest]]
    is_near = (places[0] / REACH[0]) ** 2 + (places[1] ** 2 + places[2] ** 2) / REACH[1] ** 2 < 1.3
    a, b, c = is_near.take(body.triangles).T
    corners = body.triangles[a | b | c].ravel()
    mesh = Mesh(
        body.vertices[corners], body.normals[corners], np.arange(len(corners)).reshape(-1, 3)
    )
    glancing = 1 - (mesh.normals @ axes[0]) ** 2  # nothing slides along a face that leads
    return geom_node("scratch", mesh, place=np.vstack([places[:, corners], glancing]).T)
