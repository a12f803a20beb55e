"""A data sheet's own figures, each checked on a whole car."""

import math
import pickle

import numpy as np
import pytest

import physics
from physics.settings import SettingError
from tests.drives import AIR, NO_LOSSES, acceleration, rolling_mass, start
from tests.support import TOURING, G, run, spec

SPRING = [[0, 0], [0.1, 2500], [0.2, 6000], [0.3, 12_000]]
DIGRESSIVE = [[-1, -3200], [-0.1, -900], [0, 0], [0.1, 600], [1, 1700]]


def load(tmp_path, text):
    (tmp_path / "car.toml").write_text(f'extends = "sedan"\n{text}')
    return physics.load_vehicle(tmp_path / "car.toml")


def loads(car):
    return np.array([wheel.load for wheel in car.wheels])


def travels(car):
    return np.array([wheel.travel for wheel in car.wheels])


def test_load_sinks_a_spring_by_its_rate_times_the_square_of_the_motion_ratio():
    world, car = start({"suspension.spring_rate": 60_000, "suspension.motion_ratio": 0.7})
    resting = loads(car)
    car.update({"cargo.mass": 300, "cargo.position": (0, 0, 0.5)})
    run(world, 4)
    assert travels(car) == pytest.approx((loads(car) - resting) / (60_000 * 0.7**2), rel=0.02)


def test_spring_table_is_followed_across_its_rows():
    world, car = start({"suspension.spring_curve": SPRING, "suspension.motion_ratio": 0.8})
    assert travels(car) == pytest.approx(0, abs=1e-4)
    resting = loads(car)
    car.update({"cargo.mass": 700, "cargo.position": (0.2, 0, 0.5)})
    run(world, 5)
    deflections, forces = np.transpose(SPRING)
    before, after = (
        np.interp((x - 40 * G) / 0.8, forces, deflections) for x in (resting, loads(car))
    )
    assert before[0] < 0.2 < after[0]
    assert travels(car) == pytest.approx((after - before) / 0.8, rel=0.02)


@pytest.mark.parametrize("spring", [{}, {"suspension.spring_curve": SPRING}])
def test_car_is_placed_and_stays_at_its_ride_height(spring):
    world, car = start(spring | {"suspension.ride_height": "130 mm"})
    assert np.all(np.abs(run(world, 1, lambda: travels(car)) - 0.03) < 1e-3)
    assert car.position[2] == pytest.approx(0.54 - 0.03, abs=1e-3)


def test_car_with_a_fixed_preload_sinks_when_it_is_made_heavier():
    fixed = {"suspension.spring_rate": 30_000}
    fixed |= {
        f"axle.{n}.suspension.preload": spec().get(f"axle.{n}.suspension.preload")
        for n in spec().axles
    }
    world, car = start(fixed)
    car.set("body.mass", 1800)
    run(world, 4)
    assert travels(car).mean() == pytest.approx(300 * G / 4 / 30_000, rel=0.03)


@pytest.mark.parametrize("wheel_rate", [200, 1000])
def test_digressive_damper_gives_its_tables_force_in_a_running_car(wheel_rate):
    settings = {"suspension.damper_curve": DIGRESSIVE, "suspension.damper_motion_ratio": 0.8}
    others = ("anti_roll", "bump_stop_length", "anti_dive", "roll_centre_height")
    world, car = start(settings | {f"suspension.{name}": 0 for name in others})
    world.tick_rate = world.wheel_rate = wheel_rate
    car.velocity = (0, 0, -0.8)
    wheel, params = car.wheels[0], car.spec.wheel_params[0].suspension
    state = wheel._state.suspension.state
    travel, force = run(world, 0.6, lambda: (state.travel, state.force)).T
    speed = np.diff(travel) * wheel_rate
    spring = physics.spring_force(params, (travel[1:] + travel[:-1]) / 2).force
    assert speed.max() > 0.5
    assert speed.min() < -0.15
    expected = 0.8 * np.interp(0.8 * speed, *np.transpose(DIGRESSIVE))
    assert force[1:] - spring == pytest.approx(expected, abs=30)


