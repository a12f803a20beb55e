"""Reads a Magic Formula property file: PAC2002, MF 5.2, 6.1 or 6.2."""

import functools
import math
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from physics.ground.presets import PresetWarning
from physics.settings import MAX_TEXT_BYTES, Problems, SettingError, decoded, nearest, read_bytes
from physics.tyre.tir.coefficients import FILE_NAMES, SCALE_FACTORS, Coefficients

_FITS = dict.fromkeys((5, 6, 21, 51, 52), "MF 5.2") | {61: "MF 6.1", 62: "MF 6.2"}
_UNITS: dict[str, dict[str, float]] = {
    "LENGTH": {
        **dict.fromkeys(("meter", "metre", "m"), 1.0),
        **dict.fromkeys(("millimeter", "millimetre", "mm"), 1e-3),
        **{"centimeter": 0.01, "cm": 0.01, "inch": 0.0254, "foot": 0.3048},
    },
    "FORCE": {
        **{"newton": 1.0, "n": 1.0, "knewton": 1e3, "kilo_newton": 1e3, "kn": 1e3},
        **dict.fromkeys(("pound_force", "lbf"), 4.4482216152605),
    },
    "TIME": {"second": 1.0, "sec": 1.0, "s": 1.0, "millisecond": 1e-3, "ms": 1e-3},
    "PRESSURE": {"pascal": 1.0, "pa": 1.0, "kpascal": 1e3, "kpa": 1e3, "bar": 1e5, "psi": 6894.757},
    "ANGLE": {"radian": 1.0, "rad": 1.0},
}
_PRESSURES = ("INFLPRES", "NOMPRES", "PRESMIN", "PRESMAX")
# The powers of the file's units in each value that has one.
_DIMENSIONS: dict[str, dict[str, int]] = {
    **{key: {"LENGTH": 1} for key in ("UNLOADED_RADIUS", "WIDTH", "RIM_RADIUS")},
    **{key: {"FORCE": 1} for key in ("FNOMIN", "FZMIN", "FZMAX")},
    **{
        f"{way}_STIFFNESS": {"FORCE": 1, "LENGTH": -1}
        for way in ("VERTICAL", "LONGITUDINAL", "LATERAL")
    },
    **{key: {"LENGTH": 1, "TIME": -1} for key in ("LONGVL", "VXLOW")},
    **{key: {"PRESSURE": 1} for key in _PRESSURES},
    "VERTICAL_DAMPING": {"FORCE": 1, "TIME": 1, "LENGTH": -1},
}
_PAC2002_NAMES = {
    "IP": "INFLPRES",
    "IP_NOM": "NOMPRES",
    "QREO": "Q_RE0",
    "QV1": "Q_V1",
    "QPFZ1": "PFZ1",
}
_RANGES = ("FZ", "KPU", "ALP", "CAM", "PRES")
_USED = {
    *(name.upper() for name in FILE_NAMES),
    *(name + end for name in _RANGES for end in ("MIN", "MAX")),
    *_DIMENSIONS,
    *("FITTYP", "USE_MODE", "LKYG"),
}
_SECTIONS = re.compile(r"MODEL|DIMENSION|VERTICAL|STRUCTURAL|\w+_(CONDITIONS|RANGE|COEFFICIENTS)")
_KEY = re.compile(r"L[A-Z]+\d?|[PQRS]\w+\d|MBELT")  # scale factors, and numbered coefficients
_NEEDED = ("FNOMIN", "UNLOADED_RADIUS", "PCX1", "PDX1", "PKX1", "PCY1", "PDY1", "PKY1", "PKY2")
_POSITIVE = (
    "FNOMIN",
    "UNLOADED_RADIUS",
    "PKX1",
    "PCX1",
    "PCY1",
    "LFZO",
    "LCZ",
    "LCX",
    "LCY",
    "LMUX",
    "LMUY",
    "LKX",
    "LKY",
)
_NOT_NEGATIVE = ("LSGKP", "LSGAL", "LMUV", *_DIMENSIONS.keys() - {*_POSITIVE, "FZMIN"})
# What makes a tyre pull to one side, which TYRESIDE = 'SYMMETRIC' leaves out.
_ASYMMETRIC = (
    "RHX1 QSX1 PEY3 PHY1 PHY2 PVY1 PVY2 RBY3 RVY1 RVY2 QBZ4 QDZ3 QDZ6 QDZ7 QEZ4 QHZ1 QHZ2 SSZ1"
)
_WIDEST_ANGLE = 1.55  # rad; the tangent has no limit beyond


