"""Runs code that is written for one wheel on four at once, a wheel in each lane of a register.

    for tyre in abreast(tyres):
        load = where(tyre.state.touching, tyre.params.radial_rate * tyre.state.depth, 0.0)
        lift += total(tyre, load)

Arithmetic, comparisons, `min`, `max`, `abs`, `math.sqrt` and `table[row]` work lane by lane. Lanes
cannot branch apart, so `if`, `and`, `or` and `not` refuse them: use `where`, `&`, `|` and `is_not`.
In plain Python there is one lane, and each function here means just what its body says.
"""
