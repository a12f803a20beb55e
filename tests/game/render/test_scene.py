import numpy as np
import pytest

import physics
from game.level import load_level
from game.render.body.assembly import body_node
from game.render.deformation.budget import BudgetSettings
from game.render.quality import Quality
from tests.game.render.stage import Stage

YARD = "[sun]\nbearing_deg = 90\nelevation_deg = 45\n[[pad]]\nposition = [0, 0, 0]\nsize = [90, 90]"


@pytest.fixture
def stage(base, tmp_path, request):
    (tmp_path / "yard.toml").write_text(YARD)
    made = Stage(base, load_level(tmp_path / "yard.toml"), getattr(request, "param", Quality.LOW))
    yield made
    made.scene.destroy()


@pytest.mark.parametrize("stage", [Quality.LOW, Quality.MEDIUM, Quality.HIGH], indirect=True)
def test_the_car_is_painted_under_a_blue_sky_and_shades_the_side_away_from_the_sun(stage):
    stage.car.set("look.colour", (0.1, 0.7, 0.1))
    pixels = stage.shoot((9, 0, 3), (0, 0, 1.5))
    red, green, blue = stage.colour_at((1.7, 0, 0.9))
    assert green > 1.15 * max(red, blue)
    assert pixels[0, :, 2].mean() > pixels[0, :, 0].mean() + 15
    assert stage.colour_at((0, -1.6, 0)).sum() < 0.7 * stage.colour_at((0, 1.6, 0)).sum()


def test_braking_lights_the_lamps(stage):
    before = stage.shoot((-6, 0, 1.2), (0, 0, 0.8))
    stage.car.controls.brake = 1
    brighter = (stage.shoot((-6, 0, 1.2), (0, 0, 0.8)) - before)[..., 0] > 30
    assert 200 < brighter.sum() < 5000


def test_bodies_appear_and_vanish_by_themselves(stage):
    view = (0, 9, 1.5), (0, 4, 0.5)
    empty = stage.shoot(*view)
    box = stage.world.add_box((1, 1, 1), (0, 4, 0.5), mass=10, material="snow")
    stage.shoot(*view)
    assert stage.colour_at((0, 4.5, 0.5)).min() > 170
    stage.world.remove(box)
    assert abs(stage.shoot(*view) - empty).mean() < 0.05


def test_a_pose_is_blended_between_ticks_but_not_across_a_jump(stage):
    stage.car.teleport((0, 0, 0), speed=20)
    stage.step()
    before = stage.car.position
    stage.step()
    position, rotation = stage.scene.pose(stage.car, 0.25)
    assert position == pytest.approx(0.75 * before + 0.25 * stage.car.position)
    assert rotation @ rotation.T == pytest.approx(np.eye(3))
    stage.car.teleport((-20, 20, 0))
    stage.step()
    assert stage.scene.pose(stage.car, 0.25)[0] == pytest.approx(stage.car.position)


def test_wheels_are_drawn_where_physics_has_them(stage):
    stage.car.teleport((-10, 0, 0), heading=0.5, speed=8)
    stage.car.controls.steer = 0.5
    stage.step(30)
    stage.shoot((0, 9, 1.5), (0, 0, 0))
    for wheel, view in zip(stage.car.wheels, stage.scene.views[stage.car].wheels, strict=True):
        rim = np.array(view.rim.get_mat(stage.base.render))[:, :3]
        assert rim[3] == pytest.approx(wheel.hub_position, abs=1e-4)
        assert rim[1] == pytest.approx(wheel.axle, abs=1e-4)
        forward, _, up = np.array(view.node.get_mat(stage.base.render))[:3, :3]
        top = forward * np.sin(wheel.spin_angle) + up * np.cos(wheel.spin_angle)
        assert rim[2] == pytest.approx(top, abs=1e-4)


def test_a_changed_size_is_drawn_at_once(stage):
    def length():
        stage.shoot((0, 12, 1), (0, 0, 0.5))
        low, high = stage.scene.views[stage.car].node.get_tight_bounds()
        return high.x - low.x

    assert length() == pytest.approx(4.6, abs=0.05)
    stage.car.set("body.size", (5.4, 1.8, 1.44))
    assert length() == pytest.approx(5.4, abs=0.05)


