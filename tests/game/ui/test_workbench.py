"""The docked panels, the map, the pad's way round them, and what the next start remembers."""

import itertools
import math
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from imgui_bundle import imgui

import physics
from game.app.app import App
from game.app.last_time import LastTime
from game.app.launch import _load
from game.level import load_level
from game.render.window import read_pixels
from game.session import Session
from game.ui import backend, interface, level_map, widgets
from game.ui.docking import scene_room
from game.ui.layouts import PANELS
from physics import Telemetry
from tests.game.hand import Hand

RING = Path(__file__).parents[1] / "ring.toml"


def box_of(title):
    window = imgui.internal.find_window_by_name(title)
    assert not window.hidden, title
    return window.pos.x, window.pos.y, window.size.x, window.size.y


def get(session, name):
    return session.console.registry.variable(name).get()


@pytest.mark.parametrize("size", [(960, 540), (1280, 720), (3840, 2160)])
def test_no_panel_covers_another_or_the_scene(hand, monkeypatch, size):
    for module in (backend, interface):
        monkeypatch.setattr(module, "size_of", lambda _: size)
    hand.open("; ".join(["overlay.suspension on; qa", *(f"show.{name} on" for name in PANELS)]))
    hand.frames(3)
    boxes = [*map(box_of, ["Cards", "QA", *PANELS.values()]), scene_room()]
    for (x, y, width, height), (u, v, across, down) in itertools.combinations(boxes, 2):
        assert x + width <= u or u + across <= x or y + height <= v or v + down <= y
    assert scene_room().width > 0.4 * size[0]


@pytest.mark.parametrize("other", ["Compare", "Friction curves", "Controls", "QA"])
def test_a_panel_that_joins_the_tuning_panel_leaves_it_half_the_height(hand, other):
    opener = {title: f"show.{name} on" for name, title in PANELS.items()}.get(other, "qa")
    hand.open(f"layout tune; {opener}")
    assert box_of("Tuning")[3] > 0.5 * 360
    assert box_of(other)[3] > 0.35 * 360


def test_the_whole_menu_is_in_sight_in_a_small_window(hand):
    hand.open("back")
    assert imgui.internal.find_window_by_name("Menu").scroll_max.y == 0


def test_tuning_typed_in_the_open_console_is_kept_and_undone_line_by_line(
    base, yard, config_folder, monkeypatch
):
    with started(base, yard, config_folder) as app:
        hand = Hand(app, monkeypatch)
        for line in ("show.console on", "car.cargo.mass 111", "car.cargo.mass 222", "undo_setup"):
            hand.open(line)
        assert get(app.session, "car.cargo.mass") == 111
        app.frame(0.4, render=False)
        (kept,) = (config_folder / "setups").iterdir()
        assert "111" in kept.read_text()


def test_the_panel_greys_what_a_linkage_decides_and_drags_the_points_that_it_has(
    hand, session, monkeypatch
):
    boxes, greyed, edit = {}, set(), widgets.edit

    def watched(variable):
        words = edit(variable)
        boxes[variable.name] = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        if imgui.get_style().alpha < 1:
            greyed.add(variable.name)
        return words

    monkeypatch.setattr(widgets, "edit", watched)
    monkeypatch.setattr(imgui, "collapsing_header", lambda title, _: title in sections)
    sections = "Suspension", "Linkage"
    hand.open("vehicle roadster; ui.scale 0.5; show.tuning on")
    assert "car.axle.rear.suspension.anti_dive" in greyed
    assert "car.axle.rear.suspension.anti_roll" not in greyed
    assert "car.axle.rear.linkage.strut_top" not in boxes

    sections = ("Linkage",)
    hand.frames()
    name = "car.axle.front.linkage.upper_front"
    (low, high), before = boxes[name], get(session, name)
    x, y = high.x - 10, (low.y + high.y) / 2
    hand.drag((x, y), (x - 5, y), (x - 10, y))
    assert get(session, name)[:2] == before[:2]
    assert 0.003 < before[2] - get(session, name)[2] < 0.02