@dataclass(frozen=True, eq=False)
class TyreFile:
    path: Path
    model: str
    values: Mapping[str, float]  # in SI units, by upper-case name
    is_right: bool  # measured as a right tyre, not a left
    remarks: tuple[str, ...]  # what a user is warned of

    def __getitem__(self, name: str) -> float:
        """One that is left out has no effect: a scale factor is 1, and a coefficient 0."""
        return self.values.get(name, float(name.lower() in SCALE_FACTORS))

    @property
    def nominal_load(self) -> float:
        """N"""
        return self["FNOMIN"] * self["LFZO"]

    def limits(self, name: str, widest: float) -> tuple[float, float]:
        """A valid range such as "KPU", no wider than that either way. An empty one is not given."""
        low, high = self.values.get(f"{name}MIN", -widest), self.values.get(f"{name}MAX", widest)
        return (max(low, -widest), min(high, widest)) if low < high else (-widest, widest)

    @functools.cached_property
    def coefficients(self) -> Coefficients:
        is_mf6 = self.model.startswith("MF 6")
        values = {name: self[name.upper()] for name in FILE_NAMES}
        values["fzmin"], values["fzmax"] = self.limits("FZ", 1e9)
        values["kpumin"], values["kpumax"] = self.limits("KPU", 1e9)
        values["presmin"], values["presmax"] = self.limits("PRES", 1e9)
        for name, usual in (("longvl", 16.7), ("vxlow", 1.0), ("q_re0", 1.0), ("pky4", 2.0)):
            values[name] = values[name] or usual
        values["qsy7"] = self.values.get("QSY7", 1.0)
        if is_mf6:
            values |= dict.fromkeys(("lgax", "lgay", "lgaz"), 1.0)
        alpmin, alpmax = self.limits("ALP", _WIDEST_ANGLE)
        cammin, cammax = self.limits("CAM", _WIDEST_ANGLE)
        return Coefficients(
            **values,
            tan_alpmin=math.tan(alpmin),
            tan_alpmax=math.tan(alpmax),
            sin_cammin=math.sin(cammin),
            sin_cammax=math.sin(cammax),
            alpha_sign=-math.copysign(1.0, self["PKY1"] * self["PKY2"]),
            is_mf6=is_mf6,
            has_combined_slip=_has_combined_slip(self.values),
            has_rolling_resistance=any(self[f"QSY{number}"] for number in range(1, 7)),
        )


def read_tir(path: Path) -> TyreFile:
    """Raises `SettingError` with every problem."""
    tyre = _parsed(path, read_bytes(path, MAX_TEXT_BYTES))
    for remark in tyre.remarks:
        warnings.warn(f"{path}: {remark}", PresetWarning, stacklevel=2)
    return tyre


@functools.lru_cache(maxsize=16)  # each change of a setting reads every wheel's file again
def _parsed(path: Path, content: bytes) -> TyreFile:
    values: dict[str, float] = {}
    texts: dict[str, str] = {}
    others, remarks = [], []
    with Problems() as problems:

        def refuse(problem: str) -> None:
            problems.add(f"{path}: {problem}")

        for number, section, key, text in _entries(path, content):
            if section == "UNITS" or key == "TYRESIDE":
                texts[key] = text.strip("'\" ").lower()
            elif not (key in _USED and _SECTIONS.fullmatch(section)):
                others.append(key.lower())
                is_among_coefficients = section.endswith("_COEFFICIENTS")
                if is_among_coefficients and not _KEY.fullmatch(key):
                    remarks.append(f"{key!r:.60}: on line {number} is not a coefficient's name.")
                elif key in _USED and _KEY.fullmatch(key):
                    remarks.append(f"{key}: on line {number} is not read, outside its section.")
                elif is_among_coefficients and key[0] == "L" and _number(text) not in (0, 1):
                    remarks.append(f"{key}: on line {number} is not a scale factor that is used.")
            elif not text:
                remarks.append(f"{key}: has no value on line {number}, and is taken as not given.")
            else:
                value = _number(text)
                if not math.isfinite(value):
                    refuse(f"{key}: {text!r:.60} on line {number} is not a number. Write as 1.25.")
                elif values.get(key, value) != value:
                    refuse(f"{key}: given again on line {number}, differently. Keep one.")
                values[key] = value
        if not values:
            raise SettingError(f"{path}: not a Magic Formula .tir file: it has no coefficients.")
        for problem in (*_convert_units(values, texts), *_check(values, texts, others)):
            refuse(problem)
    side = texts.get("TYRESIDE")
    if side == "symmetric":
        values |= dict.fromkeys(_ASYMMETRIC.split(), 0.0)
    for name in ("KPU", "ALP"):
        low, high = values.get(f"{name}MIN", -math.inf), values.get(f"{name}MAX", math.inf)
        if low < high and not low < 0 < high:  # such as a truck's tyre, measured only in braking
            values[f"{name}MIN"], values[f"{name}MAX"] = -max(-low, high), max(-low, high)
            remarks.append(f"{name}MIN, {name}MAX: cover one direction, and are used for both.")
    if values.get("QSY1", 0.0) < 0:
        remarks.append("QSY1: is negative, which gives no rolling resistance. Change its sign.")
    if "LKYG" in values:  # PAC2002's name
        values.setdefault("LKYC", values["LKYG"])
    if "QDZ1" not in values:
        remarks.append("QDZ1: not given, so it has no pneumatic trail. Is the file whole?")
    if not _has_combined_slip(values):
        remarks.append(
            "RBX1, RCX1, RBY1, RCY1: not all given, so combined slip is by the friction ellipse."
        )
    is_mf6 = "PKY4" in values or "PKY6" in values
    model = (
        _FITS[int(values["FITTYP"])] if "FITTYP" in values else "MF 6.1" if is_mf6 else "PAC2002"
    )
    is_right = (side == "right") != (values.get("USE_MODE", 0.0) < 0)  # a negative mode mirrors
    return TyreFile(path, model, values, is_right, tuple(remarks))


