"""The parameters of each mechanical part, from the settings and what was sized to suit them."""

import dataclasses
import functools
from typing import NamedTuple

from physics.chassis.aero import AeroParams, aero_params
from physics.chassis.settings import AeroSettings
from physics.powertrain.records import BrakeParams, DriveParams
from physics.settings import Table
from physics.spec import springs
from physics.spec.fit import CornerFit, GroupFit, support_ends
from physics.spec.wheel_spec import WheelSpec
from physics.suspension.records import SuspensionParams
from physics.suspension.settings import SuspensionSettings
from physics.tyre.records import TyreParams

# A file's combined force can reach the corner of the box round the friction ellipse, and its
# shifts a little beyond.
_FILE_OVERSHOOT = 1.6


class WheelParams(NamedTuple):
    suspension: SuspensionParams
    tyre: TyreParams
    brake: BrakeParams
    drive: DriveParams


def tyre_params(wheel: WheelSpec, nominal_load: float, side: float) -> TyreParams:
    """Enough for the tyre law."""
    settings, file = wheel.settings, wheel.tyre_file
    resolved: Table = {"nominal_load": nominal_load}
    return TyreParams(
        **vars(settings.tyre) | resolved,
        friction=wheel.friction,
        tir=file,
        has_file=file is not None,
        mirror=-1.0 if file and side and file.is_right != (side < 0) else 1.0,
        overshoot=_FILE_OVERSHOOT if file else 1.0,
        air_share=wheel.air_share,
        side=side,
        anchor=settings.anchor,
        low_speed=settings.low_speed,
        spin=settings.spin,
    )


def group_aero(settings: AeroSettings, fit: GroupFit) -> AeroParams:
    return aero_params(settings, *support_ends([corner.mount.x for corner in fit.corners]))


def _elements(settings: SuspensionSettings, fit: CornerFit) -> Table:
    """The fit has the spring and the damper at the wheel; the parameters have their own figures."""
    ratio, damper_ratio = settings.motion_ratio, springs.damper_ratio(settings)
    return {
        "preload": fit.preload / ratio,
        "spring_rate": fit.spring_rate / ratio**2,
        "damper_motion_ratio": damper_ratio,
        "bump_damper_rate": fit.bump_damping / damper_ratio**2,
        "rebound_damper_rate": fit.rebound_damping / damper_ratio**2,
        "anti_roll": fit.anti_roll,
        "bump_stop_force": fit.bump_stop_force,
        "spring_table": springs.spring_table(settings, fit.preload / ratio),
        "damper_table": springs.damper_table(settings),
        "stop_table": springs.stop_table(settings),
        "has_spring_table": bool(settings.spring_curve),
        "has_damper_table": bool(settings.damper_curve),
        "has_stop_table": bool(settings.bump_stop_curve),
    }


@functools.lru_cache(maxsize=256)
def wheel_params(wheel: WheelSpec, fit: CornerFit) -> WheelParams:
    settings = wheel.settings
    brakes: Table = {"handbrake_torque": fit.handbrake_torque}
    return WheelParams(
        SuspensionParams(
            **vars(settings.suspension) | _elements(settings.suspension, fit),
            steering=settings.steering,
            mount=fit.mount,
            side=fit.side,
            partner=fit.partner,
            mass=fit.mass,
            static_load=fit.static_load,
            rest_travel=fit.rest_travel,
            roll_jacking=fit.roll_jacking,
            dive_jacking=fit.dive_jacking,
            squat_jacking=fit.squat_jacking,
            steer_base=fit.steer_base,
            loaded_radius=fit.loaded_radius,
            linkage=wheel.linkage,
            has_linkage=wheel.linkage is not None,
            tandem_count=len(fit.tandem),
            tandem_next=fit.tandem[1 % len(fit.tandem)],
            equaliser_rate=fit.equaliser_rate,
        ),
        dataclasses.replace(
            tyre_params(wheel, fit.nominal_load, fit.side),
            rim_radius=fit.rim_radius,
            reference_load=fit.reference_load,
            inertia=fit.inertia,
            radial_rate=fit.tyre_rate,
            radial_damper_rate=fit.tyre_damping,
        ),
        BrakeParams(
            **vars(settings.brakes) | brakes,
            pedal_torque=fit.brake_torque,
            is_steered=settings.steering.share != 0,
        ),
        DriveParams(**vars(settings.drive), torque_share=fit.drive_share, partner=fit.partner),
    )
