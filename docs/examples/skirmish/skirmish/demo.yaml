title: The toll bridge
ruleset: skirmish
combatants:
  - {name: Knight, side: travellers, sheet: {might: 3, agility: 0, armor: 5, maxHp: 20, damageDie: 8}}
  - {name: Scout, side: travellers, sheet: {might: 1, agility: 3, armor: 1, maxHp: 14, damageDie: 6}}
  - {name: Bandit, count: 2, side: bandits, npc: true, sheet: {might: 2, agility: 1, armor: 1, maxHp: 11}}
