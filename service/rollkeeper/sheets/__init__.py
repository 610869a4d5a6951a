"""Character sheets as people have them, read into combatants. `importing` is the way in."""
