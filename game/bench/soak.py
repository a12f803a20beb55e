"""The game, driven and meddled with at random. `python -m game.bench.soak MINUTES [SEED]`."""

import argparse
import contextlib
import io
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from direct.showbase.ShowBase import ShowBase

import physics
from game.app.app import App
from game.bench.meddler import Meddler
from game.bench.memory import Reading, growth, read_memory
from game.level import load_level
from game.render.window import DisplayError, open_window
from game.replay.timeline import Timeline
from game.session import Session
from game.session.loop import MAX_CATCH_UP
from game.tuning.ground import GroundTuning
from game.tuning.vehicle import VehicleTuning
from physics import assets

_FASTEST = 100.0  # m/s
_FAR = 2000.0  # m
_READINGS = 6
_FRAMES_A_DEED = 2
_DEEDS_A_PICTURE = 10
_STAY = 50.0  # s on a level, about


class Soak:
    """With a window it runs the whole game, and without one the session, tuning and replay."""

    def __init__(self, levels: Sequence[str], seed: int, base: ShowBase | None = None) -> None:
        self.session = Session(load_level(levels[0]), physics.load_vehicle("sedan"))
        console, sandbox = self.session.console, self.session.sandbox
        self.meddler = Meddler(console.registry, sandbox, levels, seed)
        self.seconds = 0.0  # simulated
        self._levels, self._no_settings = levels, tempfile.TemporaryDirectory()
        self._app = None
        if base:
            self._app = App(base, self.session, Path(self._no_settings.name), is_live=False)
        else:
            VehicleTuning(console, sandbox)
            GroundTuning(console.registry, sandbox)
            Timeline(console.registry, sandbox, self.session.clock, self.session.stopwatch)

    def round_of_levels(self, stay: float) -> Reading:
        """`stay` seconds on each. The memory is then read, back at the start of the first."""
        for _ in self._levels:
            self.run(stay)
            self.meddler.next_level()
        self.meddler.run("vehicle", "sedan")
        self.meddler.run("level", self._levels[0])
        self._frame(render=True)
        self.session.console.log.clear()
        return read_memory()

    def run(self, seconds: float) -> None:
        """Raises if a state stops being finite, or a vehicle gets through the ground."""
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("error", physics.SimulationWarning)
            warnings.simplefilter("ignore", physics.PlacementWarning)
            warnings.simplefilter("ignore", physics.PresetWarning)  # a setting that does nothing
            # The meddler places pieces on stations, and the editor says which it has buried.
            warnings.filterwarnings("ignore", ".*position: is under the ground, so it is put on")
            for deed in range(round(seconds / (_FRAMES_A_DEED * MAX_CATCH_UP))):
                self.meddler.act()
                for frame in range(_FRAMES_A_DEED):
                    self._frame(render=not (frame or deed % _DEEDS_A_PICTURE))
                    self.check()

    def check(self) -> None:
        world, level = self.session.world, self.session.sandbox.level
        cars = world.vehicles
        positions, _, velocities, _ = physics.Fleet(cars).motion()
        up = np.array([0, 0, _FAR])
        has_floor, has_roof = (
            world.cast_rays(positions, positions + way, cars).hit for way in (-up, up)
        )
        is_too_fast = ~(np.linalg.norm(velocities, axis=1) < _FASTEST)
        for index in np.flatnonzero((has_roof & ~has_floor) | is_too_fast):
            raise AssertionError(
                f"at {self.seconds:.1f} s, on {level.name}, {cars[index].spec.name} "
                f"is at {positions[index]} and moves at {velocities[index]}"
            )

    def close(self) -> None:
        if self._app:
            self._app.close()
        self._no_settings.cleanup()

    def _frame(self, render: bool) -> None:
        if self._app:
            self._app.frame(MAX_CATCH_UP, render)
        else:
            self.session.clock.advance(MAX_CATCH_UP)
        self.seconds += MAX_CATCH_UP


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m game.bench.soak")
    parser.add_argument("minutes", type=float, help="of simulated time")
    parser.add_argument("seed", type=int, nargs="?", default=0)
    parser.add_argument("--levels", nargs="+", default=assets.shipped_names("levels"))
    arguments = parser.parse_args()
    try:
        base = open_window(offscreen=True, size=(320, 180))
    except DisplayError as error:
        base = None
        print(f"Soaking with no picture. {error}", file=sys.stderr)

    seconds = 60 * arguments.minutes / len(arguments.levels)
    rounds = max(round(seconds / _STAY), _READINGS)
    with contextlib.closing(Soak(arguments.levels, arguments.seed, base)) as soak:
        readings = []
        for _ in range(rounds):
            readings.append(last := soak.round_of_levels(seconds / rounds))
            memory = f"{last.objects:9} objects {last.resident_mb:6.0f} MB resident"
            print(f"{soak.seconds / 60:5.1f} min {memory}", flush=True)
    print(", ".join(f"{name} {count}" for name, count in sorted(soak.meddler.done.items())))
    faults = growth(readings)
    print("\n".join(faults) or "Passed.")
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
