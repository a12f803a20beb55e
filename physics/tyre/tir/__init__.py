"""Tyres from Magic Formula property files: reading them, and their equations."""
