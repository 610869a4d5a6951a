thresholds:
  # Both sides add 90, so the margin is the first die less the second.
  combatants:
    - &joe
      name: Joe
      side: players
      sheet: &sheet
        {str: 5, per: 5, agl: 5, lck: 4, level: 1, maxHp: 400, weapons: [{name: Bat, kind: melee, wpn: 9}]}
    - &ghoul {name: Ghoul, side: ferals, npc: true, sheet: {<<: *sheet, xp: 75}}
  steps:
    - {send: attack Joe Ghoul Bat, dice: [50, 50]}
    - {send: attack Ghoul Joe Bat modifiers=damage+1:Rage, dice: [50, 50]}
    - {send: attack Joe Ghoul Bat, dice: [50, 51]}
    - {send: attack Ghoul Joe Bat, dice: [51, 50]}
    - {send: attack Joe Ghoul Bat, dice: [80, 1]}
    - {send: attack Ghoul Joe Bat, dice: [81, 1]}
    - {send: attack Joe Ghoul Bat modifiers=damage-99:Foam, dice: [90]}
    - {send: attack Ghoul Joe Unarmed, dice: [7, 7]}
    - {send: attack Joe Ghoul Unarmed, dice: [7, 7]}
    - end Enough

a-weapon-named-as-a-hidden-npc:
  combatants:
    - {<<: *joe, sheet: {<<: *sheet, weapons: [{name: Spike, kind: melee, wpn: 9}]}}
    - *ghoul
    - {<<: *ghoul, name: Spike, hiddenSheet: true}
  steps:
    - attack Joe Ghoul Spike
    - addEffect Joe spike
    - reveal Spike

counting-from-one:
  combatants: [*joe, {<<: *ghoul, name: Rat, count: 2}]
  steps:
    - try: {join: {<<: *ghoul, name: Rat, count: 2}}
    - {join: {<<: *ghoul, name: Rat}}
    - {join: {<<: *ghoul, name: Mole 2}}
    - {join: {<<: *ghoul, name: Bat 7}}
    - {join: {<<: *ghoul, name: Bat, count: 2}}

reordering-to-the-current-turn:
  combatants: [*joe, *ghoul]
  steps:
    - start
    - pass Joe
    - pass Ghoul
    - addEffect Joe Buzz turnStartOf=Joe
    - reorder turn=Joe Again
    - reorder turn=Joe round=5 Later
    - pass Joe
    - reorder order=Ghoul,Joe turn=Ghoul Swapped
    - pass Ghoul

