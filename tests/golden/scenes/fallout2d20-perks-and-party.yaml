perks:
  underEveryPerk: true
  options: {startingAp: 6, scene: [dark]}
  combatants:
    - &ada
      name: Ada
      side: players
      sheet: &sure
        <<: &sheet {str: 7, per: 9, end: 6, cha: 4, int: 7, agi: 8, lck: 9, maxHp: 200, hp: 150}
        skills: {smallGuns: 3, meleeWeapons: 2, medicine: 3}
        modifiers: [{stat: difficulty, value: -9, source: Genius}]
        items: [{kind: stimpak, count: 3}]
        weapons:
          - &pistol {name: Pistol, skill: smallGuns, damage: 12, fireRate: 2, ammo: 40}
          - &bat {name: Bat, skill: meleeWeapons, damage: 12, stowed: true}
    - &brute {name: Brute, side: raiders, npc: true, sheet: {<<: *sheet, per: 4, dr: [{physical: 1}], xp: 10, weapons: [{<<: *pistol, name: Spit}]}}
    - &rat {name: Rat, count: 3, side: raiders, npc: true, sheet: {body: 1, mind: 1, maxHp: 1}}
  steps:
    - start
    - try: usePerk Ada "use ap"
    - try: usePerk Ada "use gmAp"
    - &again setConditions Ada majorActions=0 minorActions=0 Again
    - try: usePerk Ada "use hp"
    - try: usePerk Ada "use effect"
    - *again
    - try: usePerk Ada "use selfDamage"
    - try: usePerk Ada "use zoneDamage"
    - *again
    - &fresh setAp party=6 Fresh
    - draw Ada Bat
    - aim Ada
    - try: interact Ada A lever
    - try: attack Ada "Rat 1" Pistol buyDice=1 extraAmmo=1
    - try: attack Ada Brute Bat
    - *again
    - *fresh
    - try: attack Ada Brute Pistol location=torso
    - *again
    - try: attack Ada Brute Pistol pause
    - try: reroll Ada 1
    - try: resume Ada
    - try: reroll Ada 1
    - try: rerollLocation Ada
    - try: resume Ada
    - *again
    - *fresh
    - {send: test Ada repair difficulty=20, dice: [20, 20]}
    - *again
    - try: defend Ada extraDefense
    - useItem Ada stimpak
    - *again
    - try: sprint Ada 1
    - endTurn Ada
    - try: move Brute 0
    - try: attack Brute Ada Spit modifiers=difficulty-9:Rage
    - end Enough
    - firstAid Ada Ada heal

chosen-perks:
  options: {startingAp: 6}
  combatants:
    - <<: *ada
      sheet:
        <<: *sure
        weapons: [{<<: *pistol, perks: [{name: Hot load, cost: {ammo: 2}, rules: [{stat: damageDice, add: 2}]}]}]
        perks:
          - {name: Second look, cost: {luck: 1}, rules: [{stat: d20Rerolls, add: 1}, {stat: complications, add: -1}]}
          - {name: Finesse, timesAFight: 1, rules: [{stat: damageRerolls, add: 3}]}
          - {name: Center mass, timesATurn: 1, rules: [{stat: locationRerolls, add: 1}]}
          - {name: Gun fu, cost: {ap: 1}, rules: [{stat: extraTargets, add: 2}]}
          - {name: Slayer, cost: {luck: 1}, rules: [{stat: criticalAt, set: 1}]}
          - {name: Vow, chosen: true, rules: [{stat: forbidden, add: 1}]}
    - *brute
    - {<<: *brute, name: Thug, count: 2}
  steps:
    - start
    - try: attack Ada Brute Pistol use=Vow
    - attack Ada Brute Pistol pause use="Hot load"
    - reroll Ada 1 use="Second look"
    - resume Ada
    - reroll Ada 1,2,3 use=Finesse
    - rerollLocation Ada use="Center mass"
    - try: rerollLocation Ada
    - resume Ada use="Gun fu"
    - *again
    - try: attack Ada Brute Pistol use=Finesse
    - attack Ada Brute Pistol use=Slayer modifiers=damageDice-9:Damp
    - *again
    - {send: test Ada repair use="Second look", dice: [20, 20]}
    - *again
    - attack Ada Brute Pistol pause use="Second look"
    - skip
    - refillLuck

power-armor-and-shared-ammo:
  combatants:
    - <<: *ada
      sheet:
        <<: *sure
        ammo: [{name: 10mm, count: 5}]
        items: [{kind: chem, name: Psycho}, {kind: misc, name: Fuse}, {kind: chem, name: Brew, turns: 2, rules: [
          {at: taken, stat: ap, add: 1}, {at: taken, stat: gmAp, add: 1}, {at: taken, stat: hp, add: 1},
          {at: taken, stat: effect, add: 1, modifiers: [{stat: dr, value: 1, source: Brew}]},
          {stat: maxHp, add: 3}, {stat: luckPoints, add: 1}]}]
        weapons:
          - {name: Pistol, skill: smallGuns, damage: 12, ammoKind: 10mm, effects: {spread: true}}
          - {name: Carbine, skill: smallGuns, damage: 3, ammoKind: 10mm}
          - {name: Bow, skill: athletics, damage: 3, ammoKind: Arrows, ammo: 2}
    - <<: *brute
      sheet:
        <<: *sheet
        per: 4
        caps: 5
        xp: 10
        powerArmor: {pieces: [{location: torso, hp: 9, physical: 2}, {location: head, hp: 1, energy: 1}]}
  steps:
    - useItem Ada Psycho
    - useItem Ada Brew
    - try: useItem Ada Fuse
    - hazard 9 energy Ada,Brute location=head vicious piercing=1
    - hazard 3 radiation Brute
    - start
    - attack Ada Brute Pistol location=torso
    - drop Ada 10mm count=2
    - *again
    - pickUp Ada 10mm
    - attack Ada Brute Bow
    - *again
    - setAmmo Ada Carbine 1 Counted
    - move Ada prone
    - damage Brute 900 A mine
    - loot Ada Brute
    - grant Ada radAway
    - dismiss

