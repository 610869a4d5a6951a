perks:
  underEveryPerk: true
  combatants:
    - &joe
      name: Joe
      side: players
      sheet: &sheet
        <<: {str: 5, per: 5, agl: 5, lck: 4, level: 1, maxHp: 400, hp: 300}
        weapons: [{name: Bat, kind: melee, wpn: 9}, {name: Pistol, kind: ranged, wpn: 9}]
        items: [{name: Stimpak, heal: 5, count: 3}]
    - &ghoul {name: Ghoul, side: ferals, npc: true, sheet: {<<: *sheet, xp: 75}}
    - {<<: *ghoul, name: Rat, sheet: {<<: *sheet, hp: 1, xp: 5}}
  steps:
    - {send: attack Joe Ghoul Pistol sneak, dice: [100]}
    - {send: attack Ghoul Joe Bat, dice: [100, 1]}
    - pass Rat
    - {send: attack Joe Rat Bat, dice: [100]}
    - useItem Ghoul Stimpak
    - end Enough
    - useItem Joe Stimpak
    - start
    - approveSneak Ghoul
    - attack Ghoul Joe Pistol sneak

the-party:
  combatants:
    - {<<: *joe, sheet: {<<: *sheet, caps: 10, rolls: [{name: Search, notation: 1d20+2}]}}
    - {<<: *joe, name: Ann}
    - {<<: *ghoul, hiddenSheet: true, sheet: {<<: *sheet, caps: 7, xp: 75}}
  steps:
    - give Joe Ann Bat
    - give Joe Ann Stimpak count=2
    - give Joe Ann caps count=4
    - drop Joe caps count=6
    - pickUp Ann caps count=2
    - try: pickUp Ann caps count=9
    - grant Joe Stimpak count=2
    - take Ann Bat
    - {propose: {actor: Joe, set: [{path: sheet.weapons.Pistol.wpn, value: "10"}]}}
    - accept 13
    - {propose: {actor: Ann, learn: [{name: Tough, rules: [{stat: maxHp, add: 5}]}]}}
    - refuse 15
    - start
    - give Joe Ann Stimpak
    - addEffect Joe Fear turnEndOf=Ghoul
    - hazard 2d6+400 Ghoul
    - loot Ann Ghoul
    - addEffect Joe Grief turnEndOf=Ann
    - dismiss
    - dismiss Ann
    - clearGround
    - {join: {<<: *joe, name: Sleeper, status: down}}
    - renameSeat Mia Maya
    - dismiss Joe
    - reveal all

felled-as-the-turn-starts:
  combatants:
    - {<<: *joe, sheet: {<<: *sheet, hp: 1, perks: [{name: Rot, rules: [{at: turnStart, stat: selfDamage, add: 1}]}]}}
    - {<<: *joe, name: Ann, sheet: {<<: *sheet, hp: 1, perks: [{name: Rot, rules: [{at: turnStart, stat: selfDamage, add: 1}]}]}}
    - {<<: *joe, name: Kai}
    - *ghoul
  steps: [start, useItem Joe Stimpak, attack Ann Ghoul Bat]

other-tools-notation:
  combatants: [*joe]
  steps:
    - try: roll 4d6 k3 t4
    - try: roll 5d10 e10 t8
    - try: roll 2d20 kl1 ie20
    - try: roll 1d20 tend the fire
