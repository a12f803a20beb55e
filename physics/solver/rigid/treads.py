"""Tyres' treads in the rigid solve, as springs between a wheel and a body.

The tyre's own solve takes its ground to keep its velocity. A free ground yields as far as what
holds it allows, which only the rigid solve knows, so that corrects the tyre's forces. And the tyre
has one ground: each other body that its tread meets gets a spring with plain Coulomb friction, as
does a face of its ground that pinches it.
"""

from physics.chassis.rigid_body import BodyKind, apply_impulse, point_velocity, pose_at
from physics.numerics import Vec3, cross, dot, kernel, norm
from physics.solver.constraint import Constraint, ConstraintKind, PartKind, Row
from physics.solver.rigid.detection import contact_margin, friction_between
from physics.solver.rigid.rows import any_tangent, set_rows, speed_of
from physics.solver.rigid.wheels import set_end
from physics.solver.state import State, wheels_of
from physics.solver.wheel_row import WheelRow
from physics.suspension.impulses import contact_force
from physics.tyre.contact import pinches, point_of
from physics.tyre.radial import load_over_substep, radial_force
from physics.tyre.records import Contact
from physics.tyre.shape import Tread, tread_of

MAX_TREADS = 4  # springs of one tyre's tread


@kernel
def set_ends(tread: Constraint, row: int, index: int, arm: Vec3, owner: int, state: State) -> None:
    """All but the second end's arm."""
    set_end(tread.one, row, PartKind.WHEEL, index, state)
    set_end(tread.two, owner, PartKind.GROUND, -1, state)
    tread.one.arm, tread.gap, tread.approach_speed = arm, 0.0, 0.0


@kernel
def set_spring(row: Row, force: float, slope: float, step: float) -> None:
    """For a row whose force is `force` - `slope` * its speed."""
    row.target, row.softness = force / slope, 1.0 / (slope * step)


@kernel
def deepest_unborne(wheel: WheelRow, shape: Tread, state: State, first: int, count: int) -> int:
    """The row of the deepest candidate that no spring bears on yet; 0 if none."""
    contact, best = wheel.tyre.state.contact, 0
    for row in range(wheel.first_candidate, wheel.first_candidate + wheel.candidate_count):
        candidate = state.candidates[row]
        is_borne = contact.touching and candidate.carrier == state.near[contact.triangle].carrier
        is_borne = is_borne and not pinches(candidate, contact.normal.direction, shape)
        for tread in state.constraints[first:count]:
            if candidate.carrier == (tread.two.body if tread.is_pair else 0):
                is_borne |= not pinches(candidate, tread.normal.direction, shape)
        if not is_borne and (best == 0 or candidate.depth > state.candidates[best].depth):
            best = row
    return best


@kernel
def add_second_treads(row: int, state: State, count: int, step: float) -> int:
    """Call before any force has changed the velocities by which the depths were predicted."""
    body, group = state.bodies[row], state.groups[row]
    for index, wheel in enumerate(wheels_of(group, state)):
        tyre, speeds, first = wheel.tyre, state.wheel_speeds[group.first_speeds + index], count
        while tyre.enabled and count - first < MAX_TREADS - 1:
            shape = tread_of(tyre.params, speeds.hub, speeds.axle, body.axes.up)
            best = deepest_unborne(wheel, shape, state, first, count)
            candidate = state.candidates[best]
            if best == 0 or candidate.depth < -contact_margin(step):
                break
            found = point_of(shape, candidate, candidate.depth, candidate.normal, candidate.slice)
            tread, near = state.constraints[count], state.near[candidate.triangle]
            arm, other = speeds.hub - body.position + found.arm, state.bodies[near.owner]
            set_ends(tread, row, index, arm, near.owner, state)
            end = body.position + arm + point_velocity(body, speeds.hub - body.position) * step
            tread.two.arm = end - pose_at(other, body.clock + step)[0]
            set_rows(
                tread, found.normal, any_tangent(found.normal), state.bodies, state.wheel_speeds
            )
            tread.kind, tread.two.tag = ConstraintKind.SECOND_TREAD, near.world.tag
            tread.friction = friction_between(tread.one, tread.two, state)

            share = found.stiffness_share * tyre.condition.radial_rate / tyre.params.radial_rate
            force, rate = radial_force(tyre.params, found.depth, share)
            force += rate * step * speed_of(tread.normal, tread, state.bodies, state.wheel_speeds)
            damping = tyre.params.radial_damper_rate if found.depth > 0.0 else 0.0
            set_spring(tread.normal, force, max(rate * step + damping, 1e-9), step)
            count += 1
    return count


