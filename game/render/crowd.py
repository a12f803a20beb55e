"""Draws many vehicles cheaply: one simple mesh, and one call, for all those of a kind."""

import functools
from collections import defaultdict
from dataclasses import astuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import GeomEnums, GeomNode, NodePath, OmniBoundingVolume, Texture

import physics
from game.mesh import Floats, Mesh, about_z, column, turned
from game.render.body.assembly import Finished, body_parts, finished_node
from game.render.body.shell import Arch, Fit
from game.render.body.style import Finish, Style, find_style, load_style
from game.render.body_view import BRAKE_GLOW, RUNNING_GLOW, TAIL_GLOW
from game.render.deformation.tyres import Viewpoint
from game.render.geometry import Order, draw_in_order, linear
from game.render.poses import Pose
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS
from physics.readout import Readout
from physics.settings import SettingError

LEAST_CROWD = 24  # vehicles; fewer are all drawn in full
CELLS = 0.45, 0.2, 0.11  # m between a body's vertices, by the preset's level
FULLY_DRAWN = 5, 12, 20  # the nearest in view, likewise
FAR = 50.0, 110.0, 200.0  # m beyond which a vehicle has its roughest mesh, likewise
ROUGH_CELL = 0.3  # m; that mesh has one vertex in each cube of this side
SMALLEST_PART = 0.25  # m across
_LAMP_RANGE = 120.0  # m within which brake lamps are read


class Crowd:
    def __init__(self, parent: NodePath, readout: Readout, preset: Preset) -> None:
        self.node = parent.attach_new_node("crowd")
        self.node.set_shader(program("crowd", "vehicle", preset.level))
        self.node.set_shader_input("running_glow", RUNNING_GLOW)
        self.node.hide(CASTERS)
        draw_in_order(self.node, Order.VEHICLES)
        self._fully_drawn = FULLY_DRAWN[preset.level]
        self._is_member = np.zeros(len(readout.bodies), bool)
        self._reach = np.zeros(len(readout.bodies))
        kinds: dict[tuple[Style, Fit], list[physics.Vehicle]] = defaultdict(list)
        vehicles = readout.world.vehicles
        by_spec: dict[int, tuple[Style, Fit] | None] = {}  # most of a crowd share a few
        for vehicle in vehicles if len(vehicles) >= LEAST_CROWD else ():
            if id(vehicle.spec) not in by_spec:
                by_spec[id(vehicle.spec)] = _kind_of(vehicle)
            if kind := by_spec[id(vehicle.spec)]:
                kinds[kind].append(vehicle)
                index = readout.body_indices[vehicle]
                self._is_member[index], self._reach[index] = True, max(vehicle.spec.body.size)
        self._far, self._shadow_range = FAR[preset.level], preset.shadow_sides[-2] * 0.7
        self._batches = [
            [
                _Batch(self.node, mesh, members, readout)
                for mesh in _nodes(*kind, CELLS[preset.level])
            ]
            for kind, members in kinds.items()
        ]

    def draw(self, pose: Pose, view: Viewpoint, always_full: list[int]) -> NDArray[np.bool_]:
        """Draws those of its vehicles that are far. Returns the bodies left to draw in full."""
        is_full = ~self._is_member
        if not self._batches:
            return is_full
        ahead, left, up = view.axes @ (pose.positions - view.eye).T
        ranges = np.sqrt(ahead**2 + left**2 + up**2)
        is_seen = self._is_member.copy()
        for aside, slope in zip((left, up), view.slopes, strict=True):
            is_seen &= abs(aside) < slope * ahead + self._reach * np.hypot(1, slope)
        seen = np.flatnonzero(is_seen & (ranges < self._far))
        is_full[seen[np.argsort(ranges[seen])[: self._fully_drawn]]] = is_full[always_full] = True
        is_drawn, is_near = is_seen & ~is_full, ranges < self._far
        lacks_shadow = is_seen & is_full & (ranges > self._shadow_range)
        lacks_shadow[always_full] = False
        for near, far, shade in self._batches:
            shade.draw(pose, lacks_shadow, ranges)
            near.draw(pose, is_drawn & is_near, ranges)
            far.draw(pose, is_drawn & ~is_near, ranges)
        return is_full


