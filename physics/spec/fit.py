"""Sizes springs, tyres, brakes and steering from the settings and the wheels' places."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from physics.chassis.rigid_body import STANDARD_GRAVITY
from physics.numerics import Floats, Vec3
from physics.settings import SettingError
from physics.spec.springs import size_springing
from physics.spec.wheel_spec import WheelSpec
from physics.suspension.kinematics import ride_jacobian
from physics.tyre.condition import radial_share

_UNSPRUNG_SHARE = 0.1  # of the mass, where the settings leave it open
_MOST_UNSPRUNG = 0.8  # of the body's mass or inertia in any direction
_SAME_PLACE = 1e-3  # m
_LEAST_END_SHARE = 0.2  # of the brake or drive force; with less, the links would stand on end


@dataclass(frozen=True)
class MassProperties:
    mass: float
    centre: tuple[float, float, float]  # in the frame of the wheels' places
    inertia: tuple[float, float, float]


@dataclass(frozen=True)
class CornerFit:
    """What follows from the settings and the wheel's place on its body."""

    mount: Vec3  # m, the hub at ride height, from the centre of mass in the body frame
    side: float  # 1 on the left, -1 on the right, 0 in the middle
    partner: int  # index in the group of the opposite wheel, or its own
    mass: float  # kg, unsprung
    inertia: float  # kg m2, about the axle
    rim_radius: float  # m
    static_load: float  # N on the ground at rest, without cargo
    nominal_load: float  # N
    tyre_rate: float  # N/m
    nominal_tyre_rate: float  # N/m at nominal pressure
    tyre_damping: float  # N s/m
    sprung_mass: float  # kg
    preload: float  # N of the spring at zero travel, at the wheel
    spring_rate: float  # N/m at the wheel
    bump_damping: float  # N s/m
    rebound_damping: float  # N s/m
    geometric_rate: float  # N/m that a linkage's changing motion ratio adds to the spring's
    anti_roll: float  # N/m
    bump_stop_force: float  # N at full crush
    rest_travel: float  # m at which the spring carries the empty vehicle
    roll_jacking: float  # force up the links per unit of inward side force
    dive_jacking: float  # force up the links per unit of braking force
    squat_jacking: float  # force up the links per unit of driving force
    dive_lever: float  # the jacking of full anti-dive
    squat_lever: float  # the same for anti-squat; 0 on a wheel that is not driven
    loaded_radius: float  # m, at rest
    tandem: tuple[int, ...]  # indices of the wheels that share its load, from itself round a ring
    equaliser_rate: float  # N/m
    steer_base: float  # m ahead of the line on which the turning centre lies
    brake_torque: float  # N m at full pedal
    handbrake_torque: float  # N m
    drive_share: float  # of the gearbox's output torque
    reference_load: float  # N, by which brakes, anchor and compliance steer are sized


@dataclass(frozen=True)
class GroupFit:
    corners: tuple[CornerFit, ...]
    unsprung: tuple[tuple[float, ...], ...]  # sum of m J J^T in heave, roll and pitch
    wheelbase: float


