"""What a column's heading says: a channel's name, and a unit."""

import re
from collections.abc import Collection, Iterator

from physics.settings import normal_name

# Other usual names of channels, without spaces or underscores.
_ALIASES = {
    "t": "time",
    "timestamp": "time",
    "vx": "speed",
    "vy": "lateral_speed",
    "ax": "longitudinal_acceleration",
    "ay": "lateral_acceleration",
    "sideslipangle": "sideslip",
    "roadwheelangle": "steer_angle",
    "steeringwheelangle": "hand_wheel_angle",
}
# Units as the last words of a heading, such as `speed_kmh`.
_SUFFIXES = {
    word: unit
    for unit, words in {
        "s": "s sec",
        "ms": "ms",
        "m": "m",
        "mm": "mm",
        "rad": "rad",
        "deg": "deg \u00b0",
        "rad/s": "radps rad_s",
        "deg/s": "degps deg_s dps \u00b0_s",
        "m/s": "mps m_s",
        "km/h": "kmh kph kmph km_h",
        "mph": "mph",
        "m/s2": "mps2 m_s2 m_s\u00b2",
        "g": "g",
        "%": "pct percent %",
        "rpm": "rpm",
    }.items()
    for word in words.split()
}
_ANY_CASE = re.compile(r"\b(s|sec(ond)?s?|m|deg(rees?)?|rad(ians?)?)(?![a-z])", re.IGNORECASE)


def plain(name: str) -> str:
    """For comparing names, whatever their case and spacing."""
    return re.sub(r"[\s_-]+", "", normal_name(name))


def usual_spelling(unit: str) -> str:
    """Loggers write `G`, `Deg/S` or `dps`, and a channel is never in gauss or siemens."""
    return _SUFFIXES.get(unit.lower()) or _ANY_CASE.sub(lambda word: word[0].lower(), unit)


def readings(heading: str) -> Iterator[tuple[str, str]]:
    """Each way to split it into a name and a unit. The last has no unit."""
    if marked := re.fullmatch(r"(.*?)\s*(?:\[(.*)\]|\((.*)\)|,(.*))", heading):
        yield marked[1], "".join(marked.groups("")[1:]).strip()
    words = re.split(r"[\s_/]+", heading.lower().replace("^", ""))
    for count in (2, 1):
        if len(words) > count and (unit := _SUFFIXES.get("_".join(words[-count:]))):
            yield "_".join(words[:-count]), unit
    yield heading, ""


def channel_of(heading: str, channels: Collection[str]) -> tuple[str, str] | None:
    """The channel that it is named like, and its unit."""
    known = _ALIASES | {plain(name): name for name in channels}
    found = ((known.get(plain(name)), unit) for name, unit in readings(heading))
    return next(((name, unit) for name, unit in found if name in channels and name), None)
