"""Ball hitches and fifth wheels."""

import math

import numpy as np
import pytest

from tests.drives import NO_LOSSES, acceleration, cruise, roll, start, tow, yaw_rate
from tests.support import G, add_car, flat_world, run, spec, speed_of


def sedan_with_trailer(mass_ratio, speed=0.0):
    """The trailer's load is over its axle, so that even a heavy one has a light nose."""
    world, car = start(speed=speed)
    mass = mass_ratio * car.mass
    settings = {"body.mass": mass, "body.inertia": (0, 0, 0), "cargo.mass": 0, "wheel.mass": 0}
    settings |= {"wheel.inertia": 0, "tyre.nominal_load": 0, "suspension.frequency": 1.8}
    trailer, hitch = tow(
        world, car, settings | {"body.centre_of_mass": (-0.15 + 150 / mass, 0, 0.5)}
    )
    return world, car, trailer, hitch


def geometric_angle(radius, overhang, drawbar):
    """`radius` is of the tractor's rear axle, and the hitch is `overhang` behind it."""
    return math.atan2(overhang, radius) + math.asin(drawbar / math.hypot(radius, overhang))


@pytest.mark.parametrize("mass_ratio", [0.1, 1, 4])
class TestTrailerDoesNotThrash:
    def test_parked(self, mass_ratio):
        world, car, trailer, hitch = sedan_with_trailer(mass_ratio)
        car.controls.brake = 1
        run(world, 10)
        assert run(world, 2, lambda: max(speed_of(car), speed_of(trailer))).max() < 0.001
        assert hitch.gap < 0.01

    def test_on_a_circle(self, mass_ratio):
        world, car, _, hitch = sedan_with_trailer(mass_ratio, speed=2)
        car.controls.steer = 0.5
        assert cruise(world, car, 2, 12, lambda: hitch.gap).max() < 0.01
        radius = car.wheelbase / math.tan(0.5 * car.steer_lock)
        expected = geometric_angle(radius, overhang=2.42 - 1.35, drawbar=2.6 + 0.15)
        assert hitch.angle == pytest.approx(expected, abs=math.radians(2))

    def test_cruising(self, mass_ratio):
        world, car, _, hitch = sedan_with_trailer(mass_ratio, speed=15)
        car.controls.steer = 0.02
        gaps = cruise(world, car, 15, 0.3, lambda: hitch.gap)
        car.controls.steer = 0
        assert max(*gaps, *cruise(world, car, 15, 10, lambda: hitch.gap)) < 0.01
        assert abs(hitch.angle) < math.radians(0.2)

    def test_reversing(self, mass_ratio):
        world, car, _, hitch = sedan_with_trailer(mass_ratio)
        car.controls.selector, car.controls.steer = "R", 0.03
        slope, expected = math.tan(0.03 * car.steer_lock) / car.wheelbase, 0.0
        while expected > -0.5:
            assert world.time < 30
            car.controls.throttle = 0.6 * (1.5 + car.speed)
            world.step()
            swing = slope * (1 + 1.07 / 2.75 * math.cos(expected)) - math.sin(expected) / 2.75
            expected += swing * car.speed * world.tick_length
            assert hitch.gap < 0.01
        assert hitch.angle == pytest.approx(expected, abs=math.radians(2))


def sway_by_the_single_track_model(car, trailer, speed):
    """The sway's eigenvalue. The freedoms are the car's sideways place, and both headings."""
    hitch = car.centre_of_mass[0] - car.get("hitch.position")[0]
    drawbar = trailer.get("coupling.position")[0] - trailer.centre_of_mass[0]
    middles, mass = np.array([[1, 0, 0], [1, -hitch, -drawbar]]), np.zeros((3, 3))
    damping, stiffness = np.zeros((3, 3)), np.zeros((3, 3))
    for body, middle, heading in zip((car, trailer), middles, np.eye(3)[1:], strict=True):
        mass += body.mass * np.outer(middle, middle)
        mass += body.spec.laden.inertia[2] * np.outer(heading, heading)
        for wheel in body.wheels:
            tyre, rated = wheel.settings.tyre, wheel.nominal_load
            cornering = 12 * 1.8 * 1.1 * tyre.lateral_stiffness * tyre.lateral_grip
            cornering *= rated * (wheel.load / rated) ** tyre.lateral_load_sensitivity
            place = middle + heading * (wheel.rest_position[0] - body.centre_of_mass[0])
            damping += cornering * np.outer(place, place) / speed
            stiffness -= cornering * np.outer(place, heading)
    rates = -np.linalg.solve(mass, np.hstack([stiffness, damping]))
    roots = np.linalg.eigvals(np.vstack([np.eye(3, 6, 3), rates]))
    return max(roots[roots.imag > 1], key=np.real)