def fit_group(
    wheels: Sequence[WheelSpec],
    empty: MassProperties,
    laden: MassProperties,
    stand: tuple[float, float] | None = None,
    sized: Mapping[WheelSpec, CornerFit] | None = None,
) -> GroupFit:
    """Springs and nominal loads suit the empty body; places are from the laden centre of mass.

    Wheels that are in `sized` keep the loads that they have there.
    """
    places = np.array([(wheel.x, wheel.y) for wheel in wheels])
    supports = np.vstack([places, [stand]]) if stand else places
    weight = empty.mass * STANDARD_GRAVITY
    tandems = _tandems(wheels)
    shared = supports.copy()
    shared[: len(wheels)] = [places[list(tandem)].mean(axis=0) for tandem in tandems]
    can_pitch = np.ptp(shared[:, 0]) < _SAME_PLACE
    all_loads = static_loads((supports if can_pitch else shared) - empty.centre[:2], weight)
    loads = all_loads[: len(wheels)]
    for index, wheel in enumerate(wheels):
        if sized and wheel in sized:
            loads[index] = sized[wheel].static_load
    arms = places - laden.centre[:2]
    jacobians = np.column_stack(ride_jacobian(*arms.T))
    masses = _unsprung_masses(wheels, jacobians, empty, loads)

    partners = [_partner(wheels, index) for index in range(len(wheels))]
    rear, front = supports[:, 0].min(), supports[:, 0].max()
    wheelbase = float(front - rear)
    fixed = [wheel.x for wheel in wheels if wheel.settings.steering.share == 0]
    pivot = float(np.mean(fixed)) if fixed else _steered_pivot(wheels)
    brake_shares, drive_shares = _brake_shares(wheels), _drive_shares(wheels, partners)

    is_ahead = places[:, 0] > (front + rear) / 2 + _SAME_PLACE
    same_end = is_ahead[:, None] == is_ahead
    references = [wheel.reference_load or float(loads.mean()) for wheel in wheels]
    brake_torques = list(map(_brake_torque, wheels, references, brake_shares))
    end_brakes, end_drives = same_end @ brake_shares / len(wheels), same_end @ drive_shares
    if any(wheel.settings.brakes.torque for wheel in wheels):
        forces = np.divide(brake_torques, [wheel.settings.tyre.radius for wheel in wheels])
        end_brakes = same_end @ forces / forces.sum()

    corners = []
    for index, wheel in enumerate(wheels):
        tyre, suspension = wheel.settings.tyre, wheel.settings.suspension
        load, mass = float(loads[index]), float(masses[index])
        nominal = tyre.nominal_load or float(loads.mean())
        nominal_rate = tyre.vertical_stiffness or nominal / (tyre.resting_deflection * tyre.radius)
        inflation = tyre.pressure / tyre.nominal_pressure
        tyre_rate = nominal_rate * radial_share(inflation, wheel.air_share)
        reference, brakes = references[index], wheel.settings.brakes
        rim = tyre.rim_radius or 0.65 * tyre.radius
        deflection = min(load / tyre_rate, 0.8 * (tyre.radius - rim))
        height = tyre.radius - deflection if wheel.z is None else wheel.z
        sprung_weight = load - mass * STANDARD_GRAVITY
        sprung = max(sprung_weight / STANDARD_GRAVITY, 0.1 * empty.mass / len(wheels))
        half_track = abs(wheel.y - wheels[partners[index]].y) / 2
        side = math.copysign(1.0, wheel.y) if abs(wheel.y) > _SAME_PLACE else 0.0
        above_ground = laden.centre[2] - height + tyre.radius - deflection
        springing = size_springing(
            suspension,
            sprung_weight,
            sprung,
            load,
            2 * half_track,
            wheel.clearance or above_ground,
            wheel.linkage.ratio_gain if wheel.linkage else 0.0,
        )
        pitch_lever = above_ground / max(wheelbase, 1.0) * (1.0 if is_ahead[index] else -1.0)
        # Load transfer comes from the total force, but an axle's links carry only its share.
        dive_lever = pitch_lever / max(float(end_brakes[index]), _LEAST_END_SHARE)
        squat_lever = pitch_lever / max(float(end_drives[index]), _LEAST_END_SHARE)
        corners.append(
            CornerFit(
                mount=Vec3(float(arms[index, 0]), float(arms[index, 1]), height - laden.centre[2]),
                side=side,
                partner=partners[index],
                mass=mass,
                inertia=wheel.settings.wheel.inertia or 0.28 * mass * tyre.radius**2,
                rim_radius=rim,
                static_load=load,
                nominal_load=nominal,
                tyre_rate=tyre_rate,
                nominal_tyre_rate=nominal_rate,
                tyre_damping=(wheel.tyre_file and wheel.tyre_file["VERTICAL_DAMPING"])
                or 2 * tyre.radial_damping * math.sqrt(tyre_rate * mass),
                sprung_mass=sprung,
                **springing._asdict(),
                roll_jacking=suspension.roll_centre_height / max(half_track, 0.5)
                if half_track
                else 0.0,
                dive_jacking=suspension.anti_dive * dive_lever,
                squat_jacking=-suspension.anti_squat * squat_lever * bool(drive_shares[index]),
                dive_lever=dive_lever,
                squat_lever=squat_lever * bool(drive_shares[index]),
                loaded_radius=tyre.radius - deflection,
                tandem=tandems[index],
                equaliser_rate=0.0,
                steer_base=wheel.x - pivot,
                brake_torque=brake_torques[index],
                handbrake_torque=brakes.handbrake_torque
                or brakes.handbrake * (tyre.radius * reference),
                drive_share=drive_shares[index],
                reference_load=reference,
            )
        )
    for index, tandem in enumerate(tandems):
        if len(tandem) > 1:  # in series with the springs, it leaves them their share of stiffness
            rate = np.mean([corners[each].spring_rate for each in sorted(tandem)])
            share = np.mean(
                [wheels[each].settings.suspension.load_sharing for each in sorted(tandem)]
            )
            corners[index] = replace(corners[index], equaliser_rate=float(rate * (1 / share - 1)))
    unsprung = (jacobians.T * masses) @ jacobians
    return GroupFit(tuple(corners), tuple(map(tuple, unsprung.tolist())), wheelbase)


def support_ends(places: Sequence[float]) -> tuple[float, float]:
    """The mean places along the vehicle of its rear supports, and of those ahead of the middle."""
    middle = (min(places) + max(places)) / 2 + _SAME_PLACE
    rear, front = [x for x in places if x <= middle], [x for x in places if x > middle]
    return float(np.mean(rear)), float(np.mean(front or rear))


