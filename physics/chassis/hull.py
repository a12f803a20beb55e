"""The shape with which a vehicle's body collides."""

import functools

import numpy as np

from physics.chassis.settings import BodySettings
from physics.collision.shapes import Shape, checked_shape


@functools.lru_cache(maxsize=64)
def vehicle_shape(
    body: BodySettings, axles: tuple[float, float], centre: tuple[float, float, float]
) -> Shape:
    """A side profile given width, about `centre`. `axles` are the rearmost and the foremost."""
    length, width, height = body.size
    nose, floor = length / 2, body.clearance
    waist = max(body.waist * height, floor + 0.5 * (height - floor) * body.waist)
    bumper = min(floor + body.end_clearance, (floor + waist) / 2)
    rear, front = np.clip(axles, -0.95 * nose, 0.95 * nose) + np.array([-0.01, 0.01]) * nose
    roof_front, roof_rear = nose - length * np.sort(body.roof)
    roof_width = width * (0.75 + 0.25 * body.waist**2)
    profile = [  # x, z and width, anticlockwise as seen from the right
        (rear, floor, width),
        ((rear + front) / 2, floor, width),
        (front, floor, width),
        (nose, bumper, width),
        (nose, waist, width),
        (roof_front, height, roof_width),
        (roof_rear, height, roof_width),
    ]
    if body.deck:
        deck = float(np.clip(body.deck, bumper + 0.02, height - 0.02))
        step = (max(roof_rear, -0.98 * nose), deck, width)  # last: the sides are fans from there
        profile = [(-nose, deck, width), (-nose, bumper, width), *profile, step]
    else:
        profile += [(-nose, waist, width), (-nose, bumper, width)]
    vertices = [(x, side * across / 2, z) for side in (-1, 1) for x, z, across in profile]
    count = len(profile)
    triangles = []
    for this in range(count):
        ahead = (this + 1) % count
        triangles += [(this, this + count, ahead), (ahead, this + count, ahead + count)]
    for this in range(count - 2):
        triangles += [(count - 1, this, this + 1), (2 * count - 1, this + 1 + count, this + count)]
    shape = checked_shape(np.array(vertices) - centre, triangles)[0]
    if not body.deck:
        return shape
    first_of_cab = 4 if front >= step[0] else 5  # the front axle, unless that is under the deck
    chassis, cab = np.r_[:6, count - 1], np.r_[first_of_cab:count]
    return Shape(
        shape.vertices, shape.triangles, tuple(np.r_[p, p + count] for p in (chassis, cab))
    )
