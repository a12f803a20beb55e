"""Places in a level, and what a station says to do there and to expect."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import physics
from game.formats.table_lists import entries_of
from game.level.parts import REACH, Triple, with_height
from game.level.paths import Path as Line
from game.level.paths import Points
from physics import dotted_values
from physics.settings import REQUIRED, Problems, SettingError, Table, build, normal_name, setting

TYRE_OVERLAY = "tyres"  # the deformation's debug view, which a station can show like an overlay

Expected = tuple[float, float] | str  # the lowest and highest value allowed, or a word


@dataclass(frozen=True)
class Place:
    """Where a vehicle starts."""

    position: Triple = setting((0.0, 0.0, 0.0), "With no z, on the ground", "m", -REACH, REACH)
    heading: float = setting(0.0, "The way it faces: 0 is +x, positive is left", "deg", -360, 360)
    on_land: bool = field(default=False, kw_only=True)  # its file gives no z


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
    clutch: float = setting(0.0, "Clutch pedal", "", 0, 1)
    starter: bool = setting(False, "Crank a stalled engine")
    selector: str = setting("D", "D, N or R")
    drift: float = setting(0.0, "Slide held on a 20 m circle, positive left", "deg", -60, 60)
    action: str = setting("", "What is done to the vehicle as the leg starts")
    changes: Mapping[str, object] = field(default_factory=dict)  # to the vehicle, as it starts
    key: str = ""  # as messages call it: station[3].drive[1]
    holds_speed: bool = False
    holds_steer: bool = False
    expect: Mapping[str, Expected] = field(default_factory=dict)


@dataclass(frozen=True)
class Station(Place):
    """A place to jump to, which can carry a test."""

    name: str = setting(REQUIRED, "One word to call it by")
    title: str = setting("", "What the map and the display call it; none: its name")
    group: str = setting("", "The heading that it is listed under")
    sign: str = setting("", "The text of a signpost")
    sign_at: tuple[float, float] = setting((16.0, 6.0), "Ahead and to the left", "m", -500, 500)
    instruction: str = setting("", "What a tester does here")
    look_for: str = setting("", "What the tester should see")
    vehicle: str = setting("sedan", "A shipped name, or a file beside the level")
    trailer: str = setting("", "Likewise; it is hitched")
    demonstration: str = setting("", "A built-in use of the library, such as a substep hook")
    tick_rate: float = setting(60.0, "Ticks per simulated second", "Hz", 5, 1000)
    wheel_rate: float = setting(200.0, "Wheel substeps per simulated second", "Hz", 1, 8000)
    trigger: float = setting(0.0, "Length of a trigger that starts 10 m ahead", "m", 0, 1000)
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

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()


def check_names(stations: Iterable[Station], path: Path, problems: Problems) -> None:
    names = set()
    for station in stations:
        with problems.gathering(f"{path}: {station.key}.name: "):
            if station.name.split() != [station.name]:
                raise SettingError("must be one word. Join words with '_'.")
            if station.name in names:
                raise SettingError(f"'{station.name}' is taken. Give another name.")
            names.add(station.name)


def read_spawn(entry: object, path: Path, problems: Problems) -> Place:
    entry, on_land = with_height(entry)
    return build(Place, entry, path, "spawn.", problems, on_land=on_land)


def read_station(entry: object, key: str, path: Path, problems: Problems) -> Station:
    entry, on_land = with_height(entry)
    given = _table(entry, key, path, problems)
    _normalise(given, "name", "overlay", "camera", "demonstration")
    legs = entries_of(given, "station.drive", path, problems, f"{key}.")
    fields: Table = {
        "key": key,
        "on_land": on_land,
        "changes": _changes(given.get("set", {}), f"{key}.set", path, problems),
        "drive": tuple(_leg(leg, leg_key, path, problems) for leg_key, leg in legs.items()),
    }
    station = build(Station, given, path, f"{key}.", problems, ("set", "drive"), **fields)
    with problems.gathering(f"{path}: {key}.route"):
        _check_route(station)
    return station


def _check_route(station: Station) -> None:
    try:
        if station.route:
            Line(station.route, station.closed)
    except SettingError as error:
        raise SettingError(str(error).removeprefix("points")) from None


def _leg(entry: object, key: str, path: Path, problems: Problems) -> Leg:
    given = _table(entry, key, path, problems)
    _normalise(given, "action")
    if "speed_kmh" in given and given.keys() & {"throttle", "brake"}:
        problems.add(f"{path}: {key}: give speed_kmh or the pedals, not both.")
    if isinstance(given.get("selector"), str):
        given["selector"] = given["selector"].upper()
        if given["selector"] not in ("D", "N", "R"):
            problems.add(f'{path}: {key}.selector: give "D", "N" or "R".')
    expect = {}
    for name, value in _table(given.get("expect", {}), f"{key}.expect", path, problems).items():
        with problems.gathering(f"{path}: {key}.expect.{name}: "):
            expect[name] = _expected(value)
    fields: Table = {
        "key": key,
        "expect": expect,
        "changes": _changes(given.get("set", {}), f"{key}.set", path, problems),
        "holds_speed": "speed_kmh" in given,
        "holds_steer": "steer" in given,
    }
    return build(Leg, given, path, f"{key}.", problems, ("set", "expect"), **fields)


def _expected(value: object) -> Expected:
    match value:
        case str():
            return normal_name(value)
        case [int() | float() as low, int() | float() as high] if -1e12 < low <= high < 1e12:
            return float(low), float(high)
    raise SettingError("give [lowest, highest], or a word in quotes.")


def _normalise(table: Table, *keys: str) -> None:
    table |= {key: normal_name(table[key]) for key in keys if isinstance(table.get(key), str)}


def _changes(value: object, key: str, path: Path, problems: Problems) -> Table:
    return dotted_values(_table(value, key, path, problems), path, f"{path}: {key}.", problems)


def _table(value: object, key: str, path: Path, problems: Problems) -> Table:
    if isinstance(value, dict):
        return dict(value)
    problems.add(f"{path}: {key}: must be a table, as in {{ name = value }}.")
    return {}


def specs_of(station: Station) -> list[physics.VehicleSpec]:
    """Of its vehicle, and of its trailer if it has one."""
    spec = physics.load_vehicle(station.vehicle)
    trailers = [physics.load_vehicle(station.trailer)] if station.trailer else []
    return [spec.changed(station.changes) if station.changes else spec, *trailers]
