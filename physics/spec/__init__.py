"""Vehicle files: their keys, how they are read, and the validated spec that they become."""
