"""The pure engine that all systems share, and the registry that finds them."""
