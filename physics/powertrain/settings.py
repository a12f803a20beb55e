"""The settings of everything that drives or brakes a wheel."""

import enum
from dataclasses import dataclass

from physics.settings import setting

MAX_CURVE_POINTS = 32
MAX_CONVERTER_POINTS = 16
MAX_GEARS = 18

Pairs = tuple[tuple[float, float], ...]


class EngineKind(enum.IntEnum):
    NONE = 0
    COMBUSTION = 1
    ELECTRIC = 2


class GearboxKind(enum.IntEnum):
    AUTOMATIC = 0
    MANUAL = 1
    CVT = 2


class ClutchKind(enum.IntEnum):
    AUTOMATIC = 0
    MANUAL = 1
    CONVERTER = 2


class Crankshaft(enum.IntEnum):
    TRANSVERSE = 0
    LONGITUDINAL = 1


class MotorKind(enum.IntEnum):
    NONE = 0
    AXLE = 1
    WHEEL = 2


class Differential(enum.IntEnum):
    OPEN = 0
    LIMITED_SLIP = 1
    LOCKED = 2


@dataclass(frozen=True)
class EngineSettings:
    kind: EngineKind = setting(EngineKind.COMBUSTION, "An electric motor has no idle and no clutch")
    torque: float = setting(250.0, "Peak torque", "N m", 0, 50_000)
    torque_curve: tuple[tuple[float, float], ...] = setting(
        ((0.0, 0.4), (0.25, 0.8), (0.5, 1.0), (0.8, 0.97), (1.0, 0.82)),
        "Pairs of speed and torque, as shares of the redline and of the peak",
        "",
        0,
        1,
    )
    torque_table: Pairs = setting(
        (),
        "Torque at full throttle against speed",
        ("rpm", "N m"),
        0,
        50_000,
        instead_of=("torque", "torque_curve"),
    )
    power: float = setting(0.0, "A limit on the power at any speed; 0 is none", "kW", 0, 20_000)
    idle: float = setting(800.0, "Idle speed", "rpm", 100, 5000)
    redline: float = setting(6500.0, "The rev limiter", "rpm", 500, 30_000)
    inertia: float = setting(0.16, "Of the engine and flywheel", "kg m2", 0.005, 50)
    braking: float = setting(
        0.18, "Engine braking at the redline, or regeneration, as a share of the peak", "", 0, 1
    )
    regeneration: float = setting(
        0.0, "Electric: share of its torque that can stand in for the brakes", "", 0, 1
    )
    efficiency: float = setting(
        0.0, "Work per unit of fuel or battery energy; 0 is 0.38, or 0.9 if electric", "", 0, 1
    )
    cylinders: int = setting(4, "Of a four-stroke engine, for its sound", "", 1, 16)
    crankshaft: Crankshaft = setting(
        Crankshaft.TRANSVERSE, "Its direction: revving pitches the body, or rolls it"
    )


@dataclass(frozen=True)
class TurboSettings:
    boost: float = setting(0.0, "Most pressure above the air's; 0 is no turbo", "kPa", 0, 500)
    spool: float = setting(2500.0, "Engine speed from which it has it all", "rpm", 200, 30_000)
    lag: float = setting(0.6, "Time constant with which boost builds", "s", 0, 10)
    in_curve: bool = setting(
        False, "The engine's torque was measured with this boost, as a data sheet's is"
    )


@dataclass(frozen=True)
class GearboxSettings:
    kind: GearboxKind = setting(
        GearboxKind.AUTOMATIC, "Who chooses the gear; a CVT has every ratio from first to top"
    )
    clutch: ClutchKind = setting(
        ClutchKind.AUTOMATIC, "One that works itself, one worked by its pedal, or a converter"
    )
    ratios: tuple[float, ...] = setting(
        (3.6, 2.15, 1.45, 1.08, 0.86, 0.7), "Forward gears, from first", "", 0.1, 50
    )
    reverse_ratio: float = setting(3.3, "Reverse gear", "", 0.1, 50)
    final_drive: float = setting(3.9, "Between gearbox and wheels", "", 0.1, 50)
    efficiency: float = setting(0.9, "Share of the engine's torque that gets through", "", 0.1, 1)
    shift_time: float = setting(0.3, "Time that a gear change takes", "s", 0, 3)
    clutch_capacity: float = setting(1.6, "In peak torques of the engine", "", 0.1, 10)
    launch: float = setting(0.4, "Where from idle to redline the clutch is closed", "", 0.05, 1)
    manual_hold: float = setting(
        8.0, "Time for which an automatic keeps a gear that the driver chose", "s", 0, 600
    )
    sweep_time: float = setting(1.5, "CVT: least time from one end to the other", "s", 0.1, 30)


@dataclass(frozen=True)
class ConverterSettings:
    """Its curves are against the speed ratio: the turbine's speed over the engine's."""

    capacity_curve: Pairs = setting(
        ((0.0, 150.0), (0.4, 150.0), (0.6, 155.0), (0.8, 175.0), (0.88, 205.0), (0.95, 320.0)),
        "Pairs of speed ratio and K-factor, which is rpm over the root of N m",
        "",
        0,
        100_000,
    )
    ratio_curve: Pairs = setting(
        ((0.0, 2.0), (0.3, 1.7), (0.6, 1.33), (0.88, 1.0)),
        "Pairs of speed ratio and torque ratio",
        "",
        0,
        10,
    )
    stall: float = setting(
        0.0, "Scales the capacity to stall here at full throttle; 0 leaves it", "rpm", 0, 30_000
    )
    lockup_gear: int = setting(2, "The lowest gear in which it locks; 0 is never", "", 0, MAX_GEARS)
    lockup_ratio: float = setting(0.8, "Speed ratio above which it locks", "", 0, 1)
    lockup_time: float = setting(1.5, "Time in which the lock-up clutch closes", "s", 0, 10)


