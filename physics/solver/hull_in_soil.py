"""A vehicle's body on soil: its corners sink until Bekker's pressure bears them, and drag.

The rigid solver meets soil only further down, so a car that skims or rests on it does not need that
solver. The soil is plastic: it resists a corner's motion, and never pushes it back up.
"""

from physics.chassis.rigid_body import BodyKind, BodyState, apply_impulse, point_velocity
from physics.chassis.skid import SKIN, SkidPoint, note_scrape
from physics.collision.triangles import Triangle
from physics.ground.soil import STEEPEST_SOIL
from physics.ground.tables import GroundTables
from physics.numerics import ZERO, Rows, Vec3, cross, dot, kernel, length, power, to_local, to_world
from physics.numerics.kernels import shared_kernel
from physics.solver.group_row import GroupRow
from physics.solver.state import State, skid_range

_DEEPEST = 0.2  # m below the soil's surface, where it is rigid to a hull
_CORNER_SHARE = 0.125  # of the body's area in plan, with which a corner bears


@kernel
def upward_normal(triangle: Triangle) -> Vec3:
    return triangle.normal if triangle.normal.z > 0.0 else -triangle.normal


@kernel
def hull_sinkage(body: BodyState, triangle: Triangle, ground: GroundTables) -> float:
    """m by which this body's hull can sink into a triangle of the static ground."""
    material = ground.materials[int(ground.tag_materials[triangle.tag])]
    if not material.has_soil or body.kind != BodyKind.WHEELED:
        return 0.0
    normal = upward_normal(triangle)
    is_floor = normal.z > STEEPEST_SOIL and dot(normal, body.position - triangle.a) > 0.0
    return min(material.soil.depth, _DEEPEST) if is_floor else 0.0


@kernel
def is_over(point: Vec3, triangle: Triangle) -> bool:
    """In plan."""
    a, b, c = triangle.a - point, triangle.b - point, triangle.c - point
    sign = triangle.normal.z
    return min(cross(a, b).z * sign, cross(b, c).z * sign, cross(c, a).z * sign) >= 0.0


@kernel
def corner_mobility(body: BodyState, corner: Vec3) -> float:
    """1/kg: the sum over three directions, which bounds that in any one."""
    x, y, z = corner.x * corner.x, corner.y * corner.y, corner.z * corner.z
    inertia = body.inertia
    return 3.0 / body.mass + (y + z) / inertia.x + (x + z) / inertia.y + (x + y) / inertia.z


@kernel
def find_soil_under_corners(
    body: BodyState, group: GroupRow, triangle: Triangle, margin: float, state: State
) -> None:
    """For this tick, gives the triangle to each corner that is over it and may reach it."""
    normal, ground = upward_normal(triangle), state.ground
    closing = max(-dot(body.velocity, normal), 0.0) + length(body.angular_velocity) * body.reach
    reach = SKIN + margin + closing * state.tick[0].length
    reach -= dot(normal, body.position - triangle.a)
    local_normal = to_local(body.axes, normal)
    for point in state.skid_points[skid_range(group)]:
        if dot(local_normal, point.local) > reach or point.is_stand:
            continue
        if is_over(body.position + to_world(body.axes, point.local), triangle):
            soil, under = ground.materials[int(ground.tag_materials[triangle.tag])].soil, point.soil
            area = _CORNER_SHARE * 4.0 * body.box_half.x * body.box_half.y
            under.is_near = group.is_near_soil = True
            under.normal, under.level, under.tag = normal, dot(normal, triangle.a), triangle.tag
            under.bearing, under.n = area * soil.kphi, soil.n
            under.mobility = corner_mobility(body, point.local)


@kernel
def forget_soil(group: GroupRow, points: Rows[SkidPoint]) -> None:
    """As a tick begins. A corner that is still in soil keeps its force, for warm starting."""
    if group.is_near_soil:
        group.is_near_soil = False
        for point in points:
            point.soil.is_near = False


@shared_kernel
def bear_corners(body: BodyState, group: GroupRow, state: State, step: float) -> None:
    """Warm-starts, and then corrects each force towards what would stop its corner.

    As with the wheels, all are corrected at once, and each of n sees 1/n of the body's mass.
    """
    points = state.skid_points[skid_range(group)]
    force, moment, count = ZERO, ZERO, 0
    for point in points:
        soil = point.soil
        soil.depth = 0.0
        if soil.is_near:
            soil.arm = to_world(body.axes, point.local) - soil.normal * SKIN
            soil.depth = soil.level - dot(soil.normal, body.position + soil.arm)
        if soil.depth > 0.0:
            force, moment = force + soil.force, moment + cross(soil.arm, soil.force)
            count += 1
        else:
            soil.force = ZERO
    if count == 0:
        return
    apply_impulse(body, force * step, moment * step)

    force, moment = ZERO, ZERO
    for point in points:
        soil = point.soil
        if not soil.depth > 0.0:
            continue
        velocity = point_velocity(body, soil.arm)
        needed = soil.force - velocity * (1.0 / (count * soil.mobility * step))
        pressing = dot(needed, soil.normal)
        load = min(max(pressing, 0.0), soil.bearing * power(soil.depth, soil.n))
        friction = needed - soil.normal * pressing
        friction *= min(group.scrape_friction * load / max(length(friction), 1e-9), 1.0)
        change = soil.normal * load + friction - soil.force
        soil.force += change
        force, moment = force + change, moment + cross(soil.arm, change)
        if load > 0.0:
            approach = -dot(velocity, soil.normal)
            slide = velocity + soil.normal * approach
            note_scrape(
                point, to_local(body.axes, soil.arm), load * step, approach, slide, soil.tag
            )
            group.scraping = body.hull_near = True
    apply_impulse(body, force * step, moment * step)
