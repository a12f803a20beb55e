"""Records a body's channels, with those of its wheels, powertrain, hitches and trailers.

with Telemetry(car, ["speed", "wheel.*.load"], substeps=True) as log:
    for _ in range(600):
        world.step()
        log.sample()
log["time"], log["wheel.front.left.load"], log.units
"""

import fnmatch
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from physics.numerics import WIDTH, Floats, new_packs
from physics.numerics.packs.table import block, pack_count, viewed_packs, words_of
from physics.numerics.records import as_bytes
from physics.objects import body_channels as known
from physics.objects.body import Body
from physics.objects.body_channels import Series
from physics.objects.group import WheelGroup, group_of
from physics.objects.rigs import Rigs
from physics.objects.wheel_channels import WHEEL, Channel, wheel_name
from physics.recording.telemetry_file import TelemetryWriter, read_telemetry
from physics.settings import SettingError, suggestion
from physics.solver.outputs import WheelOutput
from physics.solver.wheel_row import WheelRow

_BATCH = 256  # samples that are copied raw before their channels are worked out
_FLUSH_INTERVAL = 1.0  # s of simulated time that an interruption can cost a file


class _Copies:
    """One body's rows, copied whole: far quicker than field by field."""

    def __init__(self, body: Body) -> None:
        self.body, self.group = body, group_of(body)
        self.wheels = self.group.wheels if self.group else ()
        self._kinds = [np.asarray(table).dtype for table in body._tables.outputs[:2]]
        self._packs = pack_count(len(self.wheels))
        wheels = new_packs(WheelRow, (_BATCH + 1) * self._packs * WIDTH)
        self._wheel_outputs, words = viewed_packs(wheels, WheelOutput), words_of(wheels)
        self._copies: list[NDArray[Any]] = [
            *(np.zeros((_BATCH + 1, kind.itemsize), np.uint8) for kind in self._kinds),
            words.reshape(_BATCH + 1, self._packs, *words.shape[1:]),
            np.zeros(_BATCH + 1),  # its count of jumps
            np.zeros((_BATCH + 1, 3)),  # the wind
        ]
        self._state: object = None

    def is_current(self) -> bool:
        return bool(self.body._row) and (not self.group or self.group.wheels == self.wheels)

    def take(self, index: int) -> None:
        state, row = self.body._tables.state, self.body._row
        if state is not self._state:
            self._state, self._first_wheels = state, state.groups["first_wheel"]
            self._winds = state.tick["wind"]
            self._sources = as_bytes(state.bodies), as_bytes(state.groups), words_of(state.wheels)
        first, (bodies, groups, wheels) = self._first_wheels[row] // WIDTH, self._sources
        rows = bodies[row], groups[row], wheels[first : first + self._packs], self.body.jumps
        for copies, values in zip(self._copies, (*rows, self._winds[0]), strict=True):
            copies[index] = values

    def samples(self, times: Floats) -> Series:
        body, vehicle = (self._copies[i][: len(times)].view(self._kinds[i])[:, 0] for i in (0, 1))
        jumps, wind = (each[: len(times)] for each in self._copies[3:])
        return Series(times, body, vehicle, jumps, wind)

    def wheel_column(self, channel: Channel, index: int, samples: list[Series]) -> NDArray[Any]:
        rows_each = self._packs * WIDTH
        sampled = block(self._wheel_outputs, 0, len(samples[0].times) * rows_each)
        return channel.read(sampled)[index::rows_each]

    def carry(self, index: int) -> None:
        for copies in self._copies:
            copies[0] = copies[index]


