"""An ordinary client of the public API, for the moderator's command line and the demo."""
