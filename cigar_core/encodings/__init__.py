"""Kinds of genome, each with its operators and its measure of similarity."""

from cigar_core.encodings.bits import Bits
from cigar_core.encodings.parameters import Choice, Integer, Parameters, Real
from cigar_core.encodings.permutations import Permutation, Tour
from cigar_core.encodings.reals import Reals
from cigar_core.encodings.sequences import Sequence
from cigar_core.numerics.problem import Encoding

__all__ = [
    "Bits", "Choice", "Integer", "Parameters", "Permutation", "Real", "Reals", "Sequence", "Tour",
    "usual_mutation",
]  # fmt: skip


def usual_mutation(encoding: Encoding) -> float:
    """The rate that gives about one mutation in each child."""
    return min(1 / encoding.length, 0.5) if isinstance(encoding, Bits | Reals) else 0.5
