"""A driver who turns wanted accelerations into steering and pedals, up to the tyres' limit.

It feels each axle's slip, and eases a pedal or steers into a slide before the axle lets go.
"""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from physics import STANDARD_GRAVITY, Fleet, GearboxKind, Vehicle
from physics.numerics import Floats

# The shares of the lateral limit at which `Handling.efforts` is known.
EFFORT_SHARES = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98)
MOST_TRANSFER = 0.9  # of the load, to one side; at 1 the inner wheels lift

_YAW_RESPONSE = 9.0  # 1/s at which an error of yaw rate is taken out
_TRIM_RATE = 2.0  # 1/s at which a lasting error of lateral acceleration is
_STEERING_LAG = 0.03  # s
_LEAD_RATE, _MOST_LEAD = 6.0, 2.0  # 1/s of the rear's lag, and a share of the acceleration's error
_SLIDE_RESPONSE = 4.0  # 1/s at which the rear's slip angle may near its limit
_MOST_REAR_SLIP = 0.9  # of the peak's
_STEER_RATE = 2.0  # rad/s at the road wheels
_TRACK_GAIN, _TRACK_TRIM_RATE = 6.0, 6.0  # yaw rate asked of tracks, per error and its integral
_MOST_TRACK_EFFORT = 1.25  # past full steer, as tracks lose no grip there

_PEDAL_LAG = 0.07  # s in which an error of acceleration is taken out
_SLIP_LEAD = 0.06  # s by which a rising slip is anticipated
_OVERSTEER_LEAD = 0.15  # s, the same for the rear on the throttle, whose slide builds with the yaw
_SLIP_GAIN = 0.5  # of the grip, asked for or given up per unit of saturation
_SPINNING = 2.5  # the saturation beyond which more is no worse
# The saturations that the pedals may take an axle to. The rear needs some in hand in a bend.
_FRONT_SLIP, _REAR_SLIP_STRAIGHT, _REAR_SLIP_TURNING = 1.0, 1.0, 0.72
_LEAST_BRAKING = 0.5, 0.25  # of the peak slip ratio, front and rear, however hard it corners
_LEAST_AUTHORITY = 3.0  # m/s2 per unit of pedal
_PART_THROTTLE = 1.6  # the steepest rise of torque with the pedal, in peak torques
_UPSHIFT, _DOWNSHIFT = 0.97, 0.8  # of the redline: in this gear, and in the lower one
_BETWEEN_SHIFTS = 0.4  # s


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


class Grip(NamedTuple):
    """How a vehicle corners at one speed."""

    lateral: float  # m/s2, the limit
    front_peak: float  # rad of slip angle at the tyres' peak
    rear_peak: float  # rad
    rear_compliance: float  # rad of slip angle per m/s2
    efforts: list[float]  # at `EFFORT_SHARES`: the front's slip angle, or the tracks' steer


@dataclass(frozen=True, eq=False)
class Handling:
    """A `Grip` at each of several speeds."""

    speeds: list[float]
    grips: list[Grip]

    def at(self, speed: float) -> Grip:
        index = min(max(bisect(self.speeds, speed), 1), len(self.speeds) - 1)
        slow, fast = self.speeds[index - 1 : index + 1]
        share = min(max((speed - slow) / (fast - slow), 0.0), 1.0)
        a, b = ([*each[:4], *each.efforts] for each in self.grips[index - 1 : index + 1])
        numbers = [x + share * (y - x) for x, y in zip(a, b, strict=True)]
        return Grip(numbers[0], numbers[1], numbers[2], numbers[3], numbers[4:])


