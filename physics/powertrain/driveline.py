"""The clutch and the differentials, solved implicitly with the wheels.

Each is dry friction between shafts: it takes the torque that brings their speeds together at the
end of the substep, up to its limit. Wheels answer by the slope of their own last solve, and the
caller solves them again until the torques stop changing.
"""

from physics.group_state import GroupState
from physics.kernel import kernel
from physics.powertrain.clutch import RIGID
from physics.powertrain.settings import Differential, EngineKind
from physics.records import Rows
from physics.vector import clamp
from physics.wheel_state import WheelState

_MAX_SWEEPS = 20
_MOST_TRACK_CORNERING = 6.0  # m/s2; at speed, full steer asks for no more


@kernel
def add_torque(wheel: WheelState, torque: float) -> None:
    now = wheel.now
    now.driveline_torque += torque
    now.next_spin += now.spin_per_torque * torque
    now.along.next_force += now.force_per_spin * now.spin_per_torque * torque


@kernel
def locking_torque(kind: Differential, preload: float, lock: float, torque: float) -> float:
    if kind == Differential.LIMITED_SLIP:
        return preload + 0.5 * lock * abs(torque)
    return RIGID if kind == Differential.LOCKED else 0.0


@kernel
def solve_clutch(group: GroupState, wheels: Rows[WheelState], step: float) -> float:
    """Returns the largest change of torque on a wheel. The limiter is part of the solve."""
    powertrain, engine = group.powertrain, group.settings.engine
    speed, give = 0.0, 0.0  # of the gearbox's input shaft
    for wheel in wheels:
        gearing = powertrain.ratio * wheel.fit.drive_share
        speed += gearing * wheel.now.next_spin
        give += gearing * gearing * wheel.now.spin_per_torque
    free_speed = speed - give * powertrain.clutch_torque
    engine_give = step / engine.inertia

    # The engine gives what the throttle allows, or less if that would pass the redline.
    limit = powertrain.clutch_limit if give > 0.0 else 0.0
    at_redline = clamp((engine.redline - free_speed) / max(give, 1e-30), -limit, limit)
    to_redline = at_redline + (engine.redline - powertrain.engine_speed) / engine_give
    powertrain.engine_torque = clamp(to_redline, powertrain.least_torque, powertrain.most_torque)
    unloaded = powertrain.engine_speed + engine_give * powertrain.engine_torque
    torque = clamp((unloaded - free_speed) / (give + engine_give), -limit, limit)
    if engine.kind == EngineKind.COMBUSTION:  # it slips before it pulls the engine under idle
        torque = min(torque, max(unloaded - engine.idle, 0.0) / engine_give)
    powertrain.next_engine_speed = unloaded - engine_give * torque

    change = (torque - powertrain.clutch_torque) * powertrain.ratio
    powertrain.clutch_torque = torque
    for wheel in wheels:
        add_torque(wheel, change * wheel.fit.drive_share)
    return abs(change)


@kernel
def track_difference(group: GroupState, left: WheelState, right: WheelState) -> float:
    """The spin by which the right track is to lead. In reverse it steers as a car does."""
    speed = 0.5 * abs(left.now.along.speed + right.now.along.speed)
    most = _MOST_TRACK_CORNERING * (left.fit.mount.y - right.fit.mount.y) / max(speed, 0.1)
    difference = group.steer * min(group.settings.driveline.track_steer_speed, most)
    difference *= (1.0 - group.handbrake) * (-1.0 if group.selector < 0 else 1.0)
    return difference / left.settings.tyre.radius


@kernel
def solve_axle(group: GroupState, left: WheelState, right: WheelState) -> float:
    """The differential between two wheels. Tracks steer by making it hold a speed difference."""
    powertrain, drive = group.powertrain, left.settings.drive
    through = 2.0 * left.fit.drive_share * powertrain.ratio * powertrain.clutch_torque
    limit = locking_torque(drive.differential, drive.preload, drive.lock, through)
    wanted = 0.0
    if group.settings.driveline.track_steer_speed > 0.0:  # as strong as first gear
        wanted = track_difference(group, left, right)
        limit = left.fit.drive_share * group.settings.engine.torque * powertrain.ratios[0]
        limit *= 2.0 * group.settings.gearbox.final_drive
    give = left.now.spin_per_torque + right.now.spin_per_torque
    torque = left.now.axle_torque + (right.now.next_spin - left.now.next_spin - wanted) / give
    change = clamp(torque, -limit, limit) - left.now.axle_torque
    left.now.axle_torque += change
    add_torque(left, change)
    add_torque(right, -change)
    return abs(change)


@kernel
def solve_centre(group: GroupState, wheels: Rows[WheelState], ahead: int, behind: int) -> float:
    """The differential between two axles, given by their left wheels."""
    driveline, powertrain = group.settings.driveline, group.powertrain
    limit = locking_torque(
        driveline.centre_differential,
        driveline.centre_preload,
        driveline.centre_lock,
        powertrain.ratio * powertrain.clutch_torque,
    )
    lead, give = 0.0, 0.0
    for index, sign in ((ahead, -0.5), (behind, 0.5)):
        left, right = wheels[index].now, wheels[wheels[index].fit.partner].now
        lead += sign * (left.next_spin + right.next_spin)
        both = 2.0 if wheels[index].fit.partner == index else 1.0
        give += 0.25 * both * (left.spin_per_torque + right.spin_per_torque)
    holder = wheels[ahead].now
    change = clamp(holder.centre_torque + lead / give, -limit, limit) - holder.centre_torque
    holder.centre_torque += change
    for index, sign in ((ahead, 0.5), (behind, -0.5)):
        add_torque(wheels[index], sign * change)
        add_torque(wheels[wheels[index].fit.partner], sign * change)
    return abs(change)


@kernel
def restate_torques(group: GroupState, wheels: Rows[WheelState]) -> None:
    """Works out each wheel's torque afresh from the couplings', as the gear may have changed."""
    powertrain = group.powertrain
    limit = powertrain.clutch_limit
    powertrain.clutch_torque = clamp(powertrain.clutch_torque, -limit, limit)
    for wheel in wheels:
        through = powertrain.ratio * powertrain.clutch_torque
        wheel.now.driveline_torque = wheel.fit.drive_share * through
    from_ahead = 0.0
    for index, wheel in enumerate(wheels):
        if wheel.fit.drive_share > 0.0 and wheel.fit.partner >= index:
            shared = 0.5 * (wheel.now.centre_torque - from_ahead)
            wheel.now.driveline_torque += shared + wheel.now.axle_torque
            wheels[wheel.fit.partner].now.driveline_torque += shared - wheel.now.axle_torque
            from_ahead = wheel.now.centre_torque


@kernel
def couple(group: GroupState, wheels: Rows[WheelState], tolerance: float, step: float) -> bool:
    """Gauss-Seidel over the couplings. True if no torque changed by more than `tolerance`."""
    for sweep in range(_MAX_SWEEPS):
        change = solve_clutch(group, wheels, step)
        ahead = -1
        for index, wheel in enumerate(wheels):
            if wheel.fit.drive_share > 0.0 and wheel.fit.partner >= index:
                if wheel.fit.partner > index:
                    change = max(change, solve_axle(group, wheel, wheels[wheel.fit.partner]))
                if ahead >= 0:
                    change = max(change, solve_centre(group, wheels, ahead, index))
                ahead = index
        if change <= tolerance:
            return sweep == 0
    return False
