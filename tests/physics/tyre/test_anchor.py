"""Each setting of the anchor and of low speed, in the situation where it matters."""

import math

import numpy as np
import pytest

from tests.physics.tyre.rig import LOAD, Rig
from tests.support import G, add_car, add_cart, flat_world, magic_formula, run, run_until, speed_of

LINEAR = {"tyre.longitudinal_load_sensitivity": 1, "tyre.lateral_load_sensitivity": 1}
OFF = {"anchor.enabled": False}


def creep(settings, grade=0.2, heading=0.0, brake=1, material="asphalt"):
    """m/s of a parked car."""
    world = flat_world(material, grade)
    car = add_car(world, LINEAR | settings, position=(0, 0, 1), heading=heading)
    car.controls.brake = brake
    run(world, 4)
    start = car.position
    run(world, 1)
    return np.linalg.norm(car.position - start)


def test_without_the_anchor_a_parked_car_creeps_as_slip_friction_gives():
    slip_speed = 0.3 * 0.2 / (12 * 1.9 * 1.15 * 0.95)
    assert creep(OFF) == pytest.approx(slip_speed, rel=0.05)
    assert creep({"anchor.strength": 0}) == creep(OFF)
    assert creep({}) < 1e-5


def test_strength_scales_the_slope_that_is_held():
    assert creep({"anchor.strength": 0.25}) < 1e-5  # 0.25 * 1.15 * 1.15 is over 0.2
    assert creep({"anchor.strength": 0.12}) > 1e-3


@pytest.mark.parametrize("threshold", [0.7, 1.15, 1.5])
def test_anchor_breaks_at_capacity_times_the_threshold(threshold):
    rig = Rig({"anchor.break_threshold": threshold})
    rig.wheel.brake_torque = 1e6
    rig.velocity = (0.01, 0)
    force, anchored = rig.run(3, lambda w: (-w.longitudinal_force, w.mode == "anchored")).T
    first = np.argmin(anchored)
    assert force[first] == pytest.approx(threshold * 1.15 * LOAD, rel=0.01)
    assert rig.wheel.release_reason == "grip"


@pytest.mark.parametrize(
    ("threshold", "brake", "expected"), [(0.8, 0, 0.8), (0.5, 0, 0.5), (0.5, 9, 1.15)]
)
def test_unpowered_threshold_applies_sideways_to_a_free_wheel(threshold, brake, expected):
    rig = Rig({"anchor.unpowered_break_threshold": threshold})
    rig.wheel.brake_torque, rig.velocity = brake, (0, 0.01)
    force, anchored = rig.run(2, lambda w: (-w.lateral_force, w.mode == "anchored")).T
    assert force[np.argmin(anchored)] == pytest.approx(expected * 1.1 * LOAD, rel=0.01)


@pytest.mark.parametrize(("entry", "multiplier"), [(0.4, 1.5), (1.0, 1.5), (0.4, 3)])
def test_anchor_is_set_below_the_entry_speed_and_released_above_a_multiple(entry, multiplier):
    world = flat_world()
    settings = {"anchor.entry_speed": entry, "anchor.exit_multiplier": multiplier}
    box, group = add_cart(world, settings=settings)
    wheel = group.wheels[0]
    run(world, 0.5)
    world.gravity = (0.5, 0, -G)
    run_until(world, lambda: wheel.mode != "anchored")
    assert (speed_of(box), wheel.release_reason) == (
        pytest.approx(entry * multiplier, abs=0.02),
        "speed",
    )
    world.gravity = (0, 0, -G)
    run_until(world, lambda: wheel.mode == "anchored")
    assert speed_of(box) == pytest.approx(entry, abs=0.02)


