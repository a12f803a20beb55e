"""A drive's log: any CSV file with a column of time, read into channels in SI units."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.formats.files import warn
from game.formats.log_headings import channel_of, plain, readings, usual_spelling
from physics import Sheet, read_sheet, telemetry_sign
from physics.numerics import Floats
from physics.settings import SettingError, prefixed, suggestion, unit_converter

LONGEST = 6 * 3600.0  # s
_LONGEST_INTERVAL = 0.6  # s between most samples
_LONGEST_WRAP = 10.0  # s between the samples on each side of midnight, or of the hour
_ANGLES = ("rad", "deg", "\u00b0")
# A channel that is often beyond this, in SI units, is in some other unit: probably the one beside.
_PLAUSIBLE = {
    "speed": (150.0, "km/h"),
    "steer_angle": (1.4, "deg"),
    "hand_wheel_angle": (20.0, "deg"),
    "yaw_rate": (4.0, "deg/s"),
    "sideslip": (math.pi + 0.01, "deg"),
    "roll": (math.pi + 0.01, "deg"),
    "throttle": (1.1, "%"),
    "brake": (1.1, "%"),
    "steer": (1.1, "deg"),
}


class Signal(NamedTuple):
    time: Floats  # s from the log's first line, rising
    values: Floats

    def at(self, time: Floats | float) -> Floats:
        return np.asarray(np.interp(time, self.time, self.values))


@dataclass(frozen=True)
class Columns:
    """What the user says of a log's columns, by channel. An empty heading leaves a channel out."""

    headings: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Log:
    name: str
    signals: dict[str, Signal]  # each has only the samples that its column has
    sources: dict[str, str]  # the heading and unit that each was read from
    unused: list[str]  # headings


def read_log(path: Path, channels: Mapping[str, str], columns: Columns) -> Log:
    """`channels` gives the unit of each that may be read."""
    for name in [*columns.headings, *columns.units]:
        if name not in channels:
            raise SettingError(f"{name}: no such channel.{suggestion(name, channels)}")
    wanted = columns.headings.get("time")
    sheet = read_sheet(
        path, lambda each: _is_named(each, wanted) if wanted else bool(channel_of(each, ["time"]))
    )
    found = _find_columns(sheet, channels, columns) if sheet else {}
    if sheet is None or "time" not in found:
        raise SettingError(
            f"{path}: no column is headed '{wanted or 'time'}'. Save the log as CSV, with a row of "
            "headings, and name its column of time with --column time=HEADER."
        )
    time, signals = _times(sheet, *found["time"]), {}
    for name, (column, unit) in found.items():
        if name != "time":
            values = _in_si(sheet, column, unit, name, channels[name]) * telemetry_sign(sheet, name)
            is_known = np.isfinite(time) & np.isfinite(values)
            moments, firsts = np.unique(time[is_known], return_index=True)
            if len(moments) > 1:
                signals[name] = Signal(moments, values[is_known][firsts])
                _check_size(path, name, signals[name].values)
    used = {found[name][0] for name in ("time", *signals)}
    sources = {name: f"'{sheet.headings[found[name][0]]}'" for name in signals}
    return Log(
        str(path),
        signals,
        {name: f"{sources[name]} in {found[name][1] or channels[name] or '-'}" for name in signals},
        [each for column, each in enumerate(sheet.headings) if each and column not in used],
    )


def _is_named(heading: str, wanted: str) -> bool:
    return any(plain(name) == plain(wanted) for name, _ in readings(heading))


def _find_columns(
    sheet: Sheet, channels: Mapping[str, str], columns: Columns
) -> dict[str, tuple[int, str]]:
    """The index and the unit of each channel's column."""
    below = [unit.strip("[]() -") for unit in sheet.units]
    found: dict[str, list[tuple[int, str]]] = {}
    for name, wanted in columns.headings.items():
        exact = [index for index, each in enumerate(sheet.headings) if wanted and each == wanted]
        alike = [i for i, each in enumerate(sheet.headings) if wanted and _is_named(each, wanted)]
        if wanted and not alike:
            raise SettingError(
                f"{sheet.path}: no column is headed '{wanted}'. There are: "
                f"{', '.join(map(repr, sheet.headings)):.600}."
            )
        found[name] = [
            (i, below[i] or next(readings(sheet.headings[i]))[1]) for i in exact or alike
        ]
    taken = {index for each in found.values() for index, _ in each}
    for index, heading in enumerate(sheet.headings):
        if index not in taken and (named := channel_of(heading, channels)):
            name, unit = named[0], below[index] or named[1]
            if name == "steer" and columns.units.get(name, unit).lower().startswith(_ANGLES):
                name, unit = "steer_angle", columns.units.get(name, unit)
            if name not in columns.headings:
                found.setdefault(name, []).append((index, unit))
    for name, each in found.items():
        if len(each) > 1:
            first, second = (sheet.headings[index] for index, _ in each[:2])
            raise SettingError(
                f"{sheet.path}: both '{first}' and '{second}' could be {name}. Rename one, or "
                f"choose with --column {name}=HEADER."
            )
    return {
        name: (each[0][0], columns.units.get(name, each[0][1]))
        for name, each in found.items()
        if each
    }


