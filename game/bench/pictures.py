"""The picture's cost at each quality: on the proving ground's lane, and beside the crowd."""

import time
from dataclasses import dataclass

import numpy as np
from direct.showbase.ShowBase import ShowBase

import physics
from game.app.launch import FIXED_FRAME
from game.level import load_level
from game.render.quality import Quality
from game.render.window import read_pixels
from game.session import Session
from game.ui.view import View

_LANE = "proving_ground", "goto start 60; throttle 0.4"
_CROWD = "crowd", "goto crowd 15; throttle 0.1"
_DRIVES = {  # the quality, the frames, the level and the commands
    "low": (Quality.LOW, 100, *_LANE),
    "medium": (Quality.MEDIUM, 15, *_LANE),
    "high": (Quality.HIGH, 15, *_LANE),
    "low, 200 cars": (Quality.LOW, 50, *_CROWD),
    "high, 200 cars": (Quality.HIGH, 10, *_CROWD),
}
_LEAST_TIME = 2.0  # s; a graphics card goes on past a drive's frames, to get up to speed
_MOST_FRAMES = 300  # after which the car would leave the lane


@dataclass(frozen=True)
class PictureCost:
    quality: str
    frames_a_second: float
    milliseconds: float  # of CPU time a frame, over all cores


def measure_pictures(base: ShowBase) -> list[PictureCost]:
    """A frame has one tick and no panels."""
    return [_measure(base, name) for name in _DRIVES]


def _measure(base: ShowBase, name: str) -> PictureCost:
    quality, least_frames, level, commands = _DRIVES[name]
    session = Session(load_level(level), physics.load_vehicle("sedan"))
    view = View(base, session.console.registry, session.sandbox, session.clock, session.stopwatch)
    session.console.execute(f"graphics.quality {quality.name}; {commands}")

    def frame() -> None:
        session.clock.advance(FIXED_FRAME)
        view.update(session.clock.blend, FIXED_FRAME)
        view.render()

    def once_drawn() -> tuple[float, float]:
        read_pixels(base)  # only here: on a graphics card it costs more than a frame
        return time.perf_counter(), time.process_time()

    for _ in range(3):  # the first frames compile the shaders
        frame()
    start = once_drawn()
    for frames in range(1, _MOST_FRAMES + 1):
        frame()
        if frames >= least_frames and time.perf_counter() - start[0] > _LEAST_TIME:
            break
    clock, cpu = np.subtract(once_drawn(), start) / frames
    view.close()
    return PictureCost(name, 1 / float(clock), 1000 * float(cpu))