class Telemetry(Mapping[str, Floats]):
    """A mapping from channel names to arrays, in SI units. Call `sample()` after each tick.

    `channels` are names or patterns with `*`. With `substeps` it also samples inside the tick,
    which keeps the vehicle awake. With a `path` it streams to a new CSV file, not to memory.
    """

    def __init__(
        self,
        body: Body,
        channels: Iterable[str] = ("*",),
        substeps: bool = False,
        path: str | Path | None = None,
    ) -> None:
        self._clock, group = body._backend.clock, group_of(body)
        self._rigs = group._rigs if group else Rigs()
        self._hitches = []
        towed, bodies = {id(hitch.tractor): hitch for hitch in self._rigs.hitches}, [body]
        while hitch := towed.get(id(bodies[-1])):
            self._hitches.append(hitch)
            bodies.append(hitch.trailer)
        self._copies = [_Copies(each) for each in bodies]
        self._channels = _chosen(list(self._all_channels()), channels)
        self.units = {"time": "s"} | {each.name: each.unit for each in self._channels}
        self.path = None if path is None else Path(path)
        self._hooked = self._copies[0].group if substeps else None
        if substeps and self._hooked is None:
            raise ValueError("only a body with wheels has substeps to sample")
        self._writer = None if self.path is None else TelemetryWriter(self.path, self.units)

        self._times = np.zeros(_BATCH + 1)
        self._blocks = [np.zeros((len(self.units), 0))]
        self._rows = {name: index for index, name in enumerate(self.units)}
        self._read_back: dict[str, Floats] = {}  # the file's channels, until it grows
        self._count = 0
        self._is_open = True
        self._take(self._clock.time)
        if self._hooked:
            self._hooked.attach(self._before_substep)

    def is_current(self) -> bool:
        """False once a body, wheel or hitch that it records has gone, or a wheel has come."""
        return all(each.is_current() for each in self._copies) and all(
            hitch in self._rigs.hitches for hitch in self._hitches
        )

    def sample(self) -> None:
        if not (self._is_open and self.is_current()):
            self.close()
            raise RuntimeError(
                "this recording is closed, or its vehicle has changed: start another"
            )
        self._take(self._clock.time)

    def close(self) -> None:
        """Stops recording. What was recorded can still be read."""
        if self._is_open:
            self._is_open = False
            if self._hooked and self._hooked._has_hook(self._before_substep):
                self._hooked.detach(self._before_substep)
            try:
                self._flush()
            finally:
                if self._writer:
                    self._writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def __getitem__(self, name: str) -> Floats:
        if name not in self._rows:
            raise KeyError(f"{name} is not recorded.{suggestion(name, self.units)}")
        self._flush()
        if self.path:
            self._read_back = self._read_back or read_telemetry(self.path)[0]
            return np.array(self._read_back[name])
        if len(self._blocks) > 1:
            self._blocks = [np.hstack(self._blocks)]
        return np.array(self._blocks[0][self._rows[name]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.units)

    def __len__(self) -> int:
        return len(self.units)

    def _all_channels(self) -> Iterator[Channel]:
        """Each reads the list of every body's `Series`."""

        def named(
            prefix: str, table: Iterable[Channel], source: Callable[..., Any]
        ) -> list[Channel]:
            return [
                Channel(prefix + name, unit, partial(_read, read, source))
                for name, unit, read in table
            ]

        for index, copies in enumerate(self._copies):
            prefix, own = f"trailer{index}." if index else "", partial(_bodies, index)
            yield from named(prefix, known.BODY, own)
            if copies.group:
                yield from named(prefix, (*known.CONTROLS, *known.WIND), own)
                powertrain = copies.group._state.powertrain
                if powertrain.params.present or powertrain.fitted.has_motors:
                    yield from named(prefix, known.POWERTRAIN, own)
            if index:
                pair = partial(_bodies, slice(index - 1, index + 1))
                yield from named(f"hitch{index}.", known.HITCH, pair)
            for place, wheel in enumerate(copies.wheels):
                for each in WHEEL:
                    name = f"{prefix}wheel.{wheel_name(wheel, place)}.{each.name}"
                    yield Channel(name, each.unit, partial(copies.wheel_column, each, place))

    def _before_substep(self, group: WheelGroup) -> None:
        if group.substep_index and self.is_current():
            self._take(group.substep_time)

    def _take(self, time: float) -> None:
        self._times[self._count] = time
        for copies in self._copies:
            copies.take(self._count)
        self._count += 1
        if self._count > _BATCH or (self._writer and time - self._times[0] >= _FLUSH_INTERVAL):
            self._flush()

    def _flush(self) -> None:
        if self._count < 2:
            return
        times = self._times[: self._count]
        samples = [copies.samples(times) for copies in self._copies]
        block = np.array([times, *(each.read(samples) for each in self._channels)], float)[:, 1:]
        for copies in self._copies:
            copies.carry(self._count - 1)
        self._times[0], self._count = times[-1], 1
        if self._writer:
            self._writer.write(block.T)
            self._read_back = {}
        else:
            self._blocks.append(block)


def _read(read: Callable[[Any], Any], source: Callable[[Any], Any], samples: list[Series]) -> Any:
    return read(source(samples))


def _bodies(index: int | slice, samples: list[Series]) -> object:
    return samples[index]


def _chosen(available: list[Channel], patterns: Iterable[str]) -> list[Channel]:
    by_name = {each.name: each for each in available}
    names: list[str] = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        matches = [name for name in by_name if fnmatch.fnmatchcase(name, pattern)]
        if not matches and pattern != "time":
            raise SettingError(
                f"{pattern}: no such channel.{suggestion(pattern, by_name)} "
                "Give a name, or a pattern such as 'wheel.*.load'."
            )
        names += matches
    return [by_name[name] for name in dict.fromkeys(names)]