def test_the_car_is_drawn_whole_in_the_room_that_the_panels_leave(app, base):
    app.session.console.execute("layout tune; show.hud off; camera orbit; camera.orbit_yaw_deg 90")
    app.redraw()
    red, green, blue = read_pixels(base).astype(int).transpose(2, 0, 1)
    columns = ((red > 2.5 * green + 30) & (red > 2 * blue)).any(axis=0).nonzero()[0]
    room = scene_room()
    assert room.width < 320
    assert room.x + 5 < columns.min() < columns.max() < room.x + room.width - 5
    assert (columns.min() + columns.max()) / 2 == pytest.approx(room.x + room.width / 2, abs=12)


@contextmanager
def started(base, yard, folder):
    session = Session(yard, physics.load_vehicle("sedan"))
    with closing(App(base, session, folder, False, LastTime(folder, pytest.fail))) as app:
        yield app


def test_a_dragged_layout_and_the_last_choices_come_back_at_any_size(
    base, yard, config_folder, monkeypatch
):
    with started(base, yard, config_folder) as app:
        hand = Hand(app, monkeypatch)
        hand.open("show.minimap off; show.tuning on; vehicle hatch; camera bonnet")
        edge = box_of("Tuning")[0]
        hand.drag((edge - 1, 200), (edge - 30, 200), (199, 200))
        hand.frames(6)
        assert box_of("Tuning")[0] == pytest.approx(200, abs=3)
        hand.open("qa")
        hand.open("camera orbit")  # a test's vehicle and camera are not the user's
    for module in (backend, interface):
        monkeypatch.setattr(module, "size_of", lambda _: (1280, 720))
    with started(base, yard, config_folder) as app:
        Hand(app, monkeypatch).frames(4)
        assert box_of("Tuning")[0] == pytest.approx(400, abs=8)
        last_time = LastTime(config_folder, pytest.fail)
        assert _load("vehicle", None, last_time, physics.load_vehicle).name == "Hatch"
        assert _load("level", None, last_time, load_level).name == "yard"
        assert app.view.cameras.name != "orbit"


def test_a_last_vehicle_that_is_gone_gives_way_to_the_usual_one(config_folder):
    config_folder.mkdir()
    (config_folder / "last_time.toml").write_text('vehicle = "gone.toml"')
    with pytest.warns(UserWarning, match="gone.toml"):
        spec = _load("vehicle", None, LastTime(config_folder, pytest.fail), physics.load_vehicle)
    assert spec.name == "Sedan"


def test_a_capture_keeps_nothing(base, bare_session, config_folder):
    with closing(App(base, bare_session, config_folder, is_live=False)) as app:
        bare_session.console.execute("car.body.mass 1700; ui.scale 2; keep ui.scale; layout tune")
        for _ in range(3):
            app.frame(0.25, render=False)
    assert not config_folder.exists()


def test_the_guided_test_gives_the_tuned_car_back(hand, session):
    hand.open("vehicle hatch; car.body.mass 1234; qa")
    assert session.car.spec.name == "Sedan"
    session.console.execute("qa.stop")
    assert (session.car.spec.name, get(session, "car.body.mass")) == ("Hatch", 1234)


def test_a_pad_alone_tunes_one_axle_and_goes_back_to_driving(hand, session, monkeypatch):
    focused, edit = [], widgets.edit

    def watched(variable):
        words = edit(variable)
        focused.extend([variable.name] * imgui.is_item_focused())
        return words

    def press(*buttons):
        for button in buttons:
            focused.clear()
            hand.press(button)
            hand.frames(3)

    monkeypatch.setattr(widgets, "edit", watched)
    press("pad_b", *["pad_down"] * 8, "pad_a")
    assert get(session, "show.tuning")
    for _ in range(12):
        if not any(name.endswith("anti_roll") for name in focused):
            press("pad_down")
    if "front" in focused[-1]:
        press("pad_right")
    press("pad_a", "pad_right", "pad_right", "pad_a")
    bars = [wheel.settings.suspension.anti_roll for wheel in session.car.wheels]
    assert bars[0] == 18000
    assert 4000 < bars[2] < 8000
    press("pad_b")
    hand.app.bindings.press("pad_a")
    hand.frames()
    assert (session.car.controls.handbrake, get(session, "show.tuning")) == (1, True)


