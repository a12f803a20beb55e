"""Puts a group on the ground, already in balance, so that it neither drops nor lurches."""

import math

import numpy as np

from physics.group import WheelGroup
from physics.records import Floats
from physics.wheel_state import STANDARD_GRAVITY

_SEARCH_DEPTH = 10_000.0  # m
_UP = np.array([0.0, 0.0, 1.0])


def place(group: WheelGroup, position: Floats, heading: float, speed: float) -> None:
    body, world = group.body, group.body.world
    rig = [each.body for each in world._rigs.rig_of(group)]
    group.reset()
    rows = group._wheel_rows()
    feet = rows["fit"]["mount"] - np.outer([wheel.radius for wheel in group.wheels], _UP)
    give = _spring_give(group)
    rates = np.linalg.inv(give + np.diag(1 / rows["fit"]["tyre_rate"]))
    feet[:, 2] += rows["fit"]["static_load"] / rows["fit"]["tyre_rate"]
    height = -float(feet[:, 2].mean())  # of the centre of mass, at ride height

    below = world.cast_rays([position + 0.05 * _UP], [position - _SEARCH_DEPTH * _UP], rig)
    is_over_ground = bool(below.hit[0])
    point = below.point[0] if is_over_ground else position
    normal = below.normal[0] if is_over_ground and below.normal[0, 2] > 0.1 else _UP
    rotation = _facing(heading, normal)
    centre = point + _UP * height / normal[2]
    loads = rows["fit"]["static_load"].copy()

    for _ in range(3 if is_over_ground else 0):
        up, reach = rotation[:, 2], 2.0 * max(wheel.radius for wheel in group.wheels)
        soles = centre + feet @ rotation.T
        hits = world.cast_rays(soles + up * reach, soles - up * reach, rig)
        is_ground = hits.hit & ~hits.is_back
        rises = np.where(is_ground, (hits.point - soles) @ up, 0.0)
        (lift, roll, pitch), loads = _balance(group, feet, rates, rises, rotation, height)
        tilted = up - rotation[:, 1] * roll + rotation[:, 0] * pitch
        rotation = _facing(heading, tilted / np.linalg.norm(tilted))
        centre = centre + _UP * lift / up[2]

    body._move(centre, rotation)
    under = world.body_at(int(below.body_row[0]))
    velocity, turn = rotation[:, 0] * speed, np.zeros(3)
    if under is not None:
        turn = under.angular_velocity
        velocity += under.velocity + np.cross(turn, centre - under.position)
    body._set_motion(velocity, turn)

    now = rows["now"]
    now["spin"] = [speed / wheel.radius for wheel in group.wheels]
    if is_over_ground:
        _load_corners(group, give, loads, soles + np.outer(rises, up), rotation[:, 2])
        now["tag"], now["ground"] = hits.tag, hits.body_row
        now["material"] = world._tables.state.tag_materials[hits.tag]
        now["friction"] = rows["own_friction"]
    group._match_powertrain()


def _facing(heading: float, up: Floats) -> Floats:
    """The frame with that `up` whose forward axis has that heading on the map."""
    forward = np.cross((-math.sin(heading), math.cos(heading), 0.0), up)
    forward /= np.linalg.norm(forward)
    return np.column_stack([forward, np.cross(up, forward), up])


def _spring_give(group: WheelGroup) -> Floats:
    """Travel of each wheel per newton on each: the springs, joined by the anti-roll bars."""
    rows = group._wheel_rows()
    bars = np.diag(rows["settings"]["suspension"]["anti_roll"])
    twist = np.eye(len(rows)) - np.eye(len(rows))[rows["fit"]["partner"]]
    return np.linalg.inv(np.diag(rows["fit"]["spring_rate"]) + bars @ twist).astype(np.float64)


def _balance(
    group: WheelGroup, feet: Floats, rates: Floats, rises: Floats, rotation: Floats, height: float
) -> tuple[Floats, Floats]:
    """The lift, roll and pitch at which the springs carry the weight, and the loads then."""
    static = group._wheel_rows()["fit"]["static_load"]
    arms = feet[:, :2]
    stand = group._stand()
    if stand is not None:
        arms = np.vstack([arms, stand[:2]])
        stand_load = max(group.body.mass * STANDARD_GRAVITY - static.sum(), 0.0)
        static, rises = np.append(static, stand_load), np.append(rises, 0.0)
        rates = np.pad(rates, (0, 1))
        rates[-1, -1] = 1e3 * rates.max()
    levers = np.column_stack([np.ones(len(arms)), arms[:, 1], -arms[:, 0]])
    weight = group.body.mass * (group.body.world.gravity @ rotation)
    needed = np.array([-weight[2], height * weight[1], -height * weight[0]])
    pressed = static + rates @ rises
    move = np.linalg.lstsq(levers.T @ rates @ levers, levers.T @ pressed - needed, rcond=1e-9)[0]

    # The springs are linear only within their travel.
    settings = [wheel.settings.suspension for wheel in group.wheels]
    room = np.array([min(each.bump_travel, each.droop_travel) for each in settings])
    flat = np.linalg.lstsq(levers, rises, rcond=1e-9)[0]
    sag = np.abs(levers @ (move - flat))[: len(room)]
    move = flat + (move - flat) * min(1.0, float((room / np.maximum(sag, 1e-12)).min()))
    return move, np.maximum(pressed - rates @ levers @ move, 0.0)[: len(room)]


def _load_corners(
    group: WheelGroup, give: Floats, loads: Floats, soles: Floats, up: Floats
) -> None:
    rows, body = group._wheel_rows(), group.body
    fit, now, suspension = rows["fit"], rows["now"], rows["settings"]["suspension"]
    travel = give @ (loads - fit["static_load"])
    now["travel"] = np.clip(travel, -suspension["droop_travel"], suspension["bump_travel"])
    now["deflection"] = loads / fit["tyre_rate"]
    now["local_point"] = (soles - body.position) @ body.rotation
    now["normal"]["direction"] = up
    now["normal"]["force"] = loads
    now["spring"]["force"] = loads - fit["static_load"] + fit["preload"]
