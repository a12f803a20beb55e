"""Telemetry as CSV: a line with the format's version, one of `name [unit]`, then numbers."""

import re
from collections.abc import Mapping
from pathlib import Path

from physics.numerics import Floats
from physics.recording.sheet import Sheet, read_sheet
from physics.settings import SettingError, check_version

FORMAT_VERSION = 2
_FIRST_LINE = "# skidpad telemetry, version "
_VERSION = re.compile(r"skidpad telemetry\W+version (\d{1,9})\b")  # a spreadsheet adds marks
_HEADING = re.compile(r"([a-z][\w.-]*)\s*(?:\[(.*)\])?", re.IGNORECASE)


class TelemetryWriter:
    """Appends whole lines, so that a file is readable however its writing ends."""

    def __init__(self, path: Path, units: Mapping[str, str]) -> None:
        try:
            self._file = path.open("x", encoding="utf-8", newline="")
        except FileExistsError:
            raise SettingError(f"{path}: already exists. Give another name.") from None
        except OSError as error:
            raise SettingError(f"{path}: cannot be written: {error.strerror}.") from None
        self._line = ",".join(["%.10g"] * len(units)) + "\n"
        names = ",".join(f"{name} [{unit}]" if unit else name for name, unit in units.items())
        self._append(f"{_FIRST_LINE}{FORMAT_VERSION}\n{names}\n")

    def write(self, rows: Floats) -> None:
        self._append("".join(self._line % tuple(row) for row in rows.tolist()))

    def close(self) -> None:
        self._file.close()

    def _append(self, text: str) -> None:
        self._file.write(text)
        self._file.flush()


def read_telemetry(path: str | Path) -> tuple[dict[str, Floats], dict[str, str]]:
    """The channels and their units, as the present version means them.

    The file may have been saved again by a spreadsheet. A last line that was cut short is left out.
    """
    path = Path(path)
    sheet = read_sheet(path, lambda heading: bool(_HEADING.fullmatch(heading)))
    if sheet is None or telemetry_version(sheet) is None:
        raise SettingError(f"{path}: not a telemetry file, which starts '{_FIRST_LINE}N'.")
    is_short = sheet.cells.iloc[:, : len(sheet.headings)].isna().any(axis=1)
    if is_short.any():
        raise SettingError(
            f"{path}: line {is_short.idxmax()}: must be {len(sheet.headings)} numbers. "
            "Mend it or delete it."
        )
    channels, units = {}, {}
    for column, heading in enumerate(sheet.headings):
        named = _HEADING.fullmatch(heading)
        name, unit = named.groups("") if named else (heading, "")
        channels[name] = sheet.numbers(column) * telemetry_sign(sheet, name)
        units[name] = unit or sheet.units[column].strip("[]()")
    return channels, units


def telemetry_version(sheet: Sheet) -> int | None:
    """None for a file that is not Skidpad's telemetry."""
    stated = _VERSION.search("\n".join(sheet.titles))
    return (
        check_version({"version": int(stated[1])}, sheet.path, FORMAT_VERSION) if stated else None
    )


def telemetry_sign(sheet: Sheet, channel: str) -> float:
    """Version 1's inclination had the opposite sign to ISO 8855's."""
    return -1.0 if telemetry_version(sheet) == 1 and channel.endswith(".inclination") else 1.0
