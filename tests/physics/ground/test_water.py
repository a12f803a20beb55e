import math

import pytest

import physics
from tests.physics.tyre.rig import Rig
from tests.support import add_car, add_plane, flat_world, on_tir, run


def horne(kilopascals):
    return 6.36 * math.sqrt(kilopascals) / 3.6


def wet_rig(settings=None, depth=0.01):
    rig = Rig(settings)
    table = {"material": {"asphalt": {"water_depth": depth}}}
    rig.world.ground.library = rig.world.ground.library.extended(table, "the test")
    return rig


def planing_speed(settings=None, depth=0.01):
    """The least, to 0.25 m/s, at which a locked wheel has a twentieth of its grip on a dry road."""
    rig, dry = wet_rig(settings, depth), Rig(settings).steady(20, -1)[0]
    speeds = (quarter / 4 for quarter in range(40, 400))
    return next(speed for speed in speeds if rig.move(speed, -1).run(0.03)[-1, 0] / dry < 0.05)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("sedan", {}),
        ("sedan", {"tyre.pressure_kpa": 120}),
        ("sedan", {"tyre.tread_depth": 0}),
        ("sedan", on_tir()),
        ("coupe", {}),
        ("offroader", {}),
        ("truck", {}),
    ],
)
def test_full_aquaplaning_comes_within_15_percent_of_hornes_speed(name, settings):
    def grip(share):
        world = flat_world("standing_water")
        car = add_car(world, settings, name)
        wheel = car.wheels[0]
        car.teleport((0, 0, 0), speed=share * horne(wheel.tyre_pressure / 1000))
        run(world, 0.05)
        return wheel.aquaplaning, wheel.capacity[1] / wheel.load

    (slow, wet_grip), (below, _), (above, least_grip) = map(grip, (0.1, 0.85, 1.15))
    assert slow < 0.02
    assert below < above == 1
    assert least_grip < 0.06 * wet_grip


def test_a_narrower_tyre_deeper_grooves_more_air_and_less_water_put_it_off():
    usual = planing_speed()
    assert planing_speed({"tyre.width": 0.145}) > 1.04 * usual
    assert planing_speed({"tyre.tread_depth": 0.0016}) < 0.95 * usual
    assert planing_speed({"tyre.pressure_kpa": 300}) == pytest.approx(
        usual * math.sqrt(300 / 230), rel=0.02
    )
    assert planing_speed(depth=0.002) > 1.25 * usual


@pytest.mark.parametrize(("depth", "speed"), [(0.01, 10), (0.01, 20), (0.25, 3)])
def test_water_drags_by_its_dynamic_pressure_on_the_front_of_the_tyre(depth, speed):
    drag = wet_rig(depth=depth).move(speed).run(0.1, lambda wheel: wheel.ground_resistance)[-1]
    assert drag == pytest.approx(0.7 * 0.5 * 1000 * speed**2 * 0.215 * depth, rel=0.01)


@pytest.mark.parametrize("side", [1, -1])
def test_a_puddle_under_one_side_tugs_the_car_towards_it(side):
    world = physics.World()
    add_plane(world, "standing_water", y=sorted((0.3 * side, 50 * side)))
    add_plane(world, "asphalt", y=sorted((0.3 * side, -50 * side)))
    car = add_car(world, speed=22)
    car.controls.selector = "N"
    run(world, 0.6)
    assert side * car.angular_velocity[2] > math.radians(0.5)
