"""Faults where wheels or the body meet something."""

import math

import numpy as np
import pytest

import physics
from tests.physics.driving_checks.vehicles import NO_HEAT, VEHICLES, each_with, only_on, stop_creep
from tests.support import (
    QUAD,
    G,
    add_car,
    add_plane,
    add_profile,
    flat_world,
    rotation_about,
    run,
    run_until,
    spec,
    speed_of,
)

each_contact = each_with("contact", {"shape": VEHICLES, "ray": ("preset", "tir")})  # rays are slow
DECKS = {
    "deck": ((5, 0, 0), 0),
    "sideways deck": ((3, 4, 0), 0),
    "turntable": ((0, 0, 0), 0.5),
    "lift": ((0, 0, 1), 0),
}


@each_contact
@pytest.mark.parametrize("motion", DECKS)
def test_parked_car_rides_a_moving_deck(motion, contact):
    world = flat_world(sleep=False)
    deck = world.add_box((16, 16, 0.4), (0, 0, 1), kinematic=True, material="asphalt")
    deck.velocity, deck.angular_velocity = DECKS[motion][0], (0, 0, DECKS[motion][1])
    car = add_car(world, {"tyre.contact": contact}, position=(3, 1, 2))
    car.controls.brake = 1
    run(world, 3)
    places = run(world, 30, lambda: (car.position - deck.position) @ deck.rotation)
    assert np.linalg.norm(places - places[0], axis=1).max() < 0.005
    assert np.linalg.norm(places[0, :2] - (3, 1)) < 0.05
    assert car.wheels[0].ground_body is deck


@pytest.mark.parametrize("raft_mass", [300, 1500, 6000])
def test_driving_on_a_falling_raft_keeps_momentum(raft_mass):
    """With no ground, the raft is held up by impulses that cancel the weight on it."""
    world = physics.World(sleep=False)
    raft = world.add_box((60, 12, 0.5), (0, 0, 0), mass=raft_mass, material="asphalt")
    car = add_car(world, {"aero.drag_area": 0}, position=(0, 0, 1))
    car.controls.throttle = 0.4
    for _ in range(120):
        for body in (raft, car):
            raft.apply_impulse((0, 0, body.mass * G * world.tick_length), body.position)
        world.step()
    assert car.velocity[0] > 0.8
    assert raft.mass * raft.velocity[0] == pytest.approx(-car.mass * car.velocity[0], rel=0.05)


def test_raft_on_ice_is_pushed_back():
    world = flat_world("ice")
    raft = world.add_box((30, 6, 0.3), (0, 0, 0.15), mass=3000, material="asphalt")
    car = add_car(world, position=(0, 0, 1))
    car.controls.throttle = 1
    run(world, 2)
    friction = world.ground.sliding_friction("ice") * world.ground.sliding_friction("asphalt")
    lost = friction * (car.mass + raft.mass) * G * 2
    assert raft.velocity[0] < 0
    assert 0 < car.mass * car.velocity[0] + raft.mass * raft.velocity[0] < lost


@pytest.mark.parametrize("sleep", [False, True])
def test_seesaw_tips_as_the_car_crosses(sleep):
    world = flat_world(sleep=sleep)
    world.add_box((0.2, 4, 0.5), (10, 0, 0.25))
    tilt = math.degrees(math.asin(0.5 / 6.2))
    plank = world.add_box(
        (12, 3.5, 0.06),
        (9.7, 0, 0.52),
        400,
        material="asphalt",
        rotation=rotation_about("y", -tilt),
    )
    car = add_car(world, position=(-2, 0, 0))
    run(world, 3)
    assert plank.rotation[2, 0] > 0.05
    slopes = []
    while car.position[0] < 19 and world.time < 30:
        car.controls.throttle = 0.4 * (2.5 - car.speed) + 0.1
        car.controls.brake = 0.3 * (car.speed - 3)
        world.step()
        slopes.append(plank.rotation[2, 0])
    assert min(slopes) < -0.05
    assert car.position[0] >= 19
    assert car.rotation[2, 2] > 0.99


