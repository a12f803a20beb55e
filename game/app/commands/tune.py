"""`skidpad tune`, which saves a set-up as the game does."""

import argparse

from game.lab import tune_command
from game.tuning.setup_files import save_vehicle

add_arguments = tune_command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return tune_command.run(arguments, save_vehicle)
