"""Programs that use the service: the command line, the Discord bot, and the client that both share."""
