"""The body and what joins it to the wheels, the air, the ground and a trailer."""
