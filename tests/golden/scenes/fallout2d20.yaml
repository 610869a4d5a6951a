thresholds:
  combatants:
    - &ada
      name: Ada
      side: players
      sheet: &sheet
        <<: {str: 5, per: 9, end: 6, cha: 4, int: 7, agi: 8, lck: 4, maxHp: 90}
        skills: {smallGuns: 3, meleeWeapons: 2, medicine: 3, survival: 1}
        weapons:
          - &pistol {name: Pistol, skill: smallGuns, damage: 3, fireRate: 2}
          - &bat {name: Bat, skill: meleeWeapons, damage: 3}
    - &brute {name: Brute, side: raiders, npc: true, sheet: {<<: *sheet, per: 4}}
    - {<<: *brute, name: Behemoth, sheet: {<<: *sheet, per: 3, size: big}}
    - {<<: *brute, name: Feral, sheet: {<<: *sheet, per: 2, origin: ghoul, hp: 10}}
  steps:
    - damage Brute 4 location=torso Short
    - damage Brute 5 location=torso Critical
    - damage Behemoth 6 location=torso Short
    - damage Behemoth 7 location=torso Critical
    - damage Feral 2 type=radiation Glow
    - damage Feral 3 type=radiation Glow
    - damage Feral 5 type=radiation Glow
    - damage Feral 6 type=radiation Glow
    - damage Feral 12 type=radiation Glow

staying-prone:
  combatants: [*ada, *brute, {<<: *ada, name: Doc, sheet: {<<: *sheet, per: 1, prone: true}}]
  steps:
    - start
    - move Ada prone
    - end Truce
    - start
    - attack Ada Brute Bat
    - endTurn Ada
    - attack Brute Ada Pistol
    - end Truce
    - move Ada
    - damage Ada 90 A fall
    - heal Ada 20 Luck
    - start
    - try: sprint Ada 2
    - endTurn Ada
    - attack Brute Ada Pistol
    - attack Brute Doc Pistol

a-robot-sleeping:
  combatants:
    - {<<: *ada, name: Codsworth, sheet: {<<: *sheet, origin: robot, hp: 5}}
  steps:
    - try: sleep Codsworth
    - addInjury Codsworth torso A dent
    - try: sleep Codsworth
    - try: rest Codsworth 3

reordering-to-the-current-turn:
  combatants: [*ada, *brute]
  steps:
    - start
    - aim Ada
    - attack Ada Brute Pistol
    - reorder turn=Ada Again
    - try: attack Ada Brute Pistol
    - endTurn Ada

a-weapon-named-as-a-hidden-npc:
  combatants:
    - {<<: *ada, sheet: {<<: *sheet, weapons: [{<<: *bat, name: Spike}]}}
    - *brute
    - {<<: *brute, name: Spike, hiddenSheet: true}
  steps: [start, attack Ada Brute Spike, reveal all]

first-aid:
  options: {startingAp: 6}
  combatants:
    - &doc
      name: Doc
      side: players
      sheet: &sure
        <<: *sheet
        modifiers: [{stat: difficulty, value: -20, source: Genius}]
        items:
          - {kind: stimpak, count: 9}
          - {kind: superStimpak}
          - {kind: chem, heal: 3}
          - {kind: food, heal: 3}
          - {kind: drink, heal: 3}
    - <<: *ada
      sheet: {<<: *sheet, hp: 0, injuries: [{location: head}, {location: torso}, {location: torso}, {location: leftLeg}]}
  steps:
    - try: firstAid Doc Ada heal
    - try: useItem Doc food Ada
    - try: useItem Doc drink Ada
    - useItem Doc chem Ada
    - firstAid Doc Ada stabilise
    - try: firstAid Doc Ada stabilise
    - firstAid Doc Ada heal
    - firstAid Doc Ada heal wake
    - &dying correct Ada status=dying A mine
    - firstAid Doc Ada stabilise wake extraHealing=1
    - *dying
    - firstAid Doc Ada heal item=stimpak extraHealing=2
    - *dying
    - firstAid Doc Ada stabilise item=stimpak
    - *dying
    - firstAid Doc Ada treat location=leftLeg
    - firstAid Doc Ada treat
    - try: useItem Doc stimpak Ada treat=torso,torso
    - useItem Doc superStimpak Ada treat=torso,torso
    - addInjury Ada leftArm A fall
    - correct Ada status=down A fall
    - useItem Doc stimpak Ada treat=leftArm
    - addInjury Ada rightArm A fall
    - firstAid Doc Ada treat item=stimpak extraHealing=1
    - correct Ada hp=80 Nearly well
    - setAp party=6 Fresh
    - firstAid Doc Ada heal item=stimpak extraHealing=9
    - addInjury Doc head A fall
    - addInjury Doc torso A fall
    - addInjury Doc leftLeg A fall
    - addInjury Doc rightLeg A fall
    - setAp party=6 Fresh
    - sleep Doc clearFirst=rightLeg extraInjuries=2
    - move Ada 3
    - useItem Doc food Ada

