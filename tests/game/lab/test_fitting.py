import json
import math

import numpy as np
import pytest

import physics
from game.driving.driver import Driver, Route
from game.formats.log import Columns
from game.lab.fitting.drive import read_drive
from game.lab.fitting.follow_command import followed
from game.lab.setup import Setup
from tests.support import add_car, flat_world, run

FRONT, REAR = "axle.front.tyre.lateral_stiffness", "axle.rear.tyre.lateral_grip"
FIT = "fit log.csv --output fitted.toml --json --jobs 1"


def write(path, **columns):
    rows = np.column_stack(np.broadcast_arrays(*columns.values()))
    np.savetxt(path, rows, delimiter=",", header=",".join(columns), comments="")


def weave(changes, seconds=8, speed=25.0):
    """A log that the front door and the lab's driver make, at the road wheels' own angles."""
    world = flat_world()
    car = world.add_vehicle(physics.load_vehicle("sedan").changed(changes), speed=speed)
    driver = Driver(car, Route.line(), speed)
    log = physics.Telemetry(car, ["speed", "yaw_rate", "sideslip"])

    def steer(time):
        return np.radians(1.5) * np.sin(1.5 * time + 0.4 * time**2)

    for _ in range(60 * seconds):
        car.controls.throttle, car.controls.brake, _ = driver.decide()[0]
        car.controls.steer = steer(world.time + world.tick_length / 2) / car.steer_lock
        world.step()
        log.sample()
    return dict(log) | {"steer_angle": steer(log["time"])}


def errors(skidpad, line):
    code, output, messages = skidpad(f"follow {line} --json")
    assert code == 0, messages
    return {name: each["rms_error"] for name, each in json.loads(output)["channels"].items()}


def test_a_cars_own_telemetry_is_followed_by_its_pedals_and_tells_another_car(skidpad, tmp_path):
    world = flat_world()
    car = add_car(world, speed=15)
    car.controls.throttle = 0.8
    run(world, 1.0)
    with physics.Telemetry(car, path=tmp_path / "log.csv") as log:
        for tick in range(360):
            car.controls.throttle, car.controls.brake = (0.8, 0) if tick < 240 else (0, 0.3)
            car.controls.steer = 0.06 * math.sin(tick / 25)
            world.step()
            log.sample()
    own, heavy = errors(skidpad, "log.csv"), errors(skidpad, "log.csv --set cargo.mass=500")
    for name, limit in {"speed": 0.05, "yaw_rate": 0.05, "x": 0.1}.items():
        assert own[name] < limit < heavy[name] / 4, name
    # The logged car is already squatting, and the follower's suspension starts at rest.
    drive, load = read_drive(tmp_path / "log.csv", car.spec, Columns()), "wheel.rear.left.load"
    assert followed(drive, Setup()).error(load, start=1.0) < 10 < heavy[load] / 40


def test_a_logged_clutch_pedal_is_worked_so_that_the_car_stalls_as_it_did(skidpad, tmp_path):
    world = flat_world()
    car = add_car(world, {"gearbox.kind": "manual", "gearbox.clutch": "manual"}, speed=5)
    car.controls.brake = 0.6
    with physics.Telemetry(car, path=tmp_path / "log.csv") as log:
        run(world, 2.0, log.sample)
    assert car.powertrain.stalled
    manual = "log.csv --set gearbox.kind=manual --set gearbox.clutch=manual"
    worked, automatic = (errors(skidpad, manual + more) for more in ("", " --column clutch="))
    assert worked["engine_speed"] < automatic["engine_speed"] / 10


@pytest.mark.parametrize("column", ["steer_angle", "hand_wheel_angle"])
@pytest.mark.parametrize("speed", [2.0, -2.0])
def test_at_a_crawl_the_logged_steering_gives_the_ackermann_yaw_rate(skidpad, column, speed):
    sedan, radius = physics.load_vehicle("sedan"), 6.0
    base = sedan.get("axle.front.position") - sedan.get("axle.rear.position")
    half = sedan.get("axle.front.track") / 2
    mean = (math.atan(base / (radius - half)) + math.atan(base / (radius + half))) / 2
    steer = {column: mean * (14 if column == "hand_wheel_angle" else 1)}
    write("log.csv", time=np.arange(0, 8, 0.1), speed=speed, yaw_rate=speed / radius, **steer)
    found = errors(skidpad, "log.csv --set steering.ratio=14 --set steering.ackermann=1")
    assert found["yaw_rate"] < 0.04 * math.degrees(abs(speed) / radius)


def test_a_named_steering_column_is_preferred_to_one_that_is_found(skidpad):
    write("log.csv", time=[0, 0.1, 0.2], speed=10, steer=0.1, SWA=0.3)
    output = skidpad("follow log.csv --column hand_wheel_angle=SWA --json")[1]
    assert json.loads(output)["inputs"] == ["hand_wheel_angle", "speed"]


def test_uneven_times_a_spike_and_a_gap_leave_the_errors_small(skidpad, tmp_path):
    log = weave({})
    log["steer_angle"][100:101] += 0.4
    is_kept = (np.arange(480) % 7 != 0) & (np.abs(log["time"] - 5) > 0.5)
    write("log.csv", **{name: values[is_kept] for name, values in log.items()})
    _, output, messages = skidpad("follow log.csv --report page.html")
    assert "spikes taken out of the steering: 1" in output
    assert "1 gap(s), the first from 4.4" in messages
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("<svg") == 3
    assert errors(skidpad, "log.csv")["yaw_rate"] < 0.03 * np.degrees(log["yaw_rate"]).std() + 0.2


