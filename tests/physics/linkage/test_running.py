"""A running car's linkages: against their solver, the textbook constructions and energy."""

import math
import pickle

import numpy as np
import pytest

import physics
from tests.drives import NO_LOSSES, start, steady_turn
from tests.physics.linkage import designs
from tests.physics.linkage.designs import LEAVES, MULTI_LINK, PAIRS, TRAILING_ARM, WISHBONE
from tests.support import G, add_car, flat_world, run, spec

every_pair = pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
NO_BARS = {"suspension.anti_roll": 0}

# Its pivots' axes run straight along the car and its tie rod steers nothing in bump, so that the
# front view's construction is exact.
SQUARE = WISHBONE | {
    "upper_front": [0.12, -0.37, 0.11],
    "upper_rear": [-0.14, -0.37, 0.11],
    "upper_outer": [0, -0.11, 0.16],
    "lower_front": [0.15, -0.45, -0.11],
    "lower_rear": [-0.2, -0.45, -0.11],
    "lower_outer": [0, -0.06, -0.13],
    "tie_rod_inner": [0.13, -0.45, -0.11],
    "tie_rod_outer": [0.13, -0.06, -0.13],
}
# The same for the side view: level arms, on axes that close in toward the rear.
TILTED = {name: point for name, point in SQUARE.items() if "spring" not in name} | {
    "upper_front": [0.15, -0.37, 0.175],
    "upper_rear": [-0.15, -0.37, 0.145],
    "lower_front": [0.15, -0.45, -0.145],
    "lower_rear": [-0.15, -0.45, -0.115],
    "tie_rod_inner": [0.13, -0.45, -0.143],
}
STIFF = {
    "suspension.frequency": 6,
    "suspension.compliance_steer_deg": 0,
    "tyre.resting_deflection": 0.01,
}


def crossing(a, b, c, d):
    """Of the line through the first two points with that through the last two."""
    a, b, c, d = np.array([a, b, c, d], float)
    return a + (b - a) * np.linalg.solve(np.column_stack([b - a, c - d]), c - a)[0]


def link_force(wheel):
    """N up the links: the ground's force along the body's z that the spring does not carry."""
    params, up = wheel.suspension_params, wheel.group.body.rotation[:, 2]
    if "spring_inner" in wheel.linkage_points:
        ends = [params.linkage.assemble(wheel.travel + d).spring[0] for d in (-1e-5, 0, 1e-5)]
        stroke = params.linkage.assemble(0.0).spring[0] - ends[1]
        spring = (params.preload + params.spring_rate * stroke) * (ends[0] - ends[2]) / 2e-5
    else:
        spring = params.preload + params.spring_rate * wheel.travel
    return wheel.force @ up - wheel.mass * G - spring


@pytest.mark.parametrize(("rear", "kind"), [(SQUARE, "wishbone"), (designs.STEERED_BEAM, "beam")])
def test_roll_centre_height_from_forces_is_that_of_the_construction(rear, kind):
    rear = {
        k: v for k, v in rear.items() if kind != "beam" or not k.startswith(("king", "tie", "dr"))
    }
    if kind == "beam":
        rear = {k: v for k, v in rear.items() if "spring" not in k}
        rear |= {"panhard_inner": [0, -0.5, 0.06], "panhard_outer": [0, 0.5, 0.06]}
    car = steady_turn(designs.changes(WISHBONE, rear) | NO_BARS | STIFF | NO_LOSSES, degrees=1.5)
    left, right = car.wheels[2:]
    radius, side = left.suspension_params.loaded_radius, car.rotation[:, 1]
    expected = radius + 0.06  # where the Panhard rod crosses the middle
    if kind == "wishbone":
        points = [
            rear[f"{arm}_{end}"][1:] for arm in ("upper", "lower") for end in ("front", "outer")
        ]
        centre = crossing(*points)
        expected = crossing((0, -radius), centre, (-0.78, 0), (-0.78, 1))[1] + radius
    moved = link_force(right) - link_force(left)
    assert moved * 0.78 / ((left.force + right.force) @ side) == pytest.approx(expected, rel=0.05)
    assert car.get("axle.rear.suspension.roll_centre_height") == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("pedal", [0.35, 1.0], ids=["rolling", "locked"])
def test_anti_dive_from_forces_is_that_of_the_construction(pedal):
    settings = designs.changes(TILTED, MULTI_LINK) | STIFF | NO_LOSSES | {"assists.abs": False}
    world, car = start(settings | {"brakes.strength": 2}, speed=35, selector="N", brake=pedal)
    run(world, 1.5)
    wheel = car.wheels[0]
    assert (wheel.spin == 0) == (pedal == 1)
    # Each arm's plane cuts the wheel's in a line parallel to its pivots' axis.
    centre = crossing((0, 0.16), (-1, 0.06), (0, -0.13), (-1, -0.03))
    expected = (centre[1] + wheel.suspension_params.loaded_radius) / -centre[0]
    braking = -wheel.force @ car.rotation[:, 0]
    assert link_force(wheel) / braking == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize("de_dion", [False, True])
