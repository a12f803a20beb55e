"""The settings of what joins each wheel to the body."""

from dataclasses import dataclass

from physics.settings import setting


@dataclass(frozen=True)
class WheelSettings:
    mass: float = setting(0.0, "Unsprung mass; 0 estimates it from the body's", "kg", 0, 5000)
    inertia: float = setting(0.0, "About the axle; 0 estimates it from the mass", "kg m2", 0, 5000)
    reference_load: float = setting(
        0.0,
        "Sizes brakes, anchor and compliance steer; 0 is tyre.nominal_load as given",
        "N",
        0,
        1e6,
    )


@dataclass(frozen=True)
class SuspensionSettings:
    frequency: float = setting(1.4, "Of the corner's sprung mass on its spring", "Hz", 0.3, 10)
    spring_rate: float = setting(0.0, "At the spring", "N/m", 10, 1e8, instead_of=("frequency",))
    spring_curve: tuple[tuple[float, float], ...] = setting(
        (),
        "The spring's force against its compression",
        ("m", "N"),
        -1e7,
        1e7,
        instead_of=("frequency", "spring_rate"),
    )
    motion_ratio: float = setting(1.0, "Spring travel over wheel travel", "", 0.1, 5)
    ride_height: float = setting(
        0.0, "Of the floor at this axle, empty; left out, it is body.clearance", "m", 0.005, 4
    )
    preload: float = setting(
        0.0, "The spring's own force at zero travel", "N", 1, 1e7, instead_of=("ride_height",)
    )
    bump_damping: float = setting(0.35, "Damping ratio in compression", "", 0, 3)
    rebound_damping: float = setting(0.45, "Damping ratio in extension", "", 0, 3)
    bump_damper_rate: float = setting(
        0.0, "At the damper, in compression", "N s/m", 0, 1e7, instead_of=("bump_damping",)
    )
    rebound_damper_rate: float = setting(
        0.0, "At the damper, in extension", "N s/m", 0, 1e7, instead_of=("rebound_damping",)
    )
    damper_curve: tuple[tuple[float, float], ...] = setting(
        (),
        "The damper's force against its speed, which is negative in rebound",
        ("m/s", "N"),
        -1e7,
        1e7,
        instead_of=("bump_damping", "rebound_damping", "bump_damper_rate", "rebound_damper_rate"),
    )
    damper_motion_ratio: float = setting(
        0.0, "Damper travel over wheel travel; 0 is the spring's", "", 0, 5
    )
    bump_travel: float = setting(0.11, "From ride height up to the hard stop", "m", 0, 1)
    droop_travel: float = setting(0.11, "From ride height down to the hard stop", "m", 0, 1)
    bump_stop_length: float = setting(0.04, "Travel taken by the progressive stop", "m", 0, 0.5)
    bump_stop_load: float = setting(
        3.0, "Force of the crushed stop, in static loads of the corner", "", 0, 50
    )
    bump_stop_force: float = setting(
        0.0, "Of the crushed stop, at the wheel", "N", 0, 1e8, instead_of=("bump_stop_load",)
    )
    bump_stop_curve: tuple[tuple[float, float], ...] = setting(
        (),
        "The stop's force against its crush, on the damper's rod",
        ("m", "N"),
        0,
        1e7,
        instead_of=("bump_stop_load", "bump_stop_force"),
    )
    anti_roll: float = setting(
        0.0, "Force per metre of travel beyond the opposite wheel's", "N/m", 0, 5e6
    )
    anti_roll_bar: float = setting(
        0.0, "The bar's moment per degree of roll", "N m/deg", 0, 1e6, instead_of=("anti_roll",)
    )
    load_sharing: float = setting(
        0.0, "Share of uneven load passed on to the next axles that have it too", "", 0, 0.99
    )
    camber: float = setting(0.0, "At ride height; negative leans the top in", "deg", -20, 20)
    toe: float = setting(0.0, "At ride height; positive points in", "deg", -10, 10)
    camber_gain: float = setting(0.0, "Camber added by 0.1 m of bump", "deg", -15, 15)
    roll_steer: float = setting(0.0, "Toe added by 0.1 m of bump", "deg", -10, 10)
    compliance_steer: float = setting(
        0.0, "Steer away from a side force equal to the nominal load", "deg", -3, 3
    )
    roll_centre_height: float = setting(0.0, "Above the ground", "m", -0.3, 1)
    anti_dive: float = setting(0.0, "Share of braking load transfer carried by links", "", -1, 1.5)
    anti_squat: float = setting(0.0, "The same under power, on a driven axle", "", -1, 1.5)


@dataclass(frozen=True)
class SteeringSettings:
    lock: float = setting(35.0, "Road-wheel angle at full steer", "deg", 0, 75)
    ratio: float = setting(16.0, "Steering-wheel angle over road-wheel angle", "", 0.5, 60)
    turns: float = setting(
        0.0, "Of the steering wheel, from lock to lock", "turns", 0, 25, instead_of=("lock_deg",)
    )
    share: float = setting(0.0, "Share of that angle here; negative for rear steer", "", -1, 1)
    ackermann: float = setting(1.0, "0 is parallel; 1 turns all wheels about one point", "", -1, 2)