def test_damper_table_may_give_magnitudes_or_only_bump():
    def forces(table):
        params = spec().changed({"suspension.damper_curve": table}).wheel_params[0].suspension
        return physics.damper_force(params, np.array([-2, -0.05, 0.05, 2])).force

    assert forces([[0.1, 600], [1, 1500], [-0.1, 900]]) == pytest.approx([-18_000, -450, 300, 2500])
    assert forces([[0.1, 600], [1, 1500]]) == pytest.approx([-2500, -300, 300, 2500])


def test_long_smooth_table_is_followed_to_one_percent():
    speeds = np.linspace(-1, 1, 81)
    forces = 1500 * np.tanh(6 * speeds) + 500 * speeds
    changed = spec().changed({"suspension.damper_curve": np.column_stack([speeds, forces])})
    found = physics.damper_force(changed.wheel_params[0].suspension, speeds).force
    assert found == pytest.approx(forces, abs=20)


def test_stop_table_carries_a_heavy_load():
    stop = {
        "suspension.bump_stop_curve": [[0.01, 500], [0.03, 6000]],
        "suspension.bump_travel": 0.05,
    }
    world, car = start(stop | {"suspension.spring_rate": 25_000})
    resting = loads(car)
    car.update({"cargo.mass": 1000, "cargo.position": (0, 0, 0.5)})
    run(world, 5)
    on_stop = np.interp(travels(car) - 0.01, [0, 0.01, 0.03], [0, 500, 6000])
    assert on_stop.min() > 1000
    assert loads(car) - resting == pytest.approx(25_000 * travels(car) + on_stop, rel=0.02)


def test_bar_adds_its_moment_per_degree_to_the_roll_stiffness():
    def moment_per_degree(bar):
        world, car = start({"suspension.anti_roll_bar_nm_per_deg": bar})
        car.update({"cargo.mass": 100, "cargo.position": (0, 2, 0.5)})
        run(world, 5)
        load, travel = loads(car), travels(car)
        return (load[0] - load[1]) * 1.56 / 2 / math.degrees((travel[0] - travel[1]) / 1.56)

    assert moment_per_degree(500) - moment_per_degree(0) == pytest.approx(500, rel=0.02)


def test_front_weight_share_is_on_the_front_tyres_and_keeps_the_height():
    _, car = start({"body.front_weight_share": "47 %"})
    assert loads(car)[:2].sum() / loads(car).sum() == pytest.approx(0.47, abs=0.002)
    assert car.centre_of_mass[2] == 0.54


@pytest.mark.parametrize(("front", "rear"), [(0.15, 0.3), (-0.4, 0.4)])
def test_lift_unloads_each_axle_by_its_coefficient(front, rear):
    lifts = {"aero.front_lift": front, "aero.rear_lift": rear, "aero.frontal_area": 2.2}
    world, car = start(NO_LOSSES | lifts, speed=40, selector="N")
    resting = loads(car)
    run(world, 3)
    expected = -0.5 * AIR * 2.2 * car.speed**2 * np.array([front, rear])
    assert (loads(car) - resting).reshape(2, 2).sum(axis=1) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize(
    ("size", "radius", "width", "rim"),
    [
        ("205/45R17", 0.30815, 0.205, 0.2159),
        ("P205/45 ZR 17 88W XL", 0.30815, 0.205, 0.2159),
        ("315/80r22.5", 0.53775, 0.315, 0.28575),
        ("33x12.50R15LT", 0.4191, 0.3175, 0.1905),
        ("250/575R13", 0.2875, 0.25, 0.1651),
    ],
)
def test_sidewall_marking_gives_the_tyres_size(size, radius, width, rim):
    tyre = spec().changed({"tyre.size": size}).wheels[0].settings.tyre
    assert (tyre.radius, tyre.width, tyre.rim_radius) == pytest.approx((radius, width, rim))


