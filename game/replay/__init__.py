"""Rewinding, replays and recordings of the drive."""