def test_anti_squat_acts_from_the_ground_on_a_live_axle_and_from_the_hub_on_driveshafts(de_dion):
    arms = {"kind": "beam_links", "wheel_centre": [0, 0.78, 0], "watts_pivot": [0, 0, 0]}
    arms |= {"lower_inner": [1, 0.5, 0.1], "lower_outer": [0, 0.5, -0.1], "de_dion": de_dion}
    arms |= {"upper_inner": [1, 0, 0.1], "upper_outer": [0, 0, 0.15]}
    settings = {"axle.front.drive.share": 0, "axle.rear.drive.share": 1}
    world, car = start(designs.changes(WISHBONE, arms) | settings | STIFF | NO_LOSSES, speed=8)
    car.controls.throttle = 0.7
    run(world, 0.8)
    rear = car.wheels[2:]
    expected = 0.1 + (not de_dion) * rear[0].suspension_params.loaded_radius
    driving = sum(wheel.force @ car.rotation[:, 0] for wheel in rear)
    assert sum(map(link_force, rear)) / driving == pytest.approx(expected, rel=0.05)


def test_a_live_axles_shaft_moves_load_from_the_right_wheel_to_the_left():
    settings = designs.changes(WISHBONE, LEAVES) | NO_LOSSES | NO_BARS
    settings |= {"axle.front.drive.share": 0, "axle.rear.drive.share": 1}
    settings |= {"axle.front.suspension.frequency": 6}  # the front then takes the engine's reaction
    world, car = start(settings, speed=8, throttle=0.7)
    run(world, 1.2)
    left, right = car.wheels[2:]
    shaft = (left._output.driveline_torque * 2) / car.get("gearbox.final_drive")
    assert (left.load - right.load) * 0.78 == pytest.approx(shaft, rel=0.15)


def energy(car):
    """J, from the wheels' travel, the tyres' deflection and the body's motion."""
    spin, up = car.rotation.T @ car.angular_velocity, car.rotation[:, 2]
    total = 0.5 * car.mass * car.velocity @ car.velocity + 0.5 * spin**2 @ car.spec.laden.inertia
    total += car.mass * G * car.position[2]
    for wheel in car.wheels:
        params, opposite = wheel.suspension_params, car.wheels[wheel.suspension_params.partner]
        arm = car.rotation @ params.mount
        rising = (car.velocity + np.cross(car.angular_velocity, arm)) @ up
        total += wheel.mass * wheel.travel_speed * (rising + 0.5 * wheel.travel_speed)
        total += wheel.mass * G * wheel.travel * up[2] + 0.5 * wheel.inertia * wheel.spin**2
        lengths = params.linkage.assemble([0, wheel.travel], 0, [0, opposite.travel]).spring
        stroke = wheel.travel * params.motion_ratio if lengths is None else lengths[0] - lengths[1]
        total += (params.preload + 0.5 * params.spring_rate * stroke) * stroke
        total += 0.5 * wheel._output.radial_rate * wheel.deflection**2
    return total


@every_pair
@pytest.mark.parametrize(("rate", "brake"), [(60, 0), (240, 1), (480, 0)])
def test_an_undamped_car_that_is_shaken_never_gains_energy(pair, rate, brake):
    undamped = {f"suspension.{way}_damping": 0 for way in ("bump", "rebound")}
    undamped |= {"suspension.bump_stop_load": 0, "tyre.radial_damping": 0}
    settings = designs.changes(*pair) | undamped | NO_BARS | NO_LOSSES
    world, car = start(settings | {"simulation.wheel_rate": rate}, selector="N", brake=brake)
    run(world, 1)
    at_rest = energy(car)
    car.velocity, car.angular_velocity = (0, 0, -0.25), (0.4, 0.1, 0)
    given = energy(car) - at_rest
    later = []
    for _ in range(12):
        run(world, 0.5)
        later.append(energy(car) - at_rest)
    assert max(later) < 1.02 * given
    assert min(later) > -0.05 * given


@every_pair
def test_a_running_wheel_is_where_the_solver_puts_it(pair):
    settings = designs.changes(*pair) | {"suspension.compliance_steer_deg": 0}
    world, car = start(settings, speed=9, steer=0.8)
    car.angular_velocity = (1.5, 0.5, 0)
    for _ in range(6):
        run(world, 0.1)
        for wheel in car.wheels:
            params, linkage = wheel.suspension_params, wheel.spec.linkage
            opposite = car.wheels[params.partner].travel
            solved = linkage.assemble(wheel.travel, 0.8 * linkage.rack_travel, opposite)
            hub = car.rotation.T @ (wheel.hub_position - car.position) - params.mount
            assert hub == pytest.approx(np.ravel(solved.hub), abs=2e-5)
            assert wheel.linkage_points["wheel_centre"] == pytest.approx(wheel.hub_position)


