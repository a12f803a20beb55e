"""The commands that import vehicles and tyres from other programs, and that check files."""
