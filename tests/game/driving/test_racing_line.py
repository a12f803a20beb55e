import math
from dataclasses import replace

import numpy as np
import pytest

from game.driving.envelope import SHARES, Envelope, SpeedProfile
from game.driving.fastest_line import fastest_line
from game.driving.racing_line import RacingLine, racing_line
from game.driving.track import Track
from tests.game.circuits import ring, stadium, with_widths
from tests.support import G


def track_of(points):
    rows = with_widths(points)
    return Track(rows[:, :2], rows[:, 2:], 0 * rows[:, 2:])


def centre_of(track):
    return RacingLine.through(track, np.zeros(len(track.centre)))


def ellipse(lateral=10.0, driving=4.0, braking=9.0):
    shape = np.tile(np.sqrt(1 - SHARES**2), (2, 1))
    return Envelope(np.array([0.0, 100.0]), np.full(2, lateral), driving * shape, braking * shape)


@pytest.mark.parametrize(("best", "radius"), [(1000, 54), (10, 46), (52, 52)])
def test_on_a_ring_the_line_takes_the_radius_of_least_cost_between_the_edges(best, radius):
    """The cost is 2 pi (a / r + b r), which is least at the root of a / b."""
    costs = np.outer([100, 100 / best**2], np.ones(120))
    line = racing_line(track_of(ring(50)), 1.0, costs)
    assert np.hypot(*line.points.T) == pytest.approx(radius, abs=0.05)


def test_the_estimate_round_a_stadium_is_that_of_constant_accelerations():
    slow = math.sqrt(10 * 30)
    fast = math.sqrt(slow**2 + 2 * 300 / (1 / 4 + 1 / 9))
    expected = 2 * (math.pi * 30 / slow + (fast - slow) * (1 / 4 + 1 / 9))
    profile = SpeedProfile(centre_of(track_of(stadium(300, 30))), ellipse())
    assert profile.time == pytest.approx(expected, rel=0.004)
    assert profile.speeds.max() == pytest.approx(fast, rel=0.004)


def test_banking_raises_the_speed_as_for_a_block_on_a_slope():
    bank, friction, track = math.radians(10), 0.5, track_of(ring(80))
    track = replace(track, heights=track.heights + np.array([10 * math.tan(bank), 0]))
    ratio = (friction + math.tan(bank)) / (1 - friction * math.tan(bank))
    speeds = SpeedProfile(centre_of(track), ellipse(friction * G)).speeds
    assert speeds == pytest.approx(math.sqrt(G * 80 * ratio), rel=0.02)


def test_the_sensitivities_add_up_to_those_of_similar_tracks():
    """At constant accelerations, time goes as the root of a track's size."""
    line = centre_of(track_of(ring(100, 400).real * 2 + 1j * ring(60, 400).imag))
    profile = SpeedProfile(line, ellipse())
    by_bend, by_step = profile.sensitivities()
    assert by_step @ line.steps - by_bend.sum() == pytest.approx(profile.time / 2, rel=0.03)


def test_the_fastest_line_beats_the_least_curved_and_stays_on_the_track():
    track, envelope = track_of(stadium(120, 20, 2.0)), ellipse()
    flattest = racing_line(track, 1.0, np.outer([100, 1e-5], np.ones(len(track.centre))))
    line = fastest_line(track, 1.0, envelope)
    assert SpeedProfile(line, envelope).time < 0.995 * SpeedProfile(flattest, envelope).time
    assert 3.9 < abs(line.offsets).max() <= 4.0


def test_a_line_does_not_turn_back_where_the_inner_edge_folds():
    line = fastest_line(track_of(stadium(80, 3.0)), 0.5, ellipse())
    chords = np.diff(line.points, axis=0) @ (1, 1j)
    assert abs(np.angle(chords[1:] / chords[:-1])).max() < math.radians(40)
