"""Telemetry as CSV: a line with the format's version, one of `name [unit]`, then numbers."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from physics.numerics import Floats
from physics.settings import SettingError, check_version

FORMAT_VERSION = 2
_FIRST_LINE = "# skidpad telemetry, version "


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

    A last line that was cut short is left out.
    """
    path = Path(path)
    try:
        *lines, _ = path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise SettingError(f"{path}: cannot be read: {error.strerror}.") from None
    version = re.fullmatch(rf"{_FIRST_LINE}(\d{{1,9}})", lines[0]) if len(lines) > 1 else None
    if version is None:
        raise SettingError(f"{path}: not a telemetry file, which starts '{_FIRST_LINE}N'.")
    check_version({"version": int(version[1])}, path, FORMAT_VERSION)
    headings = (heading.partition(" [") for heading in lines[1].split(","))
    units = {name: unit.removesuffix("]") for name, _, unit in headings}
    rows = np.empty((len(lines) - 2, len(units)))
    for index, line in enumerate(lines[2:]):
        try:
            rows[index] = np.array(line.split(","), float).reshape(len(units))
        except ValueError:
            raise SettingError(
                f"{path}: line {index + 3}: must be {len(units)} numbers. Mend it or delete it."
            ) from None
    if int(version[1]) == 1:  # its inclination had the opposite sign to ISO 8855's
        rows[:, [name.endswith(".inclination") for name in units]] *= -1
    return dict(zip(units, rows.T, strict=True)), units
