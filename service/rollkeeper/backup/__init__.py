"""Every encounter and client key, to and from one file. docs/backup.md gives its format."""
