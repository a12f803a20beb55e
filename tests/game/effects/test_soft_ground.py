"""Ruts, water, blended ground, plumes and dirt, as they are drawn."""

import numpy as np
import pytest
from panda3d.core import CardMaker

from game.render.geometry import Order, draw_in_order
from game.render.programs import program
from game.render.quality import Quality

ABOVE = (-6, -0.01, 6), (-6, 0, 0)


def roll(rig, speed, seconds, throttle=0.0):
    rig.car.controls.throttle = throttle

    def hold():
        rig.car.velocity = (speed, 0, rig.car.velocity[2])

    rig.run(seconds, hold)


def changed(one, other):
    return np.abs(one - other).max(axis=2) > 12


def is_seen(rig, point, eye):
    """Whether the ground leaves a small marker at a point in view."""
    card = CardMaker("marker")
    card.set_frame(-0.003, 0.003, -0.003, 0.003)
    marker = rig.scene.root.attach_new_node(card.generate())
    marker.set_shader(program("depth", "tuft"))
    draw_in_order(marker, Order.VEHICLES)
    marker.set_pos(*map(float, point))
    marker.set_billboard_point_eye()
    shown = rig.picture(eye, point, fov=10)
    marker.remove_node()
    return bool(changed(shown, rig.picture(eye, point, fov=10)).any())


@pytest.mark.parametrize("quality", [Quality.LOW, Quality.HIGH])
def test_a_rut_is_drawn_as_deep_as_it_is_felt_and_its_lip_as_high(rig_on, quality):
    rig = rig_on("deep_sand", quality=quality, position=(-9, 0, 0))
    roll(rig, 4, 2)
    rig.effects.clear()
    across = np.arange(0.3, 1.3, 0.01)
    heights = rig.world.ground.ruts.height_at(np.column_stack([0 * across - 6, across]))
    assert heights.min() < -0.04
    for index in (heights.argmin(), heights.argmax()):
        point = np.array([-6, across[index], heights[index]])
        eye = point + np.array([-1.5, 0, 1.5])
        assert is_seen(rig, point + np.array([0, 0, 0.004]), eye)
        assert not is_seen(rig, point - np.array([0, 0, 0.012]), eye)


def test_the_ground_under_a_pad_of_soil_does_not_show_in_its_ruts(rig_on):
    pad = "[[pad]]\nposition = [0, 0, 0.02]\nsize = [40, 20]\nmaterial = 'deep_sand'\n"
    rig = rig_on("grass", pad, position=(-9, 0, 0.02))
    roll(rig, 4, 2)
    rig.effects.clear()
    assert rig.world.ground.ruts.height_at((-6, 0.78)) < -0.1
    red, green, _ = rig.picture(*ABOVE).transpose(2, 0, 1)
    assert (red > green).all()


def test_the_picture_follows_the_ruts_through_a_rewind_a_long_way_off_and_smoothing(rig_on):
    rig = rig_on("deep_sand", position=(-14, 0, 0))
    rig.console.execute("effects.particles off")
    rig.run(0.1)
    smooth, before = rig.picture(*ABOVE), rig.world.snapshot()
    roll(rig, 8, 2.2)
    rutted, after = rig.picture(*ABOVE), rig.world.snapshot()
    assert changed(smooth, rutted).mean() > 0.05

    rig.world.restore(before)
    assert changed(rig.picture(*ABOVE), smooth).mean() < 0.001
    rig.world.restore(after)
    rig.pose(*ABOVE)  # a frame that is never rendered
    assert changed(rig.picture(*ABOVE), rutted).mean() < 0.001

    far = (122, -0.01, 6), (122, 0, 0)  # where the map repeats
    elsewhere = rig.picture(*far)
    assert changed(rig.picture(*ABOVE), rutted).mean() < 0.001
    rig.world.ground.ruts.smooth()
    assert changed(rig.picture(*ABOVE), smooth).mean() < 0.001
    assert changed(rig.picture(*far), elsewhere).mean() < 0.001


def test_a_sunken_tyre_is_drawn_round_and_not_flattened_at_the_surface(rig_on):
    rig = rig_on("deep_sand")
    rig.run(2)
    rig.pose((0, 4, 1), (0, 0, 0))
    wheel = rig.car.wheels[0]
    assert wheel.sinkage > 2 * wheel.deflection
    assert np.abs(rig.scene.tyres.pushes).max() < 0.001
    assert rig.scene.tyres.buffers[0, :, 1].max() == pytest.approx(wheel.deflection, abs=0.005)


