"""A released name of the program `python -m game.bench.soak`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("game.bench.soak", run_name="__main__")
