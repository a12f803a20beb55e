"""`skidpad qa`, with the game for `--screenshots`."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from game.level import Level
from game.level.stations import Station
from game.qa import command
from game.qa.drive import Outcome

add_arguments = command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return command.run(arguments, _photograph)


def _photograph(level: Level, stations: Sequence[Station], folder: Path) -> Iterator[Outcome]:
    from game.app.qa_pictures import drive_and_photograph  # here: only --screenshots needs the app

    return drive_and_photograph(level, stations, folder)
