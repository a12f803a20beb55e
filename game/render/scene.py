"""Everything that is drawn in 3D: the sky, the level, vehicles and boxes."""

import math

from direct.showbase.ShowBase import ShowBase
from panda3d.core import DepthTestAttrib, NodePath, PandaNode

import physics
from game.formats.mesh import Floats
from game.level import Level
from game.render import poses, textures
from game.render.blur import unwrapping
from game.render.body_views import BodyViews
from game.render.buffers import AntiAliasing
from game.render.deformation import tyres
from game.render.deformation.budget import BudgetSettings
from game.render.geometry import Order, draw_in_order, screen_triangle, shared_uniform
from game.render.level_view import LevelView
from game.render.programs import program
from game.render.quality import Quality, preset_for
from game.render.rut_map import show_no_ruts
from game.render.shadows import CASTERS, Shadows
from game.render.suspension import view as suspension
from game.render.viewpoint import Viewpoint

SHADED_WHEELS = 6  # the length of `viewer_shape` in light.glsl, less one


def compile_kernels() -> None:
    """Compiles now whatever would otherwise compile in the middle of a drive. Needs no window."""
    poses.compile_kernels()
    suspension.compile_kernels()
    tyres.compile_kernels()
    unwrapping.compile_kernels()


class Scene:
    def __init__(
        self, base: ShowBase, world: physics.World, level: Level, quality: Quality = Quality.AUTO
    ) -> None:
        self._base = base
        self.preset = preset = preset_for(quality, base)
        self.viewpoint = Viewpoint.of(base)  # as of the last `draw`
        self._poses = poses.Poses(world)
        self.tyres = tyres.Tyres(self._poses.readout)
        self.tyre_budget = BudgetSettings()

        self.root = root = base.render.attach_new_node("scene")
        root.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))
        base.camNode.set_camera_mask(PandaNode.get_all_camera_mask() & ~CASTERS)
        root.set_shader_input("noise", textures.noise(preset))
        root.set_shader_input("sidewall_lettering", textures.sidewall_lettering())
        self._viewer_shape = shared_uniform(root, "viewer_shape", 1 + SHADED_WHEELS)
        self._to_viewer = shared_uniform(root, "to_viewer", 3)
        self._eye = shared_uniform(root, "eye", 1)[0]
        self._pixel_angle = shared_uniform(root, "pixel_angle", 1)[0]
        self._water_clock = shared_uniform(root, "water_clock", 1)[0]
        shared_uniform(root, "dirt", 2)  # none, until the effects give a vehicle its own
        show_no_ruts(root)
        self._shadows = Shadows(base, root, level.sun, preset)
        self._anti_aliasing = AntiAliasing(base, preset.samples)
        self._level = LevelView(base, root, level, world.ground, preset)
        self._bodies = BodyViews(root, preset)
        self.views = self._bodies.views
        # Shaping tyres needs the triangle tree, which would then be rebuilt after every edit.
        self.holds_tyres = False
        self._sky().reparent_to(root)

    def show_level(self, level: Level) -> None:
        """After an edit."""
        self._level.show(level)
        self._shadows.redraw_level()

    def capture(self) -> None:
        """Call after every `world.step()`."""
        self._poses.capture()

    def snap(self) -> None:
        """Forgets the previous poses, after a teleport."""
        self._poses.snap()
        self.tyres.snap()

    def pose(self, body: physics.Body, blend: float) -> tuple[Floats, Floats]:
        """A body's position and rotation, `blend` of the way from the last tick but one."""
        self._poses.catch_up()
        pose, index = self._poses.at(blend), self._poses.readout.body_indices[body]
        return pose.positions[index], pose.axes[index].T

    def draw(self, blend: float, dt: float, viewer: physics.Vehicle) -> None:
        """Poses everything for the next frame. The camera must be in its place already."""
        self._poses.catch_up()
        readout = self._poses.readout
        if is_new := self._bodies.match(readout):
            self.tyres = tyres.Tyres(readout)
        self.viewpoint = Viewpoint.of(self._base)
        pose, view = self._poses.at(blend), self.viewpoint
        self._eye[:3], self._pixel_angle[0] = view.eye, view.pixel
        self._level.refresh(view)
        world = viewer.world
        self._water_clock[:2] = world.time - (1 - blend) * world.tick_length, abs(viewer.speed)
        if is_new or not self.holds_tyres:
            self.tyres.update(pose.hubs, pose.wheel_axes, dt, viewer, view, self.tyre_budget)
        self._bodies.draw(pose, view, viewer.world.rig_of(viewer), self.tyres, dt)
        self._shade_under(viewer, pose)
        centre = pose.positions[readout.body_indices[viewer]]
        self._shadows.follow(centre, math.hypot(*viewer.spec.body.size), view)

    def see_through(self, vehicle: physics.Vehicle) -> None:
        """Shows its suspension through its body and wheels, until the next `draw`."""
        self._bodies.see_through(vehicle)

    def destroy(self) -> None:
        self._level.destroy()
        self._shadows.destroy()
        self._anti_aliasing.destroy()
        self.root.remove_node()

    def _sky(self) -> NodePath:
        sky = screen_triangle("sky")
        sky.set_shader(program("sky", "sky", self.preset.level))
        sky.set_depth_write(False)
        sky.hide(CASTERS)
        draw_in_order(sky, Order.SKY)
        return sky

    def _shade_under(self, viewer: physics.Vehicle, pose: poses.Pose) -> None:
        readout, body = self._poses.readout, viewer.spec.body
        index = readout.body_indices[viewer]
        axes = pose.axes[index]
        floor = pose.positions[index] + ((0, 0, body.clearance) - viewer.centre_of_mass) @ axes
        self._to_viewer[:, :3], self._to_viewer[:, 3] = axes, -axes @ floor
        own = readout.wheel_indices[viewer][:SHADED_WHEELS]
        wheels = slice(own.start, own.stop)
        self._viewer_shape[:] = 0
        self._viewer_shape[0, :2] = body.size[0] / 2, body.size[1] / 2
        hubs = self._viewer_shape[1 : 1 + len(own)]
        hubs[:, :3] = (pose.hubs[wheels] - floor) @ axes.T
        hubs[:, 3] = self.tyres.rows["radius"][wheels]
