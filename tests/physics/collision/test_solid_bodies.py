"""A body slides along any mesh, rests on any ridge, and gains nothing from a blow."""

import math

import numpy as np
import pytest

import physics
from game.formats.mesh import merged, turned
from physics.collision.hulls import hulls_of
from physics.collision.shapes import Shape, box_shape
from tests.physics.collision.test_solid_wheels import coasting
from tests.physics.crashes import add_free, energies_of
from tests.support import G, add_profile, flat_world, rotation_about, run, spec, speed_of


def add_rail(world, ends, heights=(0.44, 0.75)):
    vertices = [(x, 5, z) for x in ends for z in heights]
    corners = np.array([(0, 2, 3), (0, 3, 1)])
    world.add_mesh(vertices, np.vstack([corners + 2 * i for i in range(len(ends) - 1)]), "metal")


@pytest.mark.parametrize("seed", range(8))
def test_graze_of_a_rail_costs_the_same_however_the_rail_is_cut(seed):
    random = np.random.default_rng(seed)
    name = ("sedan", "coupe", "hatch")[seed % 3]
    speed, angle = random.uniform(15, 45), math.radians(random.uniform(1, 8))
    cuts = ([-20, 500], np.arange(-20, 500, 4), np.cumsum(random.uniform(0.1, 2, 300)) - 20)
    ends = []
    for cut in cuts:
        world = flat_world()
        add_rail(world, cut)
        car = coasting(world, name=name, position=(0, 3.7, 0), heading=angle, speed=speed)
        speeds, scrapes = run(world, 2.5, lambda car=car: (car.velocity[0], len(car.scrapes))).T
        assert scrapes.any()
        friction = car.get("body.scrape_friction") * speed * math.sin(angle)
        assert -np.diff(speeds).min() < friction + 0.05
        ends.append(speeds[-1])
    assert np.ptp(ends) < 0.1


