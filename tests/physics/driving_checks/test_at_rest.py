"""Faults of a vehicle that should be standing still."""

import math

import numpy as np
import pytest

import physics
from tests.physics.driving_checks.vehicles import NO_HEAT, only_on, stop_creep
from tests.support import (
    G,
    add_car,
    add_cart,
    add_plane,
    flat_world,
    locked_friction,
    magic_formula,
    run,
    speed_of,
)

ICE = (10, 1.9, 0.12, 1.0)
NO_AIR = {"aero.drag_area": 0}


def rolling_mass(car):
    return car.mass + sum(wheel.inertia / wheel.radius**2 for wheel in car.wheels)


@pytest.mark.parametrize("grade", [0.1, 0.2, 0.3])
def test_braked_car_holds_on_a_grade_at_any_heading(grade):
    world = flat_world(grade=grade)
    cars = [add_car(world, position=(0, 20 * i, 1), heading=i * math.pi / 4) for i in range(8)]
    for car in cars:
        car.controls.brake = 1
    run(world, 3)
    settled = np.array([car.position for car in cars])
    run(world, 60)
    assert np.linalg.norm([car.position for car in cars] - settled, axis=1).max() < 0.001


@pytest.mark.parametrize("heading", [0, math.pi / 2, 2.5])
def test_car_placed_on_a_grade_does_not_sag(heading):
    world = flat_world(grade=0.3)
    soft = 20  # N/m per N: unaided, the anchors would stretch by 14 mm
    car = add_car(
        world,
        {"anchor.longitudinal_stiffness": soft},
        position=(0, 0, 1),
        heading=heading,
    )
    car.controls.brake = 1
    world.step()
    start = car.wheels[0].contact_point
    run(world, 3)
    unaided = math.sin(math.atan(0.3)) / soft
    assert np.linalg.norm(car.wheels[0].contact_point - start) < unaided / 4


def test_handbrake_alone_holds_on_a_20_percent_grade():
    world = flat_world(grade=0.2)
    car = add_car(world, position=(0, 0, 1), heading=0.3)
    car.controls.handbrake = 1
    run(world, 4)
    settled = car.position
    run(world, 30)
    assert np.linalg.norm(car.position - settled) < 0.001


def test_car_with_one_side_on_ice_holds_by_the_other():
    world = physics.World(sleep=False)
    add_plane(world, "ice", 0.2, y=(0, 50))
    add_plane(world, "asphalt", 0.2, y=(-50, 0))
    car = add_car(world, position=(0, 0, 1))
    car.controls.brake = 1
    run(world, 4)
    settled = car.position
    run(world, 30)
    assert np.linalg.norm(car.position - settled) < 0.001


@pytest.mark.parametrize("heading", [0, math.pi])
def test_braked_car_slides_on_ice_as_mechanics_predicts(heading, tyres):
    world = flat_world("ice", grade=0.3)
    car = add_car(world, NO_AIR | {"assists.abs": False}, position=(0, 0, 1), heading=heading)
    car.controls.brake = 1
    run(world, 3)
    slope = math.atan(0.3)
    friction = magic_formula(ICE, 1.0)
    if tyres:  # ice scales the file's curve by its capacity over asphalt's
        ice, road = (physics.load_preset(each).longitudinal.capacity for each in ("ice", "asphalt"))
        friction = locked_friction(car) * ice / road
    expected = 3 * G * (math.sin(slope) - friction * math.cos(slope))
    assert speed_of(car) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("sleep", [False, True])
@pytest.mark.parametrize("grade", [0.03, 0.014])
def test_unbraked_car_in_neutral_rolls_as_mechanics_predicts(grade, sleep):
    world = flat_world(grade=grade, sleep=sleep)
    car = add_car(world, NO_AIR | {"tyre.rolling_resistance": 0.012}, position=(0, 0, 1))
    car.controls.selector = "N"
    run(world, 10)
    slope, resistance = math.atan(grade), car.get("tyre.rolling_resistance")
    resistance *= car.wheels[0].radius / car.wheels[0].rolling_radius
    force = car.mass * G * (math.sin(slope) - resistance * math.cos(slope))
    assert -car.speed == pytest.approx(10 * force / rolling_mass(car), rel=0.1)


CARTS = {
    "3 wheels": (150, [(0.8, 0.0), -0.5]),
    "4 wheels": (150, [0.8, -0.8]),
    "4 wheels, heavy": (3000, [1.5, -1.5]),
    "6 wheels": (9000, [2.0, -0.8, -2.0]),
    "8 wheels": (20_000, [3.0, 1.5, -1.5, -3.0]),
}


@only_on("preset")  # the carts have their own tyres
@pytest.mark.parametrize("cart", CARTS)
@pytest.mark.parametrize("nudge", [(0.2, 0, 0), (0, 0.2, 0), (0, 0, -0.2), (0.12, 0.12, 0.1)])
@pytest.mark.parametrize("brake", [0, 1])
def test_nudged_body_comes_to_rest(cart, nudge, brake):
    world = flat_world()
    mass, axles = CARTS[cart]
    box, group = add_cart(world, mass, axles, track=1.2 if mass < 1000 else 2.2)
    group.controls.brake = brake
    run(world, 1)
    box.velocity = nudge
    run(world, 3)
    assert run(world, 1, lambda: speed_of(box)).max() < 0.001
    assert sum(wheel.load for wheel in group.wheels) == pytest.approx(mass * G, rel=0.005)


