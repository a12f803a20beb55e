"""Dirt that wheels pick up and throw at the body, and that water washes off."""

import bisect
import math
import weakref
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

import physics
from game.effects.palette import MaterialEffects, Palette
from game.effects.roster import Member, Roster
from game.formats.mesh import Indices
from game.render.body_view import BodyView
from game.render.geometry import shared_uniform
from game.render.scene import Scene
from physics import Touch, Touches
from physics.numerics import Floats, Rows, Vec3, entry_kernel, kernel, length

WHEELS = 8  # of a vehicle that have a coat of their own; any more share these
# m of tread that bring a coat two thirds of the way to its end:
_TYRE_IN_MUD, _BODY_IN_MUD = 2.5, 100.0  # the body's counts every wheel's
_TYRE_ON_ROAD = 250.0
_TYRE_IN_WATER, _BODY_IN_WATER = 1.5, 14.0
_WADING = 0.25  # m of water, for those two
_THROWING = 4.0  # m/s of tread from which all that it picks up is thrown
_INTERVAL = 0.25  # s between the moments that are kept for rewinding
_MOST_MOMENTS, _MOST_KEPT = 4000, 20_000  # and vehicles in them; then every other one goes


@kernel
def add_dirt(coat: Floats, colour: Vec3, share: float, most: float) -> None:
    """A coat is its linear colour and its amount. New dirt covers old that is thicker too."""
    added = share * max(most - coat[3], 0.0)
    new = min((added + 0.5 * share * most) / (coat[3] + added + 1e-9), 1.0)
    old = Vec3(coat[0], coat[1], coat[2])
    coat[0], coat[1], coat[2] = old + (colour - old) * new
    coat[3] += added


@entry_kernel
def gather_dirt(
    coats: Floats,
    touches: Rows[Touch],
    materials: Rows[MaterialEffects],
    members: Rows[Member],
    tick: float,
) -> bool:
    """`coats` is (body rows, the body and its `WHEELS`, 4). Says whether any has changed."""
    has_changed = False
    for touch in touches:
        material, own = materials[touch.material], coats[touch.body]
        body, tyre = own[0], own[1 + touch.part % WHEELS]
        if touch.is_scrape or touch.pressure <= 0.0 or not members[touch.body].dirt:
            continue
        speed = max(length(touch.travel), length(touch.travel - touch.slip))
        if speed < 0.05:
            continue
        run, stickiness = speed * tick, material.stickiness
        if material.water_depth > 0.0:
            run *= math.sqrt(material.water_depth / _WADING)
            tyre[3] *= math.exp(-run / _TYRE_IN_WATER)
            body[3] *= math.exp(-run / _BODY_IN_WATER)
        elif stickiness > 0.0:
            most = math.sqrt(stickiness)
            thrown = min(speed / _THROWING, 1.0) * (run + length(touch.slip) * tick)
            add_dirt(tyre, material.dirt, min(most * run / _TYRE_IN_MUD, 1.0), most)
            add_dirt(body, material.dirt, min(most * thrown / _BODY_IN_MUD, 1.0), most)
        tyre[3] *= math.exp(-run / _TYRE_ON_ROAD)
        has_changed |= tyre[3] + body[3] > 1e-3
    return has_changed


class _Moment(NamedTuple):
    time: float
    rows: Indices  # of the dirty bodies
    coats: Floats