@every_pair
def test_it_is_placed_at_rest_and_sleeps(pair):
    world = flat_world(sleep=True)
    car = add_car(world, designs.changes(*pair))
    travels = run(world, 3, lambda: [wheel.travel for wheel in car.wheels])
    assert np.abs(travels).max() < 0.001
    assert car.sleeping


@every_pair
def test_the_body_bounces_at_the_frequency_asked_for_whatever_the_motion_ratio_does(pair):
    settings = designs.changes(*pair) | {"suspension.frequency": 1.2}
    settings |= {"tyre.resting_deflection": 0.005, "body.centre_of_mass": (0.025, 0, 0.54)}
    world, car = start(settings, material="ice", speed=20, selector="N")
    world.gravity = (0, 0, -1.05 * G)
    run(world, 5)
    for wheel in car.wheels:
        assert wheel.travel == pytest.approx(0.05 * G / (2 * math.pi * 1.2) ** 2, rel=0.1)


def test_full_lock_turns_the_wheels_by_the_lock_on_average():
    world, car = start(designs.changes(WISHBONE, TRAILING_ARM), steer=1)
    run(world, 0.05)
    mean = np.mean([wheel.steer_angle for wheel in car.wheels[:2]])
    assert math.degrees(mean) == pytest.approx(30, abs=0.1)


def test_the_rack_feels_the_trail_that_the_caster_gives():
    upright = {"upper_outer": [-0.03, -0.06, 0.16], "lower_outer": [0.02, -0.06, -0.13]}
    car = steady_turn(designs.changes(SQUARE | upright, MULTI_LINK) | STIFF | NO_LOSSES, 1.0)
    front = car.wheels[:2]
    radius = front[0].suspension_params.loaded_radius
    trail = 0.02 + (radius - 0.13) * 0.05 / 0.29  # where the ball joints' line meets the ground
    caster = math.atan2(0.05, 0.29)
    moment = sum(w.moment[2] - w.lateral_force * trail for w in front) * math.cos(caster)
    moment -= (front[0].load - front[1].load) * 0.06 * math.sin(caster)  # by the scrub radius
    arm = 0.11 * math.cos(caster)  # from that line to the tie rod, which runs straight across
    assert sum(wheel.rack_force for wheel in front) == pytest.approx(moment / arm, rel=0.05)


def test_kingpin_inclination_centres_the_steering_of_a_car_that_barely_rolls():
    def moment(inward):
        joints = {"upper_outer": [0, -0.06 - inward, 0.16]}
        world, car = start(designs.changes(SQUARE | joints, MULTI_LINK), material="ice", steer=0.5)
        for wheel in car.wheels:
            wheel.set("tyre.lateral_grip", 0.05)
        run(world, 2)
        return sum(wheel.aligning_moment for wheel in car.wheels[:2]), car

    # Steering lifts the car: the moment is load x spindle length x sin(inclination) x sin(steer).
    inclination, (found, car) = math.atan2(0.07, 0.29), moment(0.07)
    spindle = (0.06 + 0.13 * math.tan(inclination)) * math.cos(inclination)
    lifting = sum(w.load * math.sin(w.steer_angle) for w in car.wheels[:2])
    lever = spindle * math.sin(inclination)
    assert found - moment(0.0)[0] == pytest.approx(-lifting * lever, rel=0.15)


def test_points_can_be_changed_while_driving_and_a_snapshot_brings_the_old_ones_back():
    world, car = start(designs.changes(WISHBONE, LEAVES), speed=15, steer=0.1)
    run(world, 0.5)
    before = world.snapshot()
    expected = run(world, 0.5, lambda: car.position)
    world.restore(before)
    height = car.get("axle.front.suspension.roll_centre_height")
    for z in (-0.11, -0.1, -0.09):
        car.set("axle.front.linkage.lower_front", [0.15, -0.45, z])
        assert abs(run(world, 0.1, lambda: car.speed) - 15).max() < 1
    assert car.get("axle.front.suspension.roll_centre_height") > height + 0.02
    world.restore(before)
    assert np.array_equal(run(world, 0.5, lambda: car.position), expected)


def test_a_replayed_frame_has_the_hubs_where_they_were():
    world, car = start(designs.changes(WISHBONE, LEAVES), speed=10, steer=0.7)
    frames = world.frames()
    run(world, 0.6)
    frame, hubs = frames.read(), np.array([wheel.hub_position for wheel in car.wheels])
    car.controls.steer = -0.5
    run(world, 0.6)
    frames.write(frame)
    assert np.array([wheel.hub_position for wheel in car.wheels]) == pytest.approx(hubs, abs=1e-5)


def test_a_spec_with_linkages_pickles():
    one = spec().changed(designs.changes(designs.STEERED_BEAM, MULTI_LINK))
    two = pickle.loads(pickle.dumps(one))
    poses = [
        physics.carrier_pose(each.wheel_params[1].suspension, 0.05, 0.3) for each in (one, two)
    ]
    assert poses[0] == poses[1]
