"""The rigid solver's records. All but `Remembered` are scratch for one island."""

import enum

from physics.collision.solid import Solid
from physics.numerics import Vec3

REMEMBERED = 16  # contacts of a body that are warm-started


class PartKind(enum.IntEnum):
    GROUND = 0  # a static triangle
    HULL = 1
    WHEEL = 2
    FOOT = 3  # of a trailer's stand


class Part:
    """One solid of a body."""

    kind: PartKind
    body: int  # row
    wheel: int  # index on its body; -1 unless it is a wheel
    tyre_radius: float  # m
    rim_radius: float  # m
    solid: Solid


class WheelSpeeds:
    """A copy of a wheel's two freedoms, for the rigid solve. Row 0 stands for no wheel."""

    travel: float  # m/s of the wheel along its travel axis, in the world
    spin: float  # rad/s

    # What does not change in a solve:
    hub: Vec3  # m, in the world frame
    axle: Vec3
    travel_axis: Vec3
    travel_lever: Vec3
    inverse_mass: float  # 1/kg
    inverse_inertia: float  # 1/(kg m2); 0 if its brake has locked it
    has_contact: bool


class Jacobian:
    """A value for each freedom of a body and of one of its wheels."""

    linear: Vec3
    angular: Vec3
    travel: float
    spin: float


class Side:
    """One body's part in a row."""

    jacobian: Jacobian  # the row's speed per unit of each freedom's
    response: Jacobian  # each freedom's change of speed per N s


class Row:
    """One direction of a constraint: speed + softness * impulse = target, within its bounds."""

    direction: Vec3  # unit, of the impulse on the first body
    one: Side
    two: Side  # zero for a body that is not free
    drift: float  # m/s of the speed that comes from a kinematic body
    mobility: float  # 1/kg
    target: float  # m/s
    softness: float  # 1/kg
    impulse: float  # N s, accumulated


class ConstraintKind(enum.IntEnum):
    CONTACT = 0
    TRAVEL_STOP = 1
    SECOND_TREAD = 2  # a tyre's radial spring, on a body other than its ground
    TREAD = 3  # a tyre on its ground, when that is a free body


class End:
    """Where a constraint holds one of its bodies."""

    body: int  # row
    kind: PartKind
    wheel: int  # index on its body, or -1
    speeds: int  # row among the wheels' speeds
    arm: Vec3  # m from its centre of mass, in the world frame
    tag: int


class Constraint:
    kind: ConstraintKind
    one: End
    two: End
    is_pair: bool  # the second body is free too
    gap: float  # m at the start of the substep
    approach_speed: float  # m/s, before the solve
    friction: float
    most_friction: float  # N s, whatever the load
    most_impulse: float  # N s along the normal
    first_guess: Vec3  # N s on the first body, from the last substep
    tangent_coupling: float  # 1/kg: speed along one tangent per N s along the other
    normal: Row
    tangent: Row
    bitangent: Row


class Remembered:
    """A contact of the last substep, kept by the first of its bodies."""

    other: int  # body row
    wheel: int
    local_point: Vec3  # m, in the body frame
    normal: Vec3
    force: Vec3  # N, in the world frame
