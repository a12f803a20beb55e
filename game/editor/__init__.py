"""Builds a level inside the game: its commands, and the mouse and panels that give them."""
