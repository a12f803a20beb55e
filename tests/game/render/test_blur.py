"""Wheel blur, measured on rings of pixels against the sharp wheel's, averaged over the turn."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from panda3d.core import LPoint3

import physics
from game.formats.mesh import about_y, box, merged, turned
from game.level import load_level
from game.render.blur.unwrapping import COLUMNS, unwrap
from game.render.geometry import matrix
from game.render.window import read_pixels
from tests.game.render.stage import Stage

# The sun is behind the wheel, which is then lit alike all round.
YARD = "[sun]\nbearing_deg = -90\n[[pad]]\nposition = [0, 0, 0]\nsize = [90, 90]"
RELEASED = Path(__file__).parents[2] / "released" / "v1" / "files"
SPOKES, LETTERING, TREAD = 0.18, 0.274, 0.322  # m from the sedan's axle
DEGREES = np.arange(0, 360, 0.5)


@pytest.fixture
def stage(base, tmp_path):
    (tmp_path / "yard.toml").write_text(YARD)
    made = Stage(base, load_level(tmp_path / "yard.toml"))
    yield made
    made.scene.destroy()


def shoot(stage, car, turn, spin=0.0):
    """The first wheel alone, close up from the side, having turned by so many degrees."""
    base, hub = stage.base, np.array([0, 4, 2.0])
    stage.shoot(car.position + np.array([0, 5, 0]), car.position)
    stage.base.camLens.set_fov(35.6, 20.5)
    stage.shoot(hub + np.array([0, 2.1, 0]), hub)
    view, spin = stage.scene.views[car].wheels[0], np.radians(spin)
    stage.scene.views[car].node.unstash()
    view.place(matrix(np.eye(3), hub), spin, np.radians(turn), np.zeros((4, 8)), (1, 0, 0, spin))
    base.graphics_engine.render_frame()
    return read_pixels(base).mean(axis=2)


def ring(stage, pixels, radius):
    """The brightness round a circle on the wheel's face."""
    base, place, values = stage.base, LPoint3(), []
    for angle in np.radians(DEGREES):
        point = LPoint3(radius * np.sin(angle), 4.095, 2 + radius * np.cos(angle))
        base.camLens.project(base.cam.get_relative_point(base.render, point), place)
        values.append(pixels[int((1 - place.y) * 180), int((1 + place.x) * 320)])
    return np.array(values)


def wave(values, count):
    """The complex amplitude of what repeats `count` times in a turn."""
    return np.fft.rfft(values)[count] * 2 / len(values)


def turn_at(kmh):
    return np.degrees(kmh / 3.6 / 0.32 / 60)


@pytest.mark.parametrize(("radius", "count", "miss"), [(SPOKES, 5, 0.25), (LETTERING, 4, 0.07)])
@pytest.mark.parametrize("kmh", [30, 50, 70, 150])
def test_spokes_and_lettering_are_averaged_over_the_angle_turned(stage, radius, count, miss, kmh):
    """A box filter of width w leaves sinc(n w) of a pattern that repeats n times in a turn."""
    slow = wave(ring(stage, shoot(stage, stage.car, 8, spin=20), radius), count)
    fast = wave(ring(stage, shoot(stage, stage.car, turn_at(kmh), spin=20), radius), count)
    assert abs(slow) > 5
    assert fast / slow == pytest.approx(np.sinc(count * turn_at(kmh) / 360), abs=miss)


@pytest.mark.parametrize(("radius", "count"), [(SPOKES, 5), (LETTERING, 2)])
def test_the_blur_is_where_the_sharp_pattern_is(stage, radius, count):
    sharp = wave(ring(stage, shoot(stage, stage.car, 0, spin=20), radius), count)
    blurred = wave(ring(stage, shoot(stage, stage.car, 12, spin=20), radius), count)
    assert abs(np.degrees(np.angle(blurred / sharp)) / count) < 3


@pytest.mark.parametrize("radius", [SPOKES, LETTERING, TREAD])
def test_a_wheel_is_sharp_at_a_walk_and_has_no_edge_at_speed(stage, radius):
    def steepest(kmh):
        values = ring(stage, shoot(stage, stage.car, turn_at(kmh)), radius)
        return np.sort(abs(values - np.roll(values, 4)))[-10:].mean()  # over two degrees

    still = steepest(0)
    assert steepest(3) > 0.7 * still
    assert max(steepest(70), steepest(150)) < 0.2 * still


def test_an_imported_wheel_keeps_its_look_and_its_outline_at_speed(stage, tmp_path):
    for name in ("car.glb", "imported.toml", "imported.body.toml"):
        shutil.copy(RELEASED / name, tmp_path)
    car = stage.world.add_vehicle(physics.load_vehicle(tmp_path / "imported.toml"), (8, 0, 0))
    still, fast = shoot(stage, car, 0), shoot(stage, car, 360)
    assert stage.scene.views[car].wheels[0].tyre.is_hidden()
    for share in (0.3, 0.85, 1.05):
        rings = [ring(stage, each, share * car.wheels[0].radius) for each in (still, fast)]
        assert rings[1].mean() == pytest.approx(rings[0].mean(), abs=6)


def test_unwrapping_finds_a_bar_on_a_disc_at_its_angle_and_height():
    disc = turned([(0, -0.1), (0.3, -0.1), (0.3, 0.05), (0, 0.05)], 64)
    bar = box((0.04, 0.03, 0.2), (0, 0.065, 0.15)).transformed(about_y(np.pi / 2))
    seen = unwrap(merged([disc, bar]))
    on_left = np.flatnonzero(seen.directions[:, 1] == 1)
    row = on_left[abs(seen.outline[on_left, 0] - 0.2).argmin()]
    radius, y = seen.outline[row]
    is_bar = seen.triangles[row] >= len(disc.triangles)
    assert y == pytest.approx(0.08)
    assert seen.depths[row] == pytest.approx(np.where(is_bar, 0, 0.03))
    assert np.flatnonzero(is_bar).mean() + 0.5 == pytest.approx(COLUMNS / 4)
    assert is_bar.mean() == pytest.approx(0.04 / (2 * np.pi * radius), abs=2 / COLUMNS)
