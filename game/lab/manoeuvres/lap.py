"""Laps of a circuit at the limit: a racing line, a quasi-steady estimate, and the drive itself."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from game.driving.envelope import SpeedProfile
from game.driving.fastest_line import fastest_line
from game.driving.lap_driver import LapDriver
from game.driving.racing_line import RacingLine
from game.driving.track import SIDES, step_lengths
from game.lab import course
from game.lab.manoeuvres.gg import measure_limits
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import KMH, Curve, Figure, Plot, Result, plot_of
from game.lab.trial import IncompleteError, Rig, Ticks, Trial, UnsuitedError
from game.level import Level
from physics.numerics import Floats
from physics.settings import setting

SECTORS = 3
_SPUN = 0.6  # rad of sideslip
_STALLED = 10.0  # s in one section
_RUN_UP = 5.0  # s before the start line, at least, from which the first lap is begun
_RESTART_PACE = 0.6  # of the planned speed
_MOST_RESTARTS = 30  # in a lap


class _Driven(NamedTuple):
    """A lap, at each section of the track and at the finish."""

    times: Floats  # s
    speeds: Floats  # m/s
    offsets: Floats  # m to the left of the centre line
    mishap: str  # what voided it

    @property
    def time(self) -> float:
        return math.inf if self.mishap else float(self.times[-1])


@dataclass(frozen=True)
class Lap(Manoeuvre):
    """Flying laps of --level's circuit on a racing line, learning from each where to go faster."""

    figures = (
        "lap_time",
        "estimate",
        "over_estimate",
        *(f"sector_{number + 1}" for number in range(SECTORS)),
        "highest_lap_speed",
        "lowest_lap_speed",
    )
    takes_level = True

    laps: int = setting(4, "How many to drive; the best counts", "", 1, 30)
    margin: float = setting(0.2, "Planned from the body's side to the track's edge", "m", -1, 5)

    @classmethod
    def comparison(cls, results: Mapping[str, Result]) -> list[Plot]:
        timed = [(*each, index) for index, each in enumerate(results.items()) if each[1].traces]
        if len(timed) < 2:
            return []
        (name, first, _), *others = timed
        distance, times = first.traces["distance"], first.traces["time"]
        curves = [
            Curve(label, distance, times - result.traces["time"], colour=index)
            for label, result, index in others
            if np.array_equal(result.traces["distance"], distance)
        ]
        return [Plot(f"Time gained on {name}", "distance, m", "s", curves, is_wide=True)]

    def level(self, rig: Rig) -> Level:
        level = rig.level or course.circuit_level()
        if rig.materials[0] == "asphalt":
            return level
        (lap,), material = level.laps, rig.materials[0]
        surfaces = (
            replace(each, material=material) if each.material == lap.material else each
            for each in level.surfaces
        )
        return replace(level, surfaces=tuple(surfaces), laps=(replace(lap, material=material),))

    def drive(self, trial: Trial) -> Ticks[Result]:
        if len(set(trial.rig.materials)) > 1:
            raise UnsuitedError("a circuit cannot be of two materials")
        (circuit,) = trial.level.laps
        plain = course.course(course.plain((circuit.material, circuit.material)))
        testing = Trial(trial.rig, replace(plain, materials=trial.level.materials))
        envelope, handling = testing.finish(measure_limits(testing))
        width = max(each.spec.body.size[1] for each in trial.vehicles)
        line = fastest_line(circuit.track(), width / 2 + self.margin, envelope)
        laps = yield from self._drive_laps(trial, LapDriver(trial.car, line, envelope, handling))
        return _result(laps, line, SpeedProfile(line, envelope))

    def _drive_laps(self, trial: Trial, driver: LapDriver) -> Ticks[list[_Driven]]:
        line, count, speeds = driver.line, len(driver.line.steps), driver.profile.speeds
        run_up = int(np.searchsorted(np.cumsum((line.steps / speeds)[::-1]), _RUN_UP))
        driver.start(-min(run_up + 1, count), _RESTART_PACE)
        rows: list[tuple[float, ...]] = []
        yield from _drive_to(0, trial, driver, rows)
        laps = []
        for number in range(self.laps):
            del rows[:-2]
            mishap = yield from _drive_to((number + 1) * count, trial, driver, rows)
            progress, *channels = np.transpose(rows)
            sections = number * count + np.arange(count + 1)
            times, speeds, offsets = (np.interp(sections, progress, each) for each in channels)
            offsets += np.append(line.offsets, line.offsets[0])
            laps.append(_Driven(times - times[0], speeds, offsets, mishap))
            driver.learn()
        return laps


