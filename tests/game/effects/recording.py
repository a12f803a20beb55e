"""Run as a program: plays a car through OpenAL, which the test has pointed at a file."""

import sys
import time

import numpy as np
from panda3d.core import AudioManager, load_prc_file_data

from game.effects.palette import Palette
from game.effects.roster import Roster
from game.effects.sound import Sound
from tests.support import add_car, flat_world

load_prc_file_data("test", "audio-library-name p3openal_audio\nnotify-level-audio fatal")
world = flat_world()
car = add_car(world)
car.controls.selector = "N"
touches, roster = world.touches(), Roster(world)
manager = AudioManager.create_AudioManager()
sound = Sound(manager, Palette(world), roster)
print("device" if manager.is_valid() else "silent")
sound.play(car, np.zeros(3), 0.0 if manager.is_valid() else 1.0, 1.0)

for throttle, volume in zip(*[iter(map(float, sys.argv[1:]))] * 2, strict=True):
    car.controls.throttle = throttle
    for _ in range(1200):
        world.step()
    touches.read()
    sound.tick(touches)
    print(car.engine_rpm)
    for level, seconds in ((volume, 0.7), (0.0, 0.3)):
        sound.play(car, np.zeros(3), level, 1.0)
        sound.play(car, np.zeros(3), level, 1.0)
        manager.update()
        time.sleep(seconds)
manager.shutdown()
