"""What every other package builds on: the base model, names, limits, refusals, input and files."""
