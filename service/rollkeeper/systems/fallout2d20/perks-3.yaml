# What version 3 changes in perks.yaml. Each entry takes the place of the one with its name.

perks:
  - name: Pyromaniac
    rules:
      - {stat: damageDice, add: 1, per: rank, when: incendiary}
  - name: Piercing Strike
    rules:
      - {stat: piercing, add: 1, when: melee, whenAny: [unarmed, bladed]}
  # It adds what STR 10 would, and is no floor, so that another perk's bonus still counts.
  - name: Adrenalin Rush
    rules:
      - {stat: attribute, floor: 10, when: str, provided: [{number: hp, percentOf: maxHp, below: 100}]}
      - {stat: meleeBonus, add: 2, provided: [{number: hp, percentOf: maxHp, below: 100}, {number: str, atMost: 6}]}
      - {stat: meleeBonus, add: 1, provided: [{number: hp, percentOf: maxHp, below: 100}, {number: str, atLeast: 7, atMost: 8}]}

chems:
  - name: Stealth Boy
    device: true
    turns: 2
    rules:
      - {stat: defense, add: 2}
