"""Where faces come from, and the notation in which players ask for them."""
