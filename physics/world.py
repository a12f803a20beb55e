"""The front door."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from physics import checks
from physics.body import Body, Box, Mesh
from physics.chassis.rigid_body import BodyKind
from physics.collision.dynamics import Dynamics
from physics.collision.rays import RayCaster, RayHits
from physics.collision.shapes import Shape, box_shape, checked_shape
from physics.collision.static_ground import StaticGround
from physics.ground.lookup import Ground, Resolver
from physics.ground.resolving import Resolving
from physics.group import WheelGroup
from physics.hitch import Hitch
from physics.records import Floats
from physics.rigs import Rigs
from physics.snapshot import Snapshot
from physics.spec.vehicle_spec import VehicleSpec
from physics.stepping import LONGEST_SUBSTEP, MAX_SUBSTEPS, wanted_substeps
from physics.tables import Tables
from physics.tick import SimulationWarning, Ticker
from physics.trigger import Trigger
from physics.vector import Vec3
from physics.vehicle import Vehicle
from physics.wheel import Wheel
from physics.workers import MAX_THREADS

AnyBody = TypeVar("AnyBody", bound=Body)
_LEVEL = np.eye(3)


class World:
    def __init__(
        self,
        tick_rate: float = 60,
        wheel_rate: float = 200,
        gravity: ArrayLike = (0, 0, -9.81),
        sleep: bool = True,
        threads: int = 1,
    ) -> None:
        self._tables = Tables()
        self._clock = self._tables.clock
        self._bodies: dict[int, Body] = {}
        self._shapes: dict[int, Shape] = {}
        self._groups: dict[int, WheelGroup] = {}
        self._changes = 0  # counts bodies and wheels coming, going or being given other settings
        self._rigs = Rigs()
        self._triggers: list[Trigger] = []
        self._resolving = Resolving(self)
        self._ticker = Ticker(self)
        self.ground = Ground(self._tables)
        self._dynamics = Dynamics(self._tables)
        self._rays = RayCaster(self._tables, self._shapes)
        self._static = StaticGround(self._tables, self.ground, self._dynamics, self._rays)

        self._tick_count, self._epoch = 0, (0, 0.0)  # the tick and time of the last change of rate
        self._tick_rate, self._clock.may_sleep = 1.0, bool(sleep)
        self.tick_rate = tick_rate
        self.wheel_rate, self.gravity, self.threads = wheel_rate, gravity, threads

    # Time

    def step(self) -> None:
        """One tick. If a hook raises, the tick is finished first."""
        self._refuse_inside_step("step the world")
        failure = self._ticker.tick()
        self._tick_count += 1
        if failure:
            raise failure

    @property
    def stage_times(self) -> dict[str, float]:
        """Seconds by the clock that each stage of the last tick took."""
        return self._ticker.stage_times

    @property
    def threads(self) -> int:
        """How many may share the substeps of a large world. Results do not depend on it."""
        return self._ticker.threads

    @threads.setter
    def threads(self, count: int) -> None:
        self._refuse_inside_step("change the number of threads")
        if checks.finite("threads", count, 1, MAX_THREADS) % 1:
            raise ValueError(f"threads must be a whole number, not {count!r}")
        self._ticker.threads = int(count)

    @property
    def tick_count(self) -> int:
        return self._tick_count

    @property
    def time(self) -> float:
        return self._epoch[1] + (self._tick_count - self._epoch[0]) / self._tick_rate

    @property
    def tick_length(self) -> float:
        return 1 / self._tick_rate

    @property
    def tick_rate(self) -> float:
        return self._tick_rate

    @tick_rate.setter
    def tick_rate(self, rate: float) -> None:
        self._refuse_inside_step("change the tick rate")
        rate = checks.finite("tick_rate", rate, 1 / (MAX_SUBSTEPS * LONGEST_SUBSTEP), 10_000)
        self._epoch = self._tick_count, self.time
        self._tick_rate, self._clock.tick = rate, 1 / rate
        own_rates = self._tables.state.groups["settings"]["simulation"]["wheel_rate"]
        self._check_rate(max(self.wheel_rate, own_rates.max()))

    @property
    def wheel_rate(self) -> float:
        """Substeps a second, for groups with no rate of their own."""
        return float(self._clock.wheel_rate)

    @wheel_rate.setter
    def wheel_rate(self, rate: float) -> None:
        self._clock.wheel_rate = checks.finite("wheel_rate", rate, 1e-3)
        self._check_rate(rate)

    @property
    def gravity(self) -> Floats:
        return np.array(self._clock.gravity)

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        self._clock.gravity = Vec3(*checks.vector("gravity", gravity))
        self._wake_all()

    def snapshot(self) -> Snapshot:
        """Time, bodies, settings, controls and hitches; not meshes, materials or hooks."""
        self._refuse_inside_step("take a snapshot")
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot of this world. Views stay valid.

        A vehicle that touches only static ground goes on bit-identically. Bullet's contacts start
        afresh, so bodies that it has in contact go on alike after each restore, but not exactly
        as they did the first time.
        """
        self._refuse_inside_step("restore a snapshot")
        snapshot._restore(self)

    # Contents

    @property
    def bodies(self) -> list[Body]:
        """Vehicles among them, in the order of their adding."""
        return list(self._bodies.values())

    @property
    def vehicles(self) -> list[Vehicle]:
        return [body for body in self._bodies.values() if isinstance(body, Vehicle)]

    @property
    def meshes(self) -> list[Mesh]:
        return self._static.meshes

    @property
    def hitches(self) -> list[Hitch]:
        return list(self._rigs.hitches)

    def add_mesh(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        material: str | Sequence[str | None] | None = None,
        distances: ArrayLike | None = None,
    ) -> Mesh:
        """Static ground, solid from both sides, with a tag for it all or one for each triangle.

        `distances` gives each vertex's place along the piece, so that ribs follow its bends.
        """
        self._refuse_inside_step("add a mesh")
        mesh = self._static.add(vertices, triangles, material, distances)
        self._wake_all()
        return mesh

    def add_box(
        self,
        size: ArrayLike,
        position: ArrayLike = (0, 0, 0),
        mass: float = 0.0,
        kinematic: bool = False,
        material: str | None = None,
        rotation: ArrayLike = _LEVEL,
    ) -> Box:
        """With a mass it is free; a kinematic one moves as it is told; otherwise it is static."""
        return self._add_body(
            Box, box_shape(_size(size)), position, rotation, mass, kinematic, material
        )

    def add_hull(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        position: ArrayLike = (0, 0, 0),
        mass: float = 0.0,
        kinematic: bool = False,
        material: str | None = None,
        rotation: ArrayLike = _LEVEL,
    ) -> Body:
        """As `add_box`, for a closed convex mesh about its centre of mass, wound anticlockwise."""
        shape, _ = checked_shape(vertices, triangles)
        if len(shape.triangles) < 4 or np.abs(np.linalg.det(shape.corners)).sum() < 1e-9:
            raise ValueError("a hull must be a closed mesh with some volume")
        return self._add_body(Body, shape, position, rotation, mass, kinematic, material)

    def add_vehicle(
        self,
        spec: VehicleSpec,
        position: ArrayLike = (0, 0, 0),
        heading: float = 0.0,
        speed: float = 0.0,
    ) -> Vehicle:
        """On the ground at or below `position`, at ride height, rolling at `speed`."""
        self._refuse_inside_step("add a vehicle")
        if not isinstance(spec, VehicleSpec):
            raise TypeError(f"give a spec from physics.load_vehicle, not {spec!r}")
        vehicle = Vehicle(self, spec)
        self._bodies[vehicle._row] = vehicle
        self._changes += 1
        try:
            vehicle.teleport(position, heading, speed)
        except (ValueError, TypeError):
            self.remove(vehicle)
            raise
        return vehicle

    def add_wheel(
        self,
        body: Body,
        position: Sequence[float],
        powered: bool = False,
        steered: bool = False,
        handbraked: bool = False,
        settings: Mapping[str, Any] | None = None,
    ) -> Wheel:
        """Gives a free body a wheel, with its hub at `position` in the body frame at ride height.

        `settings` has dotted keys, such as "tyre.radius". The body's mass includes its wheels.
        """
        self._check_own(body)._require(BodyKind.DYNAMIC, "wheels")
        group = body.group if isinstance(body, Vehicle) else self.group_of(body) or WheelGroup(body)
        marks = {"drive.share": powered, "steering.share": steered, "brakes.handbrake": handbraked}
        return group._add_wheel(
            position, {key: 1.0 for key in marks if marks[key]} | dict(settings or {})
        )

    def add_trigger(
        self, size: ArrayLike, position: ArrayLike = (0, 0, 0), rotation: ArrayLike = _LEVEL
    ) -> Trigger:
        position, rotation = (
            checks.vector("position", position),
            checks.rotation_matrix("rotation", rotation),
        )
        self._triggers.append(Trigger(self, _size(size), position, rotation))
        return self._triggers[-1]

    def hitch(self, tractor: Vehicle, trailer: Vehicle) -> Hitch:
        """Couples a trailer. One that is not at the hitch is first put in line behind."""
        self._refuse_inside_step("hitch a trailer")
        return self._rigs.couple(self._check_own(tractor), self._check_own(trailer))

    def remove(self, thing: Body | Mesh | Wheel | Hitch | Trigger) -> None:
        self._refuse_inside_step("remove anything")
        if isinstance(thing, Wheel) and thing in thing.group.wheels:
            self._check_own(thing.group.body)
            thing.group._remove_wheel(thing)
        elif isinstance(thing, Hitch) and thing in self.hitches:
            self._rigs.uncouple(thing)
        elif isinstance(thing, Trigger) and thing in self._triggers:
            self._triggers.remove(thing)
        elif isinstance(thing, Mesh) and thing in self.meshes:
            self._static.remove(thing)
            self._wake_all()
        elif isinstance(thing, Body):
            self._remove_body(self._check_own(thing))
        else:
            raise ValueError(f"{thing!r} is not in this world")

    # Questions

    def group_of(self, body: Body) -> WheelGroup | None:
        """The wheels on a body; None if it has none."""
        return self._groups.get(body._row) if body.world is self else None

    def rig_of(self, vehicle: Vehicle) -> list[Body]:
        """The vehicle and all that is hitched to it."""
        return [group.body for group in self._rigs.rig_of(vehicle.group)]

    def body_at(self, row: int) -> Body | None:
        """The body behind a `body_row` of `RayHits`; None for the static ground."""
        return self._bodies.get(row)

    def cast_rays(
        self, starts: ArrayLike, ends: ArrayLike, ignore: Body | Iterable[Body] | None = None
    ) -> RayHits:
        """The first hit of each ray, on meshes, bodies and vehicles. Both arrays are (n, 3)."""
        starts, ends = checks.points("starts", starts), checks.points("ends", ends)
        if len(starts) != len(ends):
            raise ValueError("starts and ends must have a row each for every ray")
        ignored = [ignore] if isinstance(ignore, Body) else ignore or ()
        return self._rays.cast(starts, ends, [body._row for body in ignored])

    @property
    def resolver(self) -> Resolver | None:
        """Chooses materials in place of `ground`'s table, for groups with none of their own."""
        return self._resolving.default

    @resolver.setter
    def resolver(self, resolver: Resolver | None) -> None:
        self._resolving.default = resolver
        self._resolving.forget()

    # The rest serves the views.

    def _add_body(
        self,
        kind: type[AnyBody],
        shape: Shape,
        position: ArrayLike,
        rotation: ArrayLike,
        mass: float,
        kinematic: bool,
        material: str | None,
    ) -> AnyBody:
        self._refuse_inside_step("add a body")
        pose = checks.vector("position", position), checks.rotation_matrix("rotation", rotation)
        is_free = checks.finite("mass", mass, 0, 1e9) > 0 and not kinematic
        fixed = BodyKind.KINEMATIC if kinematic else BodyKind.STATIC
        body = kind(self, shape, material, BodyKind.DYNAMIC if is_free else fixed)
        self._bodies[body._row] = body
        self._changes += 1
        if is_free:
            body._set_mass(mass)
        body._move(*pose)
        return body

    def _remove_body(self, body: Body) -> None:
        row = body._row
        self._rigs.uncouple_all(body)
        self._wake_near(body)
        self._dynamics.remove_body(row)
        self._tables.remove_body(row)
        self.ground.remove_surface(body._surface)
        for by_row in (self._bodies, self._shapes, self._groups):
            by_row.pop(row, None)
        self._changes += 1
        body._row = 0

    def _check_own(self, body: AnyBody) -> AnyBody:
        if self._bodies.get(getattr(body, "_row", 0)) is not body:
            raise ValueError(f"{body!r} is not in this world")
        return body

    def _check_rate(self, rate: float) -> None:
        if wanted_substeps(rate, self.tick_length) > MAX_SUBSTEPS:
            warnings.warn(
                f"a wheel rate of {rate:g} Hz needs more than {MAX_SUBSTEPS} substeps a tick, so "
                f"wheels run at {MAX_SUBSTEPS * self._tick_rate:g} Hz. Raise the tick rate.",
                SimulationWarning,
                stacklevel=3,
            )

    def _refuse_inside_step(self, action: str) -> None:
        if self._ticker.is_in_hook:
            raise RuntimeError(f"a substep hook cannot {action}: do that between steps")

    def _wake_all(self) -> None:
        self._tables.wake(slice(None))

    def _wake_near(self, body: Body) -> None:
        bodies, state = self._tables.state.bodies, body._state
        asleep = np.flatnonzero(bodies["asleep"])
        distance = np.linalg.norm(bodies["position"][asleep] - state.position, axis=1)
        self._tables.wake(asleep[distance < bodies["reach"][asleep] + state.reach])
        self._ticker.jumps += 1


def _size(size: ArrayLike) -> Floats:
    lengths = checks.vector("size", size)
    if lengths.min() < 1e-3:
        raise ValueError(f"size must be three lengths of at least 0.001 m, not {size!r}")
    return lengths