@pytest.mark.parametrize(("mass_ratio", "speed"), [(1, 30), (4, 15), (4, 22)])
def test_sway_grows_or_dies_as_the_single_track_model_says(mass_ratio, speed):
    world, car, trailer, hitch = sedan_with_trailer(mass_ratio, speed)
    rigid = {"tyre.lateral_relaxation": 0.005, "suspension.compliance_steer_deg": 0}
    rigid |= {"suspension.frequency": 8, "tyre.resting_deflection": 0.008}
    for body in (car, trailer):
        body.update(NO_LOSSES | rigid | {"tyre.stiffest_load": 0, "tyre.pneumatic_trail": 0})
    car.controls.selector = "N"
    run(world, 2)
    root = sway_by_the_single_track_model(car, trailer, speed)
    trailer.apply_impulse((0, 0.002 * trailer.mass, 0), trailer.position)
    angles = run(world, 6, lambda: hitch.angle)[60:]
    rises = np.diff(angles)
    peaks = np.flatnonzero(rises[1:] * rises[:-1] < 0)[:5] + 1
    times = peaks * world.tick_length
    assert math.pi / np.diff(times).mean() == pytest.approx(root.imag, rel=0.05)
    growth = np.polyfit(times[1:], np.log(np.abs(np.diff(angles[peaks]))), 1)[0]
    assert growth == pytest.approx(root.real, abs=0.1)


def test_semitrailer_cuts_a_corner_as_geometry_gives():
    world, truck = start(name="truck", speed=3, steer=0.35)
    _, hitch = tow(world, truck, name="semitrailer")
    assert cruise(world, truck, 3, 25, lambda: hitch.gap).max() < 0.01
    tandem = np.mean([truck.get(f"axle.{name}.position") for name in ("middle", "rear")])
    overhang = tandem - truck.get("hitch.position")[0]
    expected = geometric_angle(truck.speed / yaw_rate(truck), overhang, drawbar=4.9 + 3.2)
    assert hitch.angle == pytest.approx(expected, abs=math.radians(2))


@pytest.mark.parametrize(("kind", "shared"), [("fifth_wheel", 1), ("ball", 0)])
def test_fifth_wheel_passes_roll_to_the_tractor_and_a_ball_does_not(kind, shared):
    world, truck = start({"hitch.kind": kind}, "truck", brake=1)
    settings = {"coupling.kind": kind, "cargo.position": (0, 0.6, 1.8)}
    trailer, _ = tow(world, truck, settings, "semitrailer")
    run(world, 6)
    assert roll(trailer) < -0.3
    assert roll(truck) / roll(trailer) == pytest.approx(shared, abs=0.1)


@pytest.mark.parametrize(("cargo_x", "coupling_x"), [(0.5, 2.6), (-0.6, 2.6), (0.5, 3.5)])
def test_nose_weight_follows_the_lever_rule(cargo_x, coupling_x):
    world, car = start()
    settings = {"cargo.position": (cargo_x, 0, 0.7), "coupling.position": (coupling_x, 0, 0.45)}
    trailer, hitch = tow(world, car, settings)
    run(world, 5)
    expected = trailer.mass * G * (trailer.centre_of_mass[0] + 0.15) / (coupling_x + 0.15)
    assert hitch.force[2] == pytest.approx(expected, abs=0.005 * trailer.mass * G)


@pytest.mark.parametrize("x", [-2.42, -3.0])
def test_nose_weight_levers_load_off_the_front_axle(x):
    world, car = start({"hitch.position": (x, 0, 0.45)})
    resting = car.wheels[0].load
    _, hitch = tow(world, car)
    run(world, 5)
    expected = hitch.force[2] * (x + 1.35) / car.wheelbase / 2
    assert car.wheels[0].load - resting == pytest.approx(expected, rel=0.15)


def test_hitch_pulls_with_the_trailers_mass_times_the_acceleration():
    world, car = start({"gearbox.ratios": [1.5]}, speed=15, throttle=1)
    trailer, hitch = tow(world, car, NO_LOSSES | {"wheel.inertia": 0.01})
    run(world, 2)
    assert hitch.force[0] == pytest.approx(trailer.mass * acceleration(world, car, 0.1), rel=0.02)


@pytest.mark.parametrize("control", ["brake", "handbrake"])
def test_trailer_brakes_with_its_tractor_only_while_it_is_coupled(control):
    world, car = start(speed=15)
    trailer, hitch = tow(world, car)
    setattr(car.controls, control, 0.3)
    run(world, 0.5)
    wheel = trailer.wheels[0]
    assert wheel.applied_brake_torque == pytest.approx(
        0.3 * 0.7 * wheel.radius * wheel.nominal_load
    )
    world.remove(hitch)
    world.step()
    assert wheel.applied_brake_torque == 0


