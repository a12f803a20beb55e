"""The linear single-track model and the quarter car, each beside the simulation."""

import functools
import math

import numpy as np

from game.lab.manoeuvres.step_steer import StepSteer
from game.lab.results import G
from game.lab.runner import Setup, measure
from game.lab.signals import modes, step_response
from physics.recording.telemetry import Telemetry
from tests.support import add_car, flat_world, spec

# The sedan, less what the single-track model leaves out.
SINGLE_TRACK = {
    "tyre.lateral_relaxation": 0.005,
    "tyre.camber_thrust": 0,
    "tyre.rolling_resistance": 0,
    "aero.drag_area": 0,
    "suspension.toe_deg": 0,
    "suspension.roll_steer_deg": 0,
    "suspension.compliance_steer_deg": 0,
}
SPEEDS = (40, 80, 120, 160)  # km/h
LOW_ACCELERATION = 0.5  # m/s2

# The sedan with four equal corners, so that it heaves as one quarter car.
_UNSPRUNG, _FREQUENCY, _DAMPING, _NOMINAL, _SQUASH = 40.0, 1.4, 0.2, 3700.0, 0.05
QUARTER_CAR = {
    "body.mass": 1500,
    "body.centre_of_mass": [0, 0, 0.54],
    "axle.front.position": 1.4,
    "axle.rear.position": -1.4,
    "wheel.mass": _UNSPRUNG,
    "suspension.frequency": _FREQUENCY,
    "suspension.bump_damping": _DAMPING,
    "suspension.rebound_damping": _DAMPING,
    "tyre.nominal_load": _NOMINAL,
    "tyre.resting_deflection": _SQUASH,
    "tyre.radial_damping": 0,
}


def single_track_step(kmh):
    """The time and the yaw rate per radian of steer, for the lab's ramped step."""
    car, speed, ramp = spec().changed(SINGLE_TRACK), kmh / 3.6, StepSteer().ramp
    mass, inertia, centre = car.body.mass, car.body.inertia[2], car.body.centre_of_mass[0]
    a, b = car.wheels[0].x - centre, centre - car.wheels[-1].x

    def cornering_stiffness(wheel, share):
        tyre, curve = wheel.settings.tyre, wheel.friction.lateral
        nominal = tyre.nominal_load or mass * G / 4
        at_load, at_nominal = (
            math.sin(2 * math.atan(each / tyre.stiffest_load))
            for each in (share * mass * G / 2 / nominal, 1)
        )
        load = nominal * at_load / at_nominal
        return 2 * curve.b * curve.c * curve.d * tyre.lateral_grip * tyre.lateral_stiffness * load

    front = cornering_stiffness(car.wheels[0], b / (a + b))
    rear = cornering_stiffness(car.wheels[-1], a / (a + b))
    trail = car.get("tyre.pneumatic_trail") * car.get("tyre.radius")
    a, b = a - trail, b + trail  # to where the forces act
    coupling = (b * rear - a * front) / speed
    system = np.array(  # of the lateral speed and the yaw rate
        [
            [-(front + rear) / (mass * speed), coupling / mass - speed],
            [coupling / inertia, -(a * a * front + b * b * rear) / (inertia * speed)],
        ]
    )
    poles, shapes = np.linalg.eig(system)
    weights = shapes[1] * np.linalg.solve(shapes, [front / mass, a * front / inertia])

    def ramp_response(time):
        elapsed = np.maximum(time, 0)[:, None] * poles
        return ((np.exp(elapsed) - 1 - elapsed) / poles**2 @ weights).real

    time = np.arange(0, 6, 0.002)
    return time - ramp / 2, (ramp_response(time) - ramp_response(time - ramp)) / ramp


def single_track_figures(kmh):
    response = step_response(*single_track_step(kmh))
    return {"yaw_rate_gain": response.steady, "response_time": response.response_time}


@functools.cache
def gentle_step(kmh):
    test = {"test.speed_kmh": kmh, "test.lateral_acceleration": LOW_ACCELERATION}
    return measure("step-steer", Setup(changes=SINGLE_TRACK | test))


def quarter_car_modes():
    """(Hz, damping ratio) of the body and of the wheel."""
    sprung, rate = QUARTER_CAR["body.mass"] / 4 - _UNSPRUNG, 2 * math.pi * _FREQUENCY
    spring, damper = sprung * rate**2, 2 * _DAMPING * sprung * rate
    tyre = _NOMINAL / (_SQUASH * spec().get("tyre.radius"))
    of_body, of_wheel = [sprung, damper, spring], [_UNSPRUNG, damper, spring + tyre]
    between = np.polymul([damper, spring], [damper, spring])
    poles = np.roots(np.polysub(np.polymul(of_body, of_wheel), between))
    return sorted((abs(p) / (2 * math.pi), -p.real / abs(p)) for p in poles if p.imag > 0)


def measured_modes(**rates):
    """The same, from a tyre's load after a downward knock on the car."""
    world = flat_world(**rates)
    car = add_car(world, QUARTER_CAR)
    car.controls.selector = "N"
    car.apply_impulse((0, 0, -0.05 * car.mass))
    with Telemetry(car, ["wheel.front.left.load"], substeps=True) as log:
        while world.time < 1.0:
            world.step()
            log.sample()
    every = max(round(1 / (240 * car.group.step_length)), 1)
    found = modes(log["wheel.front.left.load"][every::every], every * car.group.step_length, 5)
    return sorted(mode[:2] for mode in found[:2])