moving-and-readying:
  options: {startingAp: 6}
  combatants:
    - {<<: *ada, sheet: {<<: *sure, weapons: [*pistol, {<<: *bat, qualities: {parry: true}}]}}
    - *brute
  steps:
    - start
    - try: move Ada 2
    - try: sprint Ada 3
    - {try: move Ada cover=4, seat: Mia}
    - {send: move Ada cover=3, seat: Mia}
    - try: sprint Ada 2
    - aim Ada
    - try: move Ada 1
    - try: aim Ada
    - pass Ada
    - ready Ada He moves
    - endTurn Ada
    - try: move Ada 1
    - attack Ada Brute Pistol
    - try: attack Ada Brute Pistol
    - standingOrders Ada parry
    - attack Brute Ada Bat sneak
    - endTurn Brute
    - ready Ada He moves
    - endTurn Ada
    - attack Ada Brute Pistol
    - setConditions Ada stunned A flash
    - endTurn Brute
    - setAp party=6 Fresh
    - ready Ada He moves
    - endTurn Ada
    - attack Ada Brute Pistol
    - endTurn Brute
    - sprint Ada 2
    - try: move Ada 1
    - attack Ada Brute Pistol
    - setConditions Ada aimed majorActions=0 Again
    - attack Ada Brute Pistol

pauses:
  options: {startingAp: 6}
  combatants:
    - {<<: *ada, sheet: {<<: *sure, weapons: [{<<: *pistol, ammo: 6}]}}
    - *brute
    - {<<: *brute, name: Thug}
  steps:
    - start
    - attack Ada Brute Pistol location=head pause
    - try: endTurn Ada
    - try: resume Brute
    - try: reroll Ada 1,2
    - try: reroll Ada 3
    - correct Brute anatomy=handy A robot after all
    - undo
    - end Truce
    - undo
    - setAmmo Ada Pistol 1 Nearly empty
    - try: resume Ada extraAmmo=2
    - resume Ada extraAmmo=1
    - try: resume Ada extraAmmo=1
    - try: reroll Ada 1,1
    - resume Ada

lasting-harm:
  combatants:
    - <<: *ada
      sheet:
        <<: *sure
        weapons:
          - {<<: *pistol, name: Flamer, effects: {persistent: true}}
          - {<<: *pistol, name: Maul, effects: {breaking: true}}
          - {<<: *pistol, name: Minigun, ammo: 25, effects: {burst: true}, qualities: {gatling: true}}
          - {<<: *pistol, name: Gamma, effects: {radioactive: true}}
    - {<<: *brute, sheet: {<<: *sheet, per: 4, cover: 1, dr: [{physical: 3}]}}
    - {<<: *brute, name: Thug, sheet: {<<: *sheet, per: 3, injuries: [{location: torso, treated: true}]}}
    - {<<: *brute, name: Goon, sheet: {<<: *sheet, per: 2}}
  steps:
    - start
    - {send: attack Ada Brute Maul location=head, dice: [0, 0, 5, 5]}
    - &again setConditions Ada majorActions=0 Again
    - {send: attack Ada Brute Maul location=torso, dice: [0, 0, 5, 1, 1]}
    - *again
    - {send: attack Ada Brute Maul location=head, dice: [0, 0, 5, 1, 1]}
    - *again
    - {send: attack Ada Brute Maul location=torso, dice: [0, 0, 5, 1, 1]}
    - *again
    - attack Ada Brute Maul location=head
    - *again
    - {send: attack Ada Thug Gamma location=torso, dice: [0, 0, 5, 1, 1, 1]}
    - *again
    - {send: attack Ada Brute Minigun location=torso, dice: [0, 0, 5, 5]}
    - *again
    - try: attack Ada Brute Minigun
    - {send: attack Ada Goon Flamer location=head, dice: [0, 0, 5, 5, 1]}
    - *again
    - {send: attack Ada Goon Flamer location=torso, dice: [0, 0, 5, 1, 1]}
    - *again
    - stopPersistent Ada Goon
    - undo
    - setConditions Goon stopPersistent A bucket
    - undo
    - correct Goon anatomy=handy clear=injuries A robot after all
    - reorder turn=Goon On fire
    - endTurn Goon
    - reorder turn=Goon On fire
    - endTurn Goon
    - reorder turn=Goon On fire
    - endTurn Goon

