"""A wheel is a solid, rounded cylinder against everything."""

import math

import numpy as np
import pytest

import physics
from tests.support import QUAD, G, add_car, add_plane, add_profile, flat_world, run, speed_of

SINGLE_SEATER = {
    "body.size": [4.4, 0.8, 1.0],
    "body.mass": 750,
    "body.centre_of_mass": [0, 0, 0.33],
    "body.inertia": [160, 900, 1000],
    "body.clearance": 0.08,
    "wheel.mass": 20,
}


def coasting(world, settings=None, name="sedan", **placement):
    car = add_car(world, settings, name, **placement)
    car.controls.selector = "N"
    return car


def hubs(car):
    return np.array([wheel.hub_position for wheel in car.wheels])


def kerb_world(height):
    world = physics.World()
    add_profile(world, [(-100, 0), (0, 0), (0, height), (200, height)], "concrete", width=400)
    return world


@pytest.mark.parametrize("is_mesh", [False, True], ids=["box", "mesh"])
@pytest.mark.parametrize(("degrees", "speed"), [(10, 40), (25, 25), (50, 12)])
def test_open_wheels_keep_out_of_a_wall(degrees, speed, is_mesh):
    world = flat_world()
    if is_mesh:
        world.add_mesh([(-900, 3, 0), (900, 3, 0), (900, 3, 2), (-900, 3, 2)], QUAD)
    else:
        world.add_box((1800, 0.5, 2), (0, 3.25, 1))
    car = coasting(world, SINGLE_SEATER, "coupe", heading=math.radians(degrees), speed=speed)
    nearest = 3 - run(world, 2, lambda: hubs(car)[:, 1].max()).max()
    assert 0.4 * car.wheels[0].width < nearest < car.wheels[0].radius


@pytest.mark.parametrize("overlap", [0.3, 1.0])
def test_open_wheels_meet_tread_to_tread(overlap):
    world = flat_world()
    behind = coasting(world, SINGLE_SEATER, "coupe", speed=3)
    wheel = behind.wheels[0]
    beside = 2 * wheel.hub_position[1] + (1 - overlap) * wheel.width
    parked = coasting(world, SINGLE_SEATER, "coupe", position=(5, beside, 0))
    apart = run(world, 2, lambda: np.linalg.norm(hubs(behind)[0] - hubs(parked)[3]))
    assert apart.min() > (1.8 * wheel.radius if overlap == 1 else 0.9 * wheel.width)
    assert speed_of(parked) > 0.3


@pytest.mark.parametrize("name", ["sedan", "hatch", "coupe"])
@pytest.mark.parametrize("speed", [2, 4])
def test_kerb_stops_a_car_that_slides_into_it(name, speed):
    world = kerb_world(0.15)
    car = coasting(world, name=name, position=(-1.05, 0, 0), heading=math.pi / 2)
    car.velocity = (speed, 0, 0)
    run(world, 3)
    assert hubs(car)[:, 0].max() < 0
    assert car.rotation[2, 2] > 0.99


def test_kerb_trips_a_car_whose_slide_has_the_energy_to_tip_it():
    def least_upright(share):
        world = kerb_world(0.2)
        car = coasting(world, name="offroader", position=(-1.05, 0, 0), heading=math.pi / 2)
        # It pivots on the kerb, keeping its angular momentum about that line (Jones).
        across, up = car.wheels[0].spec.y, car.position[2] - 0.2
        arm = math.hypot(across, up)
        inertia = car.inertia[0] + car.mass * arm**2
        critical = math.sqrt(2 * car.mass * G * (arm - up) * inertia) / (car.mass * up)
        car.velocity = (share * critical, 0, 0)
        return run(world, 3, lambda: car.rotation[2, 2]).min()

    assert least_upright(0.7) > 0.7
    assert least_upright(1.6) < 0.1


@pytest.mark.parametrize("degrees", [0, 30, 60])
def test_wheel_climbs_a_kerb_that_it_rolls_into(degrees):
    world = kerb_world(0.12)
    car = coasting(world, position=(-3, 0, 0), heading=math.radians(degrees), speed=7)
    run(world, 3)
    assert hubs(car)[:, 0].min() > 0.5
    assert hubs(car)[:, 2] == pytest.approx(0.12 + car.wheels[0].radius, abs=0.03)


@pytest.mark.parametrize("seed", range(4))
def test_light_crates_swallow_no_wheel(seed):
    random, world = np.random.default_rng(seed), flat_world(sleep=True)
    places = [(10, 0.82 * (j - 1.5), 0.4 + 0.8 * i) for i in range(3) for j in range(4)]
    crates = [world.add_box((0.8,) * 3, place, 20, material="wood") for place in places]
    side, speed = random.uniform(-0.5, 0.5), random.uniform(15, 35)
    car = coasting(world, name="offroader", position=(0, side, 0), speed=speed)

    def depth():
        return max(0.4 - abs((hubs(car) - b.position) @ b.rotation).max(1).min() for b in crates)

    assert run(world, 3, depth).max() < 0
    car.controls.brake = 1
    run(world, 15)
    assert all(each.sleeping for each in crates)
    assert car.rotation[2, 2] > 0.95


@pytest.mark.parametrize("is_round", [False, True], ids=["square", "round"])
@pytest.mark.parametrize("name", ["sedan", "coupe"])
def test_thin_bar_is_felt_alike_wherever_it_lies_between_substeps(name, is_round):
    turns = np.linspace(0, math.tau, 13)
    outline = 0.02 * np.column_stack([np.sin(turns), 1 - np.cos(turns)])
    if not is_round:
        outline = np.array([(-0.02, 0), (-0.02, 0.04), (0.02, 0.04), (0.02, 0)])

    def lift(x):
        world = flat_world()
        add_profile(world, outline + np.array([x, 0]))
        wheel = coasting(world, name=name, speed=30).wheels[0]
        start = wheel.hub_position[2]
        return run(world, 0.15, lambda: wheel.hub_position[2]).max() - start

    lifts = [lift(x) for x in np.linspace(3, 3.5, 33)]
    assert min(lifts) > 0.5 * max(lifts) > 0.002


def test_paving_of_hundreds_of_boxes_carries_a_car():
    world = physics.World()
    add_plane(world)
    for i, j in np.ndindex(40, 13):
        world.add_box((0.3, 0.3, 0.1), ((i - 12) * 0.3, (j - 6) * 0.3, 0.05))
    car = coasting(world, position=(0, 0, 1), speed=2)
    heights = run(world, 2, lambda: hubs(car)[:, 2])
    assert heights == pytest.approx(0.1 + car.wheels[0].radius - 0.018, abs=0.005)
