"""Where a tyre's whole shape meets the triangles near it.

The tyre is an ellipsoid, and space is stretched along the axle until it is a sphere. The deflection
is then the smallest shift that clears the two governing triangles, so flat ground gives the same
however it is cut.
"""

import math
from typing import NamedTuple

from physics.chassis.rigid_body import BodyState, point_velocity
from physics.collision.triangles import (
    Edges,
    NearTriangle,
    Triangle,
    edges_of,
    offset_from,
    project_onto,
)
from physics.numerics import (
    Rows,
    Vec3,
    anywhere,
    cross,
    dot,
    everywhere,
    greatest,
    is_not,
    kernel,
    length,
    unit,
    where,
)
from physics.tyre.records import TyreParams


class Ellipsoid(NamedTuple):
    """A tyre where it will be at the end of the substep, in the world frame."""

    hub: Vec3
    axle: Vec3  # unit
    radius: float  # m
    stretch: float  # its diameter over its width
    envelopment: float  # share of its radial stiffness that it loses on a thin bar


class Candidate:
    """A near triangle that one tyre may touch, as seen where that tyre is a sphere."""

    triangle: int  # row among the near ones
    depth: float  # m by which it enters the sphere
    margin: float  # m2, squared distance from the hub's projection to its nearest edge
    normal: Vec3  # unit, from the triangle to the hub


class Nearby(NamedTuple):
    """The triangles that one tyre may touch: `count` rows of `candidates`, from `first`."""

    first: int
    count: int  # type: ignore[assignment]
    candidates: Rows[Candidate]  # row 0 is for a tyre with none
    triangles: Rows[NearTriangle]
    bodies: Rows[BodyState]  # that own the triangles


class ContactPoint(NamedTuple):
    triangle: int  # row of the deepest among the near ones, whose tag gives the material
    depth: float  # m; negative is a gap
    stiffness_share: float  # envelopment's factor on radial stiffness: 1 on flat ground
    normal: Vec3  # unit, towards the tyre
    arm: Vec3  # m from the hub


@kernel
def ellipsoid_of(params: TyreParams, hub: Vec3, axle: Vec3) -> Ellipsoid:
    stretch = 2.0 * params.radius / params.width
    return Ellipsoid(hub, axle, params.radius, stretch, params.envelopment)


@kernel
def stretched(vector: Vec3, tyre: Ellipsoid) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (tyre.stretch - 1.0))


@kernel
def shrunk(vector: Vec3, tyre: Ellipsoid) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (1.0 / tyre.stretch - 1.0))


@kernel
def stretched_edges(triangle: Triangle, tyre: Ellipsoid) -> tuple[Edges, Vec3]:
    """The triangle, and the hub as seen from its corner."""
    a = triangle.a
    edges = edges_of(stretched(triangle.b - a, tyre), stretched(triangle.c - a, tyre))
    return edges, stretched(tyre.hub - a, tyre)


@kernel
def candidate_row(first: int, count: int, index: int) -> int:
    """The row of a tyre's candidate at that index, or of its last one; 0 if it has none."""
    return where(count > 0, first + min(count - 1, index), 0)


@kernel
def measure(candidate: Candidate, triangle: Triangle, tyre: Ellipsoid, shift: Vec3) -> float:
    """Fills in the candidate, for a hub that arrives by `shift`, and returns its depth."""
    after = dot(triangle.normal, tyre.hub - triangle.a)
    before = after - dot(triangle.normal, shift)
    facing = shrunk(triangle.normal, tyre)
    scale = math.copysign(1.0 / length(facing), before)
    height, normal = after * scale, facing * scale  # negative if the hub would cross the plane
    edges, hub = stretched_edges(triangle, tyre)
    _, _, margin = project_onto(edges, hub)
    if anywhere(height < 0.0):
        crossing = hub - stretched(shift, tyre) * (after / (after - before))
        margin = where(height < 0.0, project_onto(edges, crossing)[2], margin)
    if not everywhere(margin >= 0.0):
        offset = offset_from(edges, hub)
        distance = max(length(offset), 1e-12)
        height = where(margin >= 0.0, height, distance)
        normal = where(margin >= 0.0, normal, offset * (1.0 / distance))
    candidate.depth, candidate.margin, candidate.normal = tyre.radius - height, margin, normal
    return tyre.radius - height


