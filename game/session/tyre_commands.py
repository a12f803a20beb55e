"""The commands that puncture the driven vehicle's tyres, and fit new ones."""

from functools import partial

import physics
from game.console import values
from game.console.registry import Registry
from game.session.sandbox import Sandbox
from physics.settings import SettingError, normal_name, suggestion


def declare_tyre_commands(registry: Registry, sandbox: Sandbox) -> None:
    def names() -> list[str]:
        return list(_wheels_by_name(sandbox.car))

    registry.command(
        "puncture",
        "WHEEL [SECONDS]",
        "Let the air out of a tyre, such as front.left, of an axle's, or of 'all'",
        partial(_puncture, sandbox),
        names,
    )
    registry.command(
        "new_tyres",
        "[WHEEL]",
        "Fit tyres that are whole, unworn and at their starting temperature",
        partial(_renew, sandbox),
        names,
    )


def _puncture(sandbox: Sandbox, name: str, seconds: str = "2") -> None:
    duration = values.number(seconds, "SECONDS", 0, 3600, "s")
    for wheel in _named_wheels(sandbox.car, name):
        wheel.puncture(duration)


def _renew(sandbox: Sandbox, name: str = "all") -> None:
    for wheel in _named_wheels(sandbox.car, name):
        wheel.renew_tyre()


def _wheels_by_name(car: physics.Vehicle) -> dict[str, list[physics.Wheel]]:
    """A wheel that was added to the vehicle has no name."""
    named = {"all": list(car.wheels)}
    for wheel in car.wheels:
        if wheel.spec.scope:
            axle, side = wheel.spec.scope.split(".")[1:3]
            if axle != "all":
                named.setdefault(axle, []).append(wheel)
            named[f"{axle}.{side}"] = [wheel]
    return named


def _named_wheels(car: physics.Vehicle, word: str) -> list[physics.Wheel]:
    named, name = _wheels_by_name(car), normal_name(word)
    if name in named:
        return named[name]
    if name.isdecimal():
        return [car.wheels[values.count(name, "WHEEL", 1, len(car.wheels)) - 1]]
    raise SettingError(
        f"{word}: no such wheel.{suggestion(name, named)} "
        f"Give its number, or one of: {', '.join(named)}."
    )
