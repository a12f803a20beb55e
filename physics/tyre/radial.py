"""The tyre's radial spring, which carries the load."""

from typing import NamedTuple

from physics.numerics import Vec3, anywhere, clamp, dot, kernel, lerp, maximum, only, where
from physics.tyre.records import Contact, Tyre, TyreParams

_LINEAR_SHARE = 0.6  # of the sidewall's height, past which the tyre stiffens
_TURNED = 0.9995  # cosine between the normals of two substeps, below which there is an edge
_RIM_STIFFENING = 10.0  # added stiffness at the rim, in linear stiffnesses


class ForceAndSlope(NamedTuple):
    """What a force element gives: its force, and the derivative by its own input."""

    force: float  # N
    slope: float  # N/m, or N s/m for a damper


@kernel
def radial_force(
    params: TyreParams, deflection: float, stiffness_share: float = 1.0
) -> ForceAndSlope:
    """The load at a steady deflection in m. `stiffness_share` is 1 on flat ground."""
    rate, rim = params.radial_rate * stiffness_share, rim_force(params, deflection)
    return ForceAndSlope(rate * deflection + rim.force, rate + rim.slope)


@kernel
def rim_force(params: TyreParams, deflection: float) -> ForceAndSlope:
    """The part of the load that rises as the square of the deflection, as the rim nears."""
    sidewall = params.radius - params.rim_radius
    excess = maximum(deflection - _LINEAR_SHARE * sidewall, 0.0)
    stiffening = _RIM_STIFFENING * excess / ((1.0 - _LINEAR_SHARE) * sidewall)
    force = 0.5 * params.radial_rate * stiffening * excess
    return ForceAndSlope(force, params.radial_rate * stiffening)


@kernel
def follow_edge(contact: Contact, normal: Vec3, last_share: float, step: float) -> None:
    """Makes a bar's impulse depend less on where the substeps fall. Call with the new depth set.

    Over an edge the normal turns so fast that the speed along it is a poor sample, so the damper
    takes the change of depth. And the last load carries over when envelopment changes the rate.
    """
    has_turned, contact.missed_speed = dot(normal, contact.normal.direction) < _TURNED, 0.0
    if anywhere(has_turned):
        missed = (contact.depth - contact.deflection) / step + contact.predicted_separation_speed
        only(contact, has_turned).missed_speed = missed
    envelops = min(last_share, contact.stiffness_share) < 1.0 - 1e-9
    if anywhere(envelops):
        change = min(last_share, 1.0) / clamp(contact.stiffness_share, 0.01, 1.0)
        only(contact, envelops).deflection = contact.deflection * change


@kernel
def load_over_substep(tyre: Tyre, step: float) -> ForceAndSlope:
    """`radial_force` with its damper, as: load = force - slope * separation speed.

    A spring taken at the end of the substep damps the wheel's hop by more than its damper does.
    So a rolling tyre's is taken only as far toward the end as this step needs to be stable.
    """
    params, contact = tyre.params, tyre.state.contact
    rate, rim = (
        tyre.condition.radial_rate * contact.stiffness_share,
        rim_force(params, contact.depth),
    )
    stiffness = rate * contact.normal.mobility * (step * step)  # (natural frequency x step)^2
    is_rolling = min(contact.deflection, contact.depth) > 0.0
    implicitness = where(is_rolling, stiffness / (1.0 + stiffness), 1.0)
    load = rate * lerp(contact.deflection, contact.depth, implicitness) + rim.force
    slope = (rate * implicitness + rim.slope) * step
    damping = where(contact.depth > 0.0, params.radial_damper_rate, 0.0)
    load += slope * contact.predicted_separation_speed + damping * contact.missed_speed
    touching = contact.touching
    return ForceAndSlope(where(touching, load, 0.0), where(touching, slope + damping, 0.0))
