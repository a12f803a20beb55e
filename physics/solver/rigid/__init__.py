"""Rigid contact: hulls, loose bodies, sidewalls and rims, solved in the substeps."""
