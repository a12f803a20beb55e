"""The g-g-v envelope: the accelerations that a vehicle can hold at each speed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.driving.envelope import SHARES, Envelope
from game.driving.limit_driver import EFFORT_SHARES, MOST_TRANSFER, Grip, Handling, LimitDriver
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import KMH, Curve, Figure, G, Plot, Result
from game.lab.signals import moving_mean
from game.lab.trial import IncompleteError, Ticks, Trial, UnsuitedError
from physics.numerics import Floats

_TEST_SPEEDS = 6
_SLOWEST = 10.0  # m/s; below it the steering lock may be the limit
_ROWS = 41  # speeds in the envelope's tables
_LONGEST_RUN = 120.0  # s of full throttle
_TOP_SPEED_GAIN = 0.2  # m/s in 4 s; with less, it has reached its top speed
_RAMP = 9.0  # s in which the steering's effort rises to its most
_MOST_SLIP = 0.3  # rad of slip angle, for tyres that peak late or never
_YAW_DAMPING = 0.08  # rad of steer per rad/s at which the sideslip grows
_COMBINED = 0.0, 0.45, 0.7, 0.88  # shares of the lateral limit at which each pedal is tried
_SHIFTING, _TURNING_IN, _SETTLING, _MEASURING = 1.0, 0.4, 0.6, 0.5  # s
_FLAT_OUT = 1e3  # m/s2
_STYLES = "-", "--", ":"  # which tell curves apart where colours tell vehicles


class Limits(NamedTuple):
    envelope: Envelope
    handling: Handling


@dataclass(frozen=True)
class GG(Manoeuvre):
    """The most that it can corner, brake and accelerate, alone and combined, at each speed."""

    figures = (
        "peak_lateral",
        "peak_braking",
        "peak_acceleration",
        "lateral_at_100_kmh",
        "braking_at_100_kmh",
        "acceleration_at_100_kmh",
        "highest_speed",
    )

    def drive(self, trial: Trial) -> Ticks[Result]:
        envelope, handling = yield from measure_limits(trial)
        speeds, top = envelope.speeds, envelope.speeds[-1]
        limits = {
            "lateral": envelope.lateral / G,
            "braking": envelope.braking[:, 0] / G,
            "acceleration": envelope.driving[:, 0] / G,
        }
        at_100 = 100 / KMH
        outlines = [_outline(envelope, *each) for each in enumerate(handling.speeds[::2])]
        styles = zip(limits.items(), _STYLES, strict=True)
        against_speed = [Curve(name, speeds * KMH, each, style) for (name, each), style in styles]
        return Result(
            [
                *(Figure(f"peak_{name}", each.max(), "g") for name, each in limits.items()),
                *(
                    Figure(
                        f"{name}_at_100_kmh",
                        float(np.interp(at_100, speeds, each)) if top > at_100 else None,
                        "g",
                    )
                    for name, each in limits.items()
                ),
                Figure("highest_speed", top * KMH, "km/h"),
            ],
            [
                Plot("Envelope", "lateral, g", "longitudinal, g", outlines, is_map=True),
                Plot("Limits against speed", "speed, km/h", "g", against_speed),
            ],
        )


def measure_limits(trial: Trial) -> Ticks[Limits]:
    """On level ground. Turns are to the left, and a right turn is taken to be their mirror."""
    car = trial.car
    trial.driver(1.0)  # which refuses a vehicle that cannot steer
    if car.steer_lock and not any(
        each.steered and each.rest_position[0] > 0 for each in car.wheels
    ):
        raise UnsuitedError("it needs steered front wheels, or tracks")
    for vehicle in trial.vehicles:  # braking at a held speed would fade them as no lap does
        vehicle.set("brake_heat.enabled", False)
    times, reached = yield from _flat_out(trial)
    top = float(reached[-1])
    tested = np.linspace(min(_SLOWEST, 0.4 * top), 0.95 * top, _TEST_SPEEDS).tolist()
    grips, coasting = [], []
    for speed in tested:
        grip, drag = yield from _corner(trial, speed)
        grips.append(grip)
        coasting.append(drag)
    handling = Handling(tested, grips)
    tables: dict[float, list[Floats]] = {_FLAT_OUT: [], -_FLAT_OUT: []}
    for speed, drag in zip(tested, coasting, strict=True):
        for demand, rows in tables.items():
            rows.append((yield from _combine(trial, handling, speed, demand, drag)))

    speeds = np.linspace(0, top, _ROWS)

    def at_every_speed(values: list[Floats] | list[float]) -> Floats:
        return np.apply_along_axis(lambda each: np.interp(speeds, tested, each), 0, values)

    # Only the real run has the gear changes, and the inertia of what spins up.
    ends = np.clip(speeds[:, None] + speeds[1] * np.array([-1, 1]), reached[0], top)
    straight = np.diff(ends) / np.diff(np.interp(ends, reached, times))
    driving = at_every_speed(tables[_FLAT_OUT])
    driving = np.minimum(
        driving + np.maximum(straight - driving[:, :1], 0) * (1 - SHARES), straight
    )
    lateral = at_every_speed([each.lateral for each in grips])
    braking = -at_every_speed(tables[-_FLAT_OUT])
    return Limits(Envelope(speeds, lateral, driving, braking, bool(car.steer_lock)), handling)


def _flat_out(trial: Trial) -> Ticks[tuple[Floats, Floats]]:
    """The times and speeds at which it is faster than ever before."""
    trial.place()
    driver = LimitDriver(trial.car)
    speeds, window = [0.0], round(4 * trial.world.tick_rate)

    def act(time: float) -> bool:
        driver.sense()
        driver.apply(-_YAW_DAMPING * driver.feel.yaw_rate, 0.0)
        driver.accelerate(_FLAT_OUT)
        speeds.append(max(trial.car.speed, speeds[-1]))
        return len(speeds) > window and speeds[-1] - speeds[-window] < _TOP_SPEED_GAIN

    yield from trial.run(_LONGEST_RUN, act)
    if speeds[-1] < 2.0:
        raise UnsuitedError("it cannot drive faster than a walk on this ground")
    reached, ticks = np.unique(speeds, return_index=True)
    return np.asarray(ticks * trial.world.tick_length, float), reached


def _start(trial: Trial, speed: float) -> None:
    """On new tyres, so that one test's heat and wear do not count in the next."""
    trial.place(speed=speed)
    for vehicle in trial.vehicles:
        for wheel in vehicle.wheels:
            wheel.renew_tyre()