def _in_si(sheet: Sheet, column: int, unit: str, name: str, si_unit: str) -> Floats:
    values = sheet.numbers(column)
    if unit in ("", "-", "#", si_unit):
        return values
    if "\ufffd" in unit:
        raise SettingError(
            f"{sheet.path}: {sheet.headings[column]!r:.60}: its unit is not UTF-8 text. Save the "
            f'file as "CSV UTF-8", or give --unit {name}=UNIT.'
        )
    try:
        with prefixed(f"{sheet.path}: {sheet.headings[column]!r:.60}: "):
            return np.asarray(unit_converter(usual_spelling(unit), si_unit)(values))
    except SettingError as error:
        raise SettingError(
            f"{str(error).removesuffix('.')}. Give its unit with --unit {name}=UNIT, or leave it "
            f"out with --column {name}=."
        ) from None


def _times(sheet: Sheet, column: int, unit: str) -> Floats:
    """s from the first. NaN for a line that has none."""
    is_text = sheet.cells[column].dtype.kind not in "fiu"
    is_clock = is_text and sheet.text(column).str.contains(":").any()
    time = _clock_times(sheet, column) if is_clock else _in_si(sheet, column, unit, "time", "s")
    sheet.refuse(column, np.isinf(time), "is not a time. Mend it or delete the line")
    known = time[np.isfinite(time)]
    if len(np.unique(known)) < 2:
        raise SettingError(f"{sheet.path}: has fewer than two samples. Give a longer log.")
    sheet.refuse(
        column,
        time < np.fmax.accumulate(time),
        "is earlier than a line above. Sort the lines by time, or give each run a file of its own",
    )
    steps = np.diff(known)
    if np.median(steps[steps > 0]) > _LONGEST_INTERVAL or known[-1] - known[0] > LONGEST:
        raise SettingError(
            f"{sheet.path}: lasts {known[-1] - known[0]:g} s, with {np.median(steps[steps > 0]):g} "
            f"s between samples. A log needs 2 samples a second, and lasts at most "
            f"{LONGEST / 3600:g} hours. If its times are not in seconds, give --unit time=ms."
        )
    if repeats := int((steps == 0).sum()):
        warn(
            f"{sheet.path}: {repeats} lines repeat the time of the line above, and only fill its "
            "blanks. If the times were rounded, save them with more digits."
        )
    return np.asarray(time - known[0])


def _clock_times(sheet: Sheet, column: int) -> Floats:
    """Such as 02:03.5, 14:02:03.5 or 2024-05-01 14:02:03.5."""
    import pandas

    text = sheet.text(column).str.replace(",", ".")
    period = 86400.0 if text.str.contains(":.*:").any() else 3600.0  # s, at which the clock wraps
    text = text.str.replace(r"^(\d+:\d+(\.\d*)?)$", r"00:\1", regex=True)
    if text.str.contains("-").any():
        moments = pandas.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
        spans = moments - moments.min()
    else:
        spans = pandas.to_timedelta(text, errors="coerce")
    cure = "is not a time. Give seconds, 14:02:03.5 or 2024-05-01 14:02:03.5"
    sheet.refuse(column, spans.isna() & (text != ""), cure)
    seconds = spans.dt.total_seconds()
    wraps = seconds.ffill().diff().between(-period, _LONGEST_WRAP - period).cumsum()
    return np.asarray(seconds + period * wraps, np.float64)


def _check_size(path: Path, name: str, values: Floats) -> None:
    limit, likely = _PLAUSIBLE.get(name, (math.inf, ""))
    if (size := float(np.percentile(np.abs(values), 99))) > limit:
        hand = " If it is the steering wheel's, give --column hand_wheel_angle=HEADER."
        raise SettingError(
            f"{path}: {name} reaches {size:.3g} in SI units, which cannot be. Give its unit, as "
            f"--unit {name}={likely}.{hand if name.startswith('steer') else ''}"
        )
