title: Untitled encounter
ruleset: nukaloha
savedFrom: rk1-szxjatjgqbh7vu6ewnvpzmzk-20-wrxyez2a3e5qivuhetbguccrqd4sae6bbddjvcznrc5xyey4jzza-v2fmfuw3psh4m6r7qv6w7o7r2irq3djuc4p73yxhbqv2w2e7u3qhhr35adoxdhddjrcqsk7xug4zn2kzwtx3rpup7aqqhbaikonxgba
leftBehind: ['The fight under way, with any experience that its end would bring.', 'On the ground: caps ×5.', 'Joe''s
    proposal in entry 12, which has no answer.']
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
