"""Opens the window, or an offscreen buffer, with an OpenGL 3.3 core context."""

import builtins
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from panda3d.core import (
    ClockObject,
    GraphicsOutput,
    GraphicsPipe,
    GraphicsPipeSelection,
    GraphicsWindow,
    PNMImage,
    StringStream,
    WindowProperties,
    load_prc_file_data,
)

from physics.settings import SettingError, write_atomically

USUAL_SIZE = (1280, 720)
_MOST_OF_THE_SCREEN = 0.9  # leaves room for a title bar and a task bar
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp")

_CONFIG = """
window-title Skidpad
gl-version 3 3
gl-forward-compatible 1
framebuffer-multisample 0
depth-bits 24
default-near 0.1
default-far 10000
textures-power-2 none
model-cache-dir
paste-emit-keystrokes 0
print-pipe-types 0
notify-level-audio fatal
notify-level-openalAudio fatal
notify-level-device fatal
notify-level-x11display fatal
notify-level-glxdisplay fatal
notify-level-egldisplay fatal
default-directnotify-level error
"""

_NO_SCREEN = (
    "No screen to open a window on. Run on a desktop, or add --offscreen to draw without one "
    "(with --frames N and --screenshot FILE)."
)
_NO_OPENGL = (
    "Skidpad needs OpenGL 3.3, and this machine does not offer it. Update the graphics driver, or "
    "install Mesa (Debian and Ubuntu: libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)."
)


class DisplayError(RuntimeError):
    """Nothing can be drawn on this machine. The message gives the cure."""


def open_window(offscreen: bool, size: tuple[int, int], is_exact: bool = True) -> ShowBase:
    """The process's one `ShowBase`. Its camera is left for the caller to place.

    Unless `size` is exact, a window grows with the desktop's scaling, if there is room.
    """
    is_linux = sys.platform.startswith("linux")
    if is_linux and not offscreen and not os.environ.get("DISPLAY"):
        raise DisplayError(_NO_SCREEN)
    if hasattr(builtins, "base"):  # where Panda3D keeps it
        raise DisplayError("A process can open only one window. Run this in a new process.")
    module = "p3headlessgl" if is_linux and offscreen else "pandagl"
    load_prc_file_data("skidpad", _CONFIG)
    # Panda3D's own account of a failure would bury the one message that helps.
    load_prc_file_data("skidpad", "notify-level-display fatal\nnotify-level-glgsg fatal")

    pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
    if pipe is None:
        raise DisplayError(_NO_OPENGL)
    if not pipe.is_valid():
        raise DisplayError(_NO_OPENGL if offscreen else _NO_SCREEN)
    if not (offscreen or is_exact):
        size = _on_screen(size, pipe)
    load_prc_file_data("skidpad", f"win-size {size[0]} {size[1]}")

    # Panda3D chooses its audio library once, as ShowBase starts. A capture needs none.
    load_prc_file_data("skidpad", f"audio-library-name {'null' if offscreen else 'p3openal_audio'}")
    with looking_for_sound():
        base = ShowBase(windowType="none")
    base.windowType = "offscreen" if offscreen else "onscreen"
    base.pipe = pipe
    base.pipeList.append(pipe)
    base.open_default_window(requireWindow=False)
    if base.win is None or _opengl_version(base.win) < (3, 3):
        base.destroy()
        raise DisplayError(_NO_OPENGL)
    load_prc_file_data("skidpad", "notify-level-glgsg error")  # shader errors must show
    base.disable_mouse()
    return base


def looking_for_sound() -> contextlib.AbstractContextManager[None]:
    return _unheard() if sys.platform.startswith("linux") else contextlib.nullcontext()


def display_scale(base: ShowBase) -> float:
    """The desktop's scaling: 2 at 200%. A picture drawn offscreen has none."""
    return base.win.get_pipe().get_display_zoom() if isinstance(base.win, GraphicsWindow) else 1.0


def set_full_screen(base: ShowBase, is_full: bool, windowed_size: tuple[int, int]) -> None:
    """At the desktop's own resolution."""
    if isinstance(base.win, GraphicsWindow):
        pipe = base.win.get_pipe()
        size = (pipe.get_display_width(), pipe.get_display_height()) if is_full else windowed_size
        base.win.request_properties(WindowProperties(fullscreen=is_full, size=size))


def renderer_name(base: ShowBase) -> str:
    return output_of(base).get_gsg().get_driver_renderer()


def is_software_renderer(base: ShowBase) -> bool:
    renderer = renderer_name(base).lower()
    return any(name in renderer for name in ("llvmpipe", "softpipe", "software", "basic render"))


def output_of(base: ShowBase) -> GraphicsOutput:
    if base.win is None:
        raise DisplayError("The window has been closed.")
    return base.win


def size_of(base: ShowBase) -> tuple[int, int]:
    output = output_of(base)
    return max(output.get_x_size(), 1), max(output.get_y_size(), 1)


def frame_count() -> int:
    return ClockObject.get_global_clock().get_frame_count()


def read_pixels(base: ShowBase) -> NDArray[np.uint8]:
    """The last frame as (rows from the top, columns, RGB)."""
    frame = output_of(base).get_screenshot()
    pixels = np.frombuffer(bytes(frame.get_ram_image_as("RGB")), np.uint8)
    return pixels.reshape(frame.get_y_size(), frame.get_x_size(), 3)[::-1]


def check_image_name(path: Path) -> None:
    if path.suffix.lower() not in _IMAGE_SUFFIXES:
        raise SettingError(f"{path}: not an image name. End it in {', '.join(_IMAGE_SUFFIXES)}.")


def save_screenshot(base: ShowBase, path: str | Path) -> None:
    """Saves the last frame. The file is replaced in one step, or left as it was."""
    check_image_name(path := Path(path))
    image = PNMImage()
    if not output_of(base).get_screenshot(image):
        raise DisplayError("The picture could not be read back from the graphics driver.")
    image.remove_alpha()
    encoded = StringStream()
    image.write(encoded, f"frame{path.suffix.lower()}")
    write_atomically(path, encoded.get_data())


def _on_screen(size: tuple[int, int], pipe: GraphicsPipe) -> tuple[int, int]:
    screen = pipe.get_display_width(), pipe.get_display_height()
    fits = (_MOST_OF_THE_SCREEN * room / side for room, side in zip(screen, size, strict=True))
    zoom = pipe.get_display_zoom()
    scale = max(min(zoom, *fits), min(zoom, 1.0))
    return round(scale * size[0]), round(scale * size[1])


@contextlib.contextmanager
def _unheard() -> Iterator[None]:
    """With no sound device, ALSA writes twenty lines straight to the standard error."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


def _opengl_version(output: GraphicsOutput) -> tuple[int, int]:
    driver = output.get_gsg()
    return driver.get_driver_version_major(), driver.get_driver_version_minor()
