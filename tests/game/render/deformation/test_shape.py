"""The drawn tyre, measured on vertices that the real shader gave."""

import dataclasses
import re

import numpy as np
import pytest

from game.formats.mesh import about_z, turned
from game.render.deformation.budget import BudgetSettings
from game.render.deformation.state import Contact
from game.render.window import read_pixels
from physics import assets
from tests.game.render.deformation.scenes import (
    MM,
    add_block,
    add_log,
    hover,
    inside_block,
    inside_log,
    park,
    towards,
)
from tests.support import add_car, flat_world, run

ANGLE, DEPTH, RADIUS, WRAP = range(4)


def at_rim(studio, wheel):
    radii = np.linalg.norm(studio.mesh(wheel).vertices[:, [0, 2]], axis=1)
    return radii < wheel.rim_radius + 1e-6


@pytest.mark.parametrize(("grade", "heading"), [(0, 0), (0.25, 0), (0.25, np.pi / 2), (0.2, 2.5)])
def test_a_parked_tyre_lies_flat_on_the_ground_by_its_physical_compression(studio, grade, heading):
    car = park(studio, flat_world(grade=grade), heading=heading, position=(0, 0, 1))
    normal = np.array([-grade, 0, 1]) / np.hypot(grade, 1)
    for wheel in car.wheels:
        heights = studio.vertices(wheel) @ normal
        assert heights.min() > -2 * MM
        touching = studio.in_wheel_frame(wheel)[heights < 0.5 * MM]
        chord = 2 * np.sqrt(2 * wheel.radius * wheel.deflection)
        assert np.ptp(touching[:, 0]) > 0.65 * chord
        assert np.ptp(touching[:, 1]) > 0.45 * wheel.width
        squash = wheel.radius - (wheel.hub_position @ normal - heights.min())
        assert squash == pytest.approx(wheel.deflection, abs=2 * MM)
        assert np.ptp(studio.in_wheel_frame(wheel)[:, 1]) > wheel.width + 8 * MM
        assert studio.movement(wheel)[at_rim(studio, wheel)].max() < 0.01 * MM


def test_the_squash_at_nominal_load_is_five_percent_of_the_radius(studio):
    car = park(studio, flat_world())
    squashes = [1 + studio.in_wheel_frame(wheel)[:, 2].min() / wheel.radius for wheel in car.wheels]
    assert np.mean(squashes) == pytest.approx(0.05, abs=0.002)


def test_half_the_pressure_looks_twice_as_flat_and_bulges_more(studio):
    car = park(studio, flat_world(sleep=True))
    wheel = car.wheels[0]
    firm = studio.in_wheel_frame(wheel)
    car.set("tyre.pressure_kpa", car.get("tyre.pressure_kpa") / 2)
    studio.run(2.5)
    soft = studio.in_wheel_frame(wheel)
    squash = wheel.radius + soft[:, 2].min()
    assert squash == pytest.approx(2 * (wheel.radius + firm[:, 2].min()), rel=0.1)
    assert squash == pytest.approx(wheel.deflection, abs=2 * MM)
    assert np.ptp(soft[:, 1]) > np.ptp(firm[:, 1]) + 10 * MM


def test_normals_follow_the_deformed_surface(studio):
    wheel = park(studio, flat_world(), {"tyre.pressure_kpa": 90}).wheels[0]
    points, triangles = studio.vertices(wheel), studio.mesh(wheel).triangles
    a, b, c = points[triangles.T]
    faces = np.cross(b - a, c - a)
    shaded = studio.vertices(wheel, normals=True)[triangles].mean(axis=1)
    cosines = (
        (faces * shaded).sum(1) / np.linalg.norm(faces, axis=1) / np.linalg.norm(shaded, axis=1)
    )
    assert np.quantile(cosines, 0.01) > 0.97
    on_ground = (points[triangles][..., 2] < 0.1 * MM).all(axis=1)
    assert np.median(shaded[on_ground, 2]) < -0.999


