"""The effects of one level: call `tick` after each step of the world, and `draw` in each frame."""

from direct.showbase.ShowBase import ShowBase

import physics
from game.effects.compiling import compile_kernels
from game.effects.dirt import Dirt
from game.effects.marks import TyreMarks
from game.effects.options import EffectOptions
from game.effects.palette import Palette
from game.effects.particles import TyreParticles
from game.effects.roster import Roster
from game.effects.scratches import Scratches
from game.effects.sound import Sound
from game.render.scene import Scene
from physics.numerics import Vec3


class Effects:
    def __init__(
        self,
        base: ShowBase,
        scene: Scene,
        world: physics.World,
        options: EffectOptions,
    ) -> None:
        """Compiles all that a drive will need."""
        compile_kernels()
        self._scene, self._world, self._options = scene, world, options
        self._touches, self._time = world.touches(), world.time
        self._palette, self._roster = palette, roster = Palette(world), Roster(world)
        self._node = node = scene.root.attach_new_node("effects")
        preset = scene.preset
        self.marks = TyreMarks(node, palette, roster, preset)
        self.particles = TyreParticles(node, palette, roster, preset)
        self.scratches = Scratches(scene, node, palette, roster, preset)
        self.dirt = Dirt(scene, palette, roster, world.time)
        self.sound = Sound(next(iter(base.sfxManagerList), None), palette, roster)

    def tick(self, viewer: physics.Vehicle) -> None:
        """In a crowd, the viewer's particles come first."""
        touches, roster, settings = self._touches, self._roster, self._options.effects.value
        time, tick = self._world.time, self._world.tick_length
        if time <= self._time:  # a snapshot was restored: what came after it has not happened
            self.clear()
        self._time = time
        left_rows = roster.update()
        if left_rows is not None:
            self.marks.relist(left_rows)
            self.dirt.wash(left_rows)
            for body in self.scratches.by_vehicle.keys() - roster.readout.body_indices.keys():
                self.scratches.repair(body)
        reset = roster.jumped if settings.repair_on_reset else []
        for body in reset:
            self.scratches.repair(body)
        self._palette.refresh()
        touches.read()
        self.marks.tick(touches, time, tick, settings.marks)
        self.particles.tick(touches, roster.row_of(viewer), time, tick, settings.particles)
        if settings.scratches:
            self.scratches.tick(touches, tick)
        self.dirt.tick(touches, time, tick, list(map(roster.row_of, reset)), settings.dirt)
        self.sound.tick(touches)

    def draw(
        self, blend: float, dt: float, viewer: physics.Vehicle, is_paused: bool = False
    ) -> None:
        """After `Scene.draw`, with its arguments. A pause is silent."""
        world, sound = self._world, self._options.sound.value
        time = world.time - (1 - blend) * world.tick_length
        self.marks.draw(time, blend)
        gravity, view = Vec3(*world.gravity.tolist()), self._scene.viewpoint
        self.particles.draw(time, gravity, view, self._options.effects.value.smoke_layers)
        self.scratches.draw()
        self.dirt.draw(world.time)
        self.sound.play(viewer, view.eye, 0.0 if sound.mute or is_paused else sound.volume, dt)

    def switch(self, vehicle: physics.Body, kind: str, is_on: bool) -> None:
        """One vehicle's "marks", "particles", "scratches", "dirt" or "sound". All start on."""
        self._roster.switch(vehicle, kind, is_on)

    def repair(self, vehicle: physics.Body) -> None:
        self.scratches.repair(vehicle)
        self.dirt.wash([self._roster.row_of(vehicle)])

    def clear(self) -> None:
        self.marks.clear()
        self.particles.clear()

    def destroy(self) -> None:
        self.sound.stop()
        for vehicle in list(self.scratches.by_vehicle):
            self.repair(vehicle)
        self._node.remove_node()