def _has_combined_slip(values: Mapping[str, float]) -> bool:
    return all(values.get(key) for key in ("RBX1", "RCX1", "RBY1", "RCY1"))


def _convert_units(values: dict[str, float], texts: Mapping[str, str]) -> list[str]:
    """Makes the values SI, and returns the problems."""
    factors, problems = {}, []
    for kind, known in _UNITS.items():
        name = texts.get(kind) or next(iter(known))
        factors[kind] = known.get(name) or known.get(name.removesuffix("s"), 0.0)
        if not factors[kind]:
            factors[kind] = 1.0
            problems.append(f"{kind}: {name!r:.60} is not read. Convert to {', '.join(known)}.")
    # Files in millimetres give pressures either in pascals or in their own force over area.
    own = factors["FORCE"] / factors["LENGTH"] ** 2
    if "PRESSURE" not in texts and max(values.get(key, 0.0) for key in _PRESSURES) * own < 1e7:
        factors["PRESSURE"] = own
    for key in values.keys() & _DIMENSIONS:
        values[key] *= math.prod(factors[kind] ** power for kind, power in _DIMENSIONS[key].items())
    return problems


def _check(values: Mapping[str, float], texts: Mapping[str, str], others: list[str]) -> list[str]:
    problems = []
    for key in _NEEDED:
        if not values.get(key):
            near = nearest(key, [each for each in others if len(each) > 4])
            hint = f" Is {near.upper()} meant to be it?" if near else ""
            problems.append(f"{key}: missing or zero. Give a whole file, with both slips.{hint}")
    for key, value in values.items():
        is_zero = value == 0 and key in _POSITIVE and key not in _NEEDED
        if is_zero or (value < 0 and key in (*_POSITIVE, *_NOT_NEGATIVE)):
            problems.append(f"{key}: is {value:g}. Give a number above zero.")
    for name in _RANGES:
        if values.get(f"{name}MIN", -math.inf) > values.get(f"{name}MAX", math.inf):
            problems.append(f"{name}MIN: is above {name}MAX. Swap them.")
    if math.isfinite(fit := values.get("FITTYP", 6)) and fit not in _FITS:
        problems.append(f"FITTYP: {fit:g} is not read. Export as 6, 61 or 62.")
    if texts.get("TYRESIDE") not in (None, "", "left", "right", "symmetric", "unknown"):
        problems.append(f"TYRESIDE: {texts['TYRESIDE']!r:.60} is not read. Give 'LEFT' or 'RIGHT'.")
    return problems


def _entries(path: Path, content: bytes) -> list[tuple[int, str, str, str]]:
    """Line number, section, key and value. Comments and the rows of tables are left out."""
    entries, section = [], ""
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", decoded(content, "replace")), start=1):
        line = re.split(r"[$!]", whole, maxsplit=1)[0].strip()
        key, equals, value = line.partition("=")
        key = key.strip().upper()
        if line.startswith("["):
            section = line.strip("[] \t").upper().replace(" ", "_")
        elif equals:
            entries.append((number, section, _PAC2002_NAMES.get(key, key), value.strip()))
        elif re.split(r"[\s:]", key)[0] in _USED and _SECTIONS.fullmatch(section):
            raise SettingError(f"{path}: line {number}: has no '='. Write it as KEY = value.")
    return entries


def _number(text: str) -> float:
    try:
        return float(text.upper().replace("D", "E"))  # Fortran writes 1.0D-3
    except ValueError:
        return math.nan