def total_energy(car):
    """From the spec's own spring rates: kinetic, gravitational and elastic, the wheels' too."""
    rotation = car.rotation
    up, spin = rotation[:, 2], rotation.T @ car.angular_velocity
    energy = 0.5 * car.mass * speed_of(car) ** 2 + 0.5 * spin @ (car.inertia * spin)
    energy += car.mass * G * car.position[2]
    for wheel, fit in zip(car.wheels, car.spec.fit.corners, strict=True):
        carried = (
            car.velocity + np.cross(car.angular_velocity, wheel.hub_position - car.position)
        ) @ up
        energy += wheel.mass * wheel.travel_speed * (carried + 0.5 * wheel.travel_speed)
        energy += wheel.mass * G * wheel.travel * up[2] + 0.5 * wheel.inertia * wheel.spin**2
        energy += wheel.travel * (fit.preload + 0.5 * fit.spring_rate * wheel.travel)
        energy += 0.5 * wheel.load * wheel.deflection
        twist = wheel.travel - car.wheels[fit.partner].travel
        energy += 0.25 * wheel.settings.suspension.anti_roll * twist**2
    return energy


@pytest.mark.parametrize("speed", [1, 3])
@pytest.mark.parametrize("degrees", [0, 30])
def test_kerb_lifts_the_wheel_early_and_smoothly_and_gives_no_energy(speed, degrees):
    world = physics.World(tick_rate=240, wheel_rate=240, sleep=False)
    add_profile(world, [(-20, 0), (0, 0), (0, 0.12), (30, 0.12)])
    over_it = {"body.clearance": 0.16}  # the racer's wing would meet it first
    car = add_car(world, over_it, position=(-2.3, 0, 0), heading=math.radians(degrees), speed=speed)
    car.controls.selector = "N"
    wheel, start = car.wheels[1], total_energy(car)
    rest = wheel.hub_position[2]
    x, _, z, energy = run(world, 3, lambda: (*wheel.hub_position, total_energy(car))).T
    assert energy.max() <= start
    assert z[x < -0.05].max() > rest + 0.02
    assert np.abs(np.diff(z)).max() < 1.5 * speed / 240
    if speed == 3:
        assert min(each.hub_position[0] for each in car.wheels) > 0


def test_wheel_bridges_an_8_cm_gap():
    world = physics.World(sleep=False)
    add_plane(world, x=(-20, 0))
    add_plane(world, x=(0.08, 20))
    car = add_car(world, position=(-3, 0, 0), speed=1.5)
    rest = [wheel.hub_position[2] for wheel in car.wheels]
    heights = run(world, 4, lambda: [wheel.hub_position[2] for wheel in car.wheels])
    assert car.wheels[3].hub_position[0] > 0.5
    assert 0.001 < (rest - heights).max() < 0.02


@pytest.mark.parametrize("offset", np.linspace(0, 0.47, 12))
def test_5_cm_bar_is_felt_at_100_kmh(offset):
    world = flat_world()
    world.add_box((0.05, 10, 0.05), (10 + offset, 0, 0.025))
    car = add_car(world, speed=100 / 3.6)
    lift = run(world, 0.7, lambda: [wheel.travel for wheel in car.wheels])
    heaviest = max(wheel.mass for wheel in car.wheels)  # the same blow lifts a live axle less
    assert lift.max(axis=0).min() > 0.008 * min(1, 60 / heaviest)


def add_tiles(world, length=400):
    xs, ys = np.arange(-20, length, 2.0), 0.78 + 1.56 * np.arange(-8, 8)  # seams under the wheels
    vertices = [(x, y, 0) for x in xs for y in ys]
    cells = [i * len(ys) + j for i in range(len(xs) - 1) for j in range(len(ys) - 1)]
    quads = [(c, c + len(ys), c + len(ys) + 1, c + 1) for c in cells]
    world.add_mesh(vertices, [[q[k] for k in t] for q in quads for t in QUAD], material="asphalt")


