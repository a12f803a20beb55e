"""Substeps, groups, hooks, reset and slide stability."""

import numpy as np
import pytest

import physics
from physics.numerics.packs.table import words_of
from tests.support import G, add_car, add_cart, flat_world, run, speed_of


@pytest.mark.parametrize(
    ("rate", "tick_rate", "count"),
    [(200, 50, 4), (200, 60, 4), (240, 60, 4), (241, 60, 5), (1, 60, 1), (1, 8, 3), (2000, 60, 8)],
)
def test_substep_count(rate, tick_rate, count):
    assert physics.substep_count(rate, 1 / tick_rate) == count


def test_each_group_steps_at_its_own_rate():
    world = flat_world(wheel_rate=120)
    cars = add_car(world), add_car(world, {"simulation.wheel_rate": 360}, position=(0, 9, 0))
    calls = []
    for car in cars:
        car.group.attach(lambda group: calls.append(group.body))
    world.step()
    assert [calls.count(car) for car in cars] == [car.group.substeps for car in cars] == [2, 6]
    assert cars[1].group.step_length == pytest.approx(1 / 360)
    assert (world.tick_count, world.tick_length) == (1, 1 / 60)


def test_a_rate_that_the_cap_lowers_is_warned_of():
    with pytest.warns(physics.SimulationWarning, match="480 Hz"):
        physics.World(wheel_rate=1000)
    car = add_car(flat_world())
    with pytest.warns(physics.SimulationWarning, match="480 Hz"):
        car.set("simulation.wheel_rate", 500)


def test_an_idle_hook_changes_nothing_and_does_not_displace_the_powertrain():
    def path(hook):
        world = flat_world()
        car = add_car(world)
        if hook:
            car.group.attach(hook)
        car.controls.throttle, car.controls.steer = 1, 0.2
        return run(world, 2, lambda: car.position)

    assert np.array_equal(path(lambda group: None), path(None))


def test_hook_sees_each_substep_and_its_torque_acts_in_that_one():
    world = physics.World(gravity=(0, 0, 0))
    _, group = add_cart(world, settings={"wheel.inertia": 2})
    wheel, spins = group.wheels[0], []

    def hook(group):
        spins.append(wheel.spin)
        wheel.motor_torque = 480 * len(spins)

    group.attach(hook)
    world.step()
    assert spins == pytest.approx([0, 1, 3, 6])
    group.detach(hook)
    world.step()
    assert len(spins) == 4


def test_hook_that_raises_leaves_a_whole_tick():
    world = flat_world()
    car, other = add_car(world, speed=6), add_car(world, position=(0, 9, 0), speed=6)

    def hook(group):
        world.remove(other)

    car.group.attach(hook)
    with pytest.raises(RuntimeError, match="hook cannot remove"):
        world.step()
    assert world.tick_count == 1
    assert car.position[0] == pytest.approx(other.position[0]) == pytest.approx(0.1, rel=0.01)
    car.group.detach(hook)
    world.step()


def test_direct_torque_accelerates_a_cart_as_newton_says():
    world = flat_world()
    box, group = add_cart(world, 300, settings={"tyre.rolling_resistance": 0})
    group.set_motor_torque(120)
    run(world, 3)
    wheels = sum(wheel.inertia for wheel in group.wheels) / 0.3**2
    assert box.velocity[0] == pytest.approx(3 * 120 / 0.3 / (300 + wheels), rel=0.01)
    for wheel in group.wheels:
        wheel.motor_torque, wheel.brake_torque = 0, 60
    run(world, 1)
    assert box.velocity[0] == pytest.approx(120 / 0.3 / (300 + wheels), rel=0.03)


def test_direct_steer_turns_a_cart_by_its_geometry():
    world = flat_world()
    box, group = add_cart(world, axles=[(0.8, 0.0), -0.8])
    group.wheels[0].steer_angle = 0.3
    group.set_motor_torque(25)
    run(world, 5)
    forward = box.velocity @ box.rotation[:, 0]
    assert forward / box.angular_velocity[2] == pytest.approx(1.6 / np.tan(0.3), rel=0.03)


def test_only_marked_wheels_answer_the_controls():
    world = flat_world()
    box = world.add_box((2, 1, 0.3), (0, 0, 0.5), mass=200)
    marks = ({"steered": True}, {"powered": True}, {"handbraked": True}, {})
    for (x, y), mark in zip([(1, 1), (1, -1), (-1, 1), (-1, -1)], marks, strict=True):
        world.add_wheel(box, (0.8 * x, 0.6 * y, -0.2), **mark)
    group = world.group_of(box)
    group.controls.steer = group.controls.handbrake = 1
    group.set_motor_torque(10)
    world.step()
    acting = [
        (wheel.steer_angle != 0, wheel.applied_drive_torque != 0, wheel.applied_brake_torque != 0)
        for wheel in group.wheels
    ]
    assert np.array_equal(acting, np.eye(4, 3))
    assert np.array_equal(
        [(w.steered, w.powered, w.handbraked) for w in group.wheels], np.eye(4, 3)
    )


