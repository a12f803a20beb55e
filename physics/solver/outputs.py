"""What drawing, effects, telemetry and replays see of the tables: read-only views of the rows."""

from typing import Annotated

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.ground.curve import Friction
from physics.numerics import Axes, Vec3, view_of
from physics.solver.group_row import GroupRow
from physics.solver.wheel_row import WheelRow
from physics.tyre.records import Release

_POSE, _PARAMS = "suspension.state.", "tyre.params."
_CONTACT, _SLIP, _SPIN = "tyre.state.contact.", "tyre.state.slip.", "tyre.state.spin."
_RUNNING = "powertrain.state."


@view_of(WheelRow)
class WheelOutput:
    """One wheel at the end of the last substep. What concerns its contact is stale in the air."""

    radius: Annotated[float, _PARAMS + "radius"]  # m, unloaded
    width: Annotated[float, _PARAMS + "width"]  # m
    rim_radius: Annotated[float, _PARAMS + "rim_radius"]  # m
    nominal_load: Annotated[float, _PARAMS + "nominal_load"]  # N
    radial_rate: Annotated[float, "tyre.condition.radial_rate"]  # N/m
    rolling_radius: Annotated[float, "tyre.rolling_radius"]  # m of travel per radian of spin

    hub: Annotated[Vec3, _POSE + "hub"]  # m from the centre of mass, in the body frame
    axle: Annotated[Vec3, _POSE + "axle"]  # unit, to the left, in the body frame
    steer_angle: Annotated[float, _POSE + "steer_angle"]  # rad
    travel: Annotated[float, _POSE + "travel"]  # m, compression from ride height
    travel_speed: Annotated[float, _POSE + "travel_speed"]  # m/s
    suspension_force: Annotated[float, _POSE + "force"]  # N
    spin: Annotated[float, _SPIN + "speed"]  # rad/s
    spin_angle: Annotated[float, "tyre.spin_angle"]  # rad

    touching: Annotated[bool, _CONTACT + "touching"]  # or about to
    ground: Annotated[int, _CONTACT + "ground"]  # body row; 0 is the static ground
    tag: Annotated[int, _CONTACT + "tag"]  # for `world.ground.surface`
    material: Annotated[int, _CONTACT + "material"]  # for `world.ground.material_at`
    contact_point: Annotated[Vec3, _CONTACT + "local_point"]  # m, as for `hub`
    normal: Annotated[Vec3, _CONTACT + "normal.direction"]  # unit, world frame
    forward: Annotated[Vec3, _CONTACT + "longitudinal.direction"]  # unit, world frame
    left: Annotated[Vec3, _CONTACT + "lateral.direction"]  # unit, world frame
    sin_inclination: Annotated[float, _CONTACT + "sin_inclination"]  # positive: top to the right
    deflection: Annotated[float, _CONTACT + "deflection"]  # m
    sinkage: Annotated[float, _CONTACT + "sinkage"]  # m straight down from the mesh
    water_depth: Annotated[float, _CONTACT + "water_depth"]  # m
    aquaplaning: Annotated[float, _CONTACT + "aquaplaning"]  # share of the load on water

    load: Annotated[float, _CONTACT + "normal.force"]  # N
    longitudinal_force: Annotated[float, _SLIP + "longitudinal.force"]  # N of friction
    lateral_force: Annotated[float, _SLIP + "lateral.force"]  # N of friction
    forward_force: Annotated[float, _CONTACT + "longitudinal.force"]  # N, with the ground's drag
    left_force: Annotated[float, _CONTACT + "lateral.force"]  # N, with the ground's drag
    aligning_moment: Annotated[float, _SLIP + "aligning_moment"]  # N m
    mx: Annotated[float, _SLIP + "mx"]  # N m, overturning
    my: Annotated[float, _SLIP + "my"]  # N m, of rolling resistance
    mz: Annotated[float, _SLIP + "mz"]  # N m; `aligning_moment` adds the mechanical trail's
    longitudinal_capacity: Annotated[float, _SLIP + "longitudinal.limit"]  # N
    lateral_capacity: Annotated[float, _SLIP + "lateral.limit"]  # N
    longitudinal_scale: Annotated[float, _SLIP + "longitudinal.force_scale"]  # N per friction
    lateral_scale: Annotated[float, _SLIP + "lateral.force_scale"]  # N per friction
    longitudinal_gain: Annotated[float, _SLIP + "longitudinal.slip_gain"]  # on the curve's slip
    lateral_gain: Annotated[float, _SLIP + "lateral.slip_gain"]  # on the curve's slip
    friction: Annotated[Friction, _SLIP + "friction"]  # the curves in use

    longitudinal_speed: Annotated[float, _SLIP + "longitudinal.speed"]  # m/s over the ground
    lateral_speed: Annotated[float, _SLIP + "lateral.speed"]  # m/s over the ground
    slip_ratio: Annotated[float, _SLIP + "ratio"]
    slip_angle: Annotated[float, _SLIP + "angle"]  # rad
    slip_speed: Annotated[float, _SLIP + "speed"]  # m/s
    saturation: Annotated[float, _SLIP + "saturation"]  # combined slip, 1 at the peak
    anchored: Annotated[bool, "tyre.state.anchor.holds"]
    release: Annotated[Release, "tyre.state.anchor.release"]

    pressure: Annotated[float, "tyre.condition.pressure"]  # Pa
    tread_temperatures: Annotated[Vec3, "tyre.heat.state.tread"]  # degC: inner, middle and outer
    carcass_temperature: Annotated[float, "tyre.heat.state.carcass"]  # degC
    wear: Annotated[float, "tyre.heat.state.wear"]  # 0 is new and 1 worn out

    driveline_torque: Annotated[float, _SPIN + "driveline_torque"]  # N m
    motor_torque: Annotated[float, "tyre.motor_torque"]  # N m, the caller's
    brake_torque: Annotated[float, _SPIN + "brake_torque"]  # N m that the brake can hold
    abs_active: Annotated[bool, "brake.state.abs_active"]
    regeneration: Annotated[float, "brake.state.regeneration"]  # N m that a motor brakes instead
    brake_temperature: Annotated[float, "disc.temperature"]  # degC
    brake_fade: Annotated[float, "brake.fade"]  # share of its friction that is lost
    rotor_speed: Annotated[float, "motor.state.next_speed"]  # rad/s of this wheel's or axle's motor
    rotor_torque: Annotated[float, "motor.state.torque"]  # N m
    iterations: Annotated[int, _SPIN + "iterations"]  # of the last spin solve