@pytest.mark.parametrize("radius", [0.03, 0.1, 0.25])
@pytest.mark.parametrize(("steer", "camber"), [(0, 0), (0.6, 0), (-0.3, -6)])
def test_a_tyre_wraps_a_log(studio, radius, steer, camber):
    car = hover(studio, steer, camber)
    for wheel in car.wheels[:2]:
        for degrees, depth in [(0, 0.03), (6, 0.012), (-19, 0.05), (43, 0.035), (-31, 0.08)]:
            centre = wheel.hub_position + towards(degrees) * (wheel.radius + radius - depth)
            log = add_log(car.world, centre, radius)
            studio.look_afresh()
            car.world.remove(log)
            contacts = studio.contacts(wheel)
            assert contacts[0, RADIUS] == pytest.approx(radius, rel=0.1), (degrees, depth)
            inside = inside_log(studio.vertices(wheel), centre, radius)
            assert -1 * MM < inside.max() < 5 * MM
            assert inside[at_rim(studio, wheel)].max() < -0.019
            assert studio.movement(wheel)[at_rim(studio, wheel)].max() < 0.01 * MM
            if depth >= 0.05:  # a flat spot would touch along a line
                touching = studio.vertices(wheel)[inside > -2 * MM] - centre
                assert np.ptp(np.arctan2(touching[:, 0], touching[:, 2])) > 0.45


@pytest.mark.parametrize("radius", [0.03, 0.1, 0.25])
def test_parked_on_a_log_the_dent_is_the_physical_compression(studio, radius):
    world = flat_world()
    car = add_car(world)
    car.controls.brake, car.position = 1, car.position + np.array([0, 0, 0.1])
    centre = (car.wheels[0].hub_position[0], 0, 0.09 - radius)
    add_log(world, centre, radius, length=4)
    run(world, 2.5)
    studio.watch(world, car)
    for wheel in car.wheels[:2]:
        (contact,) = studio.contacts(wheel)
        assert contact[RADIUS] == pytest.approx(radius, rel=0.1)
        assert contact[DEPTH] == pytest.approx(wheel.deflection, abs=2 * MM)
        assert -1 * MM < inside_log(studio.vertices(wheel), centre, radius).max() < 5 * MM


@pytest.mark.parametrize(("steer", "camber"), [(0, 0), (0.5, -4)])
@pytest.mark.parametrize("merge_angle", [45, 120])
def test_a_sharp_kerb_gets_a_notch_and_no_circle(studio, steer, camber, merge_angle):
    car = hover(studio, steer, camber, {"deformation.merge_angle_deg": merge_angle})
    for wheel in car.wheels[:2]:
        for degrees in (-8, 4, 13, 27, 41, 52):
            edge = wheel.hub_position + towards(degrees) * (wheel.radius - 0.03)
            low, high = edge + np.array([0, -0.5, -0.12]), edge + np.array([1, 0.5, 0])
            kerb = add_block(car.world, low, high)
            studio.look_afresh()
            car.world.remove(kerb)
            assert (studio.contacts(wheel)[:, RADIUS] == 0).all(), degrees
            assert -8 * MM < inside_block(studio.vertices(wheel), low, high).max() < 5 * MM, degrees
            if degrees > 20:
                assert studio.contacts(wheel)[0, WRAP] > 0.3


@pytest.mark.parametrize("radius", [0.03, 0.1])
@pytest.mark.parametrize(("steer", "camber"), [(0, 0), (0.4, -4)])
def test_against_a_log_while_on_the_ground_both_keep_a_contact(studio, radius, steer, camber):
    car = hover(studio, steer, camber)
    for wheel in car.wheels[:2]:
        hub, height = wheel.hub_position, wheel.radius - 0.018
        ahead = np.sqrt((wheel.radius + radius - 0.02) ** 2 - (height - radius) ** 2)
        centre = hub + np.array([ahead, 0, radius - height])
        ground = add_block(car.world, hub - (1, 0.5, 1), hub + np.array([1, 0.5, -height]))
        log = add_log(car.world, centre, radius)
        studio.look_afresh()
        assert sorted(studio.contacts(wheel)[:, RADIUS]) == pytest.approx([0, radius], rel=0.1)
        points = studio.vertices(wheel)
        assert points[:, 2].min() == pytest.approx(hub[2] - height, abs=2 * MM)
        assert -1 * MM < inside_log(points, centre, radius).max() < 5 * MM
        car.world.remove(ground)
        car.world.remove(log)


def test_with_a_low_merge_angle_one_log_uses_all_four_slots(studio):
    car = hover(studio)
    wheel = car.wheels[0]
    add_log(car.world, wheel.hub_position + towards(0) * (wheel.radius + 0.04), 0.1)
    studio.draw(1)
    studio.look_afresh()
    assert len(studio.contacts(wheel)) == 1
    car.set("deformation.merge_angle_deg", 2)
    studio.look_afresh()
    assert len(studio.contacts(wheel)) == 4


