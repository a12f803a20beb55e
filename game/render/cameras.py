"""Places the camera. Cameras only look: none changes how anything moves."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

import physics
from game.console import Registry
from game.formats.mesh import Floats
from game.level.parts import Triple
from physics.numerics import clamp
from physics.settings import SettingError, setting, suggestion

UP = np.array([0.0, 0.0, 1.0])
CLEARANCE = 0.35  # m from any surface; more than the corners of the near plane reach
_PROBES = CLEARANCE * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)])
_REVERSING = 1.5  # m/s backwards, from which the chase camera swings round
_SWING_TIME = 0.9  # s
_FLY_TURN = 1.2  # rad/s
_FLY_ACTIONS = {
    "ahead": "fly forwards",
    "back": "fly backwards",
    "left": "turn left",
    "right": "turn right",
    "up": "look up",
    "down": "look down",
}


@dataclass(frozen=True)
class CameraSettings:
    fov: float = setting(50.0, "Vertical field of view", "deg", 10, 110)
    distance: float = setting(1.0, "Scales the distance from the car", "", 0.3, 20)
    lag: float = setting(0.22, "How long the chase camera takes to swing behind", "s", 0, 2)
    swing_in_reverse: bool = setting(True, "The chase camera looks the way that the car reverses")
    orbit_yaw: float = setting(
        50.0, "Orbit camera: 0 is behind the car, 90 on its right", "deg", -180, 180
    )
    orbit_pitch: float = setting(22.0, "Orbit camera: angle above the horizon", "deg", -10, 89)
    wheel: int = setting(0, "Wheel camera: which one, front to back, left first", "", 0, 63)
    wheel_yaw: float = setting(20.0, "Wheel camera: 0 is side-on, 90 from ahead", "deg", -90, 90)
    fly_speed: float = setting(20.0, "Free camera: its speed", "m/s", 0.1, 500)


@dataclass(frozen=True)
class Subject:
    """The driven car, at the pose in which it is drawn."""

    world: physics.World
    car: physics.Vehicle
    position: Floats
    rotation: Floats

    @property
    def size(self) -> Triple:
        return self.car.spec.body.size

    @cached_property
    def rig(self) -> list[physics.Vehicle]:
        return [body for body in self.world.rig_of(self.car) if isinstance(body, physics.Vehicle)]

    @property
    def heading(self) -> float:
        return math.atan2(self.rotation[1, 0], self.rotation[0, 0])


@dataclass(frozen=True)
class Shot:
    eye: Floats
    target: Floats
    up: Floats
    fov: float  # rad, vertical


# Called every frame with the subject and the frame's length. After a cut a new one is made.
Camera = Callable[[Subject, CameraSettings, float], Shot]


class Boom:
    """Carries the camera out from over the car, and shortens so as to stay out of everything."""

    def __init__(self) -> None:
        self._reach = 1.0  # share of the wanted length

    def extend(self, subject: Subject, wanted: Floats, dt: float) -> Floats:
        centre = subject.position
        pivot = centre + UP * (0.65 * subject.size[2] + CLEARANCE)
        headroom, clear = clear_shares(subject, centre, pivot, wanted)
        if headroom < 1:
            pivot = centre + (pivot - centre) * headroom
            (clear,) = clear_shares(subject, pivot, wanted)
        self._reach = min(clear, self._reach + (1 - self._reach) * _easing(dt, 0.4))
        return np.asarray(pivot + (wanted - pivot) * self._reach)


class Chase:
    """Follows between the car's nose and its path, so that a slide is seen from the side."""

    def __init__(self, looks_back: bool = False) -> None:
        self._boom = Boom()
        self._state: Floats | None = None  # heading, climb, height, pace
        self._looks_back, self._is_reversing = looks_back, False
        self._swing = float(looks_back)  # 0 behind the car, 1 ahead of it

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        wanted = self._wanted(subject)
        state = wanted if self._state is None else self._state
        gap = wanted - state
        gap[0] = math.remainder(gap[0], math.tau)
        lags = (settings.lag, 0.5, 0.1, 0.8)  # s
        self._state = state + gap * [_easing(dt, lag) for lag in lags]
        heading, climb, height, pace = self._state.tolist()
        turn = self._swung(subject.car, settings, dt)
        heading, climb = heading + turn, climb * math.cos(turn)

        lengths, _, heights = zip(*(each.spec.body.size for each in subject.rig), strict=True)
        length, tall, towed = subject.size[0], max(heights), sum(lengths) - subject.size[0]
        centre = np.array([*subject.position[:2], height])
        ahead = _direction(heading, climb)
        back, up = 0.95 * length + 2.6 + 1.3 * towed, 0.8 * tall + 0.65 + 0.3 * towed
        eye = centre + (UP * up - ahead * back) * settings.distance
        target = centre + ahead * length + UP * 0.2 * tall
        return Shot(self._boom.extend(subject, eye, dt), target, UP, settings.fov * (1 + pace / 6))

    def _swung(self, car: physics.Vehicle, settings: CameraSettings, dt: float) -> float:
        """The angle round the car. It stays there until the car leaves reverse gear."""
        is_in_reverse = settings.swing_in_reverse and car.gear < 0
        self._is_reversing = is_in_reverse and (self._is_reversing or car.speed < -_REVERSING)
        way = 1 if self._looks_back or self._is_reversing else -1
        self._swing = clamp(self._swing + way * dt / _SWING_TIME, 0.0, 1.0)
        return math.pi * (1 - math.cos(math.pi * self._swing)) / 2

    def _wanted(self, subject: Subject) -> Floats:
        velocity, nose = subject.car.velocity, subject.rotation[:, 0]
        speed = math.hypot(*velocity.tolist())
        is_upright = subject.rotation[2, 2] > 0.5
        # A tumbling car's nose says nothing, and nor does the path of one that goes backwards.
        trust = min(speed / 10, 1.0) if velocity @ nose > 0 or not is_upright else 0.0
        facing = nose if is_upright or self._state is None else _direction(self._state[0], 0)
        look = facing + trust * velocity / max(speed, 1e-6)
        climb = 0.6 * math.asin(clamp(nose[2], -1, 1)) if is_upright else 0.0
        heading = math.atan2(look[1], look[0])
        return np.array([heading, climb, subject.position[2], min(speed / 55, 1.0)])