@view_of(BodyState)
class BodyOutput:
    """One body at the end of the last tick, in the world frame."""

    kind: BodyKind
    asleep: bool
    position: Vec3  # m, the centre of mass
    axes: Axes
    velocity: Vec3  # m/s
    angular_velocity: Vec3  # rad/s
    start_position: Vec3  # m, at the start of the tick
    start_axes: Axes
    start_velocity: Vec3  # m/s
    reach: float  # m, from the centre of mass to the farthest part; 0 for a spare row
    hull_near: bool  # its hull or a wheel's side bore on something


@view_of(GroupRow)
class VehicleOutput:
    """The controls, powertrain and coupling of one body with wheels."""

    throttle: Annotated[float, "inputs.throttle"]
    brake: Annotated[float, "inputs.brake"]
    handbrake: Annotated[float, "inputs.handbrake"]
    clutch: Annotated[float, "inputs.clutch"]
    steer: Annotated[float, "inputs.steer"]
    selector: Annotated[int, "inputs.selector"]  # 1 drive, 0 neutral, -1 reverse
    gear: Annotated[int, "powertrain.state.gear"]
    engine_speed: Annotated[float, "powertrain.state.engine_speed"]  # rad/s
    engine_torque: Annotated[float, "powertrain.state.engine_torque"]  # N m
    clutch_torque: Annotated[float, "powertrain.state.clutch_torque"]  # N m
    tcs_active: Annotated[bool, "powertrain.state.tcs_active"]
    esc_active: Annotated[bool, "powertrain.state.esc_active"]
    starter: Annotated[bool, "inputs.starter"]
    stalled: Annotated[bool, _RUNNING + "is_stalled"]
    ratio: Annotated[float, _RUNNING + "ratio"]  # turns of the gearbox's input per wheel turn
    driven_spin: Annotated[float, _RUNNING + "wheel_spin"]  # rad/s, the driven wheels' mean
    engine_load: Annotated[float, _RUNNING + "engine_load"]  # N m on the clutch or converter
    lockup: Annotated[float, _RUNNING + "lockup"]  # 0 to 1
    boost: Annotated[float, _RUNNING + "boost"]  # Pa
    low_range: Annotated[bool, _RUNNING + "is_low_range"]
    centre_lock: Annotated[bool, _RUNNING + "is_centre_locked"]
    axle_lock: Annotated[bool, _RUNNING + "is_axle_locked"]
    applied_throttle: Annotated[float, _RUNNING + "throttle"]  # with cruise control's
    assist_brake: Annotated[float, _RUNNING + "assist_brake"]  # hill hold's or cruise control's
    hill_hold_active: Annotated[bool, _RUNNING + "hill_hold_active"]
    cruise_active: Annotated[bool, _RUNNING + "cruise_active"]
    fuel_energy: Annotated[float, _RUNNING + "fuel_energy"]  # J
    battery_energy: Annotated[float, _RUNNING + "battery_energy"]  # J
    powertrain_loss: Annotated[float, _RUNNING + "lost_energy"]  # J
    scraping: bool
    coupling_force: Annotated[Vec3, "coupling.force"]  # N on a trailer, in the world frame
    coupling_roll_torque: Annotated[float, "coupling.roll_torque"]  # N m on a trailer
