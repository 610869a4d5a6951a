title: Untitled encounter
ruleset: fallout2d20
savedFrom: rk1-27m2n2rm5ddwsluz7wgtbybt-21-zvyowlj6hhsqbrwunfd3enlny66jtxxmh5kp6o7jxocofx36on4q-scb4gvnskqt2ddim3cw2avosf77zasn5hiryfvmcoyn5dgxmgulqsf7bfmtl3uy6dj2my5kgxdjuvvju6sufw6stydlinzpl6nw2gba
leftBehind: ['The fight under way, with any experience that its end would bring.', 'On the ground: caps ×5.', 'Marlowe''s
    proposal in entry 13, which has no answer.']
options:
  houseRules:
  - name: Clean air
    rules:
    - stat: healing
      add: 1
      per: [rank]
      unless: [scene.dark]
  startingAp: 1
combatants:
- name: Marlowe
  side: players
  sheet:
    hp: 899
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
    end: 6
    cha: 5
    int: 6
    agi: 8
    lck: 5
    skills: {athletics: 1, medicine: 2, smallGuns: 4, survival: 2}
    tags: [smallGuns, medicine]
    level: 4
    dr:
    - {physical: 1, energy: 1}
    - locations: [torso]
      physical: 1
    weapons:
    - name: Projectionist's revolver
      skill: smallGuns
      damage: 5
      effects: {piercing: 1}
      qualities: {closeQuarters: true, reliable: true}
      fireRate: 1
      ammo: 59
    items:
    - {kind: stimpak, count: 2}
    maxHp: 900
    inHand: Projectionist's revolver
- name: Big Tilly
  side: players
  sheet:
    str: 9
    per: 5
    end: 8
    cha: 4
    int: 4
    agi: 5
    lck: 4
    skills: {meleeWeapons: 4, survival: 3, unarmed: 2}
    tags: [meleeWeapons, survival]
    level: 4
    origin: superMutant
    dr:
    - {physical: 1}
    weapons:
    - name: Speaker post
      skill: meleeWeapons
      damage: 4
      effects: {stun: true}
      qualities: {twoHanded: true}
    maxHp: 900
