"""The settings of everything that drives or brakes a wheel."""

import enum
from dataclasses import dataclass

from physics.settings import setting

MAX_CURVE_POINTS = 24
MAX_GEARS = 18


class EngineKind(enum.IntEnum):
    NONE = 0
    COMBUSTION = 1
    ELECTRIC = 2


class GearboxKind(enum.IntEnum):
    AUTOMATIC = 0
    MANUAL = 1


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
    idle: float = setting(800.0, "Idle speed", "rpm", 100, 5000)
    redline: float = setting(6500.0, "The rev limiter", "rpm", 500, 30_000)
    inertia: float = setting(0.16, "Of the engine and flywheel", "kg m2", 0.005, 50)
    braking: float = setting(
        0.18, "Engine braking at the redline, or regeneration, as a share of the peak", "", 0, 1
    )


@dataclass(frozen=True)
class GearboxSettings:
    kind: GearboxKind = setting(GearboxKind.AUTOMATIC, "Who chooses the gear")
    ratios: tuple[float, ...] = setting(
        (3.6, 2.15, 1.45, 1.08, 0.86, 0.7), "Forward gears, from first", "", 0.1, 50
    )
    reverse_ratio: float = setting(3.3, "Reverse gear", "", 0.1, 50)
    final_drive: float = setting(3.9, "Between gearbox and wheels", "", 0.1, 50)
    efficiency: float = setting(0.9, "Share of the engine's torque that gets through", "", 0.1, 1)
    shift_time: float = setting(0.3, "Time that a gear change takes", "s", 0, 3)
    clutch_capacity: float = setting(1.6, "In peak torques of the engine", "", 0.1, 10)
    launch: float = setting(0.4, "Where from idle to redline the clutch is closed", "", 0.05, 1)


@dataclass(frozen=True)
class DriveSettings:
    """Of an axle; where its two wheels differ, the left one's differential counts."""

    share: float = setting(0.0, "This axle's part of the torque; 0 is undriven", "", 0, 1)
    differential: Differential = setting(Differential.OPEN, "Between the axle's two wheels")
    preload: float = setting(60.0, "Limited slip: locking torque with no drive", "N m", 0, 50_000)
    lock: float = setting(0.4, "Limited slip: locking torque per unit of drive torque", "", 0, 1)


@dataclass(frozen=True)
class DrivelineSettings:
    centre_differential: Differential = setting(Differential.OPEN, "Between the driven axles")
    centre_preload: float = setting(100.0, "Limited slip: as for an axle", "N m", 0, 50_000)
    centre_lock: float = setting(0.3, "Limited slip: as for an axle", "", 0, 1)
    track_steer_speed: float = setting(
        0.0, "Between the two tracks at full steer; 0 is off", "m/s", 0, 20
    )


@dataclass(frozen=True)
class BrakeSettings:
    """Torques are in tyre radii times nominal loads, so 1 about locks a wheel on dry asphalt."""

    strength: float = setting(1.7, "Mean torque at full pedal, in radius x nominal load", "", 0, 10)
    bias: float = setting(0.68, "Share of it ahead of the middle of the axles", "", 0, 1)
    handbrake: float = setting(0.0, "Handbrake torque, in the same unit; 0 is none", "", 0, 10)
    abs: bool = setting(True, "Whether ABS, when it is on, acts on this wheel")
    select_low: bool = setting(False, "ABS holds this wheel to the opposite one's limit, if lower")
    split_share: float = setting(
        0.6, "On split grip, ABS lets a steered wheel use this much of its extra grip", "", 0, 1
    )
    split_time: float = setting(1.5, "Time in which that builds up", "s", 0, 10)


@dataclass(frozen=True)
class AssistSettings:
    abs: bool = setting(False, "Anti-lock brakes")
    tcs: bool = setting(False, "Traction control")
    esc: bool = setting(False, "Stability control")
