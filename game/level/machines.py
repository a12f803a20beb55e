"""Puts props into a world, and moves those that are machines.

A machine keeps nothing but what its body and the world's clock hold, so a rewind takes it along.
"""

import math
import weakref
from collections.abc import Callable
from functools import partial

import numpy as np

import physics
from game.formats.mesh import about_y, about_z, merged
from game.level.parts import Prop, Rock, Shuttle, Spin

_PIVOT_DAMPING = 1.5  # 1/s

_props: weakref.WeakKeyDictionary[physics.Body, Prop] = weakref.WeakKeyDictionary()


def prop_of(body: physics.Body) -> Prop | None:
    """What a level made this body from."""
    return _props.get(body)


def add_prop(world: physics.World, prop: Prop) -> physics.Body:
    solid = [surface for surface in prop.surfaces if surface.solid]
    hull, rotation = merged(surface.mesh for surface in solid), about_z(prop.heading)
    if isinstance(prop.motion, Rock):
        rotation = rotation @ about_y(-prop.motion.limit)
    # The work of a collision grows with the number of corners, so each is given once.
    corners, index = np.unique(hull.vertices.round(9), axis=0, return_inverse=True)
    body = world.add_hull(
        corners,
        index.ravel()[hull.triangles],
        prop.position,
        prop.mass,
        kinematic=prop.motion is not None,
        material=solid[0].material,
        rotation=rotation,
    )
    _props[body] = prop
    if isinstance(prop.motion, Spin):
        body.angular_velocity = np.array([0, 0, prop.motion.rate])
    return body


def mover_of(body: physics.Body) -> Callable[[], None] | None:
    """What sets this body's velocity for the next tick, if it is a machine that needs that."""
    prop = prop_of(body)
    if prop and isinstance(prop.motion, Shuttle):
        return partial(_shuttle, body, prop, prop.motion)
    if prop and isinstance(prop.motion, Rock):
        return partial(_rock, body, prop, prop.motion)
    return None


def _share_of_travel(motion: Shuttle, time: float) -> float:
    half = motion.pause + motion.seconds
    is_returning, phase = divmod(time % (2 * half), half)
    share = math.sin(math.pi / 2 * max(phase - motion.pause, 0) / motion.seconds) ** 2
    return 1 - share if is_returning else share


def _shuttle(body: physics.Body, prop: Prop, motion: Shuttle) -> None:
    world = body.world
    share = _share_of_travel(motion, world.time + world.tick_length)
    (ahead, left, up), (x, y, z) = motion.travel, body.position.tolist()
    cos, sin = math.cos(prop.heading), math.sin(prop.heading)
    gap = (
        prop.position[0] + share * (ahead * cos - left * sin) - x,
        prop.position[1] + share * (ahead * sin + left * cos) - y,
        prop.position[2] + share * up - z,
    )
    if math.hypot(*gap) > 1e-9:
        body.velocity = np.array(gap) / world.tick_length
    elif body.velocity.any():  # only once: a deck that is given a velocity wakes what is on it
        body.velocity = np.zeros(3)


def _rock(body: physics.Body, prop: Prop, motion: Rock) -> None:
    """I dw/dt = the wheels' moment - the bias, between two stops. Positive is front down."""
    world, pivot, rotation = body.world, body.position, body.rotation
    axis, tick = rotation[:, 1], world.tick_length
    angle, rate = -math.asin(rotation[2, 0]), float(body.angular_velocity @ axis)
    moment = -motion.bias
    for vehicle in world.vehicles:
        if math.dist(vehicle.position.tolist(), prop.position) < motion.reach + vehicle.wheelbase:
            for wheel in vehicle.wheels:
                if wheel.grounded and wheel.ground_body is body:
                    moment -= float(np.cross(wheel.contact_point - pivot, wheel.force) @ axis)
    wanted = (rate + tick * moment / motion.inertia) / (1 + tick * _PIVOT_DAMPING)
    wanted = min(max(wanted, (-motion.limit - angle) / tick), (motion.limit - angle) / tick)
    wanted = wanted if abs(wanted) > 1e-7 else 0.0
    if wanted != rate:
        body.angular_velocity = axis * wanted
