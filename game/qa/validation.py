"""Checks what a station names: its vehicles, changes, view, demonstration, actions and measures."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import physics
from game.console import Registry
from game.level.stations import TYRE_OVERLAY, Leg, Station
from game.level.traffic import can_steer
from game.qa import measures
from game.qa.actions import ACTIONS
from game.qa.demonstrations import DEMONSTRATIONS
from game.render.cameras import Cameras
from game.ui.overlays import OVERLAYS
from physics import HitchKind
from physics.settings import Problems, SettingError, suggestion


def choices_of_stations() -> dict[str, Collection[str]]:
    """What each of a station's settings that take a name can be."""
    return {
        "overlay": [*OVERLAYS, TYRE_OVERLAY],
        "camera": Cameras(Registry()).makers,
        "demonstration": DEMONSTRATIONS,
    }


def check_stations(path: Path, stations: Iterable[Station], problems: Problems) -> None:
    choices = choices_of_stations()
    for station in stations:
        for key, known in choices.items():
            with problems.gathering(f"{path}: {station.key}.{key}: "):
                _check_name(getattr(station, key), known, key)
        _check_vehicles(path, station, problems)
        for leg in station.drive:
            with problems.gathering(f"{path}: {leg.key}.action: "):
                _check_name(leg.action, ACTIONS, "action")
            _check_expectations(path, leg, problems)


def with_vehicle(path: Path, station: Station, vehicle: str) -> tuple[Station, str]:
    """The station with another vehicle, and why that cannot take it, if it cannot."""
    if not can_steer(spec := physics.load_vehicle(vehicle)):
        raise SettingError(f"{spec.name} does not steer. Name one that does.")
    station = replace(station, vehicle=vehicle)
    check_stations(path, [station], problems := Problems())
    return station, problems.lines[0].removeprefix(f"{path}: ") if problems.lines else ""


def _check_name(name: str, known: Collection[str], noun: str) -> None:
    if name and name not in known:
        cure = suggestion(name, known) or f" Give one of: {', '.join(known)}."
        raise SettingError(f"no such {noun}.{cure}")


def _check_vehicles(path: Path, station: Station, problems: Problems) -> None:
    where, spec = f"{path}: {station.key}", None
    with problems.gathering(f"{where}.vehicle: "):
        spec = physics.load_vehicle(station.vehicle)
    if spec:
        later = spec = _changed(spec, station.changes, where, problems)
        for leg in station.drive:
            later = _changed(later, leg.changes, f"{path}: {leg.key}", problems)
        for leg in station.drive:
            with problems.gathering(f"{path}: {leg.key}.drift_deg: "):
                if leg.drift and not any(corner.drive_share for corner in spec.fit.corners):
                    raise SettingError(f"{spec.name} has no driven wheel. Name one that has.")
        if station.drive and not can_steer(spec):
            problems.add(f"{where}.vehicle: {spec.name} does not steer. Name one that does.")
    with problems.gathering(f"{where}.trailer: "):
        trailer = physics.load_vehicle(station.trailer) if station.trailer else None
        if spec and trailer and not spec.hitch.kind == trailer.coupling.kind != HitchKind.NONE:
            raise SettingError(
                f"{spec.name} cannot tow {trailer.name}. Give a trailer whose coupling.kind is "
                "the vehicle's hitch.kind."
            )


def _changed(
    spec: physics.VehicleSpec, changes: Mapping[str, object], where: str, problems: Problems
) -> physics.VehicleSpec:
    try:
        return spec.changed(changes) if changes else spec
    except SettingError as error:
        for line in str(error).split("\n"):
            problems.add(f"{where}.set.{line.removeprefix(f'{spec.path}: ')}")
        return spec


def _check_expectations(path: Path, leg: Leg, problems: Problems) -> None:
    known = [*measures.NUMBERS, *measures.WORDS]
    for name, expected in leg.expect.items():
        where = f"{path}: {leg.key}.expect.{name}"
        if name not in known:
            cure = suggestion(name, known) or " 'skidpad qa --help' lists them."
            problems.add(f"{where}: no such measure.{cure}")
        elif isinstance(expected, str) != (name in measures.WORDS):
            wanted = "a word in quotes" if name in measures.WORDS else "[lowest, highest]"
            problems.add(f"{where}: give {wanted}.")