def test_a_wrong_body_name_warns_and_can_be_put_right(stage):
    view = (0, 8, 1), (0, 0, 0.5)
    sedan = stage.shoot(*view)
    stage.car.set("look.body", "sedn")
    with pytest.warns(UserWarning, match="look.body: .*Did you mean 'sedan'"):
        assert abs(stage.shoot(*view) - sedan).mean() > 2
    stage.car.set("look.body", "sedan")
    assert abs(stage.shoot(*view) - sedan).mean() < 0.05


def test_a_wheel_added_to_a_box_is_drawn(stage):
    box = stage.world.add_box((1, 1, 0.3), (0, 5, 0.5), mass=200)
    stage.shoot((0, 9, 1), (0, 5, 0.3))
    lit = stage.colour_at((0.0, 5.75, 0.1)).sum()
    stage.world.add_wheel(box, (0, 0.65, -0.15))
    stage.shoot((0, 9, 1), (0, 5, 0.3))
    assert stage.colour_at((0.0, 5.75, 0.1)).sum() < 0.75 * lit


def test_the_proving_ground_draws_and_leaves_nothing_behind(base):
    windows, nodes = base.graphics_engine.get_num_windows(), base.render.get_num_children()
    stage = Stage(base, load_level("proving_ground"))
    pixels = stage.shoot((-7, 0, 2.2), (5, 0, 1))
    stage.scene.destroy()
    assert (pixels.sum(axis=2) == 0).mean() < 0.002
    assert len(np.unique(pixels // 16 @ (1, 16, 256))) > 150
    assert base.graphics_engine.get_num_windows() == windows
    assert base.render.get_num_children() == nodes


def test_a_crowd_is_drawn_in_its_own_colours_with_few_full_pictures(stage):
    sedan = physics.load_vehicle("sedan")
    paints = [(0, 0, 1), (0, 1, 0)]
    specs = [sedan.changed({"look.colour": paint}) for paint in paints]
    places = [(x, y, 0) for x in (10, 17, 24, 31) for y in range(-9, 12, 3)]
    cars = [stage.world.add_vehicle(specs[n % 2], place) for n, place in enumerate(places)]
    stage.shoot((-8, 0, 22), (22, 0, 0))
    assert len(stage.scene.views) == 1 + stage.scene.preset.fully_drawn
    for car, paint in zip(cars[-2:], paints, strict=True):
        assert car not in stage.scene.views
        boot = stage.colour_at((*car.position[:2] - (2.0, 0), 1.0))
        assert boot.argmax() == np.argmax(paint)
        assert np.ptp(boot) > 60

    stage.shoot((40, 9, 3), (31, 9, 0))
    assert not stage.scene.views[cars[-1]].node.is_stashed()


def test_a_far_vehicles_meshes_are_made_before_it_comes_into_view(stage):
    stage.world.add_box((9, 9, 1), (5000, 0, -0.5))
    trailer = stage.world.add_vehicle(physics.load_vehicle("trailer"), (5000, 0, 0))
    stage.shoot((0, 9, 2), (0, 0, 0))
    assert trailer not in stage.scene.views
    made = body_node.cache_info().misses
    stage.shoot((5000, 4, 2), (5000, 0, 0))
    assert trailer in stage.scene.views
    assert body_node.cache_info().misses == made


@pytest.mark.parametrize("rate", [30, 60, 240])
def test_a_wheel_is_blurred_by_its_turn_in_a_frame_and_in_a_screenshot_but_not_in_a_pause(
    stage, rate
):
    stage.scene.tyre_budget = BudgetSettings(enable=False)  # or its dents would have it redrawn
    stage.car.teleport((-20, 0, 0), speed=30)
    for frame in range(1, rate // 2 + 1):
        while (ahead := stage.world.time - frame / rate) < -1e-9:
            stage.step()
        stage.scene.draw(1 - 60 * ahead, 1 / rate, stage.car)
    view, turn = stage.scene.views[stage.car].wheels[0], stage.car.wheels[0].spin / rate
    smear = pytest.approx(turn**2 / (turn + np.radians(4)), rel=0.01)
    assert view._motion[0] == smear
    for _ in range(2):
        stage.scene.draw(1.0, 0.0, stage.car)
    assert view._motion[0] == smear
    assert view.rim.is_hidden()
    stage.scene.draw(1.0, 1 / rate, stage.car)
    assert view._motion[0] == 0
    assert not view.rim.is_hidden()
