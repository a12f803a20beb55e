"""Measurements that need no window: manoeuvres, telemetry and the benchmark."""
