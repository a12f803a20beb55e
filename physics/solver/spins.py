"""The wheels' spin and the driveline, solved together."""

from physics.numerics import Packs, abreast, kernel
from physics.powertrain.driveline import solve_driveline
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
    spins = wheels.tyre.state.spin
    for spin in abreast(spins):
        spin.next_speed = spin.speed + spin.change
    for attempt in range(_MAX_DRIVELINE_ROUNDS + 1):
        for wheel in abreast(wheels):
            solve_spin(wheel.tyre, (wheel.drive.params.torque_share > 0.0) | (attempt == 0), step)
        is_last = attempt == _MAX_DRIVELINE_ROUNDS or not powertrain.params.present
        if is_last or solve_driveline(powertrain, wheels.drive, spins, tolerance / step, step):
            break
    powertrain.state.engine_speed = powertrain.state.next_engine_speed
