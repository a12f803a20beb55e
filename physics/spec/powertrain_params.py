"""The powertrain's parameters, from the settings and the wheels that it drives."""

import dataclasses
import functools
import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from physics.numerics import Floats
from physics.powertrain.engine import crank_torque, full_torque
from physics.powertrain.records import ConverterParams, PowertrainParams
from physics.powertrain.settings import (
    MAX_CONVERTER_POINTS,
    MAX_CURVE_POINTS,
    MAX_GEARS,
    ClutchKind,
    ConverterSettings,
    EngineKind,
    EngineSettings,
)
from physics.spec.fit import GroupFit
from physics.spec.sections import GroupSettings

_RPM = math.pi / 30  # rad/s
_THERMAL_EFFICIENCY, _ELECTRIC_EFFICIENCY = 0.38, 0.9
_SAMPLES = 201  # of the torque curve, in a search for its peaks


@functools.lru_cache(maxsize=64)
def powertrain_params(settings: GroupSettings, fit: GroupFit) -> PowertrainParams:
    engine, gearbox, turbo = settings.engine, settings.gearbox, settings.turbo
    is_electric = engine.kind == EngineKind.ELECTRIC
    if is_electric:
        gearbox = dataclasses.replace(gearbox, clutch=ClutchKind.AUTOMATIC)
        turbo = dataclasses.replace(turbo, boost=0.0)
    speeds, torques = _torque_curve(engine)
    params = PowertrainParams(
        engine,
        turbo,
        gearbox,
        settings.driveline,
        settings.assists,
        present=engine.kind != EngineKind.NONE and any(each.drive_share for each in fit.corners),
        drag_area=settings.aero.drag_area,
        wheelbase=fit.wheelbase,
        peak_power_speed=engine.redline,
        curve_count=len(speeds),
        gear_count=len(gearbox.ratios),
        curve_speeds=_padded(speeds, MAX_CURVE_POINTS),
        curve_torques=_padded(torques, MAX_CURVE_POINTS),
        ratios=_padded(gearbox.ratios, MAX_GEARS),
        converter=_converter(settings.converter, gearbox.efficiency),
    )
    return _with_peaks(_with_stall_speed(params))


def _torque_curve(engine: EngineSettings) -> tuple[Floats, Floats]:
    """rad/s, and N m."""
    if engine.torque_table:
        speeds, torques = np.array(engine.torque_table).T
        return speeds, torques
    speeds, torques = np.array(engine.torque_curve).T
    return speeds * engine.redline, torques * engine.torque


def _with_peaks(params: PowertrainParams) -> PowertrainParams:
    """A turbo adds to the peak torque, and so to the clutch's, but not to the engine's braking."""
    engine, turbo = params.engine, params.turbo
    speeds = np.linspace(0, engine.redline, _SAMPLES)
    torques = np.asarray(crank_torque(params, cast(float, speeds)))
    stated = float(params.curve_torques.max()) if engine.torque_table else engine.torque
    peak = max(stated, float(torques.max())) if turbo.boost and not turbo.in_curve else stated
    is_electric = engine.kind == EngineKind.ELECTRIC
    resolved = dataclasses.replace(
        engine,
        torque=peak,
        braking=engine.braking * (stated / peak if peak else 1.0),
        efficiency=engine.efficiency
        or (_ELECTRIC_EFFICIENCY if is_electric else _THERMAL_EFFICIENCY),
    )
    best = float(speeds[np.argmax(np.round(speeds * torques))])
    return dataclasses.replace(params, engine=resolved, peak_power_speed=best)


def _with_stall_speed(params: PowertrainParams) -> PowertrainParams:
    settings = params.converter.settings
    if not settings.stall:
        return params
    unscaled = _converter(settings, 1.0).capacities[0] * settings.stall**2
    scale = float(full_torque(params, settings.stall)) / unscaled
    return dataclasses.replace(params, converter=_converter(settings, scale))


@functools.lru_cache(maxsize=16)
def _converter(settings: ConverterSettings, scale: float) -> ConverterParams:
    """The gearbox's losses are taken from the engine's torque, so they scale the capacity too."""
    capacities = [
        (ratio, scale / (factor * _RPM) ** 2)
        for ratio, factor in settings.capacity_curve
        if ratio < 1
    ]
    capacities.append((1.0, 0.0))  # with no slip, no oil flows
    return ConverterParams(
        settings,
        len(capacities),
        len(settings.ratio_curve),
        *(
            _padded(column, MAX_CONVERTER_POINTS)
            for curve in (capacities, settings.ratio_curve)
            for column in np.array(curve).T
        ),
    )


def _padded(values: Sequence[float] | Floats, length: int) -> Floats:
    padded: Floats = np.pad(np.asarray(values, float), (0, length - len(values)))
    padded.flags.writeable = False  # every vehicle with these settings shares it
    return padded
