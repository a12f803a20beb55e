"""Uses of the library's Python interfaces, which a station chooses by name: a file runs no code."""

import math
from collections.abc import Callable, Mapping

import numpy as np

import physics
from game.formats.mesh import about_z
from game.level.stations import Station

_GAIN = 6000.0  # N m of wheel torque per rad/s of missing yaw rate
_MOST_TORQUE = 500.0  # N m
_CHOPPED_TORQUE = 500.0  # N m
_ZONE = 20.0, 60.0  # m ahead of the station
_ZONE_WIDTH = 4.0  # m, to the left of its line
_CART_TORQUE = 40.0  # N m


def _torque_vectoring(car: physics.Vehicle, station: Station) -> None:
    """A substep hook that drives the last axle's wheels apart until the car steers neutrally."""

    def vector_torque(group: physics.WheelGroup) -> None:
        angle = car.controls.steer * car.steer_lock
        missing = car.speed * math.tan(angle) / max(car.wheelbase, 0.1) - car.angular_velocity[2]
        torque = min(max(_GAIN * missing, -_MOST_TORQUE), _MOST_TORQUE)
        for wheel, side in zip(reversed(group.wheels), (1, -1), strict=False):
            wheel.motor_torque = side * torque

    car.group.attach(vector_torque)


def _chopper(car: physics.Vehicle, station: Station) -> None:
    """A hook that drives the last axle in the first half of each tick, and lets the car sleep."""

    def chop(group: physics.WheelGroup) -> None:
        is_on = group.substep_time - car.world.time < 0.49 * car.world.tick_length
        for wheel in group.wheels[-2:]:
            wheel.motor_torque = _CHOPPED_TORQUE * (is_on and not car.controls.brake)

    car.group.attach(chop, may_sleep=True)


def _puddle(car: physics.Vehicle, station: Station) -> None:
    """The world's resolver, asked in each tick as its answer depends on the point."""
    ground, turn = car.world.ground, about_z(station.heading)

    def choose(vehicle: physics.Vehicle, hit: physics.GroundHit) -> physics.Material | str:
        ahead, left, _ = (hit.point - station.position) @ turn
        is_wet = _ZONE[0] < ahead < _ZONE[1] and 0 < left < _ZONE_WIDTH
        return "asphalt_wet" if is_wet else ground.material_for(hit.tag)

    car.world.resolver = physics.Resolver(choose, each_tick=True)


def _studs(car: physics.Vehicle, station: Station) -> None:
    """One vehicle's resolver, asked when a tag changes. It reads a material's `custom` field."""
    ground: physics.Ground = car.world.ground

    def choose(vehicle: physics.Vehicle, hit: physics.GroundHit) -> physics.Material:
        material = ground.material_for(hit.tag)
        custom = material.custom if isinstance(material.custom, Mapping) else {}
        return ground.library.materials.get(str(custom.get("with_studs")), material)

    car.group.resolver = physics.Resolver(choose)


def _cart(car: physics.Vehicle, station: Station) -> None:
    """A box with four wheels and no powertrain, which drives off from beside the vehicle."""
    world, turn = car.world, about_z(station.heading)
    position = turn @ (6.0, 3.0, 0.44) + np.array(station.position)
    cart = world.add_box(size=(2.0, 1.0, 0.3), position=position, mass=180, material="wood")
    cart.rotation = turn
    small = {"tyre.radius": 0.25, "tyre.width": 0.12}
    for x in (0.8, -0.8):
        for y in (0.6, -0.6):
            wheel = world.add_wheel(cart, (x, y, -0.2), x < 0, x > 0, settings=small)
    wheel.group.set_motor_torque(_CART_TORQUE)


DEMONSTRATIONS: dict[str, Callable[[physics.Vehicle, Station], None]] = {
    "torque_vectoring": _torque_vectoring,
    "chopper": _chopper,
    "puddle": _puddle,
    "studs": _studs,
    "cart": _cart,
}