def _held(
    trial: Trial, driver: LimitDriver, speed: float, seconds: float, act: Callable[[float], object]
) -> Ticks[None]:
    """Runs with the speed held by a force at the centre of mass, which stands for its inertia."""

    def holding(time: float) -> object:
        driver.sense()
        ratio, driver.feel.speed = speed / max(driver.feel.speed, 0.1), speed
        for vehicle in trial.vehicles:
            vehicle.velocity = vehicle.velocity * (ratio, ratio, 1.0)
        return act(time)

    yield from trial.run(seconds, holding)


def _corner(trial: Trial, speed: float) -> Ticks[tuple[Grip, float]]:
    """Steers ever harder in neutral. Also gives the longitudinal acceleration at the limit."""
    car, rows = trial.car, []
    _start(trial, speed)
    driver, has_wheels = LimitDriver(car), bool(car.steer_lock)
    feel, car.controls.selector = driver.feel, "N" if has_wheels else "D"

    def act(time: float) -> bool:
        effort = (time / _RAMP) ** 2 * (_MOST_SLIP if has_wheels else 1.0)
        effort -= has_wheels * _YAW_DAMPING * (feel.yaw_rate - feel.lateral / speed)
        driver.apply(effort, feel.yaw_rate / speed)
        slips = feel.rear_slip, feel.front_saturation, feel.rear_saturation
        excess = max(
            feel.transfer / MOST_TRANSFER,
            feel.rear_slip / _MOST_SLIP,
            feel.rear_saturation,
            feel.front_saturation / 1.2,
        )
        rows.append((feel.lateral, feel.longitudinal, effort, *slips))
        return time > 1.0 and (excess > 1.0 or car.controls.steer >= 1.0)

    yield from _held(trial, driver, speed, _RAMP, act)
    car.controls.selector = "D"
    count = round(0.2 * trial.world.tick_rate)
    lateral, drag, effort, rear_slip, front, rear = (
        moving_mean(each, count) for each in np.transpose(rows)
    )
    rising, limit = np.maximum.accumulate(lateral), float(lateral.max())
    if limit < 0.01 * G:
        raise IncompleteError(f"it does not turn at {speed * KMH:.0f} km/h")

    def at(share: float, values: Floats) -> float:
        return float(np.interp(share * limit, rising, values))

    front_peak, rear_peak = (
        min(at(0.9, angle) / max(at(0.9, saturation), 1e-6), _MOST_SLIP)
        for angle, saturation in ((effort, front), (rear_slip, rear))
    )
    efforts = [0.0, *(at(share, effort) for share in EFFORT_SHARES[1:])]
    compliance = max(at(0.7, rear_slip), 0.0) / (0.7 * limit)
    return Grip(limit, front_peak, max(rear_peak, 0.02), compliance, efforts), at(0.98, drag)


def _combine(
    trial: Trial, handling: Handling, speed: float, demand: float, coasting: float
) -> Ticks[Floats]:
    """The longitudinal acceleration at each of `SHARES`, with as much pedal as the tyres take."""
    _start(trial, speed)
    driver, limit = LimitDriver(trial.car, handling), handling.at(speed).lateral
    stage, rows = _TURNING_IN + _SETTLING + _MEASURING, []
    starts = _SHIFTING + stage * np.arange(len(_COMBINED))
    moments = (starts[:, None] + (_TURNING_IN, stage)).ravel()
    wanted = limit * np.repeat(_COMBINED, 2)

    def act(time: float) -> None:
        driver.turn(float(np.interp(time, moments, wanted)))
        driver.accelerate(demand)
        rows.append((time, driver.feel.lateral / limit, driver.feel.longitudinal))

    yield from _held(trial, driver, speed, starts[-1] + stage, act)
    log = np.array(rows)
    _, shares, values = np.transpose(
        [
            log[abs(log[:, 0] - end + _MEASURING / 2) < _MEASURING / 2].mean(0)
            for end in starts + stage
        ]
    )
    shares = np.maximum.accumulate(np.clip(shares, 0.0, 0.98))
    # Against the cosine of the share's angle, a friction ellipse is a straight line.
    cosines = np.sqrt(1 - np.append(shares, 1.0) ** 2)
    return np.asarray(np.interp(-np.sqrt(1 - SHARES**2), -cosines, [*values, coasting]))


def _outline(envelope: Envelope, index: int, speed: float) -> Curve:
    lateral = SHARES * np.interp(speed, envelope.speeds, envelope.lateral)
    driving, braking = (
        np.array([envelope.longitudinal(is_driving, speed, share) for share in SHARES])
        for is_driving in (True, False)
    )
    x, y = np.append(lateral, lateral[::-1]) / G, np.append(driving, -braking[::-1]) / G
    label = f"{speed * KMH:.0f} km/h"
    return Curve(label, np.append(x, -x[::-1]), np.append(y, y[::-1]), _STYLES[index], index)