def test_brake_torque_slows_a_car_by_its_force_at_the_tyres():
    torques = {"axle.front.brakes.torque": "600 N m", "axle.rear.brakes.torque": 300}
    world, car = start(NO_LOSSES | torques, speed=30, selector="N", brake=1)
    run(world, 1)
    expected = 2 * (600 + 300) / 0.33 / rolling_mass(car)
    assert -acceleration(world, car, 0.5) == pytest.approx(expected, rel=0.02)


def test_new_peak_torque_keeps_the_shape_of_the_table():
    table = [["1300 rpm", "100 lbf*ft"], [3900, "200 lbf*ft"], [9100, 0]]
    scaled = spec().changed({"engine.torque_table": table}).changed({"engine.torque": 500})
    assert np.ravel(scaled.get("engine.torque_curve")) == pytest.approx([0.2, 0.5, 0.6, 1, 1, 0.5])


def test_turns_and_ratio_give_the_lock():
    _, car = start({"steering.ratio": "15:1", "steering.turns": 2.5})
    assert math.degrees(car.steer_lock) == pytest.approx(30)
    assert math.degrees(car.spec.steering_wheel_lock) == pytest.approx(900)
    assert spec().steering_wheel_lock is None


def test_later_of_two_rivals_wins_whatever_their_scopes(tmp_path):
    def rates(vehicle):
        return [corner.spring_rate for corner in vehicle.fit.corners[::2]]

    stiff = load(tmp_path, "[suspension]\nspring_rate = 50000")
    assert rates(stiff) == [50_000, 50_000]
    mixed = stiff.changed({"axle.front.suspension.frequency": 1.35})
    assert rates(mixed) == [rates(spec())[0], 50_000]
    assert rates(mixed.changed({"suspension.frequency": 1.5}))[1] == rates(spec())[1]


def test_replacing_one_part_of_a_tyres_size_keeps_the_others():
    sized = spec().changed({"axle.front.tyre.size": "245/40R18"})
    for key in ("tyre.radius", "axle.front.tyre.radius", "axle.front.left.tyre.radius"):
        tyre = sized.changed({key: 0.35}).wheels[0].settings.tyre
        assert (tyre.radius, tyre.width, tyre.rim_radius) == (0.35, 0.245, 0.2286)


@pytest.mark.parametrize("is_file", [False, True])
def test_new_brake_bias_or_lift_keeps_the_rest_of_what_it_replaces(tmp_path, is_file):
    def changed(before, key, value):
        (tmp_path / "base.toml").write_text(f'extends = "sedan"\n{before}')
        (tmp_path / "car.toml").write_text(f'extends = "base.toml"\n{key} = {value}')
        if is_file:
            return physics.load_vehicle(tmp_path / "car.toml")
        return physics.load_vehicle(tmp_path / "base.toml").changed({key: value})

    torques = "axle.front.brakes.torque = 3000\naxle.rear.brakes.torque = 2000"
    corners = changed(torques, "brakes.bias", 0.7).fit.corners
    assert [each.brake_torque for each in corners[::2]] == pytest.approx([3500, 1500])
    midway = "aero.downforce_area = 2\naero.downforce_position = -0.175"
    assert changed(midway, "aero.front_lift", 0).get("aero.rear_lift") == pytest.approx(-0.5)
    wings = "aero.front_lift = -0.5\naero.rear_lift = -1"
    assert changed(wings, "aero.downforce_position", 0.1).get("aero.downforce_area") == 3


def test_lifts_read_as_one_downforce_at_their_centre_of_pressure():
    winged = spec().changed({"aero.front_lift": -0.5, "aero.rear_lift": -0.5})
    assert winged.get("aero.downforce_area") == 2
    assert winged.get("aero.downforce_position") == pytest.approx(-0.175)


