import math

import numpy as np
import pytest


def run(session, commands):
    session.console.execute(commands)
    while session.console.busy:
        session.clock.advance(0.1)
    assert session.console.failures == 0, session.console.log[-1].text


def test_reset_stands_an_upturned_car_on_its_wheels_where_it_lay(session):
    car = session.car
    car.position, car.rotation = (20, 10, 1.5), np.diag([-1.0, 1.0, -1.0])
    run(session, "wait 2")
    lay_at = car.position
    assert car.rotation[2, 2] < -0.9
    run(session, "reset; wait 1")
    assert car.rotation[2, 2] > 0.999
    assert all(wheel.grounded for wheel in car.wheels)
    assert math.dist(car.position[:2], lay_at[:2]) < 0.5


def test_reset_brings_back_a_car_that_fell_off_the_level(session):
    run(session, "goto kerb")
    session.car.position = (5000, 0, -40)
    run(session, "reset")
    assert session.car.position[:2] == pytest.approx((70, 0), abs=0.5)


def test_goto_and_teleport_take_degrees_and_km_h(session):
    run(session, "goto WALL 36")
    assert session.car.velocity == pytest.approx((-10, 0, 0), abs=0.01)
    run(session, "teleport 5 6 1 90 72")
    assert session.car.velocity == pytest.approx((0, 20, 0), abs=0.01)


def test_gravity_and_rates_act_and_outlast_a_change_of_level(session):
    run(
        session,
        f"gravity 0 0 -1.62; tick_rate 100; wheel_rate 300; level '{session.sandbox.level.path}'",
    )
    session.car.position = (0, 0, 50)
    run(session, "step 100")
    assert session.car.velocity[2] == pytest.approx(-1.62, rel=0.02)
    assert session.world.group_of(session.car).substeps == 3


def test_spawned_vehicles_do_not_overlap_and_can_be_removed(session):
    run(session, "spawn sedan; spawn sedan; spawn sedan 0 4; wait 1")
    places = sorted(vehicle.position[:2].tolist() for vehicle in session.world.vehicles)
    assert min(math.dist(a, b) for a in places for b in places if a is not b) > 3.9
    run(session, "despawn")
    assert list(session.world.vehicles) == [session.car]


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("level nowhere", "proving_ground"),
        ("vehicle sedn", "Did you mean 'sedan'?"),
        ("goto krb", "Did you mean 'kerb'?"),
        ("tick_rate 0", "a number from"),
        ("teleport 1 2", "teleport X Y Z"),
        ("teleport 1 2 up", "Z: 'up' is not allowed"),
        ("shift left", "up or down"),
    ],
)
def test_a_refused_command_leaves_the_drive_as_it_was(session, line, cure):
    car, world = session.car, session.world
    session.console.execute(line)
    assert cure in session.console.log[-1].text
    assert (session.car, session.world) == (car, world)
    session.clock.advance(0.1)


@pytest.mark.usefixtures("towing")
def test_a_trailer_follows_brakes_with_the_car_and_can_be_left_and_fetched(session):
    [cart] = session.sandbox.trailers
    run(session, "throttle 1; wait 2; throttle 0; brake 0.5; wait 0.1")
    assert cart.speed == pytest.approx(session.car.speed, abs=0.1)
    assert cart.speed > 3
    assert cart.controls.brake == 0.5
    run(session, "reset; unhitch; brake 0; throttle 1; wait 2")
    assert abs(cart.speed) < 0.1
    run(session, "reset; hitch")
    assert session.sandbox.trailers == [cart]


def test_what_cannot_be_towed_is_refused_and_not_left_in_the_way(session):
    session.console.execute("hitch sedan")
    assert "cannot tow" in session.console.log[-1].text
    assert session.world.vehicles == [session.car]


def test_shifting_down_at_rest_reaches_reverse_but_not_while_moving(session):
    run(session, "goto start 10; shift down; shift down; wait 0.1")
    assert session.car.controls.selector == "D"
    run(session, "reset; wait 0.1; shift down; shift down; throttle 0.5; wait 1")
    assert session.car.speed < -0.5
    run(session, "shift up; shift up")
    assert session.car.controls.selector == "D"


@pytest.mark.parametrize(
    ("name", "flat"),
    [("Front.Right", [1]), ("rear", [2, 3]), ("3", [2]), ("all", [0, 1, 2, 3])],
)
def test_puncture_empties_the_named_tyres_and_new_tyres_fills_them(session, name, flat):
    wheels = session.car.wheels
    run(session, f"puncture {name} 0.5; wait 0.5")
    expected = [230e3 * (math.exp(-3) if index in flat else 1) for index in range(4)]
    assert [wheel.tyre_pressure for wheel in wheels] == pytest.approx(expected, rel=0.1)
    run(session, "new_tyres; wait 0.1")
    assert [wheel.tyre_pressure for wheel in wheels] == pytest.approx([230e3] * 4)


def test_new_tyres_leaves_the_other_wheels_alone(session):
    run(session, "puncture all; new_tyres front.left")
    assert [wheel.punctured for wheel in session.car.wheels] == [False, True, True, True]


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("puncture front.lef", "Did you mean 'front.left'"),
        ("new_tyres 5", "WHEEL"),
        ("puncture all -1", "SECONDS"),
    ],
)
def test_a_wrong_wheel_or_time_is_explained_and_punctures_nothing(session, command, told):
    session.console.execute(command)
    assert told in session.console.log[-1].text
    assert not any(wheel.punctured for wheel in session.car.wheels)
