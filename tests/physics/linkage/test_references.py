"""Linkages against tables from other solvers: within 0.02 degrees and 0.1 mm."""

import math
import re

import numpy as np
import pytest

import physics
from tests.physics.linkage import designs, references
from tests.support import spec

ANGLE, LENGTH = 0.02, 1e-4
PLAIN = {"suspension.compliance_steer_deg": 0, "steering.lock_deg": 25}
PLAIN |= {"suspension.bump_travel": 0.09, "suspension.droop_travel": 0.09}


def with_front(points, more=None):
    return spec().changed(designs.keys("front", points) | PLAIN | (more or {}))


def on_the_rig(vehicle, travels, steer):
    """The left and right front wheels' hub shifts, cambers and steer angles, in a running car."""
    world = physics.World(gravity=(0, 0, 0), sleep=False)
    car = world.add_vehicle(vehicle, position=(0, 0, 5))
    found = []
    for pair, turn in zip(travels, steer, strict=True):
        car.controls.steer = turn
        for wheel, travel in zip(car.wheels, pair, strict=False):
            state = wheel._state.suspension.state
            state.travel, state.travel_speed, state.force = travel, 0.0, 0.0
        world.step()
        for wheel, travel in zip(car.wheels, pair, strict=False):
            assert abs(wheel.travel - travel) < 1e-6
            hub = car.rotation.T @ (wheel.hub_position - car.position)
            camber = -math.asin((car.rotation.T @ wheel.axle)[2])
            found.append(
                [*(hub - wheel.suspension_params.mount), *np.degrees([camber, wheel.steer_angle])]
            )
    return np.reshape(found, (len(steer), 2, 5))


# A damper holds each wheel where it is put, against a spring that has almost no force.
HELD = {"suspension.spring_rate": 10, "suspension.preload": 1, "suspension.anti_roll": 0}
HELD |= {"suspension.bump_stop_load": 0, "suspension.bump_damper_rate": 1e7}
HELD |= {"suspension.rebound_damper_rate": 1e7}


def assert_rows(found, rows, centre):
    shifts = np.column_stack([rows[f"wheel_{axis}_m"] for axis in "xyz"]) - centre
    assert found[:, :3] == pytest.approx(shifts, abs=LENGTH)
    assert found[:, 3] == pytest.approx(rows["camber_deg"], abs=ANGLE)
    assert found[:, 4] == pytest.approx(rows["steer_left_deg"], abs=ANGLE)


@pytest.mark.parametrize("name", references.INDEPENDENT)
def test_independent_linkages_match_chrono_from_the_seam_and_in_a_running_car(data, name):
    points, rows = references.INDEPENDENT[name](data), references.rows(data, name)
    vehicle = with_front(points, HELD)
    linkage, travel = vehicle.wheels[0].linkage, rows["travel_m"]
    steer = rows["rack_y_m"] / linkage.rack_travel
    left = physics.axle_geometry(vehicle, "front", travel, travel, steer).left
    found = np.column_stack([*left.hub, *np.degrees([left.camber, left.steer_angle])])
    assert_rows(found, rows, points["wheel_centre"])

    pairs = np.column_stack([travel, travel])
    assert_rows(on_the_rig(vehicle, pairs, steer)[:, 0], rows, points["wheel_centre"])
    mirrored = on_the_rig(vehicle, pairs, -steer)[:, 1] * [1, -1, 1, -1, -1]
    assert_rows(mirrored, rows, points["wheel_centre"])
    if "spring_m" in rows.dtype.names:
        solved = linkage.assemble(travel, rows["rack_y_m"])
        assert solved.spring == pytest.approx(rows["spring_m"], abs=LENGTH)
        assert solved.damper == pytest.approx(rows["shock_m"], abs=LENGTH)


