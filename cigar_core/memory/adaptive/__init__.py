"""The method `adaptive`; docs/algorithm.md explains it."""

from cigar_core.memory.adaptive.method import Adaptive

__all__ = ["Adaptive"]