notation:
  combatants: [*joe]
  steps:
    # Version 2 refuses all five, and version 1 only the third.
    - try: roll 5d10 t8
    - try: roll 3#1d12
    - try: roll 1d8 ! x
    - try: roll 1d8 ! sneaking
    - try: roll 1d20cs>19+5
    - roll d20 + d% - 4dF + 8dc + cd3 + cd + 2CD
    - roll 12dc
    - roll 0d6 + 1d1 + 1d1000000
    - roll 4d6k + 4d6k2 + 4d6kh3 + 4d6kl + 4d6kl3 + 4d6d1 + 4d6dl2 + 4d6dh + 4d6ph2 + 4d6pl1 + 5d6dh1dl2
    - roll 2d6kh3 + 2d6dh3 + 2d6dl3 + 2d6kl3 + 2d6kh0 + 2d6dl0 + 8d2kh3 + 2d6 kh 1
    - roll 8d2! + 8d2!! + 4d3x + 8dF! + 8dF!! + 6d2!kh2 + 6d2!!max3 + 6d2 !
    - roll 8d3ro1 + 8d3rr<3 + 8d3ro<=2 + 8d3ro>1 + 8d3rr>=3 + 8d3ro=2 + 8dFro=-1 + 8dFro0 + 4d3ro≤1 + 4d3ro≥3
    - roll 2d2ro<3 + 6d2ro1! + 6d2ro1!min2kh3cs>=2
    - roll 9d4min2 + 9d4max3 + 9d4mi2ma3 + 4d4min2max2 + 6dFmin0 + 6dFmax0
    - roll 9d4cs3 + 9d4cs>2 + 9d4cs<2 + 9d4cs<=2 + 9d4kh3cs>=3 + 9dFcs<0 + 9dFcs>-1 + 6d2!cs2
    - roll 1d1000000rr<1000000
    - roll -1d6 + --2 - -(3 + 1d4) * 2 + 7 / 2 + -7 / 2 + 1d20 / -3 + 20 / 1d4 + 9 / -1d2
    - roll 9 / (1d4 - 5) + 9 / 2d6kh1 + 9 / 1d2! + 9 / 1d2!! + 9 / (1dF + 2) + 9 / (1dF - 2) + 9 / (1dc + 1)
    - roll 9 / (1dc - 3) + 9 / (2d6cs6 + 1) + 9 / (2d6cs6 - 3) + 9 / 1dFmin1 + 9 / (1d6max3 - 4)
    - roll 9 / (1d2! - 203) + 9 / (1d2!! - 203) + 9 / (1dF! + 102)
    - roll 1d6[fire] + (1d4 + 1) [ Cold Iron ] + 3[flat] Into the Dark
    - 'roll 1d20 # 2d6 more'
    - 'roll 1d20 #'
    - roll 1d20 dex save
    - roll 1d20 rr
    - roll 1d20 kd
    - roll 1d20 2nd try, DC 15
    - roll 2 d6 + 2 d 6
    - roll ２Ｄ６ − 1 × 2 ÷ 1 ➕ 3
    - roll ((((((((((((((((((((1)))))))))))))))))))) + (1)
    - roll 9007199254740991
    - roll -9007199254740990 - 1
    - roll 1d6min101000000
    - roll 1d20 label=Stealth actor=joe
    - roll secret 1d20
    - reveal all
    - try: roll 1d20 + 5 adv
    - try: roll 1d20 >= 10
    - try: roll 1d20 fire 2d6
    - try: roll 1d20 + 1 kh
    - try: roll 1d6r1
    - try: roll 1d6!>4
    - try: roll 1d6!!!
    - try: roll 1d1!
    - try: roll 1d0
    - try: roll 1d1000001
    - try: roll 1001d6
    - try: roll 119d6!
    - try: roll 4dckh1
    - try: roll 4cd4
    - try: roll 1d6rr<7
    - try: roll 1d6ro1ro2
    - try: roll 1d6ro
    - try: roll 1d6cs1cs2
    - try: roll 4d6kh3!
    - try: roll 4d6min2ro1
    - try: roll 4d6max2!!
    - try: roll 4d6!ro1
    - try: roll 4d6cs1ro1
    - try: roll 4d6cs1kh1
    - try: roll 4d6kh3dl1
    - try: roll 4d6dl1kh1
    - try: roll 1d6min4max3
    - try: roll 1d6min1min2
    - try: roll 1d6min101000001
    - try: roll 1 / 1dF
    - try: roll 1 / 1dc
    - try: roll 1 / (1d6 - 6)
    - try: roll 1 / (1d6 - 1)
    - try: roll 1 / (1dc - 2)
    - try: roll 1 / 2d6cs6
    - try: roll 1 / (1d2! - 202)
    - try: roll 1 / (1d2!! - 202)
    - try: roll 1 / (1dF! + 101)
    - try: roll 9007199254740992
    - try: roll -9007199254740991 - 1
    - try: roll 9007199254740991 + 1
    - try: roll (((((((((((((((((((((1)))))))))))))))))))))
    - try: roll (1d6
    - try: roll 1d6 +
    - try: {roll: {notation: 1d6 one, label: two}}

spoils:
  combatants:
    - <<: *joe
      sheet:
        <<: *sheet
        xpEarned: 2147483600
        weapons: [{name: Bat, kind: melee, wpn: 9}, {name: Unarmed, kind: melee, wpn: 3}]
        items: [{name: Caps, count: 9999}, {name: Nails, count: 9999}, {name: Jet, heal: 1}, {name: Pip, heal: 2}]
    - {<<: *joe, name: Ann}
    - <<: *ghoul
      sheet:
        <<: *sheet
        xp: 75
        weapons: [{name: Bat, kind: melee, wpn: 1}, {name: Saw, kind: melee, wpn: 2}, {name: Awl, kind: melee, wpn: 3}]
        items: [{name: Caps}, {name: Nails, count: 2}, {name: Jet, heal: 5}, {name: pip, heal: 2}, {name: Gum}]
  steps:
    - attack Joe Ghoul Unarmed
    - try: loot Joe Ghoul
    - damage Ghoul 400 A mine
    - try: loot Joe Ann
    - try: loot Ghoul Joe
    - {loot: {actor: Joe, from: Ghoul, items: [Bat, Saw, Caps, Nails, Jet, Pip]}}
    - loot Ann Ghoul
    - try: loot Ann Ghoul
    - awardXp Joe 50
    # A correction lists what it clears, which puts the sheets in the ledger.
    - correct Joe clear=weapons,items,xpEarned Robbed
    - correct Ann clear=weapons,items Robbed

the-first-round:
  options: {turnSeconds: 60}
  combatants: [*joe, *ghoul, {<<: *joe, name: Ann}, {<<: *ghoul, name: Rat}]
  steps:
    - try: undo
    - start Ann
    - try: attack Joe Ghoul Bat
    - remove Ann
    - pass Joe
    - try: attack Ghoul Joe Bat sneak
    - {send: attack Ghoul Joe Bat modifiers=damage-99:Foam, dice: [90]}
    - pass Rat
    - try: attack Joe Ghoul Bat sneak
    - try: pass Rat
    - correct Rat hp=0 status=down Stunned
    - {send: attack Joe Rat Bat modifiers=damage-99:Foam, dice: [100, 1]}
    - {send: "attack Ghoul Rat Bat modifiers=damage-16:Foam", dice: [2, 1, 1]}

effects:
  combatants: [*joe, *ghoul, {<<: *ghoul, name: Rat}]
  steps:
    - start
    - pass Joe
    - pass Ghoul
    - pass Rat
    - addEffect Joe Long turnEndOf=Ghoul count=3
    - addEffect Joe Short turnStartOf=Rat count=2
    - addEffect Joe Lasting
    - pass Joe
    - addEffect Rat Brief turnEndOf=Rat
    - pass Ghoul
    - reorder turn=Joe Back
    - skip
    - skip
    - skip
    - skip
    - skip
    - skip
    - skip

the-clock:
  options: {turnSeconds: 60, lapse: gm}
  combatants: [*joe, *ghoul]
  steps:
    - start
    - wait: 100
    - pauseClock
    - try: pauseClock
    - resumeClock
    - extendTurn 31622400
    - pauseClock
    - extendTurn 31622400
    - try: extendTurn 2
    - try: extendTurn 3
    - undo
    - changeOptions turnSeconds=off No hurry
    - try: pauseClock
    - pass Joe

disputes-and-seats:
  combatants: [*joe, *ghoul]
  steps:
    - attack Joe Ghoul Bat
    - {send: dispute 5 Wrong row, seat: Mia}
    - {uphold: {dispute: 6, note: It was, correct: {name: Ghoul, hp: 7, side: Ghoûls}}}
    - undo
    - undo
    - attack Joe Ghoul Bat
    - {try: dispute 11 Not yet, seat: Mia}
    - {try: dispute 1 For him onBehalfOf=Bo, seat: Mia}
    - &again {send: dispute 1 Again, seat: Mia}
    - *again
    - *again
    - *again
    - *again
    - *again
    - *again
    - *again
    - *again
    - *again
    - {try: dispute 1 Again, seat: Mia}
    - {try: pass Ghoul, seat: Mia}
    - {try: skip, seat: Mia}
    - {try: roll 1d6 actor=Ghoul, seat: Mia}
    - try: revokeSeat GM
    - revokeSeat Mia
    - {try: roll 1d6, seat: Mia}
    - reissueSeat Mia
    - {send: roll 1d6 actor=Joe, seat: Mia}

lurkers:
  combatants: [*joe, *ghoul]
  steps:
    - {join: {<<: *ghoul, name: Shade, hidden: true}}
    - {join: {<<: *ghoul, name: Wisp, hidden: true, hiddenSheet: true}}
    - {join: {<<: *ghoul, name: Mole, hidden: true}}
    - try: {join: {<<: *ghoul, name: shade}}
    - reveal Shade enter=no
    - start
    - reveal Wisp
    - damage Wisp 3 A trap
    - damage Joe 1 A trap
    - reveal Mole
    - damage Mole 5 A trap
    - damage Mole 5 A trap
    - undo backTo=10
    - damage Mole 1 A trap
    - damage Wisp 1 A trap
    - reveal Wisp
    - damage Wisp 1 A trap

long-notation:
  combatants: [*joe]
  steps:
    # Too long to be written back with spaces.
    - roll d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2[a b]+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2+d2
    - roll 1000d1
    - roll 118d6! + 82d1
    - try: roll 118d6! + 83d1

fair-dice:
  combatants: [*joe]
  steps:
    # A word from the stream that would favour the low faces is thrown away: for this die, 1 in 4,400.
    - {times: 12, send: roll 1000d1000000}

more-notation:
  combatants: [*joe]
  steps:
    - roll 2d6 kh + 4d6max3cs2 + 4d6max5kh1
    - try: roll 1d20 d6
    - try: roll 1d20 df
    - try: roll 1d20)
    - try: roll 1d20[a][b]
    - try: roll 1d20fire
    - try: roll 1d6!>4
    - try: roll 1d6min2!
    - try: {roll: {notation: "1d20[a\tb]"}}
    - try: {roll: {notation: "1d20\u202e"}}

