"""An episode for each of many ghosts on one circuit, all stepped as arrays."""

import itertools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

import physics
from game.driving.driver import for_a_driver
from game.environments.progress import Progress
from game.environments.streams import Streams
from game.environments.tasks import TASKS
from game.lab.course import circuit_level
from physics.numerics import Floats
from physics.settings import SettingError, prefixed

Mask = NDArray[np.bool_]

TICK_RATE, TICKS_A_STEP = 60, 3
LOOK_AHEAD = np.array([5.0, 10.0, 20.0, 35.0, 55.0, 80.0, 120.0])  # m along the centre line
# Each observation is divided by its unit, and is then at most `BOUND` in size.
_UNITS = np.array([20.0, 5.0, 1.0, 1.0, 5.0, 5.0, *np.ones(len(LOOK_AHEAD))])
OBSERVATIONS, BOUND = len(_UNITS), 10.0
_START_SPEED = 10.0  # m/s
_START_SPREAD = 0.3  # of the way from the middle of the road to its edges
_ABOVE_ROAD = 0.5  # m, from where a car is put down
_OVERTURNED = 0.5  # the cosine of the tilt
_STALLED = 5.0  # s without getting another metre on


class Step(NamedTuple):
    rewards: Floats
    is_over: Mask


class Episodes:
    def __init__(
        self,
        count: int,
        task: str = "lap",
        vehicle: str | Path | physics.VehicleSpec | None = None,
        level: str | Path = "proving_ground",
        settings: Mapping[str, object] | None = None,
        randomise: Mapping[str, Sequence[float | str]] | None = None,
        threads: int = 1,
    ) -> None:
        if task not in TASKS:
            raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}")
        if count not in range(1, physics.MAX_BODIES + 1):
            raise ValueError(f"num_envs must be from 1 to {physics.MAX_BODIES}, not {count!r}")
        for name, given, example in (
            ("settings", settings, '{"cargo.mass": 80}'),
            ("randomise", randomise, '{"cargo.mass": (0, 150)}'),
        ):
            if not isinstance(given, Mapping | None):
                raise SettingError(f"{name}: give a dictionary, such as {example}.")
        self.count, self._task, self.level = int(count), TASKS[task], circuit_level(level)
        if not isinstance(vehicle, physics.VehicleSpec):
            vehicle = physics.load_vehicle(vehicle or self._task.vehicle)
        spec = for_a_driver(vehicle.changed(self._task.settings).changed(settings or {}))
        if spec.get("gearbox.kind") == "manual":  # an action has no gear lever
            spec = spec.changed({"gearbox.kind": "automatic"})
        with prefixed("randomise: "):
            self._ranges = _ranges(spec, randomise or {})
        self._progress = Progress(self.level.laps[0].track(), self.count)
        self.lap_length, self.random = self._progress.length, Streams(self.count)

        self.world = physics.World(TICK_RATE, sleep=False, threads=threads)
        self.level.add_to(self.world)
        (start,), (heading,) = self._progress.places(np.zeros(1), np.zeros(1))
        start[2] += _ABOVE_ROAD
        self.fleet = physics.Fleet(
            self.world.add_vehicle(spec, start, heading, ghost=True) for _ in range(self.count)
        )
        self.steps, self._laps = np.zeros((2, self.count), np.int64)
        self.drawn = {key: np.zeros(self.count) for key in self._ranges}
        self._origins, self._farthest, self._stalled_steps, self._lap_ends, self._lap_times = (
            np.zeros((5, self.count))
        )
        self._look()

    def start(
        self,
        which: Mask,
        along: ArrayLike | None = None,
        speed: ArrayLike = _START_SPEED,
    ) -> None:
        """Starts those episodes on the centre line, `along` m past the start line, or at random."""
        count, progress, random = int(which.sum()), self._progress, self.random
        if along is None:
            origins = random.uniform(0, self.lap_length, which)
            across = random.uniform(-_START_SPREAD, _START_SPREAD, which)
        else:
            origins, across = self._each("start", along)[which] % self.lap_length, np.zeros(count)
        speeds = self._each("speed", speed)[which]
        if drawn := {key: random.uniform(*ends, which) for key, ends in self._ranges.items()}:
            self.fleet.update(drawn, which)
        if count == self.count:
            self.world.ground.ruts.smooth()
        positions, headings = progress.places(origins, across)
        self.fleet.reset(positions + np.array([0, 0, _ABOVE_ROAD]), headings, speeds, which)
        for key, values in drawn.items():
            self.drawn[key][which] = values
        progress.along[which] = self._origins[which] = self._farthest[which] = origins
        self.steps[which] = self._stalled_steps[which] = self._laps[which] = 0
        self._lap_ends[which] = self._lap_times[which] = 0.0
        self._look()

    def act(self, actions: ArrayLike) -> None:
        """Rows of steer and pedal."""
        given = np.asarray(actions, float)
        if given.shape != (self.count, 2) or np.isnan(given).any():
            raise ValueError("an action is a steer and a pedal, each from -1 to 1, and not NaN")
        steer, pedal = given.T
        self.fleet.control(np.column_stack([pedal, -pedal, steer]))

    def step(self, actions: ArrayLike) -> Step:
        self.act(actions)
        for _ in range(TICKS_A_STEP):
            self.world.step()
        return self.judge()

    def judge(self) -> Step:
        """The rewards, and which episodes are over. Call it once, after a step's ticks."""
        before = self._progress.along
        self._look()
        self.steps += 1
        along = self._progress.along
        self._time_laps(before - self._origins, along - self._origins)
        has_gained = along > self._farthest + 1.0
        self._farthest = np.where(has_gained, along, self._farthest)
        self._stalled_steps = np.where(has_gained, 0, self._stalled_steps + 1)
        sideslip = self.fleet.read("sideslip")
        is_over = (
            (self._room.min(axis=1) < 0)
            | (self._rotations[:, 2, 2] < _OVERTURNED)
            | (np.abs(sideslip) > self._task.spun)
            | (self._stalled_steps >= _STALLED * TICK_RATE / TICKS_A_STEP)
        )
        return Step(self._task.reward(along - before, sideslip), is_over)

    def observations(self) -> NDArray[np.float32]:
        rotations, progress = self._rotations, self._progress
        to_car = rotations[:, 0, 0] - 1j * rotations[:, 1, 0]
        seen = np.empty((self.count, OBSERVATIONS))
        seen[:, :2] = np.vecdot(rotations[..., :2].mT, self._velocities[:, None])
        seen[:, 2] = np.vecdot(rotations[..., 2], self._turns)
        seen[:, 3], seen[:, 4:6] = np.angle(progress.directions() * to_car), self._room
        seen[:, 6:] = np.angle(
            (progress.ahead(LOOK_AHEAD) - self._points[:, None]) * to_car[:, None]
        )
        return np.asarray((seen / _UNITS).clip(-BOUND, BOUND), np.float32)

    def infos(self) -> dict[str, NDArray[Any]]:
        return {
            "distance": self._progress.along - self._origins,
            "lap_time": self._lap_times.copy(),
            **{key: values.copy() for key, values in self.drawn.items()},
        }

    def _look(self) -> None:
        positions, self._rotations, self._velocities, self._turns = self.fleet.motion()
        self._points = positions[:, 0] + 1j * positions[:, 1]
        self._progress.follow(self._points)
        self._room = self._progress.room()

    def _time_laps(self, before: Floats, after: Floats) -> None:
        """A lap runs from where the episode began, and ends when the car first gets back there."""
        finish = self.lap_length * (self._laps + 1)
        ended = np.flatnonzero(after >= finish)
        self._laps[ended] += 1
        early = (after - finish)[ended] / (after - before)[ended]
        times = (self.steps[ended] - early) * TICKS_A_STEP / TICK_RATE
        self._lap_times[ended], self._lap_ends[ended] = times - self._lap_ends[ended], times

    def _each(self, option: str, given: ArrayLike) -> Floats:
        values = np.asarray(given, float)
        if values.shape not in ((), (self.count,)) or not np.isfinite(values).all():
            raise ValueError(f"{option} must be a finite number, or one for each environment")
        return np.broadcast_to(values, self.count)


def _ranges(
    spec: physics.VehicleSpec, randomise: Mapping[str, Sequence[float | str]]
) -> dict[str, tuple[float, float]]:
    """In the file's units. The ends are tried, alone and in pairs, so that no later draw fails."""
    ranges = {}
    for given, ends in randomise.items():
        if isinstance(ends, str) or np.shape(ends) != (2,):
            raise SettingError(f"{given}: give its lowest and highest values, as a pair.")
        key = physics.vehicle_keys.full_key(given, ends[0])
        low, high = ranges[key] = tuple(spec.changed({given: each}).get(key) for each in ends)
        if type(low) not in (int, float) or low > high:
            raise SettingError(
                f"{key}: give a setting that takes any number, and the lowest first."
            )
        spec.changed({key: low + (high - low) / math.pi})  # a whole number's setting refuses it
    for pair in itertools.combinations(ranges, 2):
        for values in itertools.product(*map(ranges.__getitem__, pair)):
            spec.changed(dict(zip(pair, values, strict=True)))
    return ranges
