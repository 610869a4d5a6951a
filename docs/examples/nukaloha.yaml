title: Joe and the ghoul
ruleset: nukaloha
combatants:
  - name: Joe
    side: players
    sheet:
      {str: 5, per: 7, agl: 5, lck: 4, level: 14, maxHp: 150,
       weapons: [{name: Pistol, kind: ranged, wpn: 12}]}
  - name: Ghoul
    side: ferals
    npc: true
    sheet: {str: 6, per: 3, agl: 6, lck: 1, level: 3, maxHp: 160, xp: 75}
steps:
  - attack: {actor: Joe, target: Ghoul, weapon: Pistol}
    dice: [64, 53, 15]
  - wait: {hours: 48}
  - attack: {actor: Joe, target: Ghoul, weapon: Pistol}
    dice: [64, 16, 15]
