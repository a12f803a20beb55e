"""Where a tyre's tread meets the triangles near it.

Depths are measured in the stretched space of `shape.py`. The deflection is the smallest shift that
clears the two governing triangles, so flat ground gives the same however it is cut. The spring's
energy is that of this depth, which makes a shoulder far stiffer sideways than the tread is
radially: with one stiffness for both, a kerb would lift a sliding wheel for nothing.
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
    lerp,
    unit,
    where,
)
from physics.numerics.kernels import shared_kernel
from physics.tyre.shape import (
    Tread,
    crown_slope,
    last_slice,
    leans_past_ridge,
    shrunk,
    slice_radius,
    stretched,
)

_OPPOSED = -0.3  # cosine between two normals, below which they pinch the tyre
_UNDER = 0.6  # cosine to the vehicle's up, above which no two normals in the wheel's plane pinch
_HALVINGS = 8  # of the range of slices, before a last secant step


class Candidate:
    """A near triangle that one tyre may touch, as seen where that tyre's slices are spheres."""

    triangle: int  # row among the near ones
    carrier: int  # as that triangle's
    slice: float  # m along the axle from the hub, to the slice that it enters most
    depth: float  # m by which it enters that slice
    margin: float  # m2, squared distance from the slice's projection to its nearest edge
    normal: Vec3  # unit, from the triangle to the slice's centre
    outer_depth: float  # m, the most by which it could enter a slice other than the middle one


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
    stiffness_share: float  # factor on radial stiffness: 1 for an upright tyre on flat ground
    normal: Vec3  # unit, towards the tyre
    arm: Vec3  # m from the hub


@kernel
def stretched_edges(triangle: Triangle, tyre: Tread) -> tuple[Edges, Vec3]:
    """The triangle, and the hub as seen from its corner."""
    a = triangle.a
    edges = edges_of(stretched(triangle.b - a, tyre), stretched(triangle.c - a, tyre))
    return edges, stretched(tyre.hub - a, tyre)


@kernel
def candidate_row(first: int, count: int, index: int) -> int:
    """The row of a tyre's candidate at that index, or of its last one; 0 if it has none."""
    return where(count > 0, first + min(count - 1, index), 0)


@kernel
def crown_relief(tyre: Tread, from_plane: Vec3, from_edge: Vec3, further: float) -> float:
    """The least by which every slice enters a triangle less than the middle one enters its plane.

    The triangle's edge is `further` from the hub than its plane. Along the axle, the depth lies
    under its own tangent and under the plane's depth, which falls; so under where those two cross.
    """
    plane_lean, edge_lean = abs(dot(from_plane, tyre.axle)), abs(dot(from_edge, tyre.axle))
    crossing = min(further / max(edge_lean - plane_lean, 1e-9), last_slice(tyre))
    return crossing * (crown_slope(tyre, 0.0) - plane_lean)


@kernel
def measure(
    candidate: Candidate, triangle: Triangle, tyre: Tread, shift: Vec3
) -> tuple[float, float, Vec3]:
    """Fills in the candidate for the middle slice, whose hub arrives by `shift`.

    Returns its `depth`, `outer_depth` and `normal`.
    """
    after = dot(triangle.normal, tyre.hub - triangle.a)
    before = after - dot(triangle.normal, shift)
    facing = shrunk(triangle.normal, tyre)
    scale = math.copysign(1.0 / length(facing), before)
    height, normal = after * scale, facing * scale  # negative if the hub would cross the plane
    outer_depth = where(leans_past_ridge(normal, tyre), math.inf, tyre.radius - abs(height))
    edges, hub = stretched_edges(triangle, tyre)
    _, _, margin = project_onto(edges, hub)
    if anywhere(height < 0.0):
        crossing = hub - stretched(shift, tyre) * (after / (after - before))
        margin = where(height < 0.0, project_onto(edges, crossing)[2], margin)
    if not everywhere(margin >= 0.0):
        offset = offset_from(edges, hub)
        distance = max(length(offset), 1e-12)
        from_edge = offset * (1.0 / distance)
        outer_depth -= crown_relief(tyre, normal, from_edge, distance - abs(height))
        height = where(margin >= 0.0, height, distance)
        normal = where(margin >= 0.0, normal, from_edge)
    candidate.depth, candidate.margin, candidate.normal = tyre.radius - height, margin, normal
    candidate.slice = 0.0 * height
    is_outer = leans_past_ridge(normal, tyre) & (height > 0.0)
    candidate.outer_depth = outer_depth = where(is_outer, outer_depth, -math.inf)
    return tyre.radius - height, outer_depth, normal


