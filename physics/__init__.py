"""Vehicle simulation, with no window, scene graph, sound or input. Start with `World`."""

from physics.body import Body, Box, Mesh
from physics.collision.rays import RayHits
from physics.controls import Assists, Controls
from physics.fleet import Fleet
from physics.ground.lookup import GroundHit, Resolver
from physics.ground.material_state import Rumble, Waveform
from physics.ground.materials import Material, Surface, load_materials
from physics.group import WheelGroup
from physics.hitch import Hitch
from physics.kernel import is_compiled
from physics.settings import SettingError
from physics.snapshot import Snapshot
from physics.spec.vehicle_file import load_vehicle
from physics.spec.vehicle_spec import VehicleSpec
from physics.stepping import substep_count
from physics.telemetry import Telemetry
from physics.telemetry_file import read_telemetry
from physics.tick import SimulationWarning
from physics.trigger import Trigger
from physics.tyre.presets import PresetWarning, load_preset
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from physics.world import World

__all__ = [
    "Assists",
    "Body",
    "Box",
    "Controls",
    "Fleet",
    "GroundHit",
    "Hitch",
    "Material",
    "Mesh",
    "PresetWarning",
    "RayHits",
    "Resolver",
    "Rumble",
    "SettingError",
    "SimulationWarning",
    "Snapshot",
    "Surface",
    "Telemetry",
    "Trigger",
    "Vehicle",
    "VehicleSpec",
    "Waveform",
    "Wheel",
    "WheelGroup",
    "World",
    "compile_kernels",
    "is_compiled",
    "load_materials",
    "load_preset",
    "load_vehicle",
    "read_telemetry",
    "substep_count",
]


def compile_kernels() -> None:
    """Compiles all that a tick can run, or loads it from the cache, which a `step` would do."""
    world = World()
    world.add_box((1, 1, 1), mass=1)
    world.step()