def test_a_thin_bar_is_drawn_with_the_least_radius(studio):
    car = hover(studio, settings={"deformation.min_obstacle_radius": 0.06})
    wheel = car.wheels[0]
    add_log(car.world, wheel.hub_position + towards(0) * wheel.radius, 0.03)
    studio.look_afresh()
    assert studio.contacts(wheel)[0, [DEPTH, RADIUS]] == pytest.approx([0.03, 0.06], abs=MM)


def test_a_ledge_under_one_shoulder_dents_only_that_side(studio):
    car = hover(studio)
    wheel = car.wheels[0]
    low = wheel.hub_position + np.array([-1, 0.04, -1])
    high = wheel.hub_position + np.array([1, 1, 0.04 - wheel.radius])
    add_block(car.world, low, high)
    studio.look_afresh()
    assert -1 * MM < inside_block(studio.vertices(wheel), low, high).max() < 5 * MM
    points = studio.in_wheel_frame(wheel)
    assert points[points[:, 1] < -0.03, 2].min() == pytest.approx(-wheel.radius, abs=2 * MM)


def test_the_fan_sees_a_loose_log_as_it_moves(studio):
    car = hover(studio)
    wheel, shape = car.wheels[1], turned([(0, -0.4), (0.1, -0.4), (0.1, 0.4), (0, 0.4)], 32)
    log = car.world.add_hull(shape.vertices, shape.triangles, (0, 0, -5), kinematic=True)
    for degrees in (-20, 25):
        log.position = wheel.hub_position + towards(degrees) * (wheel.radius + 0.07)
        log.rotation = about_z(0.2)
        studio.look_afresh()
        assert studio.contacts(wheel)[0, ANGLE] == pytest.approx(np.radians(degrees), abs=0.03)
        assert studio.contacts(wheel)[0, RADIUS] == pytest.approx(0.1, rel=0.1)


def test_in_the_air_the_tyre_is_round(studio):
    car = park(studio, flat_world())
    car.position = car.position + np.array([0, 0, 5])
    studio.run(0.6)
    for wheel in car.wheels:
        assert studio.movement(wheel).max() < 0.05 * MM


def test_the_dent_stays_at_the_ground_while_the_tread_turns_through_it(studio):
    world = flat_world()
    car = add_car(world, speed=12)
    studio.watch(world, car)
    wheel, lowest = car.wheels[3], set()
    for _ in range(8):
        studio.run(1 / 60)
        heights = studio.vertices(wheel)[:, 2]
        assert abs(heights.min()) < 2 * MM
        lowest.add(studio.movement(wheel).argmax())
    assert len(lowest) == 8


def test_cornering_drags_the_tread_towards_the_inside_of_the_turn(studio):
    world = flat_world()
    car = add_car(world, speed=15)
    studio.watch(world, car)
    wheel = car.wheels[1]
    middle = studio.mesh(wheel).vertices[:, 1] == 0
    for steer in (0.2, -0.2):
        car.controls.steer = steer
        studio.run(1.5)
        tread = studio.in_wheel_frame(wheel)[middle]
        drag = tread[tread[:, 2].argmin(), 1]
        assert 80e3 < wheel.lateral_force / drag < 250e3  # N/m, as measured on car tyres
        assert abs(tread[tread[:, 2].argmax(), 1]) < 0.2 * abs(drag)
        assert studio.vertices(wheel)[:, 2].min() > -2 * MM


@pytest.mark.parametrize(("pedal", "sign"), [("throttle", 1), ("brake", -1)])
def test_torque_winds_the_sidewall_up(studio, pedal, sign):
    world = flat_world()
    car = add_car(world, speed=8)
    studio.watch(world, car)
    setattr(car.controls, pedal, 0.7)
    studio.run(0.6)
    wheel = next(wheel for wheel in car.wheels if wheel.powered)
    plain, drawn = studio.round_vertices(wheel), studio.in_wheel_frame(wheel)
    lowest = plain[:, 2].argmin()
    assert 2 * MM < sign * (drawn - plain)[lowest, 0] < 30 * MM  # the road holds the tread back
    assert studio.movement(wheel)[at_rim(studio, wheel)].max() < 0.01 * MM


