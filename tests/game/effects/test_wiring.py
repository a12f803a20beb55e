import numpy as np
import pytest

import physics
from game.level import load_level
from tests.support import add_car, run


def test_the_game_leaves_marks_and_starts_each_level_clean(app):
    rubber = app.session.world.ground.named("asphalt").marks
    app.session.console.execute("goto start 60; car.assists.abs off; brake 1")
    for _ in range(20):
        app.frame(1 / 20, render=False)
    assert len(app.view.effects.marks.segments(rubber)) > 40
    assert app.view.effects.particles.born > 20
    app.session.sandbox.change_level(app.session.sandbox.level)
    app.frame(1 / 20)
    assert len(app.view.effects.marks.segments(rubber)) == 0


def test_a_level_adds_a_material_whose_ribs_follow_a_bent_road(tmp_path):
    (tmp_path / "level.toml").write_text(
        """
        rumble.wide = { waveform = "triangle", amplitude = 0.004, period = 1 }
        material.strip.rumble = "wide"
        [[road]]
        points = [[-50, 0], [0, 0], [0, 40], [0, 200]]
        material = "strip"
        """
    )
    world = physics.World()
    load_level(tmp_path / "level.toml").add_to(world)
    car = add_car(world, position=(0, 60, 0), heading=np.pi / 2, speed=12)
    car.controls.selector = "N"
    loads = run(world, 2, lambda: car.wheels[0].load)
    assert np.abs(np.fft.rfft(loads - loads.mean())).argmax() / 2 == pytest.approx(12, abs=0.6)
