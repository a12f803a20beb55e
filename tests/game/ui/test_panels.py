"""Works the panels with the mouse, as a user does."""

import numpy as np
import pytest
from imgui_bundle import imgui, implot

from game.render.window import read_pixels
from game.ui.channels import CHANNELS, wheel_name
from game.ui.menu import drivable_names
from game.ui.plot_recorder import Recorder
from tests.support import add_plane


def test_a_slider_tunes_the_car_and_reset_undoes_it(hand, session):
    def frequencies():
        return [wheel.settings.suspension.frequency for wheel in session.car.wheels]

    original = frequencies()
    hand.open("show.tuning on")
    assert "reset" not in hand.boxes
    hand.click("##value", across=0.6)
    assert min(frequencies()[:2]) > 2
    assert frequencies()[2:] == original[2:]
    hand.click("reset")
    assert frequencies() == original


def test_the_save_button_asks_before_it_replaces_a_file(hand, tmp_path):
    path = tmp_path / "my_car.toml"
    path.write_text("precious")
    hand.open("show.tuning on")
    hand.click("Save")
    hand.click("Keep it")
    assert path.read_text() == "precious"
    hand.click("Save")
    hand.click("Replace it")
    assert 'extends = "sedan"' in path.read_text()


def test_dragging_a_peak_moves_the_tyres_curve_there(hand, session, monkeypatch):
    pixels, drag_point = {}, implot.drag_point

    def watched(number, x, y, *rest):
        pixels[number] = [tuple(implot.plot_to_pixels(*each)) for each in ((x, y), (0.4, 0.6))]
        return drag_point(number, x, y, *rest)

    monkeypatch.setattr(implot, "drag_point", watched)
    hand.open("car.tyre.lateral_curve 5 1.8 0.8 0.75; show.curves on")
    hand.drag(*pixels[1])
    lateral = session.car.wheels[3].friction.lateral
    assert (lateral.peak_slip, lateral.capacity) == pytest.approx((0.4, 0.6), abs=0.03)
    hand.click("Copy longitudinal to lateral")
    assert session.car.wheels[3].friction.lateral.capacity == pytest.approx(1.15, abs=0.001)


def test_a_row_of_the_debug_panel_is_its_variable(hand, session):
    hand.open("show.debug on")
    hand.click("Friction circles")
    assert session.console.registry.variable("overlay.friction_circles").get() is True


def test_the_controls_panel_binds_the_next_key(hand, app):
    hand.open("show.controls on")
    hand.click("+")
    app.bindings.press("i")
    assert app.bindings.table["i"] == "+throttle"


@pytest.mark.parametrize(
    ("panel", "tab", "first_slider"),
    [
        ("tuning", "Ground", "material.asphalt.grip"),
        ("tuning", "World", "tick_rate"),
        ("controls", "Keys and gamepad", "steering.press_time"),
        ("controls", "Wheel and pedals", "feedback.gain"),
    ],
)
def test_the_other_tabs_edit_their_variables(hand, session, panel, tab, first_slider):
    hand.open(f"show.{panel} on")
    hand.click(tab)
    hand.click("##value", across=0.7)
    assert session.console.registry.variable(first_slider).is_changed


def test_the_menu_stops_time_until_it_is_closed(hand, session):
    hand.open("back")
    assert session.world.tick_count == 0
    hand.click("Drive")
    assert session.world.tick_count > 0


def test_a_pad_alone_chooses_a_vehicle_and_changes_a_setting(app, session):
    def press(*buttons):
        for button in buttons:
            app.bindings.press(button)
            app.bindings.release(button)
            for _ in range(4):
                app.frame(1 / 60, render=False)

    press("pad_b", "pad_down", "pad_down", "pad_a", "pad_down", "pad_a")
    assert session.car.spec.name == "Truck"  # the one after the sedan
    press("pad_a", "pad_b")
    assert session.clock.paused, "B closes an open list, not the menu"
    press("pad_right", "pad_down", "pad_a")
    press("pad_down", "pad_a")
    assert session.console.registry.variable("ui.speed_unit").get() == "mph"
    press("pad_b")
    app.bindings.press("pad_a")
    app.frame(1 / 60, render=False)
    assert session.car.controls.handbrake == 1


