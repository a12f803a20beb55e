"""What the engine and the motors draw and lose, and the momentum of their rotors."""

import math

from physics.numerics import ZERO, Packs, Vec3, abreast, kernel, total
from physics.powertrain.records import Motor, Powertrain, PowertrainState
from physics.powertrain.settings import Crankshaft, EngineKind, MotorKind
from physics.powertrain.starter import FRICTION
from physics.tyre.records import Spin


@kernel
def draw_from_battery(state: PowertrainState, work: float, efficiency: float) -> None:
    """For `work` J on a rotor; negative work charges it."""
    drawn = work / efficiency if work > 0.0 else work * efficiency
    state.battery_energy += drawn
    state.lost_energy += drawn - work


@kernel
def add_rotor(state: PowertrainState, axis: Vec3, speed: float, next_speed: float) -> None:
    """`axis` is as long as the rotor's inertia."""
    state.rotor_momentum += axis * next_speed
    state.rotor_spin_up += axis * (next_speed - speed)


@kernel
def account_for_engine(powertrain: Powertrain, step: float) -> None:
    """Fuel follows a Willans line: it pays for the work and the friction, at one efficiency.

    The engine's drag is its friction, but near idle, where fuel is still burned to overcome it.
    """
    params, state, engine = powertrain.params, powertrain.state, powertrain.params.engine
    turn = 0.5 * (state.engine_speed + state.next_engine_speed) * step  # rad
    work, way = state.engine_torque * turn, 1.0
    if engine.kind == EngineKind.ELECTRIC:
        draw_from_battery(state, work, engine.efficiency * params.gearbox.efficiency)
        way = math.copysign(1.0, state.ratio)
    elif state.is_stalled:
        starter = 0.5 * (state.least_torque + state.most_torque) * turn
        state.battery_energy += starter
        state.lost_energy += starter - work
    else:
        drag = max(-state.least_torque, 0.0)
        burned = (state.engine_torque + drag) / params.gearbox.efficiency
        burned += max(FRICTION * engine.torque - drag, 0.0)
        state.fuel_energy += burned * turn / engine.efficiency
        state.lost_energy += burned * turn / engine.efficiency - work
    state.lost_energy += state.engine_load * turn

    # A crankshaft along the body turns clockwise from the front, and one across it as the wheels.
    is_along = engine.crankshaft == Crankshaft.LONGITUDINAL
    axis = Vec3(-1.0, 0.0, 0.0) if is_along else Vec3(0.0, 1.0, 0.0)
    add_rotor(state, axis * (way * engine.inertia), state.engine_speed, state.next_engine_speed)


@kernel
def account_for_motors(powertrain: Powertrain, motors: Packs[Motor], step: float) -> None:
    """With no engine, its outputs give the fastest motor's speed and the motors' whole torque."""
    state, fastest, torque = powertrain.state, 0.0, 0.0
    for motor in motors:
        if motor.params.kind != MotorKind.NONE:
            running = motor.state
            turn = 0.5 * (running.speed + running.next_speed) * step
            draw_from_battery(state, running.torque * turn, motor.params.efficiency)
            state.lost_energy += running.shaft_torque * turn
            axis = Vec3(0.0, motor.params.inertia, 0.0)
            add_rotor(state, axis, running.speed, running.next_speed)
            fastest, torque = max(fastest, abs(running.next_speed)), torque + running.torque
    if not powertrain.params.present:
        state.next_engine_speed = fastest
        state.engine_torque = -torque if state.gear < 0 else torque


@kernel
def account_for_energy(
    powertrain: Powertrain, motors: Packs[Motor], spins: Packs[Spin], step: float
) -> None:
    """Call it with the substep solved. What left a rotor and reached no wheel was lost in slip."""
    state = powertrain.state
    state.rotor_momentum = state.rotor_spin_up = ZERO
    if powertrain.params.present:
        account_for_engine(powertrain, step)
    if powertrain.fitted.has_motors:
        account_for_motors(powertrain, motors, step)
    for spin in abreast(spins):
        turn = 0.5 * (spin.speed + spin.next_speed) * step
        state.lost_energy -= total(spin, spin.driveline_torque * turn)
