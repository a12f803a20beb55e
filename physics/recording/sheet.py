"""Reads columns of numbers from a CSV file, as loggers and spreadsheets save one."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from physics.settings import SettingError, decoded, read_bytes

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_DELIMITERS = ";\t|,"  # the comma is last, as it also stands inside cells
_MOST_TITLES = 500  # lines
_NUMBER = re.compile(r"[-+\u2212]?[.,]?\d")
_BLANK_OR_COMMENT = re.compile(r"$|#(?!N/A|[A-Z/0]+[!?])")  # "#DIV/0!" is a spreadsheet's cell
_NO_VALUE = ("", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "-", "--")
_NUMBER_CELL = re.compile(
    r"[-+\u2212]?(\d*|\d{1,3}([., '\u00a0\u202f]\d{3})+)([.,]\d*)?([eE][-+]?\d+)?"
)
_USUAL_UNIT = re.compile(r"[\[(]?(m?s|sec|[mck]?m|ft|m/s|km/h|[km]ph|(deg|rad)(/s)?)[\])]?")
_WRAPPED_CELL = re.compile(
    rf'"(?<![^{_DELIMITERS}\n]")(?:[^"\n]|"")*+\n(?:[^"]|"")*+"(?![^{_DELIMITERS}\n])'
)
_SWITCHES = {"true": "1", "false": "0"}
# A mark between digits that cannot be a thousands separator.
_SURELY_DECIMAL = r"(?<![\d.,])0{0}\d|\d{{4}}{0}\d|\d{0}(\d\d?(?![\d.,:])|\d{{4}})"


@dataclass(frozen=True)
class Sheet:
    path: Path
    titles: list[str]  # the lines above the headings
    headings: list[str]
    units: list[str]  # from a row of them beside the headings; else empty text
    cells: "DataFrame"  # indexed by line number, with columns from 0; a blank cell is NaN
    decimal_mark: str  # empty if the file does not show which it uses

    @property
    def lines(self) -> list[int]:
        return list(self.cells.index)

    def numbers(self, column: int) -> NDArray[np.float64]:
        """NaN where a cell has no value."""
        import pandas

        if self.cells[column].dtype.kind in "fiub":
            return self.cells[column].to_numpy(float, copy=True)
        text = self.text(column).str.lower().str.replace("\u2212", "-").replace(_SWITCHES)
        if not self.decimal_mark:
            cure = "is ambiguous. Save the file with decimal points and no thousands separators"
            self.refuse(column, text.str.contains(r"\d,\d"), cure)
        mark = self.decimal_mark or "."
        groups = "[ '\u00a0\u202f" + ("." if mark == "," else ",") + "]"
        is_grouped = text.str.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({groups}\d{{3}})+([{mark}]\d*)?")
        text = text.mask(is_grouped, text.str.replace(groups, "", regex=True))
        if mark == ",":
            cure = "has a decimal point, where others have a comma. Use one of them throughout"
            self.refuse(column, text.str.contains(".", regex=False), cure)
        text = text.str.replace(mark, ".")
        is_missing = text.isin(_NO_VALUE)
        is_wrong = pandas.to_numeric(text, errors="coerce").isna() & ~is_missing
        self.refuse(column, is_wrong, "is not a number. Mend it or delete the line")
        return np.array(text.mask(is_missing, "nan").tolist(), float)

    def text(self, column: int) -> "Series[str]":
        return self.cells[column].astype(object).fillna("").astype(str).str.strip()

    def refuse(self, column: int, is_wrong: "Series[bool] | NDArray[np.bool_]", why: str) -> None:
        """Raises `SettingError` for the first of the cells that are marked, if any is."""
        if is_wrong.any():
            row = int(np.argmax(is_wrong))
            raise SettingError(
                f"{self.path}: line {self.lines[row]}: {self.headings[column]!r:.60}: "
                f"{self.text(column).iloc[row]!r:.40} {why}."
            )


def read_sheet(path: Path, is_heading: Callable[[str], bool] | None) -> Sheet | None:
    """None if no row has a cell that `is_heading` accepts. Without that, columns are numbered.

    Blank lines, comments, repeats of the headings and a last line that was cut short are left out.
    """
    import pandas  # here, as it takes half a second

    lines = _lines(decoded(read_bytes(path), "replace"))
    found = _heading_row(lines[:_MOST_TITLES], is_heading)
    if found is None:
        return None
    top, delimiter = found
    headings, first = _cells(lines[top], delimiter), top + 1
    if is_heading is None:
        headings, first = [f"column {index + 1}" for index in range(len(headings))], top
    is_cut = re.search(r"([-+,;]|\de)$", lines[-1])
    if is_cut or len(_cells(lines[-1], delimiter)) < len(headings):
        lines[-1] = ""
    rows = {
        number: line
        for number, line in enumerate(lines[first:], start=first + 1)
        if not _BLANK_OR_COMMENT.match(line.lstrip(f'" {delimiter}\t'))
        and (line != lines[top] or not is_heading)
    }
    units = _cells(next(iter(rows.values()), ""), delimiter)
    if units and _has_no_number(units):
        del rows[next(iter(rows))]
    else:
        units = _units_beside(lines, top, delimiter)

    body = "\n".join(rows.values())
    mark = _decimal_mark(body, delimiter)
    width = max([len(headings), *(line.count(delimiter) + 1 for line in rows.values())])
    try:
        cells = pandas.read_csv(
            io.StringIO(body),
            sep=delimiter,
            names=range(width),
            dtype=str if mark == "," else None,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        ).set_axis(list(rows))
    except ValueError:
        odd = next((number for number, line in rows.items() if line.count('"') % 2), top + 2)
        raise SettingError(f"{path}: line {odd}: a quote is not closed. Mend it.") from None
    is_long = cells.iloc[:, len(headings) :].notna().any(axis=1)
    if is_long.any():
        raise SettingError(
            f"{path}: line {is_long.idxmax()}: has more cells than the {len(headings)} headings. "
            "With decimal commas, separate the cells by semicolons."
        )
    units = (units + [""] * len(headings))[: len(headings)]
    return Sheet(path, lines[:top], headings, units, cells, mark)


def _lines(text: str) -> list[str]:
    """A row with line breaks in a cell is one line, and blank ones follow it to keep the count."""
    text = re.sub(r"\r*\n|\r", "\n", text)
    rows = _WRAPPED_CELL.sub(lambda cell: cell[0].replace("\n", "\r"), text).split("\n")
    return [line for row in rows for line in (row.replace("\r", " "), *[""] * row.count("\r"))]


def _has_no_number(cells: list[str]) -> bool:
    """The unit 1/min is no number, and NaN is one."""
    return not any(
        (_NUMBER.match(cell) and not cell.startswith("1/")) or cell.lower() == "nan"
        for cell in cells
    )


def _units_beside(lines: list[str], top: int, delimiter: str) -> list[str]:
    """Those in a comment below the headings, or in the row above them, where other text can be."""
    for line in (*lines[top + 1 : top + 2], *lines[top - 1 : top]):
        cells = _cells(line, delimiter)
        if len(cells) > 1 and _has_no_number(cells) and any(map(_USUAL_UNIT.fullmatch, cells)):
            return cells
    return []


def _heading_row(
    lines: list[str], is_heading: Callable[[str], bool] | None
) -> tuple[int, str] | None:
    """Its index and delimiter. A title can have a heading's word too, but has fewer names."""
    candidates = []
    for index, line in enumerate(lines):
        for delimiter in [each for each in _DELIMITERS if each in line] or ",":
            cells = _cells(line, delimiter)
            if is_heading is None and len(cells) > 1 and all(map(_NUMBER.match, cells)):
                return index, delimiter
            if is_heading and any(map(is_heading, cells)):
                names = sum(bool(cell) and not _NUMBER.match(cell) for cell in cells)
                candidates.append((names, index, delimiter))
                break
    return max(candidates, key=lambda each: each[0])[1:] if candidates else None


def _cells(line: str, delimiter: str) -> list[str]:
    """Without the blank ones at the end."""
    try:
        cells = next(csv.reader([line.lstrip("# ")], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def _decimal_mark(body: str, delimiter: str) -> str:
    """Only numbers count: a date, a note or a pair of coordinates says nothing of it."""
    if not re.search(r'"[^",\n]*\d,\d' if delimiter == "," else r"\d,\d", body):
        return "."
    comma, point = (re.compile(_SURELY_DECIMAL.format(mark)) for mark in (",", r"\."))
    has_comma = has_point = False
    for line in body.split("\n"):
        numbers = ";".join(filter(_NUMBER_CELL.fullmatch, _cells(line, delimiter)))
        if "," in numbers and comma.search(numbers):
            return ","
        has_comma |= "," in numbers
        has_point = has_point or bool(point.search(numbers))
    return "." if has_point or not has_comma else ""
