"""Putting a vehicle down never throws it. Ghosts share a place."""

import math

import numpy as np
import pytest

import physics
from physics.objects.room import depths_of
from physics.solver import probe
from tests.support import QUAD, G, add_car, add_profile, flat_world, run, spec, speed_of

pytestmark = pytest.mark.filterwarnings("error")


def fastest(world, *cars):
    return run(world, 2, lambda: max(map(speed_of, cars))).max()


@pytest.mark.parametrize("seed", range(8))
def test_car_put_down_over_a_slot_stays_put(seed):
    random, world = np.random.default_rng(seed), physics.World()
    half = random.uniform(0.03, 0.1)
    add_profile(world, [(-50, 0), (-half, 0), (-half, -0.4), (half, -0.4), (half, 0), (50, 0)])
    wheel = spec().wheels[0]
    place, heading = ((wheel.y, 0, 0), math.pi / 2) if seed % 2 else ((-wheel.x, 0, 0), 0)
    car = add_car(world, position=place, heading=heading)
    car.controls.brake = 1
    start = car.position
    assert fastest(world, car) < math.sqrt(2 * G * 0.01)  # as from a fall of 1 cm
    assert car.position == pytest.approx(start, abs=0.02)
    assert start[:2] == pytest.approx(place[:2], abs=0.2)
    run(world, 13)  # a wedged tyre sticks and slips for 4 to 9 s, by a micrometre of the slot
    assert car.sleeping
    assert car.position == pytest.approx(start, abs=0.02)


@pytest.mark.parametrize("name", ["sedan", "truck", "carrier"])
@pytest.mark.parametrize("offset", [(0, 0), (1, 0), (-2, 0.9)])
def test_car_put_on_another_takes_the_nearest_free_place_and_warns(name, offset):
    world = flat_world()
    first = add_car(world, name=name)
    with pytest.warns(physics.SimulationWarning, match="Sedan has no room") as warned:
        second = add_car(world, position=(*offset, 0))
    assert warned[0].filename.endswith("support.py")
    abreast = (first.get("body.size")[1] + second.get("body.size")[1]) / 2 - offset[1]
    assert math.dist(second.position[:2], offset) == pytest.approx(abreast, abs=0.4)
    assert fastest(world, first, second) < 0.01


def test_car_put_astride_a_wall_stands_beside_it():
    world = flat_world()
    world.add_mesh([(-50, 0.2, 0), (50, 0.2, 0), (50, 0.2, 3), (-50, 0.2, 3)], QUAD)
    with pytest.warns(physics.SimulationWarning, match="no room"):
        car = add_car(world)
    assert car.position[1] == pytest.approx(0.2 - car.get("body.size")[1] / 2, abs=0.26)
    assert fastest(world, car) < 0.01


def test_rig_whose_trailer_has_no_room_moves_as_a_whole():
    world = flat_world()
    car, trailer = add_car(world), add_car(world, name="trailer", position=(-10, 0, 0))
    hitch = world.hitch(car, trailer)
    world.add_box((1, 1, 3), (95, 0, 1.5))
    with pytest.warns(physics.SimulationWarning, match="no room"):
        car.teleport((100, 0, 0))
    assert fastest(world, car, trailer) < 0.1
    assert abs(hitch.angle) < 0.01


def test_hitching_with_a_wall_behind_moves_the_rig():
    world = flat_world()
    world.add_box((1, 40, 3), (-4, 0, 1.5))
    car, trailer = add_car(world), add_car(world, name="trailer", position=(0, 50, 0))
    with pytest.warns(physics.PlacementWarning, match="no room"):
        world.hitch(car, trailer)
    assert trailer.position[0] > -3
    assert fastest(world, car, trailer) < 0.1


def test_winding_changes_nothing():
    corners = [(x, y, 0.2 * y) for x, y in ((-500, -500), (500, -500), (500, 500), (-500, 500))]
    ends = []
    for triangles in (QUAD, np.fliplr(QUAD)):
        world = physics.World()
        world.add_mesh(corners, triangles)
        car = add_car(world, position=(0, 0, 1), speed=15)
        run(world, 4)
        ends.append(car.position)
    assert ends[0] == pytest.approx(ends[1], abs=1e-6)


def obstacle_course():
    world = flat_world(sleep=True)
    add_profile(world, [(6, 0), (6, 0.1), (7, 0.1), (7, 0)])
    world.add_box((4, 40, 0.1), (12, 0, 0), kinematic=True).velocity = (0, 0.5, 0)
    world.add_box((1, 400, 3), (30, 0, 1.5))
    return world