@pytest.mark.parametrize("heading", [0, 0.1])
def test_flat_tiles_load_the_wheels_as_a_plane_does(heading):
    loads = []
    for add_ground in (add_plane, add_tiles):
        world = physics.World(sleep=False)
        add_ground(world)
        car = add_car(world, heading=heading, speed=40)
        loads.append(run(world, 2, lambda car=car: [wheel.load for wheel in car.wheels]))
    assert np.abs(loads[1] / loads[0] - 1).max() < 0.005


# The racer has no side to lie on, but only its wheels.
@each_with(
    "pose", {"bottomed": VEHICLES, "roof": VEHICLES, "side": [v for v in VEHICLES if v != "racer"]}
)
def test_body_slides_over_seams_without_being_thrown(pose):
    world = physics.World(sleep=False)
    add_tiles(world)
    car = add_car(world, {"aero.drag_area": 0, "aero.downforce_area": 0}, speed=40)
    size, centre = car.get("body.size"), car.get("body.centre_of_mass")
    if pose == "bottomed":
        for wheel in car.wheels:
            wheel.enabled = False
    else:
        car.rotation = rotation_about("x", 180 if pose == "roof" else 90)
        car.position = (0, 0, size[2] - centre[2] if pose == "roof" else size[1] / 2)
    run(world, 0.6)
    velocities = run(world, 2, lambda: car.velocity)
    slowing = -np.diff(velocities[:, 0]) * world.tick_rate
    assert velocities[:, 2].max() < 0.7
    assert slowing.max() < 2 * G
    assert slowing.mean() == pytest.approx(0.4 * G, rel=0.15)
    assert car.scrapes


def test_hard_landing_rebounds_no_more_from_tiles_than_from_a_plane():
    rebounds = []
    for add_ground in (add_plane, add_tiles):
        add_ground(world := physics.World(sleep=False))
        car = add_car(world, speed=40)
        car.velocity = (40, 0, -6)
        rebounds.append(run(world, 1, lambda car=car: car.velocity[2]).max())
    assert rebounds[1] == pytest.approx(rebounds[0], rel=0.02)


# The pickup's floor is too high to land on, so its tyres' air returns more of the blow.
@only_on("preset", "tir", "roadster", "racer")
def test_hard_landing_on_tiles_bottoms_out_and_keeps_its_speed():
    world = physics.World(sleep=False)
    add_tiles(world)
    car = add_car(world, speed=40)
    car.velocity = (40, 0, -6)
    scraped, rising = run(world, 1, lambda: (len(car.scrapes), car.velocity[2])).T
    assert scraped.any()
    assert car.speed > 40 - 0.4 * 6 - 1.5
    assert rising.max() < 3


def add_wall(world, x):
    world.add_mesh([(x, -30, -1), (x, 30, -1), (x, 30, 9), (x, -30, 9)], QUAD)


def add_pole(world, x):
    ring = [(x + 0.08 * math.cos(a), 0.08 * math.sin(a)) for a in np.arange(6) * math.pi / 3]
    vertices = [(a, b, z) for a, b in ring for z in (0, 6)]
    sides = [(2 * i, (2 * i + 2) % 12, (2 * i + 3) % 12, 2 * i + 1) for i in range(6)]
    world.add_mesh(vertices, [[side[k] for k in t] for side in sides for t in QUAD])


OBSTACLES = {
    "wall": add_wall,
    "pole": add_pole,
    "box pole": lambda world, x: world.add_box((0.15, 0.15, 6), (x, 0, 3)),
    "box wall": lambda world, x: world.add_box((0.02, 60, 8), (x, 0, 4)),
}


