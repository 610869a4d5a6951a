"""A stand-in for Discord on loopback, the people who use it, and the real bot pointed at it."""
