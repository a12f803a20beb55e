"""What the game's own frame costs the CPU, stage by stage, with all of it but the drawing."""

import gc
import os
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AudioManager, load_prc_file_data

import physics
from game.app.app import App
from game.app.launch import FIXED_FRAME
from game.bench import clocks
from game.level import load_level
from game.session import Session

# Level, vehicle, and the commands that begin each round.
DRIVES = {
    "one car drifting": (
        "proving_ground",
        "coupe",
        "car.gearbox.kind manual; teleport 50 77 0; throttle 1; steer 1",
    ),
    "200 cars": ("crowd", "sedan", "goto crowd 30; throttle 0.15"),
}


@dataclass(frozen=True)
class FrameCost:
    drive: str
    milliseconds: float  # of CPU time a frame: the mean over the best round
    stages: dict[str, float]  # ms of that
    slowest_frame_ms: float  # of any round
    # What was at work at the end, to show that the figure is of what it claims.
    vehicles_moving: int
    particles: int
    deformed_tyres: int
    has_sound: bool


def play_sound_to_no_device() -> None:
    """Before the window opens: Panda3D chooses its audio library once, and a capture's is none."""
    os.environ["ALSOFT_DRIVERS"] = "null"
    load_prc_file_data("bench", "audio-library-name p3openal_audio\nnotify-level-audio fatal")
    AudioManager.create_AudioManager()


def measure_frames(base: ShowBase, drive: str, rounds: int = 12, frames: int = 300) -> FrameCost:
    """A minute of a tick a frame, at high quality, with the dial, rewind and replay recording."""
    level, vehicle, commands = DRIVES[drive]
    session = Session(load_level(level), physics.load_vehicle(vehicle))
    session.stopwatch.clock = clocks.thread_time
    with (
        tempfile.TemporaryDirectory() as no_settings,
        closing(App(base, session, Path(no_settings), is_live=False)) as app,
    ):
        session.console.execute("graphics.quality high")
        app.controllers.devices.start()
        gc.freeze()  # as the game does after its start
        measured = [_round(app, commands, frames) for _ in range(rounds)]
        gc.unfreeze()
        if session.console.failures:
            raise RuntimeError(f"the commands of '{drive}' failed")
        seconds, stages = min(measured, key=lambda each: sum(each[0]))
        return FrameCost(
            drive,
            1000 * float(np.mean(seconds)),
            {name: 1000 * spent / frames for name, spent in stages.items()},
            1000 * max(max(each) for each, _ in measured),
            sum(float(np.linalg.norm(each.velocity)) > 1 for each in session.world.vehicles),
            len(app.view.effects.particles.alive(session.world.time)),
            app.view.scene.tyres.counts().granted,
            any(manager.is_valid() for manager in base.sfxManagerList),
        )


def _round(app: App, commands: str, frames: int) -> tuple[list[float], dict[str, float]]:
    """The seconds of each frame, and of each stage in all of them."""
    app.session.console.execute(commands)
    for _ in range(frames // 5):  # to get under way
        app.frame(FIXED_FRAME, render=False)
    seconds, stages = [], dict[str, float]()
    for _ in range(frames):
        start = clocks.thread_time()
        app.frame(FIXED_FRAME, render=False)
        seconds.append(clocks.thread_time() - start)
        for name, spent in app.session.stopwatch.last_frame.items():
            stages[name] = stages.get(name, 0.0) + spent
    return seconds, stages
