"""A party that lasts: its things, its experience, and what happens between fights."""
