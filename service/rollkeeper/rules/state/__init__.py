"""What the rules know of an encounter: the game, and the register beside it."""
