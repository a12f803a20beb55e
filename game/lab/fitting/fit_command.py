"""`skidpad fit`."""

import argparse
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from game.formats.files import warn
from game.lab import options, report
from game.lab.fitting import follow_command
from game.lab.fitting.comparison import Comparison
from game.lab.fitting.drive import Drive
from game.lab.fitting.estimation import TOLERANCES, Estimate, Outcome, estimate
from game.lab.fitting.sensors import Sensor, sensors_of
from game.lab.free import Free, check_free, free_setting, vehicle_setting
from game.lab.setup import SENSOR, Setup
from game.lab.tables import JSON_VERSION, aligned, printable, shown
from physics.settings import SettingError, declared, suggestion

_LENGTHWISE = ("speed", "longitudinal_acceleration")  # they say nothing while the speed is held


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="+", type=Path, metavar="LOG", help="CSV files, all of one vehicle")
    options.add_free(parser, "KEY[=LOW:HIGH]", "settings to fit, named as for --set")
    options.add_output(parser, None)
    add(
        "--match",
        action="extend",
        nargs="+",
        metavar="CHANNEL",
        help="the channels to fit to (the body's motion)",
    )
    add(
        "--hold-out",
        type=float,
        default=0.0,
        metavar="SHARE",
        help="keep this share of each log, at its end, only to check the fit",
    )
    follow_command.add_shared_arguments(parser)
    options.add_workers(parser)


def run(arguments: argparse.Namespace, save: options.Save) -> int:
    if not 0 <= arguments.hold_out <= 0.9:
        raise SettingError("--hold-out: give a share from 0 to 0.9, such as 0.3.")
    options.check_output(arguments)
    workers = options.workers(arguments)
    setup, logged = follow_command.prepare(arguments, arguments.logs)
    free = [_free(text, setup, logged) for text in arguments.free]
    check_free(free)
    drives = _matching(logged, arguments.match)
    splits = [_split_time(drive, arguments.hold_out) for drive in drives]

    with workers:
        seen = [_until(drive, split) for drive, split in zip(drives, splits, strict=True)]
        outcome = estimate(seen, setup, free, workers, _show_step)
        fitted = setup.changed({each.free.key: _rounded(each) for each in outcome.estimates})
        settings, sensors = _setting_rows(outcome.estimates), _sensor_flags(fitted)
        heading = f"Fitted to {', '.join(path.name for path in arguments.logs)}."
        lines = [printable(heading), aligned(settings, 2), *sensors]
        save(fitted.vehicle_spec(), arguments.output, "\n".join(lines))

    shown_drives = [
        whole.comparing([*drive.units, "speed"])
        for whole, drive in zip(logged, drives, strict=True)
    ]
    before, after = ([follow_command.followed(d, s) for d in shown_drives] for s in (setup, fitted))
    errors = list(map(_errors, before, after, splits))
    tables = list(map(_error_rows, after, errors))
    warnings = [*_doubts(outcome), *(each for own in after for each in own.warnings())]
    for warning in warnings:
        warn(warning)
    if arguments.json:
        print(_as_json(outcome, after, errors, warnings))
    else:
        print(aligned(settings, 2), *sensors, sep="\n")
        for drive, rows in zip(drives, tables, strict=True):
            print("", *map(printable, drive.notes), aligned(rows, 2), sep="\n")
        print(f"\nWrote {printable(str(arguments.output))}")
    if arguments.report:
        sections = [report.section("Settings", heading, settings, [*_doubts(outcome), *sensors])]
        sections += map(follow_command.report_section, after, tables)
        title = f"Skidpad fit: {arguments.output.stem}"
        follow_command.write_report(arguments.report, title, setup, sections)
    return 0


def _free(text: str, setup: Setup, drives: Sequence[Drive]) -> Free:
    key, _ = options.keyed_words(text)
    if not key.startswith(SENSOR):
        free = free_setting(text, *vehicle_setting(setup.vehicle_spec(), key))
        if free.is_whole:
            raise SettingError(
                f"--free: {key}: a whole number cannot be fitted. Try it with --set."
            )
        return free
    own, units = key.removeprefix(SENSOR), {n: u for d in drives for n, u in d.units.items()}
    channels = {name for drive in drives for name in drive.signals}
    sensors_of({own: 1}, channels)  # refuses a key that is no sensor's
    channel, _, name = own.rpartition(".")
    setting = declared(Sensor)[name]
    if name == "offset":
        setting = replace(setting, unit=units.get(channel, "rad" if "angle" in channel else ""))
    sensor = sensors_of(setup.section(SENSOR), channels)[channel]
    return free_setting(text, setting, getattr(sensor, name))