@pytest.mark.parametrize("obstacle", OBSTACLES)
@pytest.mark.parametrize("speed", [20, 47, 80])
@pytest.mark.parametrize("heading", [0, math.pi / 2])
def test_car_does_not_pass_through(obstacle, speed, heading):
    world = flat_world()
    OBSTACLES[obstacle](world, 7)
    car = add_car(world, heading=heading, speed=speed if heading == 0 else 0)
    car.velocity = (speed, 0, 0)

    def depth_of_obstacle():  # inside the body's outline, seen from above
        x, y, _ = np.abs(
            ((7, 0, car.position[2]) - car.position) @ car.rotation + car.centre_of_mass
        )
        return min(2.3 - x, 0.9 - y)

    depth, x, rise = run(
        world, 3, lambda: (depth_of_obstacle(), car.position[0], car.velocity[2])
    ).T
    assert depth.max() < 0.5
    assert x.max() < 7
    assert rise.max() < 5
    if heading == 0:
        stopped = car.position
        car.controls.selector, car.controls.throttle = "R", 0.6
        run(world, 3)
        assert np.linalg.norm(car.position - stopped) > 3


@each_contact
@pytest.mark.parametrize("wheel_rate", [60, 200])
def test_car_dropped_5_m_lands_and_drives_away(contact, wheel_rate):
    world = flat_world(wheel_rate=wheel_rate)
    car = add_car(world, {"tyre.contact": contact})
    rest, clearance = car.position, car.get("body.clearance")
    car.position = rest + np.array([0, 0, 5])
    assert run(world, 5, lambda: car.position[2]).min() > rest[2] - clearance - 0.04
    assert car.position[2] == pytest.approx(rest[2], abs=0.005)
    car.controls.selector, car.controls.throttle = "R", 0.5
    run(world, 2)
    assert car.speed < -1


@pytest.mark.parametrize("gap", [20, 20.3, 20.7])
@pytest.mark.parametrize("offset", [0, 0.6])
def test_head_on_crash_does_not_launch_the_cars(gap, offset):
    world = flat_world()
    cars = (
        add_car(world, speed=30),
        add_car(world, position=(gap, offset, 0), heading=math.pi, speed=30),
    )
    states = run(world, 2, lambda: [(car.position[0], *car.velocity) for car in cars])
    assert states[:, :, 3].max() < 5
    assert np.abs(states[30, :, 1]).max() < 15
    assert offset or states[-1, 0, 0] < states[-1, 1, 0]


@pytest.mark.parametrize("speed", [2, 8, 20])
@pytest.mark.parametrize("sleep", [False, True])
def test_loose_plank_stays_put_when_driven_over(speed, sleep):
    world = flat_world(sleep=sleep)
    plank = world.add_box((0.3, 2.4, 0.04), (6, 0, 0.02), mass=10)
    car = add_car(world, speed=speed)
    car.controls.throttle = 0.2
    speeds, lift = run(world, 10 / speed, lambda: (speed_of(plank), car.wheels[0].travel)).T
    assert lift.max() > 0.01
    assert speeds.max() < 2


@pytest.mark.parametrize("slab_mass", [30, 300, 3000])
@pytest.mark.parametrize("sleep", [False, True])
def test_car_comes_to_rest_on_a_loose_slab(slab_mass, sleep):
    world = flat_world(sleep=sleep)
    slab = world.add_box((6, 3, 0.15), (0, 0, 0.075), mass=slab_mass, material="asphalt")
    car = add_car(world, NO_HEAT, position=(0.3, 0.1, 1))
    car.controls.brake = 1
    run(world, 5)
    parked = car.position
    assert run(world, 5, lambda: speed_of(car)).max() < 0.001
    assert np.linalg.norm(car.position - parked) < 0.001
    assert car.wheels[0].ground_body is slab
    assert car.sleeping == sleep


