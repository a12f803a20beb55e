"""Ground materials: their friction curves, how a wheel finds one, and their rumble."""
