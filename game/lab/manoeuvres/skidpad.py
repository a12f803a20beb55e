"""Steady cornering on a circle, in the style of ISO 4138."""

import math
from dataclasses import dataclass

import numpy as np

from game.driving.driver import Route
from game.lab import course
from game.lab.manoeuvres.manoeuvre import Manoeuvre
from game.lab.results import DEG, Figure, G, Result, plot_of
from game.lab.signals import moving_mean, slope
from game.lab.trial import IncompleteError, Rig, Ticks, Trial
from game.level.parts import Surface
from physics.settings import setting

_START = 0.01 * G  # m/s2
_SETTLING = 10.0  # s
_MOST_PULL = 2.0  # s times the rise: at a crawl, the rise alone would ask for hard acceleration
_HIGHEST = 5 * G
_OFF_THE_CIRCLE = 2.0  # m
_FALLEN_BEHIND = 0.85  # of the speed asked for
_LINEAR_RANGE = 0.1, 0.4  # g
_SLIPPERY_RANGE = 0.2, 0.6  # of the limit, where that is lower


@dataclass(frozen=True)
class Skidpad(Manoeuvre):
    """A circle at a slowly rising speed, until the vehicle leaves it (ISO 4138 style)."""

    figures = ("understeer_gradient", "roll_gradient", "limit")

    radius: float = setting(40.0, "Of the circle", "m", 5, 1000)
    clockwise: bool = setting(False, "Turn right")
    rise: float = setting(0.1, "Of the lateral acceleration", "m/s3", 0.01, 1)

    def ground(self, rig: Rig) -> list[Surface]:
        return [*course.plain(rig.materials), course.line(self._route().points)]

    def drive(self, trial: Trial) -> Ticks[Result]:
        trial.need_steered_wheels()
        car, route, speed = trial.car, self._route(), math.sqrt(_START * self.radius)
        trial.place(*route.place(0.0, 1.0), speed)
        driver = trial.driver(speed, route)
        yield from trial.run(_SETTLING, lambda _: trial.work(driver))

        def act(time: float) -> bool:
            pull = self.rise * min(self.radius / (2 * driver.speed), _MOST_PULL)
            driver.speed += pull * trial.world.tick_length
            trial.work(driver)
            return abs(driver.offset) > _OFF_THE_CIRCLE or car.speed < _FALLEN_BEHIND * driver.speed

        channels = ["lateral_acceleration", "steer", "roll", "speed", "yaw_rate", "sideslip"]
        log = yield from trial.record(_HIGHEST / self.rise, act, channels, may_overturn=True)
        side, second = -1 if self.clockwise else 1, round(trial.world.tick_rate)
        lateral, steer, roll, curvature, sideslip = (
            moving_mean(side * signal, second)
            for signal in (
                log["lateral_acceleration"] / G,
                log["steer"] * car.steer_lock,
                log["roll"],
                log["yaw_rate"] / log["speed"],
                log["sideslip"],
            )
        )
        end = int(np.argmax(lateral[: max(len(lateral) - second // 2, 1)])) + 1
        limit, understeer = lateral[end - 1], steer - np.arctan(driver.steer_base * curvature)
        low, high = np.minimum(_LINEAR_RANGE, np.multiply(_SLIPPERY_RANGE, limit))
        fitted = np.arange(np.argmax(lateral >= low), np.argmax(lateral >= high))
        if len(fitted) < second:
            raise IncompleteError("it could not hold the circle; change test.radius or test.rise")
        notes = ["it overturned at the limit"] * trial.is_overturned
        if (low, high) != _LINEAR_RANGE:
            notes.append(f"the gradients are over {low:.2f} to {high:.2f} g")
        x_label, x = "lateral acceleration, g", lateral[:end]
        return Result(
            [
                Figure("understeer_gradient", slope(x[fitted], understeer[fitted]) * DEG, "deg/g"),
                Figure("roll_gradient", slope(x[fitted], roll[fitted]) * DEG, "deg/g"),
                Figure("limit", limit, "g"),
            ],
            [
                plot_of("Steer beyond geometry", x_label, "deg", x, understeer[:end] * DEG),
                plot_of("Roll", x_label, "deg", x, roll[:end] * DEG),
                plot_of("Sideslip", x_label, "deg", x, sideslip[:end] * DEG),
            ],
            note="; ".join(notes),
        )

    def _route(self) -> Route:
        return Route.circle(self.radius, clockwise=self.clockwise)