@kernel
def find_slice(candidate: Candidate, triangle: Triangle, tyre: Tread, is_wanted: bool) -> None:
    """Moves a measured candidate to its deepest slice. The depth is concave along the axle."""
    edges, hub = stretched_edges(triangle, tyre)
    lean = dot(candidate.normal, tyre.axle)
    side = math.copysign(1.0, -lean)
    way, low, high = tyre.axle * side, 0.0 * lean, last_slice(tyre)

    # Slices beyond a wall have its other side's normal, so the search stops short of it.
    facing = cross(edges.one, edges.two)
    slant = dot(facing, way)
    crossing = -dot(facing, hub) / where(abs(slant) > 1e-30, slant, 1e-30)
    crosses = (crossing > 0.0) & (crossing < high)
    crosses &= project_onto(edges, hub + way * where(crosses, crossing, 0.0))[2] >= 0.0
    high = where(crosses, 0.99 * crossing, high)

    gain_low, gain_high = abs(lean) - crown_slope(tyre, low), low  # of depth, per metre outward
    at, offset = high, hub
    for attempt in range(_HALVINGS + 2):
        offset = offset_from(edges, hub + way * at)
        gain = -dot(unit(offset), way) - crown_slope(tyre, at)
        is_short = gain > 0.0
        low, gain_low = where(is_short, at, low), where(is_short, gain, gain_low)
        high, gain_high = where(is_short, high, at), where(is_short, gain_high, gain)
        if attempt > _HALVINGS or not anywhere(is_wanted & (low < high)):
            break
        secant = gain_low / max(gain_low - gain_high, 1e-300)
        at = low + (high - low) * where(attempt == _HALVINGS, secant, 0.5)
    depth, margin = slice_radius(tyre, at) - length(offset), project_onto(edges, hub + way * at)[2]
    candidate.slice = where(is_wanted, side * at, candidate.slice)
    candidate.depth = where(is_wanted, depth, candidate.depth)
    candidate.margin = where(is_wanted, margin, candidate.margin)
    candidate.normal = where(is_wanted, unit(offset), candidate.normal)


@kernel
def find_slices(nearby: Nearby, tyre: Tread, depth: float) -> None:
    """For each candidate that could govern, when the middle slice's greatest depth is known."""
    for index in range(greatest(nearby.count)):
        candidate = nearby.candidates[candidate_row(nearby.first, nearby.count, index)]
        least = where(candidate.carrier > 0, -tyre.radius, depth + 1e-9)
        is_wanted = (candidate.outer_depth > least) & (index < nearby.count)
        if anywhere(is_wanted):
            find_slice(candidate, nearby.triangles[candidate.triangle].world, tyre, is_wanted)


@kernel
def governing_row(nearby: Nearby, tyre: Tread) -> tuple[int, float]:
    """A candidate on the body that is the tyre's ground, and the greatest depth among the rest.

    That is the deepest, but a free body counts the less, the less it is under the wheel.
    """
    best, most, second = nearby.first, -math.inf, -math.inf
    for index in range(greatest(nearby.count)):
        row = candidate_row(nearby.first, nearby.count, index)
        candidate = nearby.candidates[row]
        depth = where(index < nearby.count, candidate.depth, -math.inf)
        if anywhere(candidate.carrier > 0):
            tilt = 1.0 - dot(candidate.normal, tyre.up)
            second = where(candidate.carrier > 0, math.inf, second)
            depth -= where(candidate.carrier > 0, tyre.radius * tilt, 0.0)
        best = where(depth > most, row, best)
        most, second = max(most, depth), max(second, min(most, depth))
    return where(nearby.count > 0, best, 0), second