@pytest.mark.parametrize(
    ("settings", "axis", "stiffness"),
    [
        ({}, 0, 160),
        ({}, 1, 160),
        ({"anchor.longitudinal_stiffness": 40}, 0, 40),
        ({"anchor.lateral_stiffness_multiplier": 2}, 1, 320),
        ({"anchor.lateral_stiffness_multiplier": 2}, 0, 160),
    ],
)
@pytest.mark.parametrize("ratio", [1, 0.3])
def test_anchor_is_a_spring_and_damper_of_the_stated_rates(settings, axis, stiffness, ratio):
    rig = Rig(settings | {"anchor.damping": ratio}, rate=4000)
    rig.wheel.brake_torque, start = 1e6, rig.box.position[axis]
    rig.velocity = np.eye(2)[axis] * 0.01
    rig.run(0.1)
    spring = stiffness * LOAD * (rig.box.position[axis] - start)
    damper = 2 * ratio * math.sqrt(stiffness * LOAD * LOAD / G) * rig.box.velocity[axis]
    assert -rig.wheel.force[axis] == pytest.approx(spring + damper, rel=0.01)
    assert damper > 0.05 * spring


@pytest.mark.parametrize("rate", [0, 0.02, 0.1])
def test_stress_between_anchors_drains_on_flat_ground_at_the_relax_rate(rate):
    world = flat_world()
    box, group = add_cart(world, settings={"anchor.anchor_relax_rate": rate})
    group.controls.brake = 1
    run(world, 4)
    for wheel in group.wheels:  # set front and rear pulling against each other
        wheel._state.tyre.state.slip.longitudinal.carcass_force = math.copysign(
            100, wheel.rest_position[0]
        )
    start = box.position
    run(world, 0.25)
    left = abs(group.wheels[0].longitudinal_force) / 100
    ideal = (1 - rate) ** (0.25 / 0.005)
    assert ideal * 0.9 <= left <= ideal**0.7 * 1.01
    assert np.linalg.norm(box.position - start) < 1e-5


@pytest.mark.parametrize("grade", [0.005, 0.015, 0.3])
@pytest.mark.parametrize("heading", [0, 1])
def test_relaxing_never_weakens_a_hill_hold(grade, heading):
    assert creep({"anchor.anchor_relax_rate": 1}, grade, heading) < 1e-5


@pytest.mark.parametrize(
    ("mode", "drive", "holds"),
    [("demand_gated", 195, True), ("demand_gated", 205, False), ("input_gated", 1, False)],
)
def test_drive_releases_the_hold_by_its_mode(mode, drive, holds):
    world = flat_world()
    _, group = add_cart(world, settings={"anchor.drive_break_mode": mode})
    group.wheels[3].brake_torque = 200
    run(world, 0.5)
    group.wheels[2].motor_torque = drive
    world.step()
    assert (group.wheels[0].mode == "anchored") == holds
    assert group.wheels[0].release_reason == (None if holds else "drive")


@pytest.mark.parametrize("rate", [200, 1000])
@pytest.mark.parametrize(("setting", "asked", "units"), [(2, 0, 2), (30, 0, 30), (2, 11, 11)])
def test_cooldown_is_in_units_of_5_ms_at_any_rate(rate, setting, asked, units):
    world = flat_world(tick_rate=rate, wheel_rate=rate)
    car = add_car(world, {"anchor.cooldown": setting})
    run(world, 0.1)
    car.wheels[0].break_hold(asked)
    assert [wheel.release_reason for wheel in car.wheels] == ["request", None, None, None]
    assert run_until(world, lambda: car.wheels[0].mode == "anchored") == pytest.approx(
        units * 0.005
    )


@pytest.mark.parametrize("clear", [False, True])
def test_breaking_the_hold_can_clear_the_force_history(clear):
    world = flat_world(grade=0.3, tick_rate=1000, wheel_rate=1000)
    car = add_car(world, position=(0, 0, 1))
    car.controls.brake = 1
    run(world, 0.5)
    held = car.wheels[0].longitudinal_force
    car.group.break_hold(clear_history=clear)
    world.step()
    assert not any(wheel.mode == "anchored" for wheel in car.wheels)
    assert (car.wheels[0].longitudinal_force < 0.2 * held) == clear


def test_when_most_of_the_grip_breaks_the_whole_group_lets_go():
    world = flat_world(tick_rate=240, wheel_rate=240)
    box, group = add_cart(world)
    group.wheels[3].set("anchor.break_threshold", 3)
    group.controls.brake = 1
    run(world, 0.5)
    box.velocity = (0, 0.5, 0)
    run(world, 0.02)
    assert [wheel.release_reason for wheel in group.wheels] == ["grip", "grip", "grip", "group"]


