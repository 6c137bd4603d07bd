"""Genetic algorithms that learn from experience."""
