"""Reads a Magic Formula property file, in the .tir format of PAC2002, MF 5.2 and MF 6.1."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from game.formats.files import warn
from physics.settings import MAX_TEXT_BYTES, SettingError, decoded, read_bytes, suggestion

_FITS = {5: "MF 5.2", 6: "MF 5.2", 21: "MF 5.2", 51: "MF 5.2", 52: "MF 5.2"}
_FITS |= {61: "MF 6.1", 62: "MF 6.1"}  # 6.2 has the pure-slip equations of 6.1
_UNITS: dict[str, dict[str, float]] = {
    "LENGTH": {"meter": 1, "metre": 1, "m": 1, "millimeter": 1e-3, "mm": 1e-3, "inch": 0.0254},
    "FORCE": {"newton": 1, "n": 1, "knewton": 1e3, "kilo_newton": 1e3, "kn": 1e3},
    "ANGLE": {"radian": 1, "rad": 1},
}
# The powers of length and force in each value that has a unit.
_DIMENSIONS = {
    **dict.fromkeys(("UNLOADED_RADIUS", "WIDTH", "RIM_RADIUS"), (1, 0)),
    **{"FNOMIN": (0, 1), "VERTICAL_STIFFNESS": (-1, 1)},
}
_NEEDED = ["FNOMIN", "UNLOADED_RADIUS", "PCX1", "PDX1", "PKX1", "PCY1", "PDY1", "PKY1", "PKY2"]
_USED = re.compile(
    r"P[CDEKHVP][XY]\d|L(FZO|(C|MU|E|K|H|V)[XY])|(INFL|NOM)PRES|FITTYP|(KPU|ALP)M(IN|AX)|"
    + "|".join(_DIMENSIONS)
)
_SECTIONS = re.compile(r"MODEL|DIMENSION|VERTICAL|OPERATING_CONDITIONS|\w+_RANGE|\w+_COEFFICIENTS")


@dataclass(frozen=True)
class TyreProperties:
    path: Path
    model: str
    values: dict[str, float]  # in SI units, by upper-case name
    is_right: bool = False  # measured as a right tyre, not a left

    def __getitem__(self, name: str) -> float:
        """One that is left out has no effect: a scale factor is 1, and a coefficient 0."""
        return self.values.get(name, 1.0 if name.startswith("L") else 0.0)


def read_tir(path: Path) -> TyreProperties:
    """Raises `SettingError` with every problem."""
    problems: list[str] = []
    values: dict[str, float] = {}
    texts: dict[str, str] = {}
    others: list[str] = []
    for number, section, key, text in _entries(path):
        if section == "UNITS" or key == "TYRESIDE":
            texts[key] = text.strip("'\" ").lower()
        elif not (_USED.fullmatch(key) and _SECTIONS.fullmatch(section)):
            others.append(key)
        elif not text:
            warn(f"{path}: {key}: has no value on line {number}, and is taken as not given.")
        else:
            value = _number(text)
            if not math.isfinite(value):
                problems.append(f"{key}: {text!r} on line {number} is not a number. Write as 1.25.")
            elif values.get(key, value) != value:
                problems.append(f"{key}: given again on line {number}, differently. Keep one.")
            values[key] = value
    if not values:
        raise SettingError(f"{path}: not a Magic Formula .tir file: it has no coefficients.")

    factors = dict.fromkeys(_UNITS, 1.0)
    for kind, known in _UNITS.items():
        name = texts.get(kind, next(iter(known))).removesuffix("s")
        factors[kind] = known.get(name, 1.0)
        if name not in known:
            problems.append(f"{kind}: {texts[kind]!r} is not read. Convert to {', '.join(known)}.")
    for key in values.keys() & _DIMENSIONS:
        length, force = _DIMENSIONS[key]
        values[key] *= factors["LENGTH"] ** length * factors["FORCE"] ** force
    for key in _NEEDED:
        if not values.get(key):
            near = suggestion(key, [each.lower() for each in others if len(each) > 4])
            hint = f" Is {near.split(chr(39))[1].upper()} meant to be it?" if near else ""
            problems.append(f"{key}: missing or zero. Give a whole file, with both slips.{hint}")
    problems += [
        f"{key}: is {values[key]:g}. Give a number above zero."
        for key in ("FNOMIN", "UNLOADED_RADIUS", "LFZO")
        if values.get(key, 1) < 0 or (key == "LFZO" and values.get(key) == 0)
    ]
    model = "PAC2002"
    if "FITTYP" in values and math.isfinite(values["FITTYP"]):
        model = next((name for fit, name in _FITS.items() if fit == values["FITTYP"]), "")
        if not model:
            problems.append(f"FITTYP: {values['FITTYP']:g} is not read. Export as 6 or 61.")
    elif "PKY4" in values or "NOMPRES" in values:
        model = "MF 6.1"
    if problems:
        raise SettingError("\n".join(f"{path}: {problem}" for problem in problems))
    return TyreProperties(path, model, values, texts.get("TYRESIDE") == "right")


def _entries(path: Path) -> list[tuple[int, str, str, str]]:
    """Line number, section, key and value. Comments and the rows of tables are left out."""
    text = decoded(read_bytes(path, MAX_TEXT_BYTES), "replace")
    entries, section = [], ""
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line = re.split(r"[$!]", whole, maxsplit=1)[0].strip()
        key, equals, value = line.partition("=")
        if line.startswith("["):
            section = line.strip("[] \t").upper()
        elif equals:
            entries.append((number, section, key.strip().upper(), value.strip()))
        elif line and _USED.fullmatch(line.split()[0].upper()) and _SECTIONS.fullmatch(section):
            raise SettingError(f"{path}: line {number}: has no '='. Write it as KEY = value.")
    return entries


def _number(text: str) -> float:
    try:
        return float(text.upper().replace("D", "E"))  # Fortran writes 1.0D-3
    except ValueError:
        return math.nan
