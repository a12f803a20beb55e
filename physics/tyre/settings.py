"""The settings of one tyre."""

import enum
from dataclasses import dataclass

from physics.settings import setting


class ContactKind(enum.IntEnum):
    SHAPE = 0
    RAY = 1


class DriveBreakMode(enum.IntEnum):
    DEMAND_GATED = 0
    INPUT_GATED = 1


@dataclass(frozen=True)
class TyreSettings:
    radius: float = setting(0.33, "Outer radius, unloaded", "m", 0.05, 2.5)
    width: float = setting(0.215, "Section width", "m", 0.02, 2)
    rim_radius: float = setting(0.0, "Radius of the rim; 0 is 65% of the tyre's", "m", 0, 2.4)
    size: str = setting(
        "", 'As on the sidewall: "205/45R17"', instead_of=("radius", "width", "rim_radius")
    )
    contact: ContactKind = setting(ContactKind.SHAPE, "Touch with the whole shape, or by one ray")
    nominal_load: float = setting(0.0, "Rated load; 0 is the wheels' mean at rest", "N", 0, 1e6)
    pressure: float = setting(230.0, "Inflation, when cold", "kPa", 20, 1500)
    nominal_pressure: float = setting(230.0, "Rated inflation", "kPa", 20, 1500)
    resting_deflection: float = setting(
        0.05, "Squash at nominal load and pressure, as a share of the radius", "", 0.005, 0.2
    )
    vertical_stiffness: float = setting(
        0.0, "At nominal pressure", "N/m", 100, 1e9, instead_of=("resting_deflection",)
    )
    radial_damping: float = setting(0.03, "Damping ratio of the wheel on its tyre", "", 0, 1)
    envelopment: float = setting(0.4, "Share of radial stiffness lost on a thin bar", "", 0, 0.8)

    file: str = setting("", "A Magic Formula .tir file, in place of the preset and the size")
    preset: str = setting("asphalt", "Friction curves: a shipped name, or a preset file")
    preset_everywhere: bool = setting(False, "Keep that preset on ground that brings its own")
    longitudinal_curve: tuple[float, ...] = setting(
        (), "B, C, D and E in place of the preset's", "", -100, 100
    )
    lateral_curve: tuple[float, ...] = setting(
        (), "B, C, D and E in place of the preset's", "", -100, 100
    )
    surface_presets: tuple[tuple[str, str], ...] = setting(
        (), "A table from material names to the presets that this tyre has on them"
    )
    longitudinal_grip: float = setting(1.0, "Multiplies the force along the wheel", "", 0, 10)
    lateral_grip: float = setting(1.0, "Multiplies the force across the wheel", "", 0, 10)
    longitudinal_stiffness: float = setting(1.0, "Multiplies the slip ratio", "", 0.05, 20)
    lateral_stiffness: float = setting(0.8, "Multiplies the slip angle", "", 0.05, 20)
    longitudinal_load_sensitivity: float = setting(
        0.85, "Power of the load in the force; 1 is linear", "", 0.3, 1.2
    )
    lateral_load_sensitivity: float = setting(
        0.8, "Power of the load in the force; 1 is linear", "", 0.3, 1.2
    )
    longitudinal_asymmetry: float = setting(
        0.0, "Added to the curve's E when driving, and taken from it when braking", "", -20, 20
    )
    lateral_asymmetry: float = setting(
        0.0, "Added to the curve's E when slipping outward, and taken from it inward", "", -20, 20
    )
    longitudinal_relaxation: float = setting(0.1, "Distance over which force builds", "m", 0.005, 2)
    lateral_relaxation: float = setting(0.3, "Distance over which force builds", "m", 0.005, 2)
    camber_thrust: float = setting(0.06, "Slip angle that a unit of camber is worth", "", 0, 0.5)
    camber_grip: float = setting(
        0.4, "Lateral grip gained per radian of lean toward the force", "", 0, 2
    )
    lateral_camber_loss: float = setting(2.5, "Grip lost per radian of lean, squared", "", 0, 20)
    longitudinal_camber_loss: float = setting(
        0.9, "Grip lost per radian of lean, squared", "", 0, 20
    )
    stiffest_load: float = setting(
        2.0,
        "Nominal loads at which cornering stiffness stops rising; 0 follows the peak",
        "",
        0,
        50,
    )
    pressure_stiffness: float = setting(
        0.34, "Power of the pressure in the highest cornering stiffness", "", -1, 2
    )
    pressure_stiffest_load: float = setting(1.1, "Power of the pressure in stiffest_load", "", 0, 2)
    lateral_pressure_grip: float = setting(
        0.1, "Grip gained per nominal pressure added", "", -0.5, 0.5
    )
    lateral_pressure_loss: float = setting(
        0.1, "Grip lost per nominal pressure added or let out, squared", "", 0, 2
    )
    longitudinal_pressure_loss: float = setting(
        0.48, "Grip lost per nominal pressure added or let out, squared", "", 0, 2
    )
    longitudinal_pressure_carcass: float = setting(
        0.22,
        "Power of the pressure in the carcass's stiffness, which shortens relaxation",
        "",
        0,
        1,
    )
    lateral_pressure_carcass: float = setting(
        0.7, "Power of the pressure in the carcass's stiffness, which shortens relaxation", "", 0, 1
    )
    pressure_rolling_resistance: float = setting(
        -0.4, "Power of the pressure in the rolling resistance", "", -1, 0
    )
    rolling_resistance: float = setting(0.012, "Resisting force per unit of load", "", 0, 0.3)
    pneumatic_trail: float = setting(0.08, "As a share of the radius; fades with slip", "", 0, 0.5)
    mechanical_trail: float = setting(0.08, "As a share of the radius", "", -0.5, 0.5)
    tread_depth: float = setting(0.008, "Of the grooves when new; they drain water", "m", 0, 0.1)


