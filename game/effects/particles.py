"""Smoke, dust, spray, stones and sparks: one instanced quad, drawn from far to near."""

import math

import numpy as np
from panda3d.core import NodePath

from game.effects import patterns
from game.effects.emission import CAPACITY, Particle, emit, empty_pool
from game.effects.flight import VECTORS, Lens, place_particles
from game.effects.gpu import Layer, blend_over
from game.effects.palette import Palette
from game.effects.roster import Roster
from game.formats.mesh import polygon
from game.render.geometry import Table, geom_node, linear, never_culled, shared_uniform
from game.render.programs import program
from game.render.quality import Preset
from game.render.viewpoint import Viewpoint
from game.render.window import frame_count
from physics import MOST_PARTICLE_KINDS, Touches
from physics.numerics import Rows, Vec3, packed


class TyreParticles:
    def __init__(self, parent: NodePath, palette: Palette, roster: Roster, preset: Preset) -> None:
        self._palette, self._roster = palette, roster
        self._layers = preset.smoke_layers
        self._pool = empty_pool()
        self._source = self._pool.source[0]
        self._kind_count = 0
        self._owed = np.zeros((0, MOST_PARTICLE_KINDS))
        self._rows = np.zeros((CAPACITY, 4 * VECTORS), np.float32)
        self._depths = np.zeros(CAPACITY, np.float32)
        self._table = Table("particles", CAPACITY, VECTORS)
        self._count = -1

        quad = polygon([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        self._node = node = parent.attach_new_node(never_culled(geom_node("particles", quad)))
        node.set_shader(program("particle", "particle", preset.level))
        node.set_shader_input("particles", self._table.texture)
        node.set_shader_input("puffs", patterns.puff_texture())
        blend_over(node, Layer.PARTICLES)
        self._camera = shared_uniform(node, "camera_axes", 2)
        self._made_on = frame_count()

    @property
    def born(self) -> int:
        """How many there have been."""
        return int(self._source.count)

    def alive(self, time: float) -> Rows[Particle]:
        particles = self._pool.particles
        return particles[(particles["birth"] <= time) & (time < particles["death"])]

    @property
    def drawn(self) -> np.ndarray:
        """The last frame's instances, farthest first, as shaders/particle.vert reads them."""
        return self._table.modify()[: max(self._count, 0)].copy()

    def tick(self, touches: Touches, viewer: int, time: float, tick: float, is_on: bool) -> None:
        if self._kind_count < len(self._palette.particles):
            for settings, number in self._palette.particles.items():
                tints = linear([settings.colour, settings.colour2 or settings.colour])
                self._pool.kinds[number] = packed(settings), *tints
            self._kind_count = len(self._palette.particles)
        if len(self._owed) < len(touches.rows):
            # Each starts at its own phase, or a crowd's wheels would all emit in the same tick.
            phases = np.arange(len(self._owed), len(touches.rows)) * 0.618 % 1
            self._owed = np.vstack([self._owed, phases[:, None].repeat(MOST_PARTICLE_KINDS, 1)])
        emit(
            self._pool,
            self._owed,
            touches.rows if is_on else touches.rows[:0],
            self._palette.rows,
            self._roster.rows,
            touches.probe,
            viewer,
            time,
            tick,
        )

    def draw(self, time: float, gravity: Vec3, view: Viewpoint, layers: float) -> None:
        # Drivers compile a shader when it first draws, so the first frames draw an empty one.
        is_warm = frame_count() > self._made_on + 1
        if is_warm and self._count == 0 and time >= self._source.quiet_from:
            self._node.hide()
            return
        lens = self._lens(view, layers or self._layers)
        count = place_particles(self._pool, self._rows, self._depths, lens, gravity, time)
        table = self._table.modify()
        self._rows.take(self._depths[:count].argsort(), axis=0, out=table[:count], mode="clip")
        if count == 0:
            table[0] = 0  # an instance count of 0 draws one
        if count != self._count:
            self._node.set_instance_count(count)
            self._count = count
        self._node.show()

    def clear(self) -> None:
        self._pool.particles["death"][:] = self._source.quiet_from = 0.0

    def _lens(self, view: Viewpoint, layers: float) -> Lens:
        (across, upwards), (ahead, left, up) = view.slopes, map(Vec3._make, view.axes.tolist())
        self._camera[:] = (*-left, view.pixel), (*up, 0)
        eye = Vec3(*view.eye.tolist())
        return Lens(eye, ahead, 4 * across * upwards, math.hypot(across, upwards), float(layers))