class _Batch:
    def __init__(
        self, parent: NodePath, mesh: GeomNode, vehicles: list[physics.Vehicle], readout: Readout
    ) -> None:
        self._vehicles = vehicles
        self._indices = np.array([readout.body_indices[each] for each in vehicles])
        self._centres = np.array([each.centre_of_mass for each in vehicles])
        self._paints = linear([each.spec.look.colour for each in vehicles])
        self._texture = Texture("instances")
        self._texture.setup_buffer_texture(
            4 * len(vehicles), Texture.T_float, Texture.F_rgba32, GeomEnums.UH_dynamic
        )
        self._node = NodePath(mesh).copy_to(parent)
        self._node.node().set_bounds(OmniBoundingVolume())
        self._node.node().set_final(True)
        self._node.set_shader_input("instances", self._texture)

    def draw(self, pose: Pose, is_drawn: NDArray[np.bool_], ranges: Floats) -> None:
        own = np.flatnonzero(is_drawn[self._indices])
        if not len(own):
            self._node.stash()  # an instance count of 0 would draw one
            return
        own = own[np.argsort(ranges[self._indices[own]])]  # front to back
        indices = self._indices[own]
        memory = memoryview(self._texture.modify_ram_image())  # type: ignore[arg-type]
        rows = np.frombuffer(memory, np.float32).reshape(-1, 4, 4)[: len(own)]
        rows[:, :3, :3] = axes = pose.axes[indices]
        rows[:, :3, 3] = pose.positions[indices] - np.einsum("vi,vij->vj", self._centres[own], axes)
        rows[:, 3, :3], rows[:, 3, 3] = self._paints[own], TAIL_GLOW
        for row, number in enumerate(own[ranges[indices] < _LAMP_RANGE].tolist()):
            if self._vehicles[number].controls.brake > 0.02:
                rows[row, 3, 3] = BRAKE_GLOW
        self._node.unstash()
        self._node.set_instance_count(len(own))


def _kind_of(vehicle: physics.Vehicle) -> tuple[Style, Fit] | None:
    """None for one that has no simple mesh, and is always drawn in full."""
    spec = vehicle.spec
    try:
        style = load_style(find_style(spec.look.body, spec.path))
    except SettingError:
        return None
    arches = (
        Arch(x, abs(y), z, wheel.radius, wheel.width)
        for wheel in vehicle.wheels
        for x, y, z in [np.round(wheel.rest_position, 3).tolist()]
    )
    return style, Fit(spec.body.size, spec.body.clearance, tuple(dict.fromkeys(arches)))


@functools.lru_cache(maxsize=32)
def _nodes(style: Style, fit: Fit, cell: float) -> tuple[GeomNode, ...]:
    """The body less its small parts, with still wheels and a patch of shade: for near and for far.

    The third is the shade alone, for a vehicle drawn in full beyond the reach of real shadows.
    """
    parts = [
        part
        for part in body_parts(style.only(stand=False), fit, cell)
        if np.ptp(part.mesh.vertices, axis=0).max() > SMALLEST_PART
    ]
    for x, y, z, radius, width in map(astuple, fit.arches):
        tyre = turned([(radius, -width / 2), (radius, width / 2), (0.62 * radius, width / 2)], 10)
        rim = turned([(0.62 * radius, width / 2), (0, width / 2)], 10)
        for mesh, finish in ((tyre, Finish.PLASTIC), (rim, style.wheels.finish)):
            left = mesh.moved((x, y, z))
            parts += [Finished(left, finish), Finished(left.mirrored(), finish)]
    disc = column([(1, 0), (0, 0)], 4).transformed(about_z(np.pi / 4))
    shade = disc.transformed(np.diag([0.64 * fit.size[0], 0.66 * fit.size[1], 1]), (0, 0, 0.04))
    bodies: list[list[Finished]] = [parts, _roughened(parts), []]
    return tuple(finished_node("crowd", [*each, Finished(shade, Finish.SHADOW)]) for each in bodies)


def _roughened(parts: list[Finished]) -> list[Finished]:
    """Draws the vertices in each cube together, and drops the triangles that collapse."""
    vertices = np.concatenate([part.mesh.vertices for part in parts])
    cubes = np.unique(np.round(vertices / ROUGH_CELL), axis=0, return_inverse=True)[1].ravel()
    means = np.stack([np.bincount(cubes, axis) / np.bincount(cubes) for axis in vertices.T], axis=1)
    rough, start = [], 0
    for mesh, finish, layer in parts:
        own = cubes[start : start + len(mesh.vertices)]
        start += len(own)
        corners, first = np.unique(np.sort(own[mesh.triangles]), axis=0, return_index=True)
        kept = mesh.triangles[first[(np.diff(corners) > 0).all(axis=1)]]
        used, triangles = np.unique(kept, return_inverse=True)
        if len(used):
            mesh = Mesh(means[own[used]], mesh.normals[used], triangles.reshape(-1, 3))
            # A patch no longer lies exactly on its shell, so it is drawn further in front.
            rough.append(Finished(mesh, finish, layer + 10 * (layer > 0)))
    return rough