def test_a_sensor_with_the_other_sign_is_noticed_and_can_be_turned_round(skidpad):
    log = weave({})
    write("log.csv", **log | {"yaw_rate": -log["yaw_rate"]})
    assert "yaw_rate has the opposite sign" in skidpad("follow log.csv")[2]
    assert errors(skidpad, "log.csv --set sensor.yaw_rate.gain=-1")["yaw_rate"] < 0.05


def test_a_fit_finds_the_car_and_the_sensor_that_made_a_noisy_log(skidpad):
    log, noise = weave({FRONT: 0.55, "body.inertia": [550, 2400, 3200]}), np.random.default_rng(1)
    late = np.interp(log["time"] - 0.04, log["time"], log["yaw_rate"])
    log["yaw_rate"] = late + 0.01 + noise.normal(0, 0.003, 480)
    log["sideslip"] += noise.normal(0, 0.0005, 480)
    write("log.csv", **log)
    sensor = "sensor.yaw_rate."
    true = {FRONT: 0.55, "body.inertia.z": 3200, f"{sensor}delay": 0.04, f"{sensor}offset": 0.01}
    _, output, messages = skidpad(f"{FIT} --hold-out 0.25 --free {' '.join(true)}")
    fit = json.loads(output)
    assert "warning" not in messages
    for key, value in true.items():
        found = fit["settings"][key]
        assert abs(found["value"] - value) < 4 * found["uncertainty"] < 0.25 * value, key
    # The mean of n samples has a standard error of sigma / sqrt(n); 360 are thinned to no fewer.
    assert fit["settings"][f"{sensor}offset"]["uncertainty"] == pytest.approx(0.003 / 19, rel=0.35)
    assert fit["logs"][0]["rms_errors"]["yaw_rate"]["held_out"] < 1.3 * math.degrees(0.003)
    fitted = physics.load_vehicle("fitted.toml")
    assert fitted.get("body.inertia")[2] == fit["settings"]["body.inertia.z"]["value"]
    assert fitted.get("body.mass") == physics.load_vehicle("sedan").get("body.mass")


def test_a_fit_recovers_from_a_first_car_that_spins(skidpad):
    write("log.csv", **weave({}, speed=35.0))
    assert "spun" in skidpad(f"follow log.csv --set {REAR}=0.4")[2]
    found = json.loads(skidpad(f"{FIT} --set {REAR}=0.4 --free {REAR}")[1])["settings"][REAR]
    assert found["value"] == pytest.approx(physics.load_vehicle("sedan").get(REAR), rel=0.02)


def test_a_fit_warns_of_what_the_log_cannot_tell_and_of_a_limit(skidpad):
    write("log.csv", **weave({FRONT: 0.5}, seconds=4))
    free = f"{FRONT}=0.6:1 axle.rear.brakes.handbrake"
    _, output, messages = skidpad(f"{FIT} --free {free}")
    assert f"{FRONT}: ended at a limit, 0.6" in messages
    assert "handbrake: the log does not determine it" in messages
    assert f"{FRONT}: the log does not" not in messages
    handbrake = json.loads(output)["settings"]["axle.rear.brakes.handbrake"]
    assert handbrake["value"] == pytest.approx(handbrake["start"], rel=0.02)


def test_two_settings_with_one_effect_are_both_undetermined(skidpad):
    log = weave({}, seconds=4)
    write("log.csv", hand_wheel_angle=15 * log.pop("steer_angle"), **log)
    messages = skidpad(f"{FIT} --free steering.ratio sensor.hand_wheel_angle.gain")[2]
    assert messages.count("the log does not determine it") == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("follow none.csv", "no such file"),
        ("follow log.csv --column steer_angle=", "has no steering"),
        ("follow log.csv --column speed=", "has no speed"),
        ("follow log.csv --column yawrate=r", "Did you mean 'yaw_rate'"),
        ("follow log.csv --column speed=v", "no column is headed 'v'"),
        ("follow log.csv --set steering.lock_deg=2", "hand_wheel_angle=HEADER"),
        ("follow log.csv --set sensor.roll.delay=0.1", "no channel 'roll'"),
        (f"{FIT} --free body.mas", "Did you mean 'body.mass'"),
        (f"{FIT} --free body.inertia", "Add .x, .y or .z"),
        (f"{FIT} --free body.mass=2000:1000", "LOW below HIGH"),
        (f"{FIT} --free body.mass body.mass", "given twice"),
        (f"{FIT} --free sensor.yaw_rate.lag", "sensor.yaw_rate.lag: no such setting"),
        (f"{FIT} --free body.mass --column yaw_rate=", "nothing to fit to"),
        (f"{FIT} --free body.mass --hold-out 30", "a share"),
        (f"{FIT} --free body.mass --output mine.toml", "--force"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(skidpad, tmp_path, line, message):
    write("log.csv", time=[0, 0.1, 0.2], speed=10, steer_angle=0.1, yaw_rate=0.3)
    (tmp_path / "mine.toml").write_text("mine")
    code, _, messages = skidpad(line)
    assert code == 1
    assert message in messages
    assert [each.read_text() for each in tmp_path.glob("*.toml")] == ["mine"]