def test_wheels_come_and_go_while_the_world_runs():
    world = flat_world()
    assert world.group_of(world.add_box((1, 1, 1), (20, 0, 0.5), mass=9)) is None
    box, group = add_cart(world)
    bystander = add_car(world, position=(0, 20, 0), speed=5)
    run(world, 1)
    middle = [
        world.add_wheel(box, (0, y, -0.2), settings={"tyre.radius": 0.3}) for y in (0.6, -0.6)
    ]
    run(world, 2)
    assert [wheel.load for wheel in group.wheels] == pytest.approx([300 * G / 6] * 6, rel=0.01)
    for wheel in middle:
        wheel.enabled = False
    run(world, 4)
    assert [wheel.load for wheel in group.wheels] == pytest.approx(
        np.array([1, 1, 0, 0, 1, 1]) * 300 * G / 4, rel=0.01
    )
    for wheel in group.wheels:
        world.remove(wheel)
    assert world.group_of(box) is None
    run(world, 2)
    assert box.position[2] == pytest.approx(0.15, abs=0.01)
    assert sum(wheel.load for wheel in bystander.wheels) == pytest.approx(1500 * G, rel=0.01)


def test_vehicle_that_loses_a_wheel_drives_on():
    world = flat_world()
    car = add_car(world, speed=10)
    world.remove(car.wheels[3])
    car.set("tyre.pressure_kpa", 200)
    car.controls.throttle = 0.5
    run(world, 2)
    assert len(car.wheels) == 3
    assert car.speed > 10


def test_wheels_need_a_free_body():
    world = flat_world()
    with pytest.raises(ValueError, match="mass"):
        world.add_wheel(world.add_box((1, 1, 1)), (0, 0, 0))
    box = world.add_box((1, 1, 1), mass=10)
    with pytest.raises(physics.SettingError, match=r"tyre\.radius"):
        world.add_wheel(box, (0, 0, 0), settings={"tyre.radios": 0.3})
    assert world.group_of(box) is None


def test_reset_clears_the_wheels():
    world = flat_world()
    car = add_car(world, speed=20)
    car.controls.steer = 0.3
    run(world, 1)
    car.group.reset()
    for wheel in car.wheels:
        assert (wheel.travel, wheel.spin, wheel.load, wheel.lateral_force) == (0, 0, 0, 0)
        assert (wheel.mode, wheel.release_reason) == ("airborne", None)


def test_settled_car_sleeps_and_is_not_stepped():
    world = flat_world(sleep=True)
    car = add_car(world, speed=3)
    car.controls.brake = 1
    run(world, 6)
    assert car.sleeping
    assert car.wheels[0].mode == "asleep"
    rows = words_of(car.group._wheel_rows()).tobytes()
    car.controls.brake = 1  # no change, so no waking
    run(world, 1)
    assert words_of(car.group._wheel_rows()).tobytes() == rows


def test_anti_roll_bar_resists_roll_by_its_rate_and_leaves_heave_alone():
    def roll_rate_or_sag(rate, sideways):
        world = flat_world(gravity=(0, sideways, -12))
        settings = {"suspension.anti_roll": rate, "tyre.resting_deflection": 0.005}
        _, group = add_cart(world, 400, settings=settings)
        group.controls.brake = 1
        run(world, 5)
        left, right = (wheel.travel for wheel in group.wheels[:2])
        moment = (group.wheels[0].load - group.wheels[1].load) / 2
        return moment / ((left - right) / 2) if sideways else (left + right) / 2

    assert roll_rate_or_sag(10_000, 1) - roll_rate_or_sag(0, 1) == pytest.approx(
        2 * 10_000, rel=0.02
    )
    assert roll_rate_or_sag(10_000, 0) == pytest.approx(roll_rate_or_sag(0, 0), rel=1e-4)


@pytest.mark.parametrize(
    ("sideways", "settings", "factors"),
    [
        (5, {}, (1.25, 1.25, 2.5)),
        (-30, {}, (1.5, 1.5, 4)),
        (5, {"slide_stability.lateral_speed_range": 5}, (1.5, 1.5, 4)),
        (30, {"slide_stability.multiplier": (2, 3, 5)}, (2, 3, 5)),
        (30, {"slide_stability.enabled": False}, (1, 1, 1)),
    ],
)
def test_slide_stability_scales_inertia_with_sideways_speed(sideways, settings, factors):
    world = physics.World(gravity=(0, 0, 0))
    car = add_car(world, {"slide_stability.enabled": True, "aero.drag_area": 0} | settings)
    base, mass = car.inertia, car.mass
    car.velocity = (0, sideways, 0)
    world.step()
    assert car.inertia == pytest.approx(base * factors, rel=1e-3)
    assert car.mass == mass
    car.velocity = (0, 0, 0)
    world.step()
    assert np.array_equal(car.inertia, base)


