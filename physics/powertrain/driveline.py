"""The driveline: the clutch and the differentials, from wheel speeds to wheel torques.

Each is dry friction between shafts: it takes the torque that brings their speeds together at the
end of the substep, up to its limit. Of a wheel it knows only its `Spin`, which answers a torque by
the slope of its own last solve. The caller solves the wheels again until the torques stop changing.
"""

from physics.numerics import Packs, abreast, clamp, kernel
from physics.powertrain.records import RIGID, Drive, Powertrain
from physics.powertrain.settings import ClutchKind, Differential, EngineKind
from physics.tyre.records import Spin

MAX_SWEEPS = 20


@kernel
def add_torque(spin: Spin, torque: float) -> None:
    spin.driveline_torque += torque
    spin.next_speed += spin.speed_per_torque * torque
    spin.next_longitudinal_force += spin.force_per_speed * spin.speed_per_torque * torque


@kernel
def leads_axle(drive: Drive, index: int) -> bool:
    """Whether this is the left wheel of a driven axle, or its only one."""
    return drive.params.torque_share > 0.0 and drive.params.partner >= index


@kernel
def locking_torque(
    kind: Differential, preload: float, lock: float, coast_lock: float, torque: float
) -> float:
    """The most N m that a differential moves from one side to the other.

    Its coast ramps take a torque that acts backward, and so also the drive in reverse.
    """
    if kind == Differential.LIMITED_SLIP:
        ramps = coast_lock if torque < 0.0 and coast_lock >= 0.0 else lock
        return preload + 0.5 * ramps * abs(torque)
    return RIGID if kind == Differential.LOCKED else 0.0


@kernel
def axle_locking_torque(powertrain: Powertrain, drive: Drive, through: float) -> float:
    """For an axle that is driven by `through` N m in all."""
    params = drive.params
    if params.locker and powertrain.state.is_axle_locked:
        return RIGID
    return locking_torque(
        params.differential, params.preload, params.lock, params.coast_lock, through
    )


@kernel
def solve_clutch(
    powertrain: Powertrain, drives: Packs[Drive], spins: Packs[Spin], step: float
) -> float:
    """Returns the change of the torque on the wheels. The rev limiter is part of the solve.

    A converter is a damper beside the clutch, which gives `torque_ratio` times what it takes.
    """
    state, engine = powertrain.state, powertrain.params.engine
    speed, compliance = 0.0, 0.0  # rad/s, and rad/s per N m, of the gearbox's input shaft
    for index, spin in enumerate(spins):
        gearing = state.ratio * drives[index].params.torque_share
        speed += gearing * spin.next_speed
        compliance += gearing * gearing * spin.speed_per_torque
    free_speed = speed - compliance * state.clutch_torque
    engine_compliance = step / engine.inertia

    # The engine gives what the throttle allows, or less if that would pass the redline.
    limit = state.clutch_limit if compliance > 0.0 else 0.0
    governed, damping, gain = state.governed_speed, state.fluid_damping, state.torque_ratio
    load = clamp((governed - free_speed) / max(compliance, 1e-30), -limit, limit)
    if damping > 0.0:
        slip = governed - free_speed - compliance * load
        load += damping * slip / (1.0 + damping * gain * compliance)
    needed = load + (governed - state.engine_speed) / engine_compliance
    state.engine_torque = clamp(needed, state.least_torque, state.most_torque)
    unloaded = state.engine_speed + engine_compliance * state.engine_torque
    torque = clamp((unloaded - free_speed) / (compliance + engine_compliance), -limit, limit)
    if (
        engine.kind == EngineKind.COMBUSTION
        and powertrain.params.gearbox.clutch != ClutchKind.MANUAL
    ):
        # It slips before it pulls the engine under idle.
        torque = min(torque, max(unloaded - engine.idle, 0.0) / engine_compliance)
    state.engine_load = torque
    if damping > 0.0:
        slip = unloaded - free_speed - (compliance + engine_compliance) * torque
        pump = damping * slip / (1.0 + damping * (gain * compliance + engine_compliance))
        state.engine_load, torque = torque + pump, torque + gain * pump
    state.next_engine_speed = unloaded - engine_compliance * state.engine_load

    change = (torque - state.clutch_torque) * state.ratio
    state.clutch_torque = torque
    for drive, wheel in abreast(drives, spins):
        add_torque(wheel, change * drive.params.torque_share)
    return abs(change)


