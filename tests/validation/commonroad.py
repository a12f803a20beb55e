"""CommonRoad's multi-body model of a BMW 320i, and the vehicle file that follows from it.

The model and its parameters are from `commonroad-vehicle-models` (BSD-3-Clause), by Matthias
Althoff and Gerald Würsching, Technical University of Munich.
"""

import functools
import math
from pathlib import Path

import numpy as np
from vehiclemodels.init_mb import init_mb
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb

from game.lab.manoeuvres.step_steer import HOLD, StepSteer
from game.lab.results import DEG, G
from game.lab.runner import Setup, measure
from game.lab.signals import final_mean, step_response

BMW = str(Path(__file__).with_name("bmw_320i.toml"))
LIMITS = {"yaw_rate_gain": 0.05, "response_time": 0.20, "roll_gradient": 0.15}

_CAMBER_TERMS = ("p_dx3", "p_dy3", "p_hy1", "p_hy3", "p_vy1", "p_vy3", "r_vy3")
_STEP = 0.004  # s; its fastest mode, wheel spin, is about 200/s
_SETTLING = 2.0  # s
_SPEED_GAIN = 5.0  # 1/s
_SPEED, _YAW_RATE, _ROLL = 3, 5, 6  # in its state


@functools.cache
def parameters():
    """Without the camber terms, with which its tyre's force jumps as camber changes sign."""
    p = parameters_vehicle2()
    for name in _CAMBER_TERMS:
        setattr(p.tire, name, 0.0)
    return p


def derived_settings():
    """Our settings from its parameters. Nothing here depends on a result of either model."""
    p, tyre = parameters(), parameters().tire
    wheelbase, nominal_load = p.a + p.b, p.m * G / 4
    squash = nominal_load / p.K_zt  # its heights are of the car on undeflected tyres
    masses = np.array([p.m_s, p.m_uf, p.m_ur])
    x = np.array([wheelbase / 2 - p.a, wheelbase / 2, -wheelbase / 2])
    z = np.array([p.h_s, p.R_w, p.R_w]) - squash
    centre_x, centre_z = masses @ x / p.m, masses @ z / p.m
    along, above = masses @ (x - centre_x) ** 2, masses @ (z - centre_z) ** 2

    def curve(stiffness, shape, peak, curvature):
        return [abs(stiffness) / (shape * peak), shape, peak, curvature]

    settings = {
        "body.mass": p.m,
        "body.centre_of_mass": [centre_x, 0.0, centre_z],
        "body.inertia": [p.I_Phi_s + p.I_uf + p.I_ur + above, p.I_y_s + along + above, p.I_z],
        "wheel.inertia": p.I_y_w,
        "tyre.radius": p.R_w,
        "tyre.nominal_load": nominal_load,
        "tyre.resting_deflection": squash / p.R_w,
        "tyre.longitudinal_curve": curve(tyre.p_kx1, tyre.p_cx1, tyre.p_dx1, tyre.p_ex1),
        "tyre.lateral_curve": curve(tyre.p_ky1, tyre.p_cy1, tyre.p_dy1, tyre.p_ey1),
    }
    for name, place, lever, track, unsprung, spring, damper, torsion, roll_centre in (
        ("front", x[1], p.b, p.T_f, p.m_uf, p.K_sf, p.K_sdf, p.K_tsf, p.h_raf),
        ("rear", x[2], p.a, p.T_r, p.m_ur, p.K_sr, p.K_sdr, p.K_tsr, p.h_rar),
    ):
        sprung = p.m_s * lever / wheelbase / 2
        damping = damper / (2 * math.sqrt(spring * sprung))
        axle = {
            "position": place,
            "track": track,
            "wheel.mass": unsprung / 2,
            "suspension.frequency": math.sqrt(spring / sprung) / (2 * math.pi),
            "suspension.bump_damping": damping,
            "suspension.rebound_damping": damping,
            "suspension.anti_roll": -torsion / track**2,  # its sign is that of a restoring moment
            "suspension.roll_centre_height": roll_centre,
        }
        settings |= {f"axle.{name}.{key}": value for key, value in axle.items()}
    return settings


@functools.cache
def their_step(degrees):
    """The figures of our step-steer for its model, and its time, yaw rate and roll."""
    p, test, angle = parameters(), StepSteer(), math.radians(degrees)
    state = np.array(init_mb([0, 0, 0, test.speed, 0, 0, 0], p))
    times, states = np.arange(-_SETTLING, HOLD, _STEP), []
    for time in times:  # fourth-order Runge-Kutta
        states.append(state)
        steer_rate = angle / test.ramp * (0 < time + _STEP / 2 < test.ramp)
        inputs = steer_rate, _SPEED_GAIN * (test.speed - state[_SPEED])
        rates = [np.zeros_like(state)]
        for share in (0, 0.5, 0.5, 1):
            trial = (state + share * _STEP * rates[-1]).tolist()
            rates.append(np.array(vehicle_dynamics_mb(trial, inputs, p)))
        state = state + _STEP / 6 * np.dot([0, 1, 2, 2, 1], rates)

    time, states = times[times >= 0] - test.ramp / 2, np.array(states)[times >= 0]
    yaw_rate, roll = states[:, _YAW_RATE], np.abs(states[:, _ROLL])
    yaw, lateral = step_response(time, yaw_rate), final_mean(time, yaw_rate * states[:, _SPEED]) / G
    figures = {
        "yaw_rate_gain": yaw.steady / angle,
        "response_time": yaw.response_time,
        "roll_gradient": final_mean(time, roll) * DEG / lateral,
        "lateral_acceleration": lateral,
    }
    return figures, time, yaw_rate, roll


@functools.cache
def our_step(degrees):
    return measure("step-steer", Setup(BMW, changes={"test.steer_deg": degrees}))
