from rollkeeper.referee.notify.sender import _wait_in


def test_a_date_in_retry_after_is_a_wait_from_now():
    noon = 1_800_014_400_000
    assert _wait_in("Fri, 15 Jan 2027 12:00:30 GMT", noon) == 30_000
    assert _wait_in("Fri, 15 Jan 2027 11:00:00 GMT", noon) == 0
