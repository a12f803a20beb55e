"""Telemetry's body channels, from motion that a program has sampled itself, as with a `Fleet`."""

from typing import Any

import numpy as np

from physics.numerics import Floats
from physics.objects.body_channels import BODY, Series

MOTION_CHANNELS = tuple(each.name for each in BODY if each.name != "sleeping")


def motion_channels(
    times: Floats, position: Floats, rotation: Floats, velocity: Floats, angular_velocity: Floats
) -> dict[str, Floats]:
    """Each argument has a row for each time. The first row only serves to give accelerations."""
    body: Any = {
        "position": position,
        "axes": rotation.transpose(0, 2, 1),
        "velocity": velocity,
        "angular_velocity": angular_velocity,
    }
    samples = Series(times, body, np.zeros(0), np.zeros(len(times)))
    return {each.name: each.read(samples)[1:] for each in BODY if each.name in MOTION_CHANNELS}
