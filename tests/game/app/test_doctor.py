import os
import platform
import subprocess
import sys
from importlib import metadata

import pytest

from game.render.window import renderer_name

WITH_A_PAD = """
from game import cli
from game.input.devices import sdl2
sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_JOYSTICK)
sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
def name_the_speakers(name, *_):
    name._obj.value = b"Speakers"
sdl2.SDL_GetDefaultAudioInfo = name_the_speakers
sdl2.SDL_JoystickIsHaptic = lambda _: 1  # as a pad that can only rumble is, on Linux
raise SystemExit(cli.main(["doctor"]))
"""


def doctor(**variables):
    command = [sys.executable, "-c", WITH_A_PAD]
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    return [(line[:14].strip(), line[14:]) for line in output.splitlines()]


def test_it_names_the_versions_renderer_controllers_sound_device_and_folders(
    base, tmp_path, config_folder
):
    rows = doctor(ALSOFT_DRIVERS="null", SDL_AUDIODRIVER="dummy", NUMBA_CACHE_DIR=str(tmp_path))
    report = dict(rows)
    assert report["python"] == platform.python_version()
    assert report["numba"] == metadata.version("numba")
    assert report["renderer"].startswith(renderer_name(base))
    assert ("controller", "Virtual Controller (gamepad, 6 axes)") in rows
    assert not [text for _, text in rows if text.startswith("Virtual Controller refused")]
    assert report["sound"] == "Speakers"
    assert report["settings"] == str(config_folder)
    assert report["cache"] == f"{tmp_path / 'skidpad'} (the next start compiles)"


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the EGL drivers")
def test_it_still_reports_on_a_machine_that_cannot_draw_or_play(tmp_path):
    report = dict(doctor(__EGL_VENDOR_LIBRARY_DIRS=str(tmp_path), ALSOFT_DRIVERS="none"))
    assert "OpenGL 3.3" in report["renderer"]
    assert report["sound"] == "no device"
