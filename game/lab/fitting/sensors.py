"""A sensor's errors: it logs `gain * true(time - delay) + offset`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from game.formats.log import Signal
from game.lab.setup import SENSOR
from physics.settings import SettingError, build, setting, suggestion


@dataclass(frozen=True)
class Sensor:
    offset: float = setting(0.0, "What it logs for zero, in its channel's SI unit", "", -1e6, 1e6)
    delay: float = setting(0.0, "How late it logs", "s", -2, 2)
    gain: float = setting(1.0, "Logged over true; -1 is the opposite sign to ISO's", "", -100, 100)

    def logged(self, true: Signal) -> Signal:
        return Signal(true.time + self.delay, self.gain * true.values + self.offset)

    def true(self, logged: Signal) -> Signal:
        return Signal(logged.time - self.delay, (logged.values - self.offset) / self.gain)


def sensors_of(values: Mapping[str, Any], channels: Collection[str]) -> dict[str, Sensor]:
    """One for each channel, from keys such as "yaw_rate.offset"."""
    tables: dict[str, dict[str, Any]] = {name: {} for name in channels}
    for key, value in values.items():
        channel, _, name = key.rpartition(".")
        if channel not in tables:
            raise SettingError(
                f"{SENSOR}{key}: the log has no channel '{channel}'.{suggestion(channel, tables)} "
                f"Write {SENSOR}CHANNEL.offset, .delay or .gain."
            )
        if name == "gain" and value == 0:
            raise SettingError(f"{SENSOR}{key}: must not be 0. A true sensor's is 1.")
        tables[channel][name] = value
    return {
        name: build(Sensor, table, "--set", f"{SENSOR}{name}.") if table else Sensor()
        for name, table in tables.items()
    }
