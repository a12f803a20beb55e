"""Loose bodies stay above the ground, and light things under a car behave."""

import numpy as np
import pytest

import physics
from game.formats.mesh import merged
from game.level.loose import Cones
from tests.support import QUAD, add_car, add_plane, flat_world, rotation_about, run


def add_cone(world, x, y, rotation=None):
    (prop,) = Cones(position=(0, 0, 0)).shape()
    mesh = merged([surface.mesh for surface in prop.surfaces])
    lying = {} if rotation is None else {"rotation": rotation}
    return world.add_hull(mesh.vertices, mesh.triangles, (x, y, 0.17), mass=3, **lying)


@pytest.mark.parametrize("speed", [4, 10, 22])
@pytest.mark.parametrize("aside", [0.0, 0.3, 0.78])
def test_cones_neither_sink_under_a_car_nor_tip_it(speed, aside):
    world = flat_world(sleep=True)
    cones = [add_cone(world, 6, aside), add_cone(world, 10, aside, rotation_about("x", 100))]
    run(world, 1.5)
    car = add_car(world, speed=speed)
    uprightness = run(world, 1 + 15 / speed, lambda: car.rotation[2, 2])
    assert car.position[0] > 13
    assert np.degrees(np.arccos(uprightness.min())) < 2.6  # as far as hard braking pitches it
    assert min(cone.position[2] for cone in cones) > 0.05


def test_a_light_plank_still_bears_a_car():
    world = flat_world()
    world.add_box((3, 0.4, 0.04), (5, 0.78, 0.02), mass=5)
    car = add_car(world, speed=2)
    heights = run(world, 2, lambda: car.wheels[0].contact_point[2])
    assert heights[-1] == pytest.approx(0.04, abs=0.01)


def test_a_fast_crate_does_not_pass_through_the_ground():
    world = flat_world()
    crate = world.add_box((0.2, 0.2, 0.2), (0, 0, 9.3), mass=2)
    crate.velocity = (0, 0, -90)
    assert run(world, 1, lambda: crate.position[2]).min() > 0.05


def test_a_platform_that_was_out_of_reach_catches_a_crate_where_it_now_is():
    world = physics.World()
    add_plane(world, z=-5)
    deck = world.add_box((4, 4, 0.2), (-20, 0, 0), kinematic=True)
    deck.velocity = (10, 0, 0)
    left_behind = world.add_box((0.5, 0.5, 0.5), (-20, 0, 6), mass=5)
    run(world, 2)
    deck.velocity = (0, 0, 0)
    caught = world.add_box((0.5, 0.5, 0.5), (0, 0, 2), mass=5)
    run(world, 2)
    assert caught.position[2] == pytest.approx(0.35, abs=0.01)
    assert left_behind.position[2] == pytest.approx(-4.75, abs=0.01)


@pytest.mark.parametrize("heading", np.linspace(0, 3, 7))
@pytest.mark.parametrize("name", ["coupe", "truck"])
def test_a_car_set_astride_a_wall_stays_above_the_ground(name, heading):
    world = flat_world()
    wall = [(-0.5, y, z) for y, z in ((-20, 0), (20, 0), (20, 8), (-20, 8))]
    world.add_mesh(wall, QUAD)
    car = add_car(world, name=name, position=(30, 0, 0), heading=heading)
    car.position = (0, 0, car.position[2])
    assert run(world, 1.5, lambda: car.position[2]).min() > 0.15
