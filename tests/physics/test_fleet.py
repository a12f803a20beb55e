import math

import numpy as np
import pytest

import physics
from tests.support import G, add_car, flat_world, run

VEHICLES = physics.assets.shipped_names("models")


def ghosts(world, count, name="sedan", settings=None, **placement):
    return physics.Fleet(
        add_car(world, settings, name, ghost=True, **placement) for _ in range(count)
    )


def trace(fleet, seconds=1.0):
    fleet.control([(0.7, 0.0, 0.2)] * len(fleet.vehicles))
    return run(fleet.world, seconds, lambda: np.hstack(fleet.motion()[::2]))


@pytest.mark.parametrize("name", VEHICLES)
def test_reset_vehicle_drives_to_the_bit_as_a_new_one(name):
    world = flat_world(grade=0.05)
    fleet = ghosts(world, 3, name, {"heat.enabled": True}, position=(0, 0, 1), speed=15)
    fleet.control([(1, 0, 1), (0, 1, -1), (1, 0.3, 0)])
    for car in fleet.vehicles:
        car.controls.handbrake, car.wheels[0].motor_torque = 0.5, 30
        car.wheels[1].puncture()
        car.wheels[-1].enabled = False
    run(world, 1.5)
    untouched = fleet.vehicles[1].position
    fleet.reset((40, 5, 3), 0.4, 8.0, which=[0, 2])
    assert (fleet.vehicles[1].position == untouched).all()
    new = ghosts(world, 1, name, {"heat.enabled": True}, position=(40, 5, 3), heading=0.4, speed=8)
    paths = trace(physics.Fleet([*fleet.vehicles, *new.vehicles]))
    assert np.array_equal(paths[:, 0], paths[:, 3])
    assert np.array_equal(paths[:, 2], paths[:, 3])


def test_reset_takes_a_mask_and_mixed_vehicles_and_brings_trailers():
    world = flat_world()
    names = "sedan", "truck", "racer", "semitrailer"
    *cars, trailer = (add_car(world, name=n, position=(0, 9 * i, 0)) for i, n in enumerate(names))
    hitch, fleet = world.hitch(cars[1], trailer), physics.Fleet(cars)
    fleet.reset([(100, 0, 1), (200, 0, 1)], [0, math.pi / 2], [5, 7], [False, True, True])
    assert fleet.read("x") == pytest.approx([0, 100, 200], abs=0.3)
    assert fleet.read("speed") == pytest.approx([0, 5, 7])
    assert fleet.read("heading") == pytest.approx([0, 0, math.pi / 2], abs=1e-6)
    assert hitch.gap < 0.05


@pytest.mark.parametrize(("is_ghost", "height"), [(False, 1.5), (True, 0.5)])
def test_reset_stands_on_a_turned_platform_and_but_for_a_ghost_on_a_loose_slab(is_ghost, height):
    world = flat_world()
    fleet = physics.Fleet([add_car(world, ghost=is_ghost)])
    (rest,) = fleet.read("z")
    platform = world.add_box((9, 9, 1), (50, 0, 0), kinematic=True)
    platform.rotation, platform.velocity = [(0, -1, 0), (1, 0, 0), (0, 0, 1)], (2, 0, 0)
    world.add_box((9, 9, 1), (50, 0, 1), mass=9000).velocity = (3, 0, 0)
    fleet.reset((50, 0, 3))
    assert fleet.read("z") == pytest.approx(rest + height)
    assert fleet.read("speed") == pytest.approx(2 if is_ghost else 3, abs=0.01)


def test_chosen_trailer_stays_hitched_though_it_is_listed_before_its_tractor():
    world = flat_world()
    car, trailer = add_car(world), add_car(world, name="trailer", position=(0, 20, 0))
    hitch = world.hitch(car, trailer)
    physics.Fleet([trailer, car]).reset([(0, 50, 1), (90, 0, 1)])
    assert world.hitches == [hitch]
    assert hitch.gap < 0.05


def test_rigs_that_swap_places_do_not_stand_on_each_others_trailers():
    world = flat_world()
    trucks = [add_car(world, name="truck", position=(0, y, 0), speed=9) for y in (0, 20)]
    trailers = physics.Fleet(
        world.hitch(truck, add_car(world, name="semitrailer", position=(0, -20, 0))).trailer
        for truck in trucks
    )
    heights = trailers.read("z")
    physics.Fleet(trucks).reset([(0, 20, 1), (0, 0, 1)])
    assert trailers.read("z") == pytest.approx(heights, abs=0.01)
    assert trailers.read("speed") == pytest.approx(0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positions": [(0, 0, 0)] * 2}, "positions must have the shape"),
        ({"positions": (0, 0, math.nan)}, "each of positions"),
        ({"positions": (0, 0, 0), "which": [3]}, "indices below 3"),
        ({"positions": (0, 0, 0), "which": [1, 1]}, "twice"),
        ({"positions": (0, 0, 0), "which": [0.5]}, "indices"),
    ],
)
def test_wrong_reset_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        ghosts(flat_world(), 3).reset(**arguments)


