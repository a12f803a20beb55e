"""Real key presses, in a real window, on an X server of the test's own."""

import os
import signal
import subprocess
import time

import pytest

from tests.game.app.real_window import PATIENCE, playing

UNDER_ESCAPE, ALT_GR, KEY_8 = "49", "108", "17"  # X's codes for places on the keyboard
SMALL = "--size", "320x200"


@pytest.fixture
def game(base, display, yard):
    with playing(display, "--level", yard.path, *SMALL) as game:
        yield game


def set_up(display, *command, text=None):
    subprocess.run(command, input=text, env=os.environ | {"DISPLAY": display}, check=True)


def test_keys_drive_the_car_until_focus_is_lost_and_ctrl_c_is_clean(game):
    game.xdotool("keydown", "w", "keydown", "a")
    game.let_pass(1.5)
    assert game.status("speed_kmh") > 8
    assert game.status("heading_deg") > 5

    root = game.xdotool("search", "--maxdepth", "0", "--name", "")
    game.xdotool("mousemove", "0", "0")  # or the root window would pass the releases on
    game.xdotool("windowfocus", "--sync", root, "keyup", "w", "keyup", "a")
    game.xdotool("windowfocus", "--sync", game.window)
    game.let_pass(0.5)
    coasting = game.status("speed_kmh")
    game.let_pass(0.5)
    assert game.status("speed_kmh") < coasting

    game.process.send_signal(signal.SIGINT)
    assert game.line_starting("skidpad:") == "skidpad: interrupted."
    assert game.process.wait(PATIENCE) == 130


def test_the_menu_works_by_keys_and_by_mouse(game):
    game.press("Escape", "Down", "Down", "Return", "Escape")
    assert game.ask("F7", "show.menu") == "show.menu on", "Escape closes an open list first"
    game.press("Return", "Down", "Return")
    assert game.ask("F6", "vehicle") == "vehicle Truck"

    game.xdotool("windowsize", "--sync", game.window, "400", "400")
    game.click("Vehicle")
    game.click("Coupe##coupe")
    assert game.ask("F6", "vehicle") == "vehicle Coupe"
    game.click("Drive")
    assert game.ask("F7", "show.menu") == "show.menu off"


def test_it_goes_on_through_any_size_a_hidden_window_and_a_long_stall(game):
    game.press("F2", "F3", "F4")
    for size in (("1", "1"), ("600", "3"), ("3", "400"), ("320", "200")):
        game.xdotool("windowsize", "--sync", game.window, *size)
        game.let_pass(0.1)
    game.xdotool("windowunmap", "--sync", game.window, "sleep", "0.5")
    game.xdotool("windowmap", "--sync", game.window, "windowfocus", "--sync", game.window)

    before, started = game.status("time"), time.monotonic()
    game.process.send_signal(signal.SIGSTOP)
    time.sleep(2)
    game.process.send_signal(signal.SIGCONT)
    game.ask("F5", "time")
    simulated = game.status("time") - before
    assert 0 < simulated < time.monotonic() - started - 1.5, "a stall is not made up"

    game.process.terminate()
    assert game.line_starting("skidpad:") == "skidpad: interrupted."
    assert not [line for line in game.output if "error" in line.lower()]


def test_typing_in_the_console_runs_commands_and_never_drives(game, config_folder):
    game.xdotool("key", "grave", "keydown", "w")
    game.let_pass(0.7)
    assert abs(game.status("speed_kmh")) < 0.1
    game.xdotool("keyup", "w", "key", "ctrl+a", "BackSpace")

    game.enter("echo Typed, with CAPITALS")
    assert game.line_starting("Typed") == "Typed, with CAPITALS"
    game.xdotool("key", "Up", "Return")
    assert game.line_starting("Typed") == "Typed, with CAPITALS"
    game.xdotool("type", "grav")
    game.xdotool("key", "Tab", "Return")
    assert game.line_starting("gravity") == "gravity 0 0 -9.81"

    game.enter("show.keys")
    assert game.line_starting("show.keys") == "show.keys on"  # it is a first start

    game.enter("quit")
    assert game.process.wait(PATIENCE) == 0
    assert "CAPITALS" in (config_folder / "history.toml").read_text()


@pytest.mark.parametrize(("layout", "with_alt_gr"), [("de", "["), ("fr", "\\")])
def test_the_console_key_types_nothing_on_other_layouts(base, display, yard, layout, with_alt_gr):
    """It is a dead ^ in German, which would join the next letter or swallow the next key."""
    set_up(display, "setxkbmap", layout)
    with playing(display, "--level", yard.path, *SMALL) as game:
        game.xdotool("key", UNDER_ESCAPE)
        game.xdotool("type", "echo Typed ")
        game.xdotool("keydown", ALT_GR, "key", KEY_8, "keyup", ALT_GR, "key", "Return")
        assert game.line_starting("Typed") == f"Typed {with_alt_gr}"

        game.press(UNDER_ESCAPE)
        game.xdotool("key", UNDER_ESCAPE, "Up", "Return")
        assert game.line_starting("Typed") == f"Typed {with_alt_gr}"


def test_text_is_typed_with_ctrl_and_alt_as_windows_sends_alt_gr_and_a_tilde_with_shift(game):
    game.press("grave")
    game.xdotool("type", "echo Typed ~")
    game.xdotool("keydown", "ctrl+alt", "key", "comma", "keyup", "ctrl+alt")
    game.enter("end")
    assert game.line_starting("Typed") == "Typed ~,end"


def test_copy_and_paste_work_with_other_programs(game, display):
    clipboard = ["xclip", "-selection", "clipboard"]
    game.press("grave")
    game.xdotool("type", "echo Copied out")
    game.press("ctrl+v", "ctrl+a", "ctrl+x", "Return")  # at first, there is nothing to paste
    game.enter("echo Cut")
    game.line_starting("Cut")
    assert subprocess.check_output([*clipboard, "-o"], env=game.environment) == b"echo Copied out"

    set_up(display, *clipboard, text="echo Pasted Nürburgring".encode())
    game.press("ctrl+v")
    game.xdotool("key", "Return")
    assert game.line_starting("Pasted") == "Pasted Nürburgring"


def test_a_paste_counts_though_ctrl_is_let_go_in_the_frame_in_which_v_is_pressed(game, display):
    set_up(display, "xclip", "-selection", "clipboard", text=b"quickly")
    game.press("grave")
    game.xdotool("type", "echo Pasted ")
    game.xdotool("keydown", "ctrl")
    game.let_pass(1)
    game.process.send_signal(signal.SIGSTOP)
    game.xdotool("keydown", "v", "keyup", "ctrl", "keyup", "v", "key", "Return")
    game.process.send_signal(signal.SIGCONT)
    assert game.line_starting("Pasted") == "Pasted quickly"


@pytest.mark.parametrize(("dpi", "size"), [(120, "1600x900"), (192, "1920x1080")])
def test_the_window_grows_with_the_scaling_as_far_as_there_is_room(base, display, yard, dpi, size):
    set_up(display, "xrdb", "-nocpp", text=f"Xft.dpi: {dpi}\n".encode())
    with playing(display, "--level", yard.path) as game:
        assert size in game.xdotool("getwindowgeometry", game.window)
