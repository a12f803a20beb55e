"""What must hold in any drive, tried on seeded random ones."""

import numpy as np
import pytest

from tests.support import add_car, flat_world, run

MATERIALS = ["asphalt", "asphalt_wet", "ice"]


def random_inputs(seed, count=10):
    random = np.random.default_rng(seed)
    pedals = np.clip(random.uniform((-0.5, -1.5, -3), 1.2, (count, 3)), 0, 1)
    return random.uniform(0, 25) * (seed % 3 > 0), np.c_[pedals, random.uniform(-0.7, 0.7, count)]


def drive(world, car, inputs, sample):
    samples = []
    for row in inputs:
        car.controls.throttle, car.controls.brake, car.controls.handbrake, car.controls.steer = row
        samples.append(run(world, 0.5, sample))
    return np.concatenate(samples)


@pytest.mark.parametrize("seed", range(9))
def test_force_stays_inside_the_friction_ellipse(seed):
    world = flat_world(MATERIALS[seed // 3], grade=0.1, tick_rate=200)
    speed, inputs = random_inputs(seed)
    car = add_car(
        world, {"assists.abs": False, "assists.tcs": False}, position=(0, 0, 1), speed=speed
    )
    modes = {}

    def usage(wheel):
        if not wheel.grounded:
            return 0
        tyre, curves, share = wheel.settings.tyre, wheel.friction, wheel.load / wheel.nominal_load
        along = curves.longitudinal.capacity * tyre.longitudinal_grip * share**0.85
        across = curves.lateral.capacity * tyre.lateral_grip * share**0.8
        lean = np.sin(wheel.inclination)
        along *= max(1 - 0.9 * lean**2, 0.3)
        across *= max(1 + 0.4 * abs(lean) - 2.5 * lean**2, 0.3)
        used = np.hypot(wheel.longitudinal_force / along, wheel.lateral_force / across)
        was_anchored = "anchored" in (wheel.mode, modes.get(wheel))  # it breaks at its limit
        modes[wheel] = wheel.mode
        return used / wheel.nominal_load / (1.15 if was_anchored else 1)

    used = drive(world, car, inputs, lambda: [usage(wheel) for wheel in car.wheels])
    assert 0.8 < used.max() <= 1 + 1e-9


@pytest.mark.parametrize("seed", range(9))
def test_friction_returns_no_more_energy_than_the_carcass_can_store(seed):
    world = flat_world(MATERIALS[seed // 3], tick_rate=240, wheel_rate=240)
    speed, inputs = random_inputs(seed)
    car = add_car(world, {"assists.abs": seed % 2 == 0, "tyre.camber_thrust": 0}, speed=speed)
    wheel = car.wheels[seed % 4]
    tyre = wheel.settings.tyre

    def power_and_store():
        normal, arm = wheel.contact_normal, wheel.contact_point - car.position
        forward = np.cross(wheel.axle, normal)
        tread = (
            car.velocity + np.cross(car.angular_velocity, arm) - forward * wheel.spin * wheel.radius
        )
        tread += car.rotation[:, 2] * wheel.travel_speed
        stored = 0
        for force, curve, gain, length in (
            (
                wheel._state.tyre.state.slip.longitudinal.carcass_force,
                wheel.friction.longitudinal,
                tyre.longitudinal_stiffness * tyre.longitudinal_grip,
                0.1,
            ),
            (
                wheel._state.tyre.state.slip.lateral.carcass_force,
                wheel.friction.lateral,
                tyre.lateral_stiffness * tyre.lateral_grip,
                0.3,
            ),
        ):
            rate = min(curve.b * curve.c * curve.d * gain / length, 160) * wheel.nominal_load
            stored += force**2 / (2 * rate)
        return (wheel.force - normal * wheel.load) @ tread, stored

    power, stored = drive(world, car, inputs, power_and_store).T
    work = np.cumsum(power) / 240
    later_best = np.maximum.accumulate(work[::-1])[::-1]
    assert np.all(later_best - work <= stored + 0.5)
    assert work.max() < 0.01
    assert work[-1] < -10


@pytest.mark.parametrize("seed", range(9))
def test_mirrored_inputs_give_mirrored_paths(seed):
    speed, inputs = random_inputs(seed)
    paths = []
    for side in (1, -1):
        world = flat_world(MATERIALS[seed // 3])
        car = add_car(world, {"assists.esc": seed % 2 == 0}, speed=speed)
        path = drive(world, car, inputs * (1, 1, 1, side), lambda car=car: car.position)
        paths.append(path * (1, side, 1))
    assert np.abs(paths[0][:, 1]).max() > 0.05
    assert np.abs(paths[0] - paths[1]).max() < 0.01