def test_dynamometers_long_table_is_followed_to_one_percent():
    rpm = np.arange(1000, 6501, 50)
    torques = 200 + 60 * np.sin(rpm / 700)
    car = spec().changed({"engine.torque_table": np.column_stack([rpm, torques])})
    found = physics.crank_torque(car.powertrain_params, rpm * math.pi / 30)
    assert found == pytest.approx(torques, abs=2.6)
    assert car.changed({"engine.torque": 520}).get("engine.torque_curve")[0][1] == pytest.approx(
        torques[0] / 260, rel=0.01
    )


def test_key_that_is_not_given_reads_as_the_figure_in_force():
    sprung = 1500 * (0.2 + 1.35) / 2.75 / 2 - 40
    rate = sprung * (2 * math.pi * 1.35) ** 2
    assert spec().get("axle.front.suspension.spring_rate") == pytest.approx(rate)
    stiffer = spec().changed({"suspension.spring_rate": 4 * rate})
    assert stiffer.get("axle.front.suspension.frequency") == pytest.approx(2.7)
    assert spec().get("body.front_weight_share") == pytest.approx(1.55 / 2.75)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("suspension.frequency = 2\nsuspension.spring_rate = 3e4", "same thing as suspension.freq"),
        (
            'tyre.size = "205/45R17"\ntyre.width = 0.2',
            "tyre.width: sets the same thing as tyre.size",
        ),
        ("body.front_weight_share = 0.5\nbody.centre_of_mass = [0, 0, 1]", "centre_of_mass_height"),
        ('tyre.size = "205-17"', 'tyre.size: .* "205/45R17"'),
        ("suspension.damper_curve = [[0.1, 900], [0.5, 700]]", "damper_curve: .* must not fall"),
        ("suspension.spring_curve = [[0.1, 900], [0.1, 1700]]", "spring_curve: two rows"),
        ("suspension.ride_height = 0.5", "ride_height: .* Give 0.09 to 0.27 m"),
        ("steering.turns = 9", "steering.turns: .* 101 degrees"),
    ],
)
def test_figures_that_cannot_be_are_refused_with_the_cure(tmp_path, text, message):
    with pytest.raises(SettingError, match=f"car.toml: .*{message}"):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("suspension.springrate", "'suspension.spring_rate'"),
        ("suspension.sway_bar", "'suspension.anti_roll_bar_nm_per_deg'"),
        ("body.weight", "'body.mass'"),
        ("aero.cd", "'aero.drag_coefficient'"),
        ("tyre.pressure", "'tyre.pressure_kpa'"),
        ("tire.pressure", "'tyre.pressure_kpa'"),
        ("wheel.weight", "'wheel.mass'"),
        ("suspension.damping", "'suspension.bump_damping'"),
        ("brakes.diameter", r"\[brakes\] has"),
        ("steering.turning_circle", "steering.lock_deg"),
        ("body.wheelbase", "each axle's position"),
        ("suspension.bush_rate", r"\[suspension\] has"),
    ],
)
def test_suggestion_means_the_same_thing(key, answer):
    with pytest.raises(SettingError, match=answer):
        spec().changed({key: 1})


def test_spec_is_pickled_with_its_tyre_file(tmp_path):
    (copied := tmp_path / "own.tir").write_bytes(TOURING.read_bytes())
    original = spec().changed({"tyre.file": str(copied), "suspension.damper_curve": DIGRESSIVE})
    original.wheel_params  # noqa: B018  # fills its caches
    saved = pickle.dumps(original)
    copied.unlink()
    restored = pickle.loads(saved)
    assert restored == original
    assert restored.fit == original.fit
    heavier = restored.changed({"body.mass": 1600})
    assert heavier.wheels[0].tyre_file.values == original.wheels[0].tyre_file.values
