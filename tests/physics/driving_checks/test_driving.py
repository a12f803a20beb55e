"""Faults of a vehicle on the move."""

import math
import typing
import warnings

import numpy as np
import pytest

import physics
from physics.spec import keys
from tests.physics.driving_checks.vehicles import sedan_only
from tests.support import (
    G,
    add_car,
    add_profile,
    flat_world,
    locked_friction,
    magic_formula,
    run,
    run_until,
    spec,
)

ASPHALT = (12, 1.9, 1.15, 0.97)


def test_locked_wheels_stop_by_the_sliding_friction_at_any_heading(tyres):
    settings = {
        "assists.abs": False,
        "aero.drag_area": 0,
        "aero.downforce_area": 0,
        "heat.enabled": False,
        "brakes.strength": 8,
    }
    settings |= {} if tyres else {"tyre.longitudinal_load_sensitivity": 1}
    distances = []
    for heading in (0, 0.4, math.pi / 4, 2, math.pi, -1.2):
        world = flat_world()
        car = add_car(world, settings, heading=heading, speed=30)
        car.controls.brake = 1
        run_until(world, lambda car=car: car.speed < 0.01)
        distances.append(np.linalg.norm(car.position[:2]))
    assert np.ptp(distances) < 0.005 * np.mean(distances)
    friction = magic_formula(ASPHALT, 1.0) * car.get("tyre.longitudinal_grip")
    if tyres:
        friction = locked_friction(car, locked_friction(car, 0.8))
    assert distances[0] == pytest.approx(30**2 / (2 * G * friction), rel=0.02)


def extremes(setting):
    kinds = typing.get_args(setting.kind)
    if setting.kind is bool:
        return [False, True]
    if hasattr(setting.kind, "__members__"):
        return [name.lower() for name in setting.kind.__members__]
    numbers = sorted({0, setting.low, setting.high} - {math.inf, -math.inf})
    if setting.kind in (float, int):
        return numbers
    if kinds and kinds[0] is float:
        count = len(setting.default) or 4
        return [(number,) * count for number in numbers]
    return [[(0, value), (1, value)] for value in numbers] if "curve" in setting.key else []


@sedan_only
@pytest.mark.parametrize(
    "key", [*keys.VEHICLE_KEYS, *keys.CORNER_KEYS, "axle.front.position", "axle.rear.track"]
)
def test_a_setting_at_its_limits_is_refused_by_name_or_keeps_the_state_finite(key):
    random = np.random.default_rng(len(key))
    for value in extremes(keys.setting_of(key)):
        world = physics.World(sleep=False)
        add_profile(world, [(-900, 0), (8, 0), (8, 0.08), (9, 0.08), (12, 0), (900, 0)], width=1800)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                car = world.add_vehicle(spec().changed({key: value}), speed=10)
        except physics.SettingError as error:
            assert key.rpartition(".")[2] in str(error)  # noqa: PT017
            continue
        controls = car.controls
        for _ in range(8):
            controls.throttle, controls.brake, controls.handbrake = random.uniform(-1, 1.5, 3) * (
                1,
                0.7,
                0.3,
            )
            controls.steer, controls.selector = random.uniform(-1, 1), random.choice(list("DDDNR"))
            with warnings.catch_warnings():
                warnings.simplefilter("error")  # a diverged body is reset, with a warning
                run(world, 0.5)
            state = [*car.position, *car.velocity, *(wheel.spin for wheel in car.wheels)]
            assert np.isfinite(state).all(), value
            assert np.linalg.norm(car.velocity) < 120, value