@dataclass(frozen=True)
class MotorSettings:
    """A motor with a fixed gear. Where an axle's two wheels differ, the left one's counts."""

    kind: MotorKind = setting(MotorKind.NONE, "One for the axle, or one for each wheel")
    torque: float = setting(250.0, "Peak torque of each motor", "N m", 0, 50_000)
    power: float = setting(100.0, "Peak power of each motor", "kW", 0.01, 5000)
    redline: float = setting(15_000.0, "Its greatest speed", "rpm", 100, 50_000)
    ratio: float = setting(9.0, "Its turns per turn of the wheel", "", 0.1, 50)
    inertia: float = setting(0.03, "Of its rotor", "kg m2", 0.001, 50)
    efficiency: float = setting(0.9, "Between battery and wheel, either way", "", 0.1, 1)
    braking: float = setting(0.1, "Regeneration off the throttle, as a share of the peak", "", 0, 1)
    regeneration: float = setting(
        1.0, "Share of its torque that can stand in for the brakes", "", 0, 1
    )


@dataclass(frozen=True)
class DriveSettings:
    """Of an axle; where its two wheels differ, the left one's differential counts."""

    share: float = setting(0.0, "This axle's part of the torque; 0 is undriven", "", 0, 1)
    differential: Differential = setting(Differential.OPEN, "Between the axle's two wheels")
    preload: float = setting(60.0, "Limited slip: locking torque with no drive", "N m", 0, 50_000)
    lock: float = setting(0.4, "Limited slip: locking torque per unit of drive torque", "", 0, 1)
    coast_lock: float = setting(
        -1.0, "Limited slip: the same under engine braking; below 0 takes lock", "", -1, 1
    )
    locker: bool = setting(False, "The driver can lock this differential")


@dataclass(frozen=True)
class DrivelineSettings:
    centre_differential: Differential = setting(Differential.OPEN, "Between the driven axles")
    centre_preload: float = setting(100.0, "Limited slip: as for an axle", "N m", 0, 50_000)
    centre_lock: float = setting(0.3, "Limited slip: as for an axle", "", 0, 1)
    centre_coast_lock: float = setting(-1.0, "Limited slip: as for an axle", "", -1, 1)
    centre_locker: bool = setting(False, "The driver can lock the centre differential")
    low_range: float = setting(1.0, "The transfer case's low ratio; 1 is none", "", 1, 10)
    track_steer_speed: float = setting(
        0.0, "Between the two tracks at full steer; 0 is off", "m/s", 0, 20
    )


@dataclass(frozen=True)
class BrakeSettings:
    """Torques are in tyre radii times nominal loads, so 1 about locks a wheel on dry asphalt."""

    strength: float = setting(1.7, "Mean torque at full pedal, in radius x nominal load", "", 0, 10)
    bias: float = setting(0.68, "Share of it ahead of the middle of the axles", "", 0, 1)
    handbrake: float = setting(0.0, "Handbrake torque, in the same unit; 0 is none", "", 0, 10)
    torque: float = setting(
        0.0, "At one wheel, at full pedal", "N m", 0, 1e7, instead_of=("strength", "bias")
    )
    handbrake_torque: float = setting(0.0, "At one wheel", "N m", 0, 1e7, instead_of=("handbrake",))
    abs: bool = setting(True, "Whether ABS, when it is on, acts on this wheel")
    select_low: bool = setting(False, "ABS holds this wheel to the opposite one's limit, if lower")
    split_share: float = setting(
        0.6,
        "On split grip, how much of its extra grip ABS uses; to the fourth power if not steered",
        "",
        0,
        1,
    )
    split_time: float = setting(1.5, "Time in which that builds up", "s", 0, 10)


@dataclass(frozen=True)
class BrakeHeatSettings:
    enabled: bool = setting(False, "Whether the brake warms, and fades")
    mass: float = setting(0.0, "Of the iron disc or drum; 0 suits the brake's torque", "kg", 0, 500)
    cooling_time: float = setting(120.0, "Its time constant at 100 km/h", "s", 1, 10_000)
    fade_start: float = setting(400.0, "Where friction starts to fall", "degC", 50, 1500)
    fade_span: float = setting(300.0, "The further rise over which it falls", "K", 10, 1500)
    faded_friction: float = setting(0.4, "Share of it that is left then", "", 0.01, 1)


@dataclass(frozen=True)
class AssistSettings:
    abs: bool = setting(False, "Anti-lock brakes")
    tcs: bool = setting(False, "Traction control")
    esc: bool = setting(False, "Stability control")
    hill_hold: bool = setting(False, "Keeps the brakes on for a start uphill")
    hill_hold_time: float = setting(2.0, "For how long, with no pedal pressed", "s", 0, 60)
    cruise: float = setting(0.0, "The speed that cruise control holds; 0 is off", "km/h", 0, 500)
