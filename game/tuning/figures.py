"""What follows from a vehicle's settings, for the vehicle at rest with its cargo."""

import functools
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

import physics

_NUDGE = 0.002  # m of travel each way, over which slopes are taken
_SAMPLES = 65  # of travel, among which the place of rest is looked for
_LEAST_RATE = 1e-3  # N/m


@dataclass(frozen=True)
class AxleFigures:
    name: str
    wheel_load: float  # N; this and the next four are the mean of its wheels
    wheel_rate: float  # N/m, in heave
    ride_frequency: float  # Hz, of the sprung mass on the suspension and the tyre in series
    bump_damping: float  # share of critical, on the suspension alone
    rebound_damping: float
    roll_stiffness: float  # N m/rad, of the springs and the bar, in series with the tyres


class _Leverage(NamedTuple):
    """How a wheel works its spring and damper, at one travel or at each of many.

    Strokes are over their motion ratios at ride height, so a wheel with no linkage has ratios of 1.
    """

    travel: Any  # m, of both wheels of the axle
    stroke: Any  # m, of the spring
    heave_ratio: Any  # its slope, as both wheels rise
    heave_gain: Any  # 1/m, the slope of that
    roll_ratio: Any  # as the opposite wheel falls: less, where a beam's springs are inboard
    roll_gain: Any
    damper_ratio: Any  # in heave


def axle_figures(spec: physics.VehicleSpec) -> list[AxleFigures]:
    """Front to back."""
    by_axle: dict[str, list[tuple[float, ...]]] = {name: [] for name in spec.axles}
    corners = zip(spec.wheels, spec.fit.corners, spec.wheel_params, wheel_loads(spec), strict=True)
    for wheel, fit, params, load in corners:
        suspension = params.suspension
        sprung = max(load / physics.STANDARD_GRAVITY - fit.mass, 1e-3)
        at = _at_rest(suspension, sprung * physics.STANDARD_GRAVITY)
        # By virtual work, a spring's force F gives F s' at the wheel, of slope F' s'^2 + F s''.
        force, slope = physics.spring_force(suspension, at.stroke)
        stop = physics.bump_stop_force(suspension, at.travel).slope
        rate = max(slope * at.heave_ratio**2 + force * at.heave_gain + stop, _LEAST_RATE)
        # In roll the opposite wheel travels as far the other way, so the bar counts twice.
        roll_rate = slope * at.roll_ratio**2 + force * at.roll_gain + stop + 2 * fit.anti_roll
        per_damping = at.damper_ratio**2 / (2 * math.sqrt(rate * sprung))
        by_axle[wheel.scope.split(".")[1]].append(
            (
                load,
                rate,
                math.sqrt(_in_series(rate, fit.tyre_rate) / sprung) / math.tau,
                fit.bump_damping * per_damping,
                fit.rebound_damping * per_damping,
                _in_series(max(roll_rate, _LEAST_RATE), fit.tyre_rate) * wheel.y**2,
            )
        )
    figures = []
    for name, rows in by_axle.items():
        load, rate, frequency, bump, rebound, roll_stiffness = np.mean(rows, axis=0).tolist()
        figures.append(
            AxleFigures(name, load, rate, frequency, bump, rebound, roll_stiffness * len(rows))
        )
    return figures


def wheel_loads(spec: physics.VehicleSpec) -> list[float]:
    """N, as the body sinks and pitches on linear springs until they carry it and its cargo.

    Left and right are not told apart. The wheels of a tandem act as one, at their middle.
    """
    rows = []
    for wheel, fit in zip(spec.wheels, spec.fit.corners, strict=True):
        rate = _in_series(fit.spring_rate + fit.geometric_rate, fit.tyre_rate)
        rows.append((wheel.x, rate, fit.static_load - rate * fit.rest_travel))
    supports = [np.mean([rows[each] for each in fit.tandem], axis=0) for fit in spec.fit.corners]
    if spec.stand:
        supports.append(np.array([spec.stand[0], sum(rate for _, rate, _ in rows), 0.0]))
    places, rates, at_ride_height = np.transpose(supports)
    arms = np.array([np.ones(len(places)), places - spec.laden.centre[0]])
    unbalanced = [spec.laden.mass * physics.STANDARD_GRAVITY, 0.0] - arms @ at_ride_height
    sink_and_pitch = np.linalg.lstsq(arms * rates @ arms.T, unbalanced, rcond=1e-9)[0]
    loads = np.maximum(at_ride_height + rates * (sink_and_pitch @ arms), 0.0)
    return [float(each) for each in loads[: len(rows)]]


def peak_power(spec: physics.VehicleSpec) -> float:
    """W, of the engine and every motor together."""
    params, power = spec.powertrain_params, 0.0
    if spec.get("engine.kind") != "none":
        speeds = np.linspace(0, params.engine.redline, 200).tolist()
        power = max(speed * physics.crank_torque(params, speed) for speed in speeds)
    for index, (wheel, fit) in enumerate(zip(spec.wheels, spec.fit.corners, strict=True)):
        kind, motor = spec.get(f"{wheel.scope}motor.kind"), wheel.settings.motor
        if kind != "none" and (kind != "axle" or fit.partner >= index):
            power += min(motor.power, motor.torque * motor.redline)
    return power


def driven_wheels(spec: physics.VehicleSpec) -> list[bool]:
    has_engine = spec.get("engine.kind") != "none"
    return [
        (has_engine and fit.drive_share > 0) or spec.get(f"{wheel.scope}motor.kind") != "none"
        for wheel, fit in zip(spec.wheels, spec.fit.corners, strict=True)
    ]


def _at_rest(params: physics.SuspensionParams, weight: float) -> _Leverage:
    """Where the spring and the bump stop carry this many newtons, or the travel ends."""
    along = _leverage(params.linkage, params.droop_travel, params.bump_travel)
    forces = physics.spring_force(params, along.stroke).force * along.heave_ratio
    forces = np.maximum.accumulate(forces + physics.bump_stop_force(params, along.travel).force)
    return _Leverage._make(float(np.interp(weight, forces, each)) for each in along)


@functools.lru_cache(maxsize=2 * physics.MAX_AXLES)  # a dragged slider asks in every frame
def _leverage(linkage: physics.Linkage | None, droop: float, bump: float) -> _Leverage:
    travel = np.linspace(min(_NUDGE - droop, 0.0), max(bump - _NUDGE, 0.0), _SAMPLES)
    # The rows: level; both wheels down, and up; this one down, and up, against the opposite one.
    own, opposite = travel + _NUDGE * np.array([[0, -1, 1, -1, 1], [0, -1, 1, 1, -1]])[..., None]
    spring = damper = own
    if linkage:
        solved = linkage.assemble(np.append(0.0, own), 0.0, np.append(0.0, opposite))
        if linkage.spring_ratio:
            spring = damper = (solved.spring[0] - solved.spring[1:]) / linkage.spring_ratio
        if linkage.damper_ratio:
            damper = (solved.damper[0] - solved.damper[1:]) / linkage.damper_ratio
    level, *nudged = spring.reshape(own.shape)
    slopes = []
    for down, up in (nudged[:2], nudged[2:]):
        slopes += [(up - down) / (2 * _NUDGE), (up - 2 * level + down) / _NUDGE**2]
    _, down, up, *_ = damper.reshape(own.shape)
    return _Leverage._make([travel, level, *slopes, (up - down) / (2 * _NUDGE)])


def _in_series(first: float, second: float) -> float:
    return first * second / (first + second)
