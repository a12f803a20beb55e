import math

import numpy as np
import pytest

from game.driving.driver import Driver, Route, Traffic, compile_kernels
from game.driving.driver_model import drive
from physics.objects.fleet import Fleet
from tests.support import add_car, flat_world

VARIANTS = {
    "sedan": {},
    "four-wheel steer": {"axle.rear.steering.share": -0.3},
    "manual": {"gearbox.kind": "manual"},
}


def follow(driver, seconds, sample):
    samples = []
    for _ in range(round(seconds * 60)):
        driver.update()
        driver.vehicles[0].world.step()
        samples.append(sample())
    return np.array(samples)


def car_on(route, settings=None, world=None, distance=0.0, speed=0.0):
    position, heading = route.place(distance)
    return add_car(world or flat_world(), settings, position=position, heading=heading, speed=speed)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("radius", "speed"), [(12, 4), (40, 12), (300, 30)])
def test_driver_holds_a_circle_at_its_speed(variant, radius, speed):
    route = Route.circle(radius, clockwise=radius == 40)
    car = car_on(route, VARIANTS[variant], speed=speed / 2)
    driver = Driver(car, route, speed)
    samples = follow(driver, 30, lambda: (np.hypot(*car.position[:2]) - radius, car.speed))
    assert np.abs(samples[:, 0]).max() < 1.0
    assert np.abs(samples[-180:, 0]).max() < 0.1
    assert samples[-180:, 1] == pytest.approx(speed, abs=0.15)


@pytest.mark.parametrize(
    ("name", "trailer"),
    [("coupe", None), ("carrier", None), ("offroader", None), ("truck", "semitrailer")],
)
def test_driver_takes_any_vehicle_through_a_slalom(name, trailer):
    x, world = np.arange(0.0, 400.0), flat_world()
    route = Route(np.column_stack([x, 3 - 3 * np.cos(x / 15)]))
    car = add_car(world, name=name)
    if trailer:
        world.hitch(car, add_car(world, name=trailer, position=(-50, 0, 0)))
    driver = Driver(car, route, 12.0)
    assert np.abs(follow(driver, 20, lambda: driver.offset)).max() < 0.5
    assert car.speed == pytest.approx(12, abs=0.3)


@pytest.mark.parametrize(("speed", "heading"), [(3, 0), (8, 0), (20, 0), (45, 0), (5, math.pi)])
def test_driver_joins_a_line_without_weaving(speed, heading):
    car = add_car(flat_world(), position=(0, 4, 0), heading=heading, speed=speed)
    driver = Driver(car, Route.line((-100, 0)), speed)
    sideways, steer = follow(driver, 30, lambda: (car.position[1], car.controls.steer)).T
    assert np.abs(steer[-120:]).max() < 0.005
    assert abs(sideways[-1]) < 0.02
    assert heading or sideways.min() > -0.5


def test_driver_slows_for_a_bend_and_stops_at_the_end():
    turn = np.linspace(0, math.pi, 60)
    straight = np.arange(0.0, 200.0)
    points = [(x, 0) for x in straight] + [
        (200 + 20 * np.sin(a), 20 - 20 * np.cos(a)) for a in turn
    ]
    route = Route(points + [(199 - x, 40) for x in straight[:100]])
    car = car_on(route, speed=25)
    driver = Driver(car, route, 25.0, grip=3.0)
    x, speed, offset = follow(driver, 40, lambda: (car.position[0], car.speed, driver.offset)).T
    assert speed[x > 210] == pytest.approx(math.sqrt(3.0 * 20), rel=0.1)
    assert np.abs(offset).max() < 0.5
    assert driver.finished
    assert car.position[:2] == pytest.approx((100, 40), abs=1.0)
    assert abs(car.speed) < 0.01


def test_driver_keeps_to_its_branch_of_a_figure_of_eight():
    angle = np.linspace(0, 2 * math.pi, 500)
    route = Route(np.column_stack([60 * np.sin(angle), 30 * np.sin(2 * angle)]), closed=True)
    car = car_on(route)
    driver = Driver(car, route, 12.0)
    x, offset = follow(driver, 45, lambda: (car.position[0], driver.offset)).T
    assert x.max() > 59
    assert x.min() < -59
    assert np.abs(offset).max() < 0.5