small-print:
  options: {radiationCriticals: false}
  combatants:
    - {<<: *ada, sheet: {str: 1, per: 9, end: 0, cha: 1, int: 1, agi: 9, lck: 0, level: 1}}
    - {<<: *ada, name: Kid, sheet: {str: 1, per: 1, end: 0, cha: 1, int: 1, agi: 1, lck: 3, level: 1}}
    - {<<: *ada, name: Jinx, sheet: {str: 1, per: 1, end: 3, cha: 1, int: 1, agi: 1, lck: 0, level: 1}}
    - {<<: *brute, name: Roach, sheet: {body: 0, mind: 0, level: 0}}
    - <<: *brute
      name: Handy
      sheet:
        body: 7
        mind: 3
        level: 30
        dr: [{physical: 2}]
        weapons: [{name: Spit, skill: energyWeapons, damage: 0}, {name: Unarmed, skill: melee, damage: 0}]
  steps:
    - heal Ada 9 To the full
    - heal Kid 9 To the full
    - heal Jinx 9 To the full
    - heal Roach 9 To the full
    - damage Handy 5 type=physical Anywhere
    - damage Handy 5 type=radiation location=torso A leak
    - {send: test Ada repair, dice: [20, 20]}
    - {send: test Handy other, dice: [20]}
    - takeComplication
    - takeComplication
    - try: takeComplication
    - start Handy
    - {join: {<<: *brute, name: Late, sheet: {body: 0, mind: 0}}}
    - attack Handy Ada Spit
    - setConditions Handy majorActions=0 Again
    - attack Handy Ada Unarmed
    - endTurn Handy

interruptions:
  combatants:
    - *ada
    - {<<: *doc, sheet: {<<: *sure, per: 8}}
    - {<<: *doc, name: Kid, sheet: {<<: *sure, per: 7}}
    - *brute
  steps:
    - start
    - luckyTiming Doc
    - luckyTiming Kid
    - damage Ada 90 A mine
    - endTurn Kid
    - endTurn Doc

last-blows:
  options: {startingAp: 6}
  combatants:
    - <<: *ada
      sheet:
        <<: *sure
        injuries: [{location: torso}]
        weapons:
          - {<<: *pistol, name: Shotgun, damage: 24, effects: {spread: true}}
          - {<<: *pistol, name: Gamma, damage: 2, effects: {radioactive: true}}
          - *bat
    - <<: *brute
      sheet:
        <<: *sheet
        per: 4
        hp: 1
        injuries: [{location: torso, treated: true}, {location: leftLeg, treated: true}]
        dr: [{locations: [head, torso, leftArm, rightArm, leftLeg, rightLeg], physical: 1}]
    - <<: *ada
      name: Kid
      sheet: {<<: *sheet, per: 1, maxHp: 2, dr: [{physical: 1}], weapons: [{<<: *bat, qualities: {parry: true}}]}
  steps:
    - damage Brute 1 type=physical Anywhere
    - standingOrders Kid parry
    - start
    - {send: attack Ada Kid Gamma location=torso, dice: [0, 0, 5, 5]}
    - heal Kid 5 To no avail
    - try: firstAid Ada Kid stabilise
    - *again
    - attack Ada Kid Bat
    - remove Kid
    - *again
    - attack Ada Brute Shotgun pause
    - skip

