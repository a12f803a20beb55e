"""Everything that is drawn in 3D: the sky, the level, vehicles and boxes."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import DepthTestAttrib, NodePath, PandaNode

import physics
from game.level import Level
from game.level.parts import Surface
from game.mesh import Floats, box
from game.render import textures
from game.render.buffers import AntiAliasing
from game.render.geometry import Order, draw_in_order, matrix, screen_triangle, shared_uniform
from game.render.level_view import level_node, surfaces_node
from game.render.poses import Pose, Poses
from game.render.programs import program
from game.render.quality import Quality, preset_for
from game.render.shadows import CASTERS, LEVEL_TILE, Shadows
from game.render.vehicle_view import VehicleView

SHADED_WHEELS = 6  # the length of `viewer_shape` in light.glsl, less one


class Scene:
    def __init__(
        self, base: ShowBase, world: physics.World, level: Level, quality: Quality = Quality.AUTO
    ) -> None:
        self._base = base
        self._preset = preset = preset_for(quality, base)
        self._poses = Poses(world)
        self._listed: list[physics.Body] = []
        self._boxes: dict[physics.Body, NodePath] = {}
        self.vehicles: dict[physics.Vehicle, VehicleView] = {}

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
        self._shadows = Shadows(base, root, to_sun, preset)
        self._anti_aliasing = AntiAliasing(base, preset.samples) if preset.samples else None
        level_node(level, preset).reparent_to(root)
        self._sky().reparent_to(root)

    def capture(self) -> None:
        """Call after every `world.step()`."""
        self._poses.capture()

    def snap(self) -> None:
        """Forgets the previous poses, after a teleport."""
        self._poses.snap()

    def pose(self, body: physics.Body, blend: float) -> tuple[Floats, Floats]:
        """A body's position and rotation, `blend` of the way from the last tick but one."""
        self._poses.catch_up()
        return self._poses.body_at(body, blend)

    def warm_up(self) -> None:
        """Compiles now whatever would otherwise compile in the middle of a drive."""

    def draw(self, blend: float, dt: float, viewer: physics.Vehicle) -> None:
        """Poses everything for the next frame. The camera must be in its place already."""
        self._poses.catch_up()
        self._match_bodies()
        pose, rows = self._poses.at(blend), self._poses.body_rows
        camera = self._base.cam.get_mat(self.root)
        eye, ahead = np.array(camera.get_row3(3)), np.array(camera.get_row3(1))
        self._eye[:3] = eye

        for body, node in self._boxes.items():
            node.set_mat(matrix(pose.rotations[rows[body]], pose.positions[rows[body]]))
        for vehicle, view in self.vehicles.items():
            view.place(pose.positions[rows[vehicle]], pose.rotations[rows[vehicle]], eye)
            for row, wheel in zip(self._poses.wheel_rows[vehicle], view.wheels, strict=True):
                wheel.place(pose.hubs[row], pose.wheel_rotations[row], pose.spins[row])

        self._shade_under(viewer, pose)
        size = math.hypot(*viewer.spec.body.size)
        self._shadows.follow(pose.positions[rows[viewer]], size, eye, ahead)

    def destroy(self) -> None:
        self._shadows.destroy()
        if self._anti_aliasing:
            self._anti_aliasing.destroy()
        self.root.remove_node()

    def _sky(self) -> NodePath:
        sky = screen_triangle("sky")
        sky.set_shader(program("sky", "sky", self._preset.level))
        sky.set_depth_write(False)
        sky.hide(CASTERS)
        draw_in_order(sky, Order.SKY)
        return sky

    def _match_bodies(self) -> None:
        """Gives each body a picture, and drops those of bodies that have gone or changed."""
        present = self._poses.body_rows
        stale = [
            car for car, view in self.vehicles.items() if car not in present or view.is_stale()
        ]
        if self._listed is self._poses.bodies and not stale:
            return
        for vehicle in stale:
            self.vehicles.pop(vehicle).node.remove_node()
        for body in self._boxes.keys() - present.keys():
            self._boxes.pop(body).remove_node()
        for body in present:
            if isinstance(body, physics.Vehicle) and body not in self.vehicles:
                self.vehicles[body] = VehicleView(self.root, body, self._preset)
            elif isinstance(body, physics.Box) and body not in self._boxes:
                node = surfaces_node([Surface(box(body.size), body.material or "")], self._preset)
                node.reparent_to(self.root)
                node.hide(LEVEL_TILE)
                self._boxes[body] = node
        self._listed = self._poses.bodies

    def _shade_under(self, viewer: physics.Vehicle, pose: Pose) -> None:
        row = self._poses.body_rows[viewer]
        rotation = pose.rotations[row]
        floor = self.vehicles[viewer].floor(pose.positions[row], rotation)
        self._to_viewer[:, :3], self._to_viewer[:, 3] = rotation.T, -floor @ rotation
        length, width, _ = viewer.spec.body.size
        wheels = self._poses.wheel_rows[viewer][:SHADED_WHEELS]
        self._viewer_shape[:] = 0
        self._viewer_shape[0, :2] = length / 2, width / 2
        self._viewer_shape[1 : 1 + len(wheels), :3] = (pose.hubs[wheels] - floor) @ rotation
        self._viewer_shape[1 : 1 + len(wheels), 3] = [
            w.radius for w in viewer.wheels[: len(wheels)]
        ]
