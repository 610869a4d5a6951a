"""Exact chances, and play-testing by simulation. Nothing here touches a deck."""
