"""An ordinary client of the public API, for the command line, the demo and the Discord bot."""
