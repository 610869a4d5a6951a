"""A stat block's attack line: `BITE: BODY + Melee (TN 8), 3 CD Piercing Physical damage, Range C`."""

import re
from dataclasses import replace

from rollkeeper.base import limits
from rollkeeper.base.model import Json
from rollkeeper.base.reading import shown
from rollkeeper.sheets.draft import Draft
from rollkeeper.sheets.gear import Piece, split_list
from rollkeeper.sheets.pairs import Pair, Split
from rollkeeper.sheets.vocabulary import Role, Vocabulary
from rollkeeper.systems.fallout2d20.importing.power_armor import strength
from rollkeeper.systems.fallout2d20.importing.terms import ATTACK_ATTRIBUTE, COMBAT_DICE
from rollkeeper.systems.fallout2d20.rules.character.fighter import Fighter
from rollkeeper.systems.fallout2d20.rules.character.sheet import Sheet
from rollkeeper.systems.fallout2d20.rules.character.skills import (
    CREATURE_ATTRIBUTES,
    CREATURE_SKILLS,
    MELEE_SKILLS,
    Attribute,
    Skill,
    creature_attribute,
    creature_skill,
)

_ATTRIBUTE = r"str|per|end|cha|int|agi|lck|body|mind|strength|perception|endurance|agility"
_WEAPON_SKILL = r"melee(?: weapons?)?|unarmed|(?:small |big )?guns|energy weapons?|explosives?"
_TEST = rf"\b({_ATTRIBUTE}) ?\+ ?({_WEAPON_SKILL}|throw(?:ing|n)|athletics|other)\b"
_TN = re.compile(r"\( ?TN[:= ]*+(\d{1,2}) ?\)|\bTN[:= ]*+(\d{1,2})\b", re.IGNORECASE)
_START = rf"[^:•,;]{{1,{limits.NAME}}}?(?::|\.| [-–—]) *+(?:{_TEST}|(?:{_WEAPON_SKILL}),? \(?TN)"
_LINE = re.compile(rf"(?:attacks?:?[ •]++)?({_START}.*+)", re.IGNORECASE)
_NEXT = re.compile(rf" *+• *+|(?<=[\w)])[.,;] (?=(?![^:]*?\. ){_START})", re.IGNORECASE)
_NAME = re.compile(
    rf"(.+?)(?::| [-–—] | (?=\([^:]*+$)|[ .,]*+(?=[(\[]? ?(?:{_TEST}|TN[:= ]*+\d)))", re.IGNORECASE
)
_PROSE = re.compile(r"\.\s++(?=\S)|[,; ]++(?=\(?see\b)", re.IGNORECASE)
_PLAINER = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (COMBAT_DICE.pattern, r"\1 CD"),
        (r"(?<!\d )\bpiercing\b(?![ :(]*+\d|(?: (?!damage)\w++){1,2} ?[(:])", "Piercing 1"),
        (r"\b(vicious|stun|spread|burst|breaking|persistent|radioactive) 1\b(?! CD)", r"\1"),
        (r"\bthrow(?:n|ing) ?\(([cml])\)", r"Thrown, Range \1"),
        (r"\brange:? (?:melee|reach|r)\b", ""),
        (r"\b(energy weapon|melee weapon|explosive)(?= *+[,(])", r"\1s"),
    )
]
# After another skill, Throwing is the quality.
_THROWING = re.compile(
    rf"([(:][^;():]*?\b(?:{_WEAPON_SKILL}|throwing)\b(?:[^;():]|\(\d++\))*?)\bthrowing\b", re.IGNORECASE
)
_LINGERING = re.compile(r"(?<=persistent) ?\((?:physical|energy|radiation|poison)\)", re.IGNORECASE)
_THROWN_AWAY = re.compile(
    r"(?:^|(?<=[,;] ))(?:(?P<before>\d{1,3}) ?[x×]? )?+"
    r"(?P<name>[^(),;]{1,60}?)(?: [x×] ?(?P<after>\d{1,3}))? ?"
    r"\((?=[^()]{0,200}?\b(?:explosives|throwing|thrown)\b)(?P<details>[^()]{1,200}+)\)",
    re.IGNORECASE,
)
_HOW_MANY = re.compile(r", ?(?:qty|quantity|count|[x×]):? ?(\d{1,3})\b", re.IGNORECASE)


def split_attack_line(text: str, words: Vocabulary) -> Split | None:
    found = _LINE.fullmatch(text) if "+" in text or "TN" in text else None
    if not found or not (_TN.search(text) or COMBAT_DICE.search(text)):
        return None
    return Split("", [Pair(words.phrases["attacks"], "attacks", found[1])], [])


