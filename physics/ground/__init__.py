"""Ground materials: what they are, how a wheel finds one, and their rumble."""
