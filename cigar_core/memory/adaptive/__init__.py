"""The method `adaptive`; docs/algorithm.md explains it."""
