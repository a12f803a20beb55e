"""Synthesises every sound. Filters work on the whole spectrum, so a loop has no seam."""

import functools
import io
import wave
import zlib
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from game.formats.mesh import Floats

SAMPLE_RATE = 24_000
SECONDS = 2
LOW_RPM, HIGH_RPM, MOTOR_RPM = 1500.0, 4500.0, 6000.0  # at which those loops are made
TOP_RPM = 12_000.0  # likewise; four cylinders there fire as often as eight do at half of it
RIB_RATE, BUMP_RATE = 30.0, 50.0  # a second, likewise

_COUNT = SAMPLE_RATE * SECONDS
_TIME = np.arange(_COUNT) / SAMPLE_RATE
_HERTZ = np.maximum(np.fft.rfftfreq(_COUNT, 1 / SAMPLE_RATE), 1e-3)
_LOUDNESS = 0.26  # root mean square of a loop, as a share of full scale


def _band(centre: float, octaves: float) -> Floats:
    return np.asarray(np.exp(-0.5 * (np.log2(_HERTZ / centre) / octaves) ** 2))


def _filtered(signal: Floats, response: ArrayLike) -> Floats:
    """With unit deviation."""
    result = np.fft.irfft(np.fft.rfft(signal) * np.asarray(response), _COUNT)
    return np.asarray(result / result.std())


def _hiss(random: Generator, centre: float, octaves: float) -> Floats:
    return _filtered(random.normal(size=_COUNT), _band(centre, octaves) / np.sqrt(_HERTZ))


def _flutter(random: Generator, rate: float, depth: float) -> Floats:
    return np.asarray(np.exp(depth * _hiss(random, rate, 0.7)))


def _knocks(times: Floats, sizes: Floats, ring: Floats) -> Floats:
    """`ring` sounded at each time."""
    pulses = np.bincount((times * SAMPLE_RATE).astype(int) % _COUNT, sizes, _COUNT)
    response = np.fft.rfft(ring)
    response[0] = 0
    return _filtered(np.asarray(pulses, float), response)


def _ring(hertz: float, seconds: float) -> Floats:
    return np.asarray(np.sin(2 * np.pi * hertz * _TIME) * np.exp(-_TIME / seconds))


def _crackle(random: Generator, rate: float, centre: float) -> Floats:
    count = int(rate * SECONDS)
    click = _hiss(random, centre, 0.8) * np.exp(-_TIME * centre / 4)
    return _knocks(random.random(count) * SECONDS, random.exponential(size=count), click)


def _engine(random: Generator, rpm: float, load: float) -> Floats:
    """Four cylinders: two firings a turn, each a little unlike the others, through an exhaust."""
    rate = rpm / 30
    count = round(rate * SECONDS)
    times = (np.arange(count) + random.normal(0, 0.012, count)) / rate
    sizes = np.resize([1.0, 0.78, 0.93, 0.7], count) + random.normal(0, 0.06, count)
    exhaust = _ring(rate, 0.9 / rate) + (0.35 + 0.4 * load) * _ring(2.1 * rate, 0.7 / rate)
    exhaust += (0.15 + 0.9 * load) * (_ring(430, 0.004) + 0.6 * _ring(1150, 0.0018))
    note = _knocks(times, sizes, exhaust)
    breath = _hiss(random, 1700, 1.0) * np.exp(-4 * (_TIME * rate % 1))
    return np.asarray(np.tanh(0.6 * note) + (0.1 + 0.22 * load) * breath)


def _motor(random: Generator) -> Floats:
    turn = 2 * np.pi * MOTOR_RPM / 60 * _TIME
    whine = sum(size * np.sin(order * turn) for order, size in ((8, 1), (4, 0.4), (23, 0.25)))
    return np.asarray(whine + 0.15 * _hiss(random, 900, 1.0))


def _turbo(random: Generator) -> Floats:
    """The compressor's blades whistle over the rush of its air."""
    whistle = np.sin(2 * np.pi * 3200 * _TIME + 1.5 * _hiss(random, 9, 0.8))
    return np.asarray(whistle + 0.8 * _hiss(random, 3800, 0.5))


def _starter(random: Generator) -> Floats:
    """A whining gear, which each compression stroke slows."""
    strokes = 2 * np.pi * 12 * _TIME
    phase = 2 * np.pi * 420 * _TIME + 5 * np.sin(strokes)
    whine = np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.4 * _hiss(random, 1400, 0.8)
    return np.asarray(whine * (1 - 0.5 * np.cos(strokes)))


