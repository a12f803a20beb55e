"""Load sharing: an equaliser moves spring travel from one wheel of a tandem to the others.

Its shifts sum to zero along each side. Each substep they take one Newton step toward equal forces,
which only ever lowers the springs' energy.
"""

from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.numerics import Packs, abreast, anywhere, kernel, maximum, where
from physics.suspension.elements import anti_roll_force, spring_force
from physics.suspension.records import Suspension


@kernel
def equalise(wheels: Packs[Suspension]) -> None:
    for wheel in abreast(wheels):
        params, state, links = wheel.params, wheel.state, wheel.links.state
        partner = wheels[params.partner].state
        travel = where(params.has_linkage, links.spring_travel, state.travel) - state.equaliser
        spring = spring_force(params, travel)
        twist = state.travel - state.equaliser - (partner.travel - partner.equaliser)
        bar = anti_roll_force(params, twist)
        at_rest = params.static_load - params.mass * STANDARD_GRAVITY
        links.imbalance = (
            spring.force + bar.force - at_rest - params.equaliser_rate * state.equaliser
        )
        links.stiffness = spring.slope + 2.0 * bar.slope + params.equaliser_rate
    for wheel in abreast(wheels):
        links, index = wheel.links.state, wheel.params.tandem_next
        count, counted = wheel.params.tandem_count, 1
        excess, stiffness = 0.0 * links.imbalance, links.stiffness
        while anywhere(count > counted):
            other = wheels[index]
            excess += where(count > counted, links.imbalance - other.links.state.imbalance, 0.0)
            stiffness = maximum(stiffness, other.links.state.stiffness)
            index, counted = other.params.tandem_next, counted + 1
        wheel.state.equaliser += excess / (count * stiffness)
