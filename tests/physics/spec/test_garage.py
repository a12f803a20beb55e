"""Each shipped vehicle shows what it is there to show."""

import math
import re
from collections import deque

import numpy as np
import pytest

import physics
from physics import assets
from tests.drives import (
    AIR,
    RPM,
    body_slip,
    cruise,
    lateral_g,
    roll,
    start,
    steady_turn,
    steer,
    tow,
    understeer,
    yaw_rate,
)
from tests.support import (
    G,
    add_car,
    add_plane,
    add_profile,
    flat_world,
    run,
    run_until,
    spec,
    speed_of,
)

DRIVEN = ["sedan", "coupe", "hatch", "offroader", "truck", "carrier"]
HIGHWAY = 100 / 3.6
TEST_SPEED = 80 / 3.6


@pytest.mark.parametrize("name", assets.shipped_names("models"))
def test_vehicle_is_placed_at_rest_and_clear_of_its_bump_stops(name):
    world, car = start(name=name, brake=1)
    run(world, 3)
    assert run(world, 1, lambda: speed_of(car)).max() < 0.001
    assert not car.scrapes
    for wheel in car.wheels:
        suspension = wheel.settings.suspension
        assert wheel.travel < suspension.bump_travel - suspension.bump_stop_length


def top_speed_from_power(vehicle):
    engine, gearbox, tyre = (
        vehicle.group.engine,
        vehicle.group.gearbox,
        vehicle.wheels[0].settings.tyre,
    )
    aero, speeds = vehicle.group.aero, np.linspace(1, 100, 2000)
    pressure = 0.5 * AIR * speeds**2
    needed = pressure * aero.drag_area
    needed += tyre.rolling_resistance * (vehicle.laden.mass * G + pressure * aero.downforce_area)
    best = 0
    for ratio in np.multiply(gearbox.ratios, gearbox.final_drive):
        revs = speeds / tyre.radius * ratio / engine.redline
        torque = engine.torque * np.interp(revs, *np.array(engine.torque_curve).T, right=0)
        best = max(best, speeds[torque * gearbox.efficiency * ratio / tyre.radius > needed].max())
    return best


@pytest.mark.parametrize("name", DRIVEN)
def test_top_speed_follows_from_power_and_drag(name):
    world = physics.World(tick_rate=10, wheel_rate=60, sleep=False)
    add_plane(world, x=(-100, 12_000))
    car = add_car(world, name=name)
    car.controls.throttle = 1
    run(world, 130)
    assert car.speed == pytest.approx(top_speed_from_power(spec(name)), rel=0.02)


def test_sedan_reaches_100_kmh_in_7_to_10_seconds():
    world, car = start(throttle=1)
    assert 7 < run_until(world, lambda: car.speed > HIGHWAY) < 10


def test_sedan_stops_from_100_kmh_in_34_to_42_metres():
    world, car = start(speed=HIGHWAY, brake=1)
    line = car.position[0]
    run_until(world, lambda: car.speed < 0.05)
    assert 34 < car.position[0] - line < 42


def test_sedan_understeers_and_rolls_as_a_real_one():
    car = steady_turn(degrees=1.5)
    assert 0.1 < lateral_g(car) < 0.4
    assert 1 < understeer(car) < 4
    assert 3 < roll(car) / lateral_g(car) < 7


def test_sedan_runs_wide_at_083_to_092_g_without_spinning():
    world, car = start(speed=18)
    samples = []
    for degrees in np.linspace(0, 14, 100):
        steer(car, degrees)
        samples += list(cruise(world, car, 18, 0.2, lambda: (lateral_g(car), -body_slip(car))))
    most_g, most_slip = np.max(samples, axis=0)
    assert 0.83 < most_g < 0.92
    assert most_slip < 5


def test_sedan_answers_a_steering_step_in_012_to_03_seconds():
    world, car = start(speed=TEST_SPEED, throttle=0.25)
    steer(car, 2.1)
    rates = cruise(world, car, TEST_SPEED, 3, lambda: yaw_rate(car))
    assert rates[-1] * TEST_SPEED == pytest.approx(4, rel=0.1)
    assert 0.12 < (np.argmax(rates > 0.9 * rates[-1]) + 0.5) * world.tick_length < 0.3


def passes_sine_with_dwell(name, esc):
    unit = 1.5 * 0.3 / lateral_g(steady_turn(None, 1.5, TEST_SPEED, name))
    period, dwell = 1 / 0.7, 0.5
    times = np.arange(240) / 60
    phases = np.interp(
        times, np.cumsum([0, 0.75 * period, dwell, 0.25 * period]), [0, 0.75, 0.75, 1]
    )
    for multiple in np.arange(1.5, 6.6, 1):
        world, car = start({"assists.esc": esc}, name, TEST_SPEED)
        rates, offsets = [], []
        for phase in phases:
            steer(car, multiple * unit * math.sin(math.tau * phase))
            world.step()
            rates.append(yaw_rate(car))
            offsets.append(car.position[1])
        left = np.interp(period + dwell + np.array([1, 1.75]), times, rates) / min(rates)
        is_sluggish = multiple >= 5 and np.interp(1.07, times, offsets) < 1.83
        if (left > [0.35, 0.2]).any() or is_sluggish:
            return False
    return True


@pytest.mark.parametrize(
    ("name", "esc", "passes"),
    [("sedan", True, True), ("coupe", False, False), ("coupe", True, True)],
)
def test_sine_with_dwell(name, esc, passes):
    assert passes_sine_with_dwell(name, esc) == passes


