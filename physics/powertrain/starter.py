"""Stalling and starting, for an engine with a manual clutch."""

import math

from physics.numerics import clamp, kernel
from physics.powertrain.engine import drag_torque
from physics.powertrain.records import Powertrain

FRICTION = 0.08  # of the peak torque: the least that it takes to turn the engine
# These three are in idle speeds.
_STALL_SPEED = 0.3
_FIRING_SPEED = 0.35
_STARTER_SPEED = 0.6  # with no load
_STARTER_TORQUE = 0.5  # of the engine's peak, at rest
_FIRING_ANGLE = 4.0 * math.pi  # rad: one four-stroke cycle


@kernel
def stall_or_start(powertrain: Powertrain, is_cranking: bool, step: float) -> None:
    """A stalled engine is dry friction. It fires once the starter or the wheels spin it."""
    state, engine = powertrain.state, powertrain.params.engine
    speed = state.engine_speed
    state.is_stalled |= speed < _STALL_SPEED * engine.idle
    if not state.is_stalled:
        return
    is_firing = speed > _FIRING_SPEED * engine.idle
    state.cranked_angle = state.cranked_angle + speed * step if is_firing else 0.0
    if state.cranked_angle > _FIRING_ANGLE:
        state.is_stalled, state.cranked_angle = False, 0.0
        return
    friction, starter = max(FRICTION * engine.torque, drag_torque(engine, speed)), 0.0
    if is_cranking:
        shortfall = _STARTER_SPEED * engine.idle - speed
        starter = _STARTER_TORQUE * engine.torque * min(shortfall / (shortfall + speed), 1.0)
        starter = clamp(starter, 0.0, max(friction + engine.inertia * shortfall / step, 0.0))
    state.least_torque, state.most_torque = starter - friction, starter + friction
    state.governed_speed = state.boost = 0.0
