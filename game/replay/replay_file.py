"""A drive as a file that holds all that is needed to show it: level, vehicles and frames."""

import functools
import itertools
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import physics
from game.level import Level
from game.replay.archive import Archive
from game.replay.cast import Maker, pack_body, unpack_body
from game.replay.ruts import pack_ruts, unpack_ruts
from game.replay.scenery import pack_scenery, unpack_scenery
from game.replay.tape import Tape
from physics import MAX_BODIES, Frame, Frames
from physics.settings import REQUIRED, SettingError, Table, build, read_toml, setting


@dataclass(frozen=True)
class _Roles:
    """Bodies are counted from 0, in the take's own order."""

    bodies: tuple[int, ...] = setting(REQUIRED, "Places in the cast", "", 0, 10**6)
    rows: tuple[int, ...] = setting(REQUIRED, "What its frames call them", "", 1, MAX_BODIES + 1)
    driven: int = setting(REQUIRED, "The body that the camera follows", "", 0, MAX_BODIES)
    hitches: tuple[tuple[int, int], ...] = setting(REQUIRED, "Tractor, trailer", "", 0, MAX_BODIES)
    tick_rate: float = setting(REQUIRED, "Frames a second", "Hz", 2.5, 10_000)
    length: int = setting(REQUIRED, "Frames", "", 1, 10**9)
    frames: str = setting(REQUIRED, "The array, with a row for each of a frame's numbers")


def pack_replay(tape: Tape, level: Level, world: physics.World) -> Archive:
    if not tape.takes:
        raise SettingError("nothing has been recorded yet. Drive, with replay.megabytes above 0.")
    archive, takes = Archive(), []
    cast: dict[str, int] = {}  # by their JSON, so that alike bodies are described once
    described: dict[physics.Body, int] = {}
    read_once = functools.cache(read_toml)  # a crowd shares a few body styles
    for take in tape.takes:
        bodies = take.layout.bodies
        for body in (each for each in bodies if each not in described):
            described[body] = cast.setdefault(json.dumps(pack_body(body, read_once)), len(cast))
        takes.append(
            {
                "bodies": [described[body] for body in bodies],
                "rows": take.layout.body_rows,
                "driven": bodies.index(take.driven),
                "hitches": [
                    [bodies.index(h.tractor), bodies.index(h.trailer)] for h in take.hitches
                ],
                "tick_rate": take.tick_rate,
                "length": len(take.frames),
                "frames": archive.put(np.nan_to_num(take.frames).T),  # like beside like packs well
            }
        )
    archive.index = {
        "scenery": pack_scenery(level, world, archive),
        "materials": [material.name for material in world.ground.materials_by_row],
        "cast": list(map(json.loads, cast)),
        "takes": takes,
        "wind": world.wind.tolist(),
        "ruts": pack_ruts([each for take in tape.takes for each in take.ruts], archive),
    }
    return archive


class Replay:
    """A world that is never stepped, and the frames to put in it. All is checked here, at once."""

    def __init__(self, archive: Archive, source: object) -> None:
        self.archive = archive
        self._folder = tempfile.TemporaryDirectory(prefix="skidpad-replay-")
        try:
            self._unpack(archive.index, archive)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            self.close()
            detail = str(error).splitlines()[0][:160].rstrip(".") if str(error) else "malformed"
            raise SettingError(f"{source}: damaged ({detail}). Get another copy.") from None

    def show(self, index: int) -> physics.Vehicle:
        """Puts a frame in the world, and returns the driven vehicle."""
        take = int(np.searchsorted(self._starts, index, "right")) - 1
        if take != self._staged or not self._layout.is_current():  # a command may have meddled
            self._stage(take)
        self._layout.write(self._frames[take][index - self._starts[take]])
        self.world.ground.ruts.restore(self._ruts[index])
        return self._driven

    def close(self) -> None:
        self._folder.cleanup()

    def _unpack(self, index: Table, archive: Archive) -> None:
        self.level = unpack_scenery(index["scenery"], archive)
        self.world = physics.World()
        self.level.add_to(self.world)
        self.world.ground.library = self.level.materials
        self.world.wind = index.get("wind", (0, 0, 0))
        self._cast: list[Maker] = [
            unpack_body(table, Path(self._folder.name, str(number)))
            for number, table in enumerate(index["cast"])
        ]
        self._takes = [build(_Roles, table, "take") for table in index["takes"]]
        self._frames: list[Frame] = []
        for number, take in enumerate(self._takes):
            self._stage(number)
            frames = archive.get(take.frames, take.length).T
            self._frames.append(
                self._layout.translated(frames, take.rows, index["materials"], archive.version)
            )
        self._starts = [0, *itertools.accumulate(map(len, self._frames))]
        self.times = np.concatenate([frames[:, 0] for frames in self._frames]).astype(float)
        self._ruts = unpack_ruts(index.get("ruts"), len(self.times), archive)

    def _stage(self, number: int) -> None:
        world, take = self.world, self._takes[number]
        for body in world.bodies:
            world.remove(body)
        world.tick_rate = take.tick_rate
        bodies = [self._cast[place](world) for place in take.bodies]
        vehicles = {i: body for i, body in enumerate(bodies) if isinstance(body, physics.Vehicle)}
        for tractor, trailer in take.hitches:
            world.hitch(vehicles[tractor], vehicles[trailer])
        self._driven: physics.Vehicle = vehicles[take.driven]
        self._layout: Frames = world.frames()
        self._staged: int = number
