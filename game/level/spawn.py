"""Finds where a car can start on ground that marks no place."""

from collections.abc import Sequence

import numpy as np

import physics
from game.formats.mesh import Floats, Mesh, merged

_PLACES, _HEADINGS = 100, 24
_HALF_WIDTH, _HALF_LENGTH = 1.1, 2.5  # m, of a car with some room
_ALONG = np.array([-7.5, -5, -2.5, -1.25, 0, 1.25, 2.5, 3.5, 4.5, 7, 10, 14, 19, 25, 32, 40])  # m
_UNDER = abs(_ALONG) <= _HALF_LENGTH
_NEAR = 0.2  # m
_STEEPEST = 0.3
_TALLEST = 100.0  # m; what is higher overhead encloses the level, and does not bury the place


def find_spawn(meshes: Sequence[Mesh], materials: Sequence[str]) -> tuple[Floats, float] | None:
    """A position and heading on smooth, open ground: paved if possible, with the longest run."""
    world = physics.World()
    mesh = merged(meshes)
    tags = np.repeat(materials, [len(each.triangles) for each in meshes])
    world.add_mesh(mesh.vertices, mesh.triangles, tags.tolist())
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
        scores = np.array([_scores(world, place) for place in places])
        # Among equals, take the lowest, which is not a roof, and the most central.
        scores -= (places[:, 2] + 0.001 * np.linalg.norm(places - middle, axis=1))[:, None]
        place, heading = np.unravel_index(np.argmax(scores), scores.shape)
        if np.isfinite(scores[place, heading]):
            return places[place], 2 * np.pi * int(heading) / _HEADINGS
    return None


def has_ground_at_origin(meshes: Sequence[Mesh]) -> bool:
    for mesh in meshes:
        a, b, c = corners = mesh.vertices[mesh.triangles.T]
        shares = np.cross([b, c, a], [c, a, b])[..., 2]  # barycentric, times twice the area
        is_over = (shares >= 0).all(axis=0) & shares.any(axis=0)
        shares, heights = shares[:, is_over], corners[:, is_over, 2]
        if (abs((shares * heights).sum(axis=0) / shares.sum(axis=0)) < _NEAR).any():
            return True
    return False


def _scores(world: physics.World, place: Floats) -> Floats:
    """For each heading, about the metres that can be driven; -inf where a car does not fit."""
    overhead = world.cast_rays([np.add(place, (0, 0, 0.005))], [np.add(place, (0, 0, _TALLEST))])
    if overhead.hit[0] and (overhead.is_back[0] or overhead.point[0, 2] < place[2] + 2.5):
        return np.full(_HEADINGS, -np.inf)  # buried, or inside something
    angles = np.arange(_HEADINGS) * 2 * np.pi / _HEADINGS
    turns = np.exp(1j * angles)[:, None, None]
    flat = turns * (_ALONG + 1j * _HALF_WIDTH * np.array([[-1], [0], [1]]))  # heading, lane, step
    points = place + np.stack([flat.real, flat.imag, 0 * flat.real], axis=-1)
    reach = np.multiply.outer(np.broadcast_to(1 + _STEEPEST * abs(_ALONG), flat.shape), (0, 0, 1))
    down = world.cast_rays((points + reach).reshape(-1, 3), (points - reach).reshape(-1, 3))
    ground, found = down.point.reshape(points.shape), down.hit.reshape(flat.shape)
    bumper = np.add(ground, (0, 0, 0.25))
    walls = world.cast_rays(bumper[:, :, :-1].reshape(-1, 3), bumper[:, :, 1:].reshape(-1, 3)).hit
    grades = np.diff(ground[..., 2]) / np.diff(_ALONG)
    is_open = found[..., 1:] & found[..., :-1] & ~walls.reshape(grades.shape)
    is_open = np.all(is_open & (abs(grades) < _STEEPEST), axis=1)
    is_open &= np.ptp(ground[..., 1:, 2], axis=1) < 2 * _HALF_WIDTH * _STEEPEST
    behind, ahead = (
        np.cumprod(is_open[:, steps], axis=1) @ np.diff(_ALONG)[steps]
        for steps in (np.flatnonzero(_ALONG[:-1] < 0)[::-1], np.flatnonzero(_ALONG[:-1] >= 0))
    )
    unevenness = np.ptp(ground[:, :, _UNDER, 2], axis=(1, 2))
    tags = down.tag.reshape(flat.shape)
    is_same_ground = tags == tags[0, 1, _ALONG == 0]
    score = ahead + 0.5 * behind - 40 * unevenness + is_same_ground.sum(axis=(1, 2))
    return np.where(np.minimum(ahead, behind) >= _HALF_LENGTH, score, -np.inf)
