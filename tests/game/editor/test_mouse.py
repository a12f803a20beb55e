"""Works the editor with the mouse and the keys, aiming at points of the world."""

import math

import numpy as np
import pytest
from imgui_bundle import imgui
from panda3d.core import LPoint2, LPoint3

from game.editor import handles
from game.editor.handles import Grip
from game.level import load_level
from game.render.window import read_pixels


@pytest.fixture
def grips(monkeypatch):
    """Where each kind of handle was last drawn, in pixels."""
    drawn, draw = {}, handles.draw_handle

    def watched(sheet, handle, is_hovered):
        drawn[handle.grip, handle.number] = tuple(sheet.canvas.scale * each for each in handle.at)
        draw(sheet, handle, is_hovered)

    monkeypatch.setattr(handles, "draw_handle", watched)
    return drawn


@pytest.fixture
def editor(app, hand, path, grips):
    """Open, with small panels, and looking along x at the foot of the first ramp."""
    app.session.sandbox.change_level(load_level(path))
    hand.open("ui.scale 0.5")
    hand.press("f5")
    hand.open("look_at 40 0")
    return app.workbench.editor


@pytest.fixture
def pixel(base):
    """By Panda3D's own lens, which draws the picture."""

    def pixel(x, y, z=0.0):
        seen = LPoint2()
        assert base.camLens.project(
            base.cam.get_relative_point(base.render, LPoint3(x, y, z)), seen
        )
        return 320 * (1 + seen.x), 180 * (1 - seen.y)

    return pixel


def place_of(editor):
    return (*editor.selection.thing.position[:2], math.degrees(editor.selection.thing.heading))


def test_a_piece_from_the_palette_goes_where_the_ground_is_clicked_and_is_drawn(
    app, base, hand, editor, pixel, height_at
):
    def colour():
        app.redraw()
        x, y = map(round, pixel(34, -9, 0.12))
        return read_pixels(base)[y, x].astype(int)

    asphalt = colour()
    hand.click("kerb")
    hand.drag(pixel(30, -9), pixel(30, -9))
    assert place_of(editor) == pytest.approx((30, -9, 0), abs=0.2)
    assert height_at(34, -9) == pytest.approx(0.12)
    hand.press("escape")
    assert abs(colour() - asphalt).max() > 20
    hand.press("z")
    assert abs(colour() - asphalt).max() < 3


def test_a_click_selects_and_one_drag_on_the_grid_is_one_undo(hand, editor, pixel, grips):
    hand.drag(pixel(44, 0, 0.6), pixel(44, 0, 0.6))
    assert editor.selection.key == "ramp[1]"
    hand.press("g")
    hand.drag(grips[Grip.MOVE, 0], pixel(36, 3), pixel(33.2, 6.8))
    assert place_of(editor) == (33, 7, 0)
    hand.press("z")
    assert (place_of(editor), editor.draft.undos) == ((40, 0, 0), [])
    hand.press("y")
    assert place_of(editor) == (33, 7, 0)


def test_the_handles_turn_copy_and_delete(session, hand, editor, pixel, grips):
    hand.open("select ramp[1]")
    hand.drag(grips[Grip.TURN, 0], pixel(46, 6))
    assert place_of(editor) == pytest.approx((40, 0, 45), abs=2)
    hand.drag(grips[Grip.COPY, 0], grips[Grip.COPY, 0])
    assert "ramp[3]" in session.sandbox.level.pieces
    hand.drag(grips[Grip.DELETE, 0], grips[Grip.DELETE, 0])
    assert "ramp[3]" not in session.sandbox.level.pieces


@pytest.mark.parametrize("kind", ["road", "barrier", "circuit"])
def test_points_are_dragged_added_and_deleted(hand, editor, pixel, grips, kind):
    hand.open(f"place {kind} 0 0 0 points=[[0,-40],[90,-40],[90,40],[0,40]]; edit.grid 5")
    hand.open("look_at 45 0 170")
    hand.drag(grips[Grip.POINT, 2], pixel(70, -55))
    hand.drag(grips[Grip.NEW_POINT, 4], pixel(40, 60))
    assert editor.selection.points.tolist() == [[0, -40], [70, -55], [90, 40], [40, 60], [0, 40]]
    hand.press("delete")  # the cursor is still on the new point
    assert editor.selection.points.tolist() == [[0, -40], [70, -55], [90, 40], [0, 40]]


def test_the_panel_s_slider_changes_the_piece_and_the_save_button_keeps_it(hand, editor, path):
    hand.open("select ramp[1]")
    hand.click("##value", across=0.75)  # the first slider
    hand.click("Save")
    heading = math.degrees(load_level(path).pieces["ramp[1]"].piece.heading)
    assert 0 < heading == pytest.approx(math.degrees(editor.selection.thing.heading))


def test_the_mouse_pans_orbits_and_zooms_while_time_stands_still(app, hand, editor, pixel):
    start, end = pixel(30, 8), pixel(38, -6)
    hand.drag(start, end)
    assert pixel(30, 8) == pytest.approx(end, abs=2)
    eye = app.view.shot.eye
    imgui.get_io().add_mouse_wheel_event(0, 2)
    hand.frames()
    assert pixel(30, 8) == pytest.approx(end, abs=2)
    assert app.view.shot.eye[2] < 0.8 * eye[2]
    hand.drag((400, 200), (100, 200), button=1)
    ahead = app.view.shot.target - app.view.shot.eye
    assert math.degrees(math.atan2(ahead[1], ahead[0])) == pytest.approx(90, abs=1)
    assert app.session.clock.paused


def test_space_drives_from_the_cursor(app, hand, editor, pixel):
    imgui.get_io().add_mouse_pos_event(*pixel(30, 8))
    hand.frames()
    hand.press("space")
    assert app.session.car.position[:2] == pytest.approx(np.array([30, 8]), abs=0.3)
    assert (editor.is_open, app.session.clock.paused) == (False, False)
    assert math.dist(app.view.shot.eye, app.session.car.position) < 10


def test_a_reload_shows_what_the_audit_finds(app, editor, path):
    path.write_text(path.read_text() + "[[log]]\nposition = [9, 9, -1]\n")
    app.frame(0.6, render=False)
    assert "log[1] is up to" in app.session.console.log[-1].text
    assert [each.kind for each in app.workbench.findings.latest] == ["buried"]


def test_the_menu_opens_the_editor(app, hand):
    hand.open("ui.scale 0.5; back")
    hand.click("Edit the level")
    hand.frames()
    assert (app.workbench.editor.is_open, app.session.clock.paused) == (True, True)


def test_one_swipe_of_a_trackpad_zooms_only_a_little(app, hand, editor, pixel):
    hand.drag(pixel(30, 8), pixel(31, 8))
    height = app.view.shot.eye[2]
    imgui.get_io().add_mouse_wheel_event(0, 60)
    hand.frames()
    assert 0.4 * height < app.view.shot.eye[2] < 0.8 * height


def test_text_typed_in_the_panel_is_kept_when_the_mouse_leaves_it(hand, editor, monkeypatch):
    monkeypatch.setattr(imgui, "input_text", hand.watching(imgui.input_text, "text"))
    hand.open("place sign 30 0")
    hand.click("text")
    hand.type(" & more")
    hand.click("Save")
    assert load_level(editor.draft.level.path).pieces["sign[1]"].piece.text == "SIGN & more"
