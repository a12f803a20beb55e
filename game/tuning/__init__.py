"""Changes the settings of the driven vehicle and of the ground while the world runs."""
