"""Rotations as Gibbs vectors: the axis times the tangent of half the angle. They need no sines."""

from physics.numerics import Vec3, atan2, cross, dot, kernel


@kernel
def rotated(rotation: Vec3, vector: Vec3) -> Vec3:
    tangent = cross(rotation, vector)
    return vector + (tangent + cross(rotation, tangent)) * (2.0 / (1.0 + dot(rotation, rotation)))


@kernel
def turn_rate(rotation: Vec3, slope: Vec3) -> Vec3:
    """The angular velocity, in the fixed frame, at which the Gibbs vector changes by `slope`."""
    return (slope + cross(rotation, slope)) * (2.0 / (1.0 + dot(rotation, rotation)))


def composed(later: Vec3, earlier: Vec3) -> Vec3:
    return (later + earlier + cross(later, earlier)) * (1.0 / (1.0 - dot(later, earlier)))


def swing(start: Vec3, end: Vec3) -> Vec3:
    """The least rotation between two vectors of one length."""
    return cross(start, end) * (1.0 / dot(start, start + end))


def swing_about(axis: Vec3, start: Vec3, end: Vec3) -> Vec3:
    """The rotation about a unit axis that takes one vector to the other."""
    return swing(start - axis * dot(start, axis), end - axis * dot(end, axis))


def mirrored(vector: Vec3) -> Vec3:
    """From one side of the vehicle to the other."""
    return Vec3(vector.x, -vector.y, vector.z)


@kernel
def heading_of(axle: Vec3) -> float:
    """rad to the left, of a wheel on that axle."""
    return atan2(-axle.x, axle.y)
