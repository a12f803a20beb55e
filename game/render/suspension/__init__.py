"""Arms, rods, springs, dampers, axles and driveshafts, which move with the solved geometry."""
