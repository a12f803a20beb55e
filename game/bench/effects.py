"""What the effects cost in ten minutes of burnouts."""

import sys
import time
import tracemalloc
from dataclasses import dataclass

import numpy as np
import psutil
from direct.showbase.ShowBase import ShowBase

import physics
from game.console import Registry
from game.effects import EffectOptions, Effects
from game.level import load_level
from game.render.quality import Quality
from game.render.scene import Scene
from game.render.window import read_pixels

_SKIDPAD = (50.0, 77.0, 0.0)
_RESTART = 30.0  # s, after which the car is put back, as its circles wander


@dataclass(frozen=True)
class Figures:
    """Over the last part of a stretch of burnouts."""

    minutes: float
    effects_ms: float  # CPU in `Effects.tick` and `Effects.draw`: the median of a frame
    render_ms: float  # CPU on all cores for the whole picture: the mean, as the clock may be coarse
    memory_kb: float  # held by Python and NumPy, beyond what they held at the start
    peak_mb: float  # the most memory that the whole process has held
    segments: int
    particles: int  # alive


def measure_burnouts(
    base: ShowBase, minutes: tuple[float, ...] = (1.0, 10.0), frames: int = 240, rendered: int = 40
) -> list[Figures]:
    """One car spins its wheels in circles, at a tick a frame. Figures come at each of `minutes`."""
    level, world = load_level("proving_ground"), physics.World()
    level.add_to(world)
    spec = physics.load_vehicle("coupe").changed({"gearbox.kind": "manual"})
    car = world.add_vehicle(spec, _SKIDPAD)
    scene = Scene(base, world, level, Quality.LOW)
    effects = Effects(base, scene, world, EffectOptions(Registry()))
    base.camera.set_pos(_SKIDPAD[0] - 14, _SKIDPAD[1], 5)
    base.camera.look_at(*_SKIDPAD)

    def frame() -> float:
        if world.tick_count % round(_RESTART * world.tick_rate) == 0:
            car.teleport(_SKIDPAD)
            car.controls.throttle, car.controls.steer = 1.0, 1.0
        world.step()
        scene.capture()
        start = time.perf_counter()
        effects.tick(car)
        effects.draw(1.0, world.tick_length, car)
        return time.perf_counter() - start

    def render() -> float:
        frame()
        scene.draw(1.0, world.tick_length, car)
        start = time.process_time()
        base.graphicsEngine.render_frame()
        read_pixels(base)  # waits until the frame has really been drawn
        return time.process_time() - start

    figures, memory = [], 0
    for _ in range(3):  # the first frames compile the shaders
        render()
    for end in minutes:
        tracemalloc.start()  # it slows every allocation, so it is off while frames are timed
        while world.tick_count < end * 60 * world.tick_rate - frames - rendered:
            frame()
        memory += tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        cost = np.median([frame() for _ in range(frames)])
        picture = np.mean([render() for _ in range(rendered)])
        rubber = world.ground.named("asphalt").marks
        segments = len(effects.marks.segments(rubber)) if rubber else 0
        alive = len(effects.particles.alive(world.time))
        figures.append(
            Figures(
                end,
                1e3 * float(cost),
                1e3 * float(picture),
                memory / 1e3,
                _peak_mb(),
                segments,
                alive,
            )
        )
    effects.destroy()
    scene.destroy()
    return figures


def _peak_mb() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
