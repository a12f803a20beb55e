"""The messages that Windows sends for German and French keyboards, sent to a real window."""

import ctypes
import json
import subprocess
import sys
from contextlib import closing

import pytest

import physics
from game.app.app import App
from game.formats.user_files import config_folder
from game.level import load_level
from game.render.window import open_window
from game.session import Session

WM_KEYDOWN, WM_KEYUP, WM_CHAR = 0x100, 0x101, 0x102
# Virtual key and scan code.
CTRL, RIGHT_ALT, ENTER = (0x11, 0x1D), (0x12, 0x138), (0x0D, 0x1C)
UNDER_ESCAPE, KEY_8, KEY_E, KEY_V = (0xDC, 0x29), (0x38, 0x09), (0x45, 0x12), (0x56, 0x2F)
ALT_GR = CTRL, RIGHT_ALT


class Keyboard:
    def __init__(self, base, app):
        self._window = ctypes.c_void_p(base.win.get_window_handle().get_int_handle())
        self._app = app

    def press(self, *keys, gives=""):
        for virtual, scan in keys:
            self._send(WM_KEYDOWN, virtual, scan << 16 | 1)
        for character in gives:
            self._send(WM_CHAR, ord(character), 1)
        for virtual, scan in reversed(keys):
            self._send(WM_KEYUP, virtual, 3 << 30 | scan << 16 | 1)
        for _ in range(10):
            self._app.frame(1 / 60, render=False)

    def _send(self, message, *words):
        ctypes.windll.user32.SendMessageW(self._window, message, *map(ctypes.c_size_t, words))


def type_in_the_console(level):
    import copykitten

    base, session = open_window(False, (320, 200)), Session(level, physics.load_vehicle("sedan"))
    with closing(App(base, session, config_folder(), is_live=False)) as app:
        press = Keyboard(base, app).press
        press()
        press(UNDER_ESCAPE)  # German: a dead ^, which joins the next letter
        press(KEY_E, gives="ê")
        press(gives="cho German ")
        press(*ALT_GR, KEY_8, gives="[")
        press(ENTER, gives="\r")
        for _ in ("shut", "open"):
            press(UNDER_ESCAPE, gives="²")
        press(gives="echo French ")
        press(*ALT_GR, KEY_8, gives="\\")
        press(ENTER, gives="\r")
        copykitten.copy("echo Pasted Nürburgring")
        press(CTRL, KEY_V, gives="\x16")
        press(ENTER, gives="\r")
    return [line.text for line in session.console.log if not line.text.startswith(">")]


@pytest.mark.skipif(sys.platform != "win32", reason="it sends Windows' messages")
def test_the_console_key_types_nothing_and_alt_gr_and_pasting_work(base, yard):
    output = subprocess.check_output([sys.executable, __file__, yard.path])
    assert json.loads(output.splitlines()[-1]) == ["German [", "French \\", "Pasted Nürburgring"]


if __name__ == "__main__":
    print(json.dumps(type_in_the_console(load_level(sys.argv[1]))))
