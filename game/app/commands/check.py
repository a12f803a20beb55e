"""`skidpad check`, with the check of the overlays, cameras and actions that stations name."""

import argparse

from game.imports import check
from game.qa.validation import check_stations

add_arguments = check.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return check.run(arguments, check_stations)
