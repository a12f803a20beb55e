import os
import subprocess
import sys

import pytest
from panda3d.core import Filename, PNMImage, TextNode

from game.render.window import read_pixels, save_screenshot
from physics.settings import SettingError

OPEN = """
import sys
from game.render.window import DisplayError, open_window
try:
    open_window(offscreen={offscreen}, size=(64, 64))
except DisplayError as error:
    sys.exit(str(error))
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses X11 and Mesa settings")


def failure_to_open(offscreen, **environment):
    command = [sys.executable, "-c", OPEN.format(offscreen=offscreen)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 1
    return result.stdout + result.stderr


@on_linux
def test_no_screen_gives_one_line_that_points_to_offscreen():
    (message,) = failure_to_open(False, DISPLAY="").splitlines()
    assert "--offscreen" in message


@on_linux
def test_an_old_opengl_gives_a_message_that_names_the_version(base):
    message = failure_to_open(True, MESA_GL_VERSION_OVERRIDE="2.1", LIBGL_ALWAYS_SOFTWARE="1")
    assert "OpenGL 3.3" in message
    assert "Traceback" not in message


def test_text_draws_in_its_colour(base):
    text = TextNode("text")
    text.set_text("Skidpad")
    text.set_text_color((1, 0, 0, 1))
    label = base.aspect2d.attach_new_node(text)
    label.set_scale(0.4)
    base.graphics_engine.render_frame()
    pixels = read_pixels(base)
    label.remove_node()
    red = (pixels[..., 0] > 200) & (pixels[..., 1] < 50)
    assert 0.002 < red.mean() < 0.03


def test_screenshot_has_the_size_of_the_window(base, tmp_path):
    base.graphics_engine.render_frame()
    save_screenshot(base, tmp_path / "frame.png")
    image = PNMImage(Filename.from_os_specific(str(tmp_path / "frame.png")))
    assert (image.get_x_size(), image.get_y_size()) == (640, 360)
    assert [path.name for path in tmp_path.iterdir()] == ["frame.png"]


@pytest.mark.parametrize(("name", "cure"), [("frame.txt", ".png"), ("no/frame.png", "written")])
def test_a_bad_screenshot_path_is_explained(base, tmp_path, name, cure):
    base.graphics_engine.render_frame()
    with pytest.raises(SettingError, match=cure):
        save_screenshot(base, tmp_path / name)
