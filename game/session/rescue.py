"""Brings back vehicles that have fallen off the level, and drops the props that have."""

import itertools
import math
from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

import physics
from game.level import Place
from game.session.sandbox import Sandbox

LOST_DEPTH = 30.0  # m below the lowest point of the level
_TURNS = 15  # ticks in which every body is looked at once
_HEADROOM = 1.0  # m
_ELBOW_ROOM = 0.5  # m between vehicles
# From a place, in m ahead and to the left: first along its lane, then beside it.
_SHIFTS = list(itertools.product((0, 5, -5), (0, -4, 4, -8, 8, -16, 16, -32, 32)))


class Rescue:
    """The driven vehicle goes back to its last station, and any other to where it began."""

    def __init__(self, sandbox: Sandbox, tell: Callable[[str], None]) -> None:
        self._sandbox, self._tell = sandbox, tell
        self._homes = WeakKeyDictionary[physics.Body, Place]()
        self._survey()
        sandbox.after_level.append(self._survey)
        sandbox.after_edit.append(self._survey)

    def update(self) -> None:
        """After each tick."""
        world = self._sandbox.world
        for body in world.bodies[world.tick_count % _TURNS :: _TURNS]:
            x, y, z = body.position.tolist()
            if not isinstance(body, physics.Vehicle):
                if z < self._floor and body.mass:  # or it would never sleep
                    world.remove(body)
            elif z < self._floor:
                self._bring_back(body)
            elif body not in self._homes:
                self._homes[body] = Place((x, y, z), body.heading)

    def _survey(self) -> None:
        sandbox = self._sandbox
        heights = [float(mesh.shape.vertices[:, 2].min()) for mesh in sandbox.world.meshes]
        heights += [place.position[2] for place in sandbox.places.values()]
        heights += [prop.position[2] for prop in sandbox.level.props]
        self._floor = min(heights) - LOST_DEPTH

    def _bring_back(self, vehicle: physics.Vehicle) -> None:
        sandbox, world = self._sandbox, self._sandbox.world
        if any(hitch.trailer is vehicle for hitch in world.hitches):
            return  # it comes with its tractor
        station = sandbox.places[sandbox.station]
        if vehicle is sandbox.car:
            spot = next(_free_spots(vehicle, [station], self._floor), station)
            sandbox.teleport(spot.position, spot.heading)
        else:
            places = [self._homes.get(vehicle, station), *sandbox.places.values()]
            free = next(_free_spots(vehicle, places, self._floor), None)
            if free is None:
                return  # until there is room
            vehicle.teleport(free.position, free.heading)
        self._tell(f"The {vehicle.spec.name} fell off the level, and is back.")


def _free_spots(vehicle: physics.Vehicle, places: list[Place], floor: float) -> Iterator[Place]:
    """At and near the places, with ground below and room for the vehicle and its trailers."""
    world = vehicle.world
    rig = world.rig_of(vehicle)
    lengths = [float(np.ptp(body.shape.vertices[:, 0])) for body in rig]
    behind = np.linspace(0, sum(lengths) - lengths[0], 2 * len(rig) - 1)
    others = [each for each in world.vehicles if each not in rig]
    positions = np.reshape([each.position for each in others], (-1, 1, 3))
    room = np.array([(each.spec.body.size[0] + max(lengths)) / 2 + _ELBOW_ROOM for each in others])
    for place, (left, ahead) in itertools.product(places, _SHIFTS):
        cos, sin = math.cos(place.heading), math.sin(place.heading)
        x, y, z = place.position
        x, y, z = x + ahead * cos - left * sin, y + ahead * sin + left * cos, z + _HEADROOM
        line = (x, y, z) - np.outer(behind, (cos, sin, 0))
        if (np.linalg.norm(positions - line, axis=2).min(axis=1) > room).all():
            depths = line * (1, 1, 0) + (0, 0, floor)
            if world.cast_rays(line, depths, rig).hit.all():
                yield Place((x, y, z), place.heading)
