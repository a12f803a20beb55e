"""Drivers that follow a route at a speed. Call `update()` before each `world.step()`.

route = Route.circle(40.0)
car = world.add_vehicle(spec, *route.place(0.0))
driver = Driver(car, route, speed=12.0)
"""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from game.driving.driver_model import DriverState, Obstacle, drive
from game.driving.route import Route
from physics import ClutchKind, Fleet, GearboxKind, Vehicle, VehicleSpec
from physics.numerics import Floats, new_rows

__all__ = ["Driver", "Route", "Traffic"]

_SHIFT_INTERVAL = 1.0  # s
_UPSHIFT, _DOWNSHIFT = 0.92, 0.4  # of the redline
_ARRIVED = 1.0  # m from the end


class Traffic:
    """Drives many vehicles along one route, each keeping its distance from those ahead.

    `speed` is in m/s, one for all or one each. `grip` is the acceleration in m/s2 that a driver
    accepts in a bend, in speeding up, and in slowing for a bend or the end; `math.inf` is no limit.
    `preview` is the time in which an offset closes: shorter is tighter, and less stable.
    They brake for any of `others` that is in their way.
    """

    def __init__(
        self,
        vehicles: Iterable[Vehicle],
        route: Route,
        speed: ArrayLike,
        grip: float = 4.0,
        preview: float = 0.7,
        others: Iterable[Vehicle] = (),
    ) -> None:
        if not (grip > 0 and 0 < preview < math.inf):
            raise ValueError(f"grip and preview must be above 0, not {grip!r} and {preview!r}")
        self._route, self._fleet = route, Fleet(vehicles)
        self.vehicles = self._fleet.vehicles
        self._drivers = new_rows(DriverState, len(self.vehicles))
        self._drivers["grip"][:], self._drivers["preview"][:] = grip, preview
        self._controls = np.zeros((len(self.vehicles), 3))
        self._order, self._next_shift = np.arange(len(self.vehicles)), 0.0
        self.speeds = speed
        for driver, vehicle in zip(self._drivers, self.vehicles, strict=True):
            _learn(driver, vehicle)
        others = tuple(others)
        self._others = Fleet(others) if others else None
        self._obstacles = new_rows(Obstacle, len(others))
        sizes = np.reshape([each.spec.body.size for each in others], (-1, 3))
        self._obstacles["half_length"][:], self._obstacles["half_width"][:] = sizes.T[:2] / 2
        self._manuals = [each for each in self.vehicles if _needs_shifting(each.spec)]

    @property
    def route(self) -> Route:
        """Given another, each driver finds its place on that one."""
        return self._route

    @route.setter
    def route(self, route: Route) -> None:
        self._route, self._drivers["located"][:] = route, False

    @property
    def speeds(self) -> Floats:
        """m/s wanted; 0 stops and holds."""
        return self._drivers["speed"].copy()

    @speeds.setter
    def speeds(self, speeds: ArrayLike) -> None:
        values = np.asarray(speeds, float)
        if values.shape not in ((), (len(self.vehicles),)) or not (values >= 0).all():
            raise ValueError(f"give one speed, or one each, of at least 0 m/s, not {speeds!r}")
        self._drivers["speed"][:] = values

    @property
    def distances(self) -> Floats:
        """m along the route, as of the last update."""
        return self._drivers["distance"].copy()

    @property
    def offsets(self) -> Floats:
        """m from the route to the centre of mass, positive left."""
        return self._drivers["offset"].copy()

    def decide(self) -> Floats:
        """Rows of throttle, brake and steer for this tick, for a caller that applies only some."""
        world, route = self._fleet.world, self.route
        position, rotation, velocity, angular_velocity = self._fleet.motion()
        # Numba would compile once for one vehicle's transposed rotation, and again for several's.
        motion = position, rotation.copy(), velocity, angular_velocity
        obstacles = self._obstacles
        if self._others:
            obstacles["position"], rotation, obstacles["velocity"], _ = self._others.motion()
            obstacles["forward"] = rotation[:, :, 0]
        drive(
            self._drivers,
            self._order,
            route.waypoints,
            route.closed,
            motion,
            obstacles,
            world.tick_length,
            self._controls,
        )
        if self._manuals and not 0 < self._next_shift - world.time <= _SHIFT_INTERVAL:
            self._change_gears()
        return self._controls

    def update(self) -> None:
        self._fleet.control(self.decide())

    def _change_gears(self) -> None:
        for vehicle in self._manuals:
            revs, top = vehicle.engine_rpm / vehicle.redline_rpm, len(vehicle.get("gearbox.ratios"))
            change = (revs > _UPSHIFT and vehicle.gear < top) - (
                revs < _DOWNSHIFT and vehicle.gear > 1
            )
            if change:
                vehicle.shift(change)
                self._next_shift = vehicle.world.time + _SHIFT_INTERVAL


