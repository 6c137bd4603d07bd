"""The search of `adaptive` on real genomes."""
