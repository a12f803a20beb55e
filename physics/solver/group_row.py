"""The row of a group: the wheels on one body, with what drives and steers them."""

from dataclasses import dataclass

from physics.chassis.aero import AeroParams
from physics.chassis.hitch import Coupling
from physics.chassis.settings import SlideStabilitySettings
from physics.numerics import Vec3
from physics.powertrain.records import DriverInputs, Powertrain
from physics.settings import setting


@dataclass(frozen=True)
class SimulationSettings:
    wheel_rate: float = setting(
        0.0, "Substeps a second; 0 or less takes the world's", "Hz", -10_000, 10_000
    )


class GroupRow:
    simulation: SimulationSettings
    aero: AeroParams
    slide_stability: SlideStabilitySettings
    base_inertia: Vec3  # kg m2, without slide stability
    scrape_friction: float
    first_wheel: int  # it starts a pack
    wheel_count: int
    first_skid: int
    skid_count: int

    hooked: bool
    stays_awake: bool  # for a hook
    has_ray_tyres: bool
    has_linkage: bool
    has_tandem: bool
    wants_rays: bool  # for any of its wheels, in this tick
    is_near_soil: bool  # a corner of its hull is, in this tick
    scraping: bool  # its hull bore on something in the last tick
    diverged: bool  # its state stopped being finite
    first_speeds: int  # row of its first wheel among the rigid solver's copies, within a tick

    inputs: DriverInputs
    coupling: Coupling
    powertrain: Powertrain