def test_driver_finds_the_route_again_after_a_teleport():
    route = Route.circle(40)
    car = car_on(route)
    driver = Driver(car, route, 10.0)
    follow(driver, 2, lambda: 0)
    car.teleport(*route.place(200.0), speed=10.0)
    assert np.abs(follow(driver, 3, lambda: driver.offset)).max() < 0.5
    assert driver.distance == pytest.approx(230, abs=2)


def test_fast_traffic_queues_behind_a_slow_car_and_then_a_stopped_one():
    route, world = Route.circle(60), flat_world()
    cars = [car_on(route, world=world, distance=30.0 * index) for index in range(8)]
    traffic = Traffic(cars, route, [15.0] * 7 + [5.0])

    def least_gap():
        return np.diff(np.sort(traffic.distances)).min() - cars[0].get("body.size")[0]

    assert follow(traffic, 40, least_gap).min() > 1.0
    assert [car.speed for car in cars] == pytest.approx([5.0] * 8, abs=0.3)
    traffic.speeds = [15.0] * 7 + [0.0]
    assert follow(traffic, 25, least_gap).min() > 1.0
    assert max(abs(car.speed) for car in cars) < 0.05


@pytest.mark.parametrize(
    ("inside", "turn", "height", "stops"),
    [(0, 0, 0, True), (2.9, math.pi / 2, 0, True), (2.9, 0, 0, False), (0, 0, 9, False)],
    ids=["in the lane", "its nose in the lane", "beside the lane", "on a bridge"],
)
def test_traffic_stops_for_a_parked_car_only_if_that_is_in_its_way(inside, turn, height, stops):
    route, world = Route.circle(40), flat_world()
    car = car_on(route, world=world, distance=-60, speed=12)
    if height:
        world.add_box((8, 8, 0.2), (0, inside - 40, height))
    parked = add_car(world, position=(0, inside - 40, height + 1), heading=turn)
    parked.controls.brake, stood = 1.0, parked.position
    traffic = Traffic([car], route, 12.0, others=[parked])
    speeds = follow(traffic, 14, lambda: car.speed)
    assert parked.position == pytest.approx(stood, abs=0.02)
    if stops:
        assert abs(car.speed) < 0.05
        assert 4 < math.dist(car.position, stood) < 9
        parked.teleport((0, 0, 0))
        assert follow(traffic, 4, lambda: car.speed)[-1] > 6
    else:
        assert speeds.min() > 11


def test_bad_routes_speeds_and_vehicles_are_refused():
    world = flat_world()
    car = add_car(world)
    for points in ([(0, 0)], [(0, 0), (0, 0)], [(0, 0), (math.nan, 1)], [1, 2, 3]):
        with pytest.raises(ValueError, match="a route needs"):
            Route(points)
    for speed in (-1.0, math.nan, [1, 2]):
        with pytest.raises(ValueError, match="one speed"):
            Driver(car, Route.line(), speed)
    with pytest.raises(ValueError, match="does not steer"):
        Driver(add_car(world, {"steering.share": 0}, position=(0, 9, 0)), Route.line(), 5.0)
    driver = Driver(car, Route.line(), 5.0)
    world.remove(car)
    with pytest.raises(RuntimeError, match="removed"):
        driver.update()


def test_fleet_clamps_controls_and_wakes_only_those_that_change():
    world = flat_world(sleep=True)
    cars = [add_car(world, position=(0, 20 * index, 0)) for index in range(2)]
    for _ in range(240):
        world.step()
    fleet = Fleet(cars)
    fleet.control([(0, 0, 0), (3, -1, -2)])
    controls = cars[1].controls
    assert (controls.throttle, controls.brake, controls.steer) == (1, 0, -1)
    assert [car.sleeping for car in cars] == [True, False]
    with pytest.raises(ValueError, match="NaN"):
        fleet.control([(0, 0, 0), (0, 0, math.nan)])


def test_neither_one_driver_nor_traffic_compiles_anything_once_the_game_has_started():
    compile_kernels()
    world = flat_world()
    cars = [add_car(world, ghost=True) for _ in range(2)]
    for driven in (cars[:1], cars):
        Traffic(driven, Route.circle(40.0), 5.0).update()
    assert len(drive.signatures) == 1


def test_driver_that_is_given_another_route_finds_its_place_on_it():
    circle = Route.circle(40.0)
    car = add_car(flat_world(), position=circle.place(100.0)[0])
    driver = Driver(car, circle, 5.0)
    driver.update()
    driver.route = Route.circle(40.0, centre=car.position - circle.place(20.0)[0])
    driver.update()
    assert (driver.distance, driver.offset) == pytest.approx((20, 0), abs=0.01)
