# A small library for Fallout 2d20. Every part is optional.
weapons:
  - {name: Arc Pistol, skill: energyWeapons, damage: 4, types: [energy], ammoKind: Spark Cell, price: 60, weight: 3}
  - {name: Tin Bomb, skill: explosives, damage: 5, qualities: {blast: true, thrown: true}, price: 20, weight: 0.5}
ammo:
  - {name: Spark Cell, price: 2, weight: 0.05}
apparel:
  - {name: Hubcap Vest, layer: armor, locations: [torso], physical: 2, price: 15, weight: 6}
items:
  - {name: Pickled Eel, kind: food, heal: 3, price: 4, weight: 1}
  - {name: Bent Key, price: 1}
foes:
  - {name: Dock Rat, body: 4, mind: 3, melee: 2, level: 1, xp: 10, weapons: [{name: Bite, skill: melee, damage: 2}]}
  - {name: Rat King, body: 7, mind: 4, melee: 3, level: 4, xp: 31, weapons: [{name: Bite, skill: melee, damage: 4}]}
groups:
  - {name: Wharf Pack, foes: [Dock Rat x3, Rat King]}
tables:
  - name: Flooded Cellar
    dice: 1d20
    rows:
      - {range: 1-5, result: Only mud.}
      - {range: 6-15, thing: Spark Cell, count: 4+2dc}
      - {range: 16-20, table: Strongbox}
  - name: Strongbox
    rows:
      - {weight: 3, thing: caps, count: 2d20}
      - {weight: 1, thing: Arc Pistol}