class Orbit:
    def __init__(self) -> None:
        self._boom = Boom()

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        inward = _direction(subject.heading + settings.orbit_yaw, -settings.orbit_pitch)
        eye = subject.position - inward * settings.distance * (1.2 * subject.size[0] + 1.5)
        return Shot(self._boom.extend(subject, eye, dt), subject.position, UP, settings.fov)


class Overhead:
    def __init__(self) -> None:
        self._boom = Boom()

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        eye = subject.position + UP * settings.distance * (2.5 * subject.size[0] + 3)
        nose = _direction(subject.heading, 0)
        return Shot(self._boom.extend(subject, eye, dt), subject.position, nose, settings.fov)


class Free:
    """Flies where it is told, from where the chase camera would be. It stops short of surfaces."""

    def __init__(self, held: set[str]) -> None:
        self._held = held
        self._eye: Floats | None = None
        self._heading = self._climb = 0.0

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        if self._eye is None:
            self._eye, self._heading = Chase()(subject, settings, 0.0).eye, subject.heading
            self._climb = -0.15
        self._heading += _FLY_TURN * dt * self._axis("left", "right")
        self._climb = clamp(self._climb + _FLY_TURN * dt * self._axis("up", "down"), -1.5, 1.5)
        ahead = _direction(self._heading, self._climb)
        move = ahead * settings.fly_speed * dt * self._axis("ahead", "back")
        self._eye = eye = self._eye + move * clear_shares(subject, self._eye, self._eye + move)[0]
        return Shot(eye, eye + ahead, UP, settings.fov)

    def _axis(self, positive: str, negative: str) -> int:
        return (positive in self._held) - (negative in self._held)