def test_a_level_without_soil_has_no_map_of_ruts(rig_on):
    for material, count in (("sand", 0), ("deep_sand", 1), ("asphalt", 0)):
        engine = rig_on(material).base.graphics_engine
        assert [each.name for each in engine.windows].count("ruts") == count


@pytest.mark.parametrize("material", ["sand", "mud", "deep_sand", "deep_mud", "standing_water"])
def test_what_the_wheels_throw_at_60_kmh_is_plain_to_see_from_behind(rig_on, material):
    rig = rig_on(material)
    roll(rig, 60 / 3.6, 1.5, throttle=1)
    view = rig.car.position + np.array([-7, 0, 2]), rig.car.position
    thrown = rig.picture(*view)
    rig.effects.particles.clear()
    assert changed(thrown, rig.picture(*view)).mean() > 0.03


def test_mud_builds_up_shows_comes_back_with_a_rewind_and_washes_off(rig_on):
    ford = "[[pad]]\nposition = [70, 0, 0.01]\nsize = [40, 20]\nmaterial = 'river'\n"
    rig = rig_on("mud", "[material.river]\nwater_depth = 0.25\n" + ford)
    rig.console.execute("effects.particles off; effects.marks off")
    dirt = rig.effects.dirt

    def paint():
        """How much redder than green the door is."""
        door = rig.car.position + np.array([0, 0.9, -0.1])
        red, green, _ = rig.picture(door + np.array([0, 2, 0]), door, fov=10).mean(axis=(0, 1))
        return red - green

    clean = paint()
    roll(rig, 10, 1)
    early, amounts = rig.world.snapshot(), dirt.amounts(rig.car)
    roll(rig, 10, 3.5)
    caked, late = dirt.amounts(rig.car), rig.world.snapshot()
    assert 0 < 2 * amounts[0] < caked[0] < caked[1:].min()
    assert paint() < 0.7 * clean

    for snapshot, expected in ((early, amounts), (late, caked)):
        rig.world.restore(snapshot)
        paint()
        assert dirt.amounts(rig.car) == pytest.approx(expected, abs=0.04)
    roll(rig, 10, 0.1)
    assert dirt.amounts(rig.car)[0] > caked[0]
    roll(rig, 10, 3.5)
    assert dirt.amounts(rig.car).max() < 0.01
    assert paint() == pytest.approx(clean, rel=0.15)


@pytest.mark.parametrize("command", ["repair", "effects.dirt off"])
def test_a_command_washes_the_vehicle(rig_on, command):
    rig = rig_on("mud")
    roll(rig, 10, 1)
    rig.console.execute(command)
    roll(rig, 10, 1 / 60)
    assert rig.effects.dirt.amounts(rig.car).max() < 0.05


def test_materials_fade_into_each_other_and_tufts_stand_only_on_open_grass(rig_on):
    land = "[[terrain]]\nposition = [0, 0, 1]\nsize = 120\ncells = 8\n"
    snow = "[[area]]\npoints = [[-50, 20], [50, 20]]\nwidth = 20\nmaterial = 'snow'\n"
    paving = "[[pad]]\nposition = [0, -15]\nsize = [100, 10]\n"
    rig = rig_on(pieces=land + snow + paving, position=(40, 0, 1))
    picture = rig.picture((0, 9.99, 22), (0, 10, 1), fov=70)
    across = 10.4 + np.array([-4, -0.8, 0, 0.8, 4])  # the tyres feel the edge of a row of triangles
    blues = np.array([picture[rig.pixel_of((0, y, 1))[0], :, 2].mean() for y in across])
    shares = (blues - blues[0]) / np.ptp(blues)
    assert (np.diff(shares) > 0).all()
    assert shares[2] == pytest.approx(0.5, abs=0.25)

    for y, is_grass in ((0, True), (20, False), (-15, False)):
        view, tufts = ((0, y, 4), (2, y, 1)), rig.scene.root.find("**/tufts")
        shown = rig.picture(*view)
        tufts.hide()
        assert changed(shown, rig.picture(*view)).any() == is_grass
        tufts.show()
