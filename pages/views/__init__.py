"""The larger parts of screens."""