@kernel
def solve_axle(
    powertrain: Powertrain, drive: Drive, through: float, left: Spin, right: Spin
) -> float:
    """The differential between two wheels. Tracks steer by making it hold a speed difference."""
    params, axle, share = powertrain.params, drive.state, drive.params.torque_share
    limit, target = axle_locking_torque(powertrain, drive, through), 0.0
    if params.driveline.track_steer_speed > 0.0 and share > 0.0:  # as strong as first gear
        target = axle.target_speed_difference
        limit = share * params.engine.torque * params.ratios[0]
        limit *= 2.0 * params.gearbox.final_drive
    compliance = left.speed_per_torque + right.speed_per_torque
    torque = axle.axle_torque + (right.next_speed - left.next_speed - target) / compliance
    change = clamp(torque, -limit, limit) - axle.axle_torque
    if change != 0.0:
        axle.axle_torque += change
        add_torque(left, change)
        add_torque(right, -change)
    return abs(change)


@kernel
def solve_centre(
    powertrain: Powertrain, drives: Packs[Drive], spins: Packs[Spin], ahead: int, behind: int
) -> float:
    """The differential between two axles, given by their left wheels."""
    driveline = powertrain.params.driveline
    limit = locking_torque(
        Differential.LOCKED if powertrain.state.is_centre_locked else driveline.centre_differential,
        driveline.centre_preload,
        driveline.centre_lock,
        driveline.centre_coast_lock,
        powertrain.state.ratio * powertrain.state.clutch_torque,
    )
    difference, compliance = 0.0, 0.0
    for index, sign in ((ahead, -0.5), (behind, 0.5)):
        partner = drives[index].params.partner
        left, right = spins[index], spins[partner]
        difference += sign * (left.next_speed + right.next_speed)
        both = 2.0 if partner == index else 1.0  # a central wheel takes both halves
        compliance += 0.25 * both * (left.speed_per_torque + right.speed_per_torque)
    axle = drives[ahead].state
    change = clamp(axle.centre_torque + difference / compliance, -limit, limit) - axle.centre_torque
    axle.centre_torque += change
    for index, sign in ((ahead, 0.5), (behind, -0.5)):
        add_torque(spins[index], sign * change)
        add_torque(spins[drives[index].params.partner], sign * change)
    return abs(change)


@kernel
def warm_start_driveline(powertrain: Powertrain, drives: Packs[Drive], spins: Packs[Spin]) -> None:
    """Works out each wheel's torque afresh from the couplings', as the gear may have changed."""
    state = powertrain.state
    if state.fluid_damping == 0.0:
        state.clutch_torque = clamp(state.clutch_torque, -state.clutch_limit, state.clutch_limit)
    for each, spin in abreast(drives, spins):
        spin.driveline_torque = each.params.torque_share * (state.ratio * state.clutch_torque)
    from_ahead = 0.0
    for index, drive in enumerate(drives):
        if leads_axle(drive, index):
            shared = 0.5 * (drive.state.centre_torque - from_ahead)
            spins[index].driveline_torque += shared + drive.state.axle_torque
            spins[drive.params.partner].driveline_torque += shared - drive.state.axle_torque
            from_ahead = drive.state.centre_torque


@kernel
def solve_driveline(
    powertrain: Powertrain, drives: Packs[Drive], spins: Packs[Spin], tolerance: float, step: float
) -> bool:
    """Gauss-Seidel over the couplings. True if no torque changed by more than `tolerance`."""
    state = powertrain.state
    for sweep in range(MAX_SWEEPS):
        change = solve_clutch(powertrain, drives, spins, step)
        ahead = -1
        for index, drive in enumerate(drives):
            if leads_axle(drive, index):
                if drive.params.partner > index:
                    left, right = spins[index], spins[drive.params.partner]
                    through = 2.0 * drive.params.torque_share * state.ratio * state.clutch_torque
                    change = max(change, solve_axle(powertrain, drive, through, left, right))
                if ahead >= 0:
                    change = max(change, solve_centre(powertrain, drives, spins, ahead, index))
                ahead = index
        if change <= tolerance:
            return sweep == 0
    return False
