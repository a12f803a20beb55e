"""Levels that test themselves: scripted drives, a geometry audit, and a guided tour."""
