"""`skidpad tyre`, with a window for its plot."""

import argparse

from game.lab import tyre_command
from physics.settings import SettingError

add_arguments = tyre_command.add_arguments


def run(arguments: argparse.Namespace) -> int:
    return tyre_command.run(arguments, _show)


def _show(png: bytes) -> None:
    # Imported here, so that --output does not load the renderer.
    from game.app.picture_window import show_picture
    from game.render.window import DisplayError

    try:
        show_picture(png)
    except DisplayError:
        raise SettingError("no window can be opened. Give --output FILE.png.") from None
