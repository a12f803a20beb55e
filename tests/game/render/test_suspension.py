"""The drawn suspension is where the physics has it."""

import numpy as np
import pytest
from panda3d.core import NodePath

from game.level import load_level
from game.render.body_view import view_of
from game.render.poses import Poses
from game.render.quality import Quality, preset_for
from game.render.suspension.view import SuspensionView
from game.render.window import read_pixels
from tests.drives import start
from tests.game.render.stage import Stage
from tests.physics.linkage import designs
from tests.support import add_plane, run


@pytest.fixture
def draw(base):
    def drawn(car):
        """Its view, and the world point of each (wheel, name)."""
        view = view_of(NodePath("scene"), car, preset_for(Quality.LOW, base))
        poses, suspension = Poses(car.world), view.suspension
        readout = poses.readout
        suspension.place(poses.at(1.0), readout.body_indices[car], readout.wheel_indices[car])
        points = car.position + (suspension.joints - car.centre_of_mass) @ car.rotation.T
        return view, dict(zip(suspension.model.names, points, strict=True))

    return drawn


def twisted(settings):
    """Steered, with the front right wheel on a step."""
    world, car = start(settings, "coupe", steer=0.8, brake=1)
    add_plane(world, x=(0.5, 2.5), y=(-2, -0.3), z=0.1)
    car.position = np.add(car.position, (0, 0, 0.1))
    run(world, 1)
    assert car.wheels[1].travel - car.wheels[0].travel > 0.02
    return world, car


def assert_drawn_at_its_points(car, joints):
    for index, wheel in enumerate(car.wheels):
        assert len(wheel.linkage_points) > 3
        for name, point in wheel.linkage_points.items():
            assert joints[index, name] == pytest.approx(point, abs=1.5e-3), (index, name)


@pytest.mark.parametrize("pair", designs.PAIRS)
def test_every_kind_of_linkage_is_drawn_at_its_solved_points(draw, pair):
    _, car = twisted(designs.changes(*designs.PAIRS[pair]))
    assert_drawn_at_its_points(car, draw(car)[1])


def test_a_replay_draws_the_linkage_where_the_drive_had_it(draw):
    settings = designs.changes(designs.WISHBONE, designs.LEAVES)
    world, car = twisted(settings)
    shown_world, shown = start(settings, "coupe")
    shown_world.frames().write(world.frames().read())
    assert_drawn_at_its_points(car, draw(shown)[1])


def test_a_point_moved_while_driving_is_drawn_moved_and_a_spring_rate_redraws_nothing(draw):
    _, car = start(designs.changes(designs.WISHBONE, designs.MULTI_LINK), "coupe")
    view, before = draw(car)
    car.set("axle.front.suspension.anti_roll", 9000)
    assert not view.is_stale()
    car.set("axle.front.linkage.upper_front", [0.12, -0.37, 0.155])
    assert view.is_stale()
    moved = draw(car)[1][1, "upper_front"] - before[1, "upper_front"]
    assert moved == pytest.approx((0, 0, 0.02), abs=1e-4)


def test_a_plain_strut_holds_its_wheel_and_only_driven_wheels_have_shafts(draw):
    _, car = twisted({})
    view, joints = draw(car)
    for index, wheel in enumerate(car.wheels):
        assert joints[index, "wheel_centre"] == pytest.approx(wheel.hub_position, abs=2e-4)
        assert ((index, "output") in joints) == wheel.powered
        assert ((index, "tie_rod_outer") in joints) == wheel.steered
    model = view.suspension.model
    assert model.is_fixed[model.names.index((0, "strut_top"))]
    assert {model.names[n][1] for n in model.is_hardpoint.nonzero()[0]} == {"wheel_centre"}


@pytest.fixture
def stage(base):
    stage = Stage(base, load_level("empty"))
    yield stage
    stage.scene.destroy()


def coil_height(stage, sees_through=True):
    """m, of the yellow in a picture of the front left strut from 1.5 m."""
    car = stage.car
    place = car.position + car.rotation @ (car.wheels[0].rest_position - car.centre_of_mass)
    target = np.add(place, (0, -0.2, 0.15))
    stage.shoot(np.add(target, (1.5, 0, 0)), target)
    if sees_through:
        stage.scene.see_through(car)
    stage.base.graphics_engine.render_frame()
    red, green, blue = read_pixels(stage.base)[:, 280:360].astype(int).transpose(2, 0, 1)
    rows = ((red > blue + 45) & (green > blue + 25) & (red > green)).any(axis=1).nonzero()[0]
    return np.ptp(rows) * 1.5 * np.tan(np.radians(18)) / 180 if len(rows) else 0.0


def test_the_coils_open_by_the_travel_and_show_only_through_a_clear_body(stage):
    stage.step(60)
    at_rest, travel = coil_height(stage), stage.car.wheels[0].travel
    assert coil_height(stage, sees_through=False) == 0
    stage.car.position = np.add(stage.car.position, (0, 0, 3))
    stage.step(25)
    drop = travel - stage.car.wheels[0].travel
    assert drop > 0.08
    assert coil_height(stage) - at_rest == pytest.approx(drop, rel=0.15)


def test_a_far_vehicles_suspension_is_not_posed(stage, monkeypatch):
    placed = []
    monkeypatch.setattr(SuspensionView, "place", lambda view, *_: placed.append(view))
    stage.shoot((60, 0, 2), (0, 0, 0))
    assert not placed
    stage.shoot((6, 0, 2), (0, 0, 0))
    assert len(placed) == 1