@kernel
def further_shift(nearby: Nearby, deepest: Candidate) -> Vec3:
    """The hub's further move, square to the deepest normal, out of the next worst triangle."""
    further = deepest.normal * 0.0
    for index in range(greatest(nearby.count)):
        other = nearby.candidates[candidate_row(nearby.first, nearby.count, index)]
        cosine = dot(deepest.normal, other.normal)
        intrusion = other.depth - cosine * deepest.depth
        intrudes = (other.depth > 0.0) & (intrusion > 1e-9)
        if anywhere(intrudes):
            # Opposite faces that pinch the tyre would squirt it out without limit.
            sine_squared = max(1.0 - cosine * cosine, where(cosine < 0.0, 0.1, 1e-9))
            shift = (other.normal - deepest.normal * cosine) * (intrusion / sine_squared)
            further = where(intrudes & (dot(shift, shift) > dot(further, further)), shift, further)
    return further


@kernel
def supported_share(
    nearby: Nearby, is_wanted: bool, tyre: Ellipsoid, offset: Vec3, depth: float
) -> float:
    """The tyre's mean depth with its hub moved by `offset` each way, as a share of `depth`."""
    ahead = behind = tyre.radius * tyre.radius  # the least squared distances
    for index in range(greatest(nearby.count)):
        candidate = nearby.candidates[candidate_row(nearby.first, nearby.count, index)]
        is_close = candidate.depth > -3.0 * depth  # the rest is not ground about the patch
        if anywhere(is_wanted & is_close & (index < nearby.count)):
            edges, hub = stretched_edges(nearby.triangles[candidate.triangle].world, tyre)
            front, back = offset_from(edges, hub + offset), offset_from(edges, hub - offset)
            ahead = where(is_close, min(ahead, dot(front, front)), ahead)
            behind = where(is_close, min(behind, dot(back, back)), behind)
    mean = 0.0
    for squared in (ahead, behind):
        share = (tyre.radius - math.sqrt(squared)) / depth
        mean += 0.5 * where(share > 1.0 - 1e-9, 1.0, share)
    return mean


@kernel
def find_contact(tyre: Ellipsoid, nearby: Nearby, shift: Vec3, step: float) -> ContactPoint:
    """`shift` is the hub's move in this substep, which says on which side of a face it is."""
    deepest_row, depth, second_depth = nearby.first, -math.inf, -math.inf
    for index in range(greatest(nearby.count)):
        row = candidate_row(nearby.first, nearby.count, index)
        near, over_ground = nearby.triangles[nearby.candidates[row].triangle], shift
        if anywhere(near.owner > 0):
            owner = nearby.bodies[near.owner]
            over_ground -= point_velocity(owner, tyre.hub - owner.position) * step
        found = measure(nearby.candidates[row], near.world, tyre, over_ground)
        found = where(index < nearby.count, found, -math.inf)
        deepest_row = where(found > depth, row, deepest_row)
        depth, second_depth = max(depth, found), max(second_depth, min(depth, found))

    deepest, is_pressed = nearby.candidates[deepest_row], depth > 1e-9
    normal, first_depth = deepest.normal, max(depth, 1e-9)
    if anywhere(second_depth > 0.0):
        clearing = normal * first_depth + further_shift(nearby, deepest)
        depth = where(is_pressed, length(clearing), depth)
        normal = where(is_pressed, unit(clearing), normal)

    stiffness_share = 1.0
    patch = first_depth * max(2.0 * tyre.radius - first_depth, 0.0)  # its half-length, squared
    is_on_a_face = (deepest.margin > patch) & (depth < first_depth + 1e-9)
    envelops = is_pressed & is_not(is_on_a_face)
    envelops &= (tyre.envelopment > 0.0) & (first_depth < tyre.radius)
    if anywhere(envelops):
        # Probes at both ends of the patch that a plane would make find all the depth on a
        # plane, r / (R + r) of it on a log of radius r, and none on a thin bar.
        offset = unit(cross(tyre.axle, normal)) * math.sqrt(patch)
        supported = supported_share(nearby, envelops, tyre, offset, first_depth)
        stiffness_share = where(envelops, 1.0 - tyre.envelopment * (1.0 - supported), 1.0)

    # A normal maps back by the stretch itself, and a position by its inverse.
    world_normal = stretched(normal, tyre)
    scale = 1.0 / max(length(world_normal), 1e-30)
    arm = shrunk(normal * -max(tyre.radius - depth, 0.0), tyre)
    return ContactPoint(deepest.triangle, depth * scale, stiffness_share, world_normal * scale, arm)
