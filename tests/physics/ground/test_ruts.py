import numpy as np
import pytest

import physics
from physics.ground.rut_grid import Stamp
from tests.support import add_car, add_plane, flat_world, run


def driving(world, **placement):
    car = add_car(world, name="offroader", speed=6, **placement)
    car.controls.throttle, car.controls.steer = 0.4, 0.2
    return car


def contents(ruts):
    used = ruts.in_use
    return [each[used].tobytes() for each in (ruts.places, ruts.heights, ruts.prints)]


def lane(first, last, y=1.0):
    """Stamps of a straight rut 0.1 m deep along x, a metre each."""
    return [Stamp(x, y, 1, 0, 1, 0.1, 0.15, 0.1, 0.1, 0.03, 0) for x in range(first + 1, last + 1)]


@pytest.mark.parametrize(
    ("name", "heading"), [("offroader", 0), ("offroader", 0.7), ("pickup", -2.5)]
)
def test_a_rut_is_as_deep_as_the_wheel_sank_and_has_lips_and_a_print(name, heading):
    world = flat_world("deep_sand")
    car = add_car(world, name=name, speed=5, heading=heading)
    car.controls.throttle, wheel, ruts = 0.25, car.wheels[2], world.ground.ruts
    run(world, 2)
    point, sinkage = wheel.contact_point, wheel.sinkage
    run(world, 1)
    across = np.linspace(-0.6, 0.6, 61)
    profile = ruts.height_at(point + np.outer(across, wheel.axle))
    assert point[2] == pytest.approx(-sinkage, abs=0.002)
    assert profile[np.abs(across) < 0.11] == pytest.approx(-sinkage, abs=0.004)
    assert min(profile[:30].max(), profile[31:].max()) > 0.2 * sinkage
    assert profile[0] == profile[-1] == 0
    printed = ruts.prints[..., 0][ruts.prints[..., 1] > 0]
    assert np.median(printed) == round(heading / (2 * np.pi) * 256) % 256


def test_hard_ground_has_no_ruts():
    world = flat_world("sand")
    driving(world)
    run(world, 0.5)
    assert world.ground.ruts.changes == 0


def test_a_restored_world_has_its_ruts_and_goes_on_bit_for_bit():
    world = flat_world("deep_sand")
    cars, ruts = [driving(world, position=(0, 30 * i, 0)) for i in range(8)], world.ground.ruts
    kept = []
    for index in range(8):  # long enough for keyframes
        run(world, 1.5, lambda: world.snapshot().time)
        if index == 5:
            ruts.smooth()
        kept.append((world.snapshot(), contents(ruts)))
    run(world, 1)
    end = contents(ruts), [car.position.tolist() for car in cars]
    for index in (2, 7, 0, 4, 5, 3, 4, 6):
        seen, heights = ruts.changes, ruts.heights.copy()
        world.restore(kept[index][0])
        assert contents(ruts) == kept[index][1]
        assert (ruts.versions > seen)[(ruts.heights != heights).any(axis=(1, 2))].all()
    run(world, 2.5)
    assert (contents(ruts), [car.position.tolist() for car in cars]) == end


def test_smoothing_leaves_only_the_holes_that_wheels_stand_in():
    world = flat_world("deep_sand", sleep=True)
    car, ruts = add_car(world, name="offroader", speed=6), world.ground.ruts
    car.controls.brake = 0.1
    run(world, 8)
    assert ruts.height_at((1, 0.84)) < -0.03
    ruts.smooth()
    assert not ruts.heights.any()
    world.step()
    assert ruts.height_at((1, 0.84)) == 0
    wheel = car.wheels[0]
    assert ruts.height_at(wheel.contact_point) == pytest.approx(-wheel.sinkage, abs=0.003)


def test_the_oldest_ruts_fade_and_go_but_those_in_use_stay():
    ruts, metres = physics.Ruts(), 2 * physics.Ruts.CAPACITY
    for first in range(0, 3 * metres, 512):
        ruts.press(lane(first, first + 512) + lane(0, 1, y=9))
    ages = np.arange(1, 3 * metres, 2)
    depths = -ruts.height_at([(3 * metres - age, 1) for age in ages])
    assert ruts.in_use.sum() == ruts.CAPACITY
    assert depths[ages < 0.85 * metres] == pytest.approx(0.1, abs=2e-4)
    assert not depths[ages > 1.01 * metres].any()
    assert 0 <= np.abs(np.diff(depths)).max() < 0.015
    assert ruts.height_at((0.5, 9)) == pytest.approx(-0.1, abs=2e-4)


def test_a_full_grid_is_saved_and_goes_on_alike_elsewhere():
    ruts, other = physics.Ruts(), physics.Ruts()
    ruts.press(lane(0, 20_000))  # more than the journal holds
    other.restore(ruts.save())
    for each in (ruts, other):
        each.press(lane(0, 3000, y=5))
    assert contents(other) == contents(ruts)


def test_ghosts_neither_leave_ruts_nor_feel_those_of_others():
    def path(has_company):
        world = flat_world("deep_sand")
        if has_company:
            driving(world, position=(6, 0, 0))
            driving(world, position=(3, 0, 0), ghost=True)
        ghost = driving(world, ghost=True)
        return run(world, 2, lambda: ghost.position), world.ground.ruts.changes

    (alone, changes), (accompanied, _) = path(False), path(True)
    assert changes == 0
    assert np.array_equal(alone, accompanied)


def test_threads_change_neither_ruts_nor_motion():
    def outcome(threads):
        world = physics.World(threads=threads)
        add_plane(world, "deep_sand")
        cars = [driving(world, position=(7 * (i % 10), 7 * (i // 10), 0)) for i in range(100)]
        run(world, 1.2)  # into the ruts of the car ahead
        return contents(world.ground.ruts), [car.position.tolist() for car in cars]

    assert outcome(3) == outcome(1)


@pytest.mark.parametrize("points", [(1,), (np.nan, 0), [(1e30, 0)]])
def test_heights_are_refused_for_what_is_not_a_place(points):
    with pytest.raises(ValueError, match="points must be"):
        physics.Ruts().height_at(points)
