"""Each kind of linkage against its closed form, and what is refused."""

import math

import numpy as np
import pytest

import physics
from tests.physics.linkage import designs
from tests.physics.linkage.designs import LEAVES, MULTI_LINK, PUSH_ROD, STEERED_BEAM, WISHBONE
from tests.support import spec

TRAVELS = np.linspace(-0.08, 0.08, 9)


def built(front=WISHBONE, rear=MULTI_LINK, more=None):
    return spec().changed(designs.changes(front, rear) | (more or {}))


def without(points, *starts):
    return {name: point for name, point in points.items() if not name.startswith(starts)}


def right_side(points):
    return points | {name: [p[0], -p[1], p[2]] for name, p in points.items() if name != "kind"}


def test_a_trailing_arm_swings_on_its_circle_and_lifts_by_its_pivots_height():
    arm = {"kind": "trailing_arm", "wheel_centre": [5, 2, 1]}
    arm |= {"pivot_inboard": [5.4, 1.5, 1], "pivot_outboard": [5.4, 1.9, 1]}
    arm |= {"spring_inner": [5.1, 1.8, 9], "spring_outer": [5.1, 1.8, 1]}
    vehicle = built(rear=arm)
    wheel = physics.axle_geometry(vehicle, "rear", TRAVELS, TRAVELS).left
    assert wheel.hub.x == pytest.approx(0.4 - np.sqrt(0.16 - TRAVELS**2), abs=1e-6)
    assert np.abs([wheel.camber, wheel.toe, wheel.hub.y]).max() < 1e-7
    assert wheel.side_view_centre.x == pytest.approx(0.4, abs=1e-3)
    assert wheel.motion_ratio[4] == pytest.approx(0.75, abs=1e-3)
    radius = vehicle.wheel_params[2].suspension.loaded_radius
    assert wheel.braked_slope[4] == pytest.approx(-radius / 0.4, rel=1e-3)


def test_a_leafs_seat_moves_on_three_quarters_of_its_front_half():
    leaf = LEAVES | {"leaf_eye": [0.6, 0.54, 0.06], "leaf_shackle": [-0.6, 0.54, 0.06]}
    vehicle = built(rear=leaf)
    axle = physics.axle_geometry(vehicle, "rear", TRAVELS, TRAVELS)
    assert axle.left.hub.x == pytest.approx(0.45 - np.sqrt(0.45**2 - TRAVELS**2), abs=1e-5)
    radius = vehicle.wheel_params[2].suspension.loaded_radius
    assert axle.roll_centre_height[4] == pytest.approx(radius + 0.06, abs=1e-4)
    rolled = physics.axle_geometry(vehicle, "rear", TRAVELS, -TRAVELS).left
    assert rolled.camber == pytest.approx(-np.arcsin(TRAVELS / 0.78), abs=1e-4)


@pytest.mark.parametrize(
    "points", [WISHBONE, PUSH_ROD, designs.MACPHERSON, MULTI_LINK, STEERED_BEAM]
)
def test_every_rigid_member_keeps_its_length(points):
    linkage = built(points).wheels[0].linkage
    travel, steered, opposite = np.random.default_rng(1).uniform(-1, 1, (3, 50)) * [
        [0.08],
        [0.5],
        [0.08],
    ]
    places = dict(
        zip(
            linkage.point_names,
            linkage.points(travel, steered, opposite).swapaxes(0, 1),
            strict=True,
        )
    )
    rigid = [each for each in linkage.members if each.kind not in ("spring", "damper")]
    assert len(rigid) >= 6
    for _, start, end in rigid:
        assert np.ptp(np.linalg.norm(places[start] - places[end], axis=1)) < 1e-4


def test_a_four_link_with_a_panhard_rod_is_solved_as_its_bushes_would():
    four = without(STEERED_BEAM, "king", "tie", "drag")
    four |= {"upper_inner": [-0.7, 0.4, 0.17], "upper_outer": [0, 0.4, 0.14]}
    wheel = physics.axle_geometry(built(rear=four), "rear", TRAVELS, -TRAVELS).left
    assert wheel.camber == pytest.approx(-np.arcsin(TRAVELS / 0.78), abs=1e-3)


def test_steering_arms_that_point_inward_give_a_trapezoids_ackermann():
    inward = 0.17 * 0.69 / 2.75
    beam = without(STEERED_BEAM, "drag") | {"tie_rod_outer": [-0.17, 0.69 - inward, 0]}
    beam |= {"kingpin_upper": [0, 0.69, 0.1], "kingpin_lower": [0, 0.69, -0.1]}
    parallel = beam | {"tie_rod_outer": [-0.17, 0.69, 0]}
    found = [physics.axle_geometry(built(each), "front", 0, 0, 0.2) for each in (beam, parallel)]
    # For small angles, cot(outer) - cot(inner) is the tangent of the arms' angle, and a little more
    # as the track rod swings.
    expected = 0.69 / 2.75 * (1 + inward / (0.69 - inward)) * 2.75 / 1.56
    assert found[0].ackermann == pytest.approx(expected, rel=0.03)
    assert found[1].ackermann == pytest.approx(0, abs=0.01)
    assert found[0].left.scrub_radius == pytest.approx(0.09, abs=1e-3)


