"""The commands that every system shares, each with its events."""