@dataclass(frozen=True)
class AnchorSettings:
    enabled: bool = setting(True, "Hold a slow tyre by a spring to the ground")
    strength: float = setting(1.0, "Scales the holding force; 0 is off", "", 0, 1)
    entry_speed: float = setting(0.4, "The anchor is set below this", "m/s", 0, 5)
    exit_multiplier: float = setting(1.5, "Released above entry_speed times this", "", 1, 10)
    damping: float = setting(1.0, "Damping ratio; 1 is critical", "", 0, 5)
    anchor_relax_rate: float = setting(
        0.02, "Share of the stress between anchors drained per 5 ms on flat ground", "", 0, 1
    )
    break_threshold: float = setting(1.15, "Released above capacity times this", "", 0.1, 3)
    unpowered_break_threshold: float = setting(
        0.8, "The same, sideways, with no drive or brake torque", "", 0.1, 3
    )
    drive_break_mode: DriveBreakMode = setting(
        DriveBreakMode.DEMAND_GATED, "Released by drive above the brake torque, or by any drive"
    )
    cooldown: float = setting(2.0, "Wait before a new anchor, in units of 5 ms", "", 0, 1000)
    longitudinal_stiffness: float = setting(160.0, "Spring per nominal load", "N/m/N", 10, 2000)
    lateral_stiffness_multiplier: float = setting(1.0, "Sideways spring, relative", "", 0.1, 10)


@dataclass(frozen=True)
class LowSpeedSettings:
    surface_lock_speed: float = setting(
        1.5, "Below this a wheel that its brake can hold counts as not turning", "m/s", 0, 20
    )
    full_force_speed: float = setting(1.0, "Slip force reaches full scale here", "m/s", 0, 20)
    min_force_scale: float = setting(0.95, "Scale of longitudinal slip force at rest", "", 0, 1)
    lateral_min_scale: float = setting(1.0, "Scale of lateral slip force at rest", "", 0, 1)
    lateral_grip_floor: float = setting(
        0.9, "Share of capacity that meets a side slope at once in a slow slide", "", 0, 1
    )
    lateral_slip_at_peak: bool = setting(True, "Below entry_speed, limit slip angle to the peak's")


@dataclass(frozen=True)
class SpinSettings:
    convergence_threshold: float = setting(
        0.01, "Spin residual at which iteration stops", "rad/s", 1e-9, 10
    )
    max_iterations: int = setting(20, "Cap on iterations; reaching it is counted", "", 1, 200)
    slip_denominator_floor: float = setting(0.3, "Least speed that divides slip", "m/s", 0.01, 10)
    brake_blend_threshold: float = setting(
        0.5, "Below this spin a light brake fades, so that it does not chatter", "rad/s", 0, 50
    )
    brake_lock_threshold: float = setting(
        50.0, "A brake under this torque is light: it locks only an anchored wheel", "N m", 0, 1e5
    )
    abs_pulse_interval: float = setting(0.05, "ABS holds each torque limit this long", "s", 0, 1)


@dataclass(frozen=True)
class HeatSettings:
    """Areas are the tread's, all round the tyre, so that the defaults suit any size."""

    enabled: bool = setting(False, "Let the tyre warm up and wear")
    air_temperature: float = setting(20.0, "At which the pressure was set, too", "degC", -50, 60)
    road_temperature: float = setting(25.0, "Of the ground", "degC", -50, 90)
    preheat: float = setting(0.0, "A new tyre starts this much warmer than the air", "K", 0, 150)
    best_temperature: float = setting(70.0, "Of the tread, for the most grip", "degC", -50, 200)
    temperature_window: float = setting(
        50.0, "This far from it, half the loss applies", "K", 1, 500
    )
    temperature_loss: float = setting(0.25, "Share of grip lost far from it", "", 0, 0.9)
    slip_share: float = setting(0.5, "Of the work of slip, that heats tyre and not road", "", 0, 1)
    tread_capacity: float = setting(4000.0, "Heat that warms the tread", "J/m2/K", 1000, 1e6)
    carcass_capacity: float = setting(25_000.0, "Heat that warms the carcass", "J/m2/K", 1000, 1e7)
    conduction: float = setting(120.0, "Between tread and carcass", "W/m2/K", 0, 2000)
    air_cooling: float = setting(
        70.0, "Of the tread, and of the carcass, at 25 m/s", "W/m2/K", 0, 1000
    )
    road_cooling: float = setting(1500.0, "Per area of the contact patch", "W/m2/K", 0, 10_000)
    tread_life: float = setting(60.0, "Work of slip that wears the tread away", "MJ/m2", 0.01, 1e6)
    wear_loss: float = setting(0.25, "Share of grip that a worn-out tyre has lost", "", 0, 0.9)