def read_attacks(draft: Draft, pair: Pair, where: str) -> None:
    if pair.meaning.role is Role.DETAIL or not _is_printed(pair.value):
        text = _THROWN_AWAY.sub(_count_as_ammo, _THROWING.sub(r"\1Thrown", _plainer(pair.value)))
        draft.read(replace(pair, value=text), where)
        return
    draft.remarks.count(len(pair.value) // 8)
    in_brackets = ":" not in pair.value and pair.value.rstrip(". ").endswith(")") and " — " not in pair.value
    for text in (part for _, part in split_list(pair.value)) if in_brackets else _lines(pair.value):
        if _is_printed(text) and (name := _NAME.match(text)):
            _read_attack(draft, pair, Piece(name[1].strip(), text[name.end() :], where))
        elif text:
            draft.read(replace(pair, value=_plainer(text)), where)


def _count_as_ammo(found: re.Match[str]) -> str:
    """`3x Frag Grenade (Explosives, 6 CD)` is one weapon with 3 ammo."""
    within = _HOW_MANY.search(found["details"])
    if not (count := found["before"] or found["after"] or (within and within[1])):
        return found[0]
    return f"{found['name']} ({_HOW_MANY.sub('', found['details'])}, ammo {count})"


def _is_printed(text: str) -> bool:
    return bool(_TN.search(text) or re.search(_TEST, text, re.IGNORECASE))


def _lines(text: str) -> list[str]:
    return _NEXT.sub("\n", text).split("\n")


def _plainer(text: str) -> str:
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    return text


def _read_attack(draft: Draft, pair: Pair, piece: Piece) -> None:
    draft.forgiving = True
    draft.gear(pair.meaning.slot).last = None
    printed = _TN.search(piece.details)
    text = _plainer(_TN.sub(",", piece.details))
    dice = COMBAT_DICE.search(text)
    prose = _PROSE.search(text, dice.end() if dice else 0)
    left = [text[prose.end() :]] if prose else []
    text = text[: prose.start()] if prose else text
    left += [f"Persistent {kind.strip()}" for kind in _LINGERING.findall(text)]
    text = re.sub(_TEST, _test_as_details, _LINGERING.sub("", text), flags=re.IGNORECASE).rstrip(". ")
    piece.details = _THROWING.sub(r"\1Thrown", f": {text}")
    weapon = draft.read_piece(draft.gear(pair.meaning.slot), piece)
    if not weapon or not _can_be_rolled(weapon, draft, piece.where):
        return
    for remark in left:
        draft.remarks.warn(piece.where, f"{shown(remark)} is left to the GM, in {shown(piece.name)}.")
        weapon.setdefault("notes", []).append(remark[: limits.LABEL])
    if printed:
        _check_target_number(weapon, int(printed[1] or printed[2]), draft, piece.where)
        _take_off_melee_bonus(weapon, draft, piece.where)
        draft.totals["attack", weapon["name"]] = 1
    draft.extend("weapons", [weapon])


def _test_as_details(test: re.Match[str]) -> str:
    return f"{test[1]}, {'Throwing' if test[2].lower() == 'thrown' else test[2]},"


def _can_be_rolled(weapon: Json, draft: Draft, where: str) -> bool:
    creature = ("sheet", "body") in draft.values
    if weapon["skill"] == Skill.MELEE and not creature:
        weapon["skill"] = Skill.MELEE_WEAPONS
    skill, attribute = Skill(weapon["skill"]), weapon.get("attribute")
    theirs = creature or not (skill in CREATURE_SKILLS or attribute in CREATURE_ATTRIBUTES)
    if not theirs or (skill is Skill.ATHLETICS and (creature or not draft.words.ruleset.has("bows"))):
        test = " + ".join(filter(None, (attribute, skill)))
        draft.remarks.warn(
            where, f"{shown(weapon['name'])} was left out: this sheet cannot attack with {test}."
        )
        return False
    if (attribute == ATTACK_ATTRIBUTE[skill] and not creature) or attribute == Attribute.BODY:
        del weapon["attribute"]
    return True


def _check_target_number(weapon: Json, printed: int, draft: Draft, where: str) -> None:
    """The rules work the TN out, so a printed one can only fill in a skill that is not listed."""
    skill, path = Skill(weapon["skill"]), ("sheet", "skills", weapon["skill"])
    attribute = Attribute(weapon.get("attribute", ATTACK_ATTRIBUTE[skill]))
    rank = draft.values.get(path)
    if ("sheet", "body") in draft.values:
        attribute = creature_attribute(Attribute(weapon.get("attribute", Attribute.BODY)))
        rank = draft.values.get(("sheet", creature_skill(skill)), 0)
    elif rank is None and skill is Skill.MELEE_WEAPONS:
        rank = draft.values.get(("sheet", "melee"))
    score = (strength(draft) if attribute is Attribute.STR else draft.values.get(("sheet", attribute))) or 0
    name = shown(weapon["name"])
    if rank is None and printed > score:
        draft.values[path] = printed - score
        draft.remarks.warn(
            where, f"{skill} is not listed, and was set to {printed - score} by the TN of {name}."
        )
    elif (total := score + (rank or 0)) != printed:
        draft.remarks.warn(
            where, f"{name} prints TN {printed}, but rolls against {total}, as the sheet adds up."
        )


def _take_off_melee_bonus(weapon: Json, draft: Draft, where: str) -> None:
    """A line that prints its TN prints its whole damage, and the rules will add the bonus back."""
    if weapon["skill"] not in MELEE_SKILLS:
        return
    given: Json = {
        "strength": strength(draft),
        "melee_bonus": draft.values.get(("sheet", "meleeBonus")),
    }
    # The sheet is not whole yet, and the rule needs only these two of its fields.
    fighter: Json = {"sheet": Sheet.model_construct(**given)}
    bonus = Fighter.model_construct(**fighter).melee_bonus
    if bonus > weapon["damage"]:
        draft.remarks.warn(
            where, f"{shown(weapon['name'])} prints fewer dice than the melee bonus, and rolls {bonus}."
        )
    weapon["damage"] = max(0, weapon["damage"] - bonus)
