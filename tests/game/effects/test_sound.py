import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.effects import mix, waves
from game.effects.sound import Sound
from tests.support import add_car, rotation_about

ROOT = Path(__file__).parents[3]
SWITCH = "effects.vehicle sound"


def play(arguments, **environment):
    command = [sys.executable, "-m", "tests.game.effects.recording", *map(str, arguments)]
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def heard(rig):
    voices = mix.loops(rig.car, rig.effects.sound.hearing(rig.car))
    return {name: voice for name, voice in voices.items() if voice.gain > 0.02}


class Speaker:
    """Stands in for Panda3D's manager, and remembers what each sound was told."""

    class Track:
        def __init__(self, name):
            self.name, self.volume, self.plays, self.is_playing = name, 0.0, 0, False

        def set_volume(self, volume):
            self.volume = volume

        def play(self):
            self.plays, self.is_playing = self.plays + 1, True

        def stop(self):
            self.is_playing = False

        def set_loop(self, _): ...
        def set_play_rate(self, _): ...

    def __init__(self, rig):
        self.rig, self.tracks = rig, []
        rig.effects.sound = Sound(self, rig.effects._palette, rig.effects._roster)

    def is_valid(self):
        return True

    def get_sound(self, path, *_):
        self.tracks.append(self.Track(Path(path).stem))
        return self.tracks[-1]

    def run(self, seconds, is_paused=False):
        rig = self.rig
        for _ in range(round(60 * seconds)):
            rig.run(1 / 60)
            rig.effects.draw(1.0, 1 / 60, rig.car, is_paused)

    def volumes(self, name):
        return [each.volume for each in self.tracks if each.name == name and each.is_playing]

    def plays(self, name):
        return sum(each.plays for each in self.tracks if each.name == name)


