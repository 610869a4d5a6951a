title: Untitled encounter
ruleset: nukaloha
savedFrom: rk1-szxjatjgqbh7vu6ewnvpzmzk-20-pvoo75kvnnmatperzcp2xaaa33banpynnp5p5uyutynkhs23gv3q-snrrmu4v6blhnqy7er2aro3zv5g2ho6uiq43cdlqfkyavjjutemuc3xjtilng2w6gm2stzx7dinzuoymvoh6l6yei4klo5a5djapmby
options:
  turnSeconds: 0
  houseRules:
  - name: Clean air
    rules:
    - stat: healing
      add: 1
      per: [rank]
      unless: [scene.dark]
combatants:
- name: Joe
  side: players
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
    str: 5
    per: 7
    agl: 5
    lck: 4
    level: 14
    maxHp: 900
    weapons:
    - {name: Pistol, kind: ranged, wpn: 12}
- name: Leilani
  side: players
  sheet:
    str: 7
    per: 4
    agl: 8
    lck: 3
    level: 9
    maxHp: 900
    weapons:
    - {name: Fishing spear, kind: melee, wpn: 10}
    items:
    - {name: Stimpak, count: 2, heal: 40}
