"""Reads a circuit's centre line and widths from a CSV file."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from game.formats.files import warn
from game.formats.mesh import Floats
from physics import Sheet, read_sheet
from physics.numerics import Ints
from physics.settings import SettingError

Points = NDArray[np.complex128]  # x + iy
MOST_POINTS = 100_000
_COLUMNS = {  # by the heading that is documented: a pattern for the words of any that will do
    "x_m": r"x",
    "y_m": r"y",
    "w_tr_right_m": r"(w |width )?(tr )?right( width)?",
    "w_tr_left_m": r"(w |width )?(tr )?left( width)?",
}
_CURE = f"A circuit has the columns {', '.join(_COLUMNS)}, in metres."
_WIDEST, _NARROWEST = 50.0, 2.0  # m: to one side, and from edge to edge
_SAME_PLACE = 0.01  # m
_SHARPEST = np.radians(135)  # from one step to the next
_SAME_WAY = np.radians(15)
_WIDEST_GAP = 20.0, 30.0  # times the median step, and m: a closing step beyond both is a gap


def read_centre_line(path: Path) -> Floats:
    """Rows of x, y, and the widths to the right and left, in m. The first follows the last."""
    sheet = read_sheet(path, lambda cell: _column_of(cell) is not None) or read_sheet(path, None)
    if sheet is None:
        raise SettingError(f"{path}: has no rows of numbers with commas between. {_CURE}")
    columns = _find_columns(sheet)
    if len(sheet.lines) > MOST_POINTS:
        raise SettingError(f"{path}: has over {MOST_POINTS:,} points. Keep one every few metres.")
    rows = np.column_stack([sheet.numbers(each) for each in columns])
    for column, values in zip(columns, rows.T, strict=True):
        sheet.refuse(column, ~(abs(values) < 1e8), "is not a length. Mend it or delete the line")
    for column, widths in zip(columns[2:], rows.T[2:], strict=True):
        cure = f"is not a width. Give 0 to {_WIDEST:g} m"
        sheet.refuse(column, (widths < 0) | (widths > _WIDEST), cure)
    cure = f"leaves the track under {_NARROWEST:g} m wide. Give the widths in metres"
    sheet.refuse(columns[2], rows[:, 2:].sum(axis=1) < _NARROWEST, cure)

    places = rows[:, 0] + 1j * rows[:, 1]
    is_kept = abs(np.roll(places, -1) - places) > _SAME_PLACE
    if is_kept.sum() < 4:
        raise SettingError(f"{path}: has under 4 points that are apart. {_CURE}")
    steps = np.roll(places[is_kept], -1) - places[is_kept]
    lengths, lines = abs(steps), np.array(sheet.lines)[is_kept]
    if lengths[-1] > max(
        _WIDEST_GAP[0] * np.median(lengths), _WIDEST_GAP[1], 2 * lengths[:-1].max()
    ):
        raise SettingError(
            f"{path}: line {lines[-1]}: ends {lengths[-1]:,.0f} m from its start. Give a whole lap."
        )
    turns = abs(np.angle(steps / np.roll(steps, 1)))
    if turns.max() > _SHARPEST:
        raise SettingError(
            f"{path}: line {lines[turns.argmax()]}: the line doubles back here. Give the points "
            "in the order of driving, once each."
        )
    _warn_of_more_laps(path, places[is_kept], steps, rows[0, 2:].sum(), lines)
    return np.asarray(rows[is_kept])


def _warn_of_more_laps(
    path: Path, places: Points, steps: Points, width: float, lines: Ints
) -> None:
    """A step that crosses the start line the way that the first does begins another lap."""
    direction = steps[0] / abs(steps[0])
    local, ahead = (places - places[0]) / direction, steps / direction
    crosses = (local.real <= 0) & (local.real + ahead.real > 0) & (abs(local.imag) < width / 2)
    again = np.flatnonzero((crosses & (abs(np.angle(ahead)) < _SAME_WAY))[1:-1])
    if len(again):
        warn(f"{path}: line {lines[again[0] + 1]}: passes its start again. Give one lap only.")


def _column_of(heading: str) -> str | None:
    words = " ".join(re.findall(r"[a-z0-9]+", heading.lower())).removesuffix(" m")
    return next((name for name, each in _COLUMNS.items() if re.fullmatch(each, words)), None)


def _find_columns(sheet: Sheet) -> list[int]:
    """By their headings; in a file that has none, by their order."""
    names = [_column_of(each) for each in sheet.headings]
    if not any(names) and len(names) == len(_COLUMNS):
        if title := next(filter(str.strip, reversed(sheet.titles)), ""):
            raise SettingError(
                f"{sheet.path}: {title!r:.60} is neither headings nor 4 numbers. Mend it, or put "
                f"the line {','.join(_COLUMNS)} above the numbers."
            )
        return list(range(len(names)))
    for name in _COLUMNS:
        if names.count(name) != 1:
            count = "more than one column" if name in names else "no column"
            raise SettingError(f"{sheet.path}: has {count} {name}. {_CURE}")
    columns = [names.index(name) for name in _COLUMNS]
    for unit in (sheet.units[each].strip("[]() ") for each in columns):
        if not re.fullmatch(r"-?|m|met(re|er)s?", unit.lower()):
            raise SettingError(f"{sheet.path}: a column is in {unit!r:.20}. {_CURE}")
    return columns
