"""Vehicle simulation, with no window, scene graph, sound or input. Start with `World`."""

from physics.chassis.rigid_body import STANDARD_GRAVITY, BodyKind
from physics.chassis.settings import AxleSettings, CargoSettings, HitchKind
from physics.collision.panda import triangle_mesh
from physics.collision.probe import StaticProbe, find_triangles, surface_height
from physics.collision.rays import RayHits
from physics.collision.shapes import Shape
from physics.collision.triangles import NearTriangle, inner_margin
from physics.ground.curve import Curve, Friction, magic_formula
from physics.ground.effects import (
    MOST_PARTICLE_KINDS,
    MarkMode,
    Marks,
    ParticleMode,
    Particles,
    ParticleShape,
)
from physics.ground.effects import PATTERNS as MARK_PATTERNS
from physics.ground.lookup import Ground, GroundHit, Resolver
from physics.ground.materials import TABLES as MATERIAL_TABLES
from physics.ground.materials import (
    Material,
    MaterialLibrary,
    MaterialSettings,
    Surface,
    load_materials,
    shipped_materials,
)
from physics.ground.presets import FORMAT_VERSION as PRESET_FORMAT_VERSION
from physics.ground.presets import PresetWarning, load_preset, preset_names
from physics.ground.rumble import Rumble, Waveform, rumble_rms
from physics.ground.ruts import RutKeyframe, Ruts, SavedRuts
from physics.ground.soil import Soil
from physics.numerics import is_compiled
from physics.objects.body import Body, Box
from physics.objects.controls import Assists, Controls
from physics.objects.fleet import Fleet
from physics.objects.group import WheelGroup
from physics.objects.hitch import Hitch
from physics.objects.mesh import Mesh
from physics.objects.powertrain import PowertrainView
from physics.objects.room import PlacementWarning
from physics.objects.trigger import Trigger
from physics.objects.vehicle import Vehicle
from physics.objects.wheel import Wheel
from physics.powertrain.driveline import locking_torque
from physics.powertrain.engine import crank_torque, pedal_torque
from physics.powertrain.settings import (
    ClutchKind,
    Crankshaft,
    Differential,
    EngineKind,
    GearboxKind,
    MotorKind,
)
from physics.recording.frames import FRAME_VERSION, Frame, Frames
from physics.recording.motion import MOTION_CHANNELS, motion_channels
from physics.recording.readout import Readout
from physics.recording.sheet import Sheet, read_sheet
from physics.recording.snapshot import Snapshot
from physics.recording.telemetry import Telemetry
from physics.recording.telemetry_file import read_telemetry, telemetry_sign
from physics.recording.touches import Touch, Touches
from physics.settings import SettingError, assets
from physics.solver.clock import SimulationWarning
from physics.solver.outputs import BodyOutput, VehicleOutput, WheelOutput
from physics.solver.stepping import substep_count
from physics.solver.tables import MAX_BODIES
from physics.spec import keys as vehicle_keys
from physics.spec.absolute import absolute_values, resize_note
from physics.spec.axle_geometry import AxleGeometry, axle_geometry
from physics.spec.lone_tyre import load_tyre
from physics.spec.params import WheelParams
from physics.spec.sections import ChassisSettings
from physics.spec.vehicle_file import FORMAT_VERSION as VEHICLE_FORMAT_VERSION
from physics.spec.vehicle_file import Content as VehicleContent
from physics.spec.vehicle_file import dotted_values, load_vehicle
from physics.spec.vehicle_file import read_content as read_vehicle_content
from physics.spec.vehicle_spec import MAX_AXLES, VehicleSpec, make_spec
from physics.suspension.elements import anti_roll_force, bump_stop_force, damper_force, spring_force
from physics.suspension.geometry import WheelGeometry, carrier_pose, contact_slope, wheel_geometry
from physics.suspension.kinematics import steered_angle
from physics.suspension.linkage.solved import Linkage
from physics.suspension.records import SuspensionParams
from physics.tyre.deformation_profile import MOST_ARC_SAMPLES, MOST_LATERAL_ROWS, DeformationProfile
from physics.tyre.law import steady_forces
from physics.tyre.model import TyreModel
from physics.tyre.probe import contact_points
from physics.tyre.radial import radial_force
from physics.tyre.records import TyreParams
from physics.tyre.settings import TyreSettings
from physics.tyre.steady import OperatingPoint, TyreForces
from physics.tyre.tir.reader import TyreFile
from physics.world import World

