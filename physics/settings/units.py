"""Numbers written as text with a unit, such as "228 lbf/in".

Pint knows the units. It is given only single names to look up, because its own parser evaluates
arithmetic, and "9**9**9 m" would never finish.
"""

import functools
import re
from collections.abc import Callable
from typing import Any

from physics.settings.errors import SettingError

_LONGEST = 80  # characters
_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_QUANTITY = re.compile(rf"({_NUMBER}) *([^\d .,+-].*|1/.+)", re.ASCII)
_RATIO = re.compile(rf"({_NUMBER}) ?(?::|to) ?1", re.ASCII)
_DEGREES_AND_MINUTES = re.compile(r"([+-]?)(\d+) ?[°º] ?(\d+\.?\d*) ?['\u2032]", re.ASCII)
_AREA = re.compile(r"\bsq\.? ?(ft|in|m)\b")
_FACTOR = re.compile(r"([A-Za-z_µμ%]+)(?:(?:\^|\*\*)?([1-4])|(?:\^|\*\*)(-[1-4]))?")
_SEPARATOR = re.compile(r"(?<![*^])(?:[ .-]|\*(?!\*))+")
_TYPOGRAPHY = str.maketrans(
    {"²": "2", "³": "3", "·": " ", "⋅": " ", "\u2212": "-", "°": "deg", "º": "deg", '"': "in"}
)
# How data sheets write units, in capitals or not, where pint reads them as something else or not
# at all.
_ANY_CASE = "psi rpm mph kg hp bar lb lbs lbf kgf mm cm km in ft h kPa kW N"
_SPELLINGS = {
    **{name.lower(): name for name in _ANY_CASE.split()},
    **{"nm": "N m", "knm": "kN m", "danm": "daN m", "nmm": "N mm", "kgm": "kg m", "kwh": "kW h"},
    **dict.fromkeys(("lbft", "ftlb", "ftlbs"), "lbf ft"),
    **dict.fromkeys(("pound", "pounds"), "lb"),
    **dict.fromkeys(("kmh", "kmph"), "kph"),
    **dict.fromkeys(("ps", "cv", "ch"), "metric_horsepower"),
    **{"bhp": "hp", "%": "percent", "turns": "turn", "C": "degC", "F": "degF", "Ns": "N s"},
}
_WEIGHTS = {"lb": "lbf", "lbs": "lbf", "kg": "kgf"}  # as in a spring of 228 lb/in
_PER_MINUTE = {"1/min", "/min", "min-1", "min^-1", "min⁻¹", "r/min", "rev/min", "U/min", "tr/min"}
_EXAMPLES = {
    **{"m": "120 mm", "kg": "2513 lb", "N": "900 lbf", "N/m": "228 lbf/in", "kPa": "34 psi"},
    **{"N m": "151 lbf*ft", "N s/m": "12 lbf*s/in", "N m/deg": "400 lbf*ft/deg", "kW": "181 hp"},
    **dict.fromkeys(("m/s", "km/h"), "60 mph"),
    **{"deg": "0.1 rad", "degC": "70 degF", "m2": "20 ft^2", "s": "250 ms", "": "52 %"},
    **{"rpm": "6500 r/min", "kg m2": "22 lb ft^2", "turns": "900 deg"},
}


def has_unit(text: str) -> bool:
    """Whether it starts as a number does, and has more than a number in it."""
    return bool(re.match(r"\s*[-+\u2212]?\.?\d.*[^\d\s.,eE+-]", text[:_LONGEST]))


def convert(text: str, unit: str) -> float:
    """The number in a text such as "34 psi", in another unit. Raises `SettingError`."""
    number, given = _parts(text)
    return float(f"{unit_converter(given, unit)(number):.15g}")  # less the conversion's rounding


def example(unit: str) -> str:
    """A text that a setting in this unit understands."""
    return _EXAMPLES.get(unit, f"2 {unit}")


