perks:
  underEveryPerk: true
  options: {criticalAt: 90, criticalTimes: 2, baseDefense: 20, actionsATurn: 5, ranged: perMetre, ammo: 9}
  combatants:
    - &ash
      name: Ash
      side: crew
      sheet: &sheet
        <<: {str: 12, dex: 10, wis: 5, maxHp: 400, hp: 300, position: {x: 0, y: 0}}
        weapons:
          - {name: Baton, kind: melee, stat: str, damage: 1d6}
          - {name: Pistol, kind: handgun, stat: dex, damage: 1d6}
          - {name: Bow, kind: bow, stat: wis, damage: 1d6, ammo: 1}
        items: [{name: Tonic, heal: 5, count: 2}]
    - &drone {name: Drone, side: security, npc: true, sheet: {<<: *sheet, position: {x: 1, y: 0}, xp: 10}}
    - {<<: *drone, name: Mite, sheet: {<<: *sheet, hp: 1, position: {x: 0, y: 1}}}
  steps:
    - {send: firstAid Ash, dice: [99]}
    - {send: start, dice: [100]}
    - {send: attack Ash Drone Baton, dice: [100]}
    - {send: attack Ash Drone Pistol, dice: [80]}
    - {send: attack Ash Mite Bow, dice: [100]}
    - try: attack Ash Drone Bow
    - move Ash 3,0
    - try: move Ash 14,0
    - try: useItem Ash Tonic
    - reorder turn=Drone Next
    - {send: attack Drone Ash Pistol, dice: [100]}
    - end Enough
    - recover Ash

bands-and-handling:
  options: {ranged: bands, rangeBands: [{upToMetres: 5, penalty: 0}, {upToMetres: 20, penalty: 10}], actionsATurn: 9}
  combatants:
    - *ash
    - {<<: *drone, sheet: {<<: *sheet, position: {x: 5, y: 0}}}
    - {<<: *ash, name: Wren}
  steps:
    - {send: start, dice: [100, 1]}
    - attack Ash Drone Pistol
    - drop Ash Tonic
    - give Ash Wren Baton
    - move Ash -5,0
    - try: pickUp Ash Tonic
    - drop Ash Tonic
    - pickUp Ash Tonic
    - attack Ash Drone Pistol
    - move Ash -15,0
    - {changeOptions: {options: {ranged: perMetre, penaltyEvery: 3}, reason: Finer}}
    - attack Ash Drone Pistol
    - hazard 1d6 Ash,Drone
