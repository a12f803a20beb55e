"""Moves a session through time: the commands that rewind, scrub, save and replay a drive."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from game.console import Registry, values
from game.formats import user_files
from game.replay.archive import Archive
from game.replay.history import History
from game.replay.player import Player
from game.replay.replay_file import Replay, pack_replay
from game.replay.tape import Tape
from game.session import Clock, Sandbox, Stopwatch
from physics import Snapshot
from physics.settings import SettingError, is_file, setting

SUFFIX = ".replay"
OPENING = 30.0  # s before its end at which the replay of this drive starts
_LONGEST = 1e7  # s


@dataclass(frozen=True)
class ReplaySettings:
    rewind_seconds: float = setting(30.0, "How far back the drive can be taken up", "s", 0, 600)
    megabytes: float = setting(200.0, "Memory for the drive that can be saved", "MB", 0, 1000)
    scrub_speed: float = setting(1.5, "Seconds per second, while a key is held", "", 0.05, 20)


class Timeline:
    def __init__(
        self, registry: Registry, sandbox: Sandbox, clock: Clock, stopwatch: Stopwatch
    ) -> None:
        self._sandbox, self._clock, self._stopwatch = sandbox, clock, stopwatch
        self._player: Player | None = None
        self._held: set[int] = set()
        self._target = 0.0  # s; where scrubbing has got to, between snapshots
        self._is_in_the_past = False
        self._restored: Snapshot | None = None
        self._world, self._car, self._level = sandbox.world, sandbox.car, sandbox.level
        self._history, self._tape = History(sandbox.world), Tape(sandbox.world)
        clock.after_step.append(self._keep)
        sandbox.after_vehicle.append(self._follow)
        sandbox.after_edit.append(self._start_afresh)
        clock.each_tick.append(self._scrub)

        self._settings = registry.declare("replay", ReplaySettings)
        command = registry.command
        command("rewind", "[SECONDS]", "Pause, and go back; 'pause off' takes over", self._rewind)
        command("seek", "SECONDS", "Pause, and go to a time of the drive or replay", self._seek)
        for name, direction in (("rewind", -1), ("forward", 1)):
            way = "back" if direction < 0 else "forward"
            command(f"+{name}", "", f"Pause, and scrub {way}", partial(self._hold, direction))
            command(f"-{name}", "", f"End +{name}", partial(self._let_go, direction))
        command("save_replay", "FILE [overwrite]", "Save the drive on this level", self._save)
        command("replay", "[FILE]", "Play a saved drive, or the last 30 s of this one", self._play)
        command("end_replay", "", "Go back to driving", self._end)

    @property
    def is_replaying(self) -> bool:
        return self._player is not None

    @property
    def is_away(self) -> bool:
        """Whether something other than the present is on show."""
        return self.is_replaying or self._is_in_the_past

    @property
    def span(self) -> tuple[float, float]:
        return (self._player or self._history).span

    def recent(self, seconds: float) -> Archive | None:
        """The drive that led up to what is on show, or the whole of a replay; if there is any."""
        if self._player:
            return self._player.replay.archive
        tape = self._tape.recent(seconds)
        return pack_replay(tape, self._level, self._world) if tape.takes else None

    def close(self) -> None:
        if self._player:
            self._player.replay.close()
            self._player = None

    def _keep(self) -> None:
        if self._player is None:
            settings = self._settings.value
            self._is_in_the_past, self._restored = False, None
            with self._stopwatch.stage("recording"):
                self._history.keep(0.0 if self._sandbox.director else settings.rewind_seconds)
                self._tape.keep(self._sandbox.car, 1e6 * settings.megabytes)

    def _follow(self) -> None:
        """A new level starts a new tape. Rewinding stops at a change of vehicle too."""
        sandbox = self._sandbox
        if self._player and sandbox.world is self._player.replay.world:
            return
        self.close()
        if sandbox.world is not self._world:
            self._world, self._level, self._tape = sandbox.world, sandbox.level, Tape(sandbox.world)
        if sandbox.car is not self._car:
            self._car, self._history = sandbox.car, History(sandbox.world)
            self._is_in_the_past = False

    def _start_afresh(self) -> None:
        """What was driven before an edit does not fit the level."""
        self._level, self._tape = self._sandbox.level, Tape(self._world)
        self._history, self._is_in_the_past = History(self._world), False

    def _go_to(self, time: float, is_scrubbing: bool = False) -> None:
        self._refuse_during_a_test()
        first, last = (self._player or self._leaving_the_present()).span
        self._clock.paused, self._target = True, min(max(time, first), last)
        if self._player:
            self._player.seek(self._target)
            return
        snapshot = self._history.nearest(self._target)
        if snapshot is not self._restored or not is_scrubbing:  # a crowd has few, and slow ones
            self._restore(snapshot)

    def _restore(self, snapshot: Snapshot) -> None:
        """Settings stay as they are now, so that a corner can be driven again with a change."""
        sandbox, self._restored = self._sandbox, snapshot
        world, spec = sandbox.world, sandbox.car.spec
        kept = {
            name: getattr(world, name) for name in ("gravity", "wind", "wheel_rate", "tick_rate")
        }
        world.restore(snapshot)
        if sandbox.car.spec is not spec:
            sandbox.car.spec = spec
        for name, value in kept.items():
            if values.plain(getattr(world, name)) != values.plain(value):
                setattr(world, name, value)
        sandbox.time_jumped()

    def _leaving_the_present(self) -> History:
        if not self._is_in_the_past:
            self._history.keep_present()
            self._is_in_the_past = True
        return self._history

    def _refuse_during_a_test(self) -> None:
        if self._sandbox.director and not self._player:
            raise SettingError("a test is being driven, and cannot be left. Pause or slow it.")

    def _rewind(self, seconds: str = "5") -> None:
        back = values.number(seconds, "SECONDS", -_LONGEST, _LONGEST, "s")
        self._go_to(self._sandbox.world.time - back)

    def _seek(self, seconds: str) -> None:
        self._go_to(values.number(seconds, "SECONDS", 0, _LONGEST, "s"))

    def _hold(self, direction: int) -> None:
        self._go_to(self._sandbox.world.time)
        self._held.add(direction)

    def _let_go(self, direction: int) -> None:
        self._held.discard(direction)

    def _scrub(self) -> None:
        if not self._clock.paused:
            self._held.clear()
        elif sum(self._held):
            pace = self._settings.value.scrub_speed * self._sandbox.world.tick_length
            self._go_to(self._target + sum(self._held) * pace, is_scrubbing=True)

    def _save(self, name: str, overwrite: str = "") -> str:
        path = user_files.named(name, SUFFIX)
        user_files.refuse_replacing(path, overwrite)
        pack_replay(self._tape, self._level, self._world).save(path)
        seconds = sum(len(take.frames) / take.tick_rate for take in self._tape.takes)
        return f"Saved {seconds:.1f} s as {path.resolve()}"

    def _play(self, name: str = "") -> None:
        self._refuse_during_a_test()
        if name:
            path = Path(name) if is_file(Path(name)) else user_files.named(name, SUFFIX)
            replay = Replay(Archive.load(path), path)
        else:
            replay = Replay(pack_replay(self._tape, self._level, self._world), "this drive")
        if self._player:
            self._player.end()
        self._player = Player(self._sandbox, replay, math.inf if name else OPENING)
        self._player.start()
        self._clock.paused = False

    def _end(self) -> None:
        if self._player is None:
            raise SettingError("no replay is playing.")
        self._player.end()
        self._clock.paused = True
