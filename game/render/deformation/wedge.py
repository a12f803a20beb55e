"""The geometry of a contact. `overlap` is the twin of `tyre_overlap` in the shader."""

import math

from game.render.deformation.state import Contact, Tyre
from physics.numerics import Vec3, clamp, cross, dot, kernel

TREAD_SHARE = 0.85  # of the width, between the shoulders
MOST_WRAP = math.radians(52.0)  # the belt bridges, and never folds further round an obstacle


@kernel
def across(vector: Vec3, axis: Vec3) -> Vec3:
    return vector - axis * dot(vector, axis)


@kernel
def towards(contact: Contact) -> Vec3:
    """From the hub to the nose."""
    level = math.cos(contact.tilt)
    sine, cosine = math.sin(contact.angle), math.cos(contact.angle)
    return Vec3(sine * level, math.sin(contact.tilt), -cosine * level)


@kernel
def rolling_direction(angle: float) -> Vec3:
    return Vec3(math.cos(angle), 0.0, math.sin(angle))


@kernel
def sideways(contact: Contact) -> Vec3:
    """From the nose across a flank."""
    ahead = rolling_direction(contact.angle)
    return ahead * math.cos(contact.skew) + cross(ahead, towards(contact)) * math.sin(contact.skew)


@kernel
def nose_distance(contact: Contact, tyre: Tyre) -> float:
    return tyre.radius * math.cos(contact.tilt) - contact.depth


@kernel
def overlap(contact: Contact, tyre: Tyre, point: Vec3) -> float:
    """How far a point lies inside the wedge, measured towards the hub."""
    aside = abs(dot(point, sideways(contact)))
    on_nose = min(aside, contact.radius * math.sin(contact.wrap))
    fall = contact.radius - math.sqrt(max(contact.radius**2 - on_nose**2, 0.0))
    fall += (aside - on_nose) * math.tan(contact.wrap)
    return dot(point, towards(contact)) - nose_distance(contact, tyre) - fall


@kernel
def edge_gain(contact: Contact, tyre: Tyre) -> float:
    """By how much the deepest dent across the tread exceeds `depth`."""
    shoulder = math.copysign(TREAD_SHARE * tyre.half_width, contact.tilt)
    return math.sin(contact.tilt) * clamp(shoulder, contact.right, contact.left)


@kernel
def aim(contact: Contact, tyre: Tyre, nose: Vec3, axis: Vec3) -> None:
    """Sets the direction and depth from the nearest point, and the skew from the length's axis."""
    level = math.sqrt(nose.x * nose.x + nose.z * nose.z)
    contact.angle = math.atan2(nose.x, -nose.z)
    contact.tilt = math.atan2(nose.y, level)
    contact.depth = tyre.radius * math.cos(contact.tilt) - math.sqrt(dot(nose, nose))
    contact.skew = -math.asin(clamp(dot(axis, rolling_direction(contact.angle)), -1.0, 1.0))
    contact.right, contact.left = -2.0 * tyre.half_width, 2.0 * tyre.half_width
