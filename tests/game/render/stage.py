"""A level and a car in a scene, with a camera that a test places."""

from panda3d.core import LPoint3

import physics
from game.render.quality import Quality
from game.render.scene import Scene
from game.render.window import read_pixels


class Stage:
    def __init__(self, base, level, quality=Quality.LOW):
        self.base, self.world = base, physics.World()
        level.add_to(self.world)
        self.car = self.world.add_vehicle(physics.load_vehicle("sedan"))
        self.scene = Scene(base, self.world, level, quality)
        base.camLens.set_near_far(0.1, 5000)
        base.camLens.set_fov(60, 36)

    def shoot(self, eye, target, blend=1.0):
        self.base.camera.set_pos(*eye)
        self.base.camera.look_at(LPoint3(*target))
        self.scene.draw(blend, 1 / 60, self.car)
        self.base.graphics_engine.render_frame()
        self.pixels = read_pixels(self.base).astype(int)
        return self.pixels

    def colour_at(self, point):
        """In the last picture, round the place where a point of the world is seen."""
        place = LPoint3()
        seen = self.base.cam.get_relative_point(self.base.render, LPoint3(*point))
        assert self.base.camLens.project(seen, place)
        row, column = round((1 - place.y) * 180), round((1 + place.x) * 320)
        return self.pixels[row - 2 : row + 3, column - 2 : column + 3].mean(axis=(0, 1))

    def step(self, ticks=1):
        for _ in range(ticks):
            self.world.step()
            self.scene.capture()
