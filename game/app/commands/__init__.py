"""The subcommands whose work is done in a lower layer, given what they need from above it."""
