"""A rigid body, as a view of its row."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyKind, BodyState
from physics.collision.rays import RayCaster
from physics.collision.shapes import Shape, solid_inertia, triangle_rows
from physics.ground.lookup import Ground
from physics.numerics import Floats
from physics.objects.mesh import StaticGround
from physics.objects.misnomers import WarnsOfMisnomers
from physics.settings import checks
from physics.solver.clock import Clock
from physics.solver.probe import Probe
from physics.solver.tables import Tables

# What an object remembers beside its rows, for a snapshot. A body's is one flat tuple: nested ones
# would be thousands of objects in a crowd's snapshot, and start the garbage collector.
Memento = tuple[Any, ...]


class Backend(NamedTuple):
    """What the bodies of one world stand on."""

    tables: Tables
    clock: Clock
    ground: Ground
    rays: RayCaster
    static: StaticGround
    probe: Probe
    bodies: dict[int, "Body"]  # by row, in the order of their adding


class Wheels(Protocol):
    """What a body needs of its `WheelGroup`."""

    def _refit(self, *, mass: float) -> None: ...
    def _memento(self) -> Memento: ...
    def _recall(self, memento: Memento) -> None: ...
    def _forget_rows(self) -> None: ...


class Body(WarnsOfMisnomers):
    """A convex rigid body, made by a `World`. Vectors are NumPy copies, in the world frame."""

    _skin = 0.01  # m to which its edges are rounded, if it is free

    def __init__(
        self, world: Any, backend: Backend, shape: Shape, material: str | None, kind: BodyKind
    ) -> None:
        self.world = world  # for callers
        self.jumps = 0  # counts assigned poses, so that drawing does not join the two places
        self._backend, self._tables, self._material = backend, backend.tables, material
        self._surface = backend.ground.add_surface(self, material)
        self._row = self._tables.add_body()
        self._group: Wheels | None = None  # while it has wheels
        self._state.kind, self._tables.state.bodies["axes"][self._row] = kind, np.eye(3)
        self._set_shape(shape)
        backend.bodies[self._row] = self

    @property
    def material(self) -> str | None:
        return self._material

    @property
    def shape(self) -> Shape:
        """Its triangles, about the centre of mass in the body frame."""
        return self._shape

    @property
    def mass(self) -> float:
        """kg; 0 for a static or kinematic body."""
        return float(self._state.mass)

    @mass.setter
    def mass(self, mass: float) -> None:
        self._require(BodyKind.DYNAMIC, "a mass")
        self._set_mass(checks.finite("mass", mass, 1e-3, 1e9))

    @property
    def inertia(self) -> Floats:
        """kg m2, about its own axes."""
        return np.array(self._state.inertia)

    @property
    def position(self) -> Floats:
        """Of the centre of mass."""
        return np.array(self._state["position"])  # type: ignore[index]

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._move(checks.vector("position", position), self.rotation)

    @property
    def rotation(self) -> Floats:
        """3x3, body to world: its columns are forward, left and up."""
        return np.array(self._state["axes"].T)  # type: ignore[index]

    @rotation.setter
    def rotation(self, rotation: ArrayLike) -> None:
        self._move(self.position, checks.rotation_matrix("rotation", rotation))

    @property
    def velocity(self) -> Floats:
        return np.array(self._state["velocity"])  # type: ignore[index]

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._set_motion(checks.vector("velocity", velocity), self.angular_velocity)

    @property
    def angular_velocity(self) -> Floats:
        return np.array(self._state["angular_velocity"])  # type: ignore[index]

    @angular_velocity.setter
    def angular_velocity(self, velocity: ArrayLike) -> None:
        self._set_motion(self.velocity, checks.vector("angular_velocity", velocity))

    @property
    def sleeping(self) -> bool:
        return bool(self._state.asleep and self._tables.tick.may_sleep)

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """N s at a point in the world, by default the centre of mass. Static and kinematic
        bodies do not feel it."""
        impulse = checks.vector("impulse", impulse)
        arm = np.zeros(3) if point is None else checks.vector("point", point) - self.position
        if self._state.kind >= BodyKind.DYNAMIC:
            rotation = self.rotation
            turn = rotation @ (rotation.T @ np.cross(arm, impulse) / self.inertia)
            self._set_motion(self.velocity + impulse / self.mass, self.angular_velocity + turn)

    def wake(self) -> None:
        if self._state.kind >= BodyKind.DYNAMIC:
            self._tables.wake(self._row)

    @property
    def _live_row(self) -> int:
        if not self._row:
            raise RuntimeError("this body has been removed from its world")
        return self._row

    @property
    def _state(self) -> BodyState:
        return self._tables.state.bodies[self._live_row]

    def _require(self, least: BodyKind, what: str) -> None:
        if self._state.kind < least:
            cure = "a mass" if least == BodyKind.DYNAMIC else "a mass or kinematic=True"
            raise ValueError(f"this body cannot be given {what}: add it with {cure}")

    def _set_motion(self, velocity: Floats, angular_velocity: Floats) -> None:
        self._require(BodyKind.KINEMATIC, "a velocity")
        bodies = self._tables.state.bodies
        bodies["velocity"][self._row] = velocity
        bodies["angular_velocity"][self._row] = angular_velocity
        self.wake()

    def _move(self, position: Floats, rotation: Floats) -> None:
        self._tables.move(np.array([self._live_row]), position[None], rotation[None])
        self.jumps += 1

    def _set_shape(self, shape: Shape) -> None:
        self._shape = self._tables.shapes[self._row] = shape
        low, high = shape.vertices.min(axis=0), shape.vertices.max(axis=0)
        bodies = self._tables.state.bodies
        bodies["box_centre"][self._row] = (low + high) / 2
        bodies["box_half"][self._row] = (high - low) / 2
        self._state.reach = max(self._state.reach, self._shape_reach())
        self._tables.set_block("body_triangles", self._row, triangle_rows(shape, self._surface))
        is_free = self._state.kind >= BodyKind.DYNAMIC
        self._tables.set_hull(self._row, shape, self._skin if is_free else 0.0)

    def _shape_reach(self) -> float:
        return float(np.linalg.norm(self._shape.vertices, axis=1).max())

    def _set_mass(self, mass: float) -> None:
        if self._group is not None:
            self._group._refit(mass=mass)
            return
        self._state.mass = mass
        self._tables.state.bodies["inertia"][self._row] = solid_inertia(self._shape, mass)
        self.wake()

    def _remove(self) -> None:
        self._tables.wake_near(self._row)
        self._tables.remove_body(self._row)
        self._backend.ground.remove_surface(self._surface)
        del self._backend.bodies[self._row]
        self._row, self._group = 0, None

    # Snapshots

    def _memento(self) -> Memento:
        of_group = self._group._memento() if self._group else ()
        return self._row, self._shape, self._group, *of_group

    def _forget_rows(self) -> None:
        if self._group:
            self._group._forget_rows()
        self._row, self._group = 0, None

    def _recall(self, memento: Memento) -> None:
        """After the tables have been loaded."""
        self._row, shape, self._group = memento[:3]
        self._backend.bodies[self._row] = self
        if self._group:
            self._group._recall(memento[3:])
        self._set_shape(shape)
        self.jumps += 1


class Box(Body):
    @property
    def size(self) -> Floats:
        return np.array(self._state.box_half * 2.0)
