import numpy as np

from game.render.window import read_pixels


def do(app, commands, frames=2):
    app.session.console.log.clear()
    app.session.console.execute(commands)
    for _ in range(frames):
        app.frame(1 / 60, render=False)
    assert app.session.console.failures == 0
    return "\n".join(line.text for line in app.session.console.log)


def picture(app):
    app.redraw()
    return read_pixels(app.view.base).astype(int)


def test_variables_reach_the_budget_and_outlive_a_new_scene(app):
    assert "wheel 3: tier 0" in do(app, "tyre.why")
    do(app, "tyre.enable 0; graphics.quality low", frames=10)
    assert not app.view.scene.tyres.buffers.any()
    assert "disabled" in do(app, "tyre.why")


def test_the_wheel_camera_fills_the_picture_with_the_chosen_wheel(app):
    for index, wheel in enumerate(app.session.car.wheels):
        do(app, f"camera wheel; camera.wheel {index}")
        shot = app.view.shot
        assert np.linalg.norm(shot.target - wheel.hub_position) < 0.1
        assert abs(shot.eye[1]) > abs(wheel.hub_position[1]) + 1
        assert 0.6 < wheel.radius / (np.linalg.norm(shot.eye - shot.target) * shot.fov / 2) < 1


def test_the_debug_view_marks_sleeping_hubs_in_blue_and_normals_in_yellow(app):
    def count(pixels, colour):
        return (abs(pixels - colour).max(axis=2) < 25).sum()

    do(app, "camera wheel; show.hud off; brake 1", frames=90)
    plain = picture(app)
    do(app, "tyre.debug 1")
    counts = picture(app)
    do(app, "tyre.debug 2")
    rays = picture(app)
    assert (counts != plain).any(axis=2).mean() > 0.02
    for colour in [(0x4D, 0xB2, 0xFF), (0xFF, 0xE9, 0x4D)]:
        assert count(rays, colour) > count(counts, colour) + 5