def test_a_sliding_wheel_reports_the_settings_that_it_was_given():
    axle = physics.axle_geometry(spec(), "front", 0.0, 0.0, np.array([0, 0.5]))
    assert axle.roll_centre_height[0] == pytest.approx(0.06)
    assert axle.anti_dive[0] == pytest.approx(0.25)
    assert axle.ackermann[1] == pytest.approx(1, abs=0.01)


def test_a_table_with_no_rack_steers_about_the_hub():
    table = {"kind": "table", "travel": [-0.05, 0, 0.05], "camber_deg": [0.5, -1, -2.5]}
    wheel = physics.axle_geometry(built(table), "front", 0.08, 0.08, np.array([0, 1])).left
    assert math.degrees(wheel.camber[0]) == pytest.approx(-3.4, abs=0.001)
    assert math.degrees(wheel.camber[1]) == pytest.approx(-3.4, abs=0.001)
    assert wheel.steer_angle[1] > math.radians(30)


def test_a_linkage_that_binds_is_refused_with_its_travel():
    arm = {"kind": "trailing_arm", "wheel_centre": [0, 0, 0]}
    arm |= {"pivot_inboard": [0.08, -0.5, -0.06], "pivot_outboard": [0.08, -0.1, -0.06]}
    with pytest.raises(physics.SettingError, match=r"axle.rear.linkage.kind: .* 0.03\d m of bump"):
        built(rear=arm)  # the arm stands upright at 0.04 m


@pytest.mark.parametrize(
    ("front", "more", "message"),
    [
        (without(WISHBONE, "lower_outer"), {}, r"front.linkage.lower_outer: missing.*\[x, y, z\]"),
        (without(WISHBONE, "kind"), {}, "linkage.kind: missing.*double_wishbone"),
        (WISHBONE | {"upper_rear": [1, 2]}, {}, "axle.front.linkage.upper_rear: is not a point"),
        (WISHBONE | {"strut_top": [0, 0, 1]}, {}, "linkage.strut_top: .* has no use for it"),
        (WISHBONE | {"upper_rear": WISHBONE["upper_front"]}, {}, "do not hold the wheel"),
        (
            designs.MACPHERSON,
            {"steering.lock_deg": 70},
            r"steering.lock_deg: .* at \d\d.\d degrees",
        ),
        (PUSH_ROD | {"push_rod_inner": [0, -0.55, 0.21]}, {}, "turns over.* m of (bump|droop)"),
        (WISHBONE | {"lower_outer": WISHBONE["lower_rear"]}, {}, "linkage.kind: .* (points|line)"),
        (right_side(WISHBONE), {}, "lower_rear: is outboard .* change the sign of each y"),
        (right_side(STEERED_BEAM), {}, "lower_inner: is outboard"),
        (designs.TRAILING_ARM, {}, "a trailing arm cannot steer"),
        (LEAVES, {}, "axle.front.linkage.kingpin_upper: missing. A beam that steers"),
        (without(STEERED_BEAM, "panhard"), {}, "Nothing holds this beam sideways"),
        (STEERED_BEAM, {"axle.front.left.linkage.de_dion": True}, "a beam is one part"),
        ({"kind": "table", "travel": [0, 1], "toe_deg": [0]}, {}, "toe_deg: has 1 rows. Give 2"),
        ({"kind": "table", "travel": [0, 1], "rack": [0, 1]}, {}, "no row has a travel of 0 m"),
    ],
)
def test_a_wrong_linkage_is_refused_with_its_key_and_cure(front, more, message):
    with pytest.raises(physics.SettingError, match=message):
        built(front, more=more)


def test_a_whole_new_linkage_replaces_the_old_one_and_none_takes_it_away():
    vehicle = built(PUSH_ROD).changed(designs.keys("front", designs.MACPHERSON))
    assert "rocker_pivot" not in vehicle.wheels[0].linkage.point_names
    assert vehicle.changed({"linkage.kind": "none"}).get("axle.front.suspension.anti_dive") == 0.25


def test_changing_a_setting_that_the_geometry_gives_warns():
    with pytest.warns(UserWarning, match="follows from the linkage"):
        built().changed({"axle.front.suspension.roll_centre_height": 0.2})