class Trackside:
    """Stands beside the car's path and zooms to follow it, until it is far past or out of sight."""

    def __init__(self) -> None:
        self._eye: Floats | None = None
        self._reach = 0.0  # m from the car, past which the next camera takes over
        self._side = 1
        self._hidden = 0.0  # s for which something has been in the way

    def __call__(self, subject: Subject, settings: CameraSettings, dt: float) -> Shot:
        target = subject.position
        if self._eye is not None:
            hit = subject.world.cast_rays(target[None], self._eye[None], ignore=subject.rig).hit[0]
            self._hidden = self._hidden + dt if hit else 0.0
        if self._eye is None or self._hidden > 0.4 or math.dist(self._eye, target) > self._reach:
            self._eye, self._hidden = self._stand(subject), 0.0
            self._reach = 1.1 * math.dist(self._eye, target) + 10
        fov = 2 * math.atan2(
            1.1 * subject.size[0] * settings.distance, math.dist(self._eye, target)
        )
        return Shot(self._eye, target, UP, min(fov, settings.fov))

    def _stand(self, subject: Subject) -> Floats:
        """Where the car will be in a few seconds, on whichever side has the clearer view."""
        x, y, _ = subject.car.velocity.tolist()
        speed, length = math.hypot(x, y), subject.size[0]
        heading = math.atan2(y, x) if speed > 2 else subject.heading
        start = subject.position + UP * (0.65 * subject.size[2] + CLEARANCE)
        ahead = start + _direction(heading, 0) * clamp(2.2 * speed, 2 * length, 70.0) + UP * 1.5
        aside = _direction(heading + math.pi / 2, 0) * (6 + 0.6 * length)
        self._side = -self._side
        spots = [ahead + aside * side for side in (self._side, -self._side)]
        shares = [clear_shares(subject, start, spot)[0] for spot in spots]
        best = shares.index(max(shares))
        return np.asarray(start + (spots[best] - start) * shares[best])


def bonnet(subject: Subject, settings: CameraSettings, dt: float) -> Shot:
    body = subject.car.spec.body
    length, _, tall = body.size
    ahead_of_the_roof = (length * (0.5 - min(body.roof)) + 0.6, 0, 0.92 * tall)
    seat = subject.position + subject.rotation @ (ahead_of_the_roof - subject.car.centre_of_mass)
    (clear,) = clear_shares(subject, subject.position, seat)
    eye = subject.position + (seat - subject.position) * clear
    forward, up = subject.rotation[:, 0], subject.rotation[:, 2]
    return Shot(eye, eye + forward - 0.06 * up, up, settings.fov * 1.1)


def wheel_close_up(subject: Subject, settings: CameraSettings, dt: float) -> Shot:
    car, rotation = subject.car, subject.rotation
    wheel = car.wheels[min(settings.wheel, len(car.wheels) - 1)]
    # It rides on the body, at the wheel's ride height, so that the wheel is seen to travel.
    rest = subject.position + rotation @ (wheel.rest_position - car.centre_of_mass)
    side = math.copysign(1, wheel.rest_position[1])
    outward = rotation @ (math.sin(settings.wheel_yaw), side * math.cos(settings.wheel_yaw), 0)
    reach = settings.distance * (4.3 * wheel.radius + wheel.width)
    target = rest + rotation[:, 2] * (0.7 * wheel.travel - 0.2 * wheel.radius)
    line = (outward + 0.08 * rotation[:, 2]) * reach
    # One ray, not `clear_shares`: this camera belongs nearer the ground than the clearance.
    hit = subject.world.cast_rays(target[None], (target + 1.1 * line)[None], ignore=car)
    eye = target + line * max(1.1 * float(hit.fraction[0]) - 0.1, 0.3)
    return Shot(eye, target, rotation[:, 2], 0.62 * settings.fov)


