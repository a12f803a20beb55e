"""Electric motors on axles and wheels, and regeneration in place of the brakes.

A motor is geared rigidly to its wheels, and is solved with them as the clutch is.
"""

from physics.numerics import Packs, abreast, clamp, kernel
from physics.powertrain.brakes import hand_to_motor, service_torque
from physics.powertrain.driveline import (
    MAX_SWEEPS,
    add_torque,
    axle_locking_torque,
    solve_axle,
)
from physics.powertrain.engine import full_torque, regeneration_share
from physics.powertrain.records import Brake, Drive, DriverInputs, Motor, Powertrain
from physics.powertrain.settings import MotorKind
from physics.powertrain.traction import (
    MOST_ENGINE_BRAKING,
    grip_and_excess,
    response_time,
    spin_brake,
)
from physics.tyre.records import Spin, Tyre


@kernel
def has_own_differential(powertrain: Powertrain, motor: Motor, drive: Drive, index: int) -> bool:
    """Whether the motor's axle has a differential that no engine's driveline solves."""
    return motor.other != index and not (
        powertrain.params.present and drive.params.torque_share > 0.0
    )


@kernel
def measure_traction(
    powertrain: Powertrain,
    ahead: float,
    motors: Packs[Motor],
    drives: Packs[Drive],
    tyres: Packs[Tyre],
    step: float,
) -> None:
    """Sets the torque that each tyre can take from a motor, less what removes its excess spin."""
    state = powertrain.state
    for motor, drive, tyre in abreast(motors, drives, tyres):
        held, excess = grip_and_excess(tyre, ahead)
        inertia = tyre.params.inertia + motor.wheel_inertia
        from_engine = ahead * drive.params.torque_share * state.ratio * state.clutch_torque
        motor.state.grip_torque = held - from_engine - inertia * excess / response_time(step)


@kernel
def traction_cap(
    powertrain: Powertrain,
    index: int,
    demanded: float,
    motors: Packs[Motor],
    drives: Packs[Drive],
    brakes: Packs[Brake],
    tyres: Packs[Tyre],
) -> float:
    """N m that a motor's wheels can take in all. Of an axle's two, it brakes the one that spins."""
    other = motors[index].other
    if other == index:
        return motors[index].state.grip_torque
    is_left_weaker = motors[index].state.grip_torque < motors[other].state.grip_torque
    weak, strong = (index, other) if is_left_weaker else (other, index)
    least, most = motors[weak].state.grip_torque, motors[strong].state.grip_torque
    least += 2.0 * axle_locking_torque(powertrain, drives[index], max(least + most, 0.0))
    surplus = min(most, 0.5 * demanded) - least
    braking = spin_brake(drives[weak], brakes[weak], tyres[weak], tyres[strong], surplus)
    tyres[weak].state.spin.brake_torque += braking
    powertrain.state.tcs_active |= braking > 0.0
    return motors[weak].state.grip_torque + braking + min(least + braking, most)


@kernel
def control_motors(
    powertrain: Powertrain,
    inputs: DriverInputs,
    motors: Packs[Motor],
    drives: Packs[Drive],
    brakes: Packs[Brake],
    tyres: Packs[Tyre],
    step: float,
) -> None:
    """Sets each motor's range of torque: toward its redline to drive, and toward rest to brake."""
    state, ahead = powertrain.state, float(inputs.selector)
    has_tcs = powertrain.params.assists.tcs
    if has_tcs and state.throttle > 0.0:
        measure_traction(powertrain, ahead, motors, drives, tyres, step)
    for index, motor in enumerate(motors):
        if motor.params.kind == MotorKind.NONE:
            continue
        params, running, other = motor.params, motor.state, motor.other
        left, right = tyres[index], tyres[other]
        gearing = params.ratio / (1.0 if other == index else 2.0)  # to each wheel's torque
        running.speed = 0.5 * params.ratio * (left.state.spin.speed + right.state.spin.speed)
        available = min(params.torque, params.power / max(abs(running.speed), 1e-9))
        fade = abs(regeneration_share(running.speed, params.redline))
        coasting = fade * min(params.braking * params.torque, available) * abs(ahead)
        torque = state.throttle * available * abs(ahead) - (1.0 - state.throttle) * coasting
        torque = min(torque, state.power_share * available)
        if has_tcs and torque > 0.0:
            demanded = torque * params.ratio
            cap = traction_cap(powertrain, index, demanded, motors, drives, brakes, tyres)
            state.tcs_active |= cap < demanded
            torque = clamp(cap / params.ratio, 0.0, torque)
        elif has_tcs:
            grip = min(left.state.slip.longitudinal.limit, right.state.slip.longitudinal.limit)
            torque = max(torque, -MOST_ENGINE_BRAKING * grip * left.rolling_radius / gearing)

        if torque > 0.0:
            running.governed_speed = ahead * params.redline
            running.least_torque = min(ahead * torque, 0.0)
            running.most_torque = max(ahead * torque, 0.0)
            continue
        wanted = min(
            service_torque(brakes[index], left.state.spin, inputs.handbrake),
            service_torque(brakes[other], right.state.spin, inputs.handbrake),
        )
        spare = max(params.regeneration * fade * available + torque, 0.0)
        blended = min(wanted / gearing, spare)
        hand_to_motor(brakes[index], left.state.spin, blended * gearing)
        if other != index:
            hand_to_motor(brakes[other], right.state.spin, blended * gearing)
        running.governed_speed = 0.0
        running.least_torque, running.most_torque = torque - blended, blended - torque


