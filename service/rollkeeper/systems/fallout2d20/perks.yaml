# Fallout 2d20's perks, abilities and chems, as mechanics alone. Unofficial.
# Copy an entry onto a sheet to change it for your table. docs/game-masters/perks.md explains the words.

perks:
  # More dice
  - name: Black Widow
    rules:
      - {stat: damageDice, add: 1, whenAny: [foe.male, foe.man]}
      - {stat: d20Rerolls, add: 1, when: cha, whenAny: [foe.male, foe.man]}
    leftToGm: Giving men the keyword male, and a CHA test that nobody opposes.
  - name: Lady Killer
    rules:
      - {stat: damageDice, add: 1, whenAny: [foe.female, foe.woman]}
      - {stat: d20Rerolls, add: 1, when: cha, whenAny: [foe.female, foe.woman]}
    leftToGm: Giving women the keyword female, and a CHA test that nobody opposes.
  - name: Commando
    rules:
      - {stat: damageDice, add: 1, per: rank, when: ranged, unless: heavy, provided: [{number: fireRate, atLeast: 3}]}
  - name: Gunslinger
    rules:
      - {stat: damageDice, add: 1, per: rank, when: [ranged, oneHanded], unless: [throwing, explosives], provided: [{number: fireRate, atMost: 2}]}
      - {stat: locationRerolls, add: 1, when: [ranged, oneHanded], unless: [throwing, explosives], provided: [{number: fireRate, atMost: 2}]}
  - name: Iron Fist
    rules:
      - {stat: damageDice, add: 1, when: unarmed}
      - {stat: vicious, add: 1, when: unarmed, provided: [{number: rank, atLeast: 2}]}
  - name: Laser Commander
    rules:
      - {stat: damageDice, add: 1, per: rank, when: [ranged, energyWeapons]}
  - name: Mister Sandman
    rules:
      - {stat: damageDice, add: 2, when: sneakAttack, whenAny: [weapon.suppressed, weapon.silenced], unless: self.powerArmor}
  - name: Ninja
    rules:
      - {stat: damageDice, add: 2, when: [sneakAttack, melee], unless: self.powerArmor}
  - name: Pyromaniac
    rules:
      - {stat: damageDice, add: 1, per: rank, whenAny: [weapon.fire, weapon.flamer, weapon.molotov, weapon.incinerator, weapon.shishkebab]}
  - name: Rifleman
    rules:
      - {stat: damageDice, add: 1, per: rank, when: [ranged, twoHanded], unless: heavy, provided: [{number: fireRate, atMost: 2}]}
      - {stat: piercing, add: 1, when: [ranged, twoHanded], unless: heavy, provided: [{number: fireRate, atMost: 2}, {number: rank, atLeast: 2}]}
  - name: Size Matters
    rules:
      - {stat: damageDice, add: 1, per: rank, when: [ranged, heavy]}

  # Damage effects
  - name: Awareness
    rules:
      - {stat: piercing, add: 1, when: aimed, provided: [{number: distance, atMost: 0}]}
  - name: Basher
    rules:
      - {stat: vicious, add: 1, when: [melee, weapon.bash]}
  - name: Big Leagues
    rules:
      - {stat: vicious, add: 1, when: [melee, twoHanded]}
  - name: Demolition Expert
    rules:
      - {stat: vicious, add: 1, when: blast}
  - name: Entomologist
    rules:
      - {stat: piercing, add: 1, when: foe.insect}
  - name: Hunter
    rules:
      - {stat: vicious, add: 1, when: foe.mutated, whenAny: [foe.mammal, foe.lizard, foe.insect]}
  - name: Nuclear Physicist
    rules:
      - {stat: radioactive, add: 1, whenAny: [radiation, radioactive]}
    leftToGm: The charges of fusion cores.
  - name: Paralyzing Palm
    rules:
      - {stat: stun, add: 1, when: [unarmed, called]}
  - name: Piercing Strike
    rules:
      - {stat: piercing, add: 1, when: melee, whenAny: [unarmed, weapon.bladed, weapon.knife, weapon.sword, weapon.machete, weapon.switchblade]}
  - name: Shotgun Surgeon
    rules:
      - {stat: piercing, add: 1, when: [ranged, weapon.shotgun]}

  # Free re-rolls
  - name: Blitz
    rules:
      - {stat: d20Rerolls, add: 1, when: [attack, melee, moved]}
      - {stat: damageDice, add: 1, when: [melee, moved], provided: [{number: rank, atLeast: 2}]}
  - name: Cautious Nature
    rules:
      - {stat: d20Rerolls, add: 1, when: bought}
  - name: Center Mass
    rules:
      - {stat: calledShot, set: 0, when: [ranged, torso]}
      - {stat: d20Rerolls, add: 1, when: [ranged, torso]}
  - name: Concentrated Fire
    rules:
      - {stat: damageRerolls, add: 3, when: [ranged, extraAmmo]}
  - name: Daring Nature
    rules:
      - {stat: d20Rerolls, add: 1, when: paidGm}
  - name: Finesse
    timesAFight: 1
    rules:
      - {stat: damageRerolls, add: 200}
  - name: Infiltrator
    rules:
      - {stat: d20Rerolls, add: 1, when: lockpick}
  - name: Medic
    rules:
      - {stat: d20Rerolls, add: 1, when: [firstAid, treat]}
  - name: Smooth Talker
    rules:
      - {stat: d20Rerolls, add: 1, when: opposed, whenAny: [barter, speech]}
  - name: Steady Aim
    rules:
      - {stat: d20Rerolls, add: 1, when: aimed}
    leftToGm: The other choice, of a re-roll on each of the turn's attacks.
  - name: Terrifying Presence
    chosen: true
    rules:
      - {stat: d20Rerolls, add: 1, when: speech}
    leftToGm: Whether the test is a threat, and driving an enemy off at rank 2.

  # Difficulties, costs and limits
  - name: Action Boy / Action Girl
    rules:
      - {stat: secondAction, set: 0}
  - name: Dodger
    rules:
      - {stat: difficulty, add: -1, when: defend}
      - {stat: defendCost, set: 1, provided: [{number: rank, atLeast: 2}]}
  - name: Faster Healing
    rules:
      - {stat: d20Cost, add: -1, when: sleep}
  - name: Ghost
    rules:
      - {stat: d20Cost, add: -1, when: [agi, sneak], whenAny: [scene.dark, scene.darkness]}
  - name: Hacker
    chosen: true
    rules:
      - {stat: difficulty, add: -1, when: science}
    leftToGm: Whether the test is to hack a computer.
  - name: Inspirational
    rules:
      - {stat: apLimit, add: 1}
  - name: Night Person
    rules:
      - {stat: darkness, add: -1}
  - name: Quick Draw
    timesATurn: 1
    rules:
      - {stat: freeDraw, add: 1}
  - name: Robotics Expert
    rules:
      - {stat: difficulty, add: -1, when: [firstAid, foe.robot], provided: [{number: rank, atLeast: 2}]}
    leftToGm: Modifying and reprogramming robots.
  - name: Scoundrel
    chosen: true
    rules:
      - {stat: complications, add: -1, when: speech}
    leftToGm: Whether the test is a lie.
  - name: Sniper
    rules:
      - {stat: calledShot, set: 0, when: [ranged, aimed, twoHanded, accurate]}
  - name: V.A.T.S.
    rules:
      - {stat: calledShot, set: 0}

  # Bought with Luck or AP
  - name: Better Criticals
    cost: {luck: 1}
    rules:
      - {stat: criticalAt, cap: 1}
  - name: Gun Fu
    cost: {ap: 1}
    rules:
      - {stat: extraTargets, add: 1, per: rank, when: ranged}
  - name: Heave Ho!
    cost: {ap: 1}
    rules:
      - {stat: range, add: 1, when: beyondRange, whenAny: [throwing, thrown]}
  - name: Light Step
    cost: {ap: 1}
    rules:
      - {stat: complications, add: -1, when: agi}
    leftToGm: A second complication in the same test, and traps.
  - name: Quick Hands
    cost: {ap: 2}
    rules:
      - {stat: fireRate, add: 2, when: ranged}
  - name: Slayer
    cost: {luck: 1}
    rules:
      - {stat: criticalAt, cap: 1, when: melee}

  # DR and HP
  - name: Adamantium Skeleton
    rules:
      - {stat: injuredAt, add: 1, per: rank}
  - name: Barbarian
    rules:
      - {stat: dr, add: 1, when: physical, unless: self.powerArmor, provided: [{number: str, atLeast: 7, atMost: 8}]}
      - {stat: dr, add: 2, when: physical, unless: self.powerArmor, provided: [{number: str, atLeast: 9, atMost: 10}]}
      - {stat: dr, add: 3, when: physical, unless: self.powerArmor, provided: [{number: str, atLeast: 11}]}
  - name: Life Giver
    rules:
      - {stat: maxHp, add: 1, per: [rank, end]}
  - name: Rad Resistance
    rules:
      - {stat: dr, add: 1, per: rank, when: radiation}
  - name: Refractor
    rules:
      - {stat: dr, add: 1, per: rank, when: energy}
  - name: Snakeater
    rules:
      - {stat: dr, add: 2, when: poison}
  - name: Toughness
    rules:
      - {stat: dr, add: 1, per: rank, when: physical}

  # When hurt
  - name: Adrenalin Rush
    rules:
      - {stat: attribute, floor: 10, when: str, provided: [{number: hp, percentOf: maxHp, below: 100}]}
      - {stat: meleeBonus, floor: 2, provided: [{number: hp, percentOf: maxHp, below: 100}]}
  - name: Nerd Rage!
    rules:
      - {stat: dr, add: 1, per: rank, whenAny: [physical, energy], provided: [{number: hp, percentOf: maxHp, below: 25}]}
      - {stat: damageDice, add: 1, per: rank, provided: [{number: hp, percentOf: maxHp, below: 25}]}

  # Set off by a moment
  - name: Bloody Mess
    rules:
      - {at: critical, stat: injury, add: 1, roll: 1}
  - name: Grim Reaper's Sprint
    rules:
      - {at: kill, stat: ap, add: 2, roll: 1}
  - name: Meltdown
    rules:
      - {at: kill, stat: splashDamage, add: 1, per: weaponDamage, every: 2, damageType: energy, when: energyWeapons}
  - name: Moving Target
    rules:
      - {at: sprint, stat: effect, add: 1, modifiers: [{stat: defense, value: 1, source: Moving Target}]}

  # Healing
  - name: Fast Metabolism
    rules:
      - {stat: regained, add: 1, per: rank}
  - name: Healer
    rules:
      - {stat: healing, add: 1, per: rank}

  # Those that bear on a fight, and are the GM's to judge
  - {name: Animal Friend, leftToGm: Whether an animal attacks its owner or is won over.}
  - {name: Dogmeat, leftToGm: The dog. Have it join as an allied NPC.}
  - {name: Mysterious Stranger, leftToGm: When the stranger comes. Have them join as an allied NPC.}
  - {name: Pain Train, leftToGm: The charge. It is a test and then the GM's damage.}
  - {name: Party Boy / Party Girl, leftToGm: The HP for a drink. Add them to the drink's heal.}
  - {name: Ricochet, leftToGm: Turning an enemy's complication into a hit on themselves.}

  # The traits of origins
  - name: Educated
    rules:
      - {at: failure, stat: gmAp, add: 1, unless: tagged}
    leftToGm: The further tag skill, which belongs on the sheet.
  - name: Fast Shot
    rules:
      - {stat: majorActionCost, add: -1, when: [attack, ranged]}
      - {stat: aim, set: 0}
  - name: Gifted
    rules:
      - {stat: luckPoints, add: -1}
    leftToGm: The raised attributes, which belong on the sheet.
  - name: Heavy Handed
    rules:
      - {stat: meleeBonus, add: 1}
      - {stat: complicationRange, add: 1, when: [attack, melee]}
  - name: Mister Handy Robot
    rules:
      - {stat: difficulty, add: -1, when: [per, sight], unless: attack}
    leftToGm: Tests by smell. Its immunities come from the sheet's origin.
  - name: Small Frame
    chosen: true
    rules:
      - {stat: d20Rerolls, add: 1, when: agi, unless: attack}
    leftToGm: Whether the test is one of balance or of squeezing through.
  - name: Vault Kid
    chosen: true
    rules:
      - {stat: difficulty, add: -1, when: end, unless: attack}
    leftToGm: Whether the test is against disease, and the vault's experiment.
  - {name: Forced Evolution, leftToGm: Its limits on attributes and armor. Its immunities come from the sheet's origin.}
  - {name: Necrotic Post-Human, leftToGm: Prejudice and rest in radiation. Its immunity and healing come from the sheet's origin.}
  - {name: The Chain that Binds, leftToGm: Orders given and obeyed.}

  # Creatures' abilities
  - name: Aggressive / Aggresive
    rules:
      - {at: fightStart, stat: ap, add: 1}
  - name: Arm Lasers
    rules:
      - {stat: fireRate, cap: 2, when: weapon.lasers, provided: [{number: injuredArms, atLeast: 1}]}
      - {stat: forbidden, add: 1, when: weapon.lasers, provided: [{number: injuredArms, atLeast: 2}]}
  - name: Autorepair
    rules:
      - {at: turnStart, stat: hp, add: 1, roll: 3}
  - name: Keen Senses
    rules:
      - {stat: difficulty, add: -1, when: per, unless: attack}
  - name: Lab Coat
    timesAFight: 1
    rules:
      - {stat: d20Rerolls, add: 1, when: int}
  - name: Let Rip
    timesAFight: 1
    rules:
      - {stat: damageDice, add: 1, per: fireRate, when: ranged, provided: [{number: injuredArms, atMost: 0}]}
      - {stat: damageDice, add: 1, per: fireRate, every: 2, when: ranged, provided: [{number: injuredArms, atLeast: 1}]}
    leftToGm: The ammo of its Burst, if that is counted.
  - name: Night Vision
    rules:
      - {stat: darkness, cap: 0}
  - name: Radiation Pulse
    timesAFight: 1
    rules:
      - {at: use, stat: zoneDamage, add: 5, damageType: radiation}
    leftToGm: Bringing beaten ghouls back.
  - name: Sneaky
    rules:
      - {stat: targetNumber, floor: 10, when: sneak}
      - {stat: d20s, add: 1, when: sneakAttack}
  - name: Well-Equipped
    timesAFight: 2
    rules:
      - {stat: damageDice, add: 1, per: fireRate, when: ranged}
  - {name: Feral, leftToGm: Whom it goes for. No Speech sways it.}
  - {name: Play Dead, leftToGm: Whether it is spotted.}
  - {name: Putrid, leftToGm: The disease.}
  - {name: Self-Destruct, leftToGm: When it goes off. Give it a Blast weapon and remove it afterwards.}

  # For the house rules
  - name: Darkness
    rules:
      - {stat: darkness, add: 1, per: rank, when: sight}

# Later weapon qualities and effects. Each goes in a weapon's perks, with its rating as the rank.
qualities:
  - name: Ammo-Hungry
    rules:
      - {stat: ammo, set: 1, per: rank}
  - name: Arc
    rules:
      - {stat: arc, add: 1}
  - name: Bombard
    rules:
      - {stat: blast, floor: 1}
    leftToGm: Further zones, for more ammo.
  - name: Freeze
    rules:
      - {at: hit, stat: stun, add: 1, provided: [{number: effects, percentOf: foe.end, atLeast: 50}, {number: effects, atLeast: 1}]}
    leftToGm: That the frozen cannot buy actions either.
  - name: Limited
    rules:
      - {stat: forbidden, add: 1, when: ranged, provided: [{number: bandsOff, atLeast: 1}]}
  - name: Night Vision
    rules:
      - {stat: darkness, cap: 0, when: aimed}
  - name: Recoil
    rules:
      - {stat: difficulty, add: 1, unless: [self.inCover, self.prone], provided: [{number: str, percentOf: rank, below: 100}]}
    leftToGm: Any other way to steady the weapon than cover or lying down.
  - name: Surge
    rules:
      - {stat: vicious, add: 1, whenAny: [foe.robot, foe.powerArmor, foe.machine]}
  - name: Unstable Radiation
    rules:
      - {at: complication, stat: selfDamage, add: 2, per: complications, damageType: radiation}
  - {name: Slow Load, leftToGm: The minor action to reload. Send it as an interact.}
  - {name: Tranquilize, leftToGm: The test against falling unconscious in place of an injury.}

# A brief chem has `turns: 1`. Any other lasts the fight.
chems:
  - name: Berry Mentats
    rules:
      - {stat: difficulty, add: -2, when: int}
  - name: Buffjet
    turns: 1
    rules:
      - {stat: difficulty, add: -1, whenAny: [str, end]}
      - {stat: maxHp, add: 4}
      - {at: taken, stat: hp, add: 4}
      - {at: taken, stat: ap, add: 3}
      - {stat: minorActionCost, add: -1}
      - {stat: majorActionCost, add: -1}
  - name: Buffout
    rules:
      - {stat: d20Rerolls, add: 1, whenAny: [str, end]}
      - {stat: maxHp, add: 3}
      - {at: taken, stat: hp, add: 3}
  - name: Bufftats
    rules:
      - {stat: difficulty, add: -1, whenAny: [str, per, end]}
      - {stat: maxHp, add: 4}
      - {at: taken, stat: hp, add: 4}
  - name: Calmex
    rules:
      - {stat: d20Rerolls, add: 1, whenAny: [per, agi]}
      - {stat: damageDice, add: 2, when: sneakAttack}
  - name: Daddy-O
    rules:
      - {stat: difficulty, add: -1, whenAny: [per, int]}
      - {stat: difficulty, add: 1, when: cha}
  - name: Day Tripper
    rules:
      - {stat: difficulty, add: -1, whenAny: [cha, lck]}
      - {stat: difficulty, add: 1, when: str}
  - name: Fury
    rules:
      - {stat: dr, add: 3, when: physical}
      - {stat: damageDice, add: 3, when: melee}
      - {stat: difficulty, add: 2, when: per}
  - name: Grape Mentats
    rules:
      - {stat: difficulty, add: -2, when: cha}
      - {stat: d20Rerolls, add: 1, when: barter}
  - {name: Healing Salve, heal: 2}
  - name: Jet
    turns: 1
    rules:
      - {stat: minorActionCost, add: -1}
      - {stat: majorActionCost, add: -1}
  - name: Jet Fuel
    rules:
      - {at: turnStart, stat: ap, add: 1}
  - name: Med-X
    rules:
      - {stat: dr, add: 3, when: physical}
  - name: Mentats
    rules:
      - {stat: d20Rerolls, add: 1, whenAny: [per, int]}
  - name: Orange Mentats
    rules:
      - {stat: difficulty, add: -2, when: per}
      - {stat: d20Rerolls, add: 1, when: aimed}
  - name: Overdrive
    rules:
      - {stat: damageDice, add: 3}
      - {stat: damageRerolls, add: 3}
  - name: Psycho
    rules:
      - {stat: damageDice, add: 2}
      - {stat: dr, add: 3, when: physical}
  - name: Psycho Jet
    turns: 1
    rules:
      - {stat: damageDice, add: 2}
      - {stat: dr, add: 4, when: physical}
      - {at: taken, stat: ap, add: 4}
  - name: Psychobuff
    rules:
      - {stat: damageDice, add: 2}
      - {stat: maxHp, add: 4}
      - {at: taken, stat: hp, add: 4}
      - {stat: difficulty, add: -1, whenAny: [str, end]}
  - name: Psychotats
    rules:
      - {stat: damageDice, add: 2}
      - {stat: dr, add: 2, when: physical}
      - {stat: difficulty, add: -1, when: per}
  - name: Rad-X
    rules:
      - {stat: dr, add: 6, when: radiation}
  - name: Rad-X (Diluted) / Diluted Rad-X
    rules:
      - {stat: dr, add: 3, when: radiation}
  - name: Skeeto Spit
    rules:
      - {stat: maxHp, add: 2}
      - {at: taken, stat: hp, add: 2}
  - name: Stealth Boy
    turns: 2
    rules:
      - {stat: defense, add: 2}
  - name: Ultra Jet
    turns: 1
    rules:
      - {at: taken, stat: ap, add: 6}
      - {stat: minorActionCost, add: -1}
      - {stat: majorActionCost, add: -1}
  - name: X-Cell
    rules:
      - {stat: d20Cost, add: -1}
