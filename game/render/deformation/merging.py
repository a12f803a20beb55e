"""Merges one tyre's hits into contacts."""

import math

from game.render.deformation.fan import fan_shape, fan_spacing, meets_at_edge, row_offset
from game.render.deformation.fitting import fit_contact
from game.render.deformation.state import SLOTS, Contact, Ray, Tyre
from game.render.deformation.wedge import edge_gain, nose_distance, overlap, sideways, towards
from physics.numerics import Rows, Vec3, dot, kernel

ON_SURFACE = 0.003  # m
SAME_ANGLE = 0.02  # rad
MOST_SIDEWAYS = 0.92  # a normal nearer than this to the axle is a wall beside the tread


@kernel
def sort_into(rays: Rows[Ray], ordered: Rows[Ray], count: int) -> int:
    """Inserts rays among the first `count`, by row and then angle. Returns the new count."""
    for index in range(len(rays)):
        key, place = (rays[index].row, rays[index].angle), count + index
        while place > 0 and (ordered[place - 1].row, ordered[place - 1].angle) > key:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place] = rays[index]
    return count + len(rays)


@kernel
def merge_hits(tyre: Tyre, rays: Rows[Ray], found: Rows[Contact]) -> int:
    """Fills `found`, deepest first, and returns how many of them count: four at most."""
    mark_runs(tyre, rays)
    count = 0
    while count < len(found):
        first, last = longest_run(tyre, rays)
        if first < 0:
            break
        rays[first].run = -1
        low, high = row_span(rays, first)
        contact = found[count]
        fit_contact(contact, tyre, rays[low:high], first - low, last - low)
        if contact.depth + edge_gain(contact, tyre) <= 0.0:
            continue
        if not is_accounted_for(contact, tyre, rays[first : last + 1], found[:count]):
            find_ends(contact, tyre, rays, first, last)
            contact.dent = contact.depth + edge_gain(contact, tyre)
            count += contact.dent > 0.0
    return keep_deepest(found, count)


@kernel
def mark_runs(tyre: Tyre, rays: Rows[Ray]) -> None:
    """Neighbours merge when their normals are within the merge angle and no step parts them."""
    least = math.cos(tyre.profile.merge_angle)
    for index in range(len(rays)):
        ray = rays[index]
        ray.run = index if ray.hit and abs(ray.normal.y) < MOST_SIDEWAYS else -1
        if ray.run > 0:
            before = rays[index - 1]
            is_near = before.row == ray.row and dot(before.normal, ray.normal) >= least
            if before.run >= 0 and is_near and meets_at_edge(before, ray):
                ray.run = before.run


@kernel
def longest_run(tyre: Tyre, rays: Rows[Ray]) -> tuple[int, int]:
    """Of those not yet dealt with, since it says most about its obstacle; then the nearest."""
    best, best_score = (-1, -1), -math.inf
    for first in range(len(rays)):
        if rays[first].run == first:
            last = first
            while last + 1 < len(rays) and rays[last + 1].run == first:
                last += 1
            middle = rays[(first + last) // 2].point
            score = last - first - 0.1 * (middle.x**2 + middle.z**2)
            score += 1.5 * is_between_probes(tyre, rays, first, last)
            if score > best_score:
                best, best_score = (first, last), score
    return best


@kernel
def is_between_probes(tyre: Tyre, rays: Rows[Ray], first: int, last: int) -> bool:
    """Rays that pass close by a run tell its size, which a lone hit in another row cannot."""
    if first == 0 or last + 1 == len(rays):
        return False
    gaps = rays[first].angle - rays[first - 1].angle, rays[last + 1].angle - rays[last].angle
    return min(gaps) >= 0.0 and max(gaps) < 0.25 * fan_spacing(tyre)


@kernel
def row_span(rays: Rows[Ray], index: int) -> tuple[int, int]:
    low, high = index, index + 1
    while low > 0 and rays[low - 1].row == rays[index].row:
        low -= 1
    while high < len(rays) and rays[high].row == rays[index].row:
        high += 1
    return low, high


@kernel
def is_accounted_for(contact: Contact, tyre: Tyre, hits: Rows[Ray], others: Rows[Contact]) -> bool:
    """Whether a contact in much the same direction already holds the tyre off all these hits."""
    for other in others:
        covers = dot(towards(contact), towards(other)) >= math.cos(tyre.profile.merge_angle)
        for ray in hits:
            covers = covers and overlap(other, tyre, ray.point) > -ON_SURFACE
        y = hits[0].point.y
        if covers and other.right <= y <= other.left:
            return True
        is_same = abs(other.angle - contact.angle) + abs(other.tilt - contact.tilt) < SAME_ANGLE
        if covers and is_same and abs(other.depth - contact.depth) < ON_SURFACE:
            # It goes on further than a row seemed to show.
            other.right = contact.right if y < other.right else other.right
            other.left = contact.left if y > other.left else other.left
            return True
    return False


@kernel
def find_ends(contact: Contact, tyre: Tyre, rays: Rows[Ray], first: int, last: int) -> None:
    """Ends the obstacle before the nearest row, on each side, whose rays went through it."""
    own, rows = rays[first].row, fan_shape(tyre)[1]
    for side in (-1, 1):
        row = own + side
        while 0 <= row < rows and not passes_through(contact, tyre, rays, row, first, last):
            row += side
        if 0 <= row < rows:
            end = 0.6 * row_offset(tyre, row) + 0.4 * row_offset(tyre, row - side)
            if side < 0:
                contact.right = end
            else:
                contact.left = end


@kernel
def passes_through(
    contact: Contact, tyre: Tyre, rays: Rows[Ray], row: int, first: int, last: int
) -> bool:
    """Whether a row's rays that were aimed at what the run saw all went deeper."""
    aside, inwards = sideways(contact), towards(contact)
    ends = dot(rays[first].point, aside), dot(rays[last].point, aside)
    middle, spread = (ends[0] + ends[1]) / 2, 0.3 * abs(ends[1] - ends[0]) + 0.001
    origin = Vec3(0.0, row_offset(tyre, row), 0.0)
    to_nose = nose_distance(contact, tyre) - dot(origin, inwards)
    went_deeper = False
    for ray in rays:
        path = ray.point - origin
        if ray.row != row or dot(path, inwards) < 0.5 * to_nose:
            continue
        at_nose = origin + path * (to_nose / dot(path, inwards))
        if abs(dot(at_nose, aside) - middle) <= spread:
            if overlap(contact, tyre, ray.point) > ON_SURFACE * (2.0 + 5.0 * contact.wrap):
                went_deeper = True
            elif ray.hit:
                return False
    return went_deeper


@kernel
def keep_deepest(found: Rows[Contact], count: int) -> int:
    """The last row of `found` is spare, for swapping."""
    spare = len(found) - 1
    count = min(count, spare)
    for place in range(min(count, SLOTS)):
        for index in range(place + 1, count):
            if found[index].dent > found[place].dent:
                found[spare] = found[place]
                found[place] = found[index]
                found[index] = found[spare]
    return min(count, SLOTS)
