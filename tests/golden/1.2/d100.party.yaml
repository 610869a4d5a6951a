title: Untitled encounter
ruleset: d100
savedFrom: rk1-ex7hsljkjk24mhvghcny26jt-20-yatcox3jakxzy5jncqpxiuih6knkac2rbkyddpcdhrt6akonrg5q-3k6evmfiugnwt3epoxznqjhsmdxd43o7f6cnycljzujo2tb4o56gxlrbzdvgs2zz57yh435snf23z5g3jfzubh6smwdc4mitt6fsycq
leftBehind: ['The fight under way, with any experience that its end would bring.', 'On the ground: caps ×5.', 'Ash''s
    proposal in entry 12, which has no answer.']
options:
  houseRules:
  - name: Clean air
    rules:
    - stat: healing
      add: 1
      per: [rank]
      unless: [scene.dark]
combatants:
- name: Ash
  side: crew
  sheet:
    perks:
    - name: Nurse
      rank: 2
      rules:
      - stat: healing
        add: 1
        per: [rank]
        unless: [scene.dark]
    xpEarned: 40
    caps: 25
    str: 12
    dex: 8
    wis: 5
    maxHp: 900
    position: {x: 0, y: 0}
    weapons:
    - {name: Shock baton, kind: melee, stat: str, damage: 2d6}
    armor:
    - {name: Riot vest, absorb: 3, durability: 15, maxDurability: 15}
- name: Wren
  side: crew
  sheet:
    str: 6
    dex: 13
    wis: 11
    maxHp: 900
    position: {x: 0, y: 1}
    weapons:
    - {name: Pistol, kind: handgun, stat: dex, damage: 1d10, accuracy: 5}
    items:
    - {name: Medkit, heal: 15}
