"""`skidpad follow`, and the options that `skidpad fit` shares with it."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from game.formats.files import warn
from game.formats.log import Columns, Signal
from game.lab import options, report
from game.lab.compiling import compile_with_progress
from game.lab.fitting.comparison import Comparison, compare
from game.lab.fitting.drive import Drive, read_drive
from game.lab.fitting.estimation import rig_of, sensor_values
from game.lab.fitting.follower import Following, Leg
from game.lab.fitting.sensors import sensors_of
from game.lab.setup import SENSOR, TEST, TRAILER, Setup
from game.lab.tables import JSON_VERSION, aligned, printable, shown
from physics.settings import SettingError, normal_name, write_atomically

Follow = Callable[[Sequence[Following]], list[list[dict[str, Signal]]]]
_MOST_PLOTTED = 24  # channels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a CSV file")
    add_shared_arguments(parser)
    parser.add_argument("--watch", action="store_true", help="show the drive in the game")


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev, add = False, parser.add_argument
    add("--vehicle", default="sedan", help="a shipped name or a file (%(default)s)")
    add("--material", default="asphalt", help="of the ground (%(default)s)")
    options.add_set(parser, "sensor.CHANNEL.offset, .delay or .gain")
    for flag, form, summary in (
        ("--column", "CHANNEL=HEADER", "where a channel is; with no HEADER, it is left out"),
        ("--unit", "CHANNEL=UNIT", "such as speed=km/h; by default the heading's, or else SI"),
    ):
        add(flag, action="extend", nargs="+", default=[], metavar=form, help=summary)
    add("--by-speed", action="store_true", help="follow the log's speed, even if it has pedals")
    add("--json", action="store_true", help="print JSON, not a table")
    add("--report", type=Path, metavar="FILE", help="write an HTML page with overlaid plots")


def prepare(arguments: argparse.Namespace, paths: Sequence[Path]) -> tuple[Setup, list[Drive]]:
    options.check_destination(arguments.report, "a page", ".html", ".htm")
    setup = Setup(arguments.vehicle, arguments.material, changes=options.changes(arguments))
    for key in setup.changes:
        if key.startswith((TEST, TRAILER)):
            raise SettingError(f"--set: {key}: a log is followed with no manoeuvre or trailer.")
    rig = rig_of(setup)
    if len(set(rig.materials)) > 1:
        raise SettingError("--material: a log is followed on one material. Give one.")
    columns = Columns(
        _by_channel("--column", arguments.column), _by_channel("--unit", arguments.unit)
    )
    compile_with_progress()
    drives = [read_drive(path, rig.vehicle, columns, arguments.by_speed) for path in paths]
    sensors_of(setup.section(SENSOR), {name for drive in drives for name in drive.signals})
    return setup, drives


def _by_channel(flag: str, texts: Sequence[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise SettingError(f"{flag}: '{text}' is not allowed. Write a channel, =, and a value.")
    pairs = (text.split("=", 1) for text in texts)
    return {normal_name(name.strip()): value.strip() for name, value in pairs}


def _unseen(runs: Sequence[Following]) -> list[list[dict[str, Signal]]]:
    return [each.run() for each in runs]


def followed(drive: Drive, setup: Setup, follow: Follow = _unseen) -> Comparison:
    """Open loop from the log's first state, and reset only after a gap."""
    rig, sensors = rig_of(setup), drive.sensors(sensor_values(setup, drive))
    legs = [Leg(start, start, end) for start, end in drive.stretches]
    outcomes = follow([drive.following(rig, sensors, [leg]) for leg in legs])
    return compare(drive, sensors, legs, [channels for (channels,) in outcomes])


def report_section(comparison: Comparison, rows: Sequence[Sequence[str]]) -> str:
    drive, names = comparison.drive, list(comparison.pairs)[:_MOST_PLOTTED]
    plots = [plot for name in names for plot in comparison.plots(name)]
    return report.section(drive.name, " ".join(drive.notes), rows, comparison.warnings(), plots)


def write_report(path: Path, title: str, setup: Setup, sections: Sequence[str]) -> None:
    conditions = [f"material {setup.material}", *(f"{k} = {v}" for k, v in setup.changes.items())]
    write_atomically(path, report.page(title, conditions, sections).encode(errors="replace"))


def run(arguments: argparse.Namespace, watch: Follow) -> int:
    setup, (drive,) = prepare(arguments, [arguments.log])
    comparison = followed(drive, setup, watch if arguments.watch else _unseen)
    for warning in comparison.warnings():
        warn(warning)
    figures = {
        name: (comparison.unit(name)[0], comparison.error(name), comparison.size(name))
        for name in comparison.pairs
    }
    rows = [["channel", "", "RMS error", "RMS of log"]]
    rows += [[name, unit, *map(shown, sizes)] for name, (unit, *sizes) in figures.items()]
    if arguments.json:
        keys = "unit", "rms_error", "rms"
        channels = {name: dict(zip(keys, each, strict=True)) for name, each in figures.items()}
        head = {"version": JSON_VERSION, "log": drive.name, "inputs": drive.inputs}
        print(
            json.dumps(head | {"channels": channels, "warnings": comparison.warnings()}, indent=2)
        )
    else:
        print(*map(printable, drive.notes), aligned(rows, 2), sep="\n")
    if arguments.report:
        title = f"Skidpad follows a log: {setup.vehicle_spec().name}"
        write_report(arguments.report, title, setup, [report_section(comparison, rows)])
    return 0
