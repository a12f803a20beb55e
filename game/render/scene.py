"""Everything that is drawn in 3D: the sky, the level, vehicles and boxes."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import DepthTestAttrib, NodePath, PandaNode

import physics
from game.level import Level
from game.mesh import Floats
from game.render import textures
from game.render.body_view import BodyView
from game.render.buffers import AntiAliasing
from game.render.crowd import Crowd
from game.render.deformation.budget import BudgetSettings
from game.render.deformation.tyres import Tyres, Viewpoint, compile_kernels
from game.render.geometry import Order, draw_in_order, screen_triangle, shared_uniform
from game.render.level_view import level_node
from game.render.poses import Pose, Poses
from game.render.programs import program
from game.render.prop_view import any_view_of
from game.render.quality import Quality, preset_for
from game.render.shadows import CASTERS, Shadows
from game.render.window import output_of
from physics.readout import Readout

SHADED_WHEELS = 6  # the length of `viewer_shape` in light.glsl, less one
SIZES_IN_RANGE = 400.0  # a prop that is farther than this many of its sizes is under two pixels
PARKED_RANGE = 110.0  # m; building the level's own vehicles at once would delay the start


class Scene:
    def __init__(
        self, base: ShowBase, world: physics.World, level: Level, quality: Quality = Quality.AUTO
    ) -> None:
        self._base = base
        self._preset = preset = preset_for(quality, base)
        self._poses = Poses(world)
        self._matched: Readout | None = None
        self._crowd: Crowd | None = None
        self._parked = [each.spec for each in level.parked]
        self._ranges: Floats = np.zeros(0)  # m within which each body is drawn
        self._shown: set[physics.Body] = set()  # those whose own view is on show
        self._placed_at: Floats = np.zeros((0, 12))  # each body's position and axes, as last drawn
        self.views: dict[physics.Body, BodyView] = {}  # in a crowd, only of those that came near
        self.tyres = Tyres(self._poses.readout)
        self.tyre_budget = BudgetSettings()

        self.root = root = base.render.attach_new_node("scene")
        root.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))
        base.camNode.set_camera_mask(PandaNode.get_all_camera_mask() & ~CASTERS)
        bearing, elevation = level.sun.bearing, level.sun.elevation
        to_sun = np.array([math.cos(bearing), math.sin(bearing), math.tan(elevation)])
        to_sun *= math.cos(elevation)
        root.set_shader_input("sun_direction", tuple(to_sun.tolist()))
        root.set_shader_input("noise", textures.noise(preset))
        root.set_shader_input("sidewall_lettering", textures.sidewall_lettering())
        self._viewer_shape = shared_uniform(root, "viewer_shape", 1 + SHADED_WHEELS)
        self._to_viewer = shared_uniform(root, "to_viewer", 3)
        self._eye = shared_uniform(root, "eye", 1)[0]
        self._pixel_angle = shared_uniform(root, "pixel_angle", 1)[0]
        self._shadows = Shadows(base, root, to_sun, preset)
        self._anti_aliasing = AntiAliasing(base, preset.samples)
        level_node(level, preset).reparent_to(root)
        self._sky().reparent_to(root)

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
        return self._poses.body_at(body, blend)

    def warm_up(self) -> None:
        """Compiles now whatever would otherwise compile in the middle of a drive."""
        compile_kernels()

    def draw(self, blend: float, dt: float, viewer: physics.Vehicle) -> None:
        """Poses everything for the next frame. The camera must be in its place already."""
        self._poses.catch_up()
        self._match_bodies()
        pose, view = self._poses.at(blend), self._viewpoint()
        self._eye[:3] = view.eye
        self._pixel_angle[0] = 2 * view.slopes[1] / max(output_of(self._base).get_y_size(), 1)
        readout = self._poses.readout
        self.tyres.update(pose.hubs, pose.wheel_axes, dt, viewer, view, self.tyre_budget)
        assert self._crowd
        rig = [readout.body_indices[body] for body in viewer.world.rig_of(viewer)]
        is_full = self._crowd.draw(pose, view, rig)
        is_full &= np.linalg.norm(pose.positions - view.eye, axis=1) < self._ranges
        is_full[rig] = True
        self._draw_in_full(np.flatnonzero(is_full).tolist(), pose, view)

        self._shade_under(viewer, pose)
        centre = pose.positions[self._poses.readout.body_indices[viewer]]
        self._shadows.follow(centre, math.hypot(*viewer.spec.body.size), view.eye, view.axes[0])

    def destroy(self) -> None:
        self._shadows.destroy()
        self._anti_aliasing.destroy()
        self.root.remove_node()

    def _sky(self) -> NodePath:
        sky = screen_triangle("sky")
        sky.set_shader(program("sky", "sky", self._preset.level))
        sky.set_depth_write(False)
        sky.hide(CASTERS)
        draw_in_order(sky, Order.SKY)
        return sky

    def _viewpoint(self) -> Viewpoint:
        right, forward, up, eye = np.array(self._base.cam.get_mat(self.root))[:, :3].astype(float)
        across, upwards = (math.tan(math.radians(fov) / 2) for fov in self._base.camLens.get_fov())
        return Viewpoint(eye, np.array([forward, -right, up]), (across, upwards))

    def _match_bodies(self) -> None:
        """Drops the pictures of bodies that have gone or changed."""
        readout, views = self._poses.readout, self.views
        is_new = readout is not self._matched
        gone = [body for body in views if body not in readout.body_indices] if is_new else []
        self._shown.difference_update(gone)
        gone += [body for body in self._shown if readout.wheel_indices[body] or is_new]
        gone = [body for body in gone if body not in self._shown or views[body].is_stale()]
        if not is_new and not gone:
            return
        for body in gone:
            views.pop(body).node.remove_node()
        self._shown.difference_update(gone)
        if self._crowd:
            self._crowd.node.remove_node()
        self._crowd = Crowd(self.root, readout, self._preset)
        self._ranges = np.array([self._range_of(body) for body in readout.bodies])
        self._placed_at = np.full((len(readout.bodies), 12), np.nan)
        self.tyres, self._matched = Tyres(readout), readout

    def _range_of(self, body: physics.Body) -> float:
        if isinstance(body, physics.Vehicle):
            return PARKED_RANGE if any(body.spec is spec for spec in self._parked) else math.inf
        return SIZES_IN_RANGE * float(np.ptp(body.shape.vertices, axis=0).max())

    def _draw_in_full(self, indices: list[int], pose: Pose, view: Viewpoint) -> None:
        readout, tyres = self._poses.readout, self.tyres
        placed_at = np.hstack([pose.positions, pose.axes.reshape(-1, 9)])
        has_moved = (placed_at != self._placed_at).any(axis=1).tolist()
        hubs, spins, changed = pose.hubs + tyres.pushes, pose.spins.tolist(), tyres.changed.tolist()
        shown = {readout.bodies[index]: index for index in indices}
        for body in self._shown - shown.keys():
            self.views[body].node.stash()
        for body, index in shown.items():
            wheels, is_back = readout.wheel_indices[body], body not in self._shown
            if is_back:
                self._bring_back(body)
            if wheels or is_back or has_moved[index]:
                self.views[body].place(pose.positions[index], pose.axes[index], view.eye)
            for wheel, number in zip(self.views[body].wheels, wheels, strict=True):
                if is_back or changed[number]:
                    wheel.deform(tyres.buffers[number], tyres.strain(number))
                wheel.place(hubs[number], pose.wheel_axes[number], spins[number])
        self._shown, self._placed_at = set(shown), placed_at

    def _bring_back(self, body: physics.Body) -> None:
        if body in self.views and self.views[body].is_stale():
            self.views.pop(body).node.remove_node()
        if body not in self.views:
            self.views[body] = any_view_of(self.root, body, self._preset)
        self.views[body].node.unstash()

    def _shade_under(self, viewer: physics.Vehicle, pose: Pose) -> None:
        readout, body = self._poses.readout, viewer.spec.body
        index = readout.body_indices[viewer]
        axes = pose.axes[index]
        floor = pose.positions[index] + ((0, 0, body.clearance) - viewer.centre_of_mass) @ axes
        self._to_viewer[:, :3], self._to_viewer[:, 3] = axes, -axes @ floor
        wheels = readout.wheel_indices[viewer][:SHADED_WHEELS]
        self._viewer_shape[:] = 0
        self._viewer_shape[0, :2] = body.size[0] / 2, body.size[1] / 2
        hubs = self._viewer_shape[1 : 1 + len(wheels)]
        hubs[:, :3], hubs[:, 3] = (
            (pose.hubs[wheels] - floor) @ axes.T,
            self.tyres.rows["radius"][wheels],
        )
