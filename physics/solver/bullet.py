"""Bullet's rigid bodies, and the exchange with them that ends a tick.

Bullet moves loose bodies. A body that the substeps moved is handed over at its start pose with its
mean velocity, which takes it to the same end pose; if Bullet's solver changes that velocity, the
change is added to the float64 state and Bullet's pose is taken. A vehicle with nothing near its
hull is not in Bullet at all, nor is a kinematic body with nothing near it.
"""

from typing import Any

import numpy as np
from panda3d.bullet import (
    BulletGenericConstraint,
    BulletRigidBodyNode,
    BulletTriangleMeshShape,
    BulletWorld,
)
from panda3d.core import (
    BitMask32,
    ConfigVariableBool,
    ConfigVariableInt,
    LVector3f,
    TransformState,
)

from physics.chassis.rigid_body import BodyKind, BodyState, is_moving, pose_at
from physics.chassis.skid import SKIN
from physics.collision.bullet_shapes import add_vehicle_hull, body_shape
from physics.collision.panda import pose_of, transform_of, triangle_mesh
from physics.collision.shapes import Shape, subdivided
from physics.numerics import ZERO, Vec3
from physics.solver.sinking import lift_sunken
from physics.solver.tables import Tables

_LONGEST_EDGE = 100.0  # m; on longer triangles, Bullet's float32 contacts make a crate dance
_IMPACT_SPEED = 1.0  # m/s changed in one step, above which a contact is an impact
# Bullet finds one contact point a step, so a new body tips until it has four, and a thin one can
# tip through the ground. Its first ticks are cut finer.
_FINE_TICKS, _FINE_STEPS = 3, 6
# Two bodies collide if their masks share a bit: Bullet would test a platform against the ground.
_STATIC_MASK, _KINEMATIC_MASK = BitMask32.bit(0), BitMask32.bit(1)
_SLEEP_SPEED = 0.02  # m/s and rad/s; Bullet's own, 0.8 and 1, freeze things that still move


