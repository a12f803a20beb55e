"""Each seam's function, called from Python on arrays, against theory and against the simulation."""

import dataclasses
import math

import numpy as np
import pytest

import physics
from physics import OperatingPoint, steady_forces
from physics.numerics import new_packs, new_rows, packed
from physics.powertrain.driveline import solve_driveline
from physics.powertrain.records import Drive, Powertrain
from physics.tyre.records import Spin
from tests.physics.tyre.rig import LOAD, Rig
from tests.support import QUAD, add_car, flat_world, magic_formula, run, spec

FRONT_LEFT = spec().wheel_params[0]


def params_of(wheel):
    return physics.TyreParams(**vars(wheel.settings.tyre), friction=wheel.spec.friction)


def test_tyre_law_in_pure_slip_is_the_magic_formula_scaled_by_a_power_of_the_load():
    tyre, slips = FRONT_LEFT.tyre, np.linspace(0, 0.9, 50)
    for share in (0.5, 1.0, 1.5):
        load = share * tyre.nominal_load
        fx = steady_forces(tyre, tyre.friction, OperatingPoint(load, slips, grip=0.7)).fx
        curve = dataclasses.astuple(tyre.friction.longitudinal)[:4]
        scale = 0.7 * tyre.nominal_load * share**tyre.longitudinal_load_sensitivity
        friction = magic_formula(curve, slips * tyre.longitudinal_stiffness)
        assert fx == pytest.approx(tyre.longitudinal_grip * scale * friction, abs=1e-3)


def test_tyre_law_is_linear_at_small_slip_and_opposes_the_sliding_when_locked():
    tyre, load = FRONT_LEFT.tyre, FRONT_LEFT.tyre.nominal_load
    ratios, angles = np.array([1e-4, 0, 1e-4, -1]), np.array([0, 1e-4, 1e-4, 0.3])
    forces = steady_forces(tyre, tyre.friction, OperatingPoint(load, ratios, angles))
    assert (forces.fx[2], forces.fy[2]) == pytest.approx((forces.fx[0], forces.fy[1]), rel=1e-3)
    assert forces.fx_slope[0] == pytest.approx(forces.fx[0] / 1e-4, rel=1e-3)
    assert forces.fy[3] / forces.fx[3] == pytest.approx(math.tan(0.3))
    assert forces.my[0] == pytest.approx(-tyre.rolling_resistance * load * tyre.radius)


@pytest.mark.parametrize(("ratio", "angle"), [(0.03, 0), (0, 0.04), (-0.08, 0.1), (0.5, -0.3)])
def test_simulated_tyre_settles_on_the_law(ratio, angle):
    rig = Rig({"suspension.camber_deg": 0})
    fx, fy = rig.steady(20, ratio, angle)
    point = OperatingPoint(rig.wheel.load, ratio, angle, speed=20)
    law = steady_forces(params_of(rig.wheel), rig.wheel.friction, point)
    assert (fx, fy) == pytest.approx((law.fx, law.fy), abs=1e-3 * LOAD)
    assert rig.wheel.moment == pytest.approx((law.mx, law.my, law.mz), abs=0.1)


def test_tyre_law_gives_on_arrays_what_it_gives_point_by_point():
    random, tyre = np.random.default_rng(1), FRONT_LEFT.tyre
    low, high = (-100, -1, -1, -0.2, 2e5, -30, 0.1), (9000, 1, 1, 0.2, 3e5, 30, 1.2)
    points = random.uniform(low, high, (200, 7))
    given = points.copy()
    together = steady_forces(tyre, tyre.friction, OperatingPoint(*points.T))
    singly = [steady_forces(tyre, tyre.friction, OperatingPoint(*each)) for each in points]
    assert np.transpose(together) == pytest.approx(np.array(singly), rel=1e-8, abs=1e-6)
    assert (points == given).all()


@pytest.mark.parametrize(
    ("element", "params"),
    [
        (physics.spring_force, FRONT_LEFT.suspension),
        (physics.damper_force, FRONT_LEFT.suspension),
        (physics.anti_roll_force, FRONT_LEFT.suspension),
        (physics.bump_stop_force, FRONT_LEFT.suspension),
        (physics.radial_force, FRONT_LEFT.tyre),
    ],
)
def test_force_element_gives_the_derivative_of_its_force(element, params):
    at = np.linspace(-0.095, 0.095, 38) + 1e-4
    rise = element(params, at + 1e-7).force - element(params, at - 1e-7).force
    slope = np.broadcast_to(element(params, at).slope, at.shape)
    assert slope.max() > 0
    assert rise / 2e-7 == pytest.approx(slope, rel=1e-5, abs=1e-2)


def test_loaded_car_rests_where_its_force_elements_and_kinematics_say():
    world = flat_world()
    car = add_car(world, {"cargo.mass": 2200, "suspension.camber_gain_deg": -3})
    car.controls.steer = 0.4
    run(world, 6)
    for wheel, (suspension, tyre, *_) in zip(car.wheels, car.spec.wheel_params, strict=True):
        force = physics.spring_force(suspension, wheel.travel).force
        stop = physics.bump_stop_force(suspension, wheel.travel).force
        assert stop > 0
        assert wheel.suspension_force == pytest.approx(force + stop, rel=0.01)
        assert wheel.load == pytest.approx(
            physics.radial_force(tyre, wheel.deflection).force, rel=1e-3
        )
        pose = physics.carrier_pose(
            suspension, wheel.travel, physics.steered_angle(suspension, 0.4)
        )
        assert wheel.hub_position == pytest.approx(car.position + car.rotation @ pose.hub)
        assert wheel.axle == pytest.approx(car.rotation @ pose.axle, abs=1e-4)


