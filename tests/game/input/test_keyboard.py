import math
import sys

import numpy as np
import pytest

from game.input.bindings import DEFAULTS, Bindings
from game.ui.events import binding_name


@pytest.fixture
def keys(session):
    return Bindings(session.console)


def play(session, seconds):
    for _ in range(round(seconds * 60)):
        session.clock.advance(1 / 60)


def sideslip(car):
    forward, sideways, _ = car.rotation.T @ car.velocity
    return math.atan2(sideways, forward)


def test_every_default_binding_names_real_keys_and_commands(app):
    app.bindings.table.clear()
    for key, commands in DEFAULTS.items():
        app.bindings.bind(key, commands)
    assert app.bindings.table == DEFAULTS


def test_an_action_on_two_keys_lasts_until_both_are_up(session, keys):
    keys.press("w")
    keys.press("up")
    keys.release("w")
    assert session.driver.held == {"throttle"}
    keys.release("up")
    assert session.driver.held == set()


def test_a_repeating_key_runs_its_command_once(session, keys):
    keys.press("p")
    keys.press("p")
    assert session.clock.paused


def test_rebinding_a_held_key_does_not_leave_its_action_stuck(session, keys):
    keys.press("w")
    session.console.execute("bind w +brake")
    keys.release("w")
    assert session.driver.held == set()


def test_a_misspelt_key_or_command_is_refused_when_it_is_bound(session, keys):
    session.console.execute("bind spce reset")
    session.console.execute("bind k rset")
    assert [line.text.split()[-1] for line in session.console.log] == ["'space'?", "'reset'?"]
    assert keys.table == DEFAULTS


def test_the_next_press_is_captured_for_a_binding(session, keys):
    keys.capturing = "pause"
    keys.press("k")
    assert keys.table["k"] == "pause"
    assert not session.clock.paused


def test_steering_builds_smoothly_to_full_lock_at_rest_and_returns(session, keys):
    keys.press("a")
    steers = []
    for _ in range(40):
        play(session, 1 / 60)
        steers.append(session.car.controls.steer)
    assert np.diff([0, *steers]).max() < 0.08
    assert steers[-1] == pytest.approx(1)
    keys.release("a")
    play(session, 0.3)
    assert session.car.controls.steer == 0


@pytest.mark.parametrize("speed_kmh", [60, 110, 160])
def test_a_held_key_corners_near_the_limit_without_spinning(session, keys, speed_kmh):
    session.console.execute(f"teleport -300 200 0 0 {speed_kmh}")
    car = session.car
    keys.press("a")
    play(session, 2)
    assert car.controls.steer < 0.5
    assert car.speed * car.angular_velocity[2] > 0.65 * 9.81
    for key, other in ("da", "ad", "da"):
        keys.release(other)
        keys.press(key)
        for _ in range(12):
            play(session, 0.1)
            assert abs(sideslip(car)) < math.radians(15)


@pytest.mark.parametrize(
    ("countersteer", "is_caught"),
    [("default steering.countersteer", True), ("steering.countersteer 0", False)],
)
def test_steering_about_the_direction_of_travel_catches_a_slide(
    session, keys, countersteer, is_caught
):
    session.console.execute(f"{countersteer}; car.assists.esc off; teleport -300 200 0 0 100")
    car = session.car
    keys.press("a")
    play(session, 0.6)
    keys.press("space")
    for _ in range(120):
        play(session, 1 / 60)
        if sideslip(car) < -math.radians(15):
            break
    keys.release_keyboard()
    worst = 0.0
    for _ in range(30):
        play(session, 0.1)
        worst = max(worst, abs(sideslip(car)))
    assert (worst < math.radians(40)) == is_caught


def test_the_brake_stops_then_reverses_and_the_throttle_brings_it_back(session, keys):
    session.console.execute("goto start 30")
    keys.press("s")
    play(session, 0.5)
    assert session.car.controls.selector == "D"
    play(session, 3)
    assert session.car.speed < -2
    keys.release("s")
    keys.press("w")
    play(session, 0.1)
    assert (session.car.controls.throttle, session.car.controls.brake) == (0, 1)
    play(session, 3)
    assert session.car.speed > 2


def test_a_script_gets_exactly_what_it_asks_for_and_its_brake_never_reverses(session):
    session.console.execute("goto start 60; steer 0.4; brake 1")
    play(session, 0.5)
    assert session.car.controls.steer == 0.4
    play(session, 4)
    assert abs(session.car.speed) < 0.05


@pytest.mark.parametrize(("system", "name"), [("darwin", "backquote"), ("win32", "<")])
def test_the_key_under_escape_on_a_european_mac_is_the_console_key(monkeypatch, system, name):
    monkeypatch.setattr(sys, "platform", system)
    assert binding_name("<") == name


def test_the_brake_does_not_reverse_in_a_sideways_slide(session, keys):
    session.console.execute("goto ice 0")
    session.car.velocity = 3 * session.car.rotation[:, 1]
    keys.press("s")
    play(session, 0.6)
    assert (session.car.controls.selector, session.car.controls.brake) == ("D", 1)
