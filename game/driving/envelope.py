"""A vehicle's g-g-v envelope, and the quasi-steady speed that it allows along a line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from game.driving.racing_line import RacingLine
from physics import STANDARD_GRAVITY
from physics.numerics import Floats

SHARES = np.linspace(0.0, 1.0, 21)  # of the lateral limit: the columns of an envelope's tables
_LOAD_SENSITIVITY = 0.8  # grip gained per load added by banking or a dip
_LEAST_LOAD = 0.2  # share of the grip that a crest is taken to leave
_CRAWL = 1.0  # m/s
_BEYOND_TOP = 1.3  # times the top speed: a straight's ceiling, which holds no vehicle back


@dataclass(frozen=True, eq=False)
class Envelope:
    """Accelerations in m/s2 on level ground, with a row for each speed."""

    speeds: Floats  # m/s, evenly spaced from 0 to the top speed
    lateral: Floats
    driving: Floats  # forward, at each of `SHARES`; negative where the speed cannot be held
    braking: Floats  # backward, at each of `SHARES`
    uses_banking: bool = True  # not if its steering, and not its grip, limits its cornering

    def cornering_aid(self, line: RacingLine, speeds: Floats) -> Floats:
        """m/s2 that banking, dips and crests add to the lateral limit: (points, speeds)."""
        inward = np.sign(line.curvature) * line.bank
        pressing = np.outer(line.curvature * np.sin(line.bank) + line.dip, speeds**2)
        load = np.cos(inward)[:, None] + pressing / STANDARD_GRAVITY
        aid = _LOAD_SENSITIVITY * self.lateral[0] * (load - 1)
        return np.asarray(self.uses_banking * (aid + STANDARD_GRAVITY * np.sin(inward)[:, None]))

    @cached_property
    def _tables(self) -> dict[bool, list[list[float]]]:
        return {True: self.driving.tolist(), False: self.braking.tolist()}

    def longitudinal(self, is_driving: bool, speed: float, share: float) -> float:
        table = self._tables[is_driving]
        row = min(speed / float(self.speeds[1]), len(table) - 1.000001)
        column = min(share, 0.999999) * (len(SHARES) - 1)
        i, j = int(row), int(column)
        slow, fast = (each[j] + (each[j + 1] - each[j]) * (column - j) for each in table[i : i + 2])
        return slow + (fast - slow) * (row - i)


class SpeedProfile:
    """The forward and backward passes of a quasi-steady lap.

    `usage` is the share of the envelope's cornering and braking to use, at each point of the line.
    `reserve` is a share of that braking which is kept in hand.
    """

    def __init__(
        self,
        line: RacingLine,
        envelope: Envelope,
        usage: Floats | float = 1.0,
        reserve: float = 0.0,
    ) -> None:
        self._line, self._envelope, self._reserve = line, envelope, reserve
        self._usage = np.broadcast_to(usage, line.steps.shape)
        self._grid = np.linspace(_CRAWL, _BEYOND_TOP * envelope.speeds[-1], 160)
        self._shares = self._lateral_shares()
        self.ceiling = self._swept(self._cornering_speeds(), is_driving=False)

    @cached_property
    def speeds(self) -> Floats:
        """m/s at each point: under the `ceiling`, which bends and braking for them set."""
        return self._swept(np.minimum(self.ceiling, self._envelope.speeds[-1]), is_driving=True)

    @property
    def time(self) -> float:
        return float((2 * self._line.steps / (self.speeds + np.roll(self.speeds, -1))).sum())

    def _lateral_shares(self) -> Floats:
        """The share of the lateral limit that each point needs, at each speed of the grid."""
        line, envelope = self._line, self._envelope
        needed = np.outer(abs(line.curvature) * np.cos(line.bank), self._grid**2)
        level = np.interp(self._grid, envelope.speeds, envelope.lateral)
        limit = np.maximum(level + envelope.cornering_aid(line, self._grid), _LEAST_LOAD * level)
        return np.asarray(needed / (limit * self._usage[:, None]))

    def _cornering_speeds(self) -> Floats:
        shares = self._shares.copy()
        shares[:, 0], shares[:, -1] = np.minimum(shares[:, 0], 0.99), np.maximum(shares[:, -1], 1)
        over, rows = np.argmax(shares >= 1.0, axis=1), np.arange(len(shares))
        before, after = shares[rows, over - 1], shares[rows, over]
        back = (after - 1) / (after - before)
        return np.asarray(self._grid[over] - back * (self._grid[1] - self._grid[0]))

    def _swept(self, limits: Floats, is_driving: bool) -> Floats:
        """Lowers each speed to what its neighbour allows, from the slowest point on."""
        line, speeds, count = self._line, limits.tolist(), len(limits)
        way, here = 1 if is_driving else -1, int(np.argmin(limits))
        steps = np.roll(line.steps, 0 if is_driving else 1).tolist()
        gravity = (-way * STANDARD_GRAVITY * line.grade).tolist()
        usage = [1.0] * count if is_driving else (self._usage * (1 - self._reserve)).tolist()
        for passed in range(3 * count):
            speed, following = speeds[here], (here + way) % count
            share = float(np.interp(speed, self._grid, self._shares[here]))
            gain = usage[here] * self._envelope.longitudinal(is_driving, speed, share)
            reached = max(speed**2 + 2 * (gain + gravity[here]) * steps[here], _CRAWL**2) ** 0.5
            if reached < speeds[following]:
                speeds[following] = reached
            elif passed >= count:
                break
            here = following
        return np.array(speeds)