class Feel:
    """What a driver senses of a vehicle. Call `update` once a tick."""

    def __init__(self, car: Vehicle) -> None:
        self.tick: float = car.world.tick_length
        places = np.array([wheel.rest_position for wheel in car.wheels]) - car.centre_of_mass
        ahead = places[:, 0] > (places[:, 0].max() + places[:, 0].min()) / 2
        self.front_x, self.rear_x = float(places[ahead, 0].mean()), float(places[~ahead, 0].mean())
        self._rig = [each for each in car.world.rig_of(car) if isinstance(each, Vehicle)]
        self._fleet = Fleet(self._rig)
        sides = [np.sign([wheel.rest_position[1] for wheel in each.wheels]) for each in self._rig]
        self._axles: Floats = np.array([ahead, ~ahead], float)
        owners = np.repeat(np.eye(len(sides)), list(map(len, sides)), axis=1)
        self._sides: Floats = owners * np.concatenate(sides)  # a row for each vehicle
        self.front_saturation = self.rear_saturation = 0.0
        self.speed, self.course = car.speed, car.heading
        self.update()
        self.longitudinal = self.lateral = 0.0

    def update(self) -> None:
        position, rotation, velocity, spin = (each[0] for each in self._fleet.motion())
        (self.x, self.y, _), (east, north, _) = position.tolist(), velocity.tolist()
        forward, left, _ = (velocity @ rotation).tolist()
        speed, course = math.hypot(forward, left), math.atan2(north, east)
        self.longitudinal = (speed - self.speed) / self.tick
        self.lateral = speed * math.remainder(course - self.course, math.tau) / self.tick
        self.speed, self.course, self.yaw_rate = speed, course, float(spin[2])
        # Sideslip is taken in plan, as roll and pitch would mix the vertical speed into it.
        heading = math.atan2(rotation[1, 0], rotation[0, 0])
        self.sideslip = math.remainder(course - heading, math.tau)
        turn, drift = self.yaw_rate / max(speed, 1.0), math.tan(clamp(self.sideslip, 1.4))
        self.front_path = math.atan(drift + turn * self.front_x)  # rad from the body's heading
        self.rear_slip = -math.atan(drift + turn * self.rear_x)  # rad, positive in a left turn

        loads, count = self._fleet.wheels("load") + 1e-6, self._axles.shape[1]
        slips = np.minimum(self._fleet.wheels("saturation"), _SPINNING) * loads
        front, rear = (self._axles @ slips[:count] / (self._axles @ loads[:count])).tolist()
        self.front_rise = (front - self.front_saturation) / self.tick
        self.rear_rise = (rear - self.rear_saturation) / self.tick
        self.front_saturation, self.rear_saturation = front, rear  # means, weighted by load
        transfers = self._sides @ loads / (abs(self._sides) @ loads + 1e-6)
        self.transfer = max(map(abs, transfers.tolist()))  # of the vehicle or a trailer