@pytest.mark.parametrize("nudge", [(0, 0.2, 0), (0, 0, -0.2), (0.12, 0.12, 0.1)])
def test_nudged_car_comes_to_rest(nudge):
    world = flat_world()
    car = add_car(world)
    car.controls.brake, car.velocity = 1, nudge
    run(world, 3)
    assert run(world, 1, lambda: speed_of(car)).max() < 0.001
    assert sum(wheel.load for wheel in car.wheels) == pytest.approx(car.mass * G, rel=0.005)


def test_gently_braked_car_is_not_snatched_to_a_halt():
    world = flat_world()
    car = add_car(world, NO_AIR, speed=2)
    car.controls.selector = "N"
    force = 0.2 * rolling_mass(car) - car.get("tyre.rolling_resistance") * car.mass * G
    for wheel in car.wheels:
        wheel.brake_torque = force * wheel.radius / 4
    run(world, 0.5)
    speeds = run(world, 11, lambda: car.speed)
    slowing = -np.diff(speeds)[speeds[1:] > 0.05] * world.tick_rate
    assert abs(speeds[-1]) < 0.01
    assert np.abs(slowing / 0.2 - 1).max() < 0.2


def test_brake_holds_against_a_third_of_its_torque_and_lets_go_at_once():
    world = flat_world()
    car = add_car(world)
    for wheel in car.wheels:
        wheel.brake_torque = 900
    run(world, 1)
    start = car.position
    for wheel in car.wheels[:2]:
        wheel.motor_torque = 4 * 900 / 3 / 2
    run(world, 10)
    assert np.linalg.norm(car.position - start) < 0.005
    for wheel in car.wheels:
        wheel.brake_torque = 0
    run(world, 0.2)
    assert car.speed > 0.3


@only_on("preset", "tir", "roadster", "racer")  # the pickup's converter outpulls its rear brakes
def test_brake_pedal_holds_against_the_throttle():
    world = flat_world()
    car = add_car(world)
    car.controls.brake, car.controls.throttle = 1, 0.5
    run(world, 10)
    assert sum(wheel.applied_drive_torque for wheel in car.wheels) > 1000
    assert np.linalg.norm(car.position[:2]) < 0.005
    car.controls.brake = 0
    run(world, 0.2)
    assert car.speed > 0.2


def set_all(things, name, value):
    for thing in things:
        setattr(thing, name, value)


def throw_crate(world, car, _):
    crate = world.add_box((0.5, 0.5, 0.4), car.position + np.array([0, 1.1, 0.05]), mass=400)
    crate.velocity = (0, -8, 0)


WAKERS = {
    "throttle": lambda w, car, deck: set_all([car.controls], "throttle", 0.5),
    "motor torque": lambda w, car, deck: set_all(car.wheels, "motor_torque", 500),
    "steering": lambda w, car, deck: set_all([car.controls], "steer", 0.5),
    "brake released": lambda w, car, deck: set_all([car.controls], "brake", 0),
    "impulse": lambda w, car, deck: car.apply_impulse((0, 6000, 0), car.position),
    "collision": throw_crate,
    "deck moves": lambda w, car, deck: set_all([deck], "velocity", (1, 0, 0)),
    "deck jumps": lambda w, car, deck: set_all([deck], "position", deck.position - (0, 0, 0.3)),
    "deck removed": lambda w, car, deck: w.remove(deck),
    "setting": lambda w, car, deck: car.set("brakes.strength", 0),
    "gravity": lambda w, car, deck: set_all([w], "gravity", (-4, 0, -9)),
}


@pytest.mark.parametrize("cause", WAKERS)
def test_sleeping_car_wakes_at_once_and_moves_as_if_it_never_slept(cause):
    travels = []
    for sleep in (True, False):
        world = flat_world(sleep=sleep, gravity=(-0.5, 0, -9.8))
        deck = world.add_box((30, 10, 0.4), (0, 0, 1), kinematic=True, material="asphalt")
        car = add_car(world, NO_HEAT, position=(0, 0, 2))
        car.controls.brake = 0.1
        stop_creep(car)
        run(world, 4)
        assert car.sleeping == sleep
        start = car.wheels[0].hub_position
        WAKERS[cause](world, car, deck)
        world.step()
        assert not car.sleeping
        run(world, 0.1)
        for crate in world.bodies[2:]:  # its later tumbling is chaotic
            world.remove(crate)
        run(world, 1.4)
        travels.append(np.linalg.norm(car.wheels[0].hub_position - start))
    assert travels[0] == pytest.approx(travels[1], rel=0.02, abs=1e-4)


def test_sleeping_car_wakes_in_the_tick_that_another_hits_it():
    world = flat_world(sleep=True)
    parked = add_car(world, NO_HEAT)
    stop_creep(parked)
    run(world, 2)
    other = add_car(world, position=(-20, 0, 0), speed=8)
    run(world, 1)
    assert parked.sleeping
    while other.speed > 6.5:
        world.step()
    assert not parked.sleeping
    assert parked.speed > 1
