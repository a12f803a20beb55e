import math
from pathlib import Path

import numpy as np
import pytest

import physics
from game.level import load_level
from game.replay.laps import Entrant, LapBook
from game.session import Session

RADIUS = 8.0  # m


class Track:
    """Carries the car round the ring at a set pace, so that every time is known."""

    def __init__(self, folder):
        level = load_level(Path(__file__).parents[1] / "ring.toml")
        self.session = session = Session(level, physics.load_vehicle("sedan"))
        self.entrant = Entrant("sedan", "soft", "soft")
        x, y = level.laps[0].points[0]
        self.angle = math.atan2(x, -y) - 0.1  # just short of the line
        arguments = session.console, session.sandbox, session.clock
        self.book = LapBook(*arguments, lambda: self.entrant, folder)

    def drive(self, laps, lap_time):
        car = self.session.car
        for _ in range(round(60 * laps * lap_time)):
            car.position = RADIUS * math.sin(self.angle), -RADIUS * math.cos(self.angle), 3
            car.velocity = 0, 0, 0
            self.session.clock.step()
            self.angle += math.tau / (60 * lap_time)

    def rival(self, which):
        self.session.console.execute(f"ghost {which}")
        return self.book.ghost and round(self.book.ghost.seconds, 1)


def test_the_gap_is_the_time_lost_to_the_ghost_which_is_where_the_best_lap_was(tmp_path):
    track = Track(tmp_path)
    track.drive(0.9, 4.0)
    assert (track.book.ghost, track.book.gap) == (None, None)
    track.drive(0.15, 4.0)
    track.drive(0.5, 6.0)
    assert track.book.best == pytest.approx(4.0, abs=0.01)
    assert track.book.gap == pytest.approx(3.0 - 2.0, abs=0.05)
    position, _ = track.book.ghost.pose(3.0)
    assert position[:2] == pytest.approx(np.array([-RADIUS, 0]), abs=0.3)


def test_the_other_set_up_s_ghost_is_its_own_best_lap_and_is_kept(tmp_path):
    track = Track(tmp_path)
    track.drive(1.05, 4.0)
    track.entrant = Entrant("sedan", "stiff", "soft")
    track.drive(1, 2.0)  # it counts for neither set-up, as it was changed on the way
    track.drive(2, 3.0)
    assert [track.rival(each) for each in ("best", "other", "off")] == [2.1, 4.0, None]

    track = Track(tmp_path)
    track.entrant = Entrant("sedan", "soft", "stiff")
    track.drive(0.1, 4.0)
    assert [track.rival(each) for each in ("best", "other")] == [2.1, 3.0]
    track.entrant = Entrant("hatch", "soft", "stiff")
    assert track.rival("best") is None


def test_damaged_laps_are_named_and_the_drive_goes_on(tmp_path):
    Track(tmp_path).drive(1.1, 2.0)
    (path,) = tmp_path.glob("*.laps")
    path.write_bytes(path.read_bytes()[:100])
    track = Track(tmp_path)
    track.drive(1.1, 3.0)
    assert track.book.best == pytest.approx(3.0, abs=0.01)
    assert path.name in track.session.console.log[0].text
