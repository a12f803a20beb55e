"""A power slide."""

import math
from dataclasses import dataclass

import numpy as np

from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, KMH, Curve, Figure, G, Plot, Result, judged, plot_of
from game.lab.signals import crossing
from game.lab.trial import Ticks, Trial, UnsuitedError
from physics import Vehicle
from physics.numerics import clamp
from physics.settings import setting

_ENTRY = 8.0  # s to start the slide and let it settle
_RECOVERY = 6.0  # s on the other side
_TOLERANCE = math.radians(5.0)
_SWING_RATE = 1.1  # rad/s at most, in changing the angle

_ANGLE_GAIN = 2.8  # rad/s of yaw rate per rad of error
_YAW_GAIN = 0.25  # rad of front slip per rad/s
_SLIP_TRIM_RATE = 0.15
_MOST_FRONT_SLIP = 0.17  # rad
_STEER_RATE = 3.0  # rad/s
_SPIN_PER_ERROR = 0.5  # share of the tread speed per rad/s that the yaw rate is short
_RADIUS_RATE = 0.08  # 1/s
_THROTTLE_GAIN, _THROTTLE_TRIM_RATE = 0.5, 2.0  # per m/s, and per m


class Drifter:
    """Holds the angle by the front tyres' slip, and the radius by the rear tyres' speed."""

    def __init__(self, car: Vehicle, radius: float, tread_speed: float, grip: float) -> None:
        self._pace = math.sqrt(grip)  # everything happens more slowly on slippery ground
        self._car, self._radius, self._tread_speed = car, radius, tread_speed
        self._driven = [wheel for wheel in car.wheels if wheel.powered]
        self._front = car.spec.fit.corners[0].mount.x
        self._course = car.heading
        self._slip_trim = self._throttle_trim = 0.0

    def update(self, angle: float) -> None:
        """`angle` is that of the nose to the left of the path."""
        car, tick = self._car, self._car.world.tick_length
        (forward, left, _), (east, north, _) = car.velocity @ car.rotation, car.velocity
        speed, yaw_rate = math.hypot(east, north), car.angular_velocity[2]
        turning = math.remainder(math.atan2(north, east) - self._course, math.tau) / tick
        self._course += turning * tick
        error, side = angle + math.atan2(left, forward), math.copysign(1.0, angle)

        swing = self._pace * clamp(_ANGLE_GAIN * error, -_SWING_RATE, _SWING_RATE)
        yaw_error = (turning + swing - yaw_rate) / self._pace
        self._slip_trim = clamp(self._slip_trim + _SLIP_TRIM_RATE * side * yaw_error * tick, 0, 0.1)
        slip = side * self._slip_trim + _YAW_GAIN * yaw_error
        steer = math.atan2(left + yaw_rate * self._front, abs(forward))
        steer += clamp(slip, -_MOST_FRONT_SLIP, _MOST_FRONT_SLIP)
        now, change = car.controls.steer, _STEER_RATE * tick / car.steer_lock
        car.controls.steer = clamp(steer / car.steer_lock, now - change, now + change)

        if abs(error) < 2 * _TOLERANCE:
            tightness = side * turning * self._radius / max(speed, 1.0) - 1
            self._tread_speed *= 1 + _RADIUS_RATE * clamp(tightness, -0.5, 0.5) * tick
        wanted = self._tread_speed * (1 + _SPIN_PER_ERROR * side * yaw_error)
        lack = wanted - np.mean([wheel.spin * wheel.rolling_radius for wheel in self._driven])
        self._throttle_trim = clamp(self._throttle_trim + _THROTTLE_TRIM_RATE * lack * tick, 0, 1)
        car.controls.throttle = self._throttle_trim + _THROTTLE_GAIN * lack


@dataclass(frozen=True)
class Drift(Manoeuvre):
    """A power slide on a circle, then a change of side. It passes if both hold within 5 degrees."""

    figures = ("angle_held", "angle_spread", "radius", "speed", "throttle", "time_to_change_side")

    radius: float = setting(20.0, "Of the circle", "m", 5, 200)
    angle: float = setting(30.0, "Between the nose and the path", "deg", 10, 60)
    duration: float = setting(10.0, "For which the slide is held and measured", "s", 1, 600)

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        car, corners = trial.car, trial.car.spec.fit.corners
        if sum(corner.drive_share for corner in corners if corner.mount.x < 0) <= 0.5:
            raise UnsuitedError("it needs most of the drive at the rear")
        grip = trial.rehearse(_grip)
        speed = math.sqrt(0.8 * grip * G * self.radius)
        tread_speed = 1.4 * speed
        car.update({"assists.tcs": False, "assists.esc": False, "gearbox.kind": "manual"})
        trial.place(speed=speed)
        car.shift(_gear_for(car, 1.2 * tread_speed) - car.gear)
        drifter, change = Drifter(car, self.radius, tread_speed, grip), _ENTRY + self.duration

        def act(time: float) -> bool:
            drifter.update(self.angle if time < change else -self.angle)
            return car.speed < 0.5

        channels = ["x", "y", "sideslip", "throttle", "steer", "yaw_rate", "speed"]
        log = yield from trial.record(change + _RECOVERY, act, channels)
        time, angle = log["time"], -log["sideslip"]
        held, ending = (time > _ENTRY) & (time <= change), time > change + _RECOVERY - 2
        plots = [
            plot_of("Drift angle", "time, s", "deg", time, angle * DEG),
            Plot(
                "Controls",
                "time, s",
                "share of full",
                [
                    Curve("throttle", time, log["throttle"]),
                    Curve("steer", time, log["steer"], "--"),
                ],
            ),
            Plot("Path", "x, m", "y, m", [Curve("", log["x"], log["y"])], is_map=True),
        ]
        if not ending.any():
            return Result([], plots, judged(False), f"it spun after {time[-1]:.1f} s")
        is_held = np.abs(angle[held] - self.angle).max() < _TOLERANCE
        has_changed = np.abs(angle[ending] + self.angle).max() < _TOLERANCE
        speed = float(np.mean((log["speed"] / np.cos(angle))[held]))
        over = crossing(
            time[time > change] - change, -angle[time > change], self.angle - _TOLERANCE
        )
        return Result(
            [
                Figure("angle_held", angle[held].mean() * DEG, "deg"),
                Figure("angle_spread", np.ptp(angle[held]) * DEG, "deg"),
                Figure("radius", speed / log["yaw_rate"][held].mean(), "m"),
                Figure("speed", speed * KMH, "km/h"),
                Figure("throttle", 100 * log["throttle"][held].mean(), "%"),
                Figure("time_to_change_side", over, "s"),
            ],
            plots,
            judged(is_held and has_changed),
        )


def _grip(trial: Trial) -> Ticks[float]:
    """The friction across the tyres, on this ground."""
    trial.place(speed=5.0)
    yield from trial.run(0.2, lambda _: None)
    return sum(wheel.capacity[1] for wheel in trial.car.wheels) / (trial.car.mass * G)


def _gear_for(car: Vehicle, tread_speed: float) -> int:
    """The lowest that reaches it."""
    gearbox, redline = car.spec.group.gearbox, car.spec.group.engine.redline
    highest = redline * car.wheels[-1].radius / (tread_speed * gearbox.final_drive)
    return min(1 + sum(ratio > highest for ratio in gearbox.ratios), len(gearbox.ratios))
