"""The Fallout combat die: a d6 whose faces are worth 1, 2, 0, 0, 1 and 1, the last two with an Effect."""

SIDES = 6

_VALUES = (1, 2, 0, 0, 1, 1)


def value_of(face: int) -> int:
    return _VALUES[face - 1]


def is_effect(face: int) -> bool:
    return face >= 5
