"""Keeps a picture of each body that is in view, and poses it in every frame."""

import math
import warnings

import numpy as np
from panda3d.core import NodePath

import physics
from game.formats.mesh import Flags, Floats
from game.render.body.shell import Fit
from game.render.body_view import BodyView, view_of
from game.render.crowd import Crowd
from game.render.deformation.tyres import Tyres
from game.render.geometry import matrices
from game.render.lamps import BRAKING
from game.render.poses import Pose
from game.render.quality import Preset
from game.render.viewpoint import Viewpoint
from physics import Readout

SIZES_IN_RANGE = 400.0  # a body that is farther than this many of its sizes is under two pixels
_MOST_KINDS = 16  # of vehicle whose meshes are made ahead


class BodyViews:
    def __init__(self, parent: NodePath, preset: Preset) -> None:
        self.views: dict[physics.Body, BodyView] = {}  # in a crowd, only of those that came near
        self._parent, self._preset = parent, preset
        self._readout: Readout | None = None
        self._changes = -1  # the readout's, when the views were last checked
        self._crowd: Crowd | None = None
        self._shown: set[physics.Body] = set()  # those whose own view is on show
        self._ranges: Floats = np.zeros(0)  # m within which each body is drawn
        self._last: Pose | None = None
        self._lamps: Floats = np.zeros(0)  # a code for each body
        self._had_moved: Flags = np.zeros(0, bool)
        self._turns: Floats = np.zeros(0)  # rad that each wheel turned in the last frame
        self._kinds: set[tuple[object, ...]] = set()  # whose meshes have been made
        self._seen_through: list[BodyView] = []

    def match(self, readout: Readout) -> bool:
        """Drops the pictures of bodies that have gone or changed. Says whether all is new."""
        is_new = readout is not self._readout
        if not is_new and readout.changes == self._changes:
            return False
        self._readout, self._changes = readout, readout.changes
        views = self.views
        gone = [
            body for body in views if body not in readout.body_indices or views[body].is_stale()
        ]
        if not is_new and not gone:
            return False
        for body in gone:
            views.pop(body).node.remove_node()
        self._shown.difference_update(gone)
        if self._crowd:
            self._crowd.node.remove_node()
        self._crowd = Crowd(self._parent, readout, self._preset)
        sizes = [np.ptp(body.shape.vertices, axis=0).max() for body in readout.bodies]
        self._ranges, self._last = SIZES_IN_RANGE * np.array(sizes), None
        self._lamps, self._had_moved = np.full(len(sizes), np.nan), np.ones(len(sizes), bool)
        self._turns = np.zeros(len(readout.wheels))
        self._make_meshes(readout.world.vehicles)
        return True

    def draw(
        self, pose: Pose, view: Viewpoint, rig: list[physics.Body], tyres: Tyres, dt: float
    ) -> None:
        """The bodies of `rig` are drawn in full wherever they are."""
        readout = self._readout
        assert readout
        assert self._crowd
        while self._seen_through:
            self._seen_through.pop().make_solid()
        always_full = [readout.body_indices[body] for body in rig]
        is_full = self._crowd.draw(pose, view, always_full)
        distances = np.sqrt(((pose.positions - view.eye) ** 2).sum(axis=1))
        is_full &= distances < self._ranges
        is_full[always_full] = True
        shown = {readout.bodies[index]: index for index in is_full.nonzero()[0].tolist()}
        has_moved = self._has_moved(pose, readout, tyres)
        is_due = has_moved | self._had_moved  # to end the wheels' blur
        if dt > 0 and self._last:  # a frame that is only drawn again keeps its blur
            self._turns, self._had_moved = pose.spins - self._last.spins, has_moved
        is_relit = self._has_other_lamps(readout)
        for body in self._shown - shown.keys():
            self.views[body].node.stash()
        for body in shown.keys() - self._shown:
            if body not in self.views:
                self.views[body] = view_of(self._parent, body, self._preset)
            self.views[body].node.unstash()
            is_due[shown[body]] = is_relit[shown[body]] = True
        self._shown, self._last = set(shown), pose

        due = (is_full & is_due).nonzero()[0]
        bodies = [readout.bodies[index] for index in due.tolist()]
        for body, frame in zip(bodies, matrices(pose.axes[due], pose.positions[due]), strict=True):
            self.views[body].place(frame)
        self._place_wheels(bodies, pose, readout, tyres)
        for body, index in shown.items():
            if is_relit[index] or self.views[body].is_lively:
                self.views[body].update()
            suspension = self.views[body].suspension
            if suspension and distances[index] < suspension.range:
                suspension.place(pose, index, readout.wheel_indices[body])

    def see_through(self, body: physics.Body) -> None:
        """Until the next `draw`."""
        if view := self.views.get(body):
            view.see_through()
            self._seen_through.append(view)

    def _has_other_lamps(self, readout: Readout) -> Flags:
        """For each body, whether its controls light other lamps than in the last frame."""
        controls, rows, before = readout.vehicle_table, readout.body_rows, self._lamps
        self._lamps = 2 * controls["selector"][rows] + (controls["brake"][rows] > BRAKING)
        return np.asarray(self._lamps != before)

    def _has_moved(self, pose: Pose, readout: Readout, tyres: Tyres) -> Flags:
        """For each body, whether it or a wheel of it differs from the last frame."""
        last = self._last
        if last is None:
            return np.ones(len(pose.positions), bool)
        moved: Flags = (pose.positions != last.positions).any(axis=1)
        moved |= (pose.axes != last.axes).any(axis=(1, 2))
        has_turned = (pose.spins != last.spins) | (pose.hubs[:, 2] != last.hubs[:, 2])
        has_turned |= pose.wheel_axes[:, 1, 0] != last.wheel_axes[:, 1, 0]
        has_turned |= pose.wheel_axes[:, 1, 1] != last.wheel_axes[:, 1, 1]
        moved[readout.owners[has_turned | tyres.changed]] = True
        return moved

    def _place_wheels(
        self, bodies: list[physics.Body], pose: Pose, readout: Readout, tyres: Tyres
    ) -> None:
        views = [wheel for body in bodies for wheel in self.views[body].wheels]
        own = np.array([each for body in bodies for each in readout.wheel_indices[body]], int)
        frames = matrices(pose.wheel_axes[own], pose.hubs[own] + tyres.pushes[own])
        spins = pose.spins[own]
        strains = np.column_stack([tyres.strains(own), spins % math.tau])
        turns = self._turns[own].tolist()
        for view, frame, spin, turn, contacts, strain in zip(
            views, frames, spins.tolist(), turns, tyres.buffers[own], strains, strict=True
        ):
            view.place(frame, spin, turn, contacts, strain)

    def _make_meshes(self, vehicles: list[physics.Vehicle]) -> None:
        """Each kind's, now: they take a third of a second, which would stall a drive."""
        for vehicle in {id(each.spec): each for each in vehicles}.values():
            kind = vehicle.spec.look.body, vehicle.spec.path, Fit.of(vehicle)
            if kind not in self._kinds and len(self._kinds) < _MOST_KINDS:
                self._kinds.add(kind)
                with warnings.catch_warnings(action="ignore"):  # it will warn when it is seen
                    view_of(NodePath("unseen"), vehicle, self._preset)
