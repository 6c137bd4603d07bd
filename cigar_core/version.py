ENGINE_VERSION = 1
"""Raise this whenever the same settings would give different results. Results record it."""