def test_a_panel_finds_its_place_again_after_a_tiny_window(hand, monkeypatch):
    hand.open("show.tuning on")
    place, new_frame = hand.boxes["Save"][0], imgui.new_frame

    def tiny_frame():
        imgui.get_io().display_size = imgui.ImVec2(20, 20)
        new_frame()

    with monkeypatch.context() as shrunk:
        shrunk.setattr(imgui, "new_frame", tiny_frame)
        hand.frames()
    hand.frames(3)
    assert tuple(hand.boxes["Save"][0]) == tuple(place)


def test_dragging_the_scene_orbits_the_camera(hand, app):
    hand.open("")
    hand.drag((400, 100), (100, 100))
    car = app.session.car
    ahead, left, _ = (app.view.shot.eye - car.position) @ car.rotation
    assert left < -5
    assert abs(ahead) < 1


def test_the_dial_and_the_key_help_are_drawn(app, base):
    def picture(commands):
        app.session.console.execute(commands)
        app.redraw()
        return read_pixels(base)

    bare = picture("show.hud off")
    assert (picture("show.hud on") != bare).any(axis=-1)[200:, 480:].mean() > 0.5
    assert (picture("show.keys on") != bare).any(axis=-1)[20:300, 20:240].mean() > 0.9


def test_every_substep_of_every_channel_is_recorded_and_only_while_on(session):
    recorder = Recorder(session.sandbox, session.clock, list(CHANNELS))
    session.console.execute("gravity 0 0 -10; wheel_rate 240; car.aero.drag_area 0")
    session.car.position = (0, 0, 100)
    recorder.switch(True)
    session.console.execute("step 6")
    recorder.switch(False)
    session.console.execute("step 6")
    times, channels = recorder.recent(10)
    assert times == pytest.approx(np.arange(1, 25) / 240)
    assert channels["load"].shape == (4, 24)
    assert np.all(np.diff(channels["height"][0][8:]) < 0)
    assert channels["height"][0] == pytest.approx(100 - 5 * times**2, abs=0.012)


def test_panels_overlays_and_rewind_bear_a_wheel_that_comes_and_goes(hand, session):
    overlays = [f"{each.name} on" for each in session.console.registry.variables("overlay.")]
    hand.open("; ".join([*overlays, "show.plots on; show.tuning on; show.curves on"]))
    wheel = session.world.add_wheel(session.car, (0, 0, -0.22))
    hand.frames(4)
    assert wheel_name(wheel) == "wheel 3"  # between the axles
    hand.open("replay")
    hand.open("end_replay; pause off")
    session.world.remove(wheel)
    hand.frames(4)
    hand.open("rewind 0.1")
    assert (len(session.car.wheels), session.console.failures) == (5, 0)


def test_the_menu_offers_no_trailer_to_drive():
    assert {"sedan", "hatch", "carrier"} <= set(drivable_names())
    assert not {"trailer", "semitrailer"} & set(drivable_names())


def test_the_tuning_panels_rows_stay_put_as_the_ground_changes(hand, session):
    hand.open("show.tuning on")
    on_asphalt = hand.boxes["##value"][0].y
    add_plane(session.world, "gravel", x=(-20, 20), y=(-20, 20), z=0.02)
    hand.open("reset; step 10")
    assert session.car.wheels[0].material.name == "gravel"
    assert hand.boxes["##value"][0].y == on_asphalt


def test_the_curve_editor_shows_a_tir_file_without_editing_it(hand, session, tir_file):
    hand.open(f"car.tyre.file '{tir_file}'; show.curves on")
    assert "B##lateral" not in hand.boxes
    hand.click("Use the preset instead")
    assert session.car.wheels[0].radius == 0.33
    assert "B##lateral" in hand.boxes