def _skid(random: Generator) -> Floats:
    """Tread blocks stick and slip at a pitch that wavers."""
    squeal = 0.45 * _hiss(random, 1500, 0.9)
    for hertz, size in ((820, 1.0), (1090, 0.55)):
        phase = (
            2 * np.pi * hertz * _TIME + 3.5 * _hiss(random, 7, 0.9) + 0.7 * _hiss(random, 70, 0.6)
        )
        tone = np.sin(phase) + 0.4 * np.sin(2 * phase) + 0.15 * np.sin(3 * phase)
        squeal += size * tone * _flutter(random, 11, 0.3)
    return squeal


def _ribs(random: Generator) -> Floats:
    count = round(RIB_RATE * SECONDS)
    thud = _ring(95, 0.012) + 0.5 * _ring(240, 0.006) + 0.2 * _ring(700, 0.003)
    return _knocks(np.arange(count) / RIB_RATE, random.normal(1, 0.08, count), thud)


def _rough(random: Generator) -> Floats:
    count = round(BUMP_RATE * SECONDS)
    times = (np.arange(count) + random.random(count)) / BUMP_RATE
    return _knocks(times, random.random(count) + 0.3, _ring(75, 0.015) + 0.4 * _ring(210, 0.007))


def _hard_drag(random: Generator) -> Floats:
    panel = sum(_band(hertz, 0.03) for hertz in (610, 1370, 1930, 2840, 4100))
    grind = _filtered(random.normal(size=_COUNT), panel) + _hiss(random, 2600, 1.0)
    return np.asarray(grind * _flutter(random, 30, 0.4) + 0.8 * _hiss(random, 160, 0.7))


def _hard_impact(random: Generator) -> Floats:
    clang = sum(_ring(hertz, 25 / hertz**0.9) for hertz in random.uniform(180, 2400, 14))
    crunch = _crackle(random, 500, 2200) * np.exp(-_TIME / 0.07)
    return np.asarray(2.5 * _ring(70, 0.08) + 0.3 * clang + 0.8 * crunch)


def _soft_impact(random: Generator) -> Floats:
    scuff = _hiss(random, 380, 1.0) * np.exp(-_TIME / 0.06) * (1 - np.exp(-_TIME / 0.004))
    return np.asarray(_ring(58, 0.09) + 0.5 * _ring(105, 0.05) + 0.25 * scuff)


LOOPS: dict[str, Callable[[Generator], Floats]] = {
    "engine_low_coasting": lambda random: _engine(random, LOW_RPM, 0),
    "engine_low_pulling": lambda random: _engine(random, LOW_RPM, 1),
    "engine_high_coasting": lambda random: _engine(random, HIGH_RPM, 0),
    "engine_high_pulling": lambda random: _engine(random, HIGH_RPM, 1),
    "engine_top_coasting": lambda random: _engine(random, TOP_RPM, 0),
    "engine_top_pulling": lambda random: _engine(random, TOP_RPM, 1),
    "turbo": _turbo,
    "starter": _starter,
    "motor": _motor,
    "skid": _skid,
    "road": lambda random: _hiss(random, 650, 1.0) + 0.6 * _hiss(random, 110, 0.6),
    "off_road": lambda random: _crackle(random, 420, 1500) + 0.9 * _hiss(random, 170, 0.9),
    "ribs": _ribs,
    "rough": _rough,
    "wind": lambda random: _hiss(random, 480, 1.5) * _flutter(random, 1.5, 0.18),
    "hard_drag": _hard_drag,
    "soft_drag": lambda random: _hiss(random, 260, 1.1) + 0.4 * _crackle(random, 150, 800),
}
IMPACTS = {"hard_impact": _hard_impact, "soft_impact": _soft_impact}


def samples(name: str) -> Floats:
    """From -1 to 1."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    if name in IMPACTS:
        signal = IMPACTS[name](random)[: _COUNT // 3] * np.linspace(1, 0, _COUNT // 3)
        return np.asarray(0.95 * signal / np.abs(signal).max())
    signal = LOOPS[name](random)
    return np.asarray(np.tanh((signal - signal.mean()) * (_LOUDNESS / signal.std())))


@functools.cache
def wav_bytes(name: str) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples(name) * 32767).astype("<i2").tobytes())
    return content.getvalue()
