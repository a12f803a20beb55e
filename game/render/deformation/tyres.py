"""The deformation of every tyre in a world. It needs no window, and never writes to physics."""

from dataclasses import dataclass

import numpy as np

import physics
from game.formats.mesh import Floats, Indices
from game.render.deformation import passes
from game.render.deformation.budget import Budget, BudgetSettings, Refusal
from game.render.deformation.fan import PLANE_TIER_SAMPLES, most_rays
from game.render.deformation.reading import read_wheels
from game.render.deformation.state import (
    BODIES,
    EVERYTHING,
    LEVEL,
    NO_GRANT,
    PLANE_TIER,
    SLOTS,
    VEHICLES,
    Contact,
    Frame,
    Ray,
    Tyre,
)
from game.render.viewpoint import Viewpoint
from physics import MOST_ARC_SAMPLES, MOST_LATERAL_ROWS, NearTriangle, Readout, StaticProbe
from physics.numerics import new_rows, packed

_SCRATCH_CONTACTS = 16
_NEAR_TRIANGLES = new_rows(NearTriangle, 1024)  # scratch, with room for several finely cut pipes
_MOST_RAYS = most_rays(MOST_ARC_SAMPLES, MOST_LATERAL_ROWS)  # of one tyre


@dataclass(frozen=True)
class Counts:
    granted: int
    by_tier: tuple[int, int, int]
    asleep: int
    rays: int  # in the last frame


def compile_kernels() -> None:
    """Compiles every step, or loads it from the cache."""
    readout = physics.World().readout()
    tyres, frames, rays = new_rows(Tyre, 0), new_rows(Frame, 1), new_rows(Ray, 0)
    segments, hits = np.zeros((0, 2, 3)), np.zeros((0, 4))
    tables = readout.wheel_table, readout.body_table, readout.wheel_rows, readout.body_rows
    read_wheels(tyres, *tables, np.zeros((0, 3)), np.zeros((0, 3, 3)))
    passes.look_round(tyres, frames)
    passes.begin(tyres, frames, rays, segments, hits, readout.probe, tables[1])
    passes.look_closer(tyres, rays, segments, hits, 0)
    passes.finish(tyres, frames, rays, hits, new_rows(Contact, 0), np.zeros((0, SLOTS, 8), "f4"))


