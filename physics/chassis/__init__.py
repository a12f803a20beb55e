"""The rigid body, and what acts on it directly: the air, the ground and a trailer."""
