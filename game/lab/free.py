"""A setting that a fit or a search may change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import physics
from game.lab.options import keyed_words, number_in
from game.lab.runner import Job
from game.lab.setup import COMPONENTS, TEST, TRAILER, WORLD, Rates, Setup
from physics.settings import Setting, SettingError, declared, prefixed, suggestion

MOST_FREE = 30
# Keys for which 0 asks for an estimate, and the field of a corner that has it.
_ESTIMATED = {"wheel.mass": "mass", "wheel.inertia": "inertia", "tyre.nominal_load": "nominal_load"}


@dataclass(frozen=True)
class Free:
    """In the key's own unit."""

    key: str
    start: float
    low: float
    high: float
    unit: str
    is_whole: bool = False


def vehicle_setting(spec: physics.VehicleSpec, key: str) -> tuple[Setting, Any]:
    """The declaration and the present value, for a key that may end in .x, .y or .z."""
    vector, _, component = key.rpartition(".")
    if component not in COMPONENTS:
        value, (scope, rest) = spec.get(key), physics.vehicle_keys.split(key)
        if value == 0 and rest in _ESTIMATED:
            pairs = zip(spec.wheels, spec.fit.corners, strict=True)
            corner = next(corner for wheel, corner in pairs if wheel.scope.startswith(scope))
            value = getattr(corner, _ESTIMATED[rest])
        return spec.settings()[key], value
    values = spec.empty.inertia if vector == "body.inertia" else spec.get(vector)  # 0 is estimated
    if not isinstance(values, tuple | list) or len(values) != 3:
        raise SettingError(f"{spec.path}: {key}: is not a vector. Leave out '.{component}'.")
    return spec.settings()[vector], values[COMPONENTS.index(component)]


def lab_setting(setup: Setup, manoeuvres: Sequence[str], key: str) -> tuple[Setting, Any]:
    """As `vehicle_setting`, for any key of `--set`."""
    if key.startswith(TRAILER):
        trailer = setup.trailer_spec(setup.vehicle_spec())
        if trailer is None:
            raise SettingError(f"{key}: nothing is towed. Give a vehicle with a hitch.")
        return vehicle_setting(trailer, key.removeprefix(TRAILER))
    if not key.startswith((TEST, WORLD)):
        return vehicle_setting(setup.vehicle_spec(), key)
    known = {WORLD + name: each for name, each in declared(Rates).items()}
    for manoeuvre in manoeuvres:
        known |= {TEST + n: each for n, each in Job(manoeuvre, setup).kind().settings().items()}
    if key not in known:
        raise SettingError(f"{key}: no such setting.{suggestion(key, known)}")
    return known[key], setup.changes.get(key, known[key].default)


def free_setting(text: str, setting: Setting, value: Any) -> Free:
    """From KEY, which may take any allowed value, or KEY=LOW:HIGH."""
    key, words = keyed_words(text)
    if isinstance(value, bool) or not isinstance(value, int | float):
        hint = " Add .x, .y or .z for one number of a vector." if isinstance(value, tuple) else ""
        raise SettingError(f"--free: {key}: is not a number, so it cannot be varied.{hint}")
    with prefixed(f"--free: {key}: "):
        ends = [number_in(word, setting.unit) for word in words] or [setting.low, setting.high]
    if not (len(ends) == 2 and setting.low <= ends[0] < ends[1] <= setting.high):
        raise SettingError(
            f"--free: '{text}' is not allowed. Write {key}=LOW:HIGH, with LOW below HIGH, and "
            f"both from {setting.low:g} to {setting.high:g} {setting.unit}".rstrip()
            + "."
        )
    start = float(min(max(value, ends[0]), ends[1]))
    return Free(key, start, ends[0], ends[1], setting.unit, setting.kind is int)


def check_free(free: Sequence[Free]) -> None:
    keys = [each.key for each in free]
    for key in keys:
        if keys.count(key) > 1:
            raise SettingError(f"--free: {key} is given twice. Keep one.")
    if len(keys) > MOST_FREE:
        raise SettingError(f"--free: {len(keys)} settings are too many. The limit is {MOST_FREE}.")