crawling-and-dropping:
  combatants: [{<<: *ada, sheet: {<<: *sheet, prone: true}}, *brute]
  steps:
    - start
    - attack Ada Brute Bat
    - move Ada 1
    - *again
    - addInjury Ada rightArm A trap
    - try: attack Ada Brute Bat
    - addInjury Ada leftArm A trap
    - try: attack Ada Brute Pistol
    - try: addInjury Ada optics A trap
    - try: damage Ada 1 location=optics A trap
    - correct Ada clear=weapons,inHand Robbed

more-than-anyone-can-bear:
  combatants:
    - {<<: *ada, sheet: {<<: *sure, weapons: [{<<: *pistol, name: Flamer, damage: 18, effects: {persistent: true}}]}}
    - <<: *brute
      sheet:
        <<: *sheet
        per: 1
        maxHp: 900
        injuries: [&cut {location: head},
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut]
  steps:
    - start
    - &burn attack Ada Brute Flamer location=head
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - *burn
    - *again
    - try: addInjury Brute head One more
    - stopPersistent Ada Brute
    - setConditions Brute stopPersistent A lake

stun:
  # What each action costs shows whether its actor was stunned.
  options: {startingAp: 6}
  combatants:
    - {<<: *ada, sheet: {<<: *sure, weapons: [*pistol, {<<: *bat, name: Prod, effects: {stun: true}}]}}
    - {<<: *doc, sheet: {<<: *sure, per: 8}}
    - {<<: *brute, sheet: {<<: *sure, per: 4}}
    - {<<: *brute, name: Thug, sheet: {<<: *sheet, per: 1, hp: 1}}
  steps:
    # Before the fight, a head injury takes no turn away.
    - addInjury Doc head A low beam
    - start
    - &fresh setAp party=6 gm=9 Fresh
    # In her own turn it spares that turn, and takes the next.
    - addInjury Ada head A brick
    - {send: attack Ada Brute Prod location=torso, dice: [0, 0, 5, 3, 3]}
    - addInjury Brute head A brick
    - {send: attack Ada Thug Prod location=torso, dice: [0, 0, 5]}
    - endTurn Ada
    - *fresh
    - firstAid Doc Doc treat
    - endTurn Doc
    # Treating the injury leaves the weapon's Stun.
    - useItem Brute stimpak Brute treat=head
    - try: aim Brute
    - pass Brute
    - try: pass Brute
    - endTurn Brute
    # Treating it in the lost turn gives that turn's actions back.
    - *fresh
    - useItem Ada stimpak Ada treat=head
    - pass Ada
    - aim Ada
    # Taken and treated within one turn, it costs nothing.
    - addInjury Ada head Another brick
    - setConditions Ada minorActions=0 Again
    - useItem Ada stimpak Ada treat=head
    - endTurn Ada
    - addInjury Brute head A brick
    - useItem Doc stimpak Brute treat=head
    - endTurn Doc
    - pass Brute
    - setConditions Ada stunned A flash
    - endTurn Brute
    # Stunned in a turn that is lost already, she loses the next too.
    - *fresh
    - addInjury Ada head A third brick
    - pass Ada
    - endTurn Ada
    - addInjury Doc head A brick
    - setConditions Doc stunned=no Shaken off
    - endTurn Doc
    - endTurn Brute
    - pass Ada
    - skip
    - pass Doc
    - setConditions Ada stunned A flash
    - end Truce
    - start
    - pass Ada

