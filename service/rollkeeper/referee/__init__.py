"""The service without its doors: the one write path, and every way to read an encounter."""
