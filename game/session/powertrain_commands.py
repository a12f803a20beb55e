"""The commands that work the driven vehicle's gearbox, transfer case and cruise control."""

from functools import partial

import physics
from game.console import values
from game.console.registry import Registry, Variable
from game.session.powertrain_status import powertrain_status
from game.session.sandbox import Sandbox
from physics.settings import Setting, SettingError

_AT_REST = 1.0  # m/s
_LEAST_CRUISE = 1.0  # m/s
_NAMED_GEARS = {"r": -1, "n": 0}
# Each switch's help, and the setting that a vehicle needs for it.
_LEVERS = {
    "low_range": ("The transfer case's low range", "a driveline.low_range above 1"),
    "centre_lock": ("Lock the centre differential", "driveline.centre_locker"),
    "axle_lock": ("Lock the axles that have a locker", "drive.locker"),
}


def declare_powertrain_commands(registry: Registry, sandbox: Sandbox) -> None:
    def gears() -> list[str]:
        return [*_gear_names(sandbox.car), "auto"]

    for name, usage, meaning, run, complete in (
        ("shift", "up|down", "Change gear; at rest, neutral and reverse lie below first", _shift,
         lambda: ["up", "down"]),
        ("gear", "[r|n|NUMBER|auto]", "Take a gear and keep it, or let an automatic choose", _gear,
         gears),
        ("+gear", "r|n|NUMBER", "Hold a gear, as an H-pattern lever does", _hold_gear, gears),
        ("-gear", "", "End +gear: neutral", partial(_gear, name="n"), tuple),
        ("engine_rpm", "[RPM]", "Set the engine's speed, or print it", _engine_rpm, tuple),
        ("cruise", "[KMH|off]", "Cruise control; alone, hold the present speed or stop", _cruise,
         lambda: ["off"]),
        ("powertrain", "", "Print the state of each part of the powertrain", _print, tuple),
    ):  # fmt: skip
        registry.command(name, usage, meaning, partial(run, sandbox), complete)
    for name, (meaning, _) in _LEVERS.items():
        registry.add(
            Variable(
                name,
                Setting(False, meaning, kind=bool),
                partial(lambda name: getattr(sandbox.car.controls, name), name),
                partial(_move_lever, sandbox, name),
            )
        )


def _shift(sandbox: Sandbox, direction: str) -> None:
    if direction.lower() not in ("up", "down"):
        raise SettingError(f"'{direction}' is not allowed. Give up or down.")
    car, step = sandbox.car, 1 if direction.lower() == "up" else -1
    selector = car.controls.selector
    is_at_rest = abs(car.speed) < _AT_REST
    if selector == "D" and not (step < 0 and car.gear <= 1 and is_at_rest):
        car.shift(step)
    elif step > 0 or is_at_rest:
        car.controls.selector = "RND"[max("RND".index(selector) + step, 0)]


def _gear_names(car: physics.Vehicle) -> dict[str, int]:
    count = len(car.spec.group.gearbox.ratios) if car.powertrain.has_engine else 1
    return _NAMED_GEARS | {str(gear): gear for gear in range(1, count + 1)}


def _gear(sandbox: Sandbox, name: str = "") -> str | None:
    car, gears = sandbox.car, _gear_names(sandbox.car)
    if not name:
        return f"gear {next(each for each, gear in gears.items() if gear == car.gear)}"
    if name.lower() == "auto":
        car.controls.selector = "D"
        car.release_gear()
    elif name.lower() in gears:
        car.gear = gears[name.lower()]
    else:
        raise SettingError(
            f"the {car.spec.name} has no gear '{name}'. Give one of: {', '.join(gears)}, auto."
        )
    return None


def _hold_gear(sandbox: Sandbox, name: str) -> None:
    _gear(sandbox, name)


def _engine_rpm(sandbox: Sandbox, rpm: str = "") -> str | None:
    car = sandbox.car
    if not rpm:
        return f"engine_rpm {car.engine_rpm:.0f}"
    if not car.powertrain.has_engine:
        raise SettingError(f"the {car.spec.name} has no engine.")
    car.engine_rpm = values.number(rpm, "RPM", 0, round(car.redline_rpm), "")
    return None


def _cruise(sandbox: Sandbox, speed: str = "") -> str:
    car = sandbox.car
    if speed.lower() == "off" or (not speed and car.powertrain.cruise_active):
        car.assists.cruise = 0.0
    elif speed:
        car.assists.cruise = values.number(speed, "KMH", 0, 500, "km/h")
    elif car.speed < _LEAST_CRUISE:
        raise SettingError("drive forward first, or give a speed: cruise 80.")
    else:
        car.assists.cruise = min(round(3.6 * car.speed), 500) / 3.6
    return f"cruise {3.6 * car.assists.cruise:g}" if car.assists.cruise else "cruise off"


def _move_lever(sandbox: Sandbox, name: str, is_on: bool) -> None:
    car, driveline = sandbox.car, sandbox.car.spec.group.driveline
    is_fitted = {
        "low_range": driveline.low_range > 1,
        "centre_lock": driveline.centre_locker,
        "axle_lock": any(wheel.settings.drive.locker for wheel in car.wheels),
    }
    if is_on and not is_fitted[name]:
        raise SettingError(f"the {car.spec.name} has none. It needs {_LEVERS[name][1]}.")
    setattr(car.controls, name, is_on)


def _print(sandbox: Sandbox) -> str:
    return "\n".join(f"{name}: {state}" for name, state in powertrain_status(sandbox.car))
