"""What a driver works: the controls, and the switches of the assists."""

from typing import Any, Protocol, overload

from physics.objects.body import Body
from physics.settings import checks
from physics.solver.group_row import GroupRow

_SELECTOR = {"D": 1, "N": 0, "R": -1}
_KMH = 3.6


class Driven(Protocol):
    """What the controls need of a `WheelGroup`."""

    @property
    def body(self) -> Body: ...
    @property
    def _state(self) -> GroupRow: ...
    def set(self, key: str, value: object) -> None: ...


class _Control:
    def __init__(self, low: float) -> None:
        self._low = low

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, controls: None, owner: type) -> "_Control": ...
    @overload
    def __get__(self, controls: "Controls", owner: type) -> float: ...
    def __get__(self, controls: "Controls | None", owner: type) -> Any:
        return (
            self if controls is None else float(getattr(controls._group._state.inputs, self._name))
        )

    def __set__(self, controls: "Controls", value: float) -> None:
        controls._write(self._name, checks.clamped(self._name, value, self._low, 1.0))


def _lever(name: str) -> Any:
    def read(controls: "Controls") -> bool:
        return bool(getattr(controls._group._state.inputs, name))

    def write(controls: "Controls", is_on: bool) -> None:
        controls._write(name, bool(is_on))

    return property(read, write)


class Controls:
    """Values are clamped, and NaN raises `ValueError`. Nothing is smoothed."""

    __slots__ = ("_group",)

    throttle = _Control(0.0)
    brake = _Control(0.0)
    handbrake = _Control(0.0)
    clutch = _Control(0.0)  # the pedal: 1 opens it
    steer = _Control(-1.0)  # positive left, linear in road-wheel angle
    starter = _lever("starter")  # cranks a stalled engine for as long as it is on
    low_range = _lever("low_range")  # with a `driveline.low_range`
    centre_lock = _lever("centre_lock")  # with a `driveline.centre_locker`
    axle_lock = _lever("axle_lock")  # of the axles with a `drive.locker`

    def __init__(self, group: Driven) -> None:
        self._group = group

    @property
    def selector(self) -> str:
        """ "D", "N" or "R"."""
        return "NDR"[self._group._state.inputs.selector]

    @selector.setter
    def selector(self, selector: str) -> None:
        if str(selector).upper() not in _SELECTOR:
            raise ValueError(f'selector must be "D", "N" or "R", not {selector!r}')
        self._write("selector", _SELECTOR[selector.upper()])

    def _write(self, name: str, value: float) -> None:
        state = self._group._state.inputs
        if getattr(state, name) != value:
            setattr(state, name, value)
            self._group.body.wake()


def _switch(name: str) -> Any:
    def read(assists: "Assists") -> bool:
        return bool(getattr(assists._group._state.powertrain.params.assists, name))

    def write(assists: "Assists", is_on: bool) -> None:
        if bool(is_on) != read(assists):
            assists._group.set(f"assists.{name}", bool(is_on))

    return property(read, write)


class Assists:
    """The switches among the settings `assists.*`, and cruise control."""

    __slots__ = ("_group",)

    abs: bool = _switch("abs")
    tcs: bool = _switch("tcs")
    esc: bool = _switch("esc")
    hill_hold: bool = _switch("hill_hold")

    def __init__(self, group: Driven) -> None:
        self._group = group

    @property
    def cruise(self) -> float:
        """m/s that cruise control holds; 0 is off. Assigning it also resumes after braking."""
        return float(self._group._state.powertrain.params.assists.cruise)

    @cruise.setter
    def cruise(self, speed: float) -> None:
        if checks.finite("cruise", speed, 0, 500 / _KMH) != self.cruise:
            self._group.set("assists.cruise_kmh", min(speed * _KMH, 500))
        self._group._state.powertrain.state.cruise_cancelled = False
        self._group.body.wake()
