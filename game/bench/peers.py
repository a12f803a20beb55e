"""Other engines' ray-cast cars in the benchmark's scene."""

import importlib
import importlib.util
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from panda3d.bullet import BulletBoxShape, BulletRigidBodyNode, BulletVehicle, BulletWorld, ZUp
from panda3d.core import LPoint3f, LVector3f, TransformState

from game.bench.scene import START_SPEED, TICK, Scene
from physics import Shape, triangle_mesh

_WHEELS = [(x, y) for x in (1.4, -1.35) for y in (0.78, -0.78)]
_MASS, _RADIUS = 1500.0, 0.33


class Peer(NamedTuple):
    tick: Callable[[], None]
    mean_speed: Callable[[], float]


def has_jolt() -> bool:
    return importlib.util.find_spec("culverin") is not None


def stock_bullet(scene: Scene, substeps: int) -> Peer:
    world = BulletWorld()
    world.set_gravity(LVector3f(0, 0, -9.81))
    ground = BulletRigidBodyNode("ground")
    ground.add_shape(triangle_mesh(Shape(scene.vertices, scene.triangles)))
    world.attach(ground)
    hull, bodies = BulletBoxShape(LVector3f(0.9, 2.3, 0.3)), []
    for x, y, z in scene.places.tolist():  # its cars face +Y, so each is turned to face +X
        body = BulletRigidBodyNode("car")
        body.add_shape(hull)
        body.mass, body.deactivation_enabled = _MASS, False
        body.set_transform(TransformState.make_pos_hpr((x, y, z + 0.8), (-90, 0, 0)))
        body.linear_velocity = LVector3f(START_SPEED, 0, 0)
        vehicle = BulletVehicle(world, body)
        vehicle.set_coordinate_system(ZUp)
        world.attach(body)
        world.attach(vehicle)
        for _ in _WHEELS:
            vehicle.create_wheel()
        for index, (ahead, left) in enumerate(_WHEELS):
            wheel = vehicle.get_wheel(index)  # what create_wheel returns moves in memory
            wheel.chassis_connection_point_cs = LPoint3f(-left, ahead, 0)
            wheel.wheel_direction_cs, wheel.wheel_axle_cs = LVector3f(0, 0, -1), LVector3f(1, 0, 0)
            wheel.wheel_radius, wheel.suspension_stiffness, wheel.friction_slip = _RADIUS, 25, 1.1
            wheel.wheels_damping_compression = wheel.wheels_damping_relaxation = 3
            vehicle.apply_engine_force(300, index)
            vehicle.set_steering_value(0.7 * (ahead > 0), index)
        bodies.append(body)

    def tick() -> None:
        world.do_physics(TICK * 1.0001, substeps, TICK / substeps)

    return Peer(tick, lambda: float(np.mean([body.linear_velocity.length() for body in bodies])))


def jolt(scene: Scene, substeps: int) -> Peer:
    culverin = importlib.import_module("culverin")
    world = culverin.PhysicsWorld(settings={"num_threads": 1})
    y_up = [1, 2, 0]  # its cars face +Z
    world.create_mesh_body(
        (0, 0, 0),
        (0, 0, 0, 1),
        np.ascontiguousarray(scene.vertices[:, y_up], np.float32),
        np.ascontiguousarray(scene.triangles, np.uint32),
    )
    wheels = [{"pos": (left, 0.0, ahead), "radius": _RADIUS} for ahead, left in _WHEELS]
    bodies = [
        world.create_body(
            pos=(x, y + 0.8, z), size=(0.9, 0.3, 2.3), shape=culverin.SHAPE_BOX, mass=_MASS
        )
        for x, y, z in scene.places[:, y_up].tolist()
    ]
    world.step(0)
    vehicles = [world.create_vehicle(body, wheels, "FWD") for body in bodies]
    for body, vehicle in zip(bodies, vehicles, strict=True):
        world.set_linear_velocity(body, 0, 0, START_SPEED)
        vehicle.set_input(forward=0.3, right=-0.02)

    def tick() -> None:
        for _ in range(substeps):
            world.step(TICK / substeps)

    return Peer(
        tick, lambda: float(np.mean([np.linalg.norm(world.get_velocity(body)) for body in bodies]))
    )
