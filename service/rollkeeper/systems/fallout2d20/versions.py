"""Every version of Fallout 2d20 that a ledger may name. The last opens new encounters."""

from dataclasses import replace

from rollkeeper.rules.engine.switches import SHARED_V2, SHARED_V3
from rollkeeper.rules.perks.catalogue import catalogue_beside
from rollkeeper.systems.fallout2d20.rules.ruleset import FALLOUT_2D20
from rollkeeper.systems.fallout2d20.rules.switches import Switches

V2 = replace(
    FALLOUT_2D20,
    version=2,
    shared_switches=SHARED_V2,
    switches=Switches(
        stand_up_after_fights=True,
        robots_sleep=False,
        bows=True,
        power_armor=True,
        drop_when_a_chem_ends=True,
    ),
    perk_catalogue=catalogue_beside(__name__, "perks.yaml"),
)
V3 = replace(
    V2,
    version=3,
    shared_switches=SHARED_V3,
    switches=replace(
        V2.switches,
        loot_counts_ammo=True,
        robots_rest=False,
        devices=True,
        armor_repairs=True,
        a_second_dose_heals=False,
        splash_spares_friends=True,
        apparel=True,
        paused_tests=True,
        levels=True,
    ),
    vocabulary=replace(V2.vocabulary, words=(*V2.vocabulary.words, "bladed", "incendiary")),
    perk_catalogue=catalogue_beside(__name__, "perks.yaml", "perks-3.yaml"),
)

VERSIONS = (FALLOUT_2D20, V2, V3)
