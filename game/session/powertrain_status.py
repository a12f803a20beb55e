"""The state of each part that a vehicle's powertrain has, in words, for the console and overlay."""

import itertools
from collections.abc import Iterator

import physics
from physics import ClutchKind, Differential, EngineKind, GearboxKind, MotorKind

Row = tuple[str, str]
_PETROL = 32e6  # J per litre
_KILOWATT_HOUR = 3.6e6  # J


def powertrain_status(car: physics.Vehicle) -> list[Row]:
    rows = list(_engine(car)) if car.powertrain.has_engine else []
    rows += [*_locks(car), *_limited_slips(car), *_energy(car), *_assists(car)]
    return [*(rows or [("engine", "none")]), *_wind(car)]


def _engine(car: physics.Vehicle) -> Iterator[Row]:
    settings, powertrain = car.spec.group, car.powertrain
    if settings.engine.kind == EngineKind.COMBUSTION:
        if settings.turbo.boost:
            yield "boost", f"{powertrain.boost / 1000:.0f} of {settings.turbo.boost / 1000:.0f} kPa"
        if settings.gearbox.clutch == ClutchKind.CONVERTER:
            fluid = f"speed {powertrain.speed_ratio:z.2f}, torque x{powertrain.torque_ratio:z.2f}"
            is_locked = powertrain.lockup > 0 and abs(powertrain.speed_ratio - 1) < 0.002
            locking = "locked" if is_locked else "locking"
            yield "converter", locking if powertrain.lockup else fluid if car.gear else "idle"
        elif settings.gearbox.clutch == ClutchKind.MANUAL:
            stalled = "cranking" if car.controls.starter else "stalled"
            yield "engine", stalled if powertrain.stalled else "running"
            slip = f", slip {abs(1 - powertrain.speed_ratio):.0%}"
            is_shown = car.gear and not powertrain.stalled
            yield "clutch pedal", f"{car.controls.clutch:.0%}{slip if is_shown else ''}"
    name = "CVT ratio" if settings.gearbox.kind == GearboxKind.CVT else "overall ratio"
    yield name, f"{powertrain.ratio:z.2f}"
    if settings.driveline.low_range > 1:
        waiting = "high; too fast for low" if car.controls.low_range else "high"
        yield "range", "low" if powertrain.low_range else waiting


def _locks(car: physics.Vehicle) -> Iterator[Row]:
    if car.spec.group.driveline.centre_locker:
        yield "centre lock", "locked" if car.powertrain.centre_lock else "free"
    if any(wheel.settings.drive.locker for wheel in car.wheels):
        yield "axle lock", "locked" if car.powertrain.axle_lock else "free"


def _limited_slips(car: physics.Vehicle) -> Iterator[Row]:
    """Which ramps lock each axle's, and how far its two torques differ."""
    for left, right in itertools.pairwise(car.wheels):
        drive, axle = left.settings.drive, left.spec.scope.removesuffix("left.")
        is_driven = drive.share or left.settings.motor.kind == MotorKind.AXLE
        is_pair = right.spec.scope == f"{axle}right."
        if is_driven and is_pair and drive.differential == Differential.LIMITED_SLIP:
            torques = left.applied_drive_torque, right.applied_drive_torque
            name, unit_torque = ("coast", -1.0) if sum(torques) < 0 else ("power", 1.0)
            kind, locks = drive.differential, (drive.lock, drive.coast_lock)
            ramps = f"{name} {2 * physics.locking_torque(kind, 0.0, *locks, unit_torque):.0%}"
            yield f"{axle.split('.')[1]} LSD", f"{ramps}, {abs(torques[0] - torques[1]):.0f} N m"


def _energy(car: physics.Vehicle) -> Iterator[Row]:
    powertrain, kind = car.powertrain, car.spec.group.engine.kind
    if powertrain.has_engine and kind == EngineKind.COMBUSTION:
        fuel = powertrain.fuel_energy
        yield "fuel", f"{fuel / 1e6:.1f} MJ, {fuel / _PETROL:.2f} litres"
    if powertrain.has_motors:
        yield "motors", f"{powertrain.motor_power / 1000:z.0f} kW"
    if powertrain.has_motors or (powertrain.has_engine and kind == EngineKind.ELECTRIC):
        yield "battery", f"{powertrain.battery_energy / _KILOWATT_HOUR:z.3f} kWh used"
        yield "brakes by motor", f"{powertrain.regeneration.sum():z.0f} N m"
    if any(wheel.settings.brake_heat.enabled for wheel in car.wheels):
        hottest, fade = powertrain.brake_temperatures.max(), powertrain.brake_fades.max()
        yield "hottest brake", f"{hottest:.0f} °C, fade {fade:.0%}"


def _assists(car: physics.Vehicle) -> Iterator[Row]:
    if car.assists.hill_hold:
        yield "hill hold", "holding" if car.powertrain.hill_hold_active else "ready"
    if car.assists.cruise:
        state = "holding" if car.powertrain.cruise_active else "paused at"
        yield "cruise", f"{state} {3.6 * car.assists.cruise:.0f} km/h"


def _wind(car: physics.Vehicle) -> Iterator[Row]:
    forward, left, _ = (car.world.wind @ car.rotation).tolist()
    if forward or left:
        along, across = "tail" if forward > 0 else "head", "right" if left > 0 else "left"
        yield "wind", f"{along} {abs(forward):.0f}, from {across} {abs(left):.0f} m/s"
