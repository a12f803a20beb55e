"""A vehicle: a body with the wheels and the powertrain that its spec describes."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyKind
from physics.chassis.skid import SKIN
from physics.numerics import Floats, Vec3, dot
from physics.objects.body import Backend, Body, Memento
from physics.objects.group import WheelGroup, checked
from physics.objects.misnomers import CONTROL_NAMES
from physics.objects.placement import Placed, place
from physics.objects.powertrain import PowertrainView
from physics.objects.rigs import Rigs
from physics.objects.room import SEARCH_RADIUS, PlacementWarning, fit_of, places_round
from physics.objects.wheel import Wheel
from physics.powertrain.gearbox import avoid_stall, has_only_motors, set_engine_speed, set_gear
from physics.settings import checks, normal_name
from physics.solver.outputs import VehicleOutput
from physics.spec import keys
from physics.spec.fit import GroupFit, MassProperties, fit_group
from physics.spec.sections import GroupSettings
from physics.spec.vehicle_spec import VehicleSpec
from physics.spec.wheel_spec import WheelSpec

_RPM = 30 / math.pi


class Scrape(NamedTuple):
    """A place where the body bore on something in the last tick."""

    local_point: Floats  # m from the centre of mass, in the body frame
    force: float  # N, the mean over the tick
    slide_speed: float  # m/s
    impact_speed: float  # m/s
    tag: str | None


class Vehicle(Body):
    """Made by `world.add_vehicle`."""

    _right_names = CONTROL_NAMES | {"motor_torque": "group.set_motor_torque(...)"}
    _skin = SKIN

    def __init__(
        self, world: Any, backend: Backend, rigs: Rigs[Any], spec: VehicleSpec, ghost: bool = False
    ) -> None:
        super().__init__(world, backend, spec.shape, "metal", BodyKind.WHEELED)
        self._spec, self._state.is_ghost = spec, ghost
        self.group = _VehicleGroup(self, rigs)
        self.controls, self.assists = self.group.controls, self.group.assists
        self.powertrain = PowertrainView(self.group)
        self.group._refit({Wheel(self.group, each, {}): each for each in spec.wheels})

    @property
    def wheels(self) -> tuple[Wheel, ...]:
        """Front to back, left before right."""
        return self.group.wheels

    @property
    def ghost(self) -> bool:
        """Whether it passes through other vehicles and loose bodies."""
        return bool(self._state.is_ghost)

    @property
    def spec(self) -> VehicleSpec:
        """Assign another to change the whole set-up while driving."""
        return self._spec

    @spec.setter
    def spec(self, spec: VehicleSpec) -> None:
        old, group = self._spec, self.group
        own = {wheel.spec.scope: wheel for wheel in group.wheels if wheel.spec.scope}
        removed = {each.scope for each in old.wheels} - own.keys()
        specs = {
            own.get(each.scope) or Wheel(group, each, {}): each
            for each in spec.wheels
            if each.scope not in removed
        }
        specs |= {wheel: wheel.spec for wheel in group.wheels if not wheel.spec.scope}
        specs = dict(sorted(specs.items(), key=lambda item: (-item[1].x, -item[1].y)))
        self._spec = spec
        try:
            if spec.shape is not old.shape:
                self._set_shape(spec.shape)
            if specs:
                group._refit(specs)
        except (ValueError, RuntimeError):
            self._spec = old
            self._set_shape(old.shape)
            group._refit()
            raise
        shift = self.rotation @ np.subtract(spec.laden.centre, old.laden.centre)
        self._tables.state.bodies["position"][self._row] += shift  # the bodywork stays put
        self.group._rigs.refit(self)

    def get(self, key: str) -> Any:
        """Any setting of the vehicle file, by its dotted key, in the file's unit."""
        return self._spec.get(key)

    def set(self, key: str, value: object) -> None:
        """Acts at once. A wrong key or value raises `SettingError` and changes nothing."""
        self.update({key: value})

    def update(self, changes: Mapping[str, Any]) -> None:
        """Sets several together, for values that are only valid together."""
        self._take_changes(self._spec.changed(changes), changes)

    def _take_changes(self, spec: VehicleSpec, changes: Mapping[str, Any]) -> None:
        self.spec = spec
        added = [wheel for wheel in self.wheels if not wheel.spec.scope]
        named = {keys.full_key(normal_name(key), value): value for key, value in changes.items()}
        for_all = {key: value for key, value in named.items() if key in keys.CORNER_KEYS}
        if added and for_all:
            self.group._change_added(added, checked(for_all, keys.CORNER_KEYS))

    def teleport(self, position: ArrayLike, heading: float = 0.0, speed: float = 0.0) -> None:
        """Puts it on the ground at or below `position`, and its trailers in line behind it.

        Where they have no room, it takes the nearest free place and warns.
        """
        self._put_down(position, heading, speed)

    def _put_down(self, position: ArrayLike, heading: float, speed: float) -> None:
        where = checks.vector("position", position)
        heading, speed = checks.finite("heading", heading), checks.finite("speed", speed, -1e3, 1e3)
        if not self.wheels:
            raise ValueError("a vehicle with no wheels cannot stand: assign its position instead")
        wanted = self._place_rig(where, heading, speed)
        if wanted.has_room:
            return
        for other in places_round(self.group, where, heading):
            placed = self._place_rig(other, heading, speed)
            if placed.has_room and (placed.is_supported or not wanted.is_over_ground):
                outcome = f"it stands {math.dist(other[:2], where[:2]):.2f} m away"
                break
        else:
            self._place_rig(where, heading, speed)
            outcome = f"none within {SEARCH_RADIUS:g} m, so it overlaps what is there"
        warnings.warn(
            f"the {self._spec.name} has no room at {where.round(2).tolist()}: {outcome}",
            PlacementWarning,
            stacklevel=3,
        )

    def _place_rig(self, position: Floats, heading: float, speed: float) -> Placed:
        placed = place(self.group, position, heading, speed)
        avoid_stall(self.group._state.powertrain, self.group._state.inputs)
        self.group._rigs.bring_trailers(self, heading, speed)
        return placed._replace(has_room=placed.has_room and self._trailers_have_room())

    def _trailers_have_room(self) -> bool:
        rigs = self.group._rigs
        trailers: list[Any] = rigs.towed_by(self)
        if not trailers:
            return True
        centres = np.array([each.position for each in (self, *trailers)])
        between = self._backend.rays.cast(centres[:-1], centres[1:], rigs.unseen_rows(self))
        return not between.hit.any() and all(fit_of(each.group).has_room for each in trailers)

    def shift(self, gears: int) -> None:
        """Changes up, or down if negative, while the selector is in "D"."""
        self.group._state.powertrain.state.shift_request += int(gears)
        self.wake()

    @property
    def centre_of_mass(self) -> Floats:
        """In the vehicle frame, with its cargo: the point that `position` follows."""
        return np.array(self._spec.laden.centre)

    @property
    def speed(self) -> float:
        """m/s along its forward axis."""
        state = self._state
        return dot(state.velocity, state.axes.forward)

    @property
    def heading(self) -> float:
        forward = self._state.axes.forward
        return math.atan2(forward.y, forward.x)

    @property
    def wheelbase(self) -> float:
        return float(self.group._state.powertrain.params.wheelbase)

    @property
    def steer_lock(self) -> float:
        """rad at full steer, midway between the two wheels that turn most."""
        steering = (wheel.settings.steering for wheel in self.wheels)
        return max((abs(each.share) * each.lock for each in steering), default=0.0)

    @property
    def gear(self) -> int:
        """-1 is reverse and 0 neutral.

        Assigning it also moves the selector. An automatic then keeps that gear until `shift`,
        `release_gear` or a teleport.
        """
        return int(self._output.gear)

    @gear.setter
    def gear(self, gear: int) -> None:
        state = self.group._state
        top = 1 if has_only_motors(state.powertrain) else state.powertrain.params.gear_count
        if gear not in range(-1, top + 1):
            raise ValueError(f"gear must be a whole number from -1 to {top}, not {gear!r}")
        set_gear(state.powertrain, state.inputs, int(gear))
        self.wake()

    def release_gear(self) -> None:
        """Lets an automatic choose again at once, after `shift` or an assignment to `gear`."""
        state = self.group._state.powertrain.state
        state.is_gear_set, state.manual_time = False, 0.0
        self.wake()

    @property
    def engine_rpm(self) -> float:
        """With no engine, that of the fastest motor.

        Assigning it ends any gear change. A closed clutch soon pulls it back to the wheels' speed.
        """
        powertrain = self.group._state.powertrain
        is_powered = powertrain.params.present or powertrain.fitted.has_motors
        return abs(float(powertrain.state.engine_speed)) * _RPM if is_powered else 0.0

    @engine_rpm.setter
    def engine_rpm(self, rpm: float) -> None:
        if not self.powertrain.has_engine:
            raise ValueError(f"the {self._spec.name} has no engine whose speed could be set")
        speed = checks.finite("engine_rpm", rpm, 0, round(2 * self.redline_rpm)) / _RPM
        set_engine_speed(self.group._state.powertrain, speed)
        self.wake()

    @property
    def redline_rpm(self) -> float:
        powertrain = self.group._state.powertrain
        if has_only_motors(powertrain):
            return float(powertrain.fitted.motor_redline) * _RPM
        return self._spec.group.engine.redline * _RPM

    @property
    def engine_torque(self) -> float:
        """N m, after losses; negative when it brakes."""
        return float(self._output.engine_torque)

    @property
    def clutch_torque(self) -> float:
        return float(self._output.clutch_torque)

    @property
    def tcs_active(self) -> bool:
        return bool(self._output.tcs_active)

    @property
    def esc_active(self) -> bool:
        return bool(self._output.esc_active)

    @property
    def skid_points(self) -> Floats:
        """(n, 3), in the body frame."""
        return np.array(self._tables.skid_points_of(self._row)["local"])

    @property
    def scrapes(self) -> list[Scrape]:
        if not self._output.scraping:
            return []
        return [
            Scrape(
                np.array(point.place),
                float(point.impulse) / self._backend.clock.tick_length,
                float(point.slide_speed),
                float(point.impact_speed),
                self._backend.ground.surface(point.tag)[1],
            )
            for point in self._tables.skid_points_of(self._row)
            if point.impulse > 0 and not point.is_stand
        ]

    @property
    def _output(self) -> VehicleOutput:
        return self._tables.outputs.vehicles[self._live_row]

    def _memento(self) -> Memento:
        return self._spec, *super()._memento()

    def _recall(self, memento: Memento) -> None:
        self._spec = memento[0]
        super()._recall(memento[1:])

    def _set_mass(self, mass: float) -> None:
        self.set("body.mass", mass - self._spec.cargo.mass)


