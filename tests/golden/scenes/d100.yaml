thresholds:
  # Ash hits with the Baton on 48, and gives first aid on 45.
  combatants:
    - &ash
      name: Ash
      side: crew
      sheet: &sheet
        str: 12
        dex: 10
        wis: 5
        maxHp: 400
        weapons:
          - {name: Baton, kind: melee, stat: str, damage: 1d6}
          - {name: Pistol, kind: handgun, stat: dex, damage: 1d6}
          - {name: Shotgun, kind: shotgun, stat: str, damage: 1d6}
          - {name: Rifle, kind: rifle, stat: dex, damage: 1d6}
    - &drone {name: Drone, side: security, npc: true, sheet: *sheet}
  steps:
    - {send: firstAid Ash, dice: [44]}
    - {send: firstAid Ash, dice: [45]}
    - {send: start, dice: [50, 50]}
    - {send: attack Ash Drone Baton distance=2, dice: [47]}
    - try: attack Ash Drone Baton distance=3
    - {send: attack Ash Drone Baton, dice: [48]}
    - try: attack Drone Ash Pistol distance=51
    - try: attack Drone Ash Shotgun distance=101
    - try: attack Drone Ash Rifle distance=551
    - attack Drone Ash Pistol distance=50
    - attack Drone Ash Shotgun distance=100
    - attack Ash Drone Rifle distance=550
    - changeOptions ranged=table By the table
    - attack Ash Drone Shotgun distance=25
    - attack Drone Ash Shotgun distance=26
    - attack Drone Ash Shotgun distance=50
    - attack Ash Drone Shotgun distance=51
    - attack Ash Drone Shotgun distance=75
    - attack Drone Ash Shotgun distance=76
    - attack Drone Ash Shotgun distance=100
    - attack Ash Drone Rifle distance=137
    - attack Ash Drone Rifle distance=138
    - changeOptions ranged=perMetre By the metre
    - attack Drone Ash Pistol distance=51

reordering-to-the-current-turn:
  combatants: [*ash, *drone]
  steps:
    - {send: start, dice: [90, 10]}
    - move Ash 0,0
    - reorder turn=Ash Again
    - try: move Ash 10,1
    - move Ash 6,8

splits:
  options: {playerSplitsDamage: true}
  combatants:
    - {<<: *ash, sheet: {<<: *sheet, armor: [{name: Vest, absorb: 1, durability: 300}]}}
    - {<<: *drone, sheet: {<<: *sheet, modifiers: [{stat: attack, value: 99, source: Laser}]}}
    - {<<: *ash, name: Wren}
  steps:
    - {send: start, dice: [1, 99]}
    - preferSplit Ash hp
    - &hit attack Drone Ash Baton
    - try: endTurn Drone
    - try: attack Drone Ash Baton
    - try: splitDamage Wren 1
    - skip
    - *hit
    - markAway Ash
    - undo
    - remove Ash
    - undo
    - correct Ash status=dead A mine
    - undo
    - correct Ash status=down A mine
    - undo
    - changeOptions playerSplitsDamage=no Faster
    - undo
    - remove Drone
    - splitDamage Ash 1

reach-and-range:
  options: {ranged: table, minDamage: 0}
  combatants:
    - <<: *ash
      sheet:
        <<: *sheet
        speed: 12
        position: {x: 0, y: 0}
        weapons: [{name: Dart, kind: handgun, stat: dex, damage: 1d4-99, range: 8, accuracy: 99}]
        armor: [{name: Vest, absorb: 1, durability: 3}]
    - {<<: *drone, sheet: {<<: *sheet, position: {x: 3, y: 0}}}
  steps:
    - firstAid Ash Drone
    - {send: start, dice: [99, 1]}
    - try: firstAid Ash Drone
    - try: attack Ash Drone Dart distance=4
    - try: move Ash 0,0
    - attack Ash Drone Dart
    - try: recover Ash
    - move Ash 12,0
    - {join: {<<: *ash, name: Late}}
    - undo
    - {send: {join: {<<: *ash, name: Early}}, dice: [100]}
    - skip
    - try: attack Ash Drone Dart
    - skip
    - skip

newcomers:
  combatants: [{<<: *ash, sheet: {<<: *sheet, position: {x: 0, y: 0}}}, *drone, {<<: *ash, name: Wren}]
  steps:
    - {join: {<<: *drone, name: Lurker, hidden: true}}
    - {send: start, dice: [90, 60, 10]}
    - skip
    - reorder order=Drone,Wren,Ash Swapped
    - {send: reveal Lurker, dice: [30]}
    - undo
    - correct Ash clear=position Off the map

back-on-their-feet:
  # Each is raised by the last action of a turn, and so takes a place between two turns.
  combatants:
    - {<<: *ash, sheet: {<<: *sheet, items: [{name: Tonic, heal: 5, count: 2}]}}
    - *drone
  steps:
    - {send: start, dice: [60, 30]}
    - {join: {<<: *ash, name: Wren, sheet: {<<: *sheet, hp: 0}}}
    - {join: {<<: *ash, name: Kit, sheet: {<<: *sheet, hp: 0}}}
    - try: reorder turn=Wren Not in it
    - attack Ash Drone Baton distance=1
    - {send: useItem Ash Tonic Wren, dice: [99]}
    - skip
    - skip
    - attack Ash Drone Baton distance=1
    - {send: useItem Ash Tonic Kit, dice: [45]}
    - skip
    - {correct: {name: Ash, sheet: {position: {x: 1, y: 2}}, reason: On the map}}

no-such-armor:
  options: {playerSplitsDamage: true}
  combatants:
    - {<<: *ash, sheet: {<<: *sheet, armor: [{name: Vest, absorb: 0, durability: 1}]}}
    - {<<: *drone, sheet: {<<: *sheet, modifiers: [{stat: attack, value: 99, source: Laser}]}}
  steps:
    - try: repairArmor Ash 1 As new
    - try: {correct: {name: Ash, sheet: {armor: [{name: Vest, absorb: 0, durability: 2, maxDurability: 1}]}, reason: Better}}
    - try: {changeOptions: {options: {recoverHeals: 1d1000000 + 1}, reason: Too much}}
    - try: {changeOptions: {options: {recoverHeals: plenty}, reason: No roll}}
    - try: {changeOptions: {options: {rangeTable: [{upToPercent: 99, penalty: 0}]}, reason: Too short}}
    - {send: start, dice: [1, 99]}
    - attack Drone Ash Baton distance=1
    - try: splitDamage Ash 2
    - splitDamage Ash 1
