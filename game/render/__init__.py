"""Draws the world. It only reads physics: nothing here changes how a vehicle moves."""