class _VehicleGroup(WheelGroup):
    """Its settings live in the vehicle's spec."""

    body: Vehicle

    def get(self, key: str) -> Any:
        return self.body.get(key)

    def set(self, key: str, value: object) -> None:
        self.body.set(key, value)

    def _centre(self) -> tuple[float, float, float]:
        return self.body.spec.laden.centre

    def _stand(self) -> Vec3 | None:
        stand = self.body.spec.stand
        return None if stand is None else Vec3(*stand, 0.0) - Vec3(*self._centre())

    def _scrape_friction(self) -> float:
        return self.body.spec.body.scrape_friction

    def _settings(self) -> GroupSettings:
        return self.body.spec.group

    def _fit(self, specs: Sequence[WheelSpec], mass: float) -> tuple[GroupFit, MassProperties]:
        spec = self.body.spec
        if tuple(specs) == spec.wheels:
            return spec.fit, spec.laden
        # A wheel that is added or lost does not resize the springs of the rest.
        fit = fit_group(
            specs,
            spec.empty,
            spec.laden,
            spec.stand,
            dict(zip(spec.wheels, spec.fit.corners, strict=True)),
        )
        return fit, spec.laden

    def _get_for_wheel(self, wheel: Wheel, key: str) -> Any:
        scope = wheel.spec.scope
        return self.body.get(scope + key) if scope else super()._get_for_wheel(wheel, key)

    def _set_for_wheel(self, wheel: Wheel, key: str, value: object) -> None:
        if wheel.spec.scope:
            self.body.set(wheel.spec.scope + key, value)
        else:
            super()._set_for_wheel(wheel, key, value)
