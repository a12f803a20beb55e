"""`skidpad test`, with the game for `--watch`."""

import argparse

from game.lab import command
from game.lab.study import Study

add_arguments = command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return command.run(arguments, _watch)


def _watch(study: Study) -> None:
    from game.app.watch import showings, watch  # here, so that only --watch loads the renderer

    study.take(watch(showings(study), study.jobs[0].setup.vehicle))