perks-that-run-out:
  options: {startingAp: 6}
  combatants:
    - <<: *ada
      sheet:
        <<: *sure
        luckPoints: 1
        weapons: [{<<: *pistol, ammo: 1}, {<<: *pistol, name: Rifle}]
        perks:
          - {name: Gun fu, rules: [{stat: extraTargets, add: 2}]}
          - {name: Keen, rules: [{stat: d20Rerolls, add: 2}]}
          - {name: Calm, rules: [{stat: complications, add: -9}, {stat: complications, add: -1}, {stat: complicationRange, add: 4}]}
          - {name: Twice, cost: {luck: 1}, rules: [{stat: extraTargets, add: 2}]}
          - {name: Thick skin, rules: [{stat: dr, add: 2}, {stat: injuredAt, add: 30}]}
          - {name: Gloat, timesAFight: 1, rules: [{at: hit, stat: ap, add: 1}]}
    - {<<: *brute, sheet: {<<: *sure, per: 4, weapons: [*pistol]}}
    - {<<: *brute, name: Thug, count: 4}
  steps:
    - {send: test Ada repair, dice: [20, 20]}
    - start
    - attack Ada Brute Pistol
    - *again
    - attack Ada Brute Rifle use=Twice,Gloat
    - *again
    - attack Ada Brute Rifle pause modifiers=difficulty+29:Smoke
    - reroll Ada 1
    - reroll Ada 2
    - resume Ada use=Keen
    - *again
    - ready Ada He moves
    - endTurn Ada
    - attack Brute Ada Pistol
    - attack Ada Brute Rifle pause
    - skip

a-chem-wears-off:
  combatants:
    - {<<: *ada, sheet: {<<: *sure, maxHp: 5, hp: 5}}
    - *brute
  steps:
    - start
    - {addEffect: {target: Ada, name: Buffout, rules: [{stat: maxHp, add: 5}]}}
    - damage Ada 6 type=radiation A leak
    - endEffect Ada Buffout Worn off

other-tests:
  options: {startingAp: 6}
  combatants:
    - <<: *ada
      sheet:
        <<: *sheet
        injuries: [{location: leftLeg}]
        weapons:
          - {<<: *pistol, qualities: {accurate: true}, effects: {burst: true, persistent: true}, modifiers: [{stat: difficulty, value: -9, source: Scope}]}
    - {<<: *brute, name: Handy, side: players, sheet: {<<: *sheet, per: 1, origin: robot}}
    - *brute
    - {<<: *brute, name: Thug, sheet: {<<: *sheet, per: 1, maxHp: 3, hp: 3}}
  steps:
    - sleep Ada modifiers=difficulty+9:Noise
    - test Ada repair helpers=Handy
    - {test: {actor: Ada, skill: sneak, opponent: {name: Brute, skill: survival}, modifiers: [{stat: difficulty, value: 9, source: Noise}]}}
    - {test: {actor: Ada, skill: sneak, opponent: {name: Brute, skill: survival}, modifiers: [{stat: difficulty, value: -9, source: Dark}]}}
    - assist Handy Thug skill=repair
    - damage Thug 3 type=radiation A leak
    - dismiss Thug
    - {join: {<<: *brute, name: Goon}}
    - start
    - *fresh
    - aim Ada
    - attack Ada Brute Pistol extraDamage=1 burstTargets=Goon
    - *again
    - stopPersistent Ada Brute modifiers=difficulty+9:Napalm
    - *again
    - commandNpc Ada Handy
    - move Ada cover=4
    - dispute 22 Too much cover
    - uphold 24 undo It was

perks-with-nothing-to-do:
  combatants:
    - <<: *ada
      sheet:
        <<: *sheet
        weapons: [{name: Grenade, skill: explosives, damage: 6, qualities: {blast: true}}]
        perks:
          - {name: Calm, rules: [{stat: complications, add: -2}]}
          - {name: Calmer, cost: {luck: 1}, rules: [{stat: complications, add: -1}]}
          - {name: Big bang, chosen: true, rules: [{stat: piercing, add: 1}]}
    - *brute
  steps:
    - {send: test Ada repair use=Calmer, dice: [20, 20]}
    - start
    - attack Ada Brute Grenade pause modifiers=difficulty+9:Smoke
    - resume Ada
    - resume Ada use="Big bang"