def test_slide_stability_keeps_angular_velocity_as_a_slide_ends():
    world = physics.World(gravity=(0, 0, 0))
    car = add_car(world, {"slide_stability.enabled": True})
    car.velocity, car.angular_velocity = (0, 12, 0), (0, 0, 1)
    yaw_rate, inertia = run(world, 2, lambda: (car.angular_velocity[2], car.inertia[2])).T
    assert inertia.max() > 3 * inertia.min()
    assert yaw_rate == pytest.approx(1, rel=1e-3)


def test_a_blow_meets_the_inertia_of_slide_stability():
    def spin_from_a_pole(is_on):
        world = physics.World(gravity=(0, 0, 0))
        world.add_box((0.2, 0.2, 4), (1.5, 1.6, 0))
        assist = {"slide_stability.enabled": is_on, "slide_stability.lateral_speed_range": 1}
        car = add_car(world, assist | {"body.scrape_friction": 0, "tyre.contact": "ray"})
        car.velocity = (0, 10, 0)
        run(world, 0.1)
        return abs(car.angular_velocity[2]), car.inertia[2]

    (plain, base), (steadied, _) = spin_from_a_pole(False), spin_from_a_pole(True)
    lever = 1500 * 1.4**2  # an inelastic blow: spin is proportional to 1 / (I + m r^2)
    assert steadied / plain == pytest.approx((base + lever) / (4 * base + lever), rel=0.03)


def test_tyres_bring_a_spin_to_rest_without_slide_stability():
    world = flat_world()
    car = add_car(world, speed=30)
    car.angular_velocity, car.controls.brake = (0, 0, 4), 1
    run(world, 9)
    assert speed_of(car) < 0.001
    assert car.rotation[2, 2] > 0.99


def test_hitched_vehicles_step_together_at_the_higher_rate():
    world = flat_world(wheel_rate=120)
    car = add_car(world)
    trailer = add_car(world, {"simulation.wheel_rate": 420}, "trailer", position=(0, 20, 0))
    world.hitch(car, trailer)
    calls = []
    car.group.attach(calls.append)
    world.step()
    assert len(calls) == car.group.substeps == trailer.group.substeps == 7


def test_hitch_wakes_a_sleeping_trailer_in_the_same_tick():
    travels = []
    for sleep in (True, False):
        world = flat_world(sleep=sleep)
        car, trailer = add_car(world), add_car(world, name="trailer", position=(0, 20, 0))
        world.hitch(car, trailer)
        run(world, 12)
        assert trailer.sleeping == sleep
        start, car.controls.throttle = trailer.position, 0.5
        world.step()
        assert not trailer.sleeping
        run(world, 2)
        travels.append(np.linalg.norm(trailer.position - start))
    assert travels[0] == pytest.approx(travels[1], rel=0.02)


def test_hook_reads_its_substep_s_index_and_time_while_the_world_s_stands_still():
    world, seen = flat_world(), []
    for place, rate in ((0, 180), (20, 0)):
        group = add_car(world, {"simulation.wheel_rate": rate}, position=(0, place, 0)).group
        group.attach(lambda g: seen.append((g.substep_index, g.substep_time, world.time)))
    run(world, 2 / 60)
    expected = [
        (index, (tick + index / count) / 60, tick / 60)
        for tick in (0, 1)
        for count in (3, 4)
        for index in range(count)
    ]
    assert np.array(seen) == pytest.approx(np.array(expected))
    assert (group.substep_index, group.substep_time) == (0, world.time)


def test_hook_may_let_its_group_sleep_and_runs_again_when_it_wakes():
    world, calls = flat_world(sleep=True), []
    car = add_car(world)
    car.group.attach(calls.append, may_sleep=True)
    car.group.attach(id)
    run(world, 3)
    assert not car.sleeping
    car.group.detach(id)
    run(world, 1)
    assert car.sleeping
    calls.clear()
    run(world, 1)
    assert not calls
    car.controls.throttle = 1
    world.step()
    assert len(calls) == 4


@pytest.mark.parametrize("override", [0, -1, -500])
def test_rate_override_of_zero_or_less_takes_the_world_s(override):
    world, calls = flat_world(wheel_rate=300), []
    car = add_car(world, {"simulation.wheel_rate": override})
    car.group.attach(calls.append)
    world.step()
    assert len(calls) == car.group.substeps == 5
