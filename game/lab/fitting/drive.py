"""A log made ready to follow: its inputs, its unbroken stretches and the channels to compare."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import physics
from game.formats.files import warn
from game.formats.log import Columns, Signal, read_log
from game.lab.fitting.follower import STARTING, SWITCHES, Following, Leg, steering
from game.lab.fitting.sensors import Sensor, sensors_of
from game.lab.trial import Rig
from physics.settings import SettingError

STEERING = ("steer", "steer_angle", "hand_wheel_angle")  # in order of preference
_PEDALS = ("throttle", "brake")
_NOT_COMPARED = (*STEERING, *_PEDALS, *SWITCHES, "z", "sleeping")
_WATCHED = ("speed", "lateral_speed", "roll")  # always recorded, to tell a spin
_LONGEST_GAP = 0.5  # s without an input, or five of its usual intervals if that is longer
_SHORTEST_STRETCH = 0.1  # s
_FASTEST_STEER = 3.0  # rad/s at the road wheels; a sample that goes out and back faster is a spike
_LEAST_SPIKE = 0.02  # rad


@dataclass(frozen=True)
class Drive:
    name: str
    signals: dict[str, Signal]  # as logged
    inputs: list[str]
    units: dict[str, str]  # of the channels to compare
    stretches: list[tuple[float, float]]  # s; the car is put down again after a gap
    notes: list[str]  # on how the file was read

    def sensors(self, values: Mapping[str, Any]) -> dict[str, Sensor]:
        return sensors_of(values, self.signals)

    def comparing(self, channels: Iterable[str]) -> "Drive":
        """With only the signals that it then needs."""
        units = {name: self.units[name] for name in channels if name in self.units}
        needed = {*self.inputs, *STARTING, *units}
        signals = {name: signal for name, signal in self.signals.items() if name in needed}
        return replace(self, signals=signals, units=units)

    def following(self, rig: Rig, sensors: Mapping[str, Sensor], legs: Sequence[Leg]) -> Following:
        names = filter(self.signals.__contains__, dict.fromkeys([*self.inputs, *STARTING]))
        true = {name: sensors[name].true(self.signals[name]) for name in names}
        if hand := true.pop("hand_wheel_angle", None):
            true["steer_angle"] = Signal(hand.time, hand.values / _ratio(rig.vehicle))
        changes: dict[str, object] = {
            key: "automatic"
            for key, channel in (("gearbox.kind", "gear"), ("gearbox.clutch", "clutch"))
            if rig.vehicle.get(key) == "manual" and channel not in true
        }
        if rig.vehicle.get("assists.cruise_kmh"):  # it would fight the pedals
            changes["assists.cruise_kmh"] = 0
        if changes:
            rig = replace(rig, vehicle=rig.vehicle.changed(changes))
        return Following(rig, true, legs, list(dict.fromkeys([*self.units, *_WATCHED])))


def read_drive(
    path: Path, spec: physics.VehicleSpec, columns: Columns, by_speed: bool = False
) -> Drive:
    """With `by_speed`, it follows the log's speed even if that has pedals."""
    channels = physics.Telemetry(physics.World().add_vehicle(spec)).units
    log = read_log(path, channels | dict.fromkeys(STEERING[1:], "rad"), columns)
    signals = dict(log.signals)
    others = f" Not read: {', '.join(map(repr, log.unused)):.400}." if log.unused else ""
    named_first = sorted(STEERING, key=lambda name: name not in columns.headings)
    steer = next(filter(signals.__contains__, named_first), None)
    if steer is None:
        raise SettingError(
            f"{path}: has no steering. Give --column steer_angle=HEADER for the mean road-wheel "
            f"angle, or --column hand_wheel_angle=HEADER.{others}"
        )
    has_pedals = "throttle" in signals and ("brake" in signals or "speed" not in signals)
    if "speed" not in signals and (by_speed or not has_pedals):
        raise SettingError(f"{path}: has no speed. Give --column speed=HEADER.{others}")
    paced = [*_PEDALS, *SWITCHES] if has_pedals and not by_speed else ["speed", "gear"]
    inputs = [steer, *filter(signals.__contains__, paced)]
    notes = [f"Driven by {', '.join(f'{name} ({log.sources[name]})' for name in inputs)}.{others}"]

    if steer != "steer":
        ratio = _ratio(spec) if steer == "hand_wheel_angle" else 1.0
        signals[steer], spikes = _without_spikes(signals[steer], ratio)
        notes += [f"One-sample spikes taken out of the steering: {spikes}."] * bool(spikes)
        _check_lock(path, spec, float(np.percentile(np.abs(signals[steer].values), 99)) / ratio)
    if "heading" in signals:
        signals["heading"] = Signal(signals["heading"].time, np.unwrap(signals["heading"].values))
    stretches = _stretches(path, [signals[name] for name in inputs[:2]])
    compared = (name for name in signals if name not in _NOT_COMPARED)
    units = {name: channels[name] for name in compared if not name.endswith(".spin_angle")}
    return Drive(log.name, signals, inputs, units, stretches, notes)


def _ratio(spec: physics.VehicleSpec) -> float:
    return float(spec.get("steering.ratio"))


def _without_spikes(signal: Signal, ratio: float) -> tuple[Signal, int]:
    time, values = signal
    middle = np.median([values[:-2], values[1:-1], values[2:]], axis=0)
    limit = ratio * np.maximum(_FASTEST_STEER * (time[2:] - time[:-2]) / 2, _LEAST_SPIKE)
    is_spike = np.pad(np.abs(values[1:-1] - middle) > limit, 1)
    return Signal(time, np.where(is_spike, np.pad(middle, 1), values)), int(is_spike.sum())


def _check_lock(path: Path, spec: physics.VehicleSpec, angle: float) -> None:
    lock = float(steering(spec)[0][-1])
    if angle > 1.05 * lock:
        raise SettingError(
            f"{path}: steers the road wheels {math.degrees(angle):.0f} degrees, and {spec.name} "
            f"has {math.degrees(lock):.0f}. Raise steering.lock_deg, give the column's unit with "
            "--unit, or, if it is the steering wheel's, give --column hand_wheel_angle=HEADER."
        )


def _stretches(path: Path, inputs: Sequence[Signal]) -> list[tuple[float, float]]:
    """The spans in which every input is known."""
    spans = [(-math.inf, math.inf)]
    for time, _ in inputs:
        steps = np.diff(time)
        breaks = np.flatnonzero(steps > max(_LONGEST_GAP, 5 * float(np.median(steps))))
        own = list(zip(time[[0, *breaks + 1]].tolist(), time[[*breaks, -1]].tolist(), strict=True))
        shared = ((max(a, c), min(b, d)) for a, b in spans for c, d in own)
        spans = [(start, end) for start, end in shared if end - start >= _SHORTEST_STRETCH]
    if not spans:
        raise SettingError(f"{path}: is too short to follow. Give a longer log.")
    if len(spans) > 1:
        warn(
            f"{path}: has {len(spans) - 1} gap(s), the first from {spans[0][1]:.2f} s to "
            f"{spans[1][0]:.2f} s after its start. After each, the car starts again from the log."
        )
    return spans