def _matching(drives: Sequence[Drive], chosen: Sequence[str] | None) -> list[Drive]:
    """Each with only the channels that are fitted to."""
    known = {name for drive in drives for name in drive.units}
    for name in chosen or ():
        if name not in known:
            raise SettingError(f"--match: no log has an output {name}.{suggestion(name, known)}")
    matching = []
    for drive in drives:
        unwanted = [*_LENGTHWISE] * ("speed" in drive.inputs)
        unwanted += ["lateral_speed"] * ("sideslip" in drive.units)  # the same measurement
        matching.append(drive.comparing(chosen or [n for n in TOLERANCES if n not in unwanted]))
        if not matching[-1].units:
            raise SettingError(
                f"{drive.name}: has nothing to fit to, such as yaw_rate. Give --column "
                "yaw_rate=HEADER, or choose other channels with --match."
            )
    return matching


def _split_time(drive: Drive, hold_out: float) -> float:
    """s, after which the fit sees nothing."""
    start, end = drive.stretches[0][0], drive.stretches[-1][1]
    return end - hold_out * (end - start) if hold_out else math.inf


def _until(drive: Drive, split: float) -> Drive:
    return replace(drive, stretches=[(a, min(b, split)) for a, b in drive.stretches if a < split])


def _show_step(trials: int, error: float) -> None:
    print(f"{trials:>4} trial cars: weighted RMS error {error:.4f}", file=sys.stderr)


def _rounded(each: Estimate) -> float:
    return min(max(float(f"{each.value:.5g}"), each.free.low), each.free.high)


def _setting_rows(estimates: Sequence[Estimate]) -> list[list[str]]:
    return [["setting", "", "start", "fitted", "uncertainty"]] + [
        [
            each.free.key,
            each.free.unit,
            f"{each.free.start:.5g}",
            f"{each.value:.5g}",
            "undetermined"
            if each.uncertainty is None
            else f"+/- {float(f'{each.uncertainty:.2g}'):g}",
        ]
        for each in estimates
    ]


def _sensor_flags(setup: Setup) -> list[str]:
    flags = " ".join(f"--set {SENSOR}{key}={value}" for key, value in setup.section(SENSOR).items())
    return [f"Sensors are no part of a vehicle. Follow their logs with: {flags}"] * bool(flags)


def _doubts(outcome: Outcome) -> list[str]:
    doubts = ["the fit had not settled at its last step. Fit again, from the file that it wrote."]
    doubts *= not outcome.has_converged
    for each in outcome.estimates:
        if each.uncertainty is None:
            doubts.append(
                f"{each.free.key}: the log does not determine it: it has too little effect, or "
                "another free setting has the same. Fix it with --set, or add a log that shows it."
            )
        if each.is_at_limit:
            doubts.append(
                f"{each.free.key}: ended at a limit, {each.value:.3g}. Widen its range, or look "
                "for the error that it makes up for."
            )
    return doubts


Errors = dict[str, dict[str, float | None]]  # RMS by channel, and by the part of the log


def _errors(before: Comparison, after: Comparison, split: float) -> Errors:
    return {
        name: {"start": before.error(name, end=split), "fitted": after.error(name, end=split)}
        | ({"held_out": after.error(name, start=split)} if split < math.inf else {})
        for name in after.pairs
    }


def _error_rows(after: Comparison, errors: Errors) -> list[list[str]]:
    parts = [part.replace("_", " ") for part in next(iter(errors.values()))]
    return [[f"RMS error in {Path(after.drive.name).name}", "", *parts]] + [
        [name, after.unit(name)[0], *map(shown, own.values())] for name, own in errors.items()
    ]


def _as_json(
    outcome: Outcome, after: Sequence[Comparison], errors: Sequence[Errors], warnings: list[str]
) -> str:
    settings = {
        each.free.key: {
            "unit": each.free.unit,
            "start": each.free.start,
            "value": _rounded(each),
            "uncertainty": each.uncertainty,
            "at_limit": each.is_at_limit,
        }
        for each in outcome.estimates
    }
    logs = [
        {
            "log": own.drive.name,
            "rms_errors": {name: {"unit": own.unit(name)[0], **each[name]} for name in each},
        }
        for own, each in zip(after, errors, strict=True)
    ]
    content = {"settings": settings, "logs": logs, "trials": outcome.trials, "warnings": warnings}
    return json.dumps({"version": JSON_VERSION, **content}, indent=2)
