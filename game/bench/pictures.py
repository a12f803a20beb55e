"""How long the picture takes: a drive down the proving ground's lane, at each quality, and one
beside the crowd.
"""

import time
from dataclasses import dataclass

import numpy as np
from direct.showbase.ShowBase import ShowBase

import physics
from game.level import load_level
from game.render.quality import Quality
from game.render.window import read_pixels
from game.session import Session
from game.ui.view import View

_LANE = "proving_ground", "goto start 60; throttle 0.4"
_DRIVES = {  # the quality, the frames, the level and the commands
    "low": (Quality.LOW, 100, *_LANE),
    "medium": (Quality.MEDIUM, 15, *_LANE),
    "high": (Quality.HIGH, 15, *_LANE),
    "low, 200 cars": (Quality.LOW, 50, "crowd", "goto crowd 15; throttle 0.1"),
}


@dataclass(frozen=True)
class PictureCost:
    quality: str
    frames_a_second: float
    milliseconds: float  # of CPU time a frame, over all cores


def measure_pictures(base: ShowBase) -> list[PictureCost]:
    """A frame has three ticks and no panels."""
    return [_measure(base, name) for name in _DRIVES]


def _measure(base: ShowBase, name: str) -> PictureCost:
    quality, frames, level, commands = _DRIVES[name]
    session = Session(load_level(level), physics.load_vehicle("sedan"))
    view = View(base, session.console.registry, session.sandbox, session.clock, session.stopwatch)
    session.console.execute(f"graphics.quality {quality.name}; {commands}")
    times = []
    for _ in range(frames + 3):
        session.clock.advance(1 / 20)
        view.update(session.clock.blend, 1 / 20)
        view.render()
        read_pixels(base)  # waits until the frame has really been drawn
        times.append((time.perf_counter(), time.process_time()))
    view.close()
    clock, cpu = np.subtract(times[-1], times[2]) / frames  # the first frames compile the shaders
    return PictureCost(name, 1 / float(clock), 1000 * float(cpu))