class Driver(Traffic):
    """Drives one vehicle."""

    def __init__(
        self, vehicle: Vehicle, route: Route, speed: float, grip: float = 4.0, preview: float = 0.7
    ) -> None:
        super().__init__([vehicle], route, speed, grip, preview)
        self.vehicle, self._own = vehicle, self._drivers[0]

    @property
    def speed(self) -> float:
        return float(self._own.speed)

    @speed.setter
    def speed(self, speed: float) -> None:
        self.speeds = speed

    @property
    def distance(self) -> float:
        return float(self._own.distance)

    @property
    def offset(self) -> float:
        return float(self._own.offset)

    @property
    def steer_base(self) -> float:
        """m: the tangent of the road-wheel angle over the curvature that it gives at a crawl."""
        return abs(float(self._own.steer_base))

    @property
    def finished(self) -> bool:
        """Whether it has reached the end of an open route."""
        return not self.route.closed and self.distance > self.route.length - _ARRIVED


def for_a_driver(spec: VehicleSpec) -> VehicleSpec:
    """These drivers have no foot for a clutch, and cruise control would fight their pedals."""
    changes: dict[str, object] = {}
    if spec.get("gearbox.clutch") == "manual":
        changes["gearbox.clutch"] = "automatic"
    if spec.get("assists.cruise_kmh"):
        changes["assists.cruise_kmh"] = 0
    return spec.changed(changes) if changes else spec


def _needs_shifting(spec: VehicleSpec) -> bool:
    """Whoever works a clutch pedal chooses the gears too."""
    gearbox = spec.group.gearbox
    return gearbox.kind == GearboxKind.MANUAL and gearbox.clutch != ClutchKind.MANUAL


def compile_kernels() -> None:
    """So that traffic or a scripted drive, met later, does not stop the game to compile.

    It makes no vehicle, which would need the substeps compiled first.
    """
    drivers, obstacles, vectors = new_rows(DriverState, 0), new_rows(Obstacle, 0), np.zeros((0, 3))
    waypoints, motion = (
        Route.circle(10.0).waypoints,
        (vectors, np.zeros((0, 3, 3)), vectors, vectors),
    )
    drive(drivers, np.arange(0), waypoints, True, motion, obstacles, 1.0, vectors)


def _learn(driver: DriverState, vehicle: Vehicle) -> None:
    """What a driver knows of a vehicle: its size and how it steers."""
    spec = vehicle.spec
    turns = [wheel.settings.steering.share * wheel.settings.steering.lock for wheel in spec.wheels]
    most = int(np.argmax(np.abs(turns)))
    corner, skid_speed = spec.fit.corners[most], spec.group.driveline.track_steer_speed
    if turns[most]:
        driver.steer_lock, driver.steered_axle = abs(turns[most]), corner.mount.x
        driver.steer_base = math.copysign(corner.steer_base, turns[most])
        driver.pivot = corner.mount.x - corner.steer_base
    elif skid_speed:
        driver.skid_yaw_rate = skid_speed / max(2 * abs(corner.mount.y), 0.1)
    else:
        raise ValueError(
            f"{spec.name} cannot be driven, as it does not steer: give an axle a steering.share, "
            "or set driveline.track_steer_speed"
        )
    forward = vehicle.rotation[:, 0]
    ends = np.concatenate(
        [
            (body.position - vehicle.position) @ forward + body.shape.vertices[:, 0]
            for body in vehicle.world.rig_of(vehicle)
        ]
    )
    driver.nose, driver.tail = ends.max(), -ends.min()
    driver.half_width = spec.body.size[1] / 2
