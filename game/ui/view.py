"""The picture of a sandbox: its scene, seen through the chosen camera."""

import math
from dataclasses import dataclass

from direct.showbase.ShowBase import ShowBase
from panda3d.core import LPoint3, LVector3

import physics
from game.console import Registry
from game.effects import EffectOptions, Effects, declare_commands
from game.render.body_view import load_look
from game.render.cameras import Camera, Cameras, Subject
from game.render.deformation import commands
from game.render.deformation.tyres import Tyres
from game.render.quality import AutoQuality, Quality
from game.render.scene import Scene
from game.render.window import output_of
from game.session import Clock, Sandbox, Stopwatch
from physics.settings import setting

_NEAR, _FAR = 0.15, 20_000.0  # m


@dataclass(frozen=True)
class GraphicsSettings:
    quality: Quality = setting(Quality.AUTO, "Detail; auto steps down while frames are slow")


def check_look(spec: physics.VehicleSpec) -> None:
    """The physics never opens the file of the drawn body."""
    load_look(spec)


class View:
    def __init__(
        self,
        base: ShowBase,
        registry: Registry,
        sandbox: Sandbox,
        clock: Clock,
        stopwatch: Stopwatch,
    ) -> None:
        self.base = base
        self.cameras = Cameras(registry)
        self.borrowed_camera: Camera | None = None  # takes the place of the chosen one
        self._graphics = registry.declare("graphics", GraphicsSettings, on_change=self._choose)
        self._auto = AutoQuality(base)
        self._tyre_budget = commands.declare(registry, lambda: sandbox.car, self._drawn_tyres)
        self.scene = Scene(base, sandbox.world, sandbox.level)
        self._effect_options = EffectOptions(registry)
        self.effects = Effects(base, self.scene, sandbox.world, self._effect_options)
        declare_commands(registry, lambda: self.effects, lambda: sandbox.car)
        self.blend = 1.0
        base.camLens.set_near_far(_NEAR, _FAR)
        self._sandbox, self._clock, self._stopwatch = sandbox, clock, stopwatch
        sandbox.spec_checks.append(check_look)
        clock.after_step.append(self._tick)
        sandbox.after_placing.append(self._cut)
        sandbox.after_edit.append(self._show_edit)
        sandbox.after_level.append(lambda: self._rebuild(self._graphics.value))

    def update(self, blend: float, dt: float) -> None:
        """Poses everything `blend` of the way from the previous tick to the latest."""
        self.blend = blend
        car, stage = self._sandbox.car, self._stopwatch.stage
        with stage("camera"):
            self._aim_camera(dt)
        with stage("scene"):
            self.scene.tyre_budget = self._tyre_budget.value
            self.scene.holds_tyres = self.borrowed_camera is not None
            self.scene.draw(blend, dt, car)
        with stage("effects"):
            self.effects.draw(blend, dt, car, self._clock.paused)

    def render(self) -> None:
        self.base.graphicsEngine.render_frame()

    def keep_pace(self) -> str | None:
        """Call it after each live frame. Returns what to tell the user, if the quality fell."""
        if self._graphics.value.quality is not Quality.AUTO:
            return None
        stages = self._stopwatch.last_frame
        drawing = stages.get("render", 0.0) + stages.get("scene", 0.0)
        rate = self._auto.judge(sum(stages.values()), drawing)
        if rate is None:
            return None
        self._rebuild(self._graphics.value)
        return (
            f"At {rate:.0f} frames a second, the graphics have stepped down to "
            f"{self._auto.quality.name.lower()}. To choose, set graphics.quality."
        )

    def close(self) -> None:
        self.effects.destroy()
        self.scene.destroy()

    def _tick(self) -> None:
        stage = self._stopwatch.stage
        with stage("scene"):
            self.scene.capture()
        with stage("effects"):
            self.effects.tick(self._sandbox.car)

    def _aim_camera(self, dt: float) -> None:
        car = self._sandbox.car
        subject = Subject(self._sandbox.world, car, *self.scene.pose(car, self.blend))
        if self.borrowed_camera:
            shot = self.borrowed_camera(subject, self.cameras.settings.value, dt)
        else:
            shot = self.cameras.shoot(subject, dt)
        self.shot = shot
        # From high up, a near plane at the lens would let the land show through its roads.
        distance = math.dist(shot.eye, shot.target) if self.borrowed_camera else 0.0
        self.base.camLens.set_near(max(_NEAR, distance / 100))
        self.base.camera.set_pos(LPoint3(*shot.eye))
        self.base.camera.look_at(LPoint3(*shot.target), LVector3(*shot.up))
        output = output_of(self.base)
        aspect = max(output.get_x_size(), 1) / max(output.get_y_size(), 1)
        across = 2 * math.atan(aspect * math.tan(shot.fov / 2))
        self.base.camLens.set_fov(math.degrees(across), math.degrees(shot.fov))

    def _drawn_tyres(self) -> Tyres:
        self.update(self.blend, 0.0)
        return self.scene.tyres

    def _show_edit(self) -> None:
        self.scene.show_level(self._sandbox.level)
        self.effects.clear()  # marks would hang where a piece was

    def _cut(self) -> None:
        self.scene.snap()
        self.cameras.cut()

    def _choose(self, graphics: GraphicsSettings) -> None:
        self._auto = AutoQuality(self.base)
        self._rebuild(graphics)

    def _rebuild(self, graphics: GraphicsSettings) -> None:
        world = self._sandbox.world
        quality = self._auto.quality if graphics.quality is Quality.AUTO else graphics.quality
        self.close()
        self.scene = Scene(self.base, world, self._sandbox.level, quality)
        self.effects = Effects(self.base, self.scene, world, self._effect_options)