def test_anchor_lets_go_in_the_air_and_when_disabled():
    world = flat_world()
    car = add_car(world)
    run(world, 0.2)
    car.wheels[0].set("anchor.enabled", False)
    world.step()
    car.position = (0, 0, 5)
    world.step()
    assert [wheel.release_reason for wheel in car.wheels[:2]] == ["disabled", "airborne"]


def test_surface_lock_speed_is_where_abs_lets_a_wheel_lock():
    def lock_speed(setting):
        world = flat_world("asphalt_wet")
        car = add_car(
            world, {"low_speed.surface_lock_speed": setting, "assists.abs": True}, speed=12
        )
        car.controls.brake, car.controls.selector = 1, "N"
        run(world, 0.3)
        run_until(world, lambda: car.wheels[0].spin == 0)
        return car.speed

    assert 1.5 - 0.72 * G * 0.03 < lock_speed(1.5) < 1.5  # the wheel stops within 30 ms
    assert 5.5 < lock_speed(6) < 6


@pytest.mark.parametrize(("lock_speed", "anchored"), [(1.5, True), (0.5, False)])
def test_braked_wheel_under_the_surface_lock_speed_counts_as_not_turning(lock_speed, anchored):
    world = flat_world(tick_rate=240, wheel_rate=240)
    _, group = add_cart(world, settings={"low_speed.surface_lock_speed": lock_speed})
    run(world, 0.5)
    wheel = group.wheels[0]
    wheel.spin, wheel.brake_torque = 1 / wheel.radius, 2000
    world.step()
    assert (wheel.mode == "anchored") == anchored


@pytest.mark.parametrize(
    ("settings", "axis", "scale"),
    [
        ({}, 0, 0.975),
        ({"low_speed.min_force_scale": 0.5}, 0, 0.75),
        ({"low_speed.min_force_scale": 0.5, "low_speed.full_force_speed": 5}, 0, 0.55),
        ({"low_speed.min_force_scale": 0.5, "low_speed.full_force_speed": 0.4}, 0, 1.0),
        ({"low_speed.lateral_min_scale": 0.5}, 1, 0.75),
    ],
)
def test_slip_force_ramps_up_from_its_minimum_scale(settings, axis, scale):
    def force(settings):
        rig = Rig(OFF | settings, rate=4000)
        rig.velocity = np.eye(2)[axis] * 0.5
        return rig.run(0.15)[-1, axis]

    assert force(settings) / force({"low_speed.min_force_scale": 1}) == pytest.approx(
        scale, rel=0.01
    )


@pytest.mark.parametrize(
    ("at_peak", "friction"),
    [(True, 1.1), (False, magic_formula((12, 1.8, 1.1, 0.75), 0.8 * math.atan(0.35 / 0.3)))],
)
def test_slow_sideways_slip_is_held_at_the_peak(at_peak, friction):
    rig = Rig(OFF | {"low_speed.lateral_slip_at_peak": at_peak}, rate=2000)
    rig.velocity = (0, 0.35)
    assert -rig.run(0.5)[-1, 1] / LOAD == pytest.approx(friction, rel=0.02)


def test_lateral_grip_floor_meets_a_side_slope_at_once_after_a_break():
    def slide(floor):
        world = flat_world(grade=0.3)
        settings = OFF | {"low_speed.lateral_grip_floor": floor}
        car = add_car(world, settings, position=(0, 0, 1), heading=math.pi / 2)
        car.controls.brake, start = 1, car.wheels[0].contact_point
        run(world, 2)
        return np.linalg.norm(car.wheels[0].contact_point - start)

    assert slide(0.9) < 0.5 * slide(0)
    assert slide(0.9) < slide(0.1) < slide(0)


def test_anchor_stays_where_the_tread_was_held():
    rig = Rig()
    rig.wheel.brake_torque, held = 1e6, rig.wheel.contact_point
    rig.velocity = (0.006, -0.008)
    rig.run(0.3)
    assert np.linalg.norm(rig.wheel.contact_point - held) > 0.0029
    assert rig.wheel.anchor == pytest.approx(held, abs=1e-4)
    rig.wheel.break_hold()
    assert rig.wheel.anchor is None