def test_crate_slides_over_a_finely_cut_floor_as_coulomb_says():
    world = physics.World()
    add_profile(world, [(x, 0) for x in np.arange(-2, 30, 0.13)], "asphalt", width=6)
    crate = world.add_box((0.8, 0.8, 0.3), (0, 0, 0.15), 20, material="wood")
    crate.rotation, crate.velocity = rotation_about("z", 20), (10, 0, 0)
    friction = math.prod(map(world.ground.sliding_friction, ("asphalt", "wood")))
    assert abs(run(world, 6, lambda: crate.velocity[2])).max() < 0.01
    assert crate.position[0] == pytest.approx(10**2 / (2 * friction * G), rel=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_braked_car_beached_on_a_ridge_sleeps_on_its_floor(seed):
    random, world = np.random.default_rng(seed), physics.World()
    half, height = random.uniform(0.3, 0.9), random.uniform(0.3, 0.4)
    add_profile(world, [(-50, 0), (-half, 0), (0, height), (half, 0), (50, 0)], "concrete")
    car = coasting(world, position=(-20, 0, 0), heading=random.uniform(-0.3, 0.3))
    car.controls.brake = car.controls.handbrake = 1
    car.position = (random.uniform(-0.4, 0.4), 0, height + 0.45)
    run(world, 0.8)
    borne = run(world, 0.2, lambda: sum(each.force for each in car.scrapes))
    assert borne.mean() > 0.2 * car.mass * G
    run(world, 20)
    assert car.sleeping


@pytest.mark.parametrize("seed", range(6))
def test_car_dropped_on_another_gains_no_energy(seed):
    random, world = np.random.default_rng(seed), flat_world()
    coasting(world)
    high = coasting(world, position=(50, 0, 0))
    high.rotation = rotation_about("z", random.uniform(0, 360))
    high.position = (*random.uniform(-1, 1, 2), 2.3)
    start, _ = energies_of(world)
    assert run(world, 3, lambda: energies_of(world)[0]).max() < start + 10


def test_cars_that_meet_head_on_keep_their_momentum():
    world = physics.World(gravity=(0, 0, 0))
    small, large = coasting(world, name="hatch"), coasting(world, position=(5, 0, 0))
    small.velocity = (10, 0, 0)
    run(world, 0.2)
    shared = 10 * small.mass / (small.mass + large.mass)
    assert (small.velocity[0], large.velocity[0]) == pytest.approx((shared, shared), rel=0.03)


@pytest.mark.parametrize("name", ["sedan", "coupe", "hatch"])
@pytest.mark.parametrize(("degrees", "offset"), [(0, 0.3), (10, 0.6), (20, 0), (45, 0.3)])
def test_oblique_hit_on_a_pole_at_78_m_s_does_not_throw_the_car_up(name, degrees, offset):
    world = flat_world()
    world.add_box((0.2, 0.2, 6), (10, offset, 3), rotation=rotation_about("z", 20))
    car = coasting(world, name=name, heading=math.radians(degrees))
    car.velocity, start = (78, 0, 0), car.position[2]
    assert run(world, 0.6, lambda: car.position[2]).max() - start < 0.5
    assert speed_of(car) < 40


def test_scrape_is_where_the_pole_rubs_and_names_its_material():
    world = flat_world()
    world.add_box((0.2, 0.2, 3), (0.3, 1.05, 1.5), material="wood")
    car = coasting(world)
    car.velocity = (0, 3, 0)
    while not car.scrapes:
        assert world.time < 0.2
        world.step()
    scrape = max(car.scrapes, key=lambda each: each.force)
    assert (scrape.local_point + car.position)[:2] == pytest.approx((0.3, 0.95), abs=0.11)
    assert scrape.tag == "wood"


@pytest.mark.parametrize("sides", [8, 14, 24, 48])
def test_log_lies_still_on_flat_ground_and_sleeps(sides):
    end = turned([(0.1, 1.5), (0, 1.5)], sides)
    mesh = merged([turned([(0.1, -1.5), (0.1, 1.5)], sides), end, end.mirrored()])
    world, height = flat_world(sleep=True), 0.1 * math.cos(math.pi / sides)
    lying = rotation_about("y", 180 / sides if sides % 4 == 0 else 0)
    log = world.add_hull(mesh.vertices, mesh.triangles, (0, 0, height), 60, rotation=lying)
    run(world, 3)
    assert log.sleeping
    assert log.position == pytest.approx((0, 0, height), abs=0.002)


def test_vertex_in_the_middle_of_an_edge_is_no_corner_of_a_face():
    box = box_shape(np.ones(3))
    shape = Shape(np.vstack([box.vertices, [(0, 0.5, 0.5)]]), box.triangles, (np.arange(9),))
    assert hulls_of(shape, 0.0).faces["corner_count"].tolist() == [4] * 6


@pytest.mark.parametrize("count", [10, 16])
def test_long_train_pulled_straight_stays_straight(count):
    world = flat_world()
    trailer = spec("trailer").changed({"hitch.kind": "ball", "hitch.position": [-1.6, 0, 0.45]})
    rig, hitches = [world.add_vehicle(spec("offroader"))], []
    for index in range(count):
        rig.append(world.add_vehicle(trailer, (0, 10 * (index + 1), 0)))
        hitches.append(world.hitch(*rig[-2:]))
    rig[0].controls.throttle = 1
    worst = run(world, 8, lambda: [(abs(each.angle), each.gap) for each in hitches]).max((0, 1))
    assert (worst < (0.01, 0.005)).all()
    assert rig[-1].speed == pytest.approx(rig[0].speed, rel=0.01)


@pytest.mark.parametrize("is_car", [False, True], ids=["crate", "car"])
def test_press_does_not_push_a_body_through_a_mesh(is_car):
    world = flat_world()
    press = world.add_box((8, 8, 1), (0, 0, 2.5), kinematic=True)
    body = coasting(world) if is_car else world.add_box((1, 1, 1), (0, 0, 0.5), 40)
    start = body.position[2]
    for speed in (-1, 1, 0):
        press.velocity = (0, 0, speed)
        run(world, 1.7)
    assert body.position[2] == pytest.approx(start, abs=0.01)


@pytest.mark.parametrize("wheel_rate", [60, 240])
def test_log_that_rolls_fast_stays_above_the_ground(wheel_rate):
    world = flat_world(wheel_rate=wheel_rate)
    log = add_free(world, "log", (0, 0), np.random.default_rng(0))
    log.velocity, log.angular_velocity = 25 * log.rotation[:, 0], 250 * log.rotation[:, 1]
    assert run(world, 3, lambda: log.position[2]).min() > 0.05