def test_every_telemetry_channel_reads_as_the_log_has_it():
    world = flat_world()
    cars = [add_car(world, position=(0, 20 * i, 0), speed=10 + i) for i in range(2)]
    for index, car in enumerate(cars):
        world.hitch(car, add_car(world, name="trailer", position=(-30, 20 * index, 0)))
    fleet, log = physics.Fleet(cars), physics.Telemetry(cars[1])
    fleet.control([(0.2, 0, 0), (1, 0, 0.1)])
    run(world, 0.5, log.sample)
    names = [name for name in log if name != "time"]
    assert {"lateral_acceleration", "hitch1.angle", "trailer1.yaw_rate"} < set(names)
    for name in names:
        assert fleet.read(name)[1] == pytest.approx(log[name][-1], rel=1e-5, abs=1e-6), name
    with pytest.raises(ValueError, match="yaw_rate"):
        fleet.read("yawrate")


def test_each_vehicle_takes_its_own_settings_or_none_does():
    fleet = ghosts(flat_world(), 3)
    fleet.update({"cargo.mass": np.array([100, 300])}, which=[0, 2])
    with pytest.raises(physics.SettingError, match=r"cargo\.mass"):
        fleet.update({"cargo.mass": [5, 5, -1]})
    assert fleet.get("cargo.mass") == [100, 0, 300]
    run(fleet.world, 3)
    weights = fleet.wheels("load").reshape(3, 4).sum(axis=1)
    assert weights == pytest.approx(G * np.array([1600, 1500, 1800]), rel=0.002)


def test_wheel_torques_act_as_each_wheels_own_and_wake_it():
    world = flat_world(sleep=True)
    fleet, twins = (ghosts(world, 2, "truck") for _ in range(2))
    run(world, 2)
    assert fleet.read("sleeping").all()
    count = len(fleet.vehicles[0].wheels)
    motor, brake = np.random.default_rng(0).uniform((0, 0), (900, 90), (2, count, 2)).T.mT
    fleet.set_wheel_torques(motor, brake)
    wheels = [wheel for car in twins.vehicles for wheel in car.wheels]
    for wheel, drive, hold in zip(wheels, motor.ravel(), brake.ravel(), strict=True):
        wheel.motor_torque, wheel.brake_torque = drive, hold
    run(world, 1)
    assert (fleet.read("speed") > 0.1).all()
    assert np.array_equal(fleet.read("speed"), twins.read("speed"))


def test_fan_sees_walls_and_other_cars_but_not_its_own_or_ghosts():
    world = flat_world()
    world.add_box((1, 100, 4), (20.5, 0, 2))
    cars = [add_car(world, position=(0, y, 0)) for y in (0, 6)]
    add_car(world, position=(10, 0, 0), ghost=True)
    ranges = physics.Fleet(cars).ranges([0, math.pi / 3, math.pi / 2, math.pi], reach=60)
    ahead, side = 20 - cars[0].position[0], 6 - cars[1].get("body.size")[1] / 2
    assert ranges[0] == pytest.approx([ahead, 2 * ahead, side, 60], abs=0.1)
    assert ranges[1, 2] == 60


def test_fans_agree_with_single_rays():
    random, world = np.random.default_rng(1), flat_world()
    for place in random.uniform((-30, -30, 0), (30, 30, 0.1), (12, 3)):
        world.add_mesh(place + random.uniform((-5, -5, 3), (5, 5, 6), (3, 3)), [(0, 1, 2)])
        world.add_box((1, 2, 1), (place[1], 40 + place[0] / 5, 0.5), mass=9)
    cars = [add_car(world, position=(7 * i, 3 * i, 0), heading=i) for i in range(4)]
    angles, elevations = random.uniform((-3, -0.1), (3, 0.3), (200, 2)).T
    ranges = physics.Fleet(cars).ranges(angles, 50, (1, 0, 0.1), elevations)
    level = np.cos(elevations)
    directions = np.c_[level * np.cos(angles), level * np.sin(angles), np.sin(elevations)]
    for car, own in zip(cars, ranges, strict=True):
        starts = np.tile(car.position + car.rotation @ (1, 0, 0.1), (200, 1))
        hits = world.cast_rays(starts, starts + 50 * directions @ car.rotation.T, ignore=car)
        expected = np.where(hits.hit, np.linalg.norm(hits.point - starts, axis=1), 50)
        assert 20 < hits.hit.sum() < 180
        assert own == pytest.approx(expected, abs=1e-3)


def test_survivors_of_many_removals_drive_as_if_alone():
    world = flat_world()
    cars = [add_car(world, name=VEHICLES[i % 3], ghost=True, speed=9) for i in range(12)]
    alone = ghosts(flat_world(), 1, VEHICLES[11 % 3], speed=9)
    for car in cars[:11]:
        world.remove(car)
    assert np.array_equal(trace(physics.Fleet(cars[11:])), trace(alone))
