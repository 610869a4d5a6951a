"""Every encounter and client key, to and from one file. docs/hosts/backup.md gives its format."""
