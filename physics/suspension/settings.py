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
    bump_damping: float = setting(0.35, "Damping ratio in compression", "", 0, 3)
    rebound_damping: float = setting(0.45, "Damping ratio in extension", "", 0, 3)
    bump_travel: float = setting(0.11, "From ride height up to the hard stop", "m", 0, 1)
    droop_travel: float = setting(0.11, "From ride height down to the hard stop", "m", 0, 1)
    bump_stop_length: float = setting(0.04, "Travel taken by the progressive stop", "m", 0, 0.5)
    bump_stop_load: float = setting(
        3.0, "Force of the crushed stop, in static loads of the corner", "", 0, 50
    )
    anti_roll: float = setting(
        0.0, "Force per metre of travel beyond the opposite wheel's", "N/m", 0, 5e6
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
    share: float = setting(0.0, "Share of that angle here; negative for rear steer", "", -1, 1)
    ackermann: float = setting(1.0, "0 is parallel; 1 turns all wheels about one point", "", -1, 2)
