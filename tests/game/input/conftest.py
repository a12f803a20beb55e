"""Virtual SDL devices, which the game finds and reads exactly as it does real ones."""

import ctypes

import pytest

from game.app.saved_settings import SavedSettings
from game.input.bindings import Bindings
from game.input.controllers import Controllers
from game.input.devices import sdl2

FRAME = 1 / 60


class VirtualDevice:
    def __init__(self, name, kind, resting, product):
        self.rumbles = []
        self._description = description = sdl2.SDL_VirtualJoystickDesc()
        description.version = 1
        description.type = kind
        description.name = name.encode()
        description.vendor_id, description.product_id = 0x1209, product
        description.naxes, description.nbuttons, description.nhats = len(resting), 15, 1
        description.Rumble = dict(description._fields_)["Rumble"](self._rumble)
        self._resting = resting
        self.plug_in()

    def plug_in(self):
        self._joystick = sdl2.SDL_JoystickOpen(
            sdl2.SDL_JoystickAttachVirtualEx(ctypes.byref(self._description))
        )
        for axis, reading in enumerate(self._resting):
            self.move(axis, reading)

    def unplug(self):
        if self._joystick is None:
            return
        instance = sdl2.SDL_JoystickInstanceID(self._joystick)
        for index in range(sdl2.SDL_NumJoysticks()):
            if sdl2.SDL_JoystickGetDeviceInstanceID(index) == instance:
                sdl2.SDL_JoystickDetachVirtual(index)
        sdl2.SDL_JoystickClose(self._joystick)
        self._joystick = None

    def move(self, axis, reading):
        raw = round(min(max(reading * 32768, -32768), 32767))
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, raw)

    def button(self, number, is_down):
        sdl2.SDL_JoystickSetVirtualButton(self._joystick, number, is_down)

    def _rumble(self, _, heavy, light):
        self.rumbles.append((heavy / 0xFFFF, light / 0xFFFF))
        return 0


class Desk:
    """A session with controllers, run frame by frame as the game runs it."""

    def __init__(self, session, folder):
        self.session = session
        self.run = session.console.execute
        self.bindings = Bindings(session.console)
        self.controllers = Controllers(
            session.console, session.sandbox, session.clock, session.driver, self.bindings
        )
        self.saved = SavedSettings(session.console, self.bindings, folder)
        self.controllers.devices.start()
        self.has_focus = True
        self.plugged = []

    def play(self, seconds=FRAME):
        for _ in range(round(seconds / FRAME)):
            self.controllers.read(self.has_focus)
            self.session.clock.advance(FRAME)
            self.controllers.write(self.has_focus, FRAME)

    def plug(self, name, resting, kind=sdl2.SDL_JOYSTICK_TYPE_WHEEL, product=1):
        self.plugged.append(VirtualDevice(name, kind, resting, product))
        self.play()
        return self.plugged[-1]

    def plug_pad(self):
        return self.plug("Test pad", [0, 0, 0, 0, -1, -1], sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER)


@pytest.fixture
def desk(session, tmp_path, monkeypatch):  # patches of SDL must outlast the devices
    desk = Desk(session, tmp_path)
    sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_JOYSTICK)  # the devices outlast the game's hold on SDL
    yield desk
    desk.controllers.close()
    for device in desk.plugged:
        device.unplug()
    sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_JOYSTICK)
