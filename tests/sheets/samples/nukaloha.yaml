party:
  - Name: Zoë
    Side: players
    Stats: {Strength: 5, Perception: 7, AGI: 5, Luck: 4}
    Level: 14
    HP: 80/150
    Weapons:
      - {Name: Pistol, Type: Ranged, Damage: 12}
      - Bat (melee, WPN 9)
