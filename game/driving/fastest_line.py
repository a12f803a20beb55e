"""The racing line that suits one vehicle's envelope."""

import numpy as np

from game.driving.envelope import Envelope, SpeedProfile
from game.driving.racing_line import RacingLine, racing_line
from game.driving.track import Track, smoothed

_FIRST_COSTS = 50.0, 0.003  # s m for curvature squared, and s/m: nearly the least curvature
_ROUNDS = 5
_SPREAD = 18.0  # m over which a cost is spread, as a driver cannot steer through a kink
_GENTLE = 1 / 400  # 1/m; the cost of a gentler bend is taken at this one
_LEAST_COSTS = np.array([[3.0], [0.001]])  # which keep a straight straight


def fastest_line(track: Track, margin: float, envelope: Envelope) -> RacingLine:
    """Iteratively reweighted least squares on the quasi-steady lap time.

    Each round sets the costs of curvature and of length at each section to have the lap time's own
    derivatives. The rounds' costs are averaged, as the time has corners where its limit changes.
    """
    costs, spread = np.outer(_FIRST_COSTS, np.ones(len(track.centre))), _SPREAD / track.spacing
    line = racing_line(track, margin, costs)
    for number in range(_ROUNDS):
        by_bend, by_step = SpeedProfile(line, envelope).sensitivities()
        squares = smoothed((line.curvature**2 + _GENTLE**2) * line.steps, spread)
        bending = smoothed(by_bend, spread) / (2 * squares)
        going = smoothed(by_step - bending * line.curvature**2, spread)
        costs += (np.maximum([bending, going], _LEAST_COSTS) - costs) / (number + 2)
        line = racing_line(track, margin, costs)
    return line
