trading:
  combatants:
    - &ada
      name: Ada
      side: players
      sheet: &kit
        <<: &sheet {str: 7, per: 9, end: 6, cha: 4, int: 7, agi: 8, lck: 9}
        skills: {smallGuns: 3, repair: 2, sneak: 6}
        caps: 100
        ammo: [{name: Rivet, count: 30, price: 1, weight: 0.02}]
        items: [{kind: stimpak, count: 3, price: 20}, {kind: repairKit, count: 2}, {kind: misc, name: Key}]
        weapons: [&pistol {name: Pistol, skill: smallGuns, damage: 5, ammoKind: Rivet, price: 50, weight: 4}]
    - &bo {<<: *ada, name: Bo}
    - &trader {<<: *ada, name: Trader, side: town, npc: true}
  steps:
    - trade Ada with=Trader buys="stimpak x2" sells=Pistol
    - trade Ada with=Trader sells="Rivet x10"
    - trade Ada with=Trader buys=Key pays=3
    - trade Bo sells=Pistol earns=25
    - trade Bo buys="stimpak x2" pays=0
    - try: trade Ada with=Trader buys=Key pays=9999
    - try: trade Ada with=Trader sells=stimpak earns=9999
    - try: trade Ada with=Trader buys="stimpak x99"
    - try: trade Ada with=Ada sells=Key
    - try: trade Bo sells=Key
    - trade Bo sells=Key pays=1 earns=1
    - try: trade Bo
    - {try: trade Ada sells=Key earns=5, seat: Mia}

finds:
  combatants: [*ada, *bo]
  steps:
    - &loot
      rollOn:
        table: Cellar
        tables:
          - name: Cellar
            dice: 1d1
            rows:
              - {from: 1, to: 1, result: A crate, thing: caps, count: 11}
              - {from: 1, to: 1, table: Box, count: 3}
              - {from: 1, to: 1, thing: Watch, count: 1d1}
          - {name: Box, rows: [{thing: Rivet, count: 2+1dc, weight: 3}, {thing: Rivet}]}
    - try: grant party found=Watch
    - try: grant party found=caps count=2d6
    - grant party found=caps
    - try: grant Ada found=caps
    - grant Ada found=Watch
    - grant Bo found=Rivet
    - grant party Rivet count=3+2dc
    - *loot
    - newNight
    - try: grant Ada found=Watch
    - {grant: {target: party, count: 2, weapons: [{name: Bat, skill: meleeWeapons, damage: 3}]}}
    - say The door gives way.
    - {send: say actor=Ada After you., seat: Mia}
    - {try: say actor=Bo No. After you., seat: Mia}
    - say secret It was a trap.

apparel:
  combatants:
    - <<: *ada
      sheet:
        <<: *kit
        maxHp: 200
        dr: [{physical: 1, locations: [head]}, {energy: 2}]
        apparel:
          - {name: Shirt, layer: clothing, locations: [torso], physical: 1, worn: true}
          - {name: Vest, layer: armor, locations: [torso], physical: 3, worn: true, weight: 6, carry: 10}
          - {name: Plate, layer: armor, locations: [torso], physical: 4, worn: false}
          - {name: Suit, layer: outfit, locations: [torso, leftLeg], energy: 2, worn: false}
          - {name: Cap, layer: headgear, locations: [head], physical: 1, worn: false}
          - {name: Frame, layer: frame, worn: false}
          - {name: Cuirass, layer: powerArmor, locations: [torso], physical: 8, hp: 10, worn: false}
          - {name: Hull, layer: plating, locations: [torso], physical: 2, worn: false}
    - &robot
      name: Tin
      side: players
      sheet:
        <<: *sheet
        origin: robot
        hp: 5
        apparel:
          - {name: Hull, layer: plating, physical: 2, locations: [mainBody], worn: true}
          - {name: Rack, layer: robotArmor, physical: 1, locations: [mainBody], worn: true}
    - &brute
      name: Brute
      side: raiders
      npc: true
      sheet:
        <<: *sheet
        xp: 200
        modifiers: [{stat: difficulty, value: -9, source: Rage}]
        weapons:
          - {name: Drill, skill: smallGuns, damage: 12, effects: {breaking: true}}
          - {name: Claws, skill: unarmed, damage: 2}
          - {name: Bomb, skill: explosives, damage: 2, qualities: {thrown: true}}
  steps:
    - equip Ada Plate
    - equip Ada Suit
    - equip Ada Shirt
    - equip Ada Vest
    - equip Ada Cap
    - try: equip Ada Cap
    - try: equip Ada Cuirass
    - try: equip Ada Hull
    - try: unequip Ada Plate
    - try: nameArmor Ada Hood row=1
    - unequip Ada Cap
    - nameArmor Ada Hood row=1
    - unequip Ada Shirt
    - nameArmor Ada Cloak clothing
    - try: nameArmor Ada Rags
    - start Brute
    - try: endTurn Ada
    - try: attack Brute Ada Drill location=torso
    - &again setConditions Brute majorActions=0 minorActions=0 Again
    - try: attack Brute Tin Drill location=mainBody
    - end Enough
    - repairArmor Ada
    - equip Ada Frame
    - equip Ada Cuirass
    - damage Ada 14 type=physical location=torso A fall
    - try: useItem Ada repairKit
    - unequip Ada Frame
    - give Ada Tin Vest
    - try: equip Tin Vest
    - drop Ada Shirt
    - pickUp Ada Shirt
    - rest party 2
    - sleep party
    - start
    - damage Brute 99 A wall
    - try: loot Ada Brute Claws
    - loot Ada Brute

asked-tests-and-levels:
  options: {startingAp: 3}
  combatants: [*ada, {<<: *bo, sheet: {<<: *kit, maxHp: 20, initiative: 12, defense: 1}}, *trader, *brute]
  steps:
    - try: takeTest Ada
    - try: withdrawTest
    - askTest sneak 2 label=Creep
    - {send: takeTest Ada, dice: [19, 18]}
    - reroll Ada 1
    - resume Ada
    - takeTest Bo keep
    - askTest repair 1 targets=Bo attribute=str complicationRange=2
    - try: takeTest Ada
    - withdrawTest
    - {send: test Ada repair 1 pause, dice: [19, 18]}
    - try: test Ada repair 1 pause
    - test Bo repair 0
    - resume Ada
    - {try: levelUp Ada skill=repair perk=Toughness, seat: Mia}
    - awardXp party 700
    - try: levelUp Ada skill=sneak perk=Toughness
    - levelUp Ada skill=repair perk=Toughness
    - levelUp Ada skill=repair perk=Toughness
    - try: levelUp Bo skill=melee
    - levelUp Bo skill=repair perk="Intense Training" attribute=agi
    - {send: levelUp Ada skill=barter perk=Toughness, seat: Mia}
    - addEffect Ada Fever untilCured
    - start without=Trader
    - try: levelUp Bo skill=repair perk=Toughness
    - bringIn Trader
    - try: bringIn Trader
    - end Enough
    - sleep Ada
    - cure Ada Fever
    - try: cure Ada Fever
    - start with=Ada,Brute
    - try: attack Ada Bo Pistol
    - remove Brute
    - newNight
