"""What real family sedans do."""

import functools

from game.lab.runner import Setup, measure

RANGES = {
    ("acceleration", "time_to_100_kmh"): (7, 10),
    ("braking", "distance"): (34, 42),
    ("skidpad", "limit"): (0.83, 0.92),
    ("skidpad", "understeer_gradient"): (1, 4),
    ("skidpad", "roll_gradient"): (3, 7),
    ("step-steer", "response_time"): (0.12, 0.3),
}


@functools.cache
def sedan_result(manoeuvre):
    return measure(manoeuvre)


@functools.cache
def sine_dwell(vehicle, esc):
    return measure("sine-dwell", Setup(vehicle, changes={"assists.esc": esc}))
