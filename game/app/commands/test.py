"""`skidpad test`, with the game for `--watch`."""

import argparse

from game.lab import command
from game.lab.study import Study

add_arguments = command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return command.run(arguments, _watch)


def _watch(study: Study) -> bool:
    from game.app.watch import watch  # here, so that only --watch loads the renderer

    return watch(study)
