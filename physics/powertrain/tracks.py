"""Steering by the difference in speed between two tracks."""

from physics.numerics import Packs, abreast, kernel, lerp
from physics.powertrain.records import Drive, DriverInputs
from physics.suspension.records import SuspensionParams
from physics.tyre.records import Tyre

_MOST_CORNERING = 6.0  # m/s2; at speed, full steer asks for no more


@kernel
def steer_tracks(
    steer_speed: float,
    inputs: DriverInputs,
    drives: Packs[Drive],
    tyres: Packs[Tyre],
    mounts: Packs[SuspensionParams],
) -> None:
    """Sets the difference that each axle is to hold. In reverse it steers as a car does."""
    for drive, left, place in abreast(drives, tyres, mounts):
        right = tyres[place.partner]
        speed = 0.5 * abs(left.state.slip.longitudinal.speed + right.state.slip.longitudinal.speed)
        most = _MOST_CORNERING * (place.mount.y - mounts[place.partner].mount.y) / max(speed, 0.1)
        most = min(steer_speed, most)
        most = lerp(most, min(most, speed), inputs.brake)  # braked, it steers but cannot pivot
        difference = inputs.steer * most
        difference *= (1.0 - inputs.handbrake) * (-1.0 if inputs.selector < 0 else 1.0)
        drive.state.target_speed_difference = difference / left.rolling_radius
