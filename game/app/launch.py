"""Starts the game: checks what was asked for, opens the window, compiles, and runs the frames."""

import gc
import time
import warnings
import weakref
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import physics
from game.app.app import App, check_screenshot_path
from game.app.first_start import load_kernels
from game.app.last_time import LastTime
from game.console import Console
from game.formats import user_files
from game.level import load_level
from game.render.window import USUAL_SIZE, open_window
from game.session import Clock, Sandbox, Session
from game.ui.view import check_look
from physics.settings import SettingError

FIXED_FRAME = 1 / 60  # s
# With no display to wait for, frames would take a whole core.
_SHORTEST_FRAME, _MINIMISED_FRAME = 1 / 400, 1 / 5  # s
_USUAL = {"level": "proving_ground", "vehicle": "sedan"}

Loaded = TypeVar("Loaded")


@dataclass(frozen=True)
class Options:
    level: str | None = None  # none: the last one
    vehicle: str | None = None
    commands: Sequence[str] = ()
    offscreen: bool = False
    frames: int | None = None
    screenshot: Path | None = None
    size: tuple[int, int] | None = None


def launch(options: Options, prepare: Callable[[Console, Sandbox], None] | None = None) -> int:
    """`prepare` is called once, before the commands and the first frame."""
    is_capture = options.offscreen or options.frames is not None or options.screenshot is not None
    folder = user_files.config_folder()
    with warnings.catch_warnings(record=True) as about_the_files:
        last_time = None if is_capture or prepare else LastTime(folder, warnings.warn)
        spec = _load("vehicle", options.vehicle, last_time, _drawable_vehicle)
        level = _load("level", options.level, last_time, load_level)
    if options.screenshot:
        check_screenshot_path(options.screenshot)
    base = open_window(options.offscreen, options.size or USUAL_SIZE, options.size is not None)
    load_kernels(base)

    session = Session(level, spec)
    app = App(base, session, folder, not is_capture, last_time)
    _collect_between_levels(session.sandbox, session.clock)
    with closing(app), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: session.console.warn(str(message))
        for message in dict.fromkeys(str(each.message) for each in about_the_files):
            session.console.warn(message)
        if prepare:
            prepare(session.console, session.sandbox)
        session.console.execute("\n".join(options.commands), "--exec")
        if not is_capture:
            _run_live(app)
            return 0
        _run_fixed(app, options)
        if options.screenshot:
            app.screenshot(options.screenshot)
        return 1 if session.console.failures else 0


def _load(
    what: str, given: str | None, last_time: LastTime | None, load: Callable[[str], Loaded]
) -> Loaded:
    """The one that was asked for, or else the last, if it still loads, or else the usual one."""
    if given is None and last_time and (name := last_time.name_of(what)):
        try:
            return load(name)
        except SettingError as error:
            warnings.warn(f"The last {what} cannot be loaded: {error}", stacklevel=1)
    return load(_USUAL[what] if given is None else given)


def _drawable_vehicle(name: str) -> physics.VehicleSpec:
    check_look(spec := physics.load_vehicle(name))
    return spec


def _collect_between_levels(sandbox: Sandbox, clock: Clock) -> None:
    """What a level's start made stays until it is left: searching it would stall frames."""
    settled = weakref.ref(sandbox.world)

    def settle() -> None:
        nonlocal settled
        if settled() is not sandbox.world:
            settled = weakref.ref(sandbox.world)
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    gc.freeze()
    gc.enable()
    clock.each_tick.append(settle)


def _run_live(app: App) -> None:
    before = time.perf_counter()
    while not app.wants_to_quit:
        now = time.perf_counter()
        app.frame(now - before)
        before = now
        least = _MINIMISED_FRAME if app.interface.events.is_minimised else _SHORTEST_FRAME
        time.sleep(max(now + least - time.perf_counter(), 0.0))


def _run_fixed(app: App, options: Options) -> None:
    """Runs the frames asked for, or else until the commands end. A failing command ends it."""
    console = app.session.console
    frames = 0
    while not app.wants_to_quit and not console.failures:
        frames += 1
        app.frame(FIXED_FRAME, render=not options.offscreen)
        if frames == options.frames or (options.frames is None and not console.busy):
            if not options.screenshot:
                app.view.render()
            return
