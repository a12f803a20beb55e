"""Light, bulky props, such as cones, which a moving vehicle knocks away.

A real one folds. A rigid one would jam between the vehicle and the ground, and lift the vehicle. So
its friction does not grow with the squeeze, a tyre does not climb it, and a body that comes down on
a hollow one sinks into it.
"""

from physics.chassis.rigid_body import STANDARD_GRAVITY, BodyKind, BodyState
from physics.numerics import dot, kernel, norm
from physics.solver.constraint import Constraint
from physics.solver.state import State, neighbour_range, wheels_of

_LIGHT = 0.01  # of the vehicle's mass
_BULKY = 0.14  # m, in its thinnest direction
_MOVING = 0.5  # m/s of the vehicle
_FROM_ABOVE = 0.3  # cosine to gravity
_HOLLOW = 150.0  # kg/m3 of the box round it
_STRENGTH = 20.0  # of its weight, which it bears at a contact before it folds
_FOLDED = 0.02  # m of overlap, from which it stays a skittle until it is free
_UNDERFOOT = 0.7  # cosine to the vehicle's up, above which a prop bears a tyre


@kernel
def bears_a_tyre(row: int, state: State) -> bool:
    for member in state.members[: state.tick[0].wheeled_count]:
        for wheel in wheels_of(state.groups[member], state):
            contact = wheel.tyre.state.contact
            is_under = dot(contact.normal.direction, state.bodies[member].axes.up) > _UNDERFOOT
            if contact.touching and contact.ground == row and is_under:
                return True
    return False


@kernel
def is_skittle(row: int, state: State) -> bool:
    """Call once a tick."""
    prop = state.bodies[row]
    is_met, prop.is_folded = prop.is_folded, False
    for other_row in state.neighbours[neighbour_range(prop)]:
        other = state.bodies[other_row]
        if other.kind == BodyKind.WHEELED and prop.mass < _LIGHT * other.mass:
            forward, left, _ = other.axes
            is_met |= norm(dot(other.velocity, forward), dot(other.velocity, left)) > _MOVING
    thickness = 2.0 * min(prop.box_half.x, prop.box_half.y, prop.box_half.z)
    return is_met and thickness > _BULKY and not bears_a_tyre(row, state)


@kernel
def let_yield(contact: Constraint, skittle: BodyState, downward: float, step: float) -> None:
    """`downward` is the cosine to gravity of the push on it, if that is a vehicle's body's."""
    contact.most_friction = weight = skittle.mass * STANDARD_GRAVITY * step
    half = skittle.box_half
    if downward > _FROM_ABOVE and skittle.mass < _HOLLOW * 8.0 * half.x * half.y * half.z:
        is_folded = contact.gap < -_FOLDED
        blow = 0.0 if is_folded else skittle.mass * max(contact.approach_speed, 0.0)
        contact.most_impulse = blow + _STRENGTH * weight
        skittle.is_folded |= is_folded