@kernel
def pinches(candidate: Candidate, normal: Vec3, tyre: Tread) -> bool:
    """Whether it presses against a contact with that normal in the world, as a rut's sides do.

    A square corner does too, in stretched space, when the wheel leans across it.
    """
    is_opposed = dot(unit(stretched(candidate.normal, tyre)), normal) < _OPPOSED
    return is_opposed | (dot(candidate.normal, unit(shrunk(normal, tyre))) < _OPPOSED)


@kernel
def bearing_row(nearby: Nearby, governing: int, tyre: Tread) -> int:
    """The deepest candidate on that one's body.

    Of two faces that pinch the tyre it is always the same one, or they would take turns.
    """
    carrier, best = nearby.candidates[governing].carrier, governing
    preferred = tyre.up + cross(tyre.axle, tyre.up) * 0.5 + tyre.axle * 2.0
    for is_pinch in (False, True):
        first = nearby.candidates[best]
        most = where(is_pinch, 0.0 * first.depth, first.depth)
        for index in range(greatest(nearby.count)):
            row = candidate_row(nearby.first, nearby.count, index)
            other = nearby.candidates[row]
            is_better = (other.carrier == carrier) & (other.depth > most)
            if is_pinch:
                is_better &= pinches(other, unit(stretched(first.normal, tyre)), tyre)
                is_better &= dot(other.normal - first.normal, preferred) > 0.0
            best, most = where(is_better, row, best), where(is_better, other.depth, most)
    return best


@shared_kernel
def choose_bearing(nearby: Nearby, tyre: Tread, depth: float) -> tuple[int, float]:
    """For a tyre with more than fixed ground under its middle slice, which is `depth` deep.

    Returns the row of the candidate that is its ground, and the greatest depth among the rest.
    """
    find_slices(nearby, tyre, depth)
    row, second_depth = governing_row(nearby, tyre)
    return bearing_row(nearby, row, tyre), second_depth


@kernel
def further_shift(nearby: Nearby, deepest: Candidate, tyre: Tread) -> tuple[Vec3, float]:
    """The hub's further move, square to the deepest normal, out of the next worst triangle.

    Also returns the mean of the two triangles' slices, weighted by their shares of the load.
    """
    further, middle = deepest.normal * 0.0, deepest.slice
    for index in range(greatest(nearby.count)):
        other = nearby.candidates[candidate_row(nearby.first, nearby.count, index)]
        cosine = dot(deepest.normal, other.normal)
        intrusion = other.depth - cosine * deepest.depth
        intrudes = (other.depth > 0.0) & (intrusion > 1e-9) & (other.carrier == deepest.carrier)
        if anywhere(intrudes):
            # A face that pinches the tyre gets a spring of its own in the rigid solver.
            intrudes &= is_not(pinches(other, unit(stretched(deepest.normal, tyre)), tyre))
            load = intrusion / max(1.0 - cosine * cosine, 1e-9)
            shift = (other.normal - deepest.normal * cosine) * load
            share = load / max(load + max(deepest.depth - cosine * load, 0.0), 1e-30)
            is_worst = intrudes & (dot(shift, shift) > dot(further, further))
            further = where(is_worst, shift, further)
            middle = where(is_worst, deepest.slice + (other.slice - deepest.slice) * share, middle)
    return further, middle


@kernel
def supported_share(
    nearby: Nearby, is_wanted: bool, tyre: Tread, deepest: Candidate, offset: Vec3, depth: float
) -> float:
    """The slice's mean depth when it is moved by `offset` each way, as a share of `depth`."""
    radius = slice_radius(tyre, deepest.slice)
    ahead = behind = radius * radius  # the least squared distances
    for index in range(greatest(nearby.count)):
        candidate = nearby.candidates[candidate_row(nearby.first, nearby.count, index)]
        is_close = candidate.depth > -3.0 * depth  # the rest is not ground about the patch
        if anywhere(is_wanted & is_close & (index < nearby.count)):
            edges, hub = stretched_edges(nearby.triangles[candidate.triangle].world, tyre)
            hub += tyre.axle * deepest.slice
            front, back = offset_from(edges, hub + offset), offset_from(edges, hub - offset)
            ahead = where(is_close, min(ahead, dot(front, front)), ahead)
            behind = where(is_close, min(behind, dot(back, back)), behind)
    mean = 0.0
    for squared in (ahead, behind):
        share = (radius - math.sqrt(squared)) / depth
        mean += 0.5 * where(share > 1.0 - 1e-9, 1.0, share)
    return mean


