"""What a kinematics rig measures on an axle: both wheels, the roll centre and the anti figures."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from physics.numerics import Vec3
from physics.settings import SettingError, suggestion
from physics.spec.fit import GroupFit, MassProperties
from physics.spec.params import WheelParams
from physics.spec.wheel_linkage import replaced_keys
from physics.spec.wheel_spec import WheelSpec
from physics.suspension.geometry import WheelGeometry, wheel_geometry
from physics.suspension.kinematics import steered_angle

_SWEEP = 0.002  # m each way, over which a gain is taken


class Axled(Protocol):
    """What is needed of a `VehicleSpec`."""

    @property
    def axles(self) -> tuple[str, ...]: ...
    @property
    def wheels(self) -> tuple[WheelSpec, ...]: ...
    @property
    def wheel_params(self) -> tuple[WheelParams, ...]: ...
    @property
    def fit(self) -> GroupFit: ...
    @property
    def laden(self) -> MassProperties: ...


class AxleGeometry(NamedTuple):
    """In m and radians. On an axle with one wheel, both sides are that wheel."""

    left: WheelGeometry
    right: WheelGeometry
    roll_centre: Vec3  # in the vehicle frame
    roll_centre_height: Any  # above the line through the two contacts
    anti_dive: Any  # as `suspension.anti_dive`; on a rear axle it is the anti-lift
    anti_squat: Any  # as `suspension.anti_squat`; NaN if the axle is not driven
    ackermann: Any  # as `steering.ackermann`; NaN near straight ahead


def axle_geometry(
    spec: Axled, axle: str, left_travel: Any, right_travel: Any, steer: Any = 0.0
) -> AxleGeometry:
    """For travels in m and a steer from -1 to 1, as numbers or arrays."""
    if axle not in spec.axles:
        hint = suggestion(axle, spec.axles)
        raise SettingError(f"no axle '{axle}'.{hint} Axles: {', '.join(spec.axles)}.")
    own = [i for i, wheel in enumerate(spec.wheels) if wheel.scope.startswith(f"axle.{axle}.")]
    params = [spec.wheel_params[index].suspension for index in (own[0], own[-1])]
    travels = np.broadcast_arrays(left_travel, right_travel, steer)[:2]
    left, right = (
        wheel_geometry(each, travel, steered_angle(each, steer), opposite)
        for each, travel, opposite in zip(params, travels, travels[::-1], strict=True)
    )
    centre = Vec3(*spec.laden.centre)
    one, two = left.contact + params[0].mount + centre, right.contact + params[1].mount + centre
    fit, span = spec.fit.corners[own[0]], np.float64(one.y - two.y)

    with np.errstate(all="ignore"):
        # Each tyre's force line leaves its contact square to the contact's path.
        spread = left.lateral_slope + right.lateral_slope
        inward = (two.z - one.z + right.lateral_slope * span) / spread
        is_crossed = (np.abs(spread) > 1e-9) & (span > 0)
        inward = np.where(is_crossed, inward, span / 2)
        rise = left.lateral_slope * inward
        height = rise - np.nan_to_num((two.z - one.z) * inward / span)

        angles = left.steer_angle - _straight(params[0], travels), right.steer_angle
        angles = angles[0], angles[1] - _straight(params[1], travels[::-1])
        ackermann = (1 / np.tan(angles[1]) - 1 / np.tan(angles[0])) * fit.steer_base / span
        return AxleGeometry(
            left,
            right,
            Vec3((one.x + two.x) / 2, one.y - inward, one.z + rise),
            height,
            (left.braked_slope + right.braked_slope) / 2 / fit.dive_lever,
            (left.driven_slope + right.driven_slope) / 2 / (fit.squat_lever or np.nan),
            np.where(np.abs(angles[0] + angles[1]) > 0.01, ackermann, np.nan),
        )


def linkage_figures(spec: Axled, wheel: WheelSpec) -> dict[str, float]:
    """What a linkage gives for the keys that it replaces: at ride height, and Ackermann at lock."""
    if not wheel.linkage:
        return {}
    travel, suspension = np.array([0.0, -_SWEEP, _SWEEP, 0.0]), wheel.settings.suspension
    axle = axle_geometry(spec, wheel.scope.split(".")[1], travel, travel, np.array([0, 0, 0, 1.0]))
    own = axle.right if wheel.y < 0 else axle.left
    camber, toe = (np.degrees(each[2] - each[1]) * 0.05 / _SWEEP for each in (own.camber, own.toe))
    figures = {
        "suspension.camber_gain_deg": camber,
        "suspension.roll_steer_deg": toe,
        "suspension.roll_centre_height": axle.roll_centre_height[0],
        "suspension.anti_dive": axle.anti_dive[0],
        "suspension.anti_squat": axle.anti_squat[0],
        "suspension.motion_ratio": suspension.motion_ratio,
        "suspension.damper_motion_ratio": suspension.damper_motion_ratio,
        "steering.ackermann": axle.ackermann[3],
        "tyre.mechanical_trail": own.trail[0] / wheel.settings.tyre.radius,
    }
    return {
        key: round(float(np.nan_to_num(figures[key])), 4) for key in replaced_keys(wheel.linkage)
    }


def _straight(params: Any, travels: Any) -> Any:
    """rad: the wheel's steer angle with the rack in the middle."""
    return wheel_geometry(params, travels[0], 0.0, travels[1]).steer_angle
