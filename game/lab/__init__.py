"""Measurements that need no window: manoeuvres, studies, tyre plots and the export."""
