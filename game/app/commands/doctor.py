"""`skidpad doctor`: what a bug report needs to say about the machine."""

import argparse
import os
import platform
from collections.abc import Iterator
from contextlib import closing
from importlib import metadata

from panda3d.core import AudioManager, load_prc_file_data

import physics
from game.formats.user_files import config_folder
from game.input.devices import Devices, default_sound_device, sdl2
from game.render.quality import AutoQuality
from game.render.window import (
    DisplayError,
    looking_for_sound,
    open_window,
    output_of,
    renderer_name,
)
from physics.numerics import cache_folders

Row = tuple[str, str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(arguments: argparse.Namespace) -> int:
    """Rows are printed as they come, so that a driver's crash shows where it happened."""
    # Sound comes before the picture, as an offscreen buffer turns it off for good.
    for rows in (_versions, _folders, _sound, _controllers, _picture):
        for name, text in rows():
            print(f"{name:<14}{text}", flush=True)
    return 0


def _versions() -> Iterator[Row]:
    yield "system", f"{platform.platform()}, {platform.machine()}, {os.cpu_count()} cores"
    yield "python", platform.python_version()
    for name in ("skidpad", "panda3d", "numba", "llvmlite", "numpy", "scipy", "imgui-bundle"):
        try:
            yield name, metadata.version(name)
        except metadata.PackageNotFoundError:
            yield name, "not installed"


def _folders() -> Iterator[Row]:
    yield "settings", str(config_folder())
    state = "compiled" if physics.is_compiled() else "the next start compiles"
    yield "cache", f"{cache_folders()[0]} ({state})"


def _sound() -> Iterator[Row]:
    """Panda3D plays to the system's default device, but does not name it. SDL does."""
    load_prc_file_data("doctor", "audio-library-name p3openal_audio\nnotify-level-audio fatal")
    with looking_for_sound():
        plays = AudioManager.create_AudioManager().is_valid()
        name = default_sound_device() if plays else None
    yield "sound", (name or "a device with no name") if plays else "no device"


def _controllers() -> Iterator[Row]:
    problems: list[str] = []
    with closing(Devices(lambda _: None, problems.append)) as devices:
        devices.start()
        if devices.is_started:
            yield "sdl", ".".join(map(str, sdl2.dll.version_tuple))
        devices.poll()
        for name, device in devices.by_name.items():
            motor = ", force feedback" if not device.is_pad and device.has_motor else ""
            yield "controller", f"{name} ({device.kind}, {len(device.axes())} axes{motor})"
        if not devices.by_name:
            yield "controller", "none"
    for problem in problems:
        yield "controller", problem


def _picture() -> Iterator[Row]:
    try:
        base = open_window(offscreen=True, size=(64, 64))
    except DisplayError as error:
        yield "renderer", f"none. {error}"
        return
    driver = output_of(base).get_gsg()
    yield "renderer", f"{renderer_name(base)}, by {driver.get_driver_vendor()}"
    yield "opengl", driver.get_driver_version()
    yield "auto quality", f"starts at {AutoQuality(base).quality.name.lower()}"
    base.destroy()
