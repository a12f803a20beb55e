"""Everything drawn over the scene. It reads state, and changes it only by console commands."""
