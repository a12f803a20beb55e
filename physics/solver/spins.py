"""The wheels' spin and the driveline, solved together."""

from physics.numerics import Packs, abreast, kernel
from physics.powertrain.brake_heat import heat_brake
from physics.powertrain.driveline import solve_driveline
from physics.powertrain.energy import account_for_energy
from physics.powertrain.motors import solve_motors
from physics.powertrain.records import Powertrain
from physics.solver.wheel_row import WheelRow
from physics.tyre.spin import solve_spin

_MAX_DRIVELINE_ROUNDS = 12


@kernel
def solve_spins(powertrain: Powertrain, wheels: Packs[WheelRow], step: float) -> None:
    """The wheels and the driveline in turn, until they agree."""
    tolerance = 1e9  # N m s
    for one in wheels:
        params = one.tyre.params
        tolerance = min(tolerance, params.spin.convergence_threshold * params.inertia)
    spins, has_motors = wheels.tyre.state.spin, powertrain.fitted.has_motors
    for spin in abreast(spins):
        spin.next_speed = spin.speed + spin.change
    for attempt in range(_MAX_DRIVELINE_ROUNDS + 1):
        for wheel in abreast(wheels):
            is_wanted = (wheel.drive.params.torque_share > 0.0) | (attempt == 0) | has_motors
            solve_spin(wheel.tyre, is_wanted, step)
        if attempt == _MAX_DRIVELINE_ROUNDS or couplings_agree(
            powertrain, wheels, tolerance / step, step
        ):
            break
    account_for_energy(powertrain, wheels.motor, spins, step)
    powertrain.state.engine_speed = powertrain.state.next_engine_speed
    if powertrain.fitted.has_brake_heat:
        is_hot = False
        for wheel in abreast(wheels):
            is_hot |= heat_brake(wheel.disc, wheel.brake, wheel.tyre, step)
        powertrain.fitted.has_hot_brakes = is_hot


@kernel
def couplings_agree(
    powertrain: Powertrain, wheels: Packs[WheelRow], tolerance: float, step: float
) -> bool:
    """Solves the driveline and the motors. True if no torque changed by over `tolerance` N m."""
    spins, agree = wheels.tyre.state.spin, True
    if powertrain.params.present:
        agree = solve_driveline(powertrain, wheels.drive, spins, tolerance, step)
    if powertrain.fitted.has_motors:
        agree &= solve_motors(powertrain, wheels.motor, wheels.drive, spins, tolerance, step)
    return agree