class Dynamics:
    """Keeps Bullet's world in step with the tables."""

    def __init__(self, tables: Tables) -> None:
        # Without split impulses, pushing two hulls apart leaves them the speed that it took.
        ConfigVariableBool("bullet-split-impulse").set_value(True)
        ConfigVariableInt("bullet-solver-iterations").set_value(20)
        # Panda3D's cache of poses changes their last bits, and nothing frees it with no window.
        ConfigVariableBool("transform-cache").set_value(False)
        self._tables = tables
        self._meshes: dict[str, BulletRigidBodyNode] = {}
        self._new_meshes: dict[str, tuple[Shape, BulletTriangleMeshShape, float]] = {}
        self._start()

    def clear(self) -> None:
        """Forgets all bodies and contacts, and keeps the meshes."""
        for row in list(self._nodes):
            self.remove_body(row)
        for node in self._meshes.values():
            self._world.remove(node)
        self._start()
        for node in self._meshes.values():
            self._world.attach(node)

    def _start(self) -> None:
        self._fine_ticks = 0
        self._world = BulletWorld()
        self._world.set_gravity(LVector3f.zero())
        self._world.force_update_all_aabbs = False
        self._nodes: dict[int, BulletRigidBodyNode] = {}
        self._loose: dict[int, BulletRigidBodyNode] = {}
        self._kinematic: dict[int, BulletRigidBodyNode] = {}
        self._kinematic_in: dict[int, BulletRigidBodyNode] = {}
        self._hull_sources: dict[int, tuple[Shape, float]] = {}
        self._hulls_in: dict[int, BulletRigidBodyNode] = {}
        self._hitches: dict[tuple[int, int], BulletGenericConstraint] = {}

    def add_mesh(
        self, name: str, shape: Shape, bullet_shape: BulletTriangleMeshShape, friction: float
    ) -> None:
        self._new_meshes[name] = shape, bullet_shape, friction

    def remove_mesh(self, name: str) -> None:
        if self._new_meshes.pop(name, None) is None:
            self._world.remove(self._meshes.pop(name))

    def _attach_new_meshes(self) -> None:
        for name, (shape, bullet_shape, friction) in self._new_meshes.items():
            node = self._meshes[name] = BulletRigidBodyNode(name)
            finer = subdivided(shape, _LONGEST_EDGE)
            node.add_shape(bullet_shape if finer is shape else triangle_mesh(finer))
            node.friction, node.into_collide_mask = friction, _STATIC_MASK
            self._world.attach(node)
        self._new_meshes.clear()

    def set_body(self, row: int, shape: Shape, is_box: bool, friction: float) -> None:
        """Makes Bullet's body afresh from the row: after any change that a user made to it."""
        self.remove_body(row)
        body = self._tables.state.bodies[row]
        if body.kind == BodyKind.WHEELED:
            self._hull_sources[row] = shape, friction
            return
        node = self._nodes[row] = BulletRigidBodyNode(str(row))
        node.add_shape(body_shape(shape, body.box_half if is_box else None))
        node.friction = friction
        node.set_transform(transform_of(body.position, body.axes))
        if body.kind == BodyKind.DYNAMIC:
            node.mass, node.inertia = body.mass, LVector3f(*body.inertia)
            sleep_speed = _SLEEP_SPEED if self._tables.tick.may_sleep else 0.0
            node.linear_sleep_threshold = node.angular_sleep_threshold = sleep_speed
            body.velocity_changed = True
            self._loose[row], self._fine_ticks = node, _FINE_TICKS
        elif body.kind == BodyKind.KINEMATIC:
            node.kinematic, node.deactivation_enabled = True, False
            node.into_collide_mask, self._kinematic[row] = _KINEMATIC_MASK, node
            return
        else:
            node.into_collide_mask = _STATIC_MASK
        self._world.attach(node)

    def remove_body(self, row: int) -> None:
        self._take_out(row)
        node = self._nodes.pop(row, None)
        is_out = row in self._kinematic and row not in self._kinematic_in
        if node is not None and not is_out and row not in self._hull_sources:
            self._world.remove(node)
        for rows in (self._loose, self._kinematic, self._kinematic_in, self._hull_sources):
            rows.pop(row, None)

    def step(self) -> None:
        settings, bodies = self._tables.tick, self._tables.state.bodies
        steps, tick = int(settings.bullet_steps), float(settings.length)
        is_crash = steps > 1
        if self._fine_ticks:
            steps, self._fine_ticks = max(steps, _FINE_STEPS), self._fine_ticks - 1
        self._attach_new_meshes()
        self._choose_hulls()
        self._choose_kinematic()
        handed = dict(self._hulls_in)
        asleep = bodies["asleep"].tolist()
        for row, node in self._loose.items():
            if asleep[row] and not node.active:
                continue
            body = bodies[row]
            if body.island:
                handed[row] = node
            elif body.asleep:
                node.set_active(False, True)
            elif body.velocity_changed:
                body.velocity_changed = False
                _write(node, body.velocity, body.angular_velocity, settings.gravity)
        given = {row: _hand_over(node, bodies[row]) for row, node in handed.items()}

        moving = [(node, bodies[row]) for row, node in self._kinematic_in.items()]
        for node, body in moving:
            _teleport(node, body, -tick - tick / steps)
        for step in range(steps):
            for node, body in moving:  # Bullet works out their velocities from these poses
                if is_moving(body):
                    node.set_transform(transform_of(*pose_at(body, (step / steps - 1) * tick)))
            self._world.do_physics(tick / steps, 0)
            if is_crash:
                self._forget_impacts()

        for row, node in handed.items():
            _take_back(node, bodies[row], given[row])
        for row, node in self._loose.items():
            if row not in handed and (node.active or not asleep[row]):
                _read(node, bodies[row])
        state = self._tables.state
        for row in state.members[: lift_sunken(state)].tolist():
            self._loose[row].set_transform(transform_of(bodies[row].position, bodies[row].axes))
            bodies[row].velocity_changed = True

    def _forget_impacts(self) -> None:
        """Bullet starts each solve from the last one's impulses, which would repeat a crash's."""
        for manifold in self._world.manifolds:
            if manifold.get_num_manifold_points():
                impulse = sum(point.applied_impulse for point in manifold.manifold_points)
                nodes: Any = manifold.node0, manifold.node1
                if impulse * max(node.inv_mass for node in nodes) > _IMPACT_SPEED:
                    manifold.clear_manifold()

    def _choose_kinematic(self) -> None:
        bodies = self._tables.state.bodies
        is_near = bodies["hull_near"]
        for row, node in self._kinematic.items():
            if is_near[row] and row not in self._kinematic_in:
                _teleport(node, bodies[row], 0.0)
                self._world.attach(self._kinematic_in.setdefault(row, node))
            elif not is_near[row] and row in self._kinematic_in:
                self._world.remove(self._kinematic_in.pop(row))

    def _choose_hulls(self) -> None:
        state = self._tables.state
        is_near = state.bodies["hull_near"] & (state.bodies["kind"] == BodyKind.WHEELED)
        near = np.flatnonzero(is_near).tolist()
        for row in sorted(self._hulls_in.keys() - near):
            self._take_out(row)
        for row in near:
            if row not in self._hulls_in:
                self._put_in(row)

        # A joint with every axis free does nothing but keep its two bodies from colliding.
        tractors = state.groups["coupling"]["tractor"]
        pairs = [(row, int(tractors[row])) for row in near if tractors[row] in self._hulls_in]
        for pair in sorted(self._hitches.keys() - pairs):
            self._world.remove(self._hitches.pop(pair))
        for pair in pairs:
            if pair not in self._hitches:
                frame = TransformState.make_identity()
                trailer, tractor = self._nodes[pair[0]], self._nodes[pair[1]]
                joint = BulletGenericConstraint(trailer, tractor, frame, frame, True)
                joint.enabled = False
                self._world.attach_constraint(joint, True)
                self._hitches[pair] = joint

    def _put_in(self, row: int) -> None:
        body = self._tables.state.bodies[row]
        if row not in self._nodes:
            shape, friction = self._hull_sources[row]
            node = self._nodes[row] = BulletRigidBodyNode(str(row))
            add_vehicle_hull(node, shape, SKIN)
            node.friction, node.mass, node.deactivation_enabled = friction, body.mass, False
            node.contact_processing_threshold = 0.0
        self._nodes[row].set_transform(transform_of(body.start_position, body.start_axes))
        self._world.attach(self._nodes[row])
        self._hulls_in[row] = self._nodes[row]

    def _take_out(self, row: int) -> None:
        if row in self._hulls_in:
            for pair in [pair for pair in self._hitches if row in pair]:
                self._world.remove(self._hitches.pop(pair))
            self._world.remove(self._hulls_in.pop(row))


