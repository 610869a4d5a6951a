from rollkeeper.rules.dice import combat


def test_the_six_faces_read_as_the_rulebook_prints_them():
    faces = [(combat.value_of(face), combat.is_effect(face)) for face in range(1, combat.SIDES + 1)]
    assert faces == [(1, False), (2, False), (0, False), (0, False), (1, True), (1, True)]