@pytest.mark.parametrize(("depth", "push"), [(0.09, 0), (0.12, 0.026), (0.18, 0.086), (0.2, 0.1)])
def test_a_hard_hit_pushes_the_drawn_wheel_so_that_the_rim_keeps_its_margin(studio, depth, push):
    car = hover(studio, settings={"tyre.radius": 0.33, "tyre.rim_radius": 0.216})
    wheel = car.wheels[0]
    centre = wheel.hub_position + towards(20) * (wheel.radius + 0.1 - depth)
    add_log(car.world, centre, 0.1)
    studio.look_afresh()
    hub = np.array(studio.view(wheel).node.get_pos(studio.base.render))
    assert hub - wheel.hub_position == pytest.approx(-towards(20) * push, abs=2 * MM)
    inside = inside_log(studio.vertices(wheel), centre, 0.1)
    assert inside.max() < 5 * MM
    is_at_limit = push == wheel.settings.deformation.max_push  # 6 mm short, and camber takes 2
    assert inside[at_rim(studio, wheel)].max() < (-0.012 if is_at_limit else -0.019)


def test_no_vertex_jumps_when_a_contact_appears_merges_or_changes_tier(studio):
    car = hover(studio)
    wheel, world, dt = car.wheels[0], car.world, 0.002
    awake = BudgetSettings(sleep_distance=-1)
    hub, things = wheel.hub_position, []
    events = [
        lambda: add_block(world, hub - (1, 0.5, 1), hub + np.array([1, 0.5, 0.02 - wheel.radius])),
        lambda: things.append(add_log(world, hub + towards(17) * wheel.radius, 0.05)),
        lambda: car.set("deformation.merge_angle_deg", 2),
        lambda: car.set("deformation.merge_angle_deg", 45),
        lambda: setattr(studio.scene, "tyre_budget", dataclasses.replace(awake, lod1=0)),
        lambda: setattr(studio.scene, "tyre_budget", dataclasses.replace(awake, lod2=0)),
        lambda: setattr(studio.scene, "tyre_budget", awake),
        lambda: world.remove(things.pop()),
        lambda: setattr(studio.scene, "tyre_budget", dataclasses.replace(awake, enable=False)),
    ]
    studio.scene.tyre_budget = awake
    frames = [studio.vertices(wheel)]
    for event in events:
        event()
        for frame in range(50):
            studio.draw(dt)
            if frame < 3 or frame % 8 == 0:
                studio.draw(0)
                frames.append(studio.vertices(wheel))
                studio.draw(dt)
                step = np.linalg.norm(studio.vertices(wheel) - frames[-1], axis=1).max()
                assert (
                    step < 3 * wheel.settings.deformation.depth_grow_speed * dt
                )  # of a 50 mm dent
    assert max(np.abs(frame - frames[0]).max() for frame in frames) > 0.04
    assert np.abs(studio.vertices(wheel) - frames[0]).max() < 0.05 * MM


def test_the_shadow_is_of_the_deformed_tyre(studio):
    """A tyre's shadow on the ground shrinks when something in the air dents it."""
    car = hover(studio)
    wheel, base = car.wheels[0], studio.base
    studio.scene.root.show()
    base.camLens.set_fov(50)
    base.camera.set_pos(*(car.position + np.array([0, 0, 2.5])))

    def shaded_pixels():
        studio.look_afresh()
        base.camera.set_pos(3.0, -1.0, 0.9)
        base.camera.look_at(2.4, -0.6, 0)
        base.graphics_engine.render_frame()
        return read_pixels(base).astype(int)

    for other in studio.scene.views[car].node.get_children():
        if other != studio.view(wheel).node:
            other.hide()
    plain = shaded_pixels()
    add_log(car.world, wheel.hub_position + towards(50) * (wheel.radius + 0.02), 0.1)
    lighter = (shaded_pixels() - plain).sum(axis=2) > 60
    assert lighter.sum() > 300


def test_python_glsl_and_the_manual_agree_on_the_layout():
    python = list(Contact.__annotations__)[:8]
    glsl = (assets.folder("shaders") / "include" / "tyre_deformation.glsl").read_text()
    assert (
        re.findall(r"float (\w+);", re.search(r"struct TyreContact {(.*?)}", glsl, re.S)[1])
        == python
    )
    manual = (assets.folder("shaders").parent / "docs" / "deformation.md").read_text("utf-8")
    assert re.findall(r"^\| [0-7] \| `(\w+)`", manual, re.MULTILINE) == python
