"""The tables, and the order of a tick and of a substep."""