@each_contact
def test_crossing_a_trigger_changes_nothing(contact):
    def trace(has_trigger):
        world = flat_world()
        trigger = world.add_trigger((4, 8, 1.4), (10, 0, 0.3)) if has_trigger else None
        car = add_car(world, {"tyre.contact": contact}, speed=10)
        return run(world, 2, lambda: (*car.position, bool(trigger and trigger.bodies == [car])))

    crossed, plain = trace(True), trace(False)
    assert np.array_equal(crossed[:, :3], plain[:, :3])
    assert np.array_equal(crossed[:, 3] == 1, np.abs(crossed[:, 0] - 10) <= 2)


@each_contact
def test_car_released_at_70_degrees_of_roll_falls_over(contact):
    world = flat_world()
    car = add_car(world, {"tyre.contact": contact})
    half_track, height = car.get("axle.rear.track") / 2, car.centre_of_mass[2]
    tipping = math.degrees(math.atan2(half_track, height))  # 69 degrees for the racer
    car.rotation = rotation_about("x", max(70, tipping + 12))
    car.position = (0, 0, half_track + 0.28)
    run_until(world, lambda: car.rotation[2, 2] < 0.05, limit=3)
    run(world, 5)
    assert car.rotation[2, 2] < 0.2
    assert speed_of(car) < 0.01
    assert car.wheels[0].load == car.wheels[2].load == 0


def test_wheels_of_an_upturned_car_carry_nothing():
    world = flat_world(sleep=True)
    car = add_car(world, NO_HEAT)
    stop_creep(car)
    car.rotation, car.position = rotation_about("x", 180), (0, 0, 1.2)
    assert run(world, 8, lambda: [wheel.load for wheel in car.wheels]).max() == 0
    assert car.sleeping


@each_contact
def test_crawl_5_km_from_the_origin_covers_its_distance(contact):
    world = physics.World(sleep=False)
    add_plane(world, x=(4900, 5100), y=(4900, 5100))
    settings = {"tyre.rolling_resistance": 0, "aero.drag_area": 0, "tyre.contact": contact}
    settings["suspension.camber_deg"] = 0  # its thrust toes the wheels in, which drags
    car = add_car(world, settings, position=(5000, 5000, 0), heading=0.7, speed=0.05)
    stop_creep(car)
    start = car.position
    run(world, 20)
    assert np.linalg.norm(car.position - start) == pytest.approx(1.0, rel=0.01)


def test_wheels_stand_on_another_vehicle_and_press_it_down():
    world = flat_world()
    deck = {
        "body.size": (7, 2.6, 1.0),
        "body.waist": 1,
        "body.mass": 6000,
        "body.inertia": (0, 0, 0),
    }
    carrier = world.add_vehicle(spec().changed(deck))
    empty = sum(wheel.load for wheel in carrier.wheels)
    car = add_car(world, position=(0, 0, 1.5))
    car.controls.brake = carrier.controls.brake = 1
    run(world, 5)
    assert all(wheel.ground_body is carrier for wheel in car.wheels)
    assert sum(wheel.load for wheel in carrier.wheels) - empty == pytest.approx(
        car.mass * G, rel=0.02
    )
    assert speed_of(car) < 0.001


@pytest.mark.parametrize("tick_rate", [30, 60, 120])
def test_offset_and_angled_crashes_do_not_launch_the_cars(tick_rate):
    random = np.random.default_rng(tick_rate)
    for gap, offset, angle in random.uniform((15, -1.2, -0.05), (17, 1.2, 0.05), (8, 3)):
        world = flat_world(tick_rate=tick_rate)
        cars = (
            add_car(world, speed=30),
            add_car(world, position=(gap, offset, 0), heading=math.pi + angle, speed=30),
        )
        velocities = run(world, 1, lambda cars=cars: [car.velocity for car in cars])
        assert velocities[:, :, 2].max() < 5
        assert np.abs(velocities[-1, :, 0]).max() < 15