class LimitDriver:
    def __init__(self, car: Vehicle, handling: Handling | None = None) -> None:
        """With no `handling` it can only work the pedals, and `apply` a given effort."""
        self.car, self.feel, self._handling = car, Feel(car), handling
        self._lock, gearbox = car.steer_lock, car.spec.group.gearbox
        self._ratios = gearbox.ratios if gearbox.kind == GearboxKind.MANUAL else ()
        self._shift_time, self._next_shift = gearbox.shift_time + _BETWEEN_SHIFTS, 0.0
        self._base = self.feel.front_x - self.feel.rear_x
        self._track_rate = car.spec.group.driveline.track_steer_speed / max(
            2 * abs(car.wheels[0].rest_position[1]), 0.1
        )
        # m: the yaw inertia, over the moment of the front's force per m/s2 that it corners at
        self._yaw_arm = car.inertia[2] * self._base / car.mass
        self._yaw_arm /= max(-self.feel.front_x * self.feel.rear_x, 0.1 * self._base**2)
        strengths = [each.settings.brakes.strength * each.nominal_load for each in car.wheels]
        self._brake_authority = max(sum(strengths) / car.mass, _LEAST_AUTHORITY)
        self._torque_per_mass = _PART_THROTTLE * car.powertrain.peak_torque / car.mass
        self.grip = Grip(STANDARD_GRAVITY, 1.0, 1.0, 0.0, [])
        self.effort = 0.0  # the share of its steering's range that it wants
        self._lateral = self._pedal = self._trim = self._steer = 0.0

    def sense(self) -> None:
        self.feel.update()
        if self._handling:
            self.grip = self._handling.at(self.feel.speed)

    @property
    def is_braking(self) -> bool:
        return self._pedal < 0.0

    @property
    def lag(self) -> float:
        """s by which the path follows what is asked of `turn`."""
        return _STEERING_LAG + self.feel.speed * self.grip.rear_compliance / (1.0 + self._lead)

    @property
    def _lead(self) -> float:
        lead = min(_LEAD_RATE * self.feel.speed * self.grip.rear_compliance, _MOST_LEAD)
        return lead if self._lock else 0.0  # tracks turn the body too slowly for it

    def turn(self, lateral: float, bank: float = 0.0) -> None:
        """Steers for a lateral acceleration in m/s2, on a road banked by so many radians."""
        feel, grip = self.feel, self.grip
        self._lateral += (feel.lateral - self._lateral) * self._blend
        speed, way = max(feel.speed, 1.0), math.copysign(1.0, feel.rear_slip)
        sine, cosine = (math.sin(bank), math.cos(bank)) if self._lock else (0.0, 1.0)
        load = max(cosine + lateral * sine / STANDARD_GRAVITY, 0.5)
        share = (lateral * cosine - STANDARD_GRAVITY * sine) / (grip.lateral * load)
        effort = math.copysign(float(np.interp(abs(share), EFFORT_SHARES, grip.efforts)), share)
        # The path lags the yaw while the rear builds its slip angle, so the yaw is made to lead.
        lateral += self._lead * (lateral - self._lateral)
        spare_slip = _MOST_REAR_SLIP * grip.rear_peak - abs(feel.rear_slip)
        spare_load = (1.0 + MOST_TRANSFER) / 2 - feel.transfer
        spare = min(_SLIDE_RESPONSE * spare_slip * speed, 2.0 * spare_load * grip.lateral)
        lateral = way * min(way * lateral, max(way * self._lateral, 0.0) + spare)
        error = lateral / speed - feel.yaw_rate
        if self._lock:
            slope, most = grip.efforts[4] / (EFFORT_SHARES[4] * grip.lateral), grip.front_peak
            effort += slope * (self._yaw_arm * _YAW_RESPONSE * error + self._trim)
            trimming = _TRIM_RATE * error * speed
        else:
            most = _MOST_TRACK_EFFORT
            effort += (_TRACK_GAIN * error + self._trim) / self._track_rate
            trimming = _TRACK_TRIM_RATE * error
        self.effort = abs(effort) / most
        if (self.effort < 1.0 and abs(self._steer) < 1.0) or trimming * effort < 0.0:
            self._trim += trimming * feel.tick
        self.apply(clamp(effort, most), lateral / speed**2)

    def apply(self, effort: float, curvature: float) -> None:
        """Gives the front tyres a slip angle, or the tracks a share of full steer."""
        if self._lock:
            # At a crawl the front's path is mostly the sway of the tyres, so geometry stands in.
            pace = min(max(self.feel.speed / 6.0 - 0.5, 0.0), 1.0)
            path = pace * self.feel.front_path + (1 - pace) * math.atan(curvature * self._base)
            change = (path + effort) / self._lock - self._steer
            effort = self._steer + clamp(change, _STEER_RATE * self.feel.tick / self._lock)
        self.car.controls.steer = self._steer = clamp(effort, 1.0)

    def accelerate(self, longitudinal: float) -> None:
        """Moves the pedals toward an acceleration in m/s2, as far as the tyres allow."""
        feel, grip, controls = self.feel, self.grip, self.car.controls
        turning = min(3.0 * abs(feel.rear_slip) / grip.rear_peak, 1.0)
        rear_limit = _REAR_SLIP_STRAIGHT + turning * (_REAR_SLIP_TURNING - _REAR_SLIP_STRAIGHT)
        front_limit = _FRONT_SLIP
        if self._pedal <= 0.0 and longitudinal < feel.longitudinal:  # too fast, it must still brake
            front_limit = max(front_limit, math.hypot(min(self.effort, 1.0), _LEAST_BRAKING[0]))
            cornering = min(abs(feel.rear_slip) / grip.rear_peak, _MOST_REAR_SLIP)
            rear_limit = max(rear_limit, math.hypot(cornering, _LEAST_BRAKING[1]))
        front = front_limit - feel.front_saturation - _SLIP_LEAD * feel.front_rise
        rear_lead = _OVERSTEER_LEAD if self._pedal > 0.0 else _SLIP_LEAD
        rear = rear_limit - feel.rear_saturation - rear_lead * feel.rear_rise
        spare, change = (
            _SLIP_GAIN * grip.lateral * min(front, rear),
            longitudinal - feel.longitudinal,
        )
        if self._pedal > 0.0 or (self._pedal == 0.0 and change > 0.0):
            gearing = self.car.engine_rpm * math.tau / 60 / max(feel.speed, 3.0)
            step = min(change, spare) / max(self._torque_per_mass * gearing, _LEAST_AUTHORITY)
            self._pedal = min(max(self._pedal + step * self._blend, 0.0), 1.0)
        else:
            step = max(change, -spare) / self._brake_authority
            self._pedal = min(max(self._pedal + step * self._blend, -1.0), 0.0)
        controls.throttle, controls.brake = max(self._pedal, 0.0), max(-self._pedal, 0.0)
        if self._ratios and self.car.world.time >= self._next_shift:
            self._change_gear()

    def _change_gear(self) -> None:
        car, ratios = self.car, self._ratios
        gear, revs = max(car.gear, 1), car.engine_rpm / car.redline_rpm
        is_up = gear < len(ratios) and revs > _UPSHIFT
        is_down = gear > 1 and revs * ratios[gear - 2] / ratios[gear - 1] < _DOWNSHIFT
        if is_up or is_down:
            car.shift(1 if is_up else -1)
            self._next_shift = car.world.time + self._shift_time

    @property
    def _blend(self) -> float:
        return self.feel.tick / (_PEDAL_LAG + self.feel.tick)
