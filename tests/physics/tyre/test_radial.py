"""The tyre's radial spring and its shape."""

import math

import numpy as np
import pytest

from tests.physics.tyre.rig import LOAD, RADIUS, Rig
from tests.support import QUAD, add_car, add_profile, flat_world, run


def squash(settings):
    rig = Rig(settings, rate=200, sprung=True)
    rig.run(4)
    measured = RADIUS - rig.wheel.hub_position[2]
    assert rig.wheel.deflection == pytest.approx(measured, abs=1e-4)
    return measured


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({}, 0.05),
        ({"tyre.resting_deflection": 0.08}, 0.08),
        ({"tyre.pressure_kpa": 115}, 0.1),
        ({"tyre.nominal_pressure_kpa": 115}, 0.025),
        ({"tyre.nominal_load": 2 * LOAD}, 0.025),
    ],
)
def test_squash_follows_load_and_pressure(settings, share):
    assert squash(settings) == pytest.approx(share * RADIUS, rel=0.005)


def test_tyre_stiffens_as_the_rim_nears():
    soft = {"tyre.pressure_kpa": 46}  # linear, it would squash by 75 mm
    assert squash(soft | {"tyre.rim_radius": 0.1}) == pytest.approx(0.075, rel=0.005)
    assert squash(soft | {"tyre.rim_radius": 0.24}) < 0.06


def add_log(radius):
    angles = np.linspace(math.pi, 0, 61)
    profile = np.column_stack([radius * np.cos(angles), 0.5 + radius * (np.sin(angles) - 1)])
    return lambda world: add_profile(world, profile, width=0.5)


@pytest.mark.parametrize(("radius", "envelopment"), [(0.01, 0.4), (0.1, 0.4), (0.1, 0.7), (0.1, 0)])
def test_tyre_is_softer_on_a_log_by_its_envelopment(radius, envelopment):
    rig = Rig({"tyre.envelopment": envelopment}, rate=200, sprung=True)
    add_log(radius)(rig.world)
    rig.box.position = rig.box.position + np.array([0, 0, 0.5])
    rig.wheel.brake_torque = 1e5
    rig.run(3)
    firmness = 1 - envelopment * RADIUS / (RADIUS + radius)
    assert rig.wheel.deflection == pytest.approx(0.05 * RADIUS / firmness, rel=0.03)


@pytest.mark.parametrize(("width", "touches"), [(0.2, False), (0.5, True)])
def test_width_decides_whether_a_ledge_beside_the_wheel_is_touched(width, touches):
    rig = Rig({"tyre.width": width}, sprung=True)
    rig.world.add_mesh([(-1, 0.15, 0.08), (1, 0.15, 0.08), (1, 1, 0.08), (-1, 1, 0.08)], QUAD)
    assert (rig.run(0.01, lambda wheel: wheel.contact_normal[1]).min() < -0.05) == touches


def test_radial_damping_is_the_ratio_of_the_wheel_on_its_tyre():
    def load_on_the_way_down(ratio):
        rig = Rig({"tyre.radial_damping": ratio, "wheel.mass": 30}, rate=10_000, sprung=True)
        rig.box.velocity = (0, 0, -0.1)
        return rig.run(0.0001, lambda wheel: wheel.load)[0]

    damper = 2 * 0.5 * math.sqrt(LOAD / (0.05 * RADIUS) * 30)
    extra = load_on_the_way_down(0.5) - load_on_the_way_down(0)
    assert extra == pytest.approx(0.1 * damper, rel=0.1)


@pytest.mark.parametrize(("contact", "is_early"), [("shape", True), ("ray", False)])
def test_ray_contact_meets_a_kerb_only_under_the_hub(contact, is_early):
    world = flat_world()
    world.add_box((4, 4, 0.1), (5, 0, 0.05))
    car = add_car(world, {"tyre.contact": contact}, speed=3)
    x, travel = run(world, 1, lambda: (car.wheels[0].hub_position[0], car.wheels[0].travel)).T
    assert (travel[x < 2.98].max() > 0.02) == is_early
    assert travel.max() > 0.04
    assert (car.wheels[0].ray is None) == is_early
