"""Where a tyre's whole shape meets the triangles near it.

Space is stretched along the axle until the tyre is a sphere. The deflection is then the smallest
shift that clears the two governing triangles, so flat ground gives the same however it is cut.
"""

import math
from typing import NamedTuple

from physics.chassis.rigid_body import point_velocity
from physics.collision.triangles import Span, Triangle, foot_on, offset_from, span_of
from physics.kernel import kernel
from physics.lanes import anywhere, everywhere, greatest, is_not, where
from physics.state import Candidate, State
from physics.vector import Vec3, cross, dot, length, unit
from physics.wheel_state import WheelState


class Tyre(NamedTuple):
    """A tyre where it will be at the end of the substep."""

    hub: Vec3
    axle: Vec3
    radius: float
    stretch: float  # its diameter over its width


class Contact(NamedTuple):
    triangle: int  # row of the deepest among the near ones
    depth: float  # m
    firmness: float  # share of the radial stiffness that this ground brings out
    normal: Vec3
    arm: Vec3  # m from the hub


@kernel
def stretched(vector: Vec3, tyre: Tyre) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (tyre.stretch - 1.0))


@kernel
def shrunk(vector: Vec3, tyre: Tyre) -> Vec3:
    return vector + tyre.axle * (dot(vector, tyre.axle) * (1.0 / tyre.stretch - 1.0))


@kernel
def stretched_span(triangle: Triangle, tyre: Tyre) -> tuple[Span, Vec3]:
    """The triangle, and the hub as seen from its corner."""
    a = triangle.a
    span = span_of(stretched(triangle.b - a, tyre), stretched(triangle.c - a, tyre))
    return span, stretched(tyre.hub - a, tyre)


@kernel
def candidate_row(wheel: WheelState, index: int) -> int:
    """A list shorter than the other lanes' repeats its last entry, and an empty one has row 0."""
    last = wheel.candidate_count - 1
    return where(last >= 0, wheel.first_candidate + min(last, index), 0)


@kernel
def measure(candidate: Candidate, triangle: Triangle, tyre: Tyre, shift: Vec3) -> float:
    """Sets and returns the triangle's depth, and its push, for a hub that arrives by `shift`."""
    normal = triangle.normal
    after = dot(normal, tyre.hub - triangle.a)
    before = after - dot(normal, shift)
    facing = shrunk(normal, tyre)
    scale = math.copysign(1.0 / length(facing), before)
    height, push = after * scale, facing * scale  # negative if the hub would cross the plane
    span, hub = stretched_span(triangle, tyre)
    _, _, margin = foot_on(span, hub)
    if anywhere(height < 0.0):
        crossing = hub - stretched(shift, tyre) * (after / (after - before))
        margin = where(height < 0.0, foot_on(span, crossing)[2], margin)
    if not everywhere(margin >= 0.0):
        offset = offset_from(span, hub)
        distance = max(length(offset), 1e-12)
        height = where(margin >= 0.0, height, distance)
        push = where(margin >= 0.0, push, offset * (1.0 / distance))
    candidate.depth, candidate.margin, candidate.push = tyre.radius - height, margin, push
    return tyre.radius - height


@kernel
def further_shift(wheel: WheelState, first: Candidate, state: State) -> Vec3:
    """What clears the triangle that intrudes most once the deepest is cleared."""
    extra = first.push * 0.0
    for index in range(greatest(wheel.candidate_count)):
        other = state.candidates[candidate_row(wheel, index)]
        cosine = dot(first.push, other.push)
        intrusion = other.depth - cosine * first.depth
        intrudes = (other.depth > 0.0) & (intrusion > 1e-9)
        if anywhere(intrudes):
            # Opposite faces that pinch the tyre would squirt it out without limit.
            sine_squared = max(1.0 - cosine * cosine, where(cosine < 0.0, 0.1, 1e-9))
            shift = (other.push - first.push * cosine) * (intrusion / sine_squared)
            extra = where(intrudes & (dot(shift, shift) > dot(extra, extra)), shift, extra)
    return extra


@kernel
def support(
    wheel: WheelState, is_wanted: bool, tyre: Tyre, along: Vec3, full: float, state: State
) -> float:
    """The tyre's mean depth with its hub moved by `along` each way, as a share of `full`."""
    ahead = behind = tyre.radius * tyre.radius  # the least squared distances
    for index in range(greatest(wheel.candidate_count)):
        candidate = state.candidates[candidate_row(wheel, index)]
        is_close = candidate.depth > -3.0 * full  # the rest is not ground about the patch
        if anywhere(is_wanted & is_close & (index < wheel.candidate_count)):
            span, hub = stretched_span(state.near[candidate.triangle].world, tyre)
            front, back = offset_from(span, hub + along), offset_from(span, hub - along)
            ahead = where(is_close, min(ahead, dot(front, front)), ahead)
            behind = where(is_close, min(behind, dot(back, back)), behind)
    borne = 0.0
    for squared in (ahead, behind):
        share = (tyre.radius - math.sqrt(squared)) / full
        borne += 0.5 * where(share > 1.0 - 1e-9, 1.0, share)
    return borne


@kernel
def find_contact(wheel: WheelState, tyre: Tyre, shift: Vec3, state: State, step: float) -> Contact:
    """`shift` is the hub's move in this substep."""
    deepest, depth, second_depth = wheel.first_candidate, -math.inf, -math.inf
    for index in range(greatest(wheel.candidate_count)):
        row = candidate_row(wheel, index)
        near, over_ground = state.near[state.candidates[row].triangle], shift
        if anywhere(near.owner > 0):
            owner = state.bodies[near.owner]
            over_ground -= point_velocity(owner, tyre.hub - owner.position) * step
        found = measure(state.candidates[row], near.world, tyre, over_ground)
        found = where(index < wheel.candidate_count, found, -math.inf)
        deepest, second_depth = (
            where(found > depth, row, deepest),
            max(second_depth, min(depth, found)),
        )
        depth = max(depth, found)

    first, is_pressed = state.candidates[deepest], depth > 1e-9
    push, full = first.push, max(depth, 1e-9)
    if anywhere(second_depth > 0.0):
        clearing = push * full + further_shift(wheel, first, state)
        depth = where(is_pressed, length(clearing), depth)
        push = where(is_pressed, unit(clearing), push)

    firmness, envelopment = 1.0, wheel.settings.tyre.envelopment
    patch = full * max(2.0 * tyre.radius - full, 0.0)  # its half-length, squared
    is_on_a_face = (first.margin > patch) & (depth < full + 1e-9)
    envelops = is_pressed & is_not(is_on_a_face) & (envelopment > 0.0) & (full < tyre.radius)
    if anywhere(envelops):
        # Probes at both ends of the patch that a plane would make find all the depth on a
        # plane, r / (R + r) of it on a log of radius r, and none on a thin bar.
        along = unit(cross(tyre.axle, push)) * math.sqrt(patch)
        borne = support(wheel, envelops, tyre, along, full, state)
        firmness = where(envelops, 1.0 - envelopment * (1.0 - borne), 1.0)

    # A normal maps back by the stretch itself, and a position by its inverse.
    normal = stretched(push, tyre)
    scale = 1.0 / max(length(normal), 1e-30)
    arm = shrunk(push * -max(tyre.radius - depth, 0.0), tyre)
    return Contact(first.triangle, depth * scale, firmness, normal * scale, arm)
