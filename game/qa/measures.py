"""What a scripted drive measures, by the names that a station's expectations use."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

import physics
from game.driving.driver import Driver
from game.formats.mesh import Floats
from game.level.laps import LapTimer
from game.level.loose import CONE_TAG
from physics import STANDARD_GRAVITY

_FALLEN = 0.7  # the cosine of a fallen cone's lean
_SHIFTED = 0.2  # m
_LOCKED = -0.9  # slip ratio


class Probe:
    """Follows a vehicle through one leg of a drive."""

    def __init__(
        self, driver: Driver, timer: LapTimer, trigger: physics.Trigger | None, names: Iterable[str]
    ) -> None:
        self.driver, self.timer, self.trigger = driver, timer, trigger
        self.car = car = driver.vehicle
        self.seconds = self.distance = self.turn = 0.0
        self.acceleration: Floats = np.zeros(3)  # over the last tick, in the body frame
        self.start = car.position
        self.loose = {
            body: body.position
            for body in car.world.bodies
            if body.mass and not isinstance(body, physics.Vehicle)
        }
        self.unconverged = _unconverged(car)
        self.others = [each for each in car.world.vehicles if each is not car]
        self.ground = car.wheels[0].ground_body
        self.start_on_ground = self.on_ground()
        self._position, self._velocity, self._heading = car.position, car.velocity, car.heading
        self._numbers: dict[str, list[float]] = {
            name.partition("_")[2]: [] for name in names if _is_statistic(name)
        }
        self._words: dict[str, Counter[str]] = {name: Counter() for name in names if name in WORDS}

    def sample(self) -> None:
        """Call after each tick."""
        car, tick = self.car, self.car.world.tick_length
        position, velocity, heading = car.position, car.velocity, car.heading
        self.seconds += tick
        self.distance += math.dist(position[:2], self._position[:2])
        self.turn += math.remainder(heading - self._heading, math.tau)
        self.acceleration = (velocity - self._velocity) @ car.rotation / tick
        self._position, self._velocity, self._heading = position, velocity, heading
        for name, values in self._numbers.items():
            values.append(float(CHANNELS[name](self)))
        for name, counts in self._words.items():
            counts[WORDS[name](car)] += 1

    def value(self, name: str) -> float | str:
        if name in WORDS:
            return self._words[name].most_common(1)[0][0]
        if name in TOTALS:
            return float(TOTALS[name](self))
        statistic, _, channel = name.partition("_")
        return float(STATISTICS[statistic](self._numbers[channel]))

    def on_ground(self) -> Floats:
        """Its position in the frame of what it stood on as the leg began."""
        if self.ground is None:
            return self.car.position
        return np.asarray((self.car.position - self.ground.position) @ self.ground.rotation)

    def shifted(self) -> list[physics.Body]:
        return [
            body
            for body, start in self.loose.items()
            if math.dist(body.position, start) > _SHIFTED
            or (body.material == CONE_TAG and body.rotation[2, 2] < _FALLEN)
        ]


def _angle(sine: float) -> float:
    return math.degrees(math.asin(min(max(sine, -1.0), 1.0)))


def _tilt(car: physics.Vehicle) -> float:
    return 90 - _angle(car.rotation[2, 2])


def _body_slip(car: physics.Vehicle) -> float:
    ahead, left, _ = car.velocity @ car.rotation
    return math.degrees(math.atan2(abs(left), ahead)) if math.hypot(ahead, left) > 1 else 0.0


def _load_share(car: physics.Vehicle) -> float:
    return car.wheels[0].load / car.wheels[0].nominal_load


def _axle_tilt(car: physics.Vehicle) -> float:
    left, right = car.wheels[-2:][0], car.wheels[-1]
    return math.degrees(math.atan2(left.travel - right.travel, left.spec.y - right.spec.y))


def _tandem_share(car: physics.Vehicle) -> float:
    last, both = (sum(wheel.load for wheel in car.wheels[-count:]) for count in (2, 4))
    return last / both if both else math.nan


def _hitch_angle(car: physics.Vehicle) -> float:
    angles = [each.angle for each in car.world.hitches if each.tractor is car]
    return math.degrees(abs(angles[0])) if angles else math.nan


def _unconverged(car: physics.Vehicle) -> int:
    return sum(wheel.unconverged for wheel in car.wheels)


def _count(car: physics.Vehicle, mode: str) -> int:
    return sum(wheel.mode == mode for wheel in car.wheels)


def _is_locked(wheel: physics.Wheel) -> bool:
    return wheel.grounded and wheel.slip_ratio < _LOCKED


def _material(wheel: physics.Wheel) -> str:
    return wheel.material.name if wheel.grounded and wheel.material else "none"


# Sampled in every tick. An expectation puts a statistic before one: max_tilt_deg.
CHANNELS: dict[str, Callable[[Probe], float]] = {
    "speed_kmh": lambda p: 3.6 * p.car.speed,
    "climb": lambda p: p.car.position[2] - p.start[2],
    "offset": lambda p: abs(p.driver.offset),
    "tilt_deg": lambda p: _tilt(p.car),
    "pitch_deg": lambda p: _angle(p.car.rotation[2, 0]),
    "roll_deg": lambda p: _angle(p.car.rotation[2, 1]),
    "slip_deg": lambda p: _body_slip(p.car),
    "yaw_rate_deg": lambda p: math.degrees(p.car.angular_velocity[2]),
    "rise_speed": lambda p: p.car.velocity[2],
    "forward_g": lambda p: p.acceleration[0] / STANDARD_GRAVITY,
    "lateral_g": lambda p: p.acceleration[1] / STANDARD_GRAVITY,
    "vertical_g": lambda p: p.acceleration[2] / STANDARD_GRAVITY,
    "load": lambda p: _load_share(p.car),
    "travel_mm": lambda p: 1000 * p.car.wheels[0].travel,
    "axle_tilt_deg": lambda p: _axle_tilt(p.car),
    "tandem_share": lambda p: _tandem_share(p.car),
    "tread_kmh": lambda p: 3.6 * p.car.wheels[-1].spin * p.car.wheels[-1].rolling_radius,
    "deflection_mm": lambda p: 1000 * max(wheel.deflection for wheel in p.car.wheels),
    "sinkage_mm": lambda p: 1000 * max(wheel.sinkage for wheel in p.car.wheels),
    "aquaplaning": lambda p: p.car.wheels[0].aquaplaning,
    "throttle": lambda p: p.car.controls.throttle,
    "wheelspin": lambda p: max(wheel.slip_ratio for wheel in p.car.wheels),
    "aligning_moment": lambda p: sum(w.aligning_moment for w in p.car.wheels if w.steered),
    "wheels_down": lambda p: sum(wheel.grounded for wheel in p.car.wheels),
    "wheels_locked": lambda p: sum(map(_is_locked, p.car.wheels)),
    "wheels_anchored": lambda p: _count(p.car, "anchored"),
    "steer_deg": lambda p: math.degrees(p.car.controls.steer * p.car.steer_lock),
    "inclination_deg": lambda p: math.degrees(p.car.wheels[0].inclination),
    "pressure_kpa": lambda p: p.car.wheels[0].tyre_pressure / 1000,
    "tread_celsius": lambda p: sum(p.car.wheels[0].tread_temperatures) / 3,
    "wear_percent": lambda p: 100 * p.car.wheels[0].tyre_wear,
    "gear": lambda p: p.car.gear,
    "boost_kpa": lambda p: p.car.powertrain.boost / 1000,
    "brake_celsius": lambda p: p.car.powertrain.brake_temperatures.max(),
    "battery_kj": lambda p: p.car.powertrain.battery_energy / 1000,
    "stalled": lambda p: p.car.powertrain.stalled,
    "rpm": lambda p: p.car.engine_rpm,
    "yaw_inertia": lambda p: p.car.inertia[2] / p.car.spec.laden.inertia[2],
    "things_kmh": lambda p: 3.6 * max((math.hypot(*b.velocity) for b in p.loose), default=0.0),
    "in_trigger": lambda p: p.trigger is not None and p.trigger.contains(p.car),
    "airborne": lambda p: not any(wheel.grounded for wheel in p.car.wheels),
    "scraping": lambda p: bool(p.car.scrapes),
    "abs": lambda p: any(wheel.abs_active for wheel in p.car.wheels),
    "tcs": lambda p: p.car.tcs_active,
    "esc": lambda p: p.car.esc_active,
    "asleep": lambda p: p.car.sleeping,
    "substeps": lambda p: p.car.group.substeps,
    "hitch_deg": lambda p: _hitch_angle(p.car),
}
STATISTICS: dict[str, Callable[[Sequence[float]], float]] = {
    "min": lambda values: float(np.min(values)),
    "max": lambda values: float(np.max(values)),
    "mean": lambda values: float(np.mean(values)),
    "sd": lambda values: float(np.std(values)),
    "end": lambda values: values[-1],
}
# Read as a leg ends.
TOTALS: dict[str, Callable[[Probe], float]] = {
    "seconds": lambda p: p.seconds,
    "distance": lambda p: p.distance,
    "turn_deg": lambda p: math.degrees(p.turn),
    "creep_mm": lambda p: 1000 * math.dist(p.on_ground(), p.start_on_ground),
    "cones_hit": lambda p: sum(body.material == CONE_TAG for body in p.shifted()),
    "things_moved": lambda p: len(p.shifted()),
    "unconverged": lambda p: _unconverged(p.car) - p.unconverged,
    "lap_seconds": lambda p: p.timer.last or math.nan,
    "traffic": lambda p: len(p.others),
    "traffic_slowest_kmh": lambda p: 3.6 * min((car.speed for car in p.others), default=math.nan),
    "traffic_tilt_deg": lambda p: max(map(_tilt, p.others), default=math.nan),
}
# The word that held for longest.
WORDS: dict[str, Callable[[physics.Vehicle], str]] = {
    "left_material": lambda car: _material(car.wheels[0]),
    "right_material": lambda car: _material(car.wheels[min(1, len(car.wheels) - 1)]),
    "mode": lambda car: car.wheels[0].mode,
}
NUMBERS = [*TOTALS, *(f"{statistic}_{name}" for name in CHANNELS for statistic in STATISTICS)]


def _is_statistic(name: str) -> bool:
    return name not in TOTALS and name not in WORDS
