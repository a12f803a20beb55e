"""Values that more than one command line takes."""

import argparse
import re

_SIZES = range(64, 8193)


def picture_size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)[xX](\d+)", text)
    if not match or int(match[1]) not in _SIZES or int(match[2]) not in _SIZES:
        raise argparse.ArgumentTypeError(
            f"'{text}' is not allowed. Give WIDTHxHEIGHT, each from {_SIZES[0]} to {_SIZES[-1]}, "
            "such as 1280x720."
        )
    return int(match[1]), int(match[2])
