"""The picture of one vehicle's suspension."""

import numpy as np
from panda3d.core import NodePath

import physics
from game.formats.mesh import Floats
from game.render.detail import coarse_range, detailed
from game.render.geometry import Table
from game.render.poses import Pose
from game.render.programs import program
from game.render.quality import Preset
from game.render.shadows import CASTER_TAG
from game.render.suspension.layout import Corner
from game.render.suspension.model import place_joints, suspension_model


class SuspensionView:
    """`node` is in the vehicle's frame. It is one batch, which its shader bends to the joints."""

    def __init__(
        self, parent: NodePath, vehicle: physics.Vehicle, strut_height: float, preset: Preset
    ) -> None:
        self.model = model = suspension_model(tuple(map(Corner.of, vehicle.wheels)), strut_height)
        length = vehicle.spec.body.size[0]
        self.range = coarse_range(preset, length) + length  # m beyond which it is surely unseen
        self._centre_height = float(vehicle.centre_of_mass[2])
        self._joints = Table("joints", len(model.at_rest), 2)
        self._joints.modify().reshape(-1, 2, 4)[..., :3] = model.at_rest[:, None]
        self.node = detailed(model.nodes.__getitem__, preset, length)
        self.node.reparent_to(parent)
        self.node.set_pos(*(-vehicle.centre_of_mass).tolist())
        self.node.set_shader(program("suspension", "vehicle", preset.level))
        self.node.set_shader_input("joints", self._joints.texture)
        self.node.set_tag(CASTER_TAG, "suspension")

    @property
    def joints(self) -> Floats:
        """As they are drawn, in the vehicle's frame and in the order of `model.names`."""
        return np.array(self._joints.modify()[:, :3], float)

    def place(self, pose: Pose, body: int, wheels: range) -> None:
        """`body` and `wheels` are its indices in the pose."""
        model, own = self.model, slice(wheels.start, wheels.stop)
        place_joints(
            model.rows,
            model.samples,
            model.headings,
            pose.hubs[own],
            pose.wheel_axes[own],
            pose.positions[body],
            pose.axes[body],
            self._centre_height,
            self._joints.modify(),
        )


def compile_kernels() -> None:
    model = suspension_model((Corner((0.0, 1.0, 0.3), 0.3, 0.2, (0.1, 0.1), 0.0, False),), 1.0)
    wheels, body = (np.zeros((1, 3)), np.zeros((1, 3, 3))), (np.zeros(3), np.eye(3))
    joints = np.zeros((len(model.at_rest), 8), np.float32)
    place_joints(model.rows, model.samples, model.headings, *wheels, *body, 0.0, joints)
