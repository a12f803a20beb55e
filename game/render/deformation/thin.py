"""Fits a pipe or a bar so thin that the few hits on it give no circle of their own."""

from game.render.deformation.fan import falls_away, meets_at_edge
from game.render.deformation.state import Contact, Ray, Tyre
from game.render.deformation.wedge import MOST_WRAP, across, aim, overlap
from physics.numerics import Rows, Vec3, kernel, length, unit

WIDEST = 0.11  # m between the rays that pass on each side
LEAST_TURN = 0.3  # rad between two normals that give a radius
OFF_CIRCLE = 0.003  # m that a hit may stand out of what is drawn


@kernel
def fit_thin(contact: Contact, tyre: Tyre, row: Rows[Ray], nearest: int, axis: Vec3) -> bool:
    """Unlike an edge, it has a ray that gets behind it close by on each side."""
    low = high = nearest
    while low > 0 and meets_at_edge(row[low], row[low - 1]):
        low -= 1
    while high + 1 < len(row) and meets_at_edge(row[high], row[high + 1]):
        high += 1
    if low == 0 or high + 1 == len(row):
        return False
    for index in range(low, high + 1):
        if length(row[index].point) < length(row[nearest].point):
            nearest = index
    crest = row[nearest]
    if (row[high + 1].angle - row[low - 1].angle) * length(crest.point) > WIDEST:
        return False
    if not (falls_away(crest, row[low - 1]) and falls_away(crest, row[high + 1])):
        return False

    # On a circle, a chord is the radius times the difference of the normals at its ends.
    chord = length(across(row[high].point - row[low].point, axis))
    turn = length(row[high].normal - row[low].normal)
    radius = chord / turn if turn > LEAST_TURN else chord / 2.0
    centre = across(crest.point - crest.normal * radius, axis)
    aim(contact, tyre, unit(centre) * (length(centre) - radius), axis)
    contact.radius, contact.wrap = max(radius, tyre.profile.min_obstacle_radius, 0.001), MOST_WRAP
    for ray in row[low : high + 1]:  # noqa: SIM110  (a kernel cannot hold a generator)
        if overlap(contact, tyre, ray.point) < -OFF_CIRCLE:
            return False
    return True
