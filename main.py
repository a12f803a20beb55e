"""Starts the game, as the `skidpad` command does."""

from game.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
