"""The Discord bot: an ordinary client of the API, which knows no rules and stores nothing."""
