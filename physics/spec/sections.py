"""The sections of a vehicle file, gathered by what they apply to."""

from dataclasses import dataclass, field

from physics.chassis.settings import (
    AeroSettings,
    BodySettings,
    CargoSettings,
    HitchSettings,
    LookSettings,
    SlideStabilitySettings,
)
from physics.powertrain.settings import (
    AssistSettings,
    BrakeHeatSettings,
    BrakeSettings,
    ConverterSettings,
    DrivelineSettings,
    DriveSettings,
    EngineSettings,
    GearboxSettings,
    MotorSettings,
    TurboSettings,
)
from physics.solver.group_row import SimulationSettings
from physics.suspension.linkage.settings import LinkageSettings
from physics.suspension.settings import SteeringSettings, SuspensionSettings, WheelSettings
from physics.tyre.deformation_profile import DeformationProfile
from physics.tyre.settings import (
    AnchorSettings,
    HeatSettings,
    LowSpeedSettings,
    SpinSettings,
    TyreSettings,
)


@dataclass(frozen=True)
class ChassisSettings:
    """The sections of a vehicle file that shape its body."""

    body: BodySettings
    look: LookSettings
    hitch: HitchSettings  # where it tows
    coupling: HitchSettings  # where it is towed
    cargo: CargoSettings


@dataclass(frozen=True)
class GroupSettings:
    """The sections of a vehicle file that the substeps read for the whole vehicle."""

    simulation: SimulationSettings = field(default_factory=SimulationSettings)
    engine: EngineSettings = field(default_factory=EngineSettings)
    gearbox: GearboxSettings = field(default_factory=GearboxSettings)
    driveline: DrivelineSettings = field(default_factory=DrivelineSettings)
    assists: AssistSettings = field(default_factory=AssistSettings)
    aero: AeroSettings = field(default_factory=AeroSettings)
    slide_stability: SlideStabilitySettings = field(default_factory=SlideStabilitySettings)
    turbo: TurboSettings = field(default_factory=TurboSettings)
    converter: ConverterSettings = field(default_factory=ConverterSettings)


@dataclass(frozen=True)
class CornerSettings:
    """The sections of a vehicle file that can differ from wheel to wheel."""

    wheel: WheelSettings = field(default_factory=WheelSettings)
    tyre: TyreSettings = field(default_factory=TyreSettings)
    anchor: AnchorSettings = field(default_factory=AnchorSettings)
    low_speed: LowSpeedSettings = field(default_factory=LowSpeedSettings)
    spin: SpinSettings = field(default_factory=SpinSettings)
    suspension: SuspensionSettings = field(default_factory=SuspensionSettings)
    steering: SteeringSettings = field(default_factory=SteeringSettings)
    linkage: LinkageSettings = field(default_factory=LinkageSettings)
    brakes: BrakeSettings = field(default_factory=BrakeSettings)
    drive: DriveSettings = field(default_factory=DriveSettings)
    deformation: DeformationProfile = field(default_factory=DeformationProfile)
    heat: HeatSettings = field(default_factory=HeatSettings)
    motor: MotorSettings = field(default_factory=MotorSettings)
    brake_heat: BrakeHeatSettings = field(default_factory=BrakeHeatSettings)
