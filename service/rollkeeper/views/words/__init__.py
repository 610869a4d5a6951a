"""Prose for people. Nothing here reaches a ledger, so any of it may be reworded."""