class Cameras:
    def __init__(self, registry: Registry) -> None:
        self.makers: dict[str, Callable[[], Camera]] = {
            "chase": Chase,
            "bonnet": lambda: bonnet,
            "orbit": Orbit,
            "overhead": Overhead,
            "wheel": lambda: wheel_close_up,
            "free": lambda: Free(self._held),
            "trackside": Trackside,
        }
        self._held: set[str] = set()
        for action, meaning in _FLY_ACTIONS.items():
            hold, let_go = (partial(self._hold, action, is_held) for is_held in (True, False))
            registry.command(f"+fly_{action}", "", f"Free camera: {meaning}", hold)
            registry.command(f"-fly_{action}", "", f"End +fly_{action}", let_go)
        self._rear_view: Camera | None = None
        registry.command("+look_back", "", "Look behind the car", partial(self._look_back, True))
        registry.command("-look_back", "", "End +look_back", partial(self._look_back, False))
        self.name = "chase"
        self.settings = registry.declare("camera", CameraSettings)
        self._camera: Camera = Chase()
        registry.command(
            "camera",
            "[NAME]",
            f"Choose the view: {', '.join(self.makers)} or next",
            self._choose,
            lambda: [*self.makers, "next"],
        )

    def cut(self) -> None:
        """Forgets where the camera was, so that it does not fly after a teleport."""
        self._camera = self.makers[self.name]()

    def shoot(self, subject: Subject, dt: float) -> Shot:
        shot = self._camera(subject, self.settings.value, dt)  # it keeps up while it is not used
        return self._rear_view(subject, self.settings.value, dt) if self._rear_view else shot

    def _look_back(self, is_held: bool) -> None:
        self._rear_view = Chase(looks_back=True) if is_held else None

    def _hold(self, action: str, is_held: bool) -> None:
        (self._held.add if is_held else self._held.discard)(action)

    def _choose(self, name: str = "") -> str | None:
        names, name = list(self.makers), name.lower()
        if not name:
            return f"camera {self.name}"
        if name == "next":
            name = names[(names.index(self.name) + 1) % len(names)]
        if name not in names:
            raise SettingError(
                f"{name}: no such camera.{suggestion(name, names)} Give one of: {', '.join(names)}."
            )
        self.name = name
        self.cut()
        return None


def clear_shares(subject: Subject, *points: Floats) -> list[float]:
    """How much of the way from each point to the next a camera can go and keep its clearance."""
    places = np.array(points)
    starts, ways = places[:-1], places[1:] - places[:-1]
    lengths = np.maximum(np.sqrt((ways * ways).sum(axis=1)), 1e-6)
    # Rays go past the end, and the camera stops short of a hit, so that the share has no jump.
    beyond = starts + ways * (1 + CLEARANCE / lengths)[:, None]
    ends = (beyond[:, None] + _PROBES).reshape(-1, 3)
    hits = subject.world.cast_rays(starts.repeat(len(_PROBES), axis=0), ends, ignore=subject.rig)
    fractions = hits.fraction.reshape(len(starts), -1).min(axis=1).tolist()
    return [
        max(1 - (1 - fraction) * (length + CLEARANCE) / length, 0.0)
        for fraction, length in zip(fractions, lengths.tolist(), strict=True)
    ]


def _direction(heading: float, climb: float) -> Floats:
    level = math.cos(climb)
    return np.array([level * math.cos(heading), level * math.sin(heading), math.sin(climb)])


def _easing(dt: float, lag: float) -> float:
    """The share of a gap that closes in `dt`, the same at any frame rate."""
    return 1 - math.exp(-dt / lag) if lag > 0 else 1.0
