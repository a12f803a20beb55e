"""Pictures of environments, drawn offscreen by the game's own renderer."""

import functools

import numpy as np
from numpy.typing import NDArray

import physics
from game.environments.episodes import TICK_RATE, TICKS_A_STEP, Episodes
from game.render.window import open_window, read_pixels
from game.session import Session
from game.session.listeners import notify
from game.ui.view import View

SIZE = (640, 360)
_OPENING_FRAMES = 2  # a new buffer takes one to open


class _Screen:
    """A process has one, which turns to whichever world is asked for."""

    def __init__(self) -> None:
        self._base = open_window(offscreen=True, size=SIZE)
        self._shown: tuple[Session, View] | None = None
        self._last = -1, -1  # the tick and the car's jumps, at the last picture

    def picture(self, episodes: Episodes, car: physics.Vehicle) -> NDArray[np.uint8]:
        is_new = not self._shown or self._shown[0].world is not episodes.world
        session, view = self._turn_to(episodes, car) if is_new or not self._shown else self._shown
        tick, jumps = self._last
        if is_new or tick != episodes.world.tick_count:
            notify(session.clock.after_step)
        if session.car is not car:
            session.sandbox.follow(car)
        elif jumps != car.jumps:
            session.sandbox.cut()
        self._last = episodes.world.tick_count, car.jumps
        view.update(1.0, TICKS_A_STEP / TICK_RATE)
        for _ in range(_OPENING_FRAMES if is_new else 1):
            view.render()
        return read_pixels(self._base).copy()

    def leave(self, episodes: Episodes | None = None) -> None:
        if self._shown and (episodes is None or self._shown[0].world is episodes.world):
            self._shown[1].close()
            self._shown = None

    def _turn_to(self, episodes: Episodes, car: physics.Vehicle) -> tuple[Session, View]:
        self.leave()
        session = Session(episodes.level, car.spec)
        session.sandbox.after_cut.clear()  # the game's driver would let go of the controls
        session.sandbox.show(episodes.level, episodes.world, car, director=lambda: None)
        parts = session.console.registry, session.sandbox, session.clock, session.stopwatch
        self._shown = session, View(self._base, *parts)
        return self._shown


screen = functools.cache(_Screen)
