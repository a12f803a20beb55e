import math
import subprocess
import sys

import numpy as np
import pytest

from physics import SettingError, Telemetry
from physics.recording.telemetry_file import read_telemetry
from tests.support import G, add_car, add_cart, flat_world, run


def towing():
    world = flat_world()
    car = add_car(world, speed=15)
    hitch = world.hitch(car, add_car(world, name="trailer", position=(-30, 0, 0)))
    car.controls.steer, car.controls.throttle = 0.1, 0.4
    return world, car, hitch


def test_channels_read_what_the_front_door_reads_in_every_tick():
    world, car, hitch = towing()
    wheel, trailer = car.wheels[1], hitch.trailer
    readers = {
        "time": lambda: world.time,
        "y": lambda: car.position[1],
        "speed": lambda: car.speed,
        "heading": lambda: car.heading,
        "yaw_rate": lambda: (car.angular_velocity @ car.rotation)[2],
        "throttle": lambda: car.controls.throttle,
        "gear": lambda: car.gear,
        "engine_speed": lambda: car.engine_rpm * math.pi / 30,
        "hitch1.angle": lambda: hitch.angle,
        "hitch1.lateral_force": lambda: hitch.force @ trailer.rotation[:, 1],
        "trailer1.speed": lambda: trailer.speed,
        "trailer1.wheel.main.left.load": lambda: trailer.wheels[0].load,
        "wheel.front.right.drive_torque": lambda: wheel.applied_drive_torque,
    }
    log = Telemetry(car)
    for name in log:
        attribute = name.removeprefix("wheel.front.right.")
        if attribute != name and hasattr(wheel, attribute):
            readers[name] = lambda attribute=attribute: getattr(wheel, attribute)
    assert len(readers) > 30

    def sample():
        log.sample()
        if world.tick_count == 100:  # the tables move in memory
            for index in range(8):
                add_car(world, position=(500, 20 * index, 0))
        return [read() for read in readers.values()]

    for name, values in zip(readers, run(world, 10, sample).T, strict=True):
        assert log[name] == pytest.approx(values, abs=1e-9), name
    assert (log.units["speed"], log.units["wheel.rear.left.load"]) == ("m/s", "N")


def test_a_left_turn_has_the_signs_of_iso_8855_and_acceleration_v_squared_over_r():
    world = flat_world()
    car = add_car(world, speed=15)
    car.controls.steer, car.controls.throttle = 0.08, 0.15
    log = Telemetry(car)
    run(world, 4, log.sample)
    assert log["lateral_acceleration"][-1] == pytest.approx(car.speed * log["yaw_rate"][-1], 0.01)
    assert min(log[name][-1] for name in ("yaw_rate", "roll", "y")) > 0


def test_a_falling_box_accelerates_at_g_and_a_teleport_is_no_acceleration():
    world = flat_world()
    box, car = world.add_box((1, 1, 1), (0, 20, 50), mass=10), add_car(world, speed=20)
    logs = Telemetry(box), Telemetry(car, "longitudinal_acceleration")
    run(world, 0.5, lambda: [log.sample() for log in logs])
    car.teleport((100, 0, 0))
    run(world, 0.5, lambda: [log.sample() for log in logs])
    assert logs[0]["vertical_acceleration"] == pytest.approx(-G, rel=1e-3)
    assert np.abs(logs[1]["longitudinal_acceleration"]).max() < 2


def test_substep_rate_adds_samples_between_ticks_and_changes_nothing():
    logs = []
    for substeps in (False, True):
        world, car, _ = towing()
        with Telemetry(car, ["x", "*.load"], substeps) as log:
            run(world, 2, log.sample)
        logs.append(log)
    ticks, substeps = logs
    assert np.diff(substeps["time"]) == pytest.approx(1 / 240)
    assert (np.diff(substeps["x"]) > 0).all()
    assert all(np.array_equal(substeps[name][3::4], ticks[name]) for name in ticks)


def test_added_wheels_and_odd_axle_names_go_by_index(tmp_path):
    world = flat_world()
    assert "wheel.3.load" in list(Telemetry(add_cart(world)[0]))
    path = tmp_path / "odd.toml"
    path.write_text('extends = "sedan"\n[axle."=a,b"]\nposition = 0\ntrack = 1.5\n')
    car = add_car(world, name=str(path), position=(0, 20, 0))
    assert list(Telemetry(car, "wheel.*.load"))[3:5] == ["wheel.2.load", "wheel.3.load"]


def test_a_file_holds_what_memory_does(tmp_path):
    world, car, _ = towing()
    with Telemetry(car, path=tmp_path / "run.csv") as streamed, Telemetry(car) as kept:
        run(world, 2.5, lambda: (streamed.sample(), kept.sample()))
    channels, units = read_telemetry(tmp_path / "run.csv")
    assert units == kept.units
    assert all(channels[name] == pytest.approx(kept[name], rel=1e-9) for name in kept)


def test_a_killed_recording_keeps_all_but_its_last_second(tmp_path, pytestconfig):
    path = tmp_path / "run.csv"
    script = (
        "import os, sys; from tests.support import *; from physics import Telemetry;"
        "world = flat_world(); log = Telemetry(add_car(world, speed=9), path=sys.argv[1]);"
        "run(world, 5.5, log.sample); os._exit(9)"
    )
    ended = subprocess.run([sys.executable, "-c", script, path], cwd=pytestconfig.rootpath)
    assert ended.returncode == 9
    time = read_telemetry(path)[0]["time"]
    assert time[-1] >= 4.5
    path.write_bytes(path.read_bytes()[:-3])
    assert read_telemetry(path)[0]["time"].tolist() == time[:-1].tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a telemetry file"),
        ("a,b\n1,2\n", "not a telemetry file"),
        ("# skidpad telemetry, version 3\ntime [s]\n", "Upgrade Skidpad"),
        ("# skidpad telemetry, version 1\ntime [s],x [m]\n1,2\n3\n", "line 4: must be 2 numbers"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, text, message):
    (tmp_path / "run.csv").write_text(text)
    with pytest.raises(SettingError, match=message):
        read_telemetry(tmp_path / "run.csv")


def test_mistakes_are_explained_and_lose_nothing(tmp_path):
    world, car, hitch = towing()
    with pytest.raises(SettingError, match="Did you mean 'yaw_rate'"):
        Telemetry(car, ["yawrate"])
    (tmp_path / "old.csv").write_text("mine")
    with pytest.raises(SettingError, match="already exists"):
        Telemetry(car, path=tmp_path / "old.csv")
    assert (tmp_path / "old.csv").read_text() == "mine"
    log = Telemetry(car)
    run(world, 0.5, log.sample)
    world.remove(hitch.trailer)
    with pytest.raises(RuntimeError, match="has changed"):
        log.sample()
    assert len(log["trailer1.x"]) == 30
