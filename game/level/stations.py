"""Places in a level, and what a station says to do there and to expect."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from game.level.parts import REACH, Triple
from game.level.paths import Path as Line
from game.level.paths import Points
from physics.settings import REQUIRED, SettingError, Table, build, normal_name, setting

Expected = tuple[float, float] | str  # the lowest and highest value allowed, or a word


@dataclass(frozen=True)
class Place:
    position: Triple = setting((0.0, 0.0, 0.0), "On or above the ground", "m", -REACH, REACH)
    heading: float = setting(0.0, "The way it faces: 0 is +x, positive is left", "deg", -360, 360)


@dataclass(frozen=True)
class Leg:
    """A stretch of a scripted drive. The driver steers, unless `steer` is given."""

    seconds: float = setting(REQUIRED, "How long it lasts, at most", "s", 0.01, 600)
    distance: float = setting(math.inf, "It ends after this far", "m", 0.01, 100_000)
    speed: float = setting(0.0, "Held by the driver, in place of the pedals", "km/h", 0, 500)
    throttle: float = setting(0.0, "Throttle", "", 0, 1)
    brake: float = setting(0.0, "Brake", "", 0, 1)
    handbrake: float = setting(0.0, "Handbrake", "", 0, 1)
    steer: float = setting(0.0, "Share of full lock, positive left", "", -1, 1)
    selector: str = setting("D", "D, N or R")
    holds_speed: bool = False
    holds_steer: bool = False
    expect: Mapping[str, Expected] = field(default_factory=dict)


@dataclass(frozen=True)
class Station(Place):
    name: str = setting(REQUIRED, "One word to call it by")
    sign: str = setting("", "The text of a signpost")
    sign_at: tuple[float, float] = setting((16.0, 6.0), "Ahead and to the left", "m", -500, 500)
    instruction: str = setting("", "What a tester does here")
    look_for: str = setting("", "What the tester should see")
    vehicle: str = setting("sedan", "A shipped name, or a file beside the level")
    trailer: str = setting("", "Likewise; it is hitched")
    overlay: str = setting("", "The overlay to turn on")
    camera: str = setting("chase", "The camera to choose")
    speed: float = setting(0.0, "At which the scripted drive starts", "km/h", 0, 500)
    route: Points = setting((), "The [x, y] corners to drive; none: straight", "m", -REACH, REACH)
    closed: bool = setting(False, "Joins the route's last point to its first")
    grip: float = setting(5.0, "The most that the driver accepts in a bend", "m/s2", 0.1, 100)
    picture_at: float = setting(2.0, "When in the drive its picture is taken", "s", 0, 3600)
    changes: Mapping[str, object] = field(default_factory=dict)  # to the vehicle, by dotted key
    drive: tuple[Leg, ...] = ()
    key: str = ""  # as messages call it: station[3]


def read_stations(table: Table, path: Path) -> dict[str, Station]:
    named: dict[str, Station] = {}
    for key, entry in _list_of(table, "station", path).items():
        station = _station(entry, key, path)
        name = normal_name(station.name)
        if name.split() != [name]:
            raise SettingError(f"{path}: {key}.name: must be one word. Join words with '_'.")
        if name in named:
            raise SettingError(f"{path}: {key}.name: '{name}' is taken. Give another name.")
        named[name] = replace(station, name=name)
    return named


def _station(entry: object, key: str, path: Path) -> Station:
    plain, nested = _split(entry, ("set", "drive"))
    station = build(Station, plain, path, f"{key}.")
    if station.route:
        try:
            Line(station.route, station.closed)
        except SettingError as error:
            raise SettingError(f"{path}: {key}.route{str(error).removeprefix('points')}") from None
    legs = _list_of(nested, "drive", path, f"{key}.")
    changes = _dotted(_table(nested.get("set", {}), f"{key}.set", path))
    drive = tuple(_leg(leg, leg_key, path) for leg_key, leg in legs.items())
    return replace(station, changes=changes, drive=drive, key=key)


def _leg(entry: object, key: str, path: Path) -> Leg:
    plain, nested = _split(entry, ("expect",))
    leg = build(Leg, plain, path, f"{key}.")
    given = _table(plain, key, path)
    if leg.selector not in ("D", "N", "R"):
        raise SettingError(f'{path}: {key}.selector: give "D", "N" or "R".')
    if "speed_kmh" in given and given.keys() & {"throttle", "brake"}:
        raise SettingError(f"{path}: {key}: give speed_kmh or the pedals, not both.")
    expect = {
        name: _expected(value, f"{key}.expect.{name}", path)
        for name, value in _table(nested.get("expect", {}), f"{key}.expect", path).items()
    }
    return replace(
        leg, holds_speed="speed_kmh" in given, holds_steer="steer" in given, expect=expect
    )


def _expected(value: object, key: str, path: Path) -> Expected:
    match value:
        case str():
            return value
        case [int() | float() as low, int() | float() as high] if -1e12 < low <= high < 1e12:
            return float(low), float(high)
    raise SettingError(f"{path}: {key}: give [lowest, highest], or a word in quotes.")


def _split(entry: object, names: tuple[str, ...]) -> tuple[object, Table]:
    """The entry without the named keys, and those keys."""
    if not isinstance(entry, dict):
        return entry, {}
    plain = {key: value for key, value in entry.items() if key not in names}
    return plain, {key: entry[key] for key in names if key in entry}


def _table(value: object, key: str, path: Path) -> Table:
    if not isinstance(value, dict):
        raise SettingError(f"{path}: {key}: must be a table, as in {{ name = value }}.")
    return value


def _dotted(table: Table, prefix: str = "") -> Table:
    flat: Table = {}
    for key, value in table.items():
        is_table = isinstance(value, dict)
        flat |= _dotted(value, f"{prefix}{key}.") if is_table else {prefix + key: value}
    return flat


def _list_of(table: Table, name: str, path: Path, prefix: str = "") -> dict[str, object]:
    entries = table.get(name, [])
    if not isinstance(entries, list):
        heading = f"station.{name}" if prefix else name
        raise SettingError(
            f"{path}: {prefix}{name}: must be a list of tables. Head each with [[{heading}]]."
        )
    return {f"{prefix}{name}[{number}]": entry for number, entry in enumerate(entries, start=1)}
