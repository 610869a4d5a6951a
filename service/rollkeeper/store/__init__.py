"""Redis: the only storage, and the private server that runs when no other is given."""
