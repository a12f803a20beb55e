"""Keys, gamepads and steering wheels, and what they do to the car's controls."""