@functools.lru_cache(maxsize=256)
def unit_converter(given: str, wanted: str) -> Callable[[Any], Any]:
    """A function from numbers or arrays in one unit to another. Raises `SettingError`.

    An angle counts as a dimension, so hertz are not taken for radians a second. "K" is wanted for
    a difference of temperature, and "degC" for a temperature.
    """
    if given == wanted:
        return lambda value: value
    if len(given) > _LONGEST:
        raise SettingError("the unit is too long")
    if given in _PER_MINUTE and wanted in ("rpm", "rad/s"):
        return unit_converter("rpm", wanted)
    registry, target = _registry(), _unit(_powers(wanted, {"g": "gravity"}))
    is_acceleration = registry.get_dimensionality(target) == {"[length]": 1, "[time]": -2}
    readings = [_powers(given, {"g": "gravity"} if is_acceleration else {})]
    readings.append(_powers(given, _WEIGHTS))
    for source in map(_unit, readings):
        if _root(source) == _root(target):
            zero, one = (registry.Quantity(x, source).to(target).magnitude for x in (0.0, 1.0))
            offset = 0.0 if wanted == "K" else zero
            return lambda value: value * (one - zero) + offset
    raise SettingError(f"{given or 'a ratio'} does not convert to {wanted or 'a plain number'}")


def _parts(text: str) -> tuple[float, str]:
    """The number and its unit. A ratio such as "3.7:1" has none."""
    plain = " ".join(text.replace("\u2212", "-").split()) if len(text) <= _LONGEST else ""
    if ratio := _RATIO.fullmatch(plain):
        return float(ratio[1]), ""
    if angle := _DEGREES_AND_MINUTES.fullmatch(plain):
        sign, degrees, minutes = angle.groups()
        return float(sign + "1") * (float(degrees) + float(minutes) / 60), "deg"
    match = _QUANTITY.fullmatch(plain)
    if not match or re.fullmatch(_NUMBER, plain):  # the "e3" of "1e3" is no unit
        raise SettingError("write a number, with a decimal point and no commas, and then its unit")
    return float(match[1]), match[2]


def _powers(text: str, meanings: dict[str, str]) -> list[tuple[str, int]]:
    """Each name and its power. A product binds before a slash, so "W/m2 K" is "W/(m2 K)"."""
    plain = text.translate(_TYPOGRAPHY).replace("deg ", "deg", text.count("° "))
    plain = _AREA.sub(r"\g<1>2", plain)
    powers: list[tuple[str, int]] = []
    has_slash = is_in_brackets = False
    for number, group in enumerate(plain.replace(" per ", "/").split("/")):
        # Within the brackets of "N/(m/s)", the slash turns the divisor over again.
        sign = -1 if number and not (is_in_brackets and has_slash) else 1
        if "(" in group:
            is_in_brackets, has_slash = True, number > 0
        is_in_brackets &= ")" not in group
        words = [word for word in _SEPARATOR.split(re.sub("[()]", " ", group)) if word]
        for word in [] if words == ["1"] and not number else words:
            factor = _FACTOR.fullmatch(word)
            if not factor:
                raise SettingError(f"{word!r} is not a unit")
            spelled = _SPELLINGS.get(factor[1]) or _SPELLINGS.get(factor[1].lower(), factor[1])
            *first, last = spelled.split()
            powers += [(meanings.get(name, name), sign) for name in first]
            powers.append((meanings.get(last, last), sign * int(factor[2] or factor[3] or 1)))
    return powers


def _unit(powers: list[tuple[str, int]]) -> Any:
    import pint

    registry = _registry()
    unit = registry.dimensionless
    for name, power in powers:
        try:
            known = registry.get_name(name)
        except pint.PintError:
            raise SettingError(f"{name!r} is not a unit") from None
        if known == "ton":
            raise SettingError("a ton has several sizes, so write tonne, short_ton or long_ton")
        if known.startswith("decibel") or known in ("neper", "octave", "decade"):
            raise SettingError(f"{name} is logarithmic")
        if known.startswith("degree_") and powers != [(name, 1)]:
            known = f"delta_{known}"
        unit *= registry.Unit(registry.UnitsContainer({known: power} if known else {}))
    return unit


def _root(unit: Any) -> Any:
    """Unlike pint's dimensions, its root units keep the radian."""
    return _registry().get_root_units(unit, check_nonmult=False)[1]


@functools.cache
def _registry() -> Any:
    import pint  # here, as it is slow to load

    return pint.UnitRegistry()
