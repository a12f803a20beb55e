"""The powertrain's parameters, from the settings and the wheels that it drives."""

import functools
from collections.abc import Sequence

import numpy as np

from physics.numerics import Floats
from physics.powertrain.records import PowertrainParams
from physics.powertrain.settings import MAX_CURVE_POINTS, MAX_GEARS, EngineKind
from physics.spec.fit import GroupFit
from physics.spec.sections import GroupSettings


@functools.lru_cache(maxsize=64)
def powertrain_params(settings: GroupSettings, fit: GroupFit) -> PowertrainParams:
    engine, ratios = settings.engine, settings.gearbox.ratios
    speeds, torques = np.array(engine.torque_curve).T
    return PowertrainParams(
        engine,
        settings.gearbox,
        settings.driveline,
        settings.assists,
        present=engine.kind != EngineKind.NONE and any(each.drive_share for each in fit.corners),
        drag_area=settings.aero.drag_area,
        wheelbase=fit.wheelbase,
        curve_count=len(speeds),
        gear_count=len(ratios),
        curve_speeds=_padded(speeds * engine.redline, MAX_CURVE_POINTS),
        curve_torques=_padded(torques * engine.torque, MAX_CURVE_POINTS),
        ratios=_padded(ratios, MAX_GEARS),
    )


def _padded(values: Sequence[float] | Floats, length: int) -> Floats:
    padded: Floats = np.pad(values, (0, length - len(values)))
    padded.flags.writeable = False  # every vehicle with these settings shares it
    return padded
