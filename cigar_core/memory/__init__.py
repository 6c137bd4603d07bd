"""The case base, and ways of choosing cases from it."""
