"""Drives over an obstacle whose true shape is known, drawing between ticks as the game does."""

from typing import NamedTuple

import numpy as np

from game.formats.mesh import about_z, box, turned
from tests.support import add_car, flat_world


class Log(NamedTuple):
    radius: float
    buried: float = 0.0  # m of it below the ground
    yaw: float = 0.0
    facets: int = 32

    def mesh(self):
        log = turned([(self.radius, -3), (self.radius, 3)], self.facets)
        return log.moved((0, 0, self.radius - self.buried))

    def distance(self, x, z):
        return np.hypot(x, z - self.radius + self.buried) - self.radius


class Block(NamedTuple):
    height: float
    length: float
    yaw: float = 0.0

    def mesh(self):
        return box((self.length, 6, 2 * self.height), (self.length / 2, 0, 0))

    def distance(self, x, z):
        along, above = np.maximum(-x, x - self.length), z - self.height
        outside = np.hypot(np.maximum(along, 0), np.maximum(above, 0))
        return outside + np.minimum(np.maximum(along, above), 0)


class Seen(NamedTuple):
    """One wheel in one frame. Lengths are metres from the obstacle or the ground."""

    wheel: object
    unpushed: float  # of the rim, where physics has it
    rim: float  # as drawn
    tread: float  # negative inside
    push: float

    @property
    def rim_shortfall(self):
        """Of the margin that `max_push` allows."""
        profile = self.wheel.settings.deformation
        return min(profile.rubber_margin, self.unpushed + profile.max_push) - self.rim

    @property
    def tread_inside(self):
        """Beyond what `max_deflection` and `max_push` account for."""
        wall = self.wheel.radius - self.wheel.rim_radius
        dent = min(self.wheel.settings.deformation.max_deflection, wall)
        return -self.tread - max(wall - self.unpushed - self.push - dent, 0)


class Crossing:
    def __init__(self, studio, obstacle, kmh, name="sedan", settings=None, lead=1.3, as_body=False):
        self.studio, self.obstacle, self.world = studio, obstacle, flat_world()
        self.car = add_car(self.world, settings, name, speed=kmh / 3.6)
        self.origin = self.car.wheels[0].hub_position * (1, 1, 0) + (lead, 0, 0)
        if obstacle and as_body:
            mesh = obstacle.mesh().transformed(about_z(obstacle.yaw))
            self.world.add_hull(mesh.vertices, mesh.triangles, self.origin, kinematic=True)
        elif obstacle:
            mesh = obstacle.mesh().transformed(about_z(obstacle.yaw), self.origin)
            self.world.add_mesh(mesh.vertices, mesh.triangles)
        self._speed = kmh / 3.6

    def distance(self, points):
        if self.obstacle is None:
            return points[:, 2].min()
        x, _, z = ((points - self.origin) @ about_z(self.obstacle.yaw)).T
        return min(self.obstacle.distance(x, z).min(), z.min())

    def frames(self, rate, seconds):
        """Yields after each is drawn."""
        studio, world, car = self.studio, self.world, self.car
        if studio.scene:
            studio.scene.destroy()
        studio.watch(world, car)
        start = world.time
        for frame in range(1, round(seconds * rate) + 1):
            while (ahead := world.time - start - frame / rate) < -1e-9:
                car.controls.throttle = np.clip(self._speed - car.speed, 0, 1)
                world.step()
                studio.scene.capture()
            studio.base.camera.set_pos(*car.position)
            studio.scene.draw(1 - ahead * world.tick_rate, 1 / rate, car)
            yield

    def watch(self, rate):
        """The first wheel, in the frames in which it is near the obstacle."""
        wheel = self.car.wheels[0]
        for _ in self.frames(rate, 3 / self._speed):
            along = self.studio.view(wheel).node.get_x(self.studio.base.render) - self.origin[0]
            if along > 0.9:
                return
            if along > -0.6:
                yield self.measure(wheel)

    def measure(self, wheel):
        studio = self.studio
        frame = np.array(studio.view(wheel).node.get_mat(studio.base.render), float)[:, :3]
        push = studio.scene.tyres.pushes[self.car.wheels.index(wheel)]
        edges = [(wheel.rim_radius, y * wheel.width) for y in (-0.43, 0, 0.43)]
        rim = turned(edges, 360).vertices @ frame[:3] + frame[3]
        tread = self.distance(studio.vertices(wheel))
        return Seen(
            wheel, self.distance(rim - push), self.distance(rim), tread, np.linalg.norm(push)
        )
