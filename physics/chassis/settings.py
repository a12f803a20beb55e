"""The settings of the body, its cargo and its hitches."""

import enum
from dataclasses import dataclass

from physics.settings import REQUIRED, setting

_DOWNFORCE = ("downforce_area", "downforce_position")


class HitchKind(enum.IntEnum):
    NONE = 0
    BALL = 1
    FIFTH_WHEEL = 2


@dataclass(frozen=True)
class BodySettings:
    """In the vehicle frame: x forward, z up, from the ground under the middle of the body."""

    mass: float = setting(1500.0, "The whole vehicle, wheels included", "kg", 20, 200_000)
    centre_of_mass: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.55), "At ride height", "m", -20, 20
    )
    front_weight_share: float = setting(
        0.0, "Share of the weight on the front axle", "", 0.02, 0.98, instead_of=("centre_of_mass",)
    )
    centre_of_mass_height: float = setting(
        0.0, "Above the ground", "m", 0.01, 20, instead_of=("centre_of_mass",)
    )
    inertia: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.0), "Roll, pitch and yaw; 0 estimates it from the size", "kg m2", 0, 1e8
    )
    size: tuple[float, float, float] = setting(
        (4.6, 1.8, 1.44), "Length, width, and height of the roof above the ground", "m", 0.2, 40
    )
    clearance: float = setting(0.16, "Height of the floor between the axles", "m", 0.01, 3)
    end_clearance: float = setting(0.1, "How much higher the bumpers are than that", "m", 0, 2)
    waist: float = setting(0.6, "Height of nose and tail, as a share of the roof's", "", 0.2, 1)
    roof: tuple[float, float] = setting(
        (0.4, 0.78),
        "Where the roof starts and ends, as shares of the length from the nose",
        "",
        0,
        1,
    )
    deck: float = setting(
        0.0, "Height of a flat deck behind the roof; 0 slopes to the tail", "m", 0, 40
    )
    scrape_friction: float = setting(0.4, "Friction of the body on the ground", "", 0, 2)


@dataclass(frozen=True)
class LookSettings:
    body: str = setting("sedan", "The drawn body: a shipped name, or a file")
    colour: tuple[float, float, float] = setting((0.75, 0.1, 0.08), "Paint, in sRGB", "", 0, 1)


@dataclass(frozen=True)
class AxleSettings:
    position: float = setting(REQUIRED, "Distance ahead of the middle of the body", "m", -20, 20)
    track: float = setting(REQUIRED, "Between tyre centres; 0 is one central wheel", "m", 0, 10)


@dataclass(frozen=True)
class AeroSettings:
    drag_area: float = setting(0.0, "Drag coefficient times frontal area", "m2", 0, 30)
    downforce_area: float = setting(0.0, "The same for downforce; negative lifts", "m2", -10, 30)
    downforce_position: float = setting(0.0, "Ahead of the centre of mass", "m", -10, 10)
    frontal_area: float = setting(2.0, "What the three coefficients refer to", "m2", 0.05, 30)
    drag_coefficient: float = setting(0.0, "Cd", "", 0, 15, instead_of=("drag_area",))
    front_lift: float = setting(
        0.0, "Lift coefficient at the front axle; negative presses down", "", -15, 15, _DOWNFORCE
    )
    rear_lift: float = setting(0.0, "The same at the rear axle", "", -15, 15, _DOWNFORCE)

    side_area: float = setting(
        0.0, "Side-force coefficient times side area, for a crosswind", "m2", 0, 100
    )
    side_position: float = setting(
        0.0, "Where that acts, ahead of the centre of mass", "m", -10, 10
    )

    def __post_init__(self) -> None:
        if self.drag_coefficient:
            object.__setattr__(self, "drag_area", self.drag_coefficient * self.frontal_area)


@dataclass(frozen=True)
class SlideStabilitySettings:
    enabled: bool = setting(False, "Raise the body's inertia while it slides sideways")
    lateral_speed_range: float = setting(10.0, "Sideways speed of full effect", "m/s", 0.1, 100)
    multiplier: tuple[float, float, float] = setting(
        (1.5, 1.5, 4.0), "Of the roll, pitch and yaw inertia at full effect", "", 1, 20
    )


@dataclass(frozen=True)
class HitchSettings:
    kind: HitchKind = setting(HitchKind.NONE, "The kind of joint")
    position: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.45), "In the vehicle frame", "m", -20, 20
    )


@dataclass(frozen=True)
class CargoSettings:
    mass: float = setting(0.0, "Carried on top of the body's mass", "kg", 0, 200_000)
    position: tuple[float, float, float] = setting(
        (0.0, 0.0, 0.7), "In the vehicle frame", "m", -20, 20
    )
