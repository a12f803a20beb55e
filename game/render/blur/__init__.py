"""The blur of a turning wheel."""