__all__ = [
    "FRAME_VERSION",
    "MARK_PATTERNS",
    "MATERIAL_TABLES",
    "MAX_AXLES",
    "MAX_BODIES",
    "MOST_ARC_SAMPLES",
    "MOST_LATERAL_ROWS",
    "MOST_PARTICLE_KINDS",
    "MOTION_CHANNELS",
    "PRESET_FORMAT_VERSION",
    "STANDARD_GRAVITY",
    "VEHICLE_FORMAT_VERSION",
    "Assists",
    "AxleGeometry",
    "AxleSettings",
    "Body",
    "BodyKind",
    "BodyOutput",
    "Box",
    "CargoSettings",
    "ChassisSettings",
    "ClutchKind",
    "Controls",
    "Crankshaft",
    "Curve",
    "DeformationProfile",
    "Differential",
    "EngineKind",
    "Fleet",
    "Frame",
    "Frames",
    "Friction",
    "GearboxKind",
    "Ground",
    "GroundHit",
    "Hitch",
    "HitchKind",
    "Linkage",
    "MarkMode",
    "Marks",
    "Material",
    "MaterialLibrary",
    "MaterialSettings",
    "Mesh",
    "MotorKind",
    "NearTriangle",
    "OperatingPoint",
    "ParticleMode",
    "ParticleShape",
    "Particles",
    "PlacementWarning",
    "PowertrainView",
    "PresetWarning",
    "RayHits",
    "Readout",
    "Resolver",
    "Rumble",
    "RutKeyframe",
    "Ruts",
    "SavedRuts",
    "SettingError",
    "Shape",
    "Sheet",
    "SimulationWarning",
    "Snapshot",
    "Soil",
    "StaticProbe",
    "Surface",
    "SuspensionParams",
    "Telemetry",
    "Touch",
    "Touches",
    "Trigger",
    "TyreFile",
    "TyreForces",
    "TyreModel",
    "TyreParams",
    "TyreSettings",
    "Vehicle",
    "VehicleContent",
    "VehicleOutput",
    "VehicleSpec",
    "Waveform",
    "Wheel",
    "WheelGeometry",
    "WheelGroup",
    "WheelOutput",
    "WheelParams",
    "World",
    "absolute_values",
    "anti_roll_force",
    "assets",
    "axle_geometry",
    "bump_stop_force",
    "carrier_pose",
    "compile_kernels",
    "compile_outer_stages",
    "contact_points",
    "contact_slope",
    "crank_torque",
    "damper_force",
    "dotted_values",
    "find_triangles",
    "inner_margin",
    "is_compiled",
    "load_materials",
    "load_preset",
    "load_tyre",
    "load_vehicle",
    "locking_torque",
    "magic_formula",
    "make_spec",
    "motion_channels",
    "pedal_torque",
    "preset_names",
    "radial_force",
    "read_sheet",
    "read_telemetry",
    "read_vehicle_content",
    "resize_note",
    "rumble_rms",
    "shipped_materials",
    "spring_force",
    "steady_forces",
    "steered_angle",
    "substep_count",
    "surface_height",
    "telemetry_sign",
    "triangle_mesh",
    "vehicle_keys",
    "wheel_geometry",
]


def compile_outer_stages() -> None:
    """The part of `compile_kernels` that another process can do while one compiles the substeps."""
    World()._ticker.compile_outer_stages()


def compile_kernels() -> None:
    """Compiles all that a tick or a fleet can run, or loads it from the cache, ahead of time."""
    world = World()
    world.add_box((1, 1, 1), mass=1)
    world.add_mesh([(2, -9, 0), (20, 0, 0), (2, 9, 0)], [(0, 1, 2)], material="deep_sand")
    world.add_vehicle(load_vehicle("sedan"), (8, 0, 0))
    world.step()
    ruts = world.ground.ruts
    saved = ruts.save()
    ruts.smooth()
    ruts.restore(saved)
    ruts.height_at((0, 0))
    fleet = Fleet(world.vehicles)
    fleet.ranges(0.0)
    fleet.reset((8, 0, 0))
