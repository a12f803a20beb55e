"""A wheel, as a view of its row."""

import math
from typing import Any, Protocol

import numpy as np

from physics.ground.curve import Curve, Friction
from physics.ground.materials import Material
from physics.numerics import Floats
from physics.objects.body import Body, Memento
from physics.objects.misnomers import WarnsOfMisnomers
from physics.settings import checks
from physics.solver.outputs import WheelOutput
from physics.solver.wheel_row import WheelRow
from physics.spec.params import WheelParams, tyre_params
from physics.spec.sections import CornerSettings
from physics.spec.wheel_spec import WheelSpec
from physics.suspension.records import SuspensionParams
from physics.tyre.anchor import SETTING_INTERVAL, anchor_spring
from physics.tyre.heat import renew
from physics.tyre.model import TyreModel
from physics.tyre.records import Release

MOST_TORQUE = 1e7  # N m
_RIGHT_NAMES = {
    **dict.fromkeys(("drive_torque", "engine_torque", "torque", "throttle"), "motor_torque"),
    **dict.fromkeys(("steer", "steering", "steering_angle"), "steer_angle"),
    **dict.fromkeys(("brake", "handbrake"), "brake_torque"),
    "pressure": 'set("tyre.pressure_kpa", ...)',
    "preset": 'set("tyre.preset", ...)',
    "camber": 'set("suspension.camber_deg", ...)',
    "toe": 'set("suspension.toe_deg", ...)',
}


class WheelOwner(Protocol):
    """What a wheel needs of its `WheelGroup`."""

    @property
    def body(self) -> Body: ...
    def _centre(self) -> tuple[float, float, float]: ...
    def _has_wheel(self, wheel: "Wheel") -> bool: ...
    def _wheel_row(self, index: int) -> WheelRow: ...
    def _wheel_output(self, index: int) -> WheelOutput: ...
    def _get_for_wheel(self, wheel: "Wheel", key: str) -> Any: ...
    def _set_for_wheel(self, wheel: "Wheel", key: str, value: object) -> None: ...


