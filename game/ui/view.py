"""The picture of a sandbox: its scene, seen through the chosen camera."""

import math
from dataclasses import dataclass, replace

from direct.showbase.ShowBase import ShowBase
from panda3d.core import LPoint3, LVector3

import physics
from game.console import Registry
from game.effects import EffectOptions, Effects, declare_commands
from game.render.body_view import load_look
from game.render.cameras import Camera, Cameras, Subject
from game.render.deformation import commands
from game.render.deformation.tyres import Tyres
from game.render.ghost import Ghost
from game.render.quality import AutoQuality, Quality
from game.render.scene import Scene
from game.render.window import set_full_screen, size_of
from game.replay.laps import LapBook
from game.session import Clock, Sandbox, Stopwatch
from game.ui.docking import Room
from physics.numerics import Floats, clamp
from physics.settings import setting

_NEAR, _FAR = 0.15, 20_000.0  # m
_LEAST_ASPECT = 1.1  # a narrower scene keeps the horizontal field of view of one this wide


@dataclass(frozen=True)
class GraphicsSettings:
    quality: Quality = setting(Quality.AUTO, "Detail; auto steps down while frames are slow")


@dataclass(frozen=True)
class WindowSettings:
    full_screen: bool = setting(False, "Fill the screen, at the desktop's resolution")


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
        laps: LapBook | None = None,
    ) -> None:
        self.base = base
        self.cameras = Cameras(registry)
        self.borrowed_camera: Camera | None = None  # takes the place of the chosen one
        self._graphics = registry.declare("graphics", GraphicsSettings, on_change=self._choose)
        self._window = registry.declare("window", WindowSettings, on_change=self._resize)
        self._windowed_size = size_of(base)
        self._bounds = 0.0, 1.0, 0.0, 1.0
        self._laps = laps
        self._ghost: Ghost | None = None
        self.ghost_position: Floats | None = None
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
            self._place_ghost()
        with stage("effects"):
            self.effects.draw(blend, dt, car, self._clock.paused)

    def confine(self, room: Room) -> None:
        """Draws the scene only in this part of the window."""
        width, height = size_of(self.base)
        across = room.x / width, (room.x + room.width) / width
        left, right, bottom, top = (
            clamp(each, 0.0, 1.0)
            for each in (*across, 1 - (room.y + room.height) / height, 1 - room.y / height)
        )
        if left < right and bottom < top and (left, right, bottom, top) != self._bounds:
            self._bounds = left, right, bottom, top
            self._fit_lens()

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
        self._ghost = None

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
        self._wanted = shot
        # From high up, a near plane at the lens would let the land show through its roads.
        distance = math.dist(shot.eye, shot.target) if self.borrowed_camera else 0.0
        self.base.camLens.set_near(max(_NEAR, distance / 100))
        self.base.camera.set_pos(LPoint3(*shot.eye))
        self.base.camera.look_at(LPoint3(*shot.target), LVector3(*shot.up))
        self._fit_lens()

    def _fit_lens(self) -> None:
        """Where panels leave the scene narrow, the view widens so that the car still fits."""
        (width, height), (left, right, bottom, top) = size_of(self.base), self._bounds
        self.base.camNode.get_display_region(0).set_dimensions(*self._bounds)
        whole = width / height
        aspect = whole * (right - left) / (top - bottom)
        slope = math.tan(self._wanted.fov / 2) * max(min(_LEAST_ASPECT, whole) / aspect, 1.0)
        self.shot = replace(self._wanted, fov=2 * math.atan(slope))
        across = 2 * math.atan(aspect * slope)
        self.base.camLens.set_fov(math.degrees(across), math.degrees(self.shot.fov))

    def _place_ghost(self) -> None:
        if self._laps is None:
            return
        car, lap, running = self._sandbox.car, self._laps.ghost, self._laps.timer.running or 0.0
        lap = lap if lap and running < lap.seconds else None
        if self._ghost and (self._ghost.car is not car or not lap):
            self._ghost.node.remove_node()
            self._ghost = None
        self.ghost_position = None
        if lap:
            self._ghost = self._ghost or Ghost(self.scene.root, car, self.scene.preset)
            position, rotation = lap.pose(running - (1 - self.blend) * car.world.tick_length)
            distance = min(math.dist(position, each) for each in (car.position, self.shot.eye))
            self._ghost.place(position, rotation, distance)
            self.ghost_position = position

    def _resize(self, window: WindowSettings) -> None:
        if window.full_screen != self._window.value.full_screen:
            if window.full_screen:
                self._windowed_size = size_of(self.base)
            set_full_screen(self.base, window.full_screen, self._windowed_size)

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
