"""The front door."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from physics.chassis.rigid_body import BodyKind
from physics.collision.rays import RayCaster, RayHits
from physics.collision.shapes import Shape, box_shape, checked_shape, wound_outward
from physics.ground.lookup import Ground, Resolver
from physics.numerics import Floats, Vec3
from physics.objects.body import Backend, Body, Box
from physics.objects.callers import ObjectCallers
from physics.objects.group import WheelGroup, group_of
from physics.objects.hitch import Hitch, couple
from physics.objects.mesh import Mesh, StaticGround
from physics.objects.misnomers import WarnsOfMisnomers
from physics.objects.resolving import Resolving
from physics.objects.rigs import Rigs
from physics.objects.trigger import Trigger
from physics.objects.vehicle import Vehicle
from physics.objects.wheel import Wheel
from physics.recording.frames import Frames
from physics.recording.readout import Readout
from physics.recording.snapshot import Snapshot, undo_point
from physics.recording.snapshot_file import read_snapshot
from physics.recording.touches import Touches
from physics.settings import checks
from physics.solver.clock import Clock
from physics.solver.probe import Probe
from physics.solver.tables import Tables
from physics.solver.tick import Ticker
from physics.solver.workers import MAX_THREADS
from physics.spec.vehicle_spec import VehicleSpec

AnyBody = TypeVar("AnyBody", bound=Body)
_LEVEL = np.eye(3)
MAX_WIND = 200.0  # m/s


class World(WarnsOfMisnomers):
    def __init__(
        self,
        tick_rate: float = 60,
        wheel_rate: float = 200,
        gravity: ArrayLike = (0, 0, -9.81),
        sleep: bool = True,
        threads: int = 1,
        wind: ArrayLike = (0, 0, 0),
    ) -> None:
        self._tables = tables = Tables()
        self._clock, self.ground = Clock(tables), Ground(tables)
        self._rays = RayCaster(tables)
        self._bodies: dict[int, Body] = {}
        self._static = StaticGround(tables, self.ground, self._rays)
        self._backend = Backend(
            tables, self._clock, self.ground, self._rays, self._static, Probe(tables), self._bodies
        )
        self._rigs: Rigs[Hitch] = Rigs()
        self._triggers: list[Trigger] = []
        self._resolving = Resolving(tables, self.ground, self._bodies)
        callers = ObjectCallers(
            self._bodies, self._rigs, self._static, self._resolving, self._clock
        )
        self._ticker = Ticker(tables, self._clock, self._rays, callers)

        tables.tick.may_sleep = bool(sleep)
        self.tick_rate = tick_rate
        self.wheel_rate, self.gravity, self.threads = wheel_rate, gravity, threads
        self.wind = wind

    # Time

    def step(self) -> None:
        """One tick. If a hook raises, the tick is finished first."""
        self._clock.refuse_in_hook("step the world")
        self._ticker.tick()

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
        self._clock.refuse_in_hook("change the number of threads")
        if checks.finite("threads", count, 1, MAX_THREADS) % 1:
            raise ValueError(f"threads must be a whole number, not {count!r}")
        self._ticker.set_threads(int(count))

    @property
    def tick_count(self) -> int:
        return self._clock.tick_count

    @property
    def time(self) -> float:
        return self._clock.time

    @property
    def tick_length(self) -> float:
        return self._clock.tick_length

    @property
    def tick_rate(self) -> float:
        return self._clock.epoch.rate

    @tick_rate.setter
    def tick_rate(self, rate: float) -> None:
        self._clock.set_tick_rate(rate)

    @property
    def wheel_rate(self) -> float:
        """Substeps a second, for groups with no rate of their own."""
        return self._clock.wheel_rate

    @wheel_rate.setter
    def wheel_rate(self, rate: float) -> None:
        self._clock.set_wheel_rate(rate)

    @property
    def gravity(self) -> Floats:
        return np.array(self._tables.tick.gravity)

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        self._tables.tick.gravity = Vec3(*checks.vector("gravity", gravity))
        self._tables.wake_all()

    @property
    def wind(self) -> Floats:
        """m/s, the air's velocity. It acts on whatever has wheels and [aero] settings."""
        return np.array(self._tables.tick.wind)

    @wind.setter
    def wind(self, wind: ArrayLike) -> None:
        velocity = checks.vector("wind", wind)
        checks.finite("the wind's speed", float(np.linalg.norm(velocity)), 0, MAX_WIND)
        self._tables.tick.wind = Vec3(*velocity)
        self._tables.wake_all()

    def snapshot(self) -> Snapshot:
        """Time, bodies, settings, controls and hitches; not meshes, materials or hooks."""
        self._clock.refuse_in_hook("take a snapshot")
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back, or forward, to a snapshot of this world. Views stay valid.

        The same calls then give the same bits.
        """
        self._clock.refuse_in_hook("restore a snapshot")
        snapshot._restore(self._backend)

    def load_snapshot(self, path: str | Path) -> None:
        """Takes the state that `snapshot.save` wrote, of a world built as this one was.

        A file that does not fit raises `SettingError`, and changes nothing.
        """
        self._clock.refuse_in_hook("load a snapshot")
        undo = undo_point(self)
        try:
            read_snapshot(Path(path), self._backend, self._rigs)
        except BaseException:
            undo()
            raise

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
        self._clock.refuse_in_hook("add a mesh")
        mesh = self._static.add(vertices, triangles, material, distances)
        self._tables.wake_all()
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
        """As `add_box`, for a closed convex mesh about its centre of mass."""
        shape, _ = checked_shape(vertices, triangles)
        if len(shape.triangles) < 4 or np.abs(np.linalg.det(shape.corners)).sum() < 1e-9:
            raise ValueError("a hull must be a closed mesh with some volume")
        return self._add_body(
            Body, wound_outward(shape), position, rotation, mass, kinematic, material
        )

    def add_vehicle(
        self,
        spec: VehicleSpec,
        position: ArrayLike = (0, 0, 0),
        heading: float = 0.0,
        speed: float = 0.0,
        ghost: bool = False,
    ) -> Vehicle:
        """On the ground at or below `position`, at ride height, rolling at `speed`.

        A ghost meets the static and kinematic world, but no other vehicle and no loose body.
        """
        self._clock.refuse_in_hook("add a vehicle")
        if not isinstance(spec, VehicleSpec):
            raise TypeError(f"give a spec from physics.load_vehicle, not {spec!r}")
        count = len(self._bodies)
        try:
            vehicle = Vehicle(self, self._backend, self._rigs, spec, bool(ghost))
            vehicle._put_down(position, heading, speed)
        except Exception:
            for unfinished in self.bodies[count:]:
                self.remove(unfinished)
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
        group = body.group if isinstance(body, Vehicle) else group_of(body)
        group = group or WheelGroup(body, self._rigs)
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
        self._triggers.append(Trigger(self._bodies, _size(size), position, rotation))
        return self._triggers[-1]

    def hitch(self, tractor: Vehicle, trailer: Vehicle) -> Hitch:
        """Couples a trailer. One that is not at the hitch is first put in line behind.

        If it has no room there, the whole rig takes the nearest free place, with a warning.
        """
        self._clock.refuse_in_hook("hitch a trailer")
        return couple(self._rigs, self._check_own(tractor), self._check_own(trailer))

    def remove(self, thing: Body | Mesh | Wheel | Hitch | Trigger) -> None:
        self._clock.refuse_in_hook("remove anything")
        if isinstance(thing, Wheel) and thing in thing.group.wheels:
            self._check_own(thing.group.body)
            thing.group._remove_wheel(thing)
        elif isinstance(thing, Hitch) and thing in self.hitches:
            self._rigs.uncouple(thing)
        elif isinstance(thing, Trigger) and thing in self._triggers:
            self._triggers.remove(thing)
        elif isinstance(thing, Mesh) and thing in self.meshes:
            self._static.remove(thing)
            self._tables.wake_all()
        elif isinstance(thing, Body):
            self._rigs.uncouple_all(self._check_own(thing))
            thing._remove()
        else:
            raise ValueError(f"{thing!r} is not in this world")

    # Questions

    def group_of(self, body: Body) -> WheelGroup | None:
        """The wheels on a body; None if it has none."""
        return group_of(body) if body.world is self else None

    def rig_of(self, vehicle: Vehicle) -> list[Body]:
        """The vehicle and all that is hitched to it."""
        return self._rigs.rig_of(vehicle)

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
        self._tables.forget_materials()

    # Reading everything at once, for renderers, effects and replays

    def readout(self) -> Readout:
        return Readout(self, self._tables, self._bodies, self._static)

    def touches(self) -> Touches:
        return Touches(self._tables, self._static)

    def frames(self) -> Frames:
        return Frames(self._backend, self._rigs)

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
        self._clock.refuse_in_hook("add a body")
        pose = checks.vector("position", position), checks.rotation_matrix("rotation", rotation)
        is_free = checks.finite("mass", mass, 0, 1e9) > 0 and not kinematic
        fixed = BodyKind.KINEMATIC if kinematic else BodyKind.STATIC
        body = kind(self, self._backend, shape, material, BodyKind.DYNAMIC if is_free else fixed)
        if is_free:
            body._set_mass(mass)
        body._move(*pose)
        return body

    def _check_own(self, body: AnyBody) -> AnyBody:
        if self._bodies.get(getattr(body, "_row", 0)) is not body:
            raise ValueError(f"{body!r} is not in this world")
        return body


def _size(size: ArrayLike) -> Floats:
    lengths = checks.vector("size", size)
    if lengths.min() < 1e-3:
        raise ValueError(f"size must be three lengths of at least 0.001 m, not {size!r}")
    return lengths