def test_a_pad_alone_chooses_a_station_on_the_map(hand, session):
    for button in (
        "pad_b",
        *["pad_down"] * 5,
        "pad_right",
        "pad_a",
        "pad_down",
        "pad_down",
        "pad_a",
    ):
        hand.press(button)
        hand.frames(3)
    assert (session.sandbox.station, session.clock.paused) == ("kerb", False)


def test_a_station_is_found_by_a_search_and_by_a_click_on_the_map(hand, session, monkeypatch):
    spots, draw = {}, level_map._draw_stations

    def watched(canvas, stations, places):
        spots.update({name: canvas._pixels(place) for name, place in places.items()})
        return draw(canvas, stations, places)

    monkeypatch.setattr(level_map, "_draw_stations", watched)
    hand.open(f"level '{RING}'; show.map on")
    assert spots["north"][0] > spots["south"][0]
    assert spots["north"][1] < spots["south"][1]
    tag = spots["north"][0] + 30, spots["north"][1]
    hand.drag(tag, tag)
    assert math.dist(session.car.position[:2], (50, 55)) < 1
    assert hand.app.interface.readouts.rows()[1][0] == "FAR CORNER"

    hand.open("show.map on")
    hand.drag(spots["south"], spots["south"])
    assert session.sandbox.station == "south"

    hand.open("goto start; show.map on")
    hand.click("##search")
    hand.type("admire")
    assert "Far corner##north" not in hand.boxes
    hand.enter()
    assert (session.sandbox.station, get(session, "show.map")) == ("south", False)


def test_a_car_that_passes_a_station_s_start_is_not_at_that_station(app, session):
    session.console.execute("pause; goto kerb; teleport -60 3 0 180")
    assert len(app.interface.readouts.rows()) == 1
    session.console.execute("teleport -60 0 0 90")
    assert len(app.interface.readouts.rows()) == 1
    session.console.execute("teleport -60 1 0 170")
    assert app.interface.readouts.rows()[1][0] == "WALL"


def test_the_replay_key_opens_at_the_last_30_s_from_the_trackside_and_ends_it(hand, session):
    session.console.execute("tick_rate 10; camera bonnet; step 450")
    hand.press("f6")
    assert session.world.time == pytest.approx(15, abs=0.3)
    assert hand.app.view.cameras.name == "trackside"
    hand.press("f6")
    assert (session.world.time, hand.app.view.cameras.name) == (pytest.approx(45), "bonnet")


def test_find_lists_a_wheel_s_setting_once_and_completions_keep_names_whole(app, session):
    console = session.console
    console.execute("find tire radius")
    names = [line.text.split()[0] for line in console.log]
    assert "car.tyre.radius" in names
    assert not [name for name in names if name.startswith("car.axle")]
    console.execute("clear; find rear.left tire radius")
    assert "car.axle.rear.left.tyre.radius" in [line.text.split()[0] for line in console.log]

    console.execute("clear")
    app.interface._console_window.complete("car.")
    assert max(len(line.text) for line in console.log) <= 80
    assert "car.tyre." in " ".join(line.text for line in console.log).split()


def test_a_recording_that_fails_is_not_called_saved(hand, session, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    hand.open("record run")
    monkeypatch.setattr(Telemetry, "sample", full_disk)
    hand.frames()
    assert [line.text for line in session.console.log] == [
        "run.csv: cannot be written: No space left on device."
    ]