class Wheel(WarnsOfMisnomers):
    """Vectors are NumPy copies, in the world frame unless they say otherwise."""

    _right_names = _RIGHT_NAMES
    _params: WheelParams  # its group sets them with its rows

    def __init__(self, group: WheelOwner, spec: WheelSpec, values: dict[str, Any]) -> None:
        self.group: Any = group  # its `WheelGroup`, for callers
        self._owner, self.spec = group, spec
        self._values = values  # of an added wheel; a vehicle's spec has those of its own
        self._index = -1  # in its group; -1 once removed
        self._resolved_tag: str | None = None  # the tag last shown to a resolver

    # Settings

    def get(self, key: str) -> Any:
        """A setting of this wheel, by a key such as "tyre.pressure_kpa"."""
        return self._owner._get_for_wheel(self, key)

    def set(self, key: str, value: object) -> None:
        self._owner._set_for_wheel(self, key, value)

    def copy_longitudinal_curve(self) -> None:
        """Makes the tyre's lateral curve the same as its longitudinal one."""
        curve = self.spec.friction.longitudinal
        self.set("tyre.lateral_curve", (curve.b, curve.c, curve.d, curve.e))

    @property
    def settings(self) -> CornerSettings:
        """All of them, in SI units."""
        return self.spec.settings

    @property
    def radius(self) -> float:
        """m, unloaded."""
        return self.spec.settings.tyre.radius

    @property
    def width(self) -> float:
        return self.spec.settings.tyre.width

    @property
    def rim_radius(self) -> float:
        return float(self._output.rim_radius)

    @property
    def nominal_load(self) -> float:
        return float(self._output.nominal_load)

    @property
    def mass(self) -> float:
        """kg, unsprung."""
        return float(self._state.suspension.params.mass)

    @property
    def inertia(self) -> float:
        """kg m2, about the axle."""
        return float(self._state.tyre.params.inertia)

    @property
    def rest_position(self) -> Floats:
        """The hub at ride height, in the vehicle frame; on another body, in the body frame."""
        return np.add(self._state.suspension.params.mount, self._owner._centre())

    @property
    def powered(self) -> bool:
        return self.settings.drive.share > 0

    @property
    def steered(self) -> bool:
        return self.settings.steering.share != 0

    @property
    def handbraked(self) -> bool:
        return self.settings.brakes.handbrake > 0

    # Direct control. Each adds to what the controls and the powertrain do.

    @property
    def enabled(self) -> bool:
        """A disabled wheel touches nothing."""
        return bool(self._state.tyre.enabled)

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._write(self._state.tyre, "enabled", bool(enabled))

    @property
    def motor_torque(self) -> float:
        """N m, positive forward."""
        return float(self._output.motor_torque)

    @motor_torque.setter
    def motor_torque(self, torque: float) -> None:
        torque = checks.finite("motor_torque", torque, -MOST_TORQUE, MOST_TORQUE)
        self._write(self._state.tyre, "motor_torque", torque)

    @property
    def brake_torque(self) -> float:
        return float(self._state.brake.extra_torque)

    @brake_torque.setter
    def brake_torque(self, torque: float) -> None:
        torque = checks.finite("brake_torque", torque, 0, MOST_TORQUE)
        self._write(self._state.brake, "extra_torque", torque)

    @property
    def steer_angle(self) -> float:
        """rad, positive left. Reading includes the steer control, toe and compliance."""
        return float(self._output.steer_angle)

    @steer_angle.setter
    def steer_angle(self, angle: float) -> None:
        angle, suspension = checks.finite("steer_angle", angle), self._state.suspension
        suspension.state.steer_angle += angle - suspension.extra_steer
        self._write(suspension, "extra_steer", angle)

    def break_hold(self, cooldown: float = 0, clear_history: bool = False) -> None:
        """Releases the anchor for `cooldown` units of 5 ms; 0 takes the setting's."""
        state = self._state.tyre.state
        wait = checks.finite("cooldown", cooldown, 0) or self.settings.anchor.cooldown
        state.anchor.holds, state.anchor.release = False, Release.REQUEST
        state.anchor.cooldown = wait * SETTING_INTERVAL
        if clear_history:
            for axis in (state.slip.longitudinal, state.slip.lateral):
                axis.carcass_force = axis.force = 0.0
            state.contact.longitudinal.force = state.contact.lateral.force = 0.0
        self._owner.body.wake()

    # Pose and motion

    @property
    def hub_position(self) -> Floats:
        body = self._owner.body
        return body.position + body.rotation @ self._output.hub

    @property
    def axle(self) -> Floats:
        """Unit, to the left, steered and cambered."""
        return self._owner.body.rotation @ self._output.axle

    @property
    def suspension_params(self) -> SuspensionParams:
        """What `carrier_pose` and `wheel_geometry` take for it."""
        return self._params.suspension

    @property
    def steered_angle(self) -> float:
        """rad that the steering asks of it, as `physics.steered_angle` gives it."""
        return float(self._state.suspension.state.steered_angle)

    @property
    def linkage_points(self) -> dict[str, Floats]:
        """Each of its linkage's points by name; none for a wheel that slides."""
        linkage, body, suspension = self.spec.linkage, self._owner.body, self._state.suspension
        if not linkage:
            return {}
        opposite = self._owner._wheel_output(suspension.params.partner).travel
        local = linkage.points(self.travel, self.steered_angle, opposite) + suspension.params.mount
        return dict(zip(linkage.point_names, body.position + local @ body.rotation.T, strict=True))

    @property
    def travel(self) -> float:
        """m, compression from ride height."""
        return float(self._output.travel)

    @property
    def travel_speed(self) -> float:
        return float(self._output.travel_speed)

    @property
    def spin(self) -> float:
        """rad/s, positive rolling forward."""
        return float(self._output.spin)

    @spin.setter
    def spin(self, spin: float) -> None:
        self._state.tyre.state.spin.speed = checks.finite("spin", spin, -1e4, 1e4)
        self._owner.body.wake()

    @property
    def spin_angle(self) -> float:
        """rad; it grows without limit."""
        return float(self._output.spin_angle)

    # Contact

    @property
    def grounded(self) -> bool:
        return self.load > 0

    @property
    def load(self) -> float:
        """N along the contact normal."""
        return float(self._output.load)

    @property
    def suspension_force(self) -> float:
        return float(self._output.suspension_force)

    @property
    def deflection(self) -> float:
        """m by which the tyre is compressed."""
        return float(self._output.deflection)

    @property
    def sinkage(self) -> float:
        """m by which the tyre stands below the surface of the soil, an older rut included."""
        return float(self._output.sinkage)

    @property
    def aquaplaning(self) -> float:
        """The share of its load that water carries."""
        return float(self._output.aquaplaning)

    @property
    def ground_resistance(self) -> float:
        """N backward along the wheel from soil, water and the material's drag; not friction."""
        return float(self._output.longitudinal_force - self._output.forward_force)

    @property
    def contact_point(self) -> Floats:
        """While grounded; it goes with the body, so it is as recent as the pose."""
        body = self._owner.body
        return body.position + body.rotation @ self._output.contact_point

    @property
    def contact_normal(self) -> Floats:
        return np.array(self._output.normal)

    @property
    def force(self) -> Floats:
        """N from the ground on the tyre: load, friction and drag."""
        wheel = self._output
        force = wheel.normal * wheel.load + wheel.forward * wheel.forward_force
        return np.array(force + wheel.left * wheel.left_force)

    @property
    def longitudinal_force(self) -> float:
        """N of friction along the wheel."""
        return float(self._output.longitudinal_force)

    @property
    def lateral_force(self) -> float:
        """N of friction toward the wheel's left."""
        return float(self._output.lateral_force)

    @property
    def capacity(self) -> tuple[float, float]:
        """N: the friction ellipse, along and across; the anchor's while it holds."""
        return float(self._output.longitudinal_capacity), float(self._output.lateral_capacity)

    @property
    def aligning_moment(self) -> float:
        """N m about the steering axis; it turns the wheel toward where it is going."""
        return float(self._output.aligning_moment)

    @property
    def rack_force(self) -> float:
        """N that its linkage puts on the rack, to the left; 0 if no rack steers it."""
        linkage = self.spec.linkage
        if not (linkage and linkage.has_rack):
            return 0.0
        return self.aligning_moment * linkage.lock / linkage.rack_travel

    @property
    def moment(self) -> tuple[float, float, float]:
        """N m from the ground: overturning, rolling resistance and aligning, in the tyre's axes."""
        wheel = self._output
        return float(wheel.mx), float(wheel.my), float(wheel.mz)

    @property
    def inclination(self) -> float:
        """rad from the ground's normal, positive with the top to the right."""
        return math.asin(min(max(self._output.sin_inclination, -1.0), 1.0))

    @property
    def rolling_radius(self) -> float:
        """m of travel per radian of spin, when rolling freely."""
        return float(self._output.rolling_radius)

    @property
    def slip_ratio(self) -> float:
        """Positive when the tread runs ahead of the ground, as in driving forward."""
        return float(self._output.slip_ratio)

    @property
    def slip_angle(self) -> float:
        """rad, positive when the hub moves to the wheel's left."""
        return float(self._output.slip_angle)

    @property
    def slip_speed(self) -> float:
        """m/s of the tread over the ground."""
        return float(self._output.slip_speed)

    @property
    def ground_speed(self) -> float:
        """m/s of the wheel over its ground, in any direction."""
        return math.hypot(self._output.longitudinal_speed, self._output.lateral_speed)

    @property
    def saturation(self) -> float:
        """Combined slip, as a share of that at peak grip: above 1 the tyre slides."""
        return float(self._output.saturation)

    @property
    def material(self) -> Material | None:
        return (
            self._owner.body._backend.ground.material_at(self._output.material)
            if self.grounded
            else None
        )

    @property
    def ground_body(self) -> Body | None:
        """The body that it stands on; None on a static mesh or in the air."""
        return self._owner.body._backend.bodies.get(self._output.ground) if self.grounded else None

    @property
    def friction(self) -> Friction:
        """The curves in use: the ground's if it has any, else the tyre's."""
        if not self.grounded:
            return self.spec.friction
        used = self._output.friction
        return Friction(_copied(used.longitudinal), _copied(used.lateral))

    @property
    def tyre_model(self) -> TyreModel:
        """Its tyre by itself, as it is set up here, for its steady forces."""
        return TyreModel(tyre_params(self.spec, self.nominal_load, self._state.tyre.params.side))

    # Air, heat and wear

    @property
    def tyre_pressure(self) -> float:
        """Pa above the atmosphere's, as it is now."""
        return float(self._output.pressure)

    @property
    def tread_temperatures(self) -> tuple[float, float, float]:
        """degC, of the inner, middle and outer thirds."""
        inner, middle, outer = self._output.tread_temperatures
        return inner, middle, outer

    @property
    def carcass_temperature(self) -> float:
        """degC"""
        return float(self._output.carcass_temperature)

    @property
    def tyre_wear(self) -> float:
        """0 is new and 1 worn out."""
        return float(self._output.wear)

    @property
    def punctured(self) -> bool:
        return bool(self._state.tyre.heat.state.leak_rate)

    def puncture(self, seconds: float = 2.0) -> None:
        """Lets the air out, so that 95% of it is gone after about that long."""
        tyre = self._state.tyre
        tyre.heat.state.leak_rate = 3.0 / max(checks.finite("seconds", seconds, 0), 1e-6)
        tyre.is_changing = True
        self._owner.body.wake()

    def renew_tyre(self) -> None:
        """Fits a new tyre: unworn, whole, and at its starting temperature."""
        renew(self._state.tyre)
        self._owner.body.wake()

    # What it is doing, and why

    @property
    def mode(self) -> str:
        """One of "asleep", "airborne", "anchored", "rolling" and "sliding"."""
        if self._owner.body.sleeping:
            return "asleep"
        if not self.grounded:
            return "airborne"
        if self._output.anchored:
            return "anchored"
        return "sliding" if self.saturation > 1 else "rolling"

    @property
    def anchor(self) -> Floats | None:
        """The point on the ground that the tread is held to; None unless it is anchored."""
        if not (self._output.anchored and self.grounded):
            return None
        tyre = self._state.tyre
        contact, slip = tyre.state.contact, tyre.state.slip
        rate_x, _ = anchor_spring(tyre.params, 1.0)
        rate_y, _ = anchor_spring(tyre.params, tyre.params.anchor.lateral_stiffness_multiplier)
        stretch = contact.longitudinal.direction * (slip.longitudinal.carcass_force / rate_x)
        stretch += contact.lateral.direction * (slip.lateral.carcass_force / rate_y)
        return self.contact_point + stretch

    @property
    def ray(self) -> tuple[Floats, Floats] | None:
        """Start and end of its ray, from the present hub; None if the last tick cast none."""
        ray = self._state.ray
        if not ray.is_wanted:
            return None
        return self.hub_position, self.hub_position + (ray.end - ray.start)

    @property
    def release_reason(self) -> str | None:
        """Why the anchor last let go: "speed", "grip", "drive", "group", "airborne", "request"
        or "disabled"."""
        release = Release(self._output.release)
        return None if release == Release.NONE else release.name.lower()

    @property
    def applied_drive_torque(self) -> float:
        """N m from the powertrain and `motor_torque`."""
        return float(self._output.driveline_torque) + self.motor_torque

    @property
    def applied_brake_torque(self) -> float:
        """N m that the brake can hold: pedal, handbrake, assists and `brake_torque`, after ABS."""
        return float(self._output.brake_torque)

    @property
    def abs_active(self) -> bool:
        return bool(self._output.abs_active)

    @property
    def iterations(self) -> int:
        """Of the last spin solve."""
        return int(self._output.iterations)

    @property
    def unconverged(self) -> int:
        """How many solves have stopped at `spin.max_iterations`."""
        return int(self._state.tyre.unconverged)

    @property
    def _live_index(self) -> int:
        if self._index < 0 or not self._owner._has_wheel(self):
            raise RuntimeError("this wheel has been removed from its body")
        return self._index

    @property
    def _state(self) -> WheelRow:
        return self._owner._wheel_row(self._live_index)

    @property
    def _output(self) -> WheelOutput:
        return self._owner._wheel_output(self._live_index)

    def _write(self, record: object, name: str, value: float) -> None:
        if getattr(record, name) != value:
            setattr(record, name, value)
            self._owner.body.wake()

    def _memento(self) -> Memento:
        return self.spec, self._values, self._index, self._resolved_tag

    def _recall(self, memento: Memento) -> None:
        self.spec, self._values, self._index, self._resolved_tag = memento


def _copied(curve: Curve) -> Curve:
    """A curve in a row, as one of its own."""
    return Curve(*(float(getattr(curve, name)) for name in Curve.__annotations__))
