"""Settings and arguments, with their limits and help declared once."""
