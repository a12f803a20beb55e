import numpy as np
import pytest

from game.render.window import read_pixels
from game.ui import overlays, theme
from game.ui.canvas import Canvas
from game.ui.overlays import heat, tyres
from game.ui.overlays.sheet import Sheet

# A colour that only that overlay puts in the picture, and whether to look for it round the car.
MARKS = {
    "forces": (theme.GREEN, True),
    "friction_circles": (theme.AMBER, False),
    "slip_curves": (theme.BLUE, False),
    "heat": (theme.TEXT, False),
    "suspension": (theme.GREEN, False),
    "linkage": (theme.RED, True),
    "motion": (theme.VIOLET, True),
    "modes": (theme.GREEN, True),
    "contacts": (theme.AMBER, True),
    "materials": (theme.TEXT, True),
    "ground": (theme.rgb(0x7C8DB5), True),
    "shapes": (theme.GREEN, True),
    "hitch": (theme.VIOLET, True),
    "powertrain": (theme.GREEN, False),
    "timing": (theme.TEXT, False),
}


def picture(app, base, commands=""):
    app.session.console.execute(commands)
    assert app.session.console.failures == 0
    app.redraw()
    return read_pixels(base).astype(int)


def near(pixels, colour):
    return np.abs(pixels - 255 * np.array(tuple(theme.floats(colour))[:3])).max(axis=-1) < 45


@pytest.mark.usefixtures("towing")
def test_each_overlay_is_in_the_pixels_when_on_and_leaves_none_when_off(app, base):
    assert MARKS.keys() == overlays.OVERLAYS.keys()
    drive = "show.hud off; camera orbit; goto start 40; steer 0.2; throttle 0.6; step 40"
    picture(app, base, drive)  # the drawn tyres take up their load in this one
    plain = picture(app, base)
    for name, (colour, is_round_the_car) in MARKS.items():
        shown = picture(app, base, f"overlay.{name} on")
        marked = near(shown, colour) & (np.abs(shown - plain).max(axis=-1) > 10)
        assert (marked[60:, 225:] if is_round_the_car else marked[:, :225]).sum() > 15, name
        assert np.array_equal(picture(app, base, f"overlay.{name} off"), plain), name


def test_a_picture_with_the_linkage_overlay_has_the_body_see_through(app, base):
    def paint(commands):
        red, _, blue = picture(app, base, commands).transpose(2, 0, 1)
        return (blue > 2 * red + 20).sum()

    solid = paint("show.hud off; camera overhead; car.look.colour 0 0 1; overlay.suspension on")
    assert paint("overlay.suspension off; overlay.linkage on") < 0.3 * solid


def test_marks_land_where_the_scene_draws_the_same_point(app, base):
    picture(app, base, "camera orbit")
    app.interface.backend.begin(0.0)
    canvas = Canvas(app.interface.backend.fonts)
    point = app.session.car.wheels[0].hub_position
    x, y = Sheet(canvas, app.session.sandbox, app.view, app.session.stopwatch).project(point)
    app.interface.backend.end()
    seen = base.camLens.get_projection_mat().xform_point_general(
        base.cam.get_relative_point(base.render, tuple(point))
    )
    assert (2 * x / canvas.width - 1, 1 - 2 * y / canvas.height) == pytest.approx(
        (seen.x, seen.y), abs=1e-3
    )


def test_with_every_overlay_off_none_of_their_code_runs(app, monkeypatch):
    sheets = []
    monkeypatch.setattr(overlays, "Sheet", lambda *arguments: sheets.append(arguments))
    app.session.console.execute("overlay.forces on; overlay.forces off")
    app.frame(1 / 60, render=False)
    assert sheets == []


def test_overlays_and_panels_never_change_the_drive_and_survive_any_state(app, yard):
    session = app.session
    script = (
        "throttle 1; wait 0.1; teleport 0 0 0 0 50; gravity 0 0 9; wait 0.2; default gravity;"
        f"vehicle '{yard.path.with_name('cart.toml')}'; wait 0.05; level '{yard.path}';"
        "vehicle sedan; camera bonnet; goto kerb 60; wait 0.4; pause; status"
    )
    everything = [f"overlay.{name}" for name in MARKS]
    everything += [f"show.{name}" for name in ("debug", "tuning", "curves", "plots", "controls")]
    endings = []
    for state in ("off", "on"):
        session.console.execute("; ".join(f"{name} {state}" for name in everything))
        session.console.execute(f"pause off; {script}")
        while session.console.busy:
            app.frame(1 / 30, render=False)
        endings.append(session.console.log[-1].text)
    assert session.console.failures == 0
    assert endings[0] == endings[1]


def test_the_heat_overlay_says_how_to_switch_heat_on_until_it_is(app, base, monkeypatch):
    texts = []
    monkeypatch.setattr(Canvas, "text", lambda _, at, text, *rest, **more: texts.append(text))
    picture(app, base, "overlay.heat on")
    assert {"car.heat.enabled on", "230 kPa"} <= set(texts)
    texts.clear()
    shown = picture(app, base, "car.heat.preheat 50; car.heat.enabled on; new_tyres")
    assert "car.heat.enabled on" not in texts
    assert texts.count("70") == 3 * texts.count("carcass 70") > 0
    assert near(shown, theme.GREEN)[:, :225].sum() > 5000


def test_negative_camber_shows_hottest_on_the_strips_toward_the_cars_middle(session):
    session.console.execute(
        "car.heat.enabled on; car.suspension.camber_deg -5; goto start 60; throttle 1; step 60"
    )
    left, right = ([t for _, t in heat.strips(wheel)] for wheel in session.car.wheels[:2])
    assert left[0] < left[1] < left[2]
    assert right[0] > right[1] > right[2]


@pytest.mark.parametrize("has_file", [False, True])
def test_the_slip_curves_dot_is_at_the_force_that_the_tyre_gives(session, tir_file, has_file):
    session.console.execute(f"car.tyre.file '{tir_file}'" * has_file)
    session.console.execute("car.tyre.pressure_kpa 150; goto start 50; steer 0.15; step 60")
    for wheel, (_, slip) in list(
        zip(session.car.wheels, tyres.curve_slips(session.car), strict=True)
    )[2:]:
        curve = wheel.friction.lateral
        drawn = curve.sample(np.array([abs(slip)]))[0] / curve.capacity
        steady = wheel.tyre_model.forces(wheel.load, 0, wheel.slip_angle).fy
        assert drawn == pytest.approx(abs(steady) / wheel.capacity[1], rel=0.03)