@kernel
def is_on_a_free_body(contact: Contact, row: int, state: State) -> bool:
    ground = state.bodies[contact.ground]
    is_stepped = ground.kind >= BodyKind.DYNAMIC and ground.island == state.bodies[row].island
    return contact.touching and is_stepped


@kernel
def push_grounds(row: int, state: State, step: float, is_first: bool) -> None:
    """Gives free grounds the reaction to the tyres' forces, less what they have had of it."""
    for wheel in wheels_of(state.groups[row], state):
        contact = wheel.tyre.state.contact
        if is_on_a_free_body(contact, row, state):
            impulse = contact_force(contact) * step
            reaction = -impulse if is_first else contact.impulse - impulse
            apply_impulse(
                state.bodies[contact.ground], reaction, cross(contact.ground_arm, reaction)
            )
            contact.impulse = impulse


@kernel
def add_treads(row: int, state: State, count: int, step: float) -> int:
    """After the tyres' solve, whose forces they start from."""
    bodies, speeds = state.bodies, state.wheel_speeds
    for index, wheel in enumerate(wheels_of(state.groups[row], state)):
        contact, slip = wheel.tyre.state.contact, wheel.tyre.state.slip
        if not is_on_a_free_body(contact, row, state):
            continue
        tread, normal = state.constraints[count], contact.normal
        set_ends(tread, row, index, contact.arm, contact.ground, state)
        tread.two.arm = contact.ground_arm
        set_rows(tread, normal.direction, contact.longitudinal.direction, bodies, speeds)
        force, slope = load_over_substep(wheel.tyre, step)
        force -= slope * dot(contact.chord_velocity, normal.direction)
        set_spring(tread.normal, force, max(slope, 1e-9), step)
        tread.kind, tread.normal.impulse = ConstraintKind.TREAD, normal.force * step

        yielded = (
            point_velocity(bodies[contact.ground], contact.ground_arm) - contact.ground_velocity
        )
        for tangent, axis, carcass in (
            (tread.tangent, contact.longitudinal, slip.longitudinal),
            (tread.bitangent, contact.lateral, slip.lateral),
        ):
            solved_at = speed_of(tangent, tread, bodies, speeds) + dot(yielded, axis.direction)
            impedance = max(carcass.impedance, 1e-9)
            set_spring(tangent, axis.force + impedance * solved_at, impedance, step)
            tangent.impulse = axis.force * step
        grip = max(norm(contact.longitudinal.force, contact.lateral.force), slip.lateral.limit)
        tread.friction = grip / normal.force if normal.force > 0.0 else 0.0
        count += 1
    return count


@kernel
def correct_tyre(tread: Constraint, state: State, step: float) -> None:
    tyre = wheels_of(state.groups[tread.one.body], state)[tread.one.wheel].tyre
    contact, slip = tyre.state.contact, tyre.state.slip
    speed = speed_of(tread.normal, tread, state.bodies, state.wheel_speeds)
    speed += dot(contact.chord_velocity, contact.normal.direction)
    deflection = contact.depth - step * (speed - contact.predicted_separation_speed)
    contact.normal.force = tread.normal.impulse / step
    contact.deflection = max(deflection, 0.0) if tread.normal.impulse > 0.0 else 0.0
    for tangent, axis, carcass in (
        (tread.tangent, contact.longitudinal, slip.longitudinal),
        (tread.bitangent, contact.lateral, slip.lateral),
    ):
        change = tangent.impulse / step - axis.force
        axis.force, carcass.force = axis.force + change, carcass.force + change
        carcass.carcass_force += carcass.spring_share * change
