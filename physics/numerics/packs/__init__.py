"""Tables that store rows four to a pack, so that kernels can go through them in lanes."""