class Dirt:
    def __init__(self, scene: Scene, palette: Palette, roster: Roster, time: float) -> None:
        self._scene, self._palette, self._roster = scene, palette, roster
        self._coats = np.zeros((len(roster.rows), 1 + WHEELS, 4))
        self._time, self._moments = time, [_Moment(-math.inf, np.zeros(0, int), self._coats[:0])]
        self._kept = 0  # vehicles, in all the moments
        self._is_kept = self._is_drawn = True
        self._dirty: list[int] = []  # body rows, as last drawn
        self._has_jumped = False  # in time, since the last tick
        self._uniforms: weakref.WeakKeyDictionary[BodyView, list[np.ndarray]] = (
            weakref.WeakKeyDictionary()
        )

    def amounts(self, vehicle: physics.Vehicle) -> Floats:
        """From 0 to 1: on its body, and then on each wheel."""
        return self._coats[self._roster.row_of(vehicle), : 1 + len(vehicle.wheels), 3].copy()

    def tick(
        self, touches: Touches, time: float, tick: float, washed: list[int], is_on: bool
    ) -> None:
        """`washed` are the rows of bodies that were reset, unless it was time that jumped."""
        if (missing := len(self._roster.rows) - len(self._coats)) > 0:
            self._coats = np.pad(self._coats, ((0, missing), (0, 0), (0, 0)))
        if abs(time - tick - self._time) > tick / 2:
            self._go_to(time - tick)
        elif not self._has_jumped:
            self.wash(washed)
        self._has_jumped = False
        self._time = time
        while self._moments[-1].time >= time:  # it is driven again from the past
            self._kept -= len(self._moments.pop().rows)
        if not is_on:
            self.wash(np.flatnonzero(self._coats.any(axis=(1, 2))).tolist())
        elif gather_dirt(self._coats, touches.rows, self._palette.rows, self._roster.rows, tick):
            self._is_kept = self._is_drawn = False
        if not self._is_kept and time >= self._moments[-1].time + _INTERVAL:
            self._keep()

    def draw(self, time: float) -> None:
        """`time` is the world's, which a rewind changes without a tick."""
        if time != self._time:
            self._go_to(time)
        if not self._is_drawn:
            self._is_drawn, was_dirty = True, self._dirty
            self._dirty = np.flatnonzero(self._coats[:, :, 3].any(axis=1)).tolist()
            self._show({*was_dirty, *self._dirty}, afresh=True)
        else:
            self._show(self._dirty, afresh=False)

    def wash(self, rows: list[int]) -> None:
        for row in rows:
            if row < len(self._coats) and self._coats[row].any():
                self._coats[row], self._is_kept, self._is_drawn = 0.0, False, False

    def _show(self, rows: Iterable[int], afresh: bool) -> None:
        """A picture that is new is given its dirt in any case."""
        for row in rows:
            body = self._roster.by_row.get(row)
            view = body and self._scene.views.get(body)
            if body and view and (afresh or view not in self._uniforms):
                if view not in self._uniforms:
                    self._uniforms[view] = _uniforms_of(view, body)
                for part, uniform in enumerate(self._uniforms[view]):
                    uniform[:] = self._coats[row, part and 1 + (part - 1) % WHEELS]

    def _keep(self) -> None:
        rows = np.flatnonzero(self._coats[:, :, 3].any(axis=1))
        self._moments.append(_Moment(self._time, rows, self._coats[rows]))
        self._kept, self._is_kept = self._kept + len(rows), True
        if len(self._moments) > _MOST_MOMENTS or self._kept > _MOST_KEPT:
            del self._moments[1:-1:2]
            self._kept = sum(len(each.rows) for each in self._moments)

    def _go_to(self, time: float) -> None:
        if not self._is_kept and self._time > self._moments[-1].time:
            self._keep()
        after = bisect.bisect(self._moments, time + 1e-6, key=lambda each: each.time)
        _, rows, coats = self._moments[after - 1]
        self._coats[:] = 0
        self._coats[rows] = coats
        self._time, self._is_kept, self._is_drawn = time, True, False
        self._has_jumped = True


def _uniforms_of(view: BodyView, body: physics.Body) -> list[np.ndarray]:
    """The coats in shaders/include/dirt.glsl, of the body and of each wheel."""
    on_body = np.zeros((2, 4), np.float32)
    if view.bodywork is not None and isinstance(body, physics.Vehicle) and body.wheels:
        on_body = shared_uniform(view.bodywork, "dirt", 2)
        axles = [wheel.spec.x for wheel in body.wheels]
        on_body[1, :3] = max(axles), min(axles), body.wheels[0].radius
    return [on_body[0], *(shared_uniform(wheel.node, "dirt", 2)[0] for wheel in view.wheels)]
