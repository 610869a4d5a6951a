"""The signed, hash-chained record of an encounter, and the checks that anyone can run on it."""
