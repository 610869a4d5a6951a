"""Encounter files: what they open, and playing their steps with no ledger."""
