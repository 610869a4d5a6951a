"""A GM's library, which knows no game: what it holds, and how a command takes from it before `decide`."""
