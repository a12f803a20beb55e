"""Turns a key or a stick into a road-wheel angle that the tyres can use.

A key is all or nothing, and full lock at speed only scrubs the front tyres. So full demand asks
for the angle of the tightest turn that grip allows, plus the slip at which a tyre grips best. That
range is centred on the direction in which the rear axle travels: in a slide the wheels point where
the car is going, and the keys steer from there.
"""

import math
from dataclasses import dataclass

import physics
from physics.numerics import clamp, ramp
from physics.settings import setting

_SLIDE_SPEEDS = (2.0, 6.0)  # m/s; at a crawl the direction of travel is mostly noise
_FAST = 30.0  # m/s


@dataclass(frozen=True)
class SteeringSettings:
    press_time: float = setting(
        0.3, "Time for a key to reach full steer; twice this at speed", "s", 0.01, 3
    )
    release_time: float = setting(0.15, "Time to return to centre", "s", 0.01, 3)
    narrowing: bool = setting(True, "Narrow the steering of keys and sticks with speed")
    grip: float = setting(9.0, "Cornering that full steer aims for", "m/s²", 1, 40)
    slip: float = setting(5.0, "Front slip angle that full steer adds to that", "deg", 0, 45)
    countersteer: float = setting(
        0.9, "How far the wheels follow the direction of a slide", "", 0, 1
    )


def smooth(now: float, wanted: float, speed: float, dt: float, settings: SteeringSettings) -> float:
    """The keys' demand, one tick on."""
    if now * (wanted - now) < 0:
        step = dt / settings.release_time
        return math.copysign(max(abs(now) - step, 0.0), now)
    step = dt / (settings.press_time * (1 + min(abs(speed) / _FAST, 1.0)))
    return now + clamp(wanted - now, -step, step)


def assisted(demand: float, car: physics.Vehicle, settings: SteeringSettings) -> float:
    """The `steer` control for a demand of -1 to 1."""
    lock = car.steer_lock
    if lock <= 0:
        return demand
    to_body = car.rotation.T
    forward, sideways, _ = (to_body @ car.velocity).tolist()
    yaw_rate = float((to_body @ car.angular_velocity)[2])

    reach = lock
    if settings.narrowing:
        reach = min(math.atan2(car.wheelbase * settings.grip, forward**2) + settings.slip, lock)
    rear_travel = math.atan2(sideways - yaw_rate * car.wheelbase / 2, forward)
    slow, fast = _SLIDE_SPEEDS
    centre = rear_travel * settings.countersteer * ramp(forward, slow, fast)
    return clamp((centre + demand * reach) / lock, -1.0, 1.0)