def test_the_recorded_engine_note_follows_the_revs_and_the_volume(tmp_path):
    recording, settings = tmp_path / "sound.wav", tmp_path / "alsoft.conf"
    settings.write_text(
        f"frequency=24000\nchannels=mono\nsample-type=int16\n[wave]\nfile={recording}\n"
    )
    state, *revs = play(
        [0, 1, 0.15, 1, 0.15, 0.25], ALSOFT_DRIVERS="wave", ALSOFT_CONF=str(settings)
    )
    assert state == "device"
    content = recording.read_bytes()
    data = content[content.index(b"data") + 8 :]
    signal = np.frombuffer(data[: len(data) // 2 * 2], "<i2") / 32768
    is_sounding = np.convolve(np.abs(signal), np.ones(1200) / 1200, "same") > 0.002
    notes = np.split(signal, np.flatnonzero(np.diff(is_sounding)))[1::2]
    assert len(notes) == 3
    assert float(revs[1]) > 1.5 * float(revs[0])
    for note, rpm in zip(notes, map(float, revs), strict=True):
        spectrum = np.abs(np.fft.rfft(note * np.hanning(len(note)), 240_000))
        assert spectrum.argmax() / 10 == pytest.approx(2 * rpm / 60, rel=0.02)  # four cylinders
    assert notes[2].std() / notes[1].std() == pytest.approx(0.25, rel=0.15)


def test_with_no_sound_device_it_runs_silently():
    assert play([], ALSOFT_DRIVERS="none") == ["silent"]


@pytest.mark.parametrize("name", waves.LOOPS)
def test_a_loop_has_no_seam_offset_or_clipping(name):
    samples = waves.samples(name)
    assert abs(samples[0] - samples[-1]) <= np.abs(np.diff(samples)).max()
    assert abs(samples.mean()) < 0.02
    assert 0.15 < samples.std() < 0.3
    assert (np.abs(samples) > 0.98).mean() < 0.001


@pytest.mark.parametrize(
    ("material", "rolling", "sliding"),
    [
        ("asphalt", {"road"}, {"road", "skid"}),
        ("cobbles", {"road", "rough"}, {"road", "rough", "skid"}),
        ("kerb", {"road", "ribs"}, {"road", "ribs", "skid"}),
        ("sand", {"off_road"}, {"off_road"}),
        ("gravel", {"off_road", "rough"}, {"off_road", "rough"}),
        ("ice", set(), set()),
    ],
)
def test_tyres_sound_by_the_surface(rig_on, material, rolling, sliding):
    rig = rig_on(material, settings={"engine.kind": "none"}, speed=20)
    rig.run(0.3)
    assert heard(rig).keys() == rolling | {"wind"}
    rig.car.controls.brake = 1
    rig.run(0.4)
    assert heard(rig).keys() == sliding | {"wind"}


def test_ribs_sound_at_speed_over_period_and_a_material_sets_its_pitch(rig_on):
    rig = rig_on("kerb", ground={"material": {"kerb": {"sound_pitch": 2}}}, speed=20)
    rig.run(0.1)
    assert heard(rig)["ribs"].rate * waves.RIB_RATE == pytest.approx(20 / 0.5, rel=0.02)
    assert heard(rig)["road"].rate == pytest.approx(2, rel=0.02)


def test_an_engine_under_load_is_louder_and_a_motor_whines(rig_on):
    rig = rig_on(speed=20)
    rig.run(0.3)
    coasting = {name: voice.gain for name, voice in heard(rig).items() if "engine" in name}
    rig.car.controls.throttle = 0.7
    rig.run(1)
    pulling = {name: voice.gain for name, voice in heard(rig).items() if "pulling" in name}
    assert all("coasting" in name for name in coasting)
    assert np.linalg.norm([*pulling.values()]) > np.linalg.norm([*coasting.values()]) > 0
    rig.car.set("engine.kind", "electric")
    rig.run(0.1)
    assert heard(rig).keys() - {"road", "wind", "skid"} == {"motor"}


@pytest.mark.parametrize(
    ("material", "kind"), [("metal", "hard"), ("ice", "hard"), ("mud", "soft")]
)
def test_a_body_lands_and_drags_by_the_surface(rig_on, material, kind):
    rig = rig_on(material)
    speaker, other = Speaker(rig), {"hard": "soft", "soft": "hard"}[kind]
    rig.car.rotation, rig.car.position = rotation_about("x", 180), (0, 0, 1.4)
    rig.car.velocity = 15, 0, 0
    speaker.run(1.2)
    assert 1 <= speaker.plays(f"{kind}_impact") <= 3
    assert speaker.volumes(f"{kind}_drag")[0] > 0.05
    assert speaker.plays(f"{other}_impact") == speaker.plays(f"{other}_drag") == 0


def test_hitting_a_crate_is_heard_and_a_teleport_is_not(rig_on):
    rig = rig_on()
    speaker = Speaker(rig)
    rig.world.add_box((1, 1, 1), (10, 0, 0.5), mass=60)
    speaker.run(0.1)
    rig.car.teleport((0, 0, 0), speed=15)
    speaker.run(0.3)
    assert speaker.plays("hard_impact") == speaker.plays("soft_impact") == 0
    speaker.run(0.4)
    assert speaker.plays("hard_impact") >= 1


def test_volume_scales_it_and_mute_pause_and_a_vehicles_switch_silence_it(rig_on):
    rig = rig_on()
    speaker, idle = Speaker(rig), "engine_low_coasting"
    levels = []
    for volume in (1, 0.5):
        rig.console.execute(f"sound.volume {volume}")
        speaker.run(0.5)
        levels += speaker.volumes(idle)
    assert levels[1] == pytest.approx(levels[0] / 2, rel=0.02)
    for off, on in (
        ("sound.mute on", "sound.mute off"),
        (f"{SWITCH} off", f"{SWITCH} on"),
        ("", ""),
    ):
        rig.console.execute(off)
        speaker.run(0.4, is_paused=not off)
        assert not any(track.is_playing for track in speaker.tracks)
        rig.console.execute(on)
        speaker.run(0.1)
        assert speaker.volumes(idle)


def test_the_two_nearest_other_vehicles_are_heard_by_their_distance(rig_on):
    rig = rig_on()
    speaker = Speaker(rig)
    others = [add_car(rig.world, position=(0, y, 0)) for y in (90, 12, 24, 60)]
    rig.pose((0, 0, 0.5), (1, 0, 0.5))
    speaker.run(0.5)
    far, near, own = sorted(speaker.volumes("engine_low_coasting"))
    assert own > near == pytest.approx(2 * far, rel=0.02)
    rig.world.remove(others[1])
    rig.effects.draw(1.0, 1 / 60, rig.car)
    speaker.run(0.5)
    assert sorted(speaker.volumes("engine_low_coasting"))[1] == pytest.approx(far, rel=0.02)


@pytest.mark.parametrize(("material", "voice"), [("cobbles", "rough"), ("kerb", "ribs")])
def test_rough_ground_is_as_loud_at_any_speed(rig_on, material, voice):
    gains = []
    for speed in (15, 30, 60):
        rig, heard_gains = rig_on(material, speed=speed), []
        for _ in range(30):
            rig.run(1 / 30)
            heard_gains.append(heard(rig)[voice].gain)
        gains.append(np.mean(heard_gains))
    assert gains == pytest.approx([gains[0]] * 3, rel=0.1)


@pytest.mark.parametrize(("cylinders", "rpm"), [(3, 1500), (4, 4000), (8, 2500), (12, 6000)])
def test_the_engine_note_is_at_the_firing_frequency(rig_on, cylinders, rpm):
    rig = rig_on(settings={"engine.cylinders": cylinders})
    rig.car.engine_rpm = rpm
    voices = {name: voice for name, voice in heard(rig).items() if "engine" in name}
    assert voices
    for name, voice in voices.items():
        hertz = np.abs(np.fft.rfft(waves.samples(name))).argmax() / waves.SECONDS
        assert hertz * voice.rate == pytest.approx(rpm / 60 * cylinders / 2, rel=0.01)


def test_a_turbo_whistles_louder_and_higher_as_its_boost_builds(rig_on):
    rig = rig_on(settings={"turbo.boost_kpa": 100}, speed=30)
    rig.run(0.1)
    assert "turbo" not in heard(rig)
    rig.car.gear, rig.car.controls.throttle = 3, 1
    rig.run(0.6)
    early = heard(rig)["turbo"]
    rig.run(1.5)
    assert np.all(np.array(heard(rig)["turbo"]) > 1.15 * np.array(early))


def test_a_stalled_engine_is_silent_until_the_starter_turns_it(rig_on):
    rig = rig_on(settings={"gearbox.clutch": "manual"})
    rig.car.engine_rpm = 0
    rig.run(0.1)
    assert not heard(rig)
    rig.car.controls.starter = True
    rig.run(0.2)
    assert "starter" in heard(rig)
