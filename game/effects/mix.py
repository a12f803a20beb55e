"""How loud and how fast each of a vehicle's sounds plays."""

import math
from typing import Any, NamedTuple, cast

import physics
from game.effects.hearing import Hearing, Noise
from game.effects.waves import BUMP_RATE, HIGH_RPM, LOW_RPM, MOTOR_RPM, RIB_RATE, TOP_RPM
from physics import EngineKind
from physics.numerics import clamp, lerp, ramp

_LOUD_WIND = 55.0  # m/s
_LOUD_BOOST = 120e3  # Pa
_QUIETEST_IMPACT, _LOUDEST_IMPACT = 0.5, 9.0  # m/s
_NOISES = [name for name, kind in Hearing.__annotations__.items() if kind is Noise]  # its first


class Voice(NamedTuple):
    gain: float
    rate: float  # 1 plays it as it was made


def loops(vehicle: physics.Vehicle, hearing: Hearing) -> dict[str, Voice]:
    """By the names of `waves.LOOPS`. Those left out are silent."""
    speed, noises = math.hypot(*hearing.velocity), _noises(hearing)
    haste = ramp(speed, 0.0, 40.0)
    level, pitch = noises["skid"]
    voices = {"skid": Voice(0.42 * level**0.7, lerp(1.08, 0.86, ramp(pitch, 1.0, 16.0)))}
    for name, gain in (("road", 0.22), ("off_road", 0.5)):
        level, pitch = noises[name]
        voices[name] = Voice(gain * level, pitch * lerp(0.75, 1.25, haste))
    level, pitch = noises["ribs"]
    voices["ribs"] = Voice(0.6 * math.sqrt(level), pitch / RIB_RATE)
    level, pitch = noises["rough"]
    voices["rough"] = Voice(0.35 * level, math.sqrt(pitch / BUMP_RATE))
    for name in ("hard_drag", "soft_drag"):
        level, pitch = noises[name]
        voices[name] = Voice(0.6 * level, lerp(0.7, 1.25, ramp(pitch, 0.0, 25.0)))
    voices["wind"] = Voice(0.4 * ramp(speed, 3.0, _LOUD_WIND) ** 1.5, lerp(0.7, 1.4, haste))
    return voices | _engine(vehicle)


def impact_gain(speed: float) -> float:
    return 0.9 * math.sqrt(ramp(speed, _QUIETEST_IMPACT, _LOUDEST_IMPACT))


def _noises(hearing: Hearing) -> dict[str, tuple[float, float]]:
    """The level and pitch of each. Reading the row whole is several times faster."""
    return {
        name: (min(level, 1.0), pitch / level if level > 0 else 1.0)
        for name, (level, pitch) in zip(_NOISES, cast(Any, hearing).item(), strict=False)
    }


def _engine(vehicle: physics.Vehicle) -> dict[str, Voice]:
    rpm, engine, powertrain = vehicle.engine_rpm, vehicle.spec.group.engine, vehicle.powertrain
    if rpm <= 0:
        return {}
    load = clamp(abs(vehicle.engine_torque) / max(powertrain.peak_torque, 1e-9), 0.0, 1.0)
    revs = ramp(rpm, 0.0, vehicle.redline_rpm)
    if engine.kind == EngineKind.ELECTRIC or not powertrain.has_engine:
        gain = lerp(0.06, 0.25, load) * ramp(revs, 0.0, 0.08)
        return {"motor": Voice(gain, rpm / MOTOR_RPM)}
    firing = rpm * engine.cylinders / 4
    if powertrain.stalled:
        idling = ramp(rpm, 0.0, engine.idle * 30 / math.pi)
        starter = Voice(0.3 * vehicle.controls.starter, lerp(0.6, 1.6, idling))
        return _exhaust(firing, 0.15 * idling, 0.0) | {"starter": starter}
    load *= vehicle.engine_torque > 0
    voices = _exhaust(firing, lerp(0.2, 0.34, revs) * lerp(1.0, 1.7, load), load)
    if boost := powertrain.boost / _LOUD_BOOST:  # a compressor's pressure goes as its speed squared
        voices["turbo"] = Voice(0.12 * min(boost, 1.0), lerp(0.3, 1.0, math.sqrt(boost)))
    return voices


def _exhaust(firing: float, gain: float, load: float) -> dict[str, Voice]:
    """`firing` is the rpm at which four cylinders would fire as often."""
    high, top = (
        ramp(math.log(firing), math.log(start), math.log(end))
        for start, end in ((1.2 * LOW_RPM, 0.8 * HIGH_RPM), (1.7 * HIGH_RPM, TOP_RPM))
    )
    bands = (("low", LOW_RPM, 1 - high), ("high", HIGH_RPM, high - top), ("top", TOP_RPM, top))
    return {
        f"engine_{band}_{effort}": Voice(gain * math.sqrt(in_band * share), firing / made_at)
        for band, made_at, in_band in bands
        for effort, share in (("coasting", 1 - load), ("pulling", load))
    }