def add_ghost(world, index):
    name = ("sedan", "offroader", "truck")[index % 3]
    settings = {"tyre.contact": "ray"} if index == 3 else {}
    ghost = add_car(world, settings, name, speed=10, ghost=True)
    ghost.controls.throttle, ghost.controls.steer = 0.6, 0.02 * index
    return ghost


def test_ghosts_share_a_place_and_each_goes_as_it_would_alone():
    world = obstacle_course()
    crate, parked = world.add_box((1, 1, 1), (20, 0, 0.5), 40), add_car(world, position=(24, 0, 0))
    ghosts = [add_ghost(world, index) for index in range(60)]
    paths = run(world, 5, lambda: [each.position for each in ghosts[:5]])
    assert crate.position[:2] == pytest.approx((20, 0), abs=1e-3)
    assert parked.sleeping
    assert 25 < paths[:, 0, 0].max() < 29.5  # the wall stops it
    for index in range(5):
        world = obstacle_course()
        alone = add_ghost(world, index)
        assert np.array_equal(run(world, 5, lambda each=alone: each.position), paths[:, index])


def test_crash_repeats_to_the_bit_after_a_restore():
    world = flat_world()
    bodies = [add_car(world, speed=15), add_car(world, position=(7, 0.8, 0), heading=1)]
    bodies += [world.add_box((0.6,) * 3, (11, 1, 0.3 + 0.6 * i), 15) for i in range(3)]
    run(world, 0.4)
    snapshot, paths = world.snapshot(), []
    for _ in range(2):
        paths.append(run(world, 2, lambda: [each.position for each in bodies]))
        world.restore(snapshot)
    assert np.ptp(paths[0][:, -1, 0]) > 0.5
    assert np.array_equal(*paths)


@pytest.mark.parametrize("width", [3.2, 5])
@pytest.mark.parametrize("contact", ["shape", "ray"])
def test_free_place_on_an_occupied_bridge_is_on_the_bridge(width, contact):
    world = flat_world()
    world.add_box((200, width, 0.3), (0, 0, 20))
    add_car(world, position=(0, 0, 21))
    with pytest.warns(physics.PlacementWarning):
        car = add_car(world, {"tyre.contact": contact}, position=(0, 0, 20.2))
    assert car.position[2] > 20
    assert contact == "ray" or fastest(world, car) < 0.01


@pytest.mark.parametrize("perch", ["car", "car crosswise", "pole"])
def test_car_put_down_from_above_does_not_perch(perch):
    world = flat_world()
    if perch == "pole":
        world.add_box((0.2, 0.2, 3), (0, 0, 1.5))
    else:
        add_car(world, heading=float(perch != "car"))
    with pytest.warns(physics.PlacementWarning):
        car = add_car(world, position=(0, 0, 5))
    assert car.position[2] < 0.6
    assert fastest(world, car) < 0.01


def test_deck_that_carries_every_wheel_is_room():
    world = flat_world()
    deck = add_car(world, {"body.deck": 1.3, "body.roof": (0.02, 0.1)}, "semitrailer")
    car = add_car(world, position=(-1, 0, 3))
    run(world, 1)
    assert [wheel.ground_body for wheel in car.wheels] == [deck] * 4


def test_ghost_tows_only_a_ghost():
    world = flat_world()
    ghost, trailer = add_car(world, ghost=True), add_car(world, name="trailer")
    with pytest.raises(ValueError, match="another ghost"):
        world.hitch(ghost, trailer)
    assert not world.hitches


def test_search_for_room_finds_a_wheel_in_a_pile_up_within_its_own_tables(monkeypatch):
    """As plain Python, the search raises at an index that compiled code would write through."""
    world = flat_world()
    *row, car = (add_car(world, position=(0, y, 0)) for y in [*1.9 * np.arange(6), 50])
    world.step()
    assert row[-1].group._state.first_speeds > 16  # they step together
    search = getattr(probe.advance, "__wrapped__", probe.advance)
    monkeypatch.setattr(probe, "advance", getattr(search, "py_func", search))
    touching = spec().wheels[0].y + (car.wheels[0].width + car.get("body.size")[1]) / 2
    car.position = row[-1].position + np.array([0, touching - 0.02, 0])
    assert depths_of(car.group).wheels[1::2] == pytest.approx(0.02, abs=0.001)
