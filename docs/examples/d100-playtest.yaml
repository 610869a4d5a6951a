# A gun against a blade. The two are alike in all else, and their weapons deal the same damage.
title: A gun against a blade
ruleset: d100
combatants:
  - name: Gunner
    side: gun
    sheet:
      {str: 10, dex: 10, wis: 10, maxHp: 60, position: {x: 0, y: 0},
       weapons: [{name: Gun, kind: handgun, stat: dex, damage: 2d6, accuracy: 5}]}
  - name: Blade
    side: blade
    sheet:
      {str: 10, dex: 10, wis: 10, maxHp: 60, position: {x: 40, y: 0},
       weapons: [{name: Sword, kind: melee, stat: str, damage: 2d6}]}
