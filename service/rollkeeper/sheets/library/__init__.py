"""Filling a library from files. `stocking.read_files` is the way in."""