def _write(node: BulletRigidBodyNode, linear: Vec3, angular: Vec3, gravity: Vec3) -> None:
    node.linear_velocity, node.angular_velocity = LVector3f(*linear), LVector3f(*angular)
    node.gravity = LVector3f(*gravity)
    if not node.active:
        node.set_active(True, True)
        node.deactivation_time = 0.0


def _teleport(node: BulletRigidBodyNode, body: BodyState, time: float) -> None:
    """Moves a kinematic body without Bullet taking the move for a velocity."""
    node.kinematic = False
    node.set_transform(transform_of(*pose_at(body, time)))
    node.kinematic = True


def _hand_over(node: BulletRigidBodyNode, body: BodyState) -> LVector3f:
    node.set_transform(transform_of(body.start_position, body.start_axes))
    node.inertia = LVector3f(*body.inertia)
    _write(node, body.mean_velocity, body.mean_angular_velocity, ZERO)
    body.velocity_changed = True
    return node.linear_velocity


def _take_back(node: BulletRigidBodyNode, body: BodyState, given: LVector3f) -> None:
    """Only the linear velocity is compared: Bullet adds a gyroscopic term to the angular one."""
    if tuple(node.linear_velocity) != tuple(given):
        body.velocity += Vec3(*node.linear_velocity) - body.mean_velocity
        body.angular_velocity += Vec3(*node.angular_velocity) - body.mean_angular_velocity
        body.position, body.axes = pose_of(node.get_transform())
        body.asleep = False


def _read(node: BulletRigidBodyNode, body: BodyState) -> None:
    if node.active:
        body.position, body.axes = pose_of(node.get_transform())
        body.velocity = Vec3(*node.linear_velocity)
        body.angular_velocity = Vec3(*node.angular_velocity)
        body.asleep = False
    elif not body.asleep:
        body.velocity = body.angular_velocity = ZERO
        body.asleep = True
