"""Does at random all that a user can do to a session, through its commands."""

import contextlib
import itertools
import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

import physics
from game.console import Registry, Variable, values
from game.level import Place
from game.session import Sandbox
from physics import assets
from physics.settings import SettingError

Item = TypeVar("Item")
_MOST_VEHICLES = 10  # beside the level's own
_MOST_CRATES = 4
_CLEAR = 20.0  # m from other vehicles, for a place to be used
_BEYOND = (50_000.0, 0.0, 0.0)
_WORLD_SETTINGS = {
    "tick_rate": ("60", "60", "50", "100"),
    "wheel_rate": ("60", "120", "200", "400"),
    "gravity": ("0 0 -9.81", "0 0 -9.81", "0 0 -3.7", "0 0 -15"),
}
_PIECES = ("ramp", "bumps", "cones", "crate", "station")
_SWITCHES = ("overlay.", "effects.", "show.debug", "show.tuning", "show.plots", "show.curves")


class Meddler:
    def __init__(
        self, registry: Registry, sandbox: Sandbox, levels: Sequence[str], seed: int
    ) -> None:
        self.done: dict[str, int] = {}  # how often each deed was done, and not refused
        self._registry, self._sandbox = registry, sandbox
        self._random = np.random.default_rng(seed)
        self._levels, self._level_number = levels, 0
        self._models = assets.shipped_names("models")
        self._model_number = 0
        self._crates: list[physics.Body] = []
        self._often: list[Callable[[], None]] = [self._spawn, self._teleport, self._hitch]
        self._often += [self._remove, self._tune_vehicle, self._tune_vehicle, self._drop_crate]
        self._seldom: list[Callable[[], None]] = [self._change_vehicle, self._tune_ground]
        self._seldom += [self._tune_world, self._rewind, self._throw_off, self._switch]
        self._seldom += [self._unhitch, self._edit]
        self._edits: int | None = None  # to undo, while the editor is open

    def act(self) -> None:
        """New controls for some vehicles, and one deed."""
        self.leave_editor()
        self._drive()
        self._do(self._any(self._seldom if self._random.random() < 0.3 else self._often))

    def leave_editor(self) -> None:
        if self._edits is not None:
            for _ in range(self._edits):
                self.run("undo")
            self.run("edit", "off")
            self._edits = None

    def next_level(self) -> None:
        self.leave_editor()
        self._level_number += 1
        self._crates.clear()  # they would keep the old world
        self.run("level", self._levels[self._level_number % len(self._levels)])
        self._count("change level")
        for _ in self._models:  # every vehicle, in turn
            self._do(self._spawn)

    def run(self, command: str, *words: object) -> None:
        """Unlike the console, it lets an error through."""
        self._registry.find(command)([str(word) for word in words])

    def _do(self, deed: Callable[[], None]) -> None:
        with contextlib.suppress(SettingError):  # a refusal
            deed()
            self._count(deed.__name__.strip("_").replace("_", " "))

    def _count(self, name: str) -> None:
        self.done[name] = self.done.get(name, 0) + 1

    def _any(self, items: Sequence[Item]) -> Item:
        if not items:
            raise SettingError("there is none.")
        return items[int(self._random.integers(len(items)))]

    def _extras(self) -> list[physics.Vehicle]:
        """The driven vehicle, and the others that the level did not bring."""
        level = self._sandbox.level
        own = len(level.parked) + sum(len(convoy.specs) for convoy in level.convoys)
        return self._sandbox.world.vehicles[own:]

    def _clear_place(self) -> Place:
        """At a station, or on the way out from it."""
        others = [each.position[:2].tolist() for each in self._sandbox.world.vehicles]
        for _ in range(20):
            place = self._any(list(self._sandbox.places.values()))
            ahead, (x, y, z) = self._any((0, 0, -22, 22, -44, 44)), place.position
            x, y = x + ahead * math.cos(place.heading), y + ahead * math.sin(place.heading)
            least = _CLEAR / 4 if self._sandbox.level.convoys else _CLEAR
            if all(math.dist((x, y), other) > least for other in others):
                hits = self._sandbox.world.cast_rays([(x, y, z + 30)], [(x, y, z - 30)])
                if hits.hit[0] and hits.normal[0, 2] > 0.9:
                    return Place((x, y, float(hits.point[0, 2]) + 0.5), place.heading)
        raise SettingError("there is no room.")

    def _drive(self) -> None:
        for car in self._extras():
            if self._random.random() < 0.3:
                wanted = self._random.uniform((-0.2, -3, -8, -1), (1.2, 1.2, 1, 1))
                wanted = wanted.clip((0, 0, 0, -1), 1).tolist()
                for name, value in zip(
                    ("throttle", "brake", "handbrake", "steer"), wanted, strict=True
                ):
                    if car is self._sandbox.car:
                        self.run(name, value)
                    else:
                        setattr(car.controls, name, value)
                car.controls.selector = self._any("DDDDDRN")

    def _spawn(self) -> None:
        if len(self._extras()) >= _MOST_VEHICLES:
            raise SettingError("there are enough.")
        place = self._clear_place()
        self._model_number += 1
        spec = physics.load_vehicle(self._models[self._model_number % len(self._models)])
        self._sandbox.spawn(spec, place.position, place.heading)

    def _remove(self) -> None:
        others = [each for each in self._extras() if each is not self._sandbox.car]
        self._sandbox.world.remove(self._any(others if len(others) > 5 else []))

    def _teleport(self) -> None:
        """Towards another vehicle, so that they meet."""
        car, target, place = (
            self._any(self._extras()),
            self._any(self._extras()),
            self._clear_place(),
        )
        if any(hitch.trailer is car for hitch in car.world.hitches):
            raise SettingError("it goes with its tractor.")
        east, north, _ = (target.position - place.position).tolist()
        heading, speed = math.atan2(north, east), self._random.uniform(0, 30)
        if car is self._sandbox.car:
            self.run("teleport", *place.position, math.degrees(heading), 3.6 * speed)
        else:
            car.teleport(place.position, heading, speed)

    def _hitch(self) -> None:
        world, place = self._sandbox.world, self._clear_place()
        for tractor, trailer in itertools.permutations(self._extras(), 2):
            try:
                world.hitch(tractor, trailer)
            except ValueError:  # most pairs do not fit
                continue
            tractor.teleport(place.position, place.heading)
            return
        raise SettingError("nothing fits.")

    def _unhitch(self) -> None:
        self._sandbox.world.remove(self._any(self._sandbox.world.hitches))

    def _change_vehicle(self) -> None:
        place = self._clear_place()
        self._sandbox.teleport(place.position, place.heading)
        self.run("vehicle", self._any(self._models))

    def _tune_vehicle(self) -> None:
        car = self._any(self._extras())
        variable = self._any_number(self._registry.variables("car."))
        if car is self._sandbox.car:
            self._scale(variable)
        else:
            key = variable.name.removeprefix("car.")
            car.set(key, car.get(key) * self._random.uniform(0.6, 1.5))

    def _tune_ground(self) -> None:
        self._scale(self._any_number(self._registry.family("ground")))

    def _any_number(self, variables: list[Variable]) -> Variable:
        numbers = [each for each in variables if each.setting.kind is float]
        return self._any([each for each in numbers if not each.name.endswith("wheel_rate")])

    def _scale(self, variable: Variable) -> None:
        self.run(variable.name, values.show(variable.default * self._random.uniform(0.6, 1.5)))

    def _tune_world(self) -> None:
        name = self._any(list(_WORLD_SETTINGS))
        self.run(name, *self._any(_WORLD_SETTINGS[name]).split())

    def _switch(self) -> None:
        """An overlay, an effect or a panel, where there is a picture."""
        variables = self._registry.variables()
        switches = [each for each in variables if each.setting.kind is bool]
        self.run("toggle", self._any([e.name for e in switches if e.name.startswith(_SWITCHES)]))

    def _edit(self) -> None:
        """Where there is a picture. The edits stay until the next deed."""
        (x, y, _), piece = self._clear_place().position, self._any(_PIECES)
        self.run("edit", "on")
        self._edits = 0
        for words in (("place", piece, x, y), ("turn", 30), ("duplicate",), ("delete",)):
            self.run(*words)
            self._edits += 1

    def _rewind(self) -> None:
        self.run("rewind", self._random.uniform(0, 1))
        self.run("pause", "off")

    def _throw_off(self) -> None:
        """Off the level, from where it must come back."""
        car = self._any(self._extras())
        if len(car.world.rig_of(car)) > 1:
            raise SettingError("it is hitched.")
        car.teleport(np.add(_BEYOND, (0, self._random.uniform(-9000, 9000), 0)))

    def _drop_crate(self) -> None:
        world, (x, y, z) = self._sandbox.world, self._clear_place().position
        self._crates = [each for each in self._crates if each in world.bodies]
        if len(self._crates) == _MOST_CRATES:
            world.remove(self._crates.pop(0))
        size, mass = self._random.uniform(0.1, 2, 3), self._random.uniform(5, 500)
        self._crates.append(world.add_box(size, (x, y, z + 2), mass))
