"""Finds where a car can start on ground that marks no place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import physics
from game.formats.mesh import Flags, Floats, Mesh, merged

_PLACES, _FINALISTS = 100, 3
_HALF_WIDTH, _HALF_LENGTH = 1.1, 2.5  # m, of a car with some room
# The number of headings, and the metres along each at which the ground is probed.
_COARSE = 12, np.array([-5, -2.5, -1.25, 0, 1.25, 2.5, 3.5, 4.5, 7, 10, 14, 19, 25, 32, 40])
_FINE = 72, np.append(np.arange(-5, 20, 0.5), np.arange(20, 61))
_NEAR = 0.2  # m
_BUMPER = 0.25  # m over the ground
# Eleven lines across the car's width, each as its weights of the right, middle and left lanes.
_BETWEEN_LANES = np.maximum(1 - abs(np.linspace(0, 2, 11)[:, None] - np.arange(3)), 0)
_STEEPEST = 0.3
_TALLEST = 100.0  # m; what is higher overhead encloses the level, and does not bury the place
_STOREY = 2.5  # m
_ROOF = 60.0  # m of run by which a place is worse for having a storey under it
_LEAST_SHARE = 0.6  # of its length that a run is worth if it ends askew, and again if at a wall


def find_spawn(meshes: Sequence[Mesh], materials: Sequence[str]) -> tuple[Floats, float] | None:
    """A position and heading on smooth, open ground: paved if possible, with the best run."""
    world, mesh, tags = _world_of(meshes, materials)
    corners = mesh.vertices[mesh.triangles]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    level = np.where(areas[:, 2] > 0.95 * np.linalg.norm(areas, axis=1), areas[:, 2], 0.0)
    is_paved = np.isin(tags, ("asphalt", "concrete"))
    random = np.random.default_rng(0)
    for weights in (level * is_paved, level * ~is_paved):
        if not weights.any():
            continue
        chosen = corners[random.choice(len(corners), _PLACES, p=weights / weights.sum())]
        places = np.einsum("nc,ncx->nx", random.dirichlet(np.ones(3), _PLACES), chosen)
        middle = weights @ corners.mean(axis=1) / weights.sum()
        # Among equals, take the lowest and the most central.
        handicaps = places[:, 2] + 0.001 * np.linalg.norm(places - middle, axis=1)
        under = world.cast_rays(places - (0, 0, _STOREY), places - (0, 0, _TALLEST))
        handicaps += _ROOF * under.hit
        rough = np.array([_scores(world, place, *_COARSE).max() for place in places]) - handicaps
        hopeful = np.argsort(-rough)[: np.isfinite(rough).sum()]
        for first in range(0, len(hopeful), _FINALISTS):
            rows = hopeful[first : first + _FINALISTS]
            scores = np.array([_scores(world, places[n], *_FINE) - handicaps[n] for n in rows])
            row, heading = np.unravel_index(np.argmax(scores), scores.shape)
            if np.isfinite(scores[row, heading]):
                return places[rows[row]], 2 * np.pi * int(heading) / scores.shape[1]
    return None


def heading_at_origin(meshes: Sequence[Mesh], materials: Sequence[str]) -> float:
    """Zero, unless another heading has a run that is twice as good."""
    scores = _scores(_world_of(meshes, materials)[0], np.array([0, 0, _NEAR]), *_FINE)
    is_blocked = scores.max() > 2 * max(scores[0], 0)
    return 2 * np.pi * int(scores.argmax()) / len(scores) if is_blocked else 0.0


def has_ground_at_origin(meshes: Sequence[Mesh]) -> bool:
    for mesh in meshes:
        a, b, c = corners = mesh.vertices[mesh.triangles.T]
        shares = np.cross([b, c, a], [c, a, b])[..., 2]  # barycentric, times twice the area
        is_over = (shares >= 0).all(axis=0) & shares.any(axis=0)
        shares, heights = shares[:, is_over], corners[:, is_over, 2]
        if (abs((shares * heights).sum(axis=0) / shares.sum(axis=0)) < _NEAR).any():
            return True
    return False


def _world_of(
    meshes: Sequence[Mesh], materials: Sequence[str]
) -> tuple[physics.World, Mesh, NDArray[np.str_]]:
    world, mesh = physics.World(), merged(meshes)
    tags = np.repeat(materials, [len(each.triangles) for each in meshes])
    world.add_mesh(mesh.vertices, mesh.triangles, tags.tolist())
    return world, mesh, tags


def _scores(world: physics.World, place: Floats, headings: int, along: Floats) -> Floats:
    """For each heading, about the metres that can be driven; -inf where a car does not fit.

    The longest line across a road is a diagonal. So a run that meets its end at an angle is
    weighed by the square of that angle's cosine, which makes the one along the road the best.
    """
    overhead = world.cast_rays([np.add(place, (0, 0, 0.005))], [np.add(place, (0, 0, _TALLEST))])
    if overhead.hit[0] and (overhead.is_back[0] or overhead.point[0, 2] < place[2] + _STOREY):
        return np.full(headings, -np.inf)  # buried, or inside something
    turns = np.exp(2j * np.pi * np.arange(headings) / headings)[:, None, None]
    flat = turns * (along + 1j * _HALF_WIDTH * np.array([[-1], [0], [1]]))  # heading, lane, step
    points = place + np.stack([flat.real, flat.imag, 0 * flat.real], axis=-1)
    reach = np.multiply.outer(np.broadcast_to(1 + _STEEPEST * abs(along), flat.shape), (0, 0, 1))
    down = world.cast_rays((points + reach).reshape(-1, 3), (points - reach).reshape(-1, 3))
    ground, found = down.point.reshape(points.shape), down.hit.reshape(flat.shape)
    heights, tags, steps = ground[..., 2], down.tag.reshape(flat.shape), np.diff(along)

    # Rays at bumper height run close enough together to find a post between the lanes.
    bumper = np.einsum("rl,hlsx->hsrx", _BETWEEN_LANES, np.add(ground, (0, 0, _BUMPER)))
    has_ends = found[..., 1:] & found[..., :-1]
    is_whole = np.asarray(has_ends.all(axis=1))
    starts, ends = (each[is_whole].reshape(-1, 3) for each in (bumper[:, :-1], bumper[:, 1:]))
    is_hit = np.zeros_like(is_whole)
    is_hit[is_whole] = world.cast_rays(starts, ends).hit.reshape(-1, len(_BETWEEN_LANES)).any(1)
    rises = np.diff(heights) / steps
    is_walled = (is_hit | (has_ends & (rises > _STEEPEST)).any(axis=1))[:, None]
    is_tilted = np.ptp(heights[..., 1:], axis=1, keepdims=True) > 2 * _HALF_WIDTH * _STEEPEST
    is_tilted &= is_whole[:, None]
    is_open = has_ends & (abs(rises) < _STEEPEST) & ~is_walled & ~is_tilted

    forward, backward = np.flatnonzero(along[:-1] >= 0), np.flatnonzero(along[:-1] < 0)[::-1]

    def run(is_good: Flags, way: NDArray[np.intp] = forward) -> Floats:
        """The metres of each lane, up to its first bad step."""
        return np.asarray(np.cumprod(is_good[..., way], axis=-1) @ steps[way])

    ahead, behind = run(is_open).min(axis=1), run(is_open, backward).min(axis=1)
    on_the_road = run(is_open & (tags[..., 1:] == tags[0, 1, along == 0]))
    slant = np.ptp(on_the_road, axis=1) / (2 * _HALF_WIDTH)
    share = np.maximum(1 / (1 + slant**2), _LEAST_SHARE)
    share[run(~is_walled)[:, 0] < np.minimum(ahead + 1, along[-1])] *= _LEAST_SHARE
    unevenness = np.ptp(heights[:, :, abs(along) <= _HALF_LENGTH], axis=(1, 2))
    score = share * (ahead + on_the_road.min(axis=1)) + 0.5 * behind - 80 * unevenness
    # A mean with its neighbours evens out the probes' steps, and finds the middle of equals.
    score = (np.roll(score, -1) + 2 * score + np.roll(score, 1)) / 4
    return np.where(np.minimum(ahead, behind) >= _HALF_LENGTH, score, -np.inf)
