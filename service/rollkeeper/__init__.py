"""An authoritative referee for tabletop combat."""