class Tyres:
    """Its arrays have a row for each of `readout.wheels`.

    `may_push=False` is for a program that places its own wheels: `pushes` then stays zero.
    """

    def __init__(self, readout: Readout, may_push: bool = True) -> None:
        self.readout = readout
        count = len(readout.wheels)
        self.rows = new_rows(Tyre, count)
        self.buffers = np.zeros((count, SLOTS, 8), np.float32)
        self.pushes = self.rows["push"]  # m, world frame: add it to the drawn hub
        self.changed = self.rows["changed"]  # whether the last update changed a buffer or a strain
        self._strains = [self.rows[name] for name in ("load_factor", "drag", "wind_up")]
        self._profiled_at = -1  # the world's count of changes
        self._body_rows = readout.body_rows[readout.owners]
        self._contacts = new_rows(Contact, SLOTS * count + _SCRATCH_CONTACTS)
        self._frames = new_rows(Frame, 1)
        self._frame = self._frames[0]
        self._eye, self._view = self._frames["eye"][0], self._frames["camera"][0]
        self._frame.may_push = may_push
        self._budget = Budget(count)
        self._granted_for: tuple[BudgetSettings, physics.Vehicle] | None = None
        self._since_grant = 0.0
        self._ignored: list[physics.Body] = []
        self._make_room(0)
        self.rows["tier"][:] = NO_GRANT
        self.snap()

    def snap(self) -> None:
        """After a jump, tyres take their shape at once."""
        self.rows["fresh"][:] = True
        self._granted_for = None

    def update(
        self,
        hubs: Floats,
        axes: Floats,
        dt: float,
        viewer: physics.Vehicle,
        view: Viewpoint,
        settings: BudgetSettings,
    ) -> None:
        """`hubs` and `axes` are the wheels' frames, as they are about to be drawn."""
        readout, rows, frame = self.readout, self.rows, self._frame
        if self._profiled_at != readout.changes:
            self._profiled_at = readout.changes
            rows["profile"][:] = [packed(wheel.settings.deformation) for wheel in readout.wheels]
        tables = readout.wheel_table, readout.body_table
        read_wheels(rows, *tables, readout.wheel_rows, self._body_rows, hubs, axes)
        self._eye[:], self._view[:], frame.dt = view.eye, view.axes, dt
        frame.slope_across, frame.slope_up = view.slopes
        self._since_grant += dt
        if self._since_grant >= settings.update_interval or self._granted_for != (settings, viewer):
            self._grant(viewer, view, settings)

        while (fanned := self._begin()) < 0:
            self._make_room(-fanned)
        cast = fanned
        if fanned:
            if frame.any_to_cast:
                is_open = (~rows["is_flat"]).repeat(rows["ray_count"])
                self._cast(is_open.nonzero()[0], "first_ray", "ray_count")
            cast = passes.look_closer(rows, self._rays, self._segments, self._hits, fanned)
            if cast > fanned:
                self._cast(slice(fanned, cast), "first_probe", "probe_count")
        hits = self._hits[:cast]
        passes.finish(rows, self._frames, self._rays, hits, self._contacts, self.buffers)

    def strain(self, index: int) -> tuple[float, float, float]:
        """The load factor, the sideways drag and the wind-up."""
        load_factor, drag, wind_up = self.strains(np.array([index]))[0].tolist()
        return load_factor, drag, wind_up

    def strains(self, indices: Indices) -> Floats:
        """A row of `strain` for each."""
        return np.array([each[indices] for each in self._strains]).T

    def counts(self) -> Counts:
        tiers, tracing = self.rows["tier"], self.rows["tracing"]
        fine, middle, coarse = (int((tiers == tier).sum()) for tier in range(3))
        rays = self.rows["ray_count"].sum() + self.rows["probe_count"].sum()
        rays += PLANE_TIER_SAMPLES * (tracing & (tiers == PLANE_TIER)).sum()
        granted = fine + middle + coarse
        return Counts(granted, (fine, middle, coarse), granted - int(tracing.sum()), int(rays))

    def refusal(self, index: int) -> Refusal:
        return Refusal(self._budget.refusals[index])

    def _grant(self, viewer: physics.Vehicle, view: Viewpoint, settings: BudgetSettings) -> None:
        readout, rows, frame = self.readout, self.rows, self._frame
        self._granted_for, self._since_grant = (settings, viewer), 0.0
        frame.sleep_distance, frame.sleep_angle = settings.sleep_distance, settings.sleep_angle
        frame.trace_mask = settings.trace_mask
        in_rig = np.zeros(len(rows), bool)
        for body in readout.world.rig_of(viewer):
            in_rig[readout.wheel_indices[body]] = True
        passes.look_round(rows, self._frames)
        distances = np.linalg.norm(rows["hub"] - view.eye, axis=1)
        rows["tier"][:] = tiers = self._budget.grant(
            settings, distances, rows["unseen_time"], in_rig
        )
        owners = np.unique(readout.owners[(tiers != NO_GRANT) & (tiers != PLANE_TIER)])
        self._ignored = [readout.bodies[owner] for owner in owners]

    def _begin(self) -> int:
        rays = self._rays, self._segments, self._hits
        tree, _, no_cache = self.readout.probe
        world = StaticProbe(tree, _NEAR_TRIANGLES, no_cache), self.readout.body_table
        return passes.begin(self.rows, self._frames, *rays, *world)

    def _make_room(self, rays: int) -> None:
        self._rays = new_rows(Ray, rays + _MOST_RAYS)  # the last are scratch
        self._segments, self._hits = np.zeros((rays, 2, 3)), np.zeros((rays, 4))

    def _cast(self, rays: slice | Indices, first_field: str, count_field: str) -> None:
        """One batch, blind to every vehicle that is tracing; then each tyre that needs its own."""
        self._cast_batch(rays, self._ignored)
        if not self._frame.any_alone:
            return
        rows, world = self.rows, self.readout.world
        for index in np.flatnonzero(
            rows["alone"] & ~rows["is_flat"] & (rows[count_field] > 0)
        ).tolist():
            mask, own = rows["mask"][index], self.readout.wheels[index].group.body
            ignored = [
                body
                for body in self.readout.bodies
                if body is own or not mask & (VEHICLES if world.group_of(body) else BODIES)
            ]
            start = rows[first_field][index]
            self._cast_batch(slice(start, start + rows[count_field][index]), ignored, mask)

    def _cast_batch(
        self, rays: slice | Indices, ignored: list[physics.Body], mask: int = EVERYTHING
    ) -> None:
        segments = self._segments[rays]
        found = self.readout.world.cast_rays(segments[:, 0], segments[:, 1], ignored)
        if not mask & LEVEL:
            found.fraction[found.body_row == 0] = 1.0
        self._hits[rays, 0], self._hits[rays, 1:] = found.fraction, found.normal
