"""The proving ground's limits hold what theory gives, and notice an error of 15%."""

import math
from dataclasses import replace

import pytest

import physics
from game.level import load_level
from game.level.loader import build_level, read_level_file
from game.qa.drive import Stage, driven
from physics.settings import Problems
from tests.game.qa import theory

LANES = [
    *("asphalt", "asphalt_wet", "concrete", "ribs", "pavement", "cobbles", "gravel", "grass"),
    *("sand", "mud", "rock", "snow", "ice", "metal", "wood"),
]
RIDES = ["bumps", "washboard", "potholes", "twist", *(f"rough_{each}" for each in "abcde")]
HILLS = {"slopes": 0.1, **{f"hill_{each}": each / 100 for each in range(20, 61, 10)}}
# A station, and the setting that it guards on these axles.
GUARDS = [
    *((name, "tyre.longitudinal_grip", "front rear") for name in (*LANES, "straight", "substeps")),
    ("split_braking", "tyre.longitudinal_grip", "front rear"),
    *((name, "suspension.frequency", "front rear") for name in (*RIDES, "skidpad")),
    ("skidpad", "tyre.lateral_stiffness", "front"),
    ("skidpad", "tyre.lateral_stiffness", "rear"),
    ("straight", "engine.torque", ""),
]
ERRORS = pytest.mark.parametrize("factor", [0.85, 1.15])


@pytest.fixture(scope="module")
def stage():
    return Stage(load_level("proving_ground"))


def holds(leg, name, value):
    low, high = leg.expect[name]
    return low <= value <= high


@ERRORS
@pytest.mark.parametrize(("name", "key", "axles"), GUARDS)
def test_a_station_fails_when_what_it_guards_is_wrong_by_15_percent(
    stage, name, key, axles, factor
):
    station = stage.level.stations[name]
    spec = physics.load_vehicle(station.vehicle)
    wrong = {f"axle.{a}.{key}": factor * spec.get(f"axle.{a}.left.{key}") for a in axles.split()}
    changes = {**station.changes, **(wrong or {key: factor * spec.get(key)})}
    outcome = driven(stage, replace(station, changes=changes))
    assert not outcome.faults
    assert outcome.verdict == "fail"


@ERRORS
def test_every_hill_fails_when_its_grade_is_wrong_by_15_percent(stage, factor):
    with Problems() as problems:
        file = read_level_file(stage.level.path, problems)
        slopes = {
            key: replace(each, grade=factor * each.grade, height=factor * each.height)
            for key, each in file.pieces.items()
            if key.startswith("slope[")
        }
        wrong = Stage(
            build_level(replace(file, pieces=file.pieces | slopes), problems, stage.level)
        )
    for name in HILLS:
        checks = driven(wrong, wrong.level.stations[name]).checks
        assert not next(each for each in checks if each.name == "end_pitch_deg").passed, name


@pytest.mark.parametrize("name", LANES)
def test_a_lane_s_limits_are_round_the_friction_of_its_material(stage, name):
    _, with_abs, locking, locked = stage.level.stations[name].drive
    material = stage.level.materials.materials[name.replace("ribs", "kerb")]
    legs = [(with_abs.seconds, False), (locking.seconds, True), (locked.seconds, True)]
    peak, _, sliding = theory.braking(theory.Car("sedan"), material, 50 / 3.6, legs)
    assert with_abs.expect["mean_forward_g"] == pytest.approx(
        (-1.02 * peak, -0.85 * peak), rel=0.01
    )
    assert locked.expect["mean_forward_g"] == pytest.approx(
        (-1.05 * sliding, -0.95 * sliding), rel=0.01
    )


@pytest.mark.parametrize("name", RIDES)
def test_a_ride_s_limits_are_centred_on_a_model_with_seven_degrees_of_freedom(stage, name):
    station = stage.level.stations[name]
    first, last = station.drive[0], station.drive[-1]
    start = 0 if first is last else min(first.distance, first.seconds * first.speed)
    car = theory.Car(station.vehicle)
    figures = theory.ride(car, stage.level, station, last.speed, start, start + last.distance)
    for key in {"sd_rise_speed", "sd_travel_mm"} | (figures.keys() & last.expect.keys()):
        assert sum(last.expect[key]) / 2 == pytest.approx(figures[key], rel=0.01), key


def test_the_limits_of_braking_cornering_and_hills_hold_their_closed_forms(stage):
    stations, sedan = stage.level.stations, theory.Car("sedan")
    asphalt = stage.level.materials.materials["asphalt"]
    launch, _, stop = stations["straight"].drive
    assert holds(launch, "end_speed_kmh", theory.speed_at_full_throttle(sedan, asphalt, 9))
    assert holds(stop, "distance", theory.stopping_distance(sedan, asphalt, 100 / 3.6))
    circle, speed, radius = stations["skidpad"].drive[1], 60 / 3.6, 45.1
    assert holds(circle, "mean_roll_deg", theory.roll_in_a_bend(sedan, speed**2 / radius))
    assert holds(circle, "mean_steer_deg", 1.05 * theory.steer_in_a_bend(sedan, speed, radius))
    for name, grade in HILLS.items():
        slope = math.degrees(math.atan(grade))
        flex = theory.pitch_on_a_hill(theory.Car(stations[name].vehicle), grade)
        limits = stations[name].drive[2].expect["end_pitch_deg"]
        assert limits == pytest.approx((slope, slope + flex), abs=0.05)


def test_the_workshop_s_limits_of_camber_and_balance_are_those_of_the_steady_model():
    stations = load_level("workshop").stations
    for leg, camber in zip(stations["camber_grip"].drive[1::2], (-5, 6), strict=True):
        peak = theory.cornering_limit(
            theory.Car("sedan", {"axle.front.suspension.camber_deg": camber})
        )
        assert leg.expect["mean_lateral_g"] == pytest.approx((0.92 * peak, peak), abs=0.002)
    balance = stations["balance"]
    for leg, bars in zip(balance.drive[1::2], (balance, balance.drive[2]), strict=True):
        steer = theory.steer_in_a_bend(theory.Car("sedan", bars.changes), 60 / 3.6, 45.1)
        assert leg.expect["mean_steer_deg"] == pytest.approx((steer, 1.1 * steer), abs=0.01)