@pytest.mark.parametrize("name", references.INDEPENDENT)
def test_the_same_rows_as_a_measured_table_give_the_same_wheel(data, name):
    points, rows = references.INDEPENDENT[name](data), references.rows(data, name)
    columns = {"travel": "travel_m", "rack": "rack_y_m", "camber_deg": "camber_deg"}
    columns |= {"wheel_x": "wheel_x_m", "wheel_y": "wheel_y_m"}
    table = {key: rows[column].tolist() for key, column in columns.items()}
    table |= {"kind": "table", "toe_deg": (-rows["steer_left_deg"]).tolist()}
    vehicle = with_front(table, HELD)
    steer = rows["rack_y_m"] / vehicle.wheels[0].linkage.rack_travel
    found = on_the_rig(vehicle, np.column_stack([rows["travel_m"]] * 2), steer)
    assert_rows(found[:, 0], rows, points["wheel_centre"])


def test_more_travel_does_not_change_where_a_linkage_is_said_to_bind(data):
    found = []
    for droop in (0.24, 0.3, 0.4):
        with pytest.raises(physics.SettingError, match="m of droop") as refusal:
            with_front(references.wishbone(data), {"suspension.droop_travel": droop})
        found.append(float(re.search(r"at (\S+) m", str(refusal.value))[1]))
    assert np.ptp(found) < 0.003
    with_front(references.wishbone(data), {"suspension.droop_travel": 0.15})


def test_a_three_link_beam_matches_chrono_in_a_running_car(data):
    points, rows = references.beam(data), references.rows(data, "mtv_three_link_beam.csv")
    more = {"axle.front.steering.share": 0, "axle.front.track": 2.07}
    travels = np.column_stack([rows["travel_left_m"], rows["travel_right_m"]])
    found = on_the_rig(with_front(points, HELD | more), travels, np.zeros(len(rows)))
    for index, (side, y) in enumerate([("left", 1.035), ("right", -1.035)]):
        shifts = np.column_stack([rows[f"{side}_{axis}_m"] for axis in "xyz"]) - (0, y, 0)
        assert found[:, index, :3] == pytest.approx(shifts, abs=LENGTH)
        assert found[:, index, 3] == pytest.approx(rows["camber_left_deg"], abs=ANGLE)
        assert found[:, index, 4] == pytest.approx(rows["steer_left_deg"], abs=ANGLE)


def test_a_wishbones_steering_axis_matches_open_kinematics(data):
    points, camber = references.open_kinematics(data)
    rows = references.rows(data, "openkin_wishbone.csv")
    more = {"suspension.camber_deg": camber, "suspension.bump_travel": 0.125}
    vehicle = with_front(points, HELD | more)
    params, travel = vehicle.wheel_params[0].suspension, rows["wheel_travel_mm"] / 1000
    steer = (rows["trackrod_inboard_y_mm"] / 1000 - 0.2) / params.linkage.rack_travel
    radius = 0.55 * 0.27 + 13 * 0.0254 / 2
    found = physics.wheel_geometry(params, travel, physics.steered_angle(params, steer), 0, radius)
    # Its camber is that seen from the front, and not square to the steered wheel.
    cambers = np.degrees(np.arctan(np.tan(np.radians(rows["camber_deg"])) * np.cos(found.toe)))
    assert np.degrees(found.camber) == pytest.approx(cambers, abs=ANGLE)
    angles = {"toe": "roadwheel_angle", "caster": "caster"}
    for own, name in (angles | {"kingpin_inclination": "kpi"}).items():
        assert np.degrees(getattr(found, own)) == pytest.approx(rows[f"{name}_deg"], abs=ANGLE)
    hubs = np.column_stack([rows[f"wheel_center_{axis}_mm"] for axis in "xyz"]) / 1000
    assert np.column_stack(found.hub) + points["wheel_centre"] == pytest.approx(hubs, abs=LENGTH)
    assert found.scrub_radius == pytest.approx(rows["scrub_radius_mm"] / 1000, abs=LENGTH)
    ahead = found.trail * np.cos(found.toe) - found.scrub_radius * np.sin(found.toe)
    assert ahead == pytest.approx(rows["mechanical_trail_mm"] / 1000, abs=LENGTH)
    running = on_the_rig(vehicle, np.column_stack([travel, travel]), steer)[:, 0]
    assert running[:, :3] + points["wheel_centre"] == pytest.approx(hubs, abs=LENGTH)
    assert running[:, 3] == pytest.approx(cambers, abs=ANGLE)
    assert running[:, 4] == pytest.approx(-rows["roadwheel_angle_deg"], abs=ANGLE)
