"""A policy driving in the game itself, with its cameras, overlays and replays."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from game.app.launch import Options, launch
from game.console import Console
from game.environments.episodes import TICKS_A_STEP, Episodes
from game.session import Sandbox


def show(
    episodes: Episodes,
    policy: Callable[[Any], ArrayLike],
    flags: Mapping[str, Any],
) -> None:
    world, (car,) = episodes.world, episodes.fleet.vehicles

    def begin(console: Console, sandbox: Sandbox) -> None:
        ticks = 0

        def restart() -> None:
            episodes.start(np.ones(1, bool), along=0.0)
            sandbox.cut()

        def tick() -> None:
            nonlocal ticks
            if ticks % TICKS_A_STEP == 0:
                episodes.act(np.asarray(policy(episodes.observations()[0]))[None])
            world.step()
            ticks += 1
            if ticks % TICKS_A_STEP == 0 and episodes.judge().is_over[0]:
                restart()

        sandbox.check(car.spec)
        sandbox.show(episodes.level, world, car, tick)
        restart()

    launch(Options(**flags), begin)
