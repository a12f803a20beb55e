"""`skidpad follow`, with the game for `--watch`."""

import argparse
from collections.abc import Sequence

from game.formats.log import Signal
from game.lab.fitting import follow_command
from game.lab.fitting.follower import Following

add_arguments = follow_command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    def on_screen(runs: Sequence[Following]) -> list[list[dict[str, Signal]]]:
        from game.app.watch import Showing, watch  # here, so that only --watch loads the renderer

        return watch([Showing(arguments.log.name, each.start) for each in runs], arguments.vehicle)

    return follow_command.run(arguments, on_screen)
