"""Plays the driven vehicle, and the two others nearest to the camera."""

import functools
import math

import numpy as np
from panda3d.core import AudioManager, AudioSound, VirtualFileMountRamdisk, VirtualFileSystem

import physics
from game.effects import mix, waves
from game.effects.hearing import Hearing, listen
from game.effects.palette import Palette
from game.effects.roster import Roster
from game.formats.mesh import Floats
from physics import BodyKind, Touches
from physics.numerics import clamp, grown, new_rows

NEIGHBOURS = 2
_FULL_RANGE, _EARSHOT = 6.0, 120.0  # m
_EASING = 0.04  # s, in which a gain goes most of the way; a step would click
_IMPACT_GAP = 0.15  # s, within which only a harder impact sounds again
_NEIGHBOUR_INTERVAL = 0.045  # s between changes to another vehicle's loops
_SILENT = 0.002
_FOLDER = "/skidpad-sounds"


class Channel:
    """One vehicle's set of sounds. A loop runs only while it can be heard."""

    def __init__(self, manager: AudioManager) -> None:
        self.row = 0  # of the body
        self.age = 0.0  # s since its loops were last set
        self._sounds = {name: _load(manager, name) for name in (*waves.LOOPS, *waves.IMPACTS)}
        self._gains = dict.fromkeys(waves.LOOPS, 0.0)
        self._ringing = dict.fromkeys(waves.IMPACTS, 0.0)
        for name in waves.LOOPS:
            self._sounds[name].set_loop(True)

    def play(self, voices: dict[str, mix.Voice], volume: float, dt: float) -> None:
        self.age, ease = 0.0, 1 - math.exp(-dt / _EASING)
        for name, before in self._gains.items():
            voice, sound = voices.get(name), self._sounds[name]
            wanted = voice.gain * volume if voice else 0.0
            if max(wanted, before) < _SILENT:
                if before:
                    sound.stop()
                    self._gains[name] = 0.0
                continue
            gain = self._gains[name] = max(before + (wanted - before) * ease, 1e-9)
            sound.set_volume(min(gain, 1.0))
            if voice and wanted >= _SILENT:
                sound.set_play_rate(clamp(voice.rate, 0.05, 8.0))
            if not before:
                sound.play()
        for name in self._ringing:
            self._ringing[name] *= math.exp(-dt / _IMPACT_GAP)

    def strike(self, name: str, gain: float) -> None:
        if gain > 1.5 * self._ringing[name] + 0.02:
            self._ringing[name] = 2 * gain
            self._sounds[name].set_volume(gain)
            self._sounds[name].play()

    def stop(self) -> None:
        self._gains = dict.fromkeys(self._gains, 0.0)
        for sound in self._sounds.values():
            sound.stop()


class Sound:
    def __init__(self, manager: AudioManager | None, palette: Palette, roster: Roster) -> None:
        """With no manager, or one that found no device, nothing is made and nothing plays."""
        self._palette, self._roster = palette, roster
        self._hearings = new_rows(Hearing, len(roster.rows))
        self._channels: list[Channel] = []
        self._heard: dict[int, float] = {}  # the neighbours' gains, which last a few frames
        self._heard_by: object = None
        self._heard_age = 0.0
        if manager is not None and manager.is_valid():
            self._channels = [Channel(manager) for _ in range(1 + NEIGHBOURS)]

    def hearing(self, vehicle: physics.Vehicle) -> Hearing:
        return self._hearings[self._roster.row_of(vehicle)]

    def tick(self, touches: Touches) -> None:
        bodies = self._roster.readout.body_table
        self._hearings = grown(self._hearings, len(bodies))
        listen(
            self._hearings[: len(bodies)],
            touches.rows,
            self._palette.rows,
            self._roster.rows,
            bodies,
            touches.rows[touches.wheel_count :],
        )

    def play(self, viewer: physics.Vehicle, eye: Floats, volume: float, dt: float) -> None:
        if not self._channels:
            return
        gains = self._audible(viewer, eye, dt) if volume > 0 else {}
        waiting = [row for row in gains if all(each.row != row for each in self._channels)]
        for channel in self._channels:
            if channel.row not in gains:
                channel.row = waiting.pop() if waiting else 0
            vehicle = self._roster.by_row.get(channel.row)
            if not isinstance(vehicle, physics.Vehicle):
                channel.play({}, 0.0, dt)
                continue
            hearing, gain = self._hearings[channel.row], volume * gains[channel.row]
            channel.age += dt
            if vehicle is viewer or channel.age >= _NEIGHBOUR_INTERVAL:
                channel.play(mix.loops(vehicle, hearing), gain, channel.age)
            channel.strike("hard_impact", gain * mix.impact_gain(hearing.hard_impact))
            channel.strike("soft_impact", gain * mix.impact_gain(hearing.soft_impact))
            hearing.hard_impact = hearing.soft_impact = 0.0

    def stop(self) -> None:
        for channel in self._channels:
            channel.stop()

    def _audible(self, viewer: physics.Vehicle, eye: Floats, dt: float) -> dict[int, float]:
        """Gains, by body row."""
        roster, own = self._roster, self._roster.row_of(viewer)
        if not roster.readout.is_current():  # one of them may be gone; the next tick will know
            return {}
        gains = {own: 1.0} if roster.rows["sound"][own] else {}
        self._heard_age += dt
        if (
            self._heard_age < _NEIGHBOUR_INTERVAL
            and self._heard_by == (viewer, roster.readout)
            and dt
        ):
            return self._heard | gains
        self._heard_age, self._heard_by, self._heard = 0.0, (viewer, roster.readout), {}
        if len(roster.readout.wheels) > len(viewer.wheels):
            bodies = roster.readout.body_table
            is_other = roster.rows["sound"] & (bodies["kind"] == BodyKind.WHEELED)
            is_other[own] = False
            rows = np.flatnonzero(is_other)
            ranges = np.linalg.norm(bodies["position"][rows] - eye, axis=1)
            for index in ranges.argsort()[:NEIGHBOURS].tolist():
                if ranges[index] < _EARSHOT:
                    gain = 0.7 / max(float(ranges[index]) / _FULL_RANGE, 1.0)
                    self._heard[int(rows[index])] = gain
        return self._heard | gains


def _load(manager: AudioManager, name: str) -> AudioSound:
    return manager.get_sound(_file(name), False, AudioManager.SM_sample)


@functools.cache
def _file(name: str) -> str:
    """Panda3D plays only files, so each sound is written to a disk in memory."""
    files = VirtualFileSystem.get_global_ptr()
    if not files.is_directory(_FOLDER):
        files.mount(VirtualFileMountRamdisk(), _FOLDER, 0)
    files.write_file(f"{_FOLDER}/{name}.wav", waves.wav_bytes(name), False)
    return f"{_FOLDER}/{name}.wav"