def _drive_to(
    section: int, trial: Trial, driver: LapDriver, rows: list[tuple[float, ...]]
) -> Ticks[str]:
    """Adds a row each tick. After a mishap it starts again, and the first one is returned."""
    line, world, mishaps = driver.line, trial.world, []
    room = (line.track.widths * SIDES - line.offsets[:, None]).tolist()
    moved, last = world.time, math.floor(driver.progress)
    while driver.progress < section:
        yield
        for log in trial.logs:
            log.sample()
        driver.update()
        feel, here = driver.limit_driver.feel, math.floor(driver.progress)
        rows.append((driver.progress, world.time, feel.speed, driver.offset))
        if here != last:
            moved, last = world.time, here
        right, left = room[here % len(room)]
        if mishap := (
            ("spun" if abs(feel.sideslip) > _SPUN else "")
            or ("overturned" if feel.transfer > 0.99 and trial.is_overturned else "")
            or ("" if right < driver.offset < left else "left the track")
            or ("stopped" if world.time > moved + _STALLED else "")
        ):
            mishaps.append(f"it {mishap} at {here % len(room) * line.track.spacing:.0f} m")
            if len(mishaps) > _MOST_RESTARTS:
                raise IncompleteError(f"it cannot get round: {mishaps[0]}")
            driver.blame()
            driver.start(here + 2, _RESTART_PACE)
    return mishaps[0] if mishaps else ""


def _result(laps: list[_Driven], line: RacingLine, ideal: SpeedProfile) -> Result:
    best, track = min(laps, key=lambda lap: lap.time), line.track
    if best.mishap:
        raise IncompleteError(f"no lap was clean: on the last, {laps[-1].mishap}")
    distance = np.append(0.0, np.cumsum(step_lengths(track.centre)))
    splits = np.interp(np.linspace(0, distance[-1], SECTORS + 1), distance, best.times)
    values = [
        (best.time, "s", 3),
        (ideal.time, "s", 3),
        (100 * (best.time / ideal.time - 1), "%", 2),
        *((float(each), "s", 3) for each in np.diff(splits)),
        (best.speeds.max() * KMH, "km/h", 1),
        (best.speeds.min() * KMH, "km/h", 1),
    ]

    def loop(offsets: Floats) -> Floats:
        points = track.points_at(offsets)
        return np.vstack([points, points[:1]]).T

    x, y = loop(best.offsets[:-1])
    path = [Curve("", x, y, shade=best.speeds * KMH), Curve("start", x[:1], y[:1], "o", colour=1)]
    speeds = [
        Curve("driven", distance, best.speeds * KMH),
        Curve("estimate", distance[:-1], ideal.speeds * KMH, ":"),
    ]
    times = np.array([math.nan if lap.mishap else lap.time for lap in laps])
    voids = [f"lap {n + 1} is void, as {lap.mishap}" for n, lap in enumerate(laps) if lap.mishap]
    return Result(
        [Figure(name, *value) for name, value in zip(Lap.figures, values, strict=True)],
        [
            Plot("Map", "x, m", "y, m", path, is_map=True, shade_label="speed, km/h"),
            Plot("Speed", "distance, m", "km/h", speeds, is_wide=True),
            plot_of(
                "Each lap", "lap", "s", np.arange(1, len(laps) + 1, dtype=np.float64), times, "o-"
            ),
        ],
        note="; ".join(voids),
        traces={"distance": distance, "time": best.times, "offset": best.offsets},
    )
