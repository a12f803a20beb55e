"""The spin solver's settings, and ABS."""

import numpy as np
import pytest

import physics
from tests.support import G, add_car, add_cart, flat_world, run, run_until

OFF = {"anchor.enabled": False}


def torque_steps(settings, seed=0, material="asphalt", wheel_rate=240, steps=150):
    """Random torque steps over five decades: iterations of each solve, and the wheel."""
    random = np.random.default_rng(seed)
    world = flat_world(material, tick_rate=wheel_rate, wheel_rate=wheel_rate)
    box, group = add_cart(world, 1200, (1.3, -1.3), 1.6, settings)
    box.velocity = (random.uniform(-10, 10), random.uniform(-2, 2), 0)
    iterations = []
    for _ in range(steps):
        for wheel in group.wheels:
            wheel.motor_torque = random.choice([-1, 0, 1]) * 10 ** random.uniform(0, 4.3)
            wheel.brake_torque = random.choice([0, 0, 1]) * 10 ** random.uniform(0, 5)
        world.step()
        iterations += [wheel.iterations for wheel in group.wheels]
    return np.array(iterations), group.wheels


@pytest.mark.parametrize("material", ["asphalt", "ice", "sand"])
@pytest.mark.parametrize("wheel_rate", [20, 240, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_solver_converges_under_any_torque_step(material, wheel_rate, seed):
    iterations, wheels = torque_steps({}, seed, material, wheel_rate)
    assert sum(wheel.unconverged for wheel in wheels) == 0
    assert iterations.max() > 1


def test_tighter_threshold_takes_more_iterations():
    loose, tight = (torque_steps({"spin.convergence_threshold": each})[0] for each in (1, 1e-6))
    assert tight.mean() > 1.3 * loose.mean()


def test_reaching_the_iteration_cap_is_counted():
    iterations, wheels = torque_steps({"spin.max_iterations": 1})
    assert iterations.max() == 1
    assert sum(wheel.unconverged for wheel in wheels) > 50


def test_creep_without_an_anchor_is_proportional_to_the_slip_floor():
    def creep(floor):
        world = flat_world(grade=0.2)
        car = add_car(world, OFF | {"spin.slip_denominator_floor": floor}, position=(0, 0, 1))
        car.controls.brake = 1
        run(world, 4)
        return car.speed

    assert creep(1.2) / creep(0.3) == pytest.approx(4, rel=0.03)


def spin_under_a_light_brake(settings):
    """A wheel in the air, with a motor of half its brake's torque."""
    world = physics.World(gravity=(0, 0, 0))
    _, group = add_cart(world, settings=settings)
    wheel = group.wheels[0]
    wheel.spin, wheel.motor_torque, wheel.brake_torque = 5, 20, 40
    spins = run(world, 1, lambda: wheel.spin)
    assert np.all(np.diff(spins) < 1e-6)  # no chatter
    return spins[-1]


@pytest.mark.parametrize("threshold", [0.5, 2])
def test_light_brake_fades_below_the_blend_threshold(threshold):
    spin = spin_under_a_light_brake({"spin.brake_blend_threshold": threshold})
    assert spin == pytest.approx(threshold / 2, rel=0.01)


def test_brake_above_the_lock_threshold_locks_the_wheel():
    assert spin_under_a_light_brake({"spin.brake_lock_threshold": 30}) == 0


def stop(settings, material="asphalt_wet"):
    world = flat_world(material, tick_rate=200)
    plain = {"aero.drag_area": 0, "tyre.longitudinal_load_sensitivity": 1, "brakes.strength": 4}
    car = add_car(world, {"assists.abs": True} | plain | settings, speed=28)
    car.controls.brake, car.controls.selector = 1, "N"
    history = run(world, 1.5, lambda: [(w.applied_brake_torque, w.slip_ratio) for w in car.wheels])
    run_until(world, lambda: car.speed < 0.01)
    return car.position[0], history


@pytest.mark.parametrize(
    ("material", "peak"), [("asphalt", 1.15), ("asphalt_wet", 0.72), ("ice", 0.12)]
)
def test_abs_stops_near_the_ideal_distance(material, peak):
    assert 1 < stop({}, material)[0] / (28**2 / (2 * G * peak)) < 1.06


@pytest.mark.parametrize(("interval", "changes"), [(0.05, 20), (0.2, 5), (0, 200)])
def test_abs_holds_each_limit_for_its_interval(interval, changes):
    torque = stop({"spin.abs_pulse_interval": interval})[1][:201, 0, 0]
    assert np.count_nonzero(np.diff(torque)) == pytest.approx(changes, abs=1)


def test_abs_can_be_switched_per_wheel():
    slips = stop({"axle.front.left.brakes.abs": False})[1][60, :, 1]
    assert slips[0] == pytest.approx(-1)
    assert slips[1:].min() > -0.3


def test_slower_abs_lets_the_slip_wander_and_stops_later():
    (quick, held), (slow, wandering) = (
        stop({"spin.abs_pulse_interval": interval}) for interval in (0.02, 0.3)
    )
    assert slow > 1.01 * quick
    assert wandering[60:, :, 1].std(axis=0).min() > 3 * held[60:, :, 1].std(axis=0).max()


def test_default_solver_ends_a_wheelspin_and_a_skid_within_a_millimetre_of_an_exact_one():
    def path(settings):
        world = flat_world("asphalt_wet")
        car = add_car(world, {"assists.abs": False, "assists.tcs": False} | settings)
        car.controls.throttle, car.controls.steer = 1, 0.1
        run(world, 4)
        car.controls.throttle, car.controls.brake = 0, 0.5
        run(world, 3)
        return car.position

    exact = path({"spin.convergence_threshold": 1e-6, "spin.max_iterations": 200})
    default, loose, capped = (
        np.linalg.norm(path(settings) - exact)
        for settings in ({}, {"spin.convergence_threshold": 10}, {"spin.max_iterations": 1})
    )
    assert default < 0.001
    assert default < min(loose, capped)
