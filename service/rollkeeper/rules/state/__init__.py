"""What the rules know of an encounter: the game, and the table around it."""
