"""An engine's torque against its speed, as a data sheet or a dynamometer gives it."""

from dataclasses import replace

import numpy as np

from physics.powertrain.settings import MAX_CURVE_POINTS
from physics.settings import SettingError, prefixed
from physics.spec.sections import GroupSettings
from physics.suspension.force_curves import MOST_POINTS, Points, thinned


def with_thinned_table(group: GroupSettings) -> GroupSettings:
    """A dynamometer prints more rows than the engine's record holds."""
    table = group.engine.torque_table
    if len(table) <= MAX_CURVE_POINTS:
        return group
    with prefixed("engine.torque_table: "):
        return replace(group, engine=replace(group.engine, torque_table=_fewer_rows(table)))


def torque_shares(table: Points, redline: float) -> tuple[float, Points]:
    """An engine's peak torque, and its table as shares of the redline and of that peak."""
    speeds, torques = np.array(_fewer_rows(table), float).T
    if speeds[-1] > redline:
        kept = np.append(speeds[speeds < redline], redline)
        speeds, torques = kept, np.interp(kept, speeds, torques)
    peak = float(torques.max())
    shares = (speeds / redline).tolist(), (torques / (peak or 1.0)).tolist()
    return peak, tuple(zip(*shares, strict=True))


def _fewer_rows(table: Points) -> Points:
    if len(table) > MOST_POINTS or np.any(np.diff([speed for speed, _ in table]) <= 0):
        raise SettingError(f"give 1 to {MOST_POINTS} pairs, in rising order of speed.")
    return thinned(table, MAX_CURVE_POINTS)
