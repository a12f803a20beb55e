"""Draws many vehicles cheaply: one simple mesh, and one call, for all those of a kind."""

from collections import defaultdict

import numpy as np
from panda3d.core import GeomNode, NodePath

import physics
from game.formats.body_style import Style
from game.formats.mesh import Flags, Indices
from game.render.body.shell import Fit
from game.render.body_view import load_look
from game.render.crowd_meshes import NEAR, ROUGH, ROUGHEST, SHADE, crowd_nodes
from game.render.geometry import Order, Table, draw_in_order, linear, never_culled, shared_uniform
from game.render.lamps import BRAKE_GLOW, BRAKING, RUNNING_GLOW, TAIL_GLOW
from game.render.poses import Pose
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTERS
from game.render.viewpoint import Viewpoint
from physics import Readout
from physics.settings import SettingError

LEAST_CROWD = 24  # vehicles; fewer are all drawn in full


class Crowd:
    def __init__(self, parent: NodePath, readout: Readout, preset: Preset) -> None:
        self.node = parent.attach_new_node("crowd")
        self.node.set_shader(program("crowd", "vehicle", preset.level))
        self.node.set_shader_input("running_glow", RUNNING_GLOW)
        self.node.hide(CASTERS)
        draw_in_order(self.node, Order.VEHICLES)
        self._readout, self._preset = readout, preset

        count = len(readout.bodies)  # each of these has a row for each body
        self._first_batch = np.full(count, -1)  # of its kind; -1 if it is no member
        self._reach = np.zeros(count)
        self._centres, self._paints = np.zeros((2, count, 3))
        self._batches: list[_Batch] = []
        for kind, members in _kinds(readout.world.vehicles).items():
            indices = [readout.body_indices[each] for each in members]
            self._first_batch[indices], self._reach[indices] = len(self._batches), max(kind[1].size)
            self._centres[indices] = [each.centre_of_mass for each in members]
            self._paints[indices] = linear([each.spec.look.colour for each in members])
            self._batches += [_Batch(self.node, mesh) for mesh in crowd_nodes(*kind)]
        self._is_member = self._first_batch >= 0
        self._instances = Table("instances", max(count, 1), 4)
        self.node.set_shader_input("instances", self._instances.texture)

    def draw(self, pose: Pose, view: Viewpoint, always_full: list[int]) -> Flags:
        """Draws those of its vehicles that are far. Returns the bodies left to draw in full."""
        is_full, preset = ~self._is_member, self._preset
        if not self._batches:
            return is_full
        ahead, left, up = view.axes @ (pose.positions - view.eye).T
        is_seen = self._is_member.copy()
        for aside, slope in zip((left, up), view.slopes, strict=True):
            is_seen &= abs(aside) < slope * ahead + self._reach * (1 + slope * slope) ** 0.5
        is_seen[always_full], is_full[always_full] = False, True
        ranges = np.sqrt(ahead * ahead + left * left + up * up)
        seen = is_seen.nonzero()[0]
        seen = seen[ranges[seen].argsort()]  # front to back
        near, rough = (
            ranges[seen].searchsorted([preset.rough_range, 2 * preset.rough_range]).tolist()
        )
        full = min(preset.fully_drawn, near)
        is_full[seen[:full]] = True

        meshes = np.full(len(seen), ROUGHEST)
        meshes[:rough], meshes[:near], meshes[:full] = ROUGH, NEAR, SHADE
        self._fill(pose, seen, self._first_batch[seen] + meshes)
        return is_full

    def _fill(self, pose: Pose, indices: Indices, batches: Indices) -> None:
        indices = indices[batches.argsort(kind="stable")]
        rows = self._instances.modify().reshape(-1, 4, 4)[: len(indices)]
        rows[:, :3, :3] = axes = pose.axes[indices]
        rows[:, :3, 3] = pose.positions[indices] - (self._centres[indices, None] @ axes)[:, 0]
        brakes = self._readout.vehicle_table["brake"][self._readout.body_rows[indices]]
        rows[:, 3, :3] = self._paints[indices]
        rows[:, 3, 3] = np.where(brakes > BRAKING, BRAKE_GLOW, TAIL_GLOW)
        first, counts = 0, np.bincount(batches, minlength=len(self._batches)).tolist()
        for batch, count in zip(self._batches, counts, strict=True):
            batch.show(first, count)
            first += count


class _Batch:
    """One mesh, drawn for a run of rows in the table of instances."""

    def __init__(self, parent: NodePath, mesh: GeomNode) -> None:
        self._node, self._count = NodePath(never_culled(mesh)).copy_to(parent), -1
        self._first = shared_uniform(self._node, "first_instance", 1)[0]

    def show(self, first: int, count: int) -> None:
        self._first[0] = first
        if count != self._count:
            self._count = count
            self._node.set_instance_count(count)
            (self._node.unstash if count else self._node.stash)()  # a count of 0 would draw one


def _kinds(vehicles: list[physics.Vehicle]) -> dict[tuple[Style, Fit], list[physics.Vehicle]]:
    kinds: dict[tuple[Style, Fit], list[physics.Vehicle]] = defaultdict(list)
    by_spec: dict[int, list[physics.Vehicle]] = defaultdict(list)  # most of a crowd share a few
    for vehicle in vehicles if len(vehicles) >= LEAST_CROWD else ():
        by_spec[id(vehicle.spec)].append(vehicle)
    for alike in by_spec.values():
        try:
            style = load_look(alike[0].spec)
        except SettingError:  # its own view will say so
            continue
        if isinstance(style, Style):  # an imported model has no simple mesh
            kinds[style, Fit.of(alike[0])] += alike
    return kinds
