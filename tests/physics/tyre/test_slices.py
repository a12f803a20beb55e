"""The bound that spares a tyre the search across its width, where it would find nothing."""

import numpy as np

from physics.collision.shapes import checked_shape, triangle_rows
from physics.collision.triangles import Triangle
from physics.numerics import ZERO, Vec3, new_rows, unit
from physics.tyre.contact import Candidate, find_slice, measure
from physics.tyre.shape import Tread

DEPTH = 0.02  # m into the plane z = 0


def tread(lean=0.0):
    axle, up = unit(Vec3(0.0, 1.0, lean)), Vec3(0.0, 0.0, 1.0)
    return Tread(Vec3(0.0, 0.0, 0.32 - DEPTH), axle, up, 0.32, 8.5, 0.5)


def bound_and_depth(corners, tyre):
    triangles, candidate = new_rows(Triangle, 1), new_rows(Candidate, 1)[0]
    triangles[:] = triangle_rows(checked_shape(corners, [[0, 1, 2]])[0], 0)
    middle, bound, _ = measure(candidate, triangles[0], tyre, ZERO)
    find_slice(candidate, triangles[0], tyre, True)
    return float(bound), float(middle), float(candidate.depth)


def test_no_slice_is_deeper_than_the_bound():
    random, bounded = np.random.default_rng(0), 0
    for _ in range(2000):
        corners = random.uniform(-1.0, 1.0, (3, 3)) * (0.5, 0.2, 0.01)
        bound, middle, depth = bound_and_depth(corners, tread(random.uniform(-0.1, 0.1)))
        assert depth <= max(bound, middle) + 1e-6
        bounded += np.isfinite(bound) and depth > middle + 1e-4
    assert bounded > 200


def test_ground_that_falls_gently_away_beside_the_tyre_needs_no_search():
    edge, fall = 0.05, 0.02
    corners = [(-1.0, edge, 0.0), (1.0, edge, 0.0), (0.0, edge + 1.0, -fall)]
    bound, middle, depth = bound_and_depth(corners, tread())
    assert middle < depth <= bound < DEPTH
