"""Vehicle simulation, with no window, scene graph, sound or input."""
