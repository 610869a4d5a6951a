"""What all systems share: combatants, turns, effects, the clock, seats, secrets and disputes."""
