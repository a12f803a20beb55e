import math

import pytest

import physics

BEYOND = (9000, 0, 1)


def run(session, seconds):
    for _ in range(round(60 * seconds)):
        session.clock.step()


def stands(vehicle):
    return all(wheel.grounded for wheel in vehicle.wheels) and abs(vehicle.speed) < 0.5


@pytest.mark.parametrize("gravity", [9.81, 1.62])
def test_the_driven_vehicle_comes_back_to_its_last_station(session, gravity):
    session.console.execute(f"goto wall; gravity 0 0 -{gravity}")
    session.car.position = BEYOND
    run(session, 8)
    assert session.car.position[:2] == pytest.approx((-60, 0), abs=0.3)
    assert stands(session.car)
    assert session.console.log[-1].text == "The Sedan fell off the level, and is back."


@pytest.mark.usefixtures("towing")
def test_a_trailer_comes_back_behind_its_tractor(session):
    session.sandbox.teleport(BEYOND, 0.0)
    run(session, 4)
    (trailer,) = session.sandbox.trailers
    assert -6 < trailer.position[0] - session.car.position[0] < -2
    assert stands(trailer)


def test_another_vehicle_comes_back_beside_whatever_has_taken_its_place(session):
    other = session.sandbox.spawn(physics.load_vehicle("hatch"), (0, -50, 1), 0.0)
    run(session, 0.3)
    other.position = BEYOND
    session.sandbox.teleport((0, -50, 1), 0.0)
    run(session, 4)
    assert 5 < math.dist(other.position[:2], (0, -50)) < 10
    assert stands(other)
    assert session.car.position[:2] == pytest.approx((0, -50), abs=0.3)


def test_a_vehicle_spawned_over_nothing_is_brought_to_the_level_once(session):
    other = session.sandbox.spawn(physics.load_vehicle("hatch"), BEYOND, 0.0)
    run(session, 7)
    assert stands(other)
    assert len(session.console.log) == 1


def test_a_fallen_prop_is_removed(session):
    crate = session.world.add_box((1, 1, 1), BEYOND, mass=10)
    run(session, 4)
    assert crate not in session.world.bodies
