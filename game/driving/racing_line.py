"""A racing line: a compromise between the least curvature and the shortest way round a track."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from game.driving.track import SIDES, Track, curvatures, smoothed, step_lengths
from physics.numerics import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SHORT_OF_FOLD = 0.8  # share of the way to where sections meet, so that points stay in order
_LEAST_ROOM = 0.02  # m in which the line can move, on a track no wider than the vehicle
_BARRIERS = np.geomspace(1e-4, 1e-8, 30)  # 1/m, the weight of the edges in each Newton step
_TO_THE_EDGE = 0.9  # the share of its room that a point may use in one step
_CREST_SMOOTHING = 8.0  # m; the suspension takes up what is shorter


@dataclass(frozen=True, eq=False)
class RacingLine:
    """It has a point in each section of its track."""

    track: Track
    offsets: Floats  # m to the left of the centre line
    points: Floats  # (n, 2) m
    heights: Floats  # m
    steps: Floats  # m to the next point
    curvature: Floats  # 1/m, positive left
    bank: Floats  # rad, positive where the right edge is higher
    grade: Floats  # rise per metre
    dip: Floats  # 1/m of vertical curvature; negative on a crest

    @classmethod
    def through(cls, track: Track, offsets: Floats) -> "RacingLine":
        points = track.points_at(offsets)
        steps = step_lengths(points)
        fall = (track.heights[:, 0] - track.heights[:, 1]) / track.widths.sum(axis=1)
        heights = track.heights[:, 0] - fall * (offsets + track.widths[:, 0])
        smooth = smoothed(heights, _CREST_SMOOTHING / track.spacing)
        grade = (np.roll(smooth, -1) - smooth) / steps
        dip = (grade - np.roll(grade, 1)) / steps
        curvature = curvatures(points)
        return cls(track, offsets, points, heights, steps, curvature, np.arctan(fall), grade, dip)


def racing_line(track: Track, margin: float, radius: float) -> RacingLine:
    """Minimises the integral of curvature^2 + 1 / radius^2, keeping `margin` from the edges.

    So it straightens bends that are tighter than `radius`, and takes wider ones the short way.
    It is solved by a primal-dual interior-point method with a sparse direct solver, which SciPy's
    bounded least squares lacks and this ill-conditioned, fourth-order problem needs.
    """
    from scipy import sparse  # here, to keep it out of start-up

    room = np.minimum(track.widths - margin, _SHORT_OF_FOLD * track.fold_widths())
    room += np.maximum(_LEAST_ROOM - room.sum(axis=1, keepdims=True), 0.0) / 2
    bounds = room.T * SIDES[:, None]
    offsets, signs = bounds.mean(axis=0), -SIDES[:, None]
    pushes = _BARRIERS[0] / (signs * (offsets - bounds))  # each edge's Lagrange multiplier
    for barrier in _BARRIERS:
        gradient, hessian = _cost_slopes(track, offsets, radius)
        gaps = signs * (offsets - bounds)
        hessian = hessian + sparse.diags_array((pushes / gaps).sum(axis=0), format="csr")
        step = sparse.linalg.spsolve(
            hessian.tocsc(), (signs * barrier / gaps).sum(axis=0) - gradient
        )
        change = (barrier - pushes * signs * step) / gaps - pushes
        offsets = offsets + step / max((-signs * step / gaps).max() / _TO_THE_EDGE, 1.0)
        pushes = np.maximum(pushes + change, (1 - _TO_THE_EDGE) * pushes)
    return RacingLine.through(track, offsets)


def _cost_slopes(track: Track, offsets: Floats, radius: float) -> tuple[Floats, "csr_array"]:
    """The cost's gradient by the offsets, and its Gauss-Newton Hessian."""
    from scipy import sparse

    points, lefts, count = track.points_at(offsets), track.lefts @ (1, 1j), len(offsets)
    chords = (np.roll(points, -1, axis=0) - points) @ (1, 1j)
    following = sparse.eye_array(count, k=1) + sparse.eye_array(count, k=1 - count)
    own, diagonal = sparse.eye_array(count), sparse.diags_array
    # The logarithm of a chord has its length in the real part, and its heading in the imaginary.
    by_offset = diagonal(1 / chords) @ (following - own) @ diagonal(lefts)
    lengths, curvature = abs(chords), curvatures(points)
    stretch, swing = diagonal(lengths) @ by_offset.real, by_offset.imag
    turn, span = (own - following.T) @ swing, (own + following.T) @ stretch / 2
    bend = turn - diagonal(curvature) @ span
    gradient = 2 * turn.T @ curvature + span.T @ (radius**-2 - curvature**2)
    hessian = bend.T @ diagonal(4 / (lengths + np.roll(lengths, 1))) @ bend
    return gradient, sparse.csr_array(hessian + swing.T @ diagonal(lengths / radius**2) @ swing)
