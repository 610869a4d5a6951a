"""Chart the exact chance to hit against distance, for each rule for shooting and each kind of gun.

python scripts/d100_range_chart.py docs/systems/d100-range.png
"""

import io
import sys
from pathlib import Path

from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.clients.cli.files import read_document
from rollkeeper.rules.secrecy.sight import Sight
from rollkeeper.systems.d100.rules.attack import Attack
from rollkeeper.systems.d100.rules.sheet import EFFECTIVE_RANGE, RangedRule, WeaponKind
from rollkeeper.views.odds.attack import attack_odds
from rollkeeper.views.odds.chart import chart_format, drawing
from rollkeeper.views.odds.playout import ready
from rollkeeper.views.odds.vary import variants

ENCOUNTER = Path(__file__).parents[1] / "docs/examples/d100-playtest.yaml"
GUNS = {kind: metres for kind, metres in EFFECTIVE_RANGE.items() if kind is not WeaponKind.BOW}
LINES = {RangedRule.PER_METRE: "-", RangedRule.TABLE: "--", RangedRule.EFFECTIVE_RANGE: ":"}


def chances(gun: str, rule: str, distances: range) -> list[float]:
    """In percent, for the play-test's Gunner shooting at its Blade."""
    changes = [
        f"options.ranged={rule}",
        f"combatants.Gunner.sheet.weapons.Gun.kind={gun}",
        "combatants.Blade.sheet.position=null",
    ]
    (variant,) = variants(read_document(ENCOUNTER), changes)
    sight = Sight(ready(variant.document), gm=True)

    def chance(metres: int) -> float:
        shot = Attack(actor="Gunner", target="Blade", weapon="Gun", distance=metres)
        try:
            return attack_odds(sight, shot).hit.percent
        except Refusal as refusal:
            if refusal.code is not Code.OUT_OF_RANGE:
                raise
            return 0

    return [chance(metres) for metres in distances]


def main(file: Path) -> None:
    out = io.BytesIO()
    with drawing(out, chart_format(file), 10, 3.8) as figure:
        panels = figure.subplots(1, len(GUNS), sharey=True)
        for axes, (gun, effective) in zip(panels, GUNS.items(), strict=True):
            distances = range(effective * 6 // 5 + 1)
            for number, (rule, line) in enumerate(LINES.items(), start=1):
                label = f"option {number}: {rule}"
                axes.plot(distances, chances(gun, rule, distances), line, linewidth=2.2, label=label)
            axes.set(title=f"{gun}, effective to {effective} m", xlabel="metres", xlim=(0, distances[-1]))
            axes.grid(alpha=0.3)
        panels[0].set(ylabel="chance to hit, %", ylim=(-1, 60))
        figure.legend(
            *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
        )
    file.write_bytes(out.getvalue())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
