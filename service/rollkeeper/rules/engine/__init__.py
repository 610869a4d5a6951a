"""Commands, events and rulesets, and the one function that decides."""
