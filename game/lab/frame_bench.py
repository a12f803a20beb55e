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


def measure_frames(base: ShowBase, quality: Quality, frames: int) -> float:
    """Mean seconds a frame, with three ticks of physics and without panels."""
    session = Session(load_level("proving_ground"), physics.load_vehicle("sedan"))
    view = View(base, session)
    session.console.execute(f"graphics.quality {quality.name}; goto start 60; throttle 0.4")
    seconds = []
    for _ in range(frames + 3):
        start = time.perf_counter()
        session.advance(1 / 20)
        view.update(session.blend, 1 / 20)
        view.render()
        read_pixels(base)  # waits until the frame has really been drawn
        seconds.append(time.perf_counter() - start)
    view.close()
    return float(np.mean(seconds[3:]))  # the first frames compile the shaders


if __name__ == "__main__":
    window = open_window(offscreen=True, size=(640, 360))
    for each, count in ((Quality.LOW, 100), (Quality.MEDIUM, 15), (Quality.HIGH, 15)):
        rate = 1 / measure_frames(window, each, count)
        print(f"{each.name.lower():7} {rate:5.1f} frames a second")