the-largest-attacks:
  # Each is at a limit: 200 combat dice, 1,000 hits, or 12,000 dice in all. They miss, to keep the ledger short.
  combatants:
    - <<: *ada
      sheet:
        <<: *sheet
        modifiers: [{stat: difficulty, value: 20, source: Smoke}]
        weapons:
          - {<<: *pistol, name: Minigun, damage: 50, fireRate: 20, qualities: {gatling: true}}
          - {<<: *pistol, name: Mortar, damage: 1, fireRate: 20, effects: {spread: true}, qualities: {blast: true}}
          - {<<: *pistol, name: Shotgun, damage: 50, fireRate: 0, effects: {spread: true, burst: true}}
    - <<: *brute
      sheet:
        <<: *sheet
        per: 4
        zone: 1
        cover: 20
        injuries: [*cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut,
          *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut, *cut]
    - {<<: *brute, name: Rat, count: 5, sheet: {body: 1, mind: 1, zone: 2, maxHp: 900}}
  steps:
    - start
    - try: attack Ada Brute Minigun modifiers=damageDice+108:Rage
    - attack Ada Brute Minigun modifiers=damageDice+107:Rage
    - *again
    - try: attack Ada "Rat 1" Mortar modifiers=damageDice+176:Rage
    - attack Ada "Rat 1" Mortar modifiers=damageDice+175:Rage
    - *again
    - attack Ada "Rat 1" Mortar modifiers=damageDice-99:Damp
    - *again
    - try: attack Ada Brute Shotgun modifiers=damageDice+147:Rage
    - attack Ada Brute Shotgun modifiers=damageDice+146:Rage
    - *again
    - correct "Rat 5" zone=1 Into the line of fire
    - try: attack Ada Brute Shotgun modifiers=damageDice+146:Rage

the-most-dr-that-can-be-lost:
  combatants:
    - {<<: *ada, sheet: {<<: *sure, weapons: [{<<: *pistol, name: Maul, effects: {breaking: true}}]}}
    - <<: *brute
      sheet:
        <<: *sheet
        per: 4
        dr: [{physical: 10000}, {physical: 9}]
        drLost: [{locations: [torso], physical: 9999}]
  steps:
    - start
    - {send: attack Ada Brute Maul location=torso, dice: [0, 0, 5, 5, 5]}
    - damage Brute 12 type=physical location=torso What is left
    - {correct: {name: Brute, sheet: {drLost: [{physical: 1}]}, reason: Patched}}

waking:
  combatants:
    - <<: *doc
      sheet: {<<: *sure, int: 0, skills: {}, modifiers: []}
    - {<<: *doc, name: Medic}
    - {<<: *ada, sheet: {<<: *sheet, injuries: [{location: torso}]}}
    - *brute
  steps:
    - correct Ada status=down hp=0 A fall
    - setAp party=6 Fresh
    # At 0 HP nobody wakes, and nor do they with no AP to buy it.
    - firstAid Medic Ada treat wake
    - try: firstAid Medic Ada treat
    - correct Ada status=down hp=5 clear=injuries A fall
    - setAp party=0 Spent
    - {send: firstAid Doc Ada heal wake, dice: [19, 19]}
    - useItem Medic superStimpak Medic
    - try: useItem Medic superStimpak Medic
    - correct Ada status=dying hp=0 A mine
    - try: rest Ada 1
    - try: sleep Ada

no-hands-and-no-such-sheet:
  options: {startingAp: 6}
  combatants:
    - {<<: *ada, sheet: {<<: *sheet, injuries: [{location: leftArm}, {location: rightArm}]}}
    - *brute
  steps:
    - start
    - try: attack Ada Brute Pistol
    - try: draw Ada Bat
    - ready Ada He moves
    - try: ready Ada He blinks
    - endTurn Ada
    - try: ready Ada He blinks
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, guns: 1}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {mind: 1}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, weapons: [{<<: *bat, skill: guns}]}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, weapons: [{<<: *bat, skill: barter}]}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, weapons: [{<<: *bat, skill: athletics}]}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, weapons: [{<<: *bat, qualities: {shiny: very}}]}}}
    - try: {join: {<<: *brute, name: Odd, sheet: {<<: *sheet, weapons: [{<<: *bat, qualities: {}, notes: 1}]}}}
    - {join: {<<: *brute, name: Late, sheet: {<<: *sheet, weapons: [{<<: *bat, qualities: {concealed: true}}]}}}

undoing-what-changed-nothing:
  options: {turnSeconds: 60}
  combatants: [*ada, {<<: *brute, sheet: {<<: *sheet, per: 4, dr: [{physical: 3}]}}]
  steps:
    - start
    - damage Brute 1 type=physical A pebble
    - wait: 20
    - undo
