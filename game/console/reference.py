"""A released name of the program `python -m game.app.console_reference`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("game.app.console_reference", run_name="__main__")
