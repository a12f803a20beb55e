"""Where a tyre's whole shape meets the triangles near it.

Space is stretched along the axle until the tyre is a sphere. The deflection is then the smallest
shift that clears the two governing triangles, so flat ground gives the same however it is cut.
"""

import math

from physics.collision.triangles import NearTriangle, Triangle, inner_margin, nearest_to_origin
from physics.kernel import kernel
from physics.records import Rows
from physics.vector import ZERO, Vec3, cross, dot, length, unit
from physics.wheel_state import WheelState


@kernel
def stretched(vector: Vec3, axle: Vec3, factor: float) -> Vec3:
    return vector + axle * (dot(vector, axle) * (factor - 1.0))


@kernel
def offset_from(triangle: Triangle, hub: Vec3, axle: Vec3, stretch: float) -> Vec3:
    """From the triangle's nearest point to the hub, in stretched space."""
    return -nearest_to_origin(
        stretched(triangle.a - hub, axle, stretch),
        stretched(triangle.b - hub, axle, stretch),
        stretched(triangle.c - hub, axle, stretch),
    )


@kernel
def measure(
    near: NearTriangle, hub: Vec3, shift: Vec3, axle: Vec3, stretch: float, radius: float
) -> None:
    """Sets the triangle's depth and push, for a hub that arrives at `hub` by `shift`."""
    triangle = near.world
    after = dot(triangle.normal, hub - triangle.a)
    before = after - dot(triangle.normal, shift)
    facing = stretched(triangle.normal * math.copysign(1.0, before), axle, 1.0 / stretch)
    scale = 1.0 / length(facing)
    height = after * math.copysign(scale, before)  # negative if the hub would cross the plane
    foot = hub - stretched(facing, axle, 1.0 / stretch) * (height * scale)
    if height < 0.0:
        foot = hub - shift * (after / (after - before))
    near.margin = inner_margin(triangle, foot)
    if near.margin >= 0.0:
        near.push, near.depth = facing * scale, radius - height
        return
    offset = offset_from(triangle, hub, axle, stretch)
    distance = max(length(offset), 1e-12)
    near.push = offset * (1.0 / distance)
    near.depth = radius - distance


@kernel
def clearing_shift(triangles: Rows[NearTriangle], first: NearTriangle) -> Vec3:
    """The smallest shift that clears the deepest triangle, and the one that then most intrudes."""
    extra = ZERO
    for other in triangles:
        if other.depth > 0.0:
            cosine = dot(first.push, other.push)
            intrusion = other.depth - cosine * first.depth
            if intrusion > 1e-9:
                # Opposite faces that pinch the tyre would squirt it out without limit.
                sine_squared = max(1.0 - cosine * cosine, 0.1 if cosine < 0.0 else 1e-9)
                shift = (other.push - first.push * cosine) * (intrusion / sine_squared)
                if dot(shift, shift) > dot(extra, extra):
                    extra = shift
    return first.push * first.depth + extra


@kernel
def support(
    triangles: Rows[NearTriangle],
    probe: Vec3,
    axle: Vec3,
    stretch: float,
    radius: float,
    full: float,
) -> float:
    """Depth of the tyre if its hub were at `probe`, as a share of `full`, up to 1."""
    deepest = 0.0
    for near in triangles:
        if near.depth > -3.0 * full:  # the probe moves no nearer than this to anything
            deepest = max(deepest, radius - length(offset_from(near.world, probe, axle, stretch)))
            if deepest > full * (1.0 - 1e-9):
                return 1.0
    return deepest / full


@kernel
def find_contact(
    wheel: WheelState, triangles: Rows[NearTriangle], hub: Vec3, axle: Vec3
) -> tuple[int, Vec3, Vec3]:
    """Sets depth and firmness from triangles that `measure` has seen.

    Returns the deepest one's index, the normal, and the arm from the hub to the contact.
    """
    tyre = wheel.settings.tyre
    stretch = 2.0 * tyre.radius / tyre.width
    deepest = 0
    for index in range(1, len(triangles)):
        if triangles[index].depth > triangles[deepest].depth:
            deepest = index
    first = triangles[deepest]
    push, depth = first.push, first.depth
    wheel.now.firmness = 1.0
    if depth > 1e-9:
        shift = clearing_shift(triangles, first)
        depth = length(shift)
        push = shift * (1.0 / depth)
        patch = first.depth * (2.0 * tyre.radius - first.depth)  # its half-length, squared
        is_on_a_face = first.margin > patch and depth < first.depth + 1e-9
        if tyre.envelopment > 0.0 and first.depth < tyre.radius and not is_on_a_face:
            # Probes at both ends of the patch that a plane would make find all the depth on a
            # plane, r / (R + r) of it on a log of radius r, and none on a thin bar.
            along = unit(cross(axle, push)) * math.sqrt(patch)
            borne = 0.0
            for probe in (hub + along, hub - along):
                borne += 0.5 * support(triangles, probe, axle, stretch, tyre.radius, first.depth)
            wheel.now.firmness = 1.0 - tyre.envelopment * (1.0 - borne)

    # A normal maps back by the stretch itself, and a position by its inverse.
    normal = stretched(push, axle, stretch)
    scale = 1.0 / max(length(normal), 1e-30)
    wheel.now.depth = depth * scale
    arm = stretched(push * -max(tyre.radius - depth, 0.0), axle, 1.0 / stretch)
    return deepest, normal * scale, arm
