"""Campaigns: people with one link each, a library, and encounters that follow one another."""
