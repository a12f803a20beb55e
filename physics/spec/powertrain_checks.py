"""Refuses powertrain settings that are each in range, but make no sense together."""

import itertools

from physics.powertrain.settings import (
    MAX_CONVERTER_POINTS,
    MAX_CURVE_POINTS,
    MAX_GEARS,
    ClutchKind,
    EngineKind,
    Pairs,
)
from physics.settings import Problems, SettingError
from physics.spec.sections import GroupSettings

_MOST_EFFICIENCY = 1.02  # of a converter: a measured curve can be a little over 1


def check_powertrain(group: GroupSettings) -> None:
    with Problems() as problems:
        for check in (
            _check_torque_curve,
            _check_torque_table,
            _check_ratios,
            _check_redline,
            _check_turbo,
            _check_capacity,
            _check_torque_ratio,
            _check_stall,
        ):
            with problems.gathering():
                check(group)


def _check_rising(key: str, pairs: Pairs, most: int, quantity: str) -> None:
    is_rising = all(a[0] < b[0] for a, b in itertools.pairwise(pairs))
    if not (is_rising and 1 <= len(pairs) <= most):
        raise SettingError(f"{key}: give 1 to {most} pairs, in rising order of {quantity}.")


def _check_torque_curve(group: GroupSettings) -> None:
    _check_rising("engine.torque_curve", group.engine.torque_curve, MAX_CURVE_POINTS, "speed")


def _check_torque_table(group: GroupSettings) -> None:
    if table := group.engine.torque_table:
        _check_rising("engine.torque_table", table, MAX_CURVE_POINTS, "speed")
        if len(table) > 1 and table[-1][0] < 0.02 * group.engine.redline:
            raise SettingError(
                "engine.torque_table: give rpm and N m, such as [[1000, 150], [4000, 205]]. "
                "Shares of the redline and of the peak go in engine.torque_curve."
            )


def _check_ratios(group: GroupSettings) -> None:
    ratios = group.gearbox.ratios
    if not 1 <= len(ratios) <= MAX_GEARS or any(a <= b for a, b in itertools.pairwise(ratios)):
        raise SettingError(f"gearbox.ratios: give 1 to {MAX_GEARS} ratios, each below the last.")


def _check_redline(group: GroupSettings) -> None:
    engine = group.engine
    if engine.kind == EngineKind.COMBUSTION and engine.redline < 2 * engine.idle:
        raise SettingError("engine.redline_rpm: must be at least twice engine.idle_rpm.")


def _check_turbo(group: GroupSettings) -> None:
    if group.turbo.boost and group.turbo.spool <= group.engine.idle:
        raise SettingError("turbo.spool_rpm: must be above engine.idle_rpm.")


def _check_capacity(group: GroupSettings) -> None:
    key, curve = "converter.capacity_curve", group.converter.capacity_curve
    _check_rising(key, curve, MAX_CONVERTER_POINTS - 1, "speed ratio")
    if curve[0][0] >= 1 or curve[-1][0] > 1 or min(factor for _, factor in curve) < 1:
        raise SettingError(
            f"{key}: give speed ratios from 0 to 1, each with a K-factor of 1 or more, "
            "such as [[0, 150], [0.8, 175], [0.95, 320]]."
        )


def _check_torque_ratio(group: GroupSettings) -> None:
    key, curve = "converter.ratio_curve", group.converter.ratio_curve
    _check_rising(key, curve, MAX_CONVERTER_POINTS, "speed ratio")
    if curve[-1][0] > 1 or min(ratio for _, ratio in curve) < 0.5:
        raise SettingError(
            f"{key}: give speed ratios from 0 to 1, each with a torque ratio of 0.5 or more."
        )
    points = [*curve, (1.0, curve[-1][1])]
    middles = [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in itertools.pairwise(points)]
    speed, torque = max(points + middles, key=lambda point: point[0] * point[1])
    if speed * torque > _MOST_EFFICIENCY:
        raise SettingError(
            f"{key}: a torque ratio of {torque:g} at a speed ratio of {speed:g} gives more power "
            "than it takes. Keep their product at 1 or below, and end with a torque ratio of 1."
        )


def _check_stall(group: GroupSettings) -> None:
    stall, engine = group.converter.stall, group.engine
    is_used = stall and group.gearbox.clutch == ClutchKind.CONVERTER
    if is_used and not engine.idle < stall < engine.redline:
        raise SettingError(
            "converter.stall_rpm: must be between engine.idle_rpm and engine.redline_rpm, or 0."
        )
