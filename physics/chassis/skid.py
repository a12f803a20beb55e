"""Skid points: the body's own rigid contacts with the ground, which look one substep ahead.

Bullet's hull catches on the inner edges of a flat mesh. These points meet only a triangle's face,
and stand a few centimetres outside that hull, so that a sliding body never reaches it.
"""

import math

from physics.chassis.hitch import Coupling
from physics.chassis.rigid_body import BodyState, apply_impulse, mobility, point_velocity
from physics.collision.triangles import NearTriangle, nearest_to_origin
from physics.numerics import ZERO, Rows, Vec3, clamp, cross, dot, kernel, length, to_world

SKIN = 0.04  # m, the radius of a skid point
# A stand's foot is a large ball, so that it finds the ground and jacks up a nose that is too low.
FOOT_RADIUS = 0.25  # m
_EDGE_REACH = 0.005  # m past its edges at which a triangle still counts
_MOST_RECOVERY_SPEED = 0.3  # m/s at which a point is pushed out of the ground
_ITERATIONS = 10


class SkidPoint:
    local: Vec3  # m, in the body frame
    is_stand: bool  # a trailer's leg, down only while it is uncoupled
    impulse: float  # N s from the ground in the last tick
    slide_speed: float  # m/s
    impact_speed: float  # m/s, the fastest approach in the last tick
    tag: int  # of the triangle that it last touched


class SkidContact:
    """A skid point against one triangle, for one substep. Vectors are in the world frame."""

    point: int  # index of the skid point on its body
    arm: Vec3  # m, from the centre of mass
    normal: Vec3  # unit, towards the body
    ground_velocity: Vec3  # m/s
    approach_speed: float  # m/s, before the solve
    least_separation_speed: float  # m/s; negative while there is still a gap to close
    impulse: float  # N s along the normal, accumulated
    friction: Vec3  # N s, accumulated


@kernel
def try_contact(
    contact: SkidContact,
    body: BodyState,
    arm: Vec3,
    radius: float,
    near: NearTriangle,
    owner: BodyState,
    step: float,
) -> bool:
    """Sets up a speculative contact if the point may reach the face in this substep."""
    triangle = near.world  # where it will be at the end of the substep
    ground_velocity = point_velocity(owner, body.position + arm - owner.position)
    point = body.position + arm + ground_velocity * step
    height = dot(triangle.normal, point - triangle.a)
    normal = triangle.normal * math.copysign(1.0, height)
    if dot(normal, arm) > 0.0:  # the body is on the other side: it must be free to back away
        return False
    gap = abs(height) - radius
    shift = (point_velocity(body, arm) - ground_velocity) * step
    approach = -dot(shift, normal)
    if gap - approach > 0.03:
        return False
    point += shift * clamp(gap / max(approach, 1e-9), 0.0, 1.0)
    point -= normal * dot(normal, point - triangle.a)
    aside = nearest_to_origin(triangle.a - point, triangle.b - point, triangle.c - point)
    if length(aside) > _EDGE_REACH:
        return False
    contact.arm, contact.normal, contact.ground_velocity = arm, normal, ground_velocity
    contact.least_separation_speed = -gap / step
    if gap < 0.0:
        contact.least_separation_speed = min(-0.2 * gap / step, _MOST_RECOVERY_SPEED)
    contact.impulse, contact.friction = 0.0, ZERO
    return True


@kernel
def solve_contact(contact: SkidContact, body: BodyState, friction: float) -> None:
    arm, normal = contact.arm, contact.normal
    separation_speed = dot(point_velocity(body, arm) - contact.ground_velocity, normal)
    needed = (contact.least_separation_speed - separation_speed) / mobility(
        body, normal, cross(arm, normal)
    )
    change = max(needed, -contact.impulse)
    contact.impulse += change
    apply_impulse(body, normal * change, cross(arm, normal) * change)

    slide = point_velocity(body, arm) - contact.ground_velocity
    slide -= normal * dot(slide, normal)
    speed = length(slide)
    total = contact.friction
    if speed > 1e-12:
        direction = slide * (1.0 / speed)
        total -= slide * (1.0 / mobility(body, direction, cross(arm, direction)))
    total *= min(1.0, friction * contact.impulse / max(length(total), 1e-30))
    apply_impulse(body, total - contact.friction, cross(arm, total - contact.friction))
    contact.friction = total


@kernel
def find_skid_contacts(
    contacts: Rows[SkidContact],
    body: BodyState,
    points: Rows[SkidPoint],
    is_coupled: bool,
    triangles: Rows[NearTriangle],
    bodies: Rows[BodyState],
    step: float,
) -> int:
    """Fills the first rows of `contacts`, and returns how many."""
    count = 0
    for index, point in enumerate(points):
        if point.is_stand and is_coupled:
            continue
        arm, radius = to_world(body.axes, point.local), FOOT_RADIUS if point.is_stand else SKIN
        for near in triangles:
            if count < len(contacts) and try_contact(
                contacts[count], body, arm, radius, near, bodies[near.owner], step
            ):
                contact = contacts[count]
                contact.point, point.tag = index, near.world.tag
                relative = point_velocity(body, arm) - contact.ground_velocity
                contact.approach_speed = -dot(relative, contact.normal)
                count += 1
    return count


@kernel
def solve_skid_contacts(contacts: Rows[SkidContact], body: BodyState, friction: float) -> None:
    """Sequential impulses, to and fro, so that no side is always first."""
    count = len(contacts)
    for iteration in range(_ITERATIONS):
        for index in range(count):
            solve_contact(contacts[count - 1 - index if iteration % 2 else index], body, friction)


@kernel
def report_scrapes(
    contacts: Rows[SkidContact],
    body: BodyState,
    points: Rows[SkidPoint],
    coupling: Coupling,
    step: float,
) -> bool:
    """Notes the solved impulses on the points and the stand. Returns whether there were any."""
    is_scraping = False
    for contact in contacts:
        if contact.impulse > 0.0:
            point, is_scraping = points[contact.point], True
            point.impulse += contact.impulse
            point.impact_speed = max(point.impact_speed, contact.approach_speed)
            point.slide_speed = length(point_velocity(body, contact.arm) - contact.ground_velocity)
            if point.is_stand:
                impulse = contact.normal * contact.impulse + contact.friction
                coupling.force += impulse * (1.0 / step)
    return is_scraping
