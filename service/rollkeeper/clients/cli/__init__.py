"""The `rollkeeper` command. Each subcommand imports what it needs when it runs, so that all start quickly."""