@kernel
def point_of(
    tyre: Tread, candidate: Candidate, depth: float, normal: Vec3, offset: float
) -> ContactPoint:
    """Leaves stretched space: a normal by the stretch itself, and a position by its inverse."""
    world_normal = stretched(normal, tyre)
    squared = max(dot(world_normal, world_normal), 1e-60)
    scale = 1.0 / math.sqrt(squared)
    arm = shrunk(tyre.axle * offset - normal * max(tyre.radius - depth, 0.0), tyre)
    sideways = dot(world_normal, tyre.axle) * scale
    share = lerp(1.0, squared, min(2.0 * sideways * sideways, 1.0))  # camber alone keeps it at 1
    return ContactPoint(candidate.triangle, depth * scale, share, world_normal * scale, arm)


@kernel
def find_contact(tyre: Tread, nearby: Nearby, shift: Vec3, step: float) -> ContactPoint:
    """`shift` is the hub's move in this substep, which says on which side of a face it is."""
    row, depth, second_depth, outer_depth = nearby.first, -math.inf, -math.inf, -math.inf
    is_aside = nearby.count < 0
    for index in range(greatest(nearby.count)):
        this = candidate_row(nearby.first, nearby.count, index)
        candidate = nearby.candidates[this]
        near, over_ground = nearby.triangles[candidate.triangle], shift
        if anywhere(near.owner > 0):
            owner = nearby.bodies[near.owner]
            over_ground -= point_velocity(owner, tyre.hub - owner.position) * step
            outer_depth = where(near.carrier > 0, math.inf, outer_depth)
        found_depth, could_be, normal = measure(candidate, near.world, tyre, over_ground)
        found_depth = where(index < nearby.count, found_depth, -math.inf)
        row, outer_depth = where(found_depth > depth, this, row), max(outer_depth, could_be)
        is_aside |= (found_depth > 0.0) & (dot(normal, tyre.up) < _UNDER)
        depth, second_depth = max(depth, found_depth), max(second_depth, min(depth, found_depth))
    if anywhere((is_aside | (outer_depth > depth + 1e-9)) & (nearby.count > 0)):
        row, second_depth = choose_bearing(nearby, tyre, depth)

    deepest = nearby.candidates[where(nearby.count > 0, row, 0)]
    depth = where(nearby.count > 0, deepest.depth, -math.inf)
    normal, offset, first_depth = deepest.normal, deepest.slice, max(depth, 1e-9)
    is_pressed = depth > 1e-9
    if anywhere(second_depth > 0.0):
        further, offset = further_shift(nearby, deepest, tyre)
        clearing = normal * first_depth + further
        depth = where(is_pressed, length(clearing), depth)
        normal = where(is_pressed, unit(clearing), normal)

    firmness = 1.0
    patch = first_depth * max(2.0 * tyre.radius - first_depth, 0.0)  # its half-length, squared
    is_on_a_face = (deepest.margin > patch) & (depth < first_depth + 1e-9)
    envelops = is_pressed & is_not(is_on_a_face)
    envelops &= (tyre.envelopment > 0.0) & (first_depth < tyre.radius)
    if anywhere(envelops):
        # Probes at both ends of the patch that a plane would make find all the depth on a
        # plane, r / (R + r) of it on a log of radius r, and none on a thin bar.
        along = unit(cross(tyre.axle, normal)) * math.sqrt(patch)
        supported = supported_share(nearby, envelops, tyre, deepest, along, first_depth)
        firmness = where(envelops, 1.0 - tyre.envelopment * (1.0 - supported), 1.0)

    found = point_of(tyre, deepest, depth, normal, offset)
    share = found.stiffness_share * firmness
    return ContactPoint(found.triangle, found.depth, share, found.normal, found.arm)
