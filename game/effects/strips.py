"""Lays each wheel's strip of marks into a ring of segments, four vertices to a segment.

A strip's newest segment is stretched to the tyre in every tick until it is `min_distance` long.
Vertices are in the frame of the body that they lie on.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.effects.palette import MaterialEffects
from game.effects.roster import Member
from physics import BodyOutput, MarkMode, Marks, StaticProbe, Touch, surface_height
from physics.numerics import (
    Rows,
    Vec3,
    clamp,
    cross,
    dot,
    entry_kernel,
    kernel,
    length,
    lerp,
    new_rows,
    ramp,
    to_local,
    unit,
)

PAGE = 512  # segments that go to the GPU together
COLUMNS = 18  # position, normal, then the three attributes of shaders/mark.vert
CARRIER_COLUMN = 15

_LEAD_IN = 0.12  # m over which a strip fades in, about the half of the patch behind the contact
_FAINTEST = 0.01
_FULL_SLIP = 7.0  # m/s at which a skid is darkest
_REACH = 0.08  # m from a straight segment within which ground counts as the same surface
_MOST_SAG = 0.015  # m, of a segment too short to cut
_LEAST_ALIGNMENT = 0.85  # cosine between the normals at its ends; less is the edge of a kerb
_MOST_PIECES = 16


class Ring:
    settings: Marks
    first: int  # its first segment in the shared array; a multiple of PAGE
    count: int  # segments ever begun


class Edge:
    """A line across a strip."""

    centre: Vec3
    normal: Vec3
    across: Vec3  # unit
    along: float  # in lengths of the texture
    strength: float
    smear: float  # 0: a print of the tread; 1: streaks
    time: float  # s


class Strip:
    """A row for each wheel."""

    is_open: bool
    material: int
    ring: int
    ground: int
    serial: int  # of the segment being stretched; -1 if the next is not begun
    tail: Edge
    head: Edge
    middle: Edge  # scratch


class Store(NamedTuple):
    rings: Rows[Ring]
    vertices: NDArray[np.float32]  # (4 * segments, COLUMNS)
    changed: NDArray[np.bool_]  # for each page
    carriers: NDArray[np.bool_]  # for each body row: whether marks lie on it


def empty_store() -> Store:
    vertices = np.zeros((0, COLUMNS), np.float32)
    return Store(new_rows(Ring, 0), vertices, np.zeros(0, bool), np.zeros(1, bool))


@kernel
def darkness(touch: Touch, marks: Marks) -> float:
    by_load = max(1.0 + marks.pressure_boost * (touch.pressure - 1.0), 0.0)
    strength = marks.opacity * by_load * ramp(touch.pressure, 0.0, 0.1)
    if marks.mode == MarkMode.PRESSURE_AND_SKID:
        strength *= ramp(touch.saturation, 0.9, 1.3)
        strength *= math.sqrt(ramp(length(touch.slip), 0.5, _FULL_SLIP))
    return min(strength, 1.0)


@kernel
def write_segment(strip: Strip, end: Edge, width: float, store: Store) -> None:
    """From the tail to `end`, in the segment being stretched."""
    ring = store.rings[strip.ring]
    if strip.serial < 0:
        strip.serial = ring.count
        ring.count += 1
    slot = strip.serial % ring.settings.max_marks
    store.changed[(ring.first + slot) // PAGE] = store.carriers[strip.ground] = True
    for corner in range(4):
        edge, side = strip.tail if corner < 2 else end, corner % 2
        point = edge.centre + edge.across * ((side - 0.5) * width)
        point += edge.normal * ring.settings.ground_offset
        row = store.vertices[4 * (ring.first + slot) + corner]
        row[0], row[1], row[2] = point
        row[3], row[4], row[5] = edge.normal
        row[6], row[7], row[8] = edge.across
        row[9] = width
        row[10], row[11], row[12], row[13] = side, edge.along, edge.strength, edge.smear
        row[14], row[CARRIER_COLUMN], row[16], row[17] = slot, strip.ground, edge.time, corner // 2


@kernel
def finish_segment(strip: Strip, end: Edge, marks: Marks) -> None:
    strip.tail, strip.serial = end, -1
    repeat = 1.0 - marks.texture_offset_y
    if end.along > 1.0:  # whole repeats are dropped, or float32 would blur a long strip
        dropped = math.ceil((end.along - 1.0) / repeat) * repeat
        strip.tail.along -= dropped
        strip.head.along -= dropped


@kernel
def begin(strip: Strip, touch: Touch, ground: BodyOutput, time: float) -> None:
    """Puts the tail just behind the head."""
    way = touch.travel if length(touch.travel) > 0.3 else touch.forward
    way = to_local(ground.axes, unit(way))
    head = strip.head
    head.across = unit(cross(head.normal, way))
    strip.tail = head
    tail = strip.tail
    tail.centre = head.centre - way * _LEAD_IN
    tail.along, tail.strength, tail.time = 0.0, 0.0, time
    strip.is_open, strip.serial = True, -1


@kernel
def follow_ground(
    strip: Strip, marks: Marks, width: float, probe: StaticProbe, store: Store
) -> bool:
    """Cuts a long segment over a bump into pieces. False if no surface joins its ends."""
    tail, head, middle = strip.tail, strip.head, strip.middle
    sag = surface_height(probe, (tail.centre + head.centre) * 0.5, head.normal, _REACH)
    if abs(sag) < 0.002:
        return True
    pieces = min(int(length(head.centre - tail.centre) / marks.min_distance), _MOST_PIECES)
    if math.isnan(sag) or (pieces < 2 and abs(sag) > _MOST_SAG):
        return False
    for left in range(pieces, 1, -1):
        share = 1.0 / left
        centre = tail.centre + (head.centre - tail.centre) * share
        height = surface_height(probe, centre, head.normal, _REACH)
        if math.isnan(height):
            return False
        middle.centre, middle.across = centre + head.normal * height, head.across
        middle.normal = unit(tail.normal + (head.normal - tail.normal) * share)
        middle.along, middle.time = (
            lerp(tail.along, head.along, share),
            lerp(tail.time, head.time, share),
        )
        middle.strength, middle.smear = lerp(tail.strength, head.strength, share), head.smear
        write_segment(strip, middle, width, store)
        finish_segment(strip, middle, marks)
    return True


@kernel
def extend(strip: Strip, touch: Touch, probe: StaticProbe, store: Store) -> None:
    marks, tail, head = store.rings[strip.ring].settings, strip.tail, strip.head
    span = head.centre - tail.centre
    distance = length(span)
    if distance > 0.02:
        across = unit(cross(head.normal, span))
        head.across = across * math.copysign(1.0, dot(across, tail.across))  # no twist on reversing
    head.along = tail.along + distance / marks.texture_length
    is_joined = dot(tail.normal, head.normal) > _LEAST_ALIGNMENT
    is_joined &= abs(dot(span, head.normal)) < 0.3 * distance + 0.02
    if not is_joined or not (
        strip.ground or follow_ground(strip, marks, touch.width, probe, store)
    ):
        strip.is_open = False
        return
    write_segment(strip, head, touch.width, store)
    if distance >= marks.min_distance:
        finish_segment(strip, head, marks)


@entry_kernel
def lay_marks(
    strips: Rows[Strip],
    touches: Rows[Touch],
    materials: Rows[MaterialEffects],
    members: Rows[Member],
    bodies: Rows[BodyOutput],
    probe: StaticProbe,
    store: Store,
    time: float,
    tick: float,
) -> None:
    for index in range(len(strips)):
        strip, touch = strips[index], touches[index]
        number, ground = materials[touch.material].marks, bodies[touch.ground]
        if touch.pressure <= 0.0 or number < 0 or not members[touch.body].marks:
            strip.is_open = False
            continue
        ring, head = store.rings[number], strip.head
        is_lapped = strip.serial >= 0 and ring.count - strip.serial > ring.settings.max_marks
        has_jumped = members[touch.body].jumped or members[touch.ground].jumped
        is_same = strip.material == touch.material and strip.ground == touch.ground
        if is_lapped or has_jumped or not is_same or strip.ring != number:
            strip.is_open = False
        strength = darkness(touch, ring.settings)
        if not strip.is_open and strength < _FAINTEST:
            continue
        if strip.is_open and bodies[touch.body].asleep:
            continue

        centre = to_local(ground.axes, touch.point - ground.position)
        if not touch.ground:  # the contact is a substep old, and so a little off the surface
            height = surface_height(probe, centre, touch.normal, _REACH)
            centre += touch.normal * (0.0 if math.isnan(height) else height)
        is_still = strip.is_open and length(centre - head.centre) < 0.2 * tick
        head.strength = max(strength, head.strength) if is_still else strength
        head.centre, head.normal, head.time = centre, to_local(ground.axes, touch.normal), time
        head.smear = clamp(length(touch.slip) / (length(touch.travel) + 1.0) * 2.5 - 0.3, 0.0, 1.0)
        if not strip.is_open:
            strip.material, strip.ring, strip.ground = touch.material, number, touch.ground
            begin(strip, touch, ground, time - tick)
        extend(strip, touch, probe, store)
        if strength < _FAINTEST:
            strip.is_open = False
