"""`skidpad fit`, which saves a set-up as the game does."""

import argparse

from game.lab.fitting import fit_command
from game.tuning.setup_files import save_vehicle

add_arguments = fit_command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return fit_command.run(arguments, save_vehicle)