def test_coupe_drift_is_started_held_and_caught_by_a_driver_with_late_reactions():
    world, car = start(name="coupe", speed=14, throttle=0.4, steer=0.2)
    run(world, 1)
    seen = deque([0.0] * 8, maxlen=8)  # the driver acts on what was so 0.1 s ago

    def drive(wanted):
        seen.append(-math.radians(body_slip(car)))
        angle, rate = seen[1], (seen[1] - seen[0]) / world.tick_length
        car.controls.steer = (0.25 * wanted - angle - 0.15 * rate) / car.steer_lock
        car.controls.throttle = 0.5 + (wanted - angle) - 0.4 * rate if wanted else 0.15
        return math.degrees(seen[-1])

    held = run(world, 12, lambda: drive(math.radians(30)))[120:]
    assert 15 < held.min() <= held.max() < 45
    assert speed_of(car) > 10
    assert np.abs(run(world, 3, lambda: drive(0))[-60:]).max() < 2


@pytest.mark.parametrize("speed", [15, 30, 45])
def test_hatch_forgives_full_lock_flicks(speed):
    world, car = start(name="hatch", speed=speed, throttle=1)
    for side in (1, -1, 1, -1, 0):
        car.controls.steer = side
        assert np.abs(run(world, 1, lambda: body_slip(car))).max() < 20
    assert abs(yaw_rate(car)) < 0.05


def test_hatch_slide_stability_slows_a_handbrake_spin():
    turns = []
    for on in (False, True):
        world, car = start({"slide_stability.enabled": on}, "hatch", 22, handbrake=1, steer=0.3)
        turns.append(run(world, 2, lambda car=car: yaw_rate(car)).max())
    assert turns[1] < 0.8 * turns[0]


@pytest.mark.parametrize("name", ["sedan", "coupe", "hatch", "offroader"])
def test_car_slides_before_it_tips_in_a_fishhook(name):
    world, car = start(name=name, speed=25, steer=0.4)
    run(world, 0.7)
    car.controls.steer = -0.5
    assert np.abs(run(world, 4, lambda: roll(car))).max() < 12


def test_offroader_climbs_a_40_cm_ledge_with_its_differentials_locked():
    world = physics.World(sleep=False)
    add_profile(world, [(-20, 0), (4, 0), (4.2, 0.4), (40, 0.4)], "rock")
    locked = {"drive.differential": "locked", "driveline.centre_differential": "locked"}
    car = add_car(world, locked, "offroader")
    squash = cruise(world, car, 1.2, 10, lambda: car.wheels[0].deflection)
    assert car.wheels[3].hub_position[0] > 5
    assert squash.max() > 0.06


def test_offroader_keeps_every_wheel_down_with_one_on_a_40_cm_block():
    world = physics.World(sleep=False)
    add_plane(world)
    add_plane(world, x=(0.9, 2), y=(0.4, 1.3), z=0.4)
    car = add_car(world, name="offroader", position=(0, 0, 1))
    car.controls.brake = 1
    run(world, 4)
    assert car.wheels[0].contact_point[2] > 0.3
    assert all(wheel.grounded for wheel in car.wheels)


def test_carrier_climbs_a_sand_dune_that_stops_the_sedan():
    for name, climbs in (("carrier", True), ("sedan", False)):
        world, car = start(name=name, material="sand", grade=0.45, throttle=1)
        run(world, 4)
        assert (car.speed > 2) == climbs


@pytest.mark.parametrize(("cargo_x", "sways"), [(0.5, False), (-0.9, True)])
def test_trailer_sways_when_loaded_at_the_tail_and_not_at_the_nose(cargo_x, sways):
    world, car = start(speed=HIGHWAY, throttle=0.4)
    _, hitch = tow(world, car, {"cargo.position": (cargo_x, 0, 0.7)})
    steer(car, 0.5)
    run(world, 0.3)
    steer(car, 0)
    angles = np.abs(cruise(world, car, HIGHWAY, 4.5, lambda: hitch.angle))
    first, _, last = angles.reshape(3, -1).max(axis=1)
    assert last > 2 * first if sways else last < 0.05 * first


def test_laden_truck_stops_straight_from_80_kmh_and_starts_on_a_hill():
    world, truck = start(name="truck", speed=TEST_SPEED)
    _, hitch = tow(world, truck, name="semitrailer")
    steer(truck, 1)
    run(world, 1)
    truck.controls.brake = 1
    assert np.abs(run(world, 4, lambda: hitch.angle)).max() < math.radians(5)
    assert speed_of(truck) < 0.5

    world, truck = start(name="truck", grade=0.15, throttle=1)
    tow(world, truck, name="semitrailer")
    run(world, 8)
    assert truck.speed > 2


def test_file_extends_a_shipped_vehicle_and_overrides_a_few_values(tmp_path):
    path = tmp_path / "rally.toml"
    path.write_text('extends = "coupe"\nengine.torque = 300\naxle.front.drive.share = 1\n')
    rally = physics.load_vehicle(path)
    assert rally == spec("coupe").changed({"engine.torque": 300, "axle.front.drive.share": 1})
    assert rally.group.engine.redline == pytest.approx(
        spec("coupe").get("engine.redline_rpm") * RPM
    )
    assert [corner.drive_share for corner in rally.fit.corners] == [0.25] * 4


def test_the_manuals_example_files_drive(tmp_path):
    manual = (assets.folder("models").parent / "docs" / "vehicles.md").read_text(encoding="utf-8")
    examples = re.findall("```toml(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example)
        world = flat_world()
        car = world.add_vehicle(physics.load_vehicle(tmp_path / "example.toml"))
        car.controls.throttle = 0.5
        run(world, 3)
        assert car.speed > 5
