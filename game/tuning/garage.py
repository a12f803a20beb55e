"""The vehicles that there are to drive: the shipped ones, and the user's own files."""

import contextlib
import functools
import warnings
from collections.abc import Iterable
from pathlib import Path

import physics
from game.tuning.figures import driven_wheels
from physics import assets
from physics.settings import SettingError, read_toml

_MOST_FILES = 200  # that are looked at in the working folder


@functools.cache
def shipped_vehicles() -> dict[str, physics.VehicleSpec]:
    """By name, less the trailers."""
    specs = {name: physics.load_vehicle(name) for name in assets.shipped_names("models")}
    return {name: spec for name, spec in specs.items() if _is_drivable(spec)}


def own_vehicles(known: Iterable[Path]) -> dict[str, physics.VehicleSpec | str]:
    """Those of the `known` files and of the working folder, by path. A faulty one has its error."""
    found: dict[str, physics.VehicleSpec | str] = {}
    shipped = assets.folder("models").resolve()
    for path in dict.fromkeys(each.resolve() for each in [*known, *_beside_the_user()]):
        if path.parent != shipped and _is_vehicle_file(path):
            try:
                with warnings.catch_warnings(action="ignore"):  # it will warn if it is chosen
                    spec = physics.load_vehicle(path)
            except SettingError as error:
                found[str(path)] = str(error)
            else:
                found |= {str(path): spec} if _is_drivable(spec) else {}
    return found


def _beside_the_user() -> list[Path]:
    with contextlib.suppress(OSError):  # the working folder may be gone
        return sorted(Path.cwd().glob("*.toml"))[:_MOST_FILES]
    return []


def _is_vehicle_file(path: Path) -> bool:
    try:
        return bool(read_toml(path).keys() & {"extends", "axle"})
    except SettingError:
        return False


def _is_drivable(spec: physics.VehicleSpec) -> bool:
    return any(driven_wheels(spec))
