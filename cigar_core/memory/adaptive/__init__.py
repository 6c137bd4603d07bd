"""The method `adaptive`; docs/algorithm.md explains it."""

from cigar_core.memory.adaptive.method import Adaptive, NoMemory

__all__ = ["Adaptive", "NoMemory"]
