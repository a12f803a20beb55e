"""Skid points: the body's own rigid contacts with the ground, which look one substep ahead.

Bullet's hull catches on the inner edges of a flat mesh. These points meet only a triangle's face,
and stand a few centimetres outside that hull, so that a sliding body never reaches it.
"""

import math

from physics.chassis.rigid_body import BodyState, mobility, point_velocity, push
from physics.chassis.stand import FOOT_RADIUS
from physics.collision.triangles import NearTriangle, nearest_to_origin
from physics.group_state import GroupState
from physics.kernel import kernel
from physics.state import SkidContact, State
from physics.vector import ZERO, Vec3, clamp, cross, dot, length, to_world

SKIN = 0.04  # m, the radius of a skid point
_EDGE_REACH = 0.005  # m past its edges at which a triangle still counts
_MOST_RECOVERY_SPEED = 0.3  # m/s
_ITERATIONS = 10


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
    foot = nearest_to_origin(triangle.a - point, triangle.b - point, triangle.c - point)
    if length(foot) > _EDGE_REACH:
        return False
    contact.arm, contact.normal, contact.ground_velocity = arm, normal, ground_velocity
    contact.least_parting = -gap / step
    if gap < 0.0:
        contact.least_parting = min(-0.2 * gap / step, _MOST_RECOVERY_SPEED)
    contact.impulse, contact.friction = 0.0, ZERO
    return True


@kernel
def solve_contact(contact: SkidContact, body: BodyState, friction: float) -> None:
    arm, normal = contact.arm, contact.normal
    parting = dot(point_velocity(body, arm) - contact.ground_velocity, normal)
    needed = (contact.least_parting - parting) / mobility(body, normal, cross(arm, normal))
    change = max(needed, -contact.impulse)
    contact.impulse += change
    push(body, normal * change, cross(arm, normal) * change)

    slide = point_velocity(body, arm) - contact.ground_velocity
    slide -= normal * dot(slide, normal)
    speed = length(slide)
    total = contact.friction
    if speed > 1e-12:
        direction = slide * (1.0 / speed)
        total -= slide * (1.0 / mobility(body, direction, cross(arm, direction)))
    total *= min(1.0, friction * contact.impulse / max(length(total), 1e-30))
    push(body, total - contact.friction, cross(arm, total - contact.friction))
    contact.friction = total


@kernel
def solve_skid_points(body: BodyState, group: GroupState, state: State, step: float) -> None:
    contacts, count = state.skid_contacts, 0
    for row in range(group.first_skid, group.first_skid + group.skid_count):
        point = state.skid_points[row]
        if point.is_stand and group.coupling.tractor:
            continue
        arm, radius = to_world(body.axes, point.local), FOOT_RADIUS if point.is_stand else SKIN
        for near in state.near[group.first_near : group.first_near + group.near_count]:
            if count < len(contacts) and try_contact(
                contacts[count], body, arm, radius, near, state.bodies[near.owner], step
            ):
                contact = contacts[count]
                contact.point, point.tag = row, near.world.tag
                relative = point_velocity(body, arm) - contact.ground_velocity
                contact.approach = -dot(relative, contact.normal)
                count += 1

    for iteration in range(_ITERATIONS):
        for index in range(count):  # to and fro, so that no side is always first
            contact = contacts[count - 1 - index if iteration % 2 else index]
            solve_contact(contact, body, group.scrape_friction)

    for contact in contacts[:count]:
        if contact.impulse > 0.0:
            point = state.skid_points[contact.point]
            point.impulse += contact.impulse
            point.impact_speed = max(point.impact_speed, contact.approach)
            point.slide_speed = length(point_velocity(body, contact.arm) - contact.ground_velocity)
            group.scraping = True
            if point.is_stand:
                impulse = contact.normal * contact.impulse + contact.friction
                group.coupling.force += impulse * (1.0 / step)