def test_kinematics_give_the_hub_s_derivative_and_the_roll_centre():
    changes = {"suspension.roll_centre_height": 0.1, "suspension.camber_gain_deg": -2}
    params = spec().changed(changes).wheel_params[0].suspension
    travel = np.linspace(-0.1, 0.1, 21)
    pose = physics.carrier_pose(params, travel)
    assert np.gradient(pose.hub.z, travel) == pytest.approx(pose.hub_slope.z)
    assert np.gradient(-np.arcsin(pose.axle.z), travel) == pytest.approx(math.radians(-2) / 0.1)
    path = physics.contact_slope(params, False)
    assert params.mount.y * path.y / path.z == pytest.approx(0.1)  # the path's normal, at y = 0


def test_contact_is_the_radius_less_the_distance_to_a_face_or_an_edge():
    tyre = FRONT_LEFT.tyre
    kerb = [(0, -5, 0), (5, -5, 0), (5, 5, 0), (0, 5, 0)]
    hubs = np.array([(2, 1, 0.3), (2, -3, 0.5), (-0.15, 0, 0.25)])
    found = physics.contact_points(tyre, hubs, (0, 1, 0), kerb, QUAD)
    to_edge = math.hypot(0.15, 0.25)
    assert found.depth == pytest.approx(tyre.radius - np.array([0.3, 0.5, to_edge]))
    assert found.normal == pytest.approx(np.array([(0, 0, 1), (0, 0, 1), hubs[2] / to_edge]))
    assert found.triangle.tolist() == [1, 0, 1]
    assert found.stiffness_share[0] == 1 > found.stiffness_share[2]


@pytest.mark.parametrize("differential", ["open", "locked"])
def test_driveline_alone_turns_wheel_speeds_into_torques(differential):
    """A slipping clutch gives its limit. An open axle halves it; a locked one joins the spins."""
    car = spec().changed({"drive.differential": differential})
    powertrain, drives, spins = new_rows(Powertrain, 1)[0], new_packs(Drive, 4), new_packs(Spin, 4)
    powertrain.params, state = packed(car.powertrain_params), powertrain.state
    state.engine_speed, state.ratio, state.clutch_limit, state.most_torque = 500, 10, 100, 200
    for drive, params in zip(drives, car.wheel_params, strict=True):
        drive.params = params.drive
    spins.next_speed, spins.speed_per_torque = [10, 12, 10, 12], 0.01
    solve_driveline(powertrain, drives, spins, 1e-9, 0.005)
    driven = drives.params.torque_share > 0
    expected = [500, 500] if differential == "open" else [600, 400]
    assert spins.driveline_torque[driven] == pytest.approx(expected)
    assert not spins.driveline_torque[~driven].any()


def test_engine_gives_its_curve_on_arrays():
    engine = spec().group.engine
    shares, heights = np.transpose(engine.torque_curve)
    speeds = np.linspace(-10, 1.2 * engine.redline, 77)
    expected = np.interp(speeds / engine.redline, shares, heights) * engine.torque
    assert physics.crank_torque(spec().powertrain_params, speeds) == pytest.approx(expected)
    after_losses = physics.pedal_torque(spec().powertrain_params, 1.0, speeds)
    assert after_losses == pytest.approx(expected * spec().group.gearbox.efficiency)


def test_wheel_output_shows_every_wheel_as_it_is_now_and_cannot_be_written():
    world = flat_world()
    cars = [
        add_car(world, name=name, position=(0, 9 * i, 0), speed=9)
        for i, name in enumerate(("truck", "sedan"))
    ]
    readout = world.readout()
    cars[0].controls.steer = cars[1].controls.throttle = 0.5
    run(world, 0.5)
    table, rows = readout.wheel_table, readout.wheel_rows
    for name in ("load", "slip_angle", "travel", "spin", "lateral_force"):
        assert getattr(table, name)[rows].tolist() == [getattr(w, name) for w in readout.wheels]
    hub = cars[1].position + cars[1].rotation @ table[rows[-1]].hub
    assert hub == pytest.approx(cars[1].wheels[-1].hub_position)
    for target in (table, table[0], table[0].friction.lateral):
        with pytest.raises(AttributeError):
            target.load = target.b = 1.0
    with pytest.raises(ValueError, match="read-only"):
        readout.body_table["position"][1] = 0


def test_readout_lapses_when_bodies_that_came_and_went_have_moved_its_rows_or_grown_its_tables():
    world = flat_world()
    first, car = add_car(world), add_car(world, position=(0, 9, 0))
    world.remove(first)
    readout = world.readout()
    car.set("cargo.mass", 50)
    assert readout.is_current()
    world.remove(add_car(world))
    assert not np.array_equal(world.readout().wheel_rows, readout.wheel_rows)
    assert not readout.is_current()

    readout = world.readout()
    for box in [world.add_box((1, 1, 1), (3 * index, 30, 1)) for index in range(9)]:
        world.remove(box)
    assert not readout.is_current()
