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
_FACTOR = re.compile(r"([A-Za-z_µμ%]+)(?:(?:\^|\*\*)?([1-4])|(?:\^|\*\*)(-[1-4]))?")
_SEPARATOR = re.compile(r"(?<![*^])(?:[ .-]|\*(?!\*))+")
_TYPOGRAPHY = str.maketrans(
    {"²": "2", "³": "3", "·": " ", "⋅": " ", "\u2212": "-", "°": "deg", "º": "deg", '"': "in"}
)
# How data sheets write units, where pint reads them as something else or not at all.
_SPELLINGS = {
    **dict.fromkeys(("Nm", "NM"), "N m"),
    **{"kNm": "kN m", "daNm": "daN m", "Nmm": "N mm", "Ns": "N s", "kgm": "kg m"},
    **dict.fromkeys(("lbft", "ftlb", "ftlbs"), "lbf ft"),
    **dict.fromkeys(("kmh", "kmph"), "kph"),
    **dict.fromkeys(("PS", "CV"), "metric_horsepower"),
    **{name.upper(): name for name in ("psi", "rpm", "mph", "kg", "hp", "bar", "lb", "lbs")},
    **{"bhp": "hp", "kpa": "kPa", "kw": "kW", "Kg": "kg", "%": "percent", "turns": "turn"},
    **{"C": "degC", "F": "degF", "kWh": "kW h"},
}
_WEIGHTS = {"lb": "lbf", "lbs": "lbf", "kg": "kgf"}  # as in a spring of 228 lb/in
_EXAMPLES = {
    **{"m": "120 mm", "kg": "2513 lb", "N": "900 lbf", "N/m": "228 lbf/in", "kPa": "34 psi"},
    **{"N m": "151 lbf*ft", "N s/m": "12 lbf*s/in", "N m/deg": "400 lbf*ft/deg", "kW": "181 hp"},
    **dict.fromkeys(("m/s", "km/h"), "60 mph"),
    **{"deg": "0.1 rad", "degC": "70 degF", "m2": "20 ft^2", "s": "250 ms", "": "52 %"},
}


def has_unit(text: str) -> bool:
    """Whether it starts as a number does, and has more than a number in it."""
    return bool(re.match(r"\s*[-+\u2212]?\.?\d.*[^\d\s.,eE+-]", text[:_LONGEST]))


def convert(text: str, unit: str) -> float:
    """The number in a text such as "34 psi", in another unit. Raises `SettingError`."""
    parts = _parts(text)
    if parts is None:
        raise SettingError("write a number, with a decimal point and no commas, and then its unit")
    number, given = parts
    if given == ":1" and not unit:
        return number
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
    registry, target = _registry(), _unit(_powers(wanted, {"g": "gravity"}))
    is_acceleration = registry.get_dimensionality(target) == {"[length]": 1, "[time]": -2}
    readings = [_powers(given, {"g": "gravity"} if is_acceleration else {})]
    if len(readings[0]) > 1:
        readings.append(_powers(given, _WEIGHTS))
    for source in map(_unit, readings):
        if _root(source) == _root(target):
            zero, one = (registry.Quantity(x, source).to(target).magnitude for x in (0.0, 1.0))
            offset = 0.0 if wanted == "K" else zero
            return lambda value: value * (one - zero) + offset
    raise SettingError(f"{given} does not convert to {wanted or 'a plain number'}")


def _parts(text: str) -> tuple[float, str] | None:
    plain = " ".join(text[: 2 * _LONGEST].replace("\u2212", "-").split())
    match = _QUANTITY.fullmatch(plain) if len(text) <= _LONGEST else None
    if not match or re.fullmatch(_NUMBER, plain):  # the "e3" of "1e3" is no unit
        return None
    return float(match[1]), match[2]


def _powers(text: str, meanings: dict[str, str]) -> list[tuple[str, int]]:
    """Each name and its power. A product binds before a slash, so "W/m2 K" is "W/(m2 K)"."""
    plain = text.translate(_TYPOGRAPHY).replace("deg ", "deg", text.count("° "))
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
            *first, last = _SPELLINGS.get(factor[1], factor[1]).split()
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