def static_loads(arms: Floats, weight: float) -> Floats:
    """The most even loads that balance the weight; none is below a twentieth of the mean."""
    balance = np.vstack([np.ones(len(arms)), arms.T])
    loads = np.linalg.lstsq(balance, np.array([weight, 0.0, 0.0]), rcond=1e-9)[0]
    loads = np.maximum(loads, 0.05 * weight / len(arms))
    result: Floats = loads * (weight / loads.sum())
    return result


def _unsprung_masses(
    wheels: Sequence[WheelSpec], jacobians: Floats, body: MassProperties, loads: Floats
) -> Floats:
    """The body's mass and inertia include the wheels, so they must leave some for the rest."""
    scaled = jacobians / np.sqrt([body.mass, body.inertia[0], body.inertia[1]])

    def share(masses: Floats) -> float:
        return float(np.linalg.eigvalsh((scaled.T * masses) @ scaled).max())

    given = np.array([wheel.settings.wheel.mass for wheel in wheels])
    estimated = np.where(given == 0, _UNSPRUNG_SHARE * loads.mean() / STANDARD_GRAVITY, 0.0)
    estimated *= min(1.0, 0.35 / max(share(estimated), 1e-12))
    masses: Floats = np.where(given == 0, estimated, np.maximum(given, 1e-4 * body.mass))
    if share(masses) > _MOST_UNSPRUNG:
        raise SettingError(
            f"wheel.mass: wheels of {masses.sum():g} kg in all, at the distances from "
            "body.centre_of_mass that axle position and track give, take up the whole of body.mass "
            "or body.inertia, which include them. Make them lighter, give 0 to have them "
            "estimated, or raise those."
        )
    return masses


def _partner(wheels: Sequence[WheelSpec], index: int) -> int:
    """The opposite wheel's index, or its own. Of wheels in one place, only the first is paired."""

    def first_at(x: float, y: float) -> int:
        near = (math.hypot(wheel.x - x, wheel.y - y) < _SAME_PLACE for wheel in wheels)
        return next((other for other, is_near in enumerate(near) if is_near), index)

    x, y = wheels[index].x, wheels[index].y
    return first_at(x, -y) if first_at(x, y) == index else index


def _tandems(wheels: Sequence[WheelSpec]) -> list[tuple[int, ...]]:
    """Wheels share their load with those next to them, along their side, that share theirs too."""
    tandems: list[tuple[int, ...]] = [(index,) for index in range(len(wheels))]
    shares = [wheel.settings.suspension.load_sharing > 0 for wheel in wheels]
    for side in (-1, 0, 1):
        own = [index for index, wheel in enumerate(wheels) if np.sign(wheel.y) == side]
        own.sort(key=lambda index: wheels[index].x)
        for is_sharing, indices in itertools.groupby(own, shares.__getitem__):
            run = tuple(indices) if is_sharing else ()
            for place, index in enumerate(run):
                tandems[index] = run[place:] + run[:place]
    return tandems


def _steered_pivot(wheels: Sequence[WheelSpec]) -> float:
    """With every axle steered: where along the body the steer share would be zero."""
    front, rear = max(wheels, key=lambda w: w.x), min(wheels, key=lambda w: w.x)
    ahead, behind = front.settings.steering.share, rear.settings.steering.share
    return front.x - (front.x - rear.x) * ahead / (ahead - behind) if ahead != behind else 1e9


def _brake_torque(wheel: WheelSpec, reference_load: float, share: float) -> float:
    brakes, radius = wheel.settings.brakes, wheel.settings.tyre.radius
    return brakes.torque or brakes.strength * (radius * reference_load) * share


def _brake_shares(wheels: Sequence[WheelSpec]) -> list[float]:
    """Each wheel's torque over the mean."""
    middle = (max(wheel.x for wheel in wheels) + min(wheel.x for wheel in wheels)) / 2
    ahead = [wheel.x > middle + _SAME_PLACE for wheel in wheels]
    if not any(ahead):
        return [1.0] * len(wheels)
    return [
        len(wheels) / ahead.count(is_ahead) * abs(wheel.settings.brakes.bias - (not is_ahead))
        for wheel, is_ahead in zip(wheels, ahead, strict=True)
    ]


def _drive_shares(wheels: Sequence[WheelSpec], partners: list[int]) -> list[float]:
    shares = [
        (wheel.settings.drive.share + wheels[partner].settings.drive.share)
        / (4 if partner != index else 2)
        for index, (wheel, partner) in enumerate(zip(wheels, partners, strict=True))
    ]
    return [share / (sum(shares) or 1.0) for share in shares]
