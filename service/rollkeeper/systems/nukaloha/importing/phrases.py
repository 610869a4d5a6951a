"""A bonus as a forum sheet words it, such as `+10 to hit with pistols`. It is read whole or not at all."""

import re
from typing import NamedTuple

from rollkeeper.base.model import Json

_STATS = {
    "toHit": "to[- ]?hit|hit",
    "toDodge": "to[- ]?dodge|dodge",
    "detection": "detection",
    "critThreshold": "crit(?:ical)? threshold",
    "critDamage": "crit(?:ical)?(?: hit)? (?:damage|dmg)",
    "damageTaken": "(?:damage|dmg) (?:taken|received)|incoming (?:damage|dmg)",
    "reduction": "damage reduction|dr",
    "damage": "(?:damage|dmg)(?: dealt)?",
    "wpn": "wpn",
    "str": "str|strength",
    "per": "per|perception",
    "agl": "agl|agi|agility",
    "lck": "lck|luck",
}
ATTRIBUTES = ("str", "per", "agl", "lck")
# On a d100, "+10% to hit" may as well mean 10 points.
_BY_PERCENT = ("damage", "critDamage", "damageTaken")

_ARMS = "pistol|revolver|rifle|shotgun|smg|bow|spear|sword|blade|machete|club|bat|axe|hammer|laser|explosive"
_WITH = "(?:with|using|(?:when|while) using)(?: an?)?"
# Each pattern, and the word for it, in which {} is what the pattern caught.
_CONDITIONS = {
    rf"{_WITH} ({_ARMS})s?": "weapon.{}",
    rf"{_WITH} kni(?:fe|ves)": "weapon.knife",
    rf"{_WITH} (energy|laser|plasma|heavy) weapons?": "weapon.{}",
    r"(?:(?:when|while) )?unarmed": "weapon.unarmed",
    r"(?:(?:with|in|on|from) )?(melee|ranged|sneak)(?: (?:weapons?|attacks?|combat))?": "{}",
    r"at range": "ranged",
    r"on (?:a )?crit(?:ical)?(?: hit)?s?": "critical",
    r"after dark|in (?:the )?dark(?:ness)?": "scene.dark",
    r"at night": "scene.night",
    r"(?:in|during) (?:the |an? )?(rain|fog|storm|radstorm|snow|daylight)s?": "scene.{}",
    r"(?:against|vs\.?|versus) (ghoul|robot|mutant|raider|human|animal|insect|synth)s?": "foe.{}",
}

_AMOUNT = r"(?P<amount>[-+] ?[0-9]{1,4})(?P<percent> ?%)?"
_STAT = "(?:(?P<kind>melee|ranged|sneak)(?: attack)? )?(?P<stat>{})".format("|".join(_STATS.values()))
_FORMS = [re.compile(rf"{form}(?= |$)") for form in (rf"{_AMOUNT} (?:to )?{_STAT}", rf"{_STAT}:? {_AMOUNT}")]
_TURNS = re.compile(r"(?:^| )(?:(?:for|lasts) (?:the next )?)?([1-9][0-9]{0,2}) (?:turn|round)s?$")
_MINUS = str.maketrans("−–", "--")


class Bonus(NamedTuple):
    rules: list[Json]
    turns: int | None


def read_bonus(text: str) -> Bonus | None:
    text = " ".join(re.sub(r"[()\[\]]", " ", text.lower().translate(_MINUS)).split()).strip(" .,:")
    turns = _TURNS.search(text)
    clauses = re.split(r" ?[,;&] ?(?:and )?(?=[-+])| and ", text[: turns.start()] if turns else text)
    rules = [rule for clause in clauses if (rule := _rule(" ".join(clause.replace(",", " ").split())))]
    # In "+10 to hit and +5 damage with pistols", the condition may be meant for both.
    if len(rules) < len(clauses) or len({"when" in rule for rule in rules}) > 1:
        return None
    return Bonus(rules, int(turns[1]) if turns else None)


def _rule(clause: str) -> Json | None:
    found = next(filter(None, (form.match(clause) for form in _FORMS)), None)
    if not found or (when := _conditions(clause[found.end() :].strip())) is None:
        return None
    stat = next(stat for stat, pattern in _STATS.items() if re.fullmatch(pattern, found["stat"]))
    amount = int(found["amount"].replace(" ", ""))
    if stat == "reduction":
        stat, amount = "damageTaken", -amount
    when += filter(None, [found["kind"]])
    if stat not in _BY_PERCENT and (found["percent"] or "critical" in when):
        return None
    return {"stat": stat, "percent" if found["percent"] else "add": amount} | ({"when": when} if when else {})


def _conditions(text: str) -> list[str] | None:
    words = []
    while text:
        for pattern, word in _CONDITIONS.items():
            if found := re.match(rf"(?:{pattern})(?: |$)", text):
                words.append(word.format(*found.groups()))
                text = text[found.end() :]
                break
        else:
            return None
    return words
