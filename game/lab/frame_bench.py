"""How long the picture takes: a drive down the proving ground's lane, at each quality."""

import time

import numpy as np
from direct.showbase.ShowBase import ShowBase

import physics
from game.level import load_level
from game.render.quality import Quality
from game.render.window import open_window, read_pixels
from game.session import Session
from game.view import View


def measure_frames(base: ShowBase, quality: Quality, frames: int) -> tuple[float, float]:
    """Mean seconds a frame, by the clock and of CPU time, with three ticks and no panels."""
    session = Session(load_level("proving_ground"), physics.load_vehicle("sedan"))
    view = View(base, session)
    session.console.execute(f"graphics.quality {quality.name}; goto start 60; throttle 0.4")
    times = []
    for _ in range(frames + 3):
        session.advance(1 / 20)
        view.update(session.blend, 1 / 20)
        view.render()
        read_pixels(base)  # waits until the frame has really been drawn
        times.append((time.perf_counter(), time.process_time()))
    view.close()
    clock, cpu = np.subtract(times[-1], times[2]) / frames  # the first frames compile the shaders
    return clock, cpu


if __name__ == "__main__":
    window = open_window(offscreen=True, size=(640, 360))
    for each, count in ((Quality.LOW, 100), (Quality.MEDIUM, 15), (Quality.HIGH, 15)):
        clock, cpu = measure_frames(window, each, count)
        print(f"{each.name.lower():7} {1 / clock:5.1f} frames a second {cpu * 1000:5.0f} ms of CPU")
