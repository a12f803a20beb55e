"""The commands that stream the driven vehicle's telemetry to a CSV file."""

import contextlib

from game.console import Console
from game.formats import user_files
from game.session import Clock, Sandbox
from physics import Telemetry
from physics.settings import SettingError

_RATES = ("tick", "substep")


class Recording:
    def __init__(self, console: Console, sandbox: Sandbox, clock: Clock) -> None:
        self._console, self._sandbox = console, sandbox
        self._log: Telemetry | None = None
        clock.after_step.append(self._sample)
        sandbox.after_vehicle.append(self.close)
        sandbox.after_time_jump.append(self.close)  # a file's time only runs forward
        command = console.registry.command
        usage = "FILE [tick|substep [CHANNEL...]]"
        command("record", usage, "Stream the vehicle's telemetry to a new CSV file", self._start)
        command("end_record", "", "Finish that file", self._end)

    def close(self) -> None:
        log, self._log = self._log, None
        if log is not None and log.path:
            try:
                log.close()
            except OSError as error:
                self._console.fail(f"{log.path}: recording stopped: {error.strerror}.")
            else:
                self._console.print(f"Saved {log.path.resolve()}")

    def _start(self, name: str, rate: str = "tick", *channels: str) -> None:
        if rate.lower() not in _RATES:
            raise SettingError(f"'{rate}' is not allowed. Give tick or substep, then the channels.")
        path = user_files.named(name, ".csv")
        log = Telemetry(self._sandbox.car, channels or "*", rate.lower() == "substep", path)
        self.close()
        self._log = log

    def _end(self) -> None:
        if self._log is None:
            raise SettingError("nothing is being recorded.")
        self.close()

    def _sample(self) -> None:
        if self._log is None:
            return
        if not self._log.is_current():
            self.close()
            return
        try:
            self._log.sample()
        except OSError as error:
            log, self._log = self._log, None
            self._console.fail(f"{log.path}: cannot be written: {error.strerror}.")
            with contextlib.suppress(OSError):  # for the same reason
                log.close()
