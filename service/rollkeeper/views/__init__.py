"""What all systems share of words, display, offers and odds. Nothing here reaches a ledger."""
