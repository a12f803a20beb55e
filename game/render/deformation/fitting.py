"""Fits a contact to a run of neighbouring hits: a circle if they lie on one, else planes."""

import math

from game.render.deformation.fan import falls_away, meets_at_edge
from game.render.deformation.state import Contact, Ray, Tyre
from game.render.deformation.thin import fit_thin
from game.render.deformation.wedge import MOST_WRAP, across, aim
from physics.numerics import Rows, Vec3, clamp, cross, dot, kernel, length, unit

NORMAL_ERROR = math.cos(math.radians(12.0))  # allows for a log of sixteen facets
LEAST_TURN = math.cos(math.radians(1.0))
OVERHANG = 0.015  # m that a face is taken to go on past its last hit
LARGEST_RADIUS = 5.0  # m


@kernel
def angle_between(a: Vec3, b: Vec3) -> float:
    return math.acos(clamp(dot(a, b), -1.0, 1.0))


@kernel
def fit_contact(contact: Contact, tyre: Tyre, row: Rows[Ray], first: int, last: int) -> None:
    """`first` to `last`, both included, are the run's hits among the rays of its row."""
    nearest = first
    for index in range(first + 1, last + 1):
        if length(row[index].point) < length(row[nearest].point):
            nearest = index
    axis = obstacle_axis(row, first, last, nearest)
    is_round = fit_circle(contact, tyre, row, first, last, axis)
    if not is_round and not fit_thin(contact, tyre, row, nearest, axis):
        fit_planes(contact, tyre, row, first, last, axis)


@kernel
def obstacle_axis(row: Rows[Ray], first: int, last: int, nearest: int) -> Vec3:
    """The direction in which the obstacle does not change, pointing left."""
    if first > 0 and meets_at_edge(row[first], row[first - 1]):
        first -= 1
    if last + 1 < len(row) and meets_at_edge(row[last], row[last + 1]):
        last += 1
    normal = row[nearest].normal
    axis = cross(row[first].normal, normal) + cross(normal, row[last].normal)
    if length(axis) > 0.03 and abs(axis.y) > 0.35 * length(axis):
        return unit(axis) * math.copysign(1.0, axis.y)
    return unit(across(Vec3(0.0, 1.0, 0.0), normal))


@kernel
def fit_circle(
    contact: Contact, tyre: Tyre, row: Rows[Ray], first: int, last: int, axis: Vec3
) -> bool:
    """Tries the widest three hits first: on facets, three close ones give a poor radius."""
    low, high = first, last
    while high - low >= 2:
        a, b = row[low], row[high]
        middle = row[midway(row, low, high)]
        if max(dot(middle.normal, a.normal), dot(middle.normal, b.normal)) > LEAST_TURN:
            return False  # two planes at most
        centre = circumcentre(
            across(a.point, axis), across(middle.point, axis), across(b.point, axis)
        )
        radius = length(across(a.point, axis) - centre)
        if radius < LARGEST_RADIUS and all_on_circle(row[low : high + 1], centre, radius, axis):
            facing = -unit(centre)
            behind = turn_beyond(a.normal, facing, axis) if low > first else MOST_WRAP
            ahead = -turn_beyond(b.normal, facing, axis) if high < last else MOST_WRAP
            seen = turn_beyond(a.normal, facing, axis), -turn_beyond(b.normal, facing, axis)
            if min(behind, ahead) <= 0.0 or min(seen) < -0.35:
                return False  # the hub is over what follows the curve
            aim(contact, tyre, centre + facing * radius, axis)
            contact.radius = max(radius, tyre.profile.min_obstacle_radius)
            contact.wrap = min(behind, ahead, MOST_WRAP)
            return True
        if radial_error(a, centre, axis) > radial_error(b, centre, axis):
            low += 1
        else:
            high -= 1
    return False


@kernel
def midway(row: Rows[Ray], low: int, high: int) -> int:
    """The hit between two others whose normal is nearest to their mean."""
    mean = row[low].normal + row[high].normal
    best = low + 1
    for index in range(low + 2, high):
        if dot(row[index].normal, mean) > dot(row[best].normal, mean):
            best = index
    return best


@kernel
def circumcentre(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    u, v = a - c, b - c
    area = cross(u, v)
    return c + cross(v * dot(u, u) - u * dot(v, v), area) * (0.5 / max(dot(area, area), 1e-30))


@kernel
def radial_error(ray: Ray, centre: Vec3, axis: Vec3) -> float:
    return 1.0 - dot(unit(across(ray.point, axis) - centre), ray.normal)


@kernel
def all_on_circle(hits: Rows[Ray], centre: Vec3, radius: float, axis: Vec3) -> bool:
    """Each normal must point away from the centre."""
    for ray in hits:
        off = abs(length(across(ray.point, axis) - centre) - radius)
        if (
            off > 0.002 + 0.02 * min(radius, 0.1)
            or radial_error(ray, centre, axis) > 1 - NORMAL_ERROR
        ):
            return False
    return True


@kernel
def turn_beyond(normal: Vec3, facing: Vec3, axis: Vec3) -> float:
    """The angle by which a normal leans further back than `facing`."""
    return math.atan2(dot(cross(normal, facing), axis), dot(normal, facing))


@kernel
def fit_planes(
    contact: Contact, tyre: Tyre, row: Rows[Ray], first: int, last: int, axis: Vec3
) -> None:
    """Each hit is a strip of its plane. The contact is at the nearest point of any strip."""
    best = math.inf
    for index in range(first, last + 1):
        ray = row[index]
        normal, point = unit(across(ray.normal, axis)), across(ray.point, axis)
        ahead = cross(axis, normal)
        to_foot = -dot(point, ahead)
        beside = index + (1 if to_foot > 0.0 else -1)
        along = ahead * math.copysign(1.0, to_foot)
        reach, far_side = math.inf, MOST_WRAP
        if 0 <= beside < len(row):
            reach = strip_end(ray, row[beside], along, first <= beside <= last)
        nose = point + along * min(abs(to_foot), reach)
        if length(nose) < best - 1e-9:
            best = length(nose)
            if reach < abs(to_foot) and meets_at_edge(ray, row[beside]):
                far_side = angle_between(-unit(nose), row[beside].normal)
            aim(contact, tyre, nose, axis)
            is_edge = reach < abs(to_foot)
            contact.wrap = (
                min(angle_between(-unit(nose), normal), far_side, MOST_WRAP) if is_edge else 0.0
            )
    contact.radius = 0.0


@kernel
def strip_end(ray: Ray, neighbour: Ray, along: Vec3, in_run: bool) -> float:
    """How far a hit's plane goes on towards a neighbouring ray."""
    step = neighbour.point - ray.point
    if meets_at_edge(ray, neighbour):
        closing = dot(along, neighbour.normal)
        if closing > 0.01:
            return clamp(dot(step, neighbour.normal) / closing, 0.0, length(step))
    if in_run:
        return length(step)
    # It ends where something behind it shows, but may pass under something in front.
    return min(OVERHANG, length(step)) if falls_away(ray, neighbour) else math.inf
