"""A world with its scene and effects, driven by hand."""

import numpy as np

from game.console import Console
from game.effects import EffectOptions, Effects, declare_commands
from game.render.quality import Quality
from game.render.scene import Scene
from game.render.window import read_pixels


class Rig:
    def __init__(self, base, world, level, car, quality=Quality.LOW):
        self.base, self.world, self.car = base, world, car
        self.console = Console()
        self.scene = Scene(base, world, level, quality)
        self.effects = Effects(base, self.scene, world, EffectOptions(self.console.registry))
        declare_commands(self.console.registry, lambda: self.effects, lambda: self.car)

    def run(self, seconds, each_tick=None):
        for _ in range(round(seconds * self.world.tick_rate)):
            if each_tick:
                each_tick()
            self.world.step()
            self.scene.capture()
            self.effects.tick(self.car)

    def pose(self, eye, target, fov=50, blend=1.0):
        self.base.camera.set_pos(*map(float, eye))
        self.base.camera.look_at(*map(float, target))
        self.base.camLens.set_fov(
            fov, np.degrees(2 * np.arctan(np.tan(np.radians(fov) / 2) * 9 / 16))
        )
        self.scene.draw(blend, 1 / 60, self.car)
        self.effects.draw(blend, 1 / 60, self.car)

    def picture(self, *view, **options):
        self.pose(*view, **options)
        self.base.graphicsEngine.render_frame()
        return read_pixels(self.base).astype(float)

    def pixel_of(self, point):
        """(row, column) in the last picture."""
        camera = np.array(self.base.render.get_mat(self.base.cam))
        x, y, _, w = np.append(point, 1) @ camera @ np.array(self.base.camLens.get_projection_mat())
        return int((1 - y / w) * 180), int((1 + x / w) * 320)

    def close(self):
        self.effects.destroy()
        self.scene.destroy()