@pytest.mark.parametrize(("name", "towed"), [("sedan", "trailer"), ("truck", "semitrailer")])
def test_trailer_is_left_on_its_stand_and_picked_up_again(name, towed):
    world, tractor = start(name=name)
    trailer, hitch = tow(world, tractor, name=towed)
    run(world, 2)
    parked = trailer.position
    world.remove(hitch)
    assert run(world, 2, lambda: abs(tractor.speed)).max() < 0.1
    cruise(world, tractor, 1.5, 3)
    tractor.controls.throttle, tractor.controls.brake = 0, 1
    run(world, 1)
    assert hitch.gap > 3
    assert np.linalg.norm(trailer.position - parked) < 0.1

    tractor.controls.selector = "R"
    while hitch.gap > 0.3:
        assert world.time < 40
        cruise(world, tractor, -0.5, 0.1)
    hitch, tractor.controls.selector = world.hitch(tractor, trailer), "D"
    assert np.linalg.norm(trailer.position - parked) < 0.1
    cruise(world, tractor, 3, 4)
    assert hitch.gap < 0.01
    assert trailer.speed == pytest.approx(tractor.speed, rel=0.01)


@pytest.mark.parametrize(
    ("name", "towed", "stop"), [("sedan", "trailer", 80), ("truck", "semitrailer", 100)]
)
def test_jackknifing_trailer_meets_a_stop(name, towed, stop):
    world, tractor = start(name=name, selector="R", steer=0.7)
    _, hitch = tow(world, tractor, name=towed)
    angles, gaps = cruise(world, tractor, -1.5, 12, lambda: (hitch.angle, hitch.gap)).T
    assert math.degrees(np.abs(angles).max()) == pytest.approx(stop, abs=2)
    assert gaps.max() < 0.01


@pytest.mark.parametrize("wheel_rate", [20, 60, 480])
def test_laden_rig_swerves_stops_and_rests_at_any_substep(wheel_rate):
    world = flat_world(tick_rate=min(wheel_rate, 60), wheel_rate=wheel_rate)
    truck = add_car(world, name="truck", speed=15)
    trailer, hitch = tow(world, truck, name="semitrailer")
    truck.controls.steer = 0.08
    assert run(world, 2, lambda: hitch.gap).max() < 0.01
    truck.controls.steer, truck.controls.brake = 0, 1
    assert run(world, 20, lambda: hitch.gap).max() < 0.01
    assert max(speed_of(truck), speed_of(trailer)) < 0.001


@pytest.mark.parametrize(
    ("name", "towed", "stop"), [("sedan", "trailer", 80), ("truck", "semitrailer", 100)]
)
def test_rig_that_tumbles_in_pitch_stays_within_its_stop(name, towed, stop):
    world, car = start(None, name)
    trailer, _ = tow(world, car, None, towed)
    world.gravity = (0, 0, 0)
    for each in (car, trailer):
        each.position += np.array([0, 0, 100])
    car.angular_velocity, trailer.angular_velocity = (0, 2, 0.2), (0, -1, 0)
    cosines = run(world, 4, lambda: car.rotation[:, 0] @ trailer.rotation[:, 0])
    assert math.degrees(math.acos(cosines.min())) == pytest.approx(stop, abs=1.5)


def kinetic_energy(car):
    spin = car.angular_velocity @ car.rotation
    return 0.5 * (car.mass * speed_of(car) ** 2 + np.dot(car.spec.laden.inertia, spin**2))


@pytest.mark.parametrize("rate", [60, 120, 240])
@pytest.mark.parametrize(("name", "towed"), [("sedan", "trailer"), ("truck", "semitrailer")])
def test_rig_that_swings_into_its_stop_gains_no_energy(name, towed, rate):
    world, car = start(None, name)
    trailer, _ = tow(world, car, None, towed)
    world.gravity, world.wheel_rate = (0, 0, 0), rate
    for each in (car, trailer):
        each.position += np.array([0, 0, 100])
    run(world, 1)  # the springs let go of what they held
    still = world.snapshot()
    for seed in range(8):
        world.restore(still)
        car.angular_velocity = np.random.default_rng(seed).uniform(-1, 1, 3) * (1, 1, 8)
        run(world, 0.3)  # the joint shares the turn out
        energy = run(world, 3, lambda: kinetic_energy(car) + kinetic_energy(trailer))
        assert (energy - np.minimum.accumulate(energy)).max() < 0.02 * energy[0]


def test_ball_does_not_fit_a_fifth_wheel():
    world, car = start()
    with pytest.raises(ValueError, match="cannot tow"):
        world.hitch(car, world.add_vehicle(spec("semitrailer"), (-30, 0, 0)))
