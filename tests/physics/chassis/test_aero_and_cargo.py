"""What else loads a vehicle: the air, and its cargo."""

import numpy as np
import pytest

import physics
from tests.drives import AIR, NO_LOSSES, acceleration, rolling_mass, start, yaw_rate
from tests.support import G, add_car, flat_world, run


def axle_loads(car):
    return np.array([wheel.load for wheel in car.wheels]).reshape(2, 2).sum(axis=1)


def shared_by_the_axles(force, x):
    return force * np.array([x + 1.35, 1.40 - x]) / 2.75


@pytest.mark.parametrize(("area", "speed"), [(0.66, 40), (2, 40), (2, 20)])
def test_drag_slows_a_coasting_car_as_the_square_of_its_speed(area, speed):
    world, car = start(NO_LOSSES | {"aero.drag_area": area}, speed=speed, selector="N")
    run(world, 0.5)
    expected = 0.5 * AIR * area * car.speed**2 / rolling_mass(car)
    assert -acceleration(world, car, 0.1) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("area", "position"), [(1.5, 0), (1.5, -1), (-1, 0.5)])
def test_downforce_loads_the_axles_by_where_it_acts(area, position):
    settings = {"aero.downforce_area": area, "aero.downforce_position": position}
    world, car = start(NO_LOSSES | settings, speed=40, selector="N")
    resting = axle_loads(car)
    run(world, 3)
    force = 0.5 * AIR * area * car.speed**2
    expected = shared_by_the_axles(force, car.centre_of_mass[0] + position)
    assert axle_loads(car) - resting == pytest.approx(expected, abs=0.03 * abs(force))


@pytest.mark.parametrize(("mass", "x"), [(100, -1.8), (300, 0.5)])
def test_cargo_put_in_while_running_loads_the_axles_by_its_place(mass, x):
    world, car = start()
    resting = axle_loads(car)
    car.update({"cargo.mass": mass, "cargo.position": (x, 0, 0.6)})
    run(world, 4)
    expected = shared_by_the_axles(mass * G, x)
    assert axle_loads(car) - resting == pytest.approx(expected, abs=0.04 * mass * G)


def test_cargo_far_from_the_middle_makes_a_car_harder_to_turn():
    def turn_from_a_kick(x):
        _, car = start({"cargo.mass": 300, "cargo.position": (x, 0, 0.54)})
        car.apply_impulse((0, 1000, 0), car.position + np.array([1, 0, 0]))
        return yaw_rate(car)

    added = 1000 / turn_from_a_kick(-1.8) - 1000 / turn_from_a_kick(0.2)
    assert added == pytest.approx(1500 * 300 / 1800 * 2**2, rel=0.03)


@pytest.mark.parametrize("wind", [-15, 10, 30])
def test_drag_and_lift_follow_the_speed_through_the_air(wind):
    settings = {"aero.drag_area": 2, "aero.front_lift": -0.5, "aero.rear_lift": -0.5}
    world, car = start(NO_LOSSES | settings, speed=20, selector="N")
    world.wind, weight = (wind, 0, 0), axle_loads(car).sum()
    run(world, 2)
    pressure = 0.5 * AIR * (wind - car.speed) * abs(wind - car.speed)
    assert axle_loads(car).sum() - weight == pytest.approx(abs(pressure) * 2, rel=0.03)
    assert acceleration(world, car, 0.1) == pytest.approx(
        pressure * 2 / rolling_mass(car), rel=0.02
    )


def test_crosswind_pushes_and_turns_a_car_by_the_side_area_and_where_it_acts():
    world, car = start({"aero.drag_area": 0, "aero.side_area": 4, "aero.side_position": 0.5})
    world.gravity, world.wind, car.position = (0, 0, 0), (0, 20, 0), (0, 0, 5)
    run(world, 0.1)
    impulse = 0.5 * AIR * 4 * 20**2 * 0.1
    assert car.velocity[1] == pytest.approx(impulse / 1500, rel=0.02)
    assert yaw_rate(car) == pytest.approx(impulse * 0.5 / 2550, rel=0.02)


def test_the_wind_is_a_channel_in_the_vehicles_axes():
    world = flat_world()
    car = add_car(world, heading=np.pi / 2)
    with physics.Telemetry(car, ["*wind"]) as log:
        for wind in ((0, 0, 0), (-3, -8, 0)):
            world.wind = wind
            world.step()
            log.sample()
    assert log["headwind"] == pytest.approx([0, 8], abs=0.01)
    assert log["crosswind"] == pytest.approx([0, 3], abs=0.01)


def test_wind_wakes_a_car_and_is_kept_by_a_snapshot():
    world = flat_world(sleep=True)
    car = add_car(world)
    car.controls.selector = "N"
    run(world, 2)
    still = world.snapshot()
    assert car.sleeping
    world.wind = (40, 0, 0)
    run(world, 2)
    assert car.speed > 0.3
    world.restore(still)
    assert not world.wind.any()
