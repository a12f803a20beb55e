"""The rows that the deformation kernels work on.

The wheel's frame has the hub at its origin, y along the axle to the left, and z up. It steers and
cambers, but does not spin.
"""

import enum

from physics import DeformationProfile
from physics.numerics import Axes, Vec3

SLOTS = 4
NO_GRANT = -1
PLANE_TIER = 2  # the coarsest, which casts nothing through Bullet
LEVEL, BODIES, VEHICLES, EVERYTHING = 1, 2, 4, 7  # the bits of a trace mask


class Shortfall(enum.IntEnum):
    """Why a rim lacks its margin, or the tread is in an obstacle."""

    NONE = 0
    NO_RIM = 1
    DECLINED = 2
    PUSH_LIMIT = 3
    DENT_LIMIT = 4


class Contact:
    """An obstacle: a wedge with a round nose. A plane, a log and a sharp edge are all one.

    The order of the first eight fields is the layout of the contact buffer.
    """

    angle: float  # rad from straight down to the nose, positive forwards
    depth: float  # m, the dent in the middle of the tread
    radius: float  # m, of the nose; 0 unless a circle was fitted
    wrap: float  # rad by which each flank falls away from the nose; 0 is a plane
    tilt: float  # rad from the wheel's plane to the nose, positive to the left
    skew: float  # rad by which the obstacle's length is turned from the axle
    right: float  # m, the y at which the obstacle ends
    left: float

    dent: float  # m, the deepest across the tread; 0 in a free slot
    partner: int  # the slot or target that it is matched with; -1 for none


class Ray:
    row: int
    angle: float  # rad from straight down, positive forwards
    hit: bool
    point: Vec3  # m, in the wheel's frame; the ray's end if it missed
    normal: Vec3
    run: int  # index of the first hit of its run; -1 once that has been dealt with
    crest_distance: float  # m to the nearest short face in its sector of the fan
    crest_angle: float  # rad


class Tyre:
    # From the vehicle's settings.
    profile: DeformationProfile
    radius: float  # m
    rim_radius: float  # m; 0 if unknown
    half_width: float  # m
    nominal_load: float  # N
    radial_rate: float  # N/m

    # From this frame.
    body: int  # the row of its own
    hub: Vec3
    axes: Axes
    load: float  # N
    rolling_force: float  # N, forwards
    side_force: float  # N, to the left
    deflection: float  # m
    ground: int  # changes when the wheel comes on to another body or surface
    ground_group: int  # the ground's bit in a trace mask
    ground_normal: Vec3

    mask: int
    alone: bool  # its rays need a batch of their own
    tier: int  # 0 is the finest
    unseen_time: float  # s since it was on screen
    fresh: bool  # it has just been placed, and takes its shape at once
    settled: bool
    tracing: bool  # in this frame

    # As at the last trace.
    traced_tier: int
    traced_profile: DeformationProfile
    traced_mask: int
    traced_hub: Vec3
    traced_axes: Axes
    traced_load: float
    traced_deflection: float
    traced_ground: int
    traced_normal: Vec3
    travel: float  # m that its tread had moved against the ground since the trace before

    first_ray: int
    ray_count: int
    is_flat: bool  # only a plane is in reach, so its rays need no casting
    first_probe: int  # the second, closer look at an obstacle
    probe_count: int

    load_factor: float
    drag: float  # m to the left
    wind_up: float  # rad that the tread is ahead of the rim
    push: Vec3  # m, world frame
    shortfall: Shortfall  # at the last trace
    worst_shortfall: Shortfall  # in the last hit that had one
    worst_size: float  # m
    since_shortfall: float  # s
    changed: bool  # its buffer was written in this frame


class Frame:
    """What all tyres share in one frame."""

    dt: float  # s
    eye: Vec3
    camera: Axes
    slope_across: float  # the tangent of half its field of view
    slope_up: float
    sleep_distance: float  # m; negative: never
    sleep_angle: float  # rad
    trace_mask: int
    may_push: bool
    any_alone: bool
    any_to_cast: bool
