ENGINE_VERSION = 1
"""Raise this whenever the same settings would give different results. Results record it."""
VERDICT_VERSION = 3
"""Raise this when the same results would get another verdict: stored ones are then redone."""
