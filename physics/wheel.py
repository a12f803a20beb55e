"""A wheel, as a view of its row."""

from typing import TYPE_CHECKING, Any

import numpy as np

from physics import checks
from physics.body import Body
from physics.ground.materials import Material
from physics.records import Floats
from physics.spec.wheel_spec import WheelSpec
from physics.tyre.anchor import SETTING_INTERVAL
from physics.tyre.curve import Curve, Friction
from physics.vector import ZERO
from physics.wheel_state import Corner, CornerSettings, Release, WheelState

if TYPE_CHECKING:
    from physics.group import WheelGroup

_MOST_TORQUE = 1e7  # N m


class Wheel:
    """Vectors are NumPy copies, in the world frame unless they say otherwise."""

    def __init__(self, group: "WheelGroup", spec: WheelSpec, values: dict[str, Any]) -> None:
        self.group, self.spec = group, spec
        self._values = values  # of an added wheel; a vehicle's spec has those of its own
        self._index = -1
        self._resolved_for: tuple[str | None] | None = None  # the tag last shown to a resolver

    # Settings

    def get(self, key: str) -> Any:
        """A setting of this wheel, by a key such as "tyre.pressure_kpa"."""
        return self.group._get_for_wheel(self, key)

    def set(self, key: str, value: object) -> None:
        self.group._set_for_wheel(self, key, value)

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
        return float(self._state.fit.rim_radius)

    @property
    def nominal_load(self) -> float:
        return float(self._state.fit.nominal_load)

    @property
    def mass(self) -> float:
        """kg, unsprung."""
        return float(self._state.fit.mass)

    @property
    def inertia(self) -> float:
        """kg m2, about the axle."""
        return float(self._state.fit.inertia)

    @property
    def rest_position(self) -> Floats:
        """The hub at ride height, in the vehicle frame; on another body, in the body frame."""
        return np.add(self._state.fit.mount, self.group._centre())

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
        return bool(self._state.enabled)

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._write("enabled", bool(enabled))

    @property
    def motor_torque(self) -> float:
        """N m, positive forward."""
        return float(self._state.motor_torque)

    @motor_torque.setter
    def motor_torque(self, torque: float) -> None:
        self._write(
            "motor_torque", checks.finite("motor_torque", torque, -_MOST_TORQUE, _MOST_TORQUE)
        )

    @property
    def brake_torque(self) -> float:
        return float(self._state.extra_brake_torque)

    @brake_torque.setter
    def brake_torque(self, torque: float) -> None:
        self._write("extra_brake_torque", checks.finite("brake_torque", torque, 0, _MOST_TORQUE))

    @property
    def steer_angle(self) -> float:
        """rad, positive left. Reading includes the steer control, toe and compliance."""
        return float(self._now.steer_angle)

    @steer_angle.setter
    def steer_angle(self, angle: float) -> None:
        angle = checks.finite("steer_angle", angle)
        self._now.steer_angle += angle - self._state.extra_steer
        self._write("extra_steer", angle)

    def break_hold(self, cooldown: float = 0, clear_history: bool = False) -> None:
        """Releases the anchor for `cooldown` units of 5 ms; 0 takes the setting's."""
        now = self._now
        wait = checks.finite("cooldown", cooldown, 0) or self.settings.anchor.cooldown
        now.anchored, now.release, now.cooldown = False, Release.REQUEST, wait * SETTING_INTERVAL
        if clear_history:
            for grip, link in ((now.along, now.rolling), (now.across, now.sideways)):
                grip.carcass = grip.force = link.force = 0.0
        self.group.body.wake()

    # Pose and motion

    @property
    def hub_position(self) -> Floats:
        state, body = self._state, self.group.body
        x, y, z = state.fit.mount
        return body.position + body.rotation @ (x, y, z + state.now.travel)

    @property
    def axle(self) -> Floats:
        """Unit, to the left, steered and cambered."""
        return self.group.body.rotation @ self._now.axle

    @property
    def travel(self) -> float:
        """m, compression from ride height."""
        return float(self._now.travel)

    @property
    def travel_speed(self) -> float:
        return float(self._now.travel_speed)

    @property
    def spin(self) -> float:
        """rad/s, positive rolling forward."""
        return float(self._now.spin)

    @spin.setter
    def spin(self, spin: float) -> None:
        self._now.spin = checks.finite("spin", spin, -1e4, 1e4)
        self.group.body.wake()

    @property
    def spin_angle(self) -> float:
        """rad; it grows without limit."""
        return float(self._state.spin_angle)

    # Contact

    @property
    def grounded(self) -> bool:
        return self.load > 0

    @property
    def load(self) -> float:
        """N along the contact normal."""
        return float(self._now.normal.force)

    @property
    def suspension_force(self) -> float:
        return float(self._now.spring.force)

    @property
    def deflection(self) -> float:
        """m by which the tyre is squashed."""
        return float(self._now.deflection)

    @property
    def contact_point(self) -> Floats:
        """While grounded; it goes with the body, so it is as recent as the pose."""
        body = self.group.body
        return body.position + body.rotation @ self._now.local_point

    @property
    def contact_normal(self) -> Floats:
        return np.array(self._now.normal.direction)

    @property
    def force(self) -> Floats:
        """N from the ground on the tyre: load, friction and drag."""
        now = self._now
        links = now.normal, now.rolling, now.sideways
        return np.array(sum((link.direction * link.force for link in links), ZERO))

    @property
    def longitudinal_force(self) -> float:
        """N of friction along the wheel."""
        return float(self._now.along.force)

    @property
    def lateral_force(self) -> float:
        """N of friction toward the wheel's left."""
        return float(self._now.across.force)

    @property
    def capacity(self) -> tuple[float, float]:
        """N: the friction ellipse, along and across; the anchor's while it holds."""
        return float(self._now.along.limit), float(self._now.across.limit)

    @property
    def aligning_moment(self) -> float:
        """N m about the contact normal; it turns the wheel toward where it is going."""
        return float(self._now.aligning_moment)

    @property
    def slip_ratio(self) -> float:
        """Positive when the tread runs ahead of the ground, as in driving forward."""
        return float(self._now.slip_ratio)

    @property
    def slip_angle(self) -> float:
        """rad, positive when the hub moves to the wheel's left."""
        return float(self._now.slip_angle)

    @property
    def slip_speed(self) -> float:
        """m/s of the tread over the ground."""
        return float(self._now.slip_speed)

    @property
    def saturation(self) -> float:
        """Combined slip, in peaks: above 1 the tyre slides."""
        return float(self._now.saturation)

    @property
    def material(self) -> Material | None:
        return (
            self.group.body.world.ground.material_at(self._now.material) if self.grounded else None
        )

    @property
    def ground_body(self) -> Body | None:
        """The body that it stands on; None on a static mesh or in the air."""
        return self.group.body.world.body_at(self._now.ground) if self.grounded else None

    @property
    def friction(self) -> Friction:
        """The curves in use: the ground's if it has any, else the tyre's."""
        if not self.grounded:
            return self.spec.friction
        curves: Any = self._now.friction
        return Friction(Curve(*curves.longitudinal.item()), Curve(*curves.lateral.item()))

    # What it is doing, and why

    @property
    def mode(self) -> str:
        """One of "asleep", "airborne", "anchored", "rolling" and "sliding"."""
        if self.group.body.sleeping:
            return "asleep"
        if not self.grounded:
            return "airborne"
        if self._now.anchored:
            return "anchored"
        return "sliding" if self.saturation > 1 else "rolling"

    @property
    def anchor(self) -> Floats | None:
        """The point on the ground that the tread is held to; None unless it is anchored."""
        now = self._now
        if not (now.anchored and self.grounded):
            return None
        spring = self.settings.anchor.longitudinal_stiffness * self.nominal_load
        sideways = spring * self.settings.anchor.lateral_stiffness_multiplier
        stretch = now.rolling.direction * (now.along.carcass / spring)
        stretch += now.sideways.direction * (now.across.carcass / sideways)
        return self.contact_point + stretch

    @property
    def ray(self) -> tuple[Floats, Floats] | None:
        """Start and end of its ray, from the present hub; None if the last tick cast none."""
        state = self._state
        if not state.wants_ray:
            return None
        return self.hub_position, self.hub_position + (state.ray_end - state.ray_start)

    @property
    def release_reason(self) -> str | None:
        """Why the anchor last let go: "speed", "grip", "drive", "group", "airborne", "request"
        or "disabled"."""
        release = Release(self._now.release)
        return None if release == Release.NONE else release.name.lower()

    @property
    def applied_drive_torque(self) -> float:
        """N m from the powertrain and `motor_torque`."""
        return float(self._now.driveline_torque) + self.motor_torque

    @property
    def applied_brake_torque(self) -> float:
        """N m that the brake can hold: pedal, handbrake, assists and `brake_torque`, after ABS."""
        return float(self._now.brake_torque)

    @property
    def abs_active(self) -> bool:
        return bool(self._now.abs_active)

    @property
    def iterations(self) -> int:
        """Of the last spin solve."""
        return int(self._now.iterations)

    @property
    def unconverged(self) -> int:
        """How many solves have stopped at `spin.max_iterations`."""
        return int(self._state.unconverged)

    @property
    def _state(self) -> WheelState:
        if self._index < 0:
            raise RuntimeError("this wheel has been removed from its body")
        return self.group._wheel_state(self._index)

    @property
    def _now(self) -> Corner:
        return self._state.now

    def _write(self, name: str, value: float) -> None:
        state = self._state
        if getattr(state, name) != value:
            setattr(state, name, value)
            self.group.body.wake()
