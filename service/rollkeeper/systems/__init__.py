"""The built-in systems. Nothing imports them: the registry finds each by its entry point."""