@kernel
def blend_engine(
    powertrain: Powertrain,
    handbrake: float,
    drives: Packs[Drive],
    brakes: Packs[Brake],
    spins: Packs[Spin],
) -> None:
    """An electric engine takes over as much of the braking as every driven wheel has."""
    params, state = powertrain.params, powertrain.state
    speed, gearing = state.engine_speed, abs(state.ratio)
    if state.most_torque > 0.0 or speed <= 0.0 or state.gear == 0:
        return
    available = full_torque(params, speed) * regeneration_share(speed, params.engine.redline)
    blended = max(params.engine.regeneration * available + state.most_torque, 0.0)
    for index, drive in enumerate(drives):
        if drive.params.torque_share > 0.0:
            wanted = service_torque(brakes[index], spins[index], handbrake)
            blended = min(blended, wanted / (gearing * drive.params.torque_share))
    for each, brake, spin in abreast(drives, brakes, spins):
        hand_to_motor(brake, spin, blended * gearing * each.params.torque_share)
    state.least_torque, state.governed_speed = state.most_torque - blended, 0.0


@kernel
def warm_start_motors(
    powertrain: Powertrain, motors: Packs[Motor], drives: Packs[Drive], spins: Packs[Spin]
) -> None:
    """Adds the last substep's torques to the wheels."""
    for index, motor in enumerate(motors):
        if motor.params.kind != MotorKind.NONE:
            half = 0.5 * motor.params.ratio * motor.state.shaft_torque
            is_own = has_own_differential(powertrain, motor, drives[index], index)
            across = drives[index].state.axle_torque if is_own else 0.0
            spins[index].driveline_torque += half + across
            spins[motor.other].driveline_torque += half - across


@kernel
def solve_motor(motor: Motor, left: Spin, right: Spin, is_single: bool, step: float) -> float:
    """Returns the change of the torque on its wheels. A single wheel is both left and right."""
    state, half = motor.state, 0.5 * motor.params.ratio
    compliance = half * half * (left.speed_per_torque + right.speed_per_torque)
    compliance *= 2.0 if is_single else 1.0
    free_speed = half * (left.next_speed + right.next_speed) - compliance * state.shaft_torque
    rotor_compliance = step / motor.params.inertia
    needed = (state.governed_speed - free_speed) / max(compliance, 1e-30)
    needed += (state.governed_speed - state.speed) / rotor_compliance
    state.torque = clamp(needed, state.least_torque, state.most_torque)
    unloaded = state.speed + rotor_compliance * state.torque
    torque = (unloaded - free_speed) / (compliance + rotor_compliance)
    state.next_speed = unloaded - rotor_compliance * torque
    change, state.shaft_torque = half * (torque - state.shaft_torque), torque
    add_torque(left, change)
    add_torque(right, change)
    return 2.0 * abs(change)


@kernel
def solve_motors(
    powertrain: Powertrain,
    motors: Packs[Motor],
    drives: Packs[Drive],
    spins: Packs[Spin],
    tolerance: float,
    step: float,
) -> bool:
    """As `solve_driveline`, for the motors and their axles' differentials."""
    for sweep in range(MAX_SWEEPS):
        change = 0.0
        for index, motor in enumerate(motors):
            if motor.params.kind != MotorKind.NONE:
                left, right, drive = spins[index], spins[motor.other], drives[index]
                change = max(change, solve_motor(motor, left, right, motor.other == index, step))
                if has_own_differential(powertrain, motor, drive, index):
                    through = motor.params.ratio * motor.state.shaft_torque
                    change = max(change, solve_axle(powertrain, drive, through, left, right))
        if change <= tolerance:
            return sweep == 0
    return False