beaten-twice:
  combatants:
    - {<<: *joe, sheet: {<<: *sheet, weapons: [&bat {name: Bat, kind: melee, wpn: 9}, {<<: *bat, name: Bat 2}]}}
    - *ghoul
  steps:
    - start
    - damage Ghoul 400 A mine
    - loot Joe Ghoul
    - correct Ghoul hp=5 It gets up
    - start
    - damage Ghoul 5 A mine
    - correct Joe clear=weapons Robbed

an-empty-table:
  options: {turnSeconds: 60}
  combatants: []
  steps:
    - {join: *joe}
    - undo
    - {join: *joe}
    - {join: *ghoul}
    - try: pass Joe
    - start
    - pass Joe
    - pass Ghoul
    - wait: 20
    - markAway Joe away=no
    - undo
    - try: reorder order=Joe Alone
    - try: reject 1 No
    - try: {uphold: {dispute: 1, note: Both, undo: true, correct: {name: Joe, hp: 1}}}
    - roll secret 1d20
    - try: reveal Nobody
    - try: reveal entry=1
    - try: {reveal: {}}
    - try: {join: {<<: *joe, name: Spy, hidden: true}}
    - try: {addEffect: {target: Joe, name: Buzz, until: {}}}
    - try: {addEffect: {target: Joe, name: Buzz, modifiers: [{stat: charm, value: 1, source: Rum}]}}
    - try: {join: {<<: *ghoul, count: 201}}
    - try: {join: {<<: *ghoul, count: 2, name: A name of seventy-nine letters that leaves no room for the number after it okay}}
    - try: {lapse: {}}
    - try: {start: {}, end: {}}
    - {join: {<<: *ghoul, name: Late}}
    - correct Late status=dead A mine
    - reveal all

undoing-the-second-entry:
  combatants: []
  steps: [{join: *joe}, undo]
