"""What is kept or read of a world: snapshots, frames, telemetry and readouts."""
