"""Energy from the fuel or the battery to the road, the rotors' reactions, and chatter."""

import numpy as np
import pytest

import physics
from tests.drives import AIR, RPM, cruise, overall_ratio, start
from tests.support import add_car, flat_world, run

MOTORS = {"engine.kind": "none", "axle.front.motor.kind": "axle", "axle.rear.motor.kind": "wheel"}
POWERTRAINS = {
    "clutch": {},
    "manual": {"gearbox.clutch": "manual"},
    "converter": {"gearbox.clutch": "converter", "turbo.boost_kpa": 60},
    "cvt": {"gearbox.kind": "cvt"},
    "cvt and converter": {"gearbox.kind": "cvt", "gearbox.clutch": "converter"},
    "electric": {"engine.kind": "electric", "gearbox.ratios": [1.2], "engine.regeneration": 1},
    "motors": MOTORS | {"motor.torque": 100},
    "hybrid": {"axle.rear.motor.kind": "axle", "motor.torque": 100},
}


def energy_balance(settings):
    """J drawn over a sprint, a cruise and a stop, and J found in motion and losses."""
    world = flat_world()
    car = add_car(world, settings, speed=4)
    run(world, 0.1)
    with physics.Telemetry(car, substeps=True) as log:
        for throttle, brake, seconds in ((1, 0, 6), (0.3, 0, 3), (0, 0, 1), (0, 0.2, 2)):
            car.controls.throttle, car.controls.brake = throttle, brake
            run(world, seconds, log.sample)

    def change(values):
        return values[-1] - values[0]

    speed = log["speed"]
    stored = 0.5 * car.mass * speed**2 + car.mass * 9.81 * log["z"]
    stored += 0.5 * car.get("engine.inertia") * log["engine_speed"] ** 2 * car.powertrain.has_engine
    lost = 0.5 * AIR * car.get("aero.drag_area") * speed**3
    for wheel in car.wheels:
        name = wheel.spec.scope.replace("axle.", "wheel.")
        spin = log[name + "spin"]
        stored += 0.5 * wheel.inertia * spin**2
        stored += 0.5 * car.get("motor.inertia") * log[name + "rotor_speed"] ** 2
        lost += (log[name + "brake_torque"] + np.abs(log[name + "rolling_moment"])) * spin
        lost += np.abs(log[name + "longitudinal_force"]) * log[name + "slip_speed"]
    drawn = change(log["fuel_energy"] + log["battery_energy"])
    at_the_road = change(stored) + np.trapezoid(lost, log["time"])
    return drawn, change(log["powertrain_loss"]), at_the_road


@pytest.mark.parametrize("name", POWERTRAINS)
def test_energy_drawn_is_found_in_motion_and_losses(name):
    """Judged on what is left after the powertrain's losses, so that those hide no error."""
    drawn, loss, at_the_road = energy_balance(POWERTRAINS[name])
    assert at_the_road == pytest.approx(drawn - loss, rel=0.02)


@pytest.mark.parametrize("efficiency", [0.3, 0.42])
def test_steady_fuel_use_is_the_road_load_and_the_friction_over_the_efficiency(efficiency):
    world, car = start({"engine.efficiency": efficiency, "tyre.rolling_resistance": 0}, speed=30)
    car.gear = 4
    cruise(world, car, 30, 20)
    before = car.powertrain.fuel_energy
    cruise(world, car, 30, 2)
    revs = 30 / 0.33 * overall_ratio(car)
    friction = 0.18 * 250 * np.sqrt((revs / RPM - 800) / (6500 - 800))
    work = 0.5 * AIR * 0.66 * 30**3 + friction * revs
    assert (car.powertrain.fuel_energy - before) / 2 == pytest.approx(
        work / 0.9 / efficiency, rel=0.02
    )


def test_an_idling_engine_burns_about_half_a_litre_an_hour_and_an_overrun_none():
    world, car = start()
    run(world, 2)
    assert car.powertrain.fuel_energy / 2 * 3600 / 32e6 == pytest.approx(0.5, rel=0.1)
    world, car = start(speed=30)
    car.gear, car.engine_rpm = 3, 4800
    run(world, 1)
    assert car.powertrain.fuel_energy == 0


def test_steady_battery_use_is_the_road_load_over_the_efficiency():
    settings = MOTORS | {"motor.efficiency": 0.8, "tyre.rolling_resistance": 0}
    world, car = start(settings | {"assists.cruise_kmh": 108}, speed=30)
    run(world, 20)
    before = car.powertrain.battery_energy
    run(world, 2)
    drag = 0.5 * AIR * 0.66 * 30**3
    assert (car.powertrain.battery_energy - before) / 2 == pytest.approx(drag / 0.8, rel=0.02)


def floating(crankshaft):
    world = physics.World(gravity=(0, 0, 0), sleep=False)
    car = add_car(world, {"engine.crankshaft": crankshaft, "engine.braking": 0})
    car.controls.selector = "N"
    run(world, 2)
    return world, car


@pytest.mark.parametrize(
    ("crankshaft", "axis"), [("longitudinal", (-1, 0, 0)), ("transverse", (0, 1, 0))]
)
def test_revving_in_the_air_keeps_the_angular_momentum(crankshaft, axis):
    world, car = floating(crankshaft)
    car.controls.throttle = 1
    run(world, 1.5)
    gained = 0.16 * (6500 - 800) * RPM * np.array(axis)
    body = car.inertia * (car.angular_velocity @ car.rotation)
    assert body == pytest.approx(-gained, abs=0.02 * np.abs(gained).max())


def test_a_crankshaft_along_the_body_turns_a_yaw_into_a_pitch():
    world, car = floating("longitudinal")
    car.engine_rpm, car.angular_velocity = 6000, (0, 0, 0.1)
    run(world, 0.5)
    moment = 0.16 * 6000 * RPM * 0.1
    pitch_rate = (car.angular_velocity @ car.rotation)[1]
    assert pitch_rate == pytest.approx(moment / car.inertia[1] * 0.5, rel=0.03)


@pytest.mark.parametrize("rate", [60, 200, 2000])
@pytest.mark.parametrize("name", POWERTRAINS)
def test_nothing_chatters_at_any_substep_rate(name, rate):
    """Chatter is a wheel's torque that turns about in each of several substeps running."""
    world = flat_world("asphalt_wet", wheel_rate=rate, tick_rate=max(60, rate / 8))
    car = add_car(world, POWERTRAINS[name] | {"assists.hill_hold": True}, speed=3)
    with physics.Telemetry(car, ["wheel.*.left.drive_torque"], substeps=True) as log:
        for throttle, brake, seconds in ((0.8, 0, 2), (0, 0, 0.3), (0, 0.5, 1.5), (0.3, 0.5, 0.3)):
            car.controls.throttle, car.controls.brake = throttle, brake
            run(world, seconds, log.sample)
    for channel in list(log)[1:]:
        steps = np.diff(log[channel])
        turns = (steps[1:] * steps[:-1] < 0) & (np.abs(steps[1:]) > 5)
        assert np.convolve(turns, np.ones(6), "valid").max() < 6, channel
