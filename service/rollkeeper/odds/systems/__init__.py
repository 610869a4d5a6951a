"""For each system, the exact odds of an attack and the tactic that simulated combatants follow."""
