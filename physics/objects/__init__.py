"""The objects that a program holds: views of the solver's rows."""
