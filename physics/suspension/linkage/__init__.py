"""Linkages: hardpoints or rig data, solved when a file loads into tables for the substeps."""
