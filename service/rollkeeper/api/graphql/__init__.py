"""The main API. Its commands, events, sheets and states are derived from the models."""
