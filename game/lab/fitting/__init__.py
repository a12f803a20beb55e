"""Following a real drive's log, and fitting a vehicle to it."""
