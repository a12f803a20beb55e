"""Runs code that is written for one wheel on four at once, a wheel in each lane of a register.

    for wheel in abreast(wheels):
        load = where(wheel.now.touching, wheel.fit.tyre_rate * wheel.now.depth, 0.0)
        lift += total(wheel, load)

Arithmetic, comparisons, `min`, `max`, `abs`, `math.sqrt` and `table[row]` work lane by lane. Lanes
cannot branch apart, so `if`, `and`, `or` and `not` refuse them: use `where`, `&`, `|` and `is_not`.
In plain Python there is one lane, and each function here means just what its body says.
"""

from physics.lanes.rows import abreast, each_where, only, total
from physics.lanes.values import anywhere, as_bits, everywhere, greatest, is_not, where

__all__ = [
    "abreast",
    "anywhere",
    "as_bits",
    "each_where",
    "everywhere",
    "greatest",
    "is_not",
    "only",
    "total",
    "where",
]
