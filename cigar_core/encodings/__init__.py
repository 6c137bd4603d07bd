"""Kinds of genome, each with its operators and its measure of similarity."""

from cigar_core.encodings.bits import Bits
from cigar_core.encodings.parameters import Choice, Integer, Parameters, Real
from cigar_core.encodings.permutations import Permutation, Tour
from cigar_core.encodings.reals import Reals
from cigar_core.encodings.sequences import Sequence

__all__ = [
    "Bits", "Choice", "Integer", "Parameters", "Permutation", "Real", "Reals", "Sequence", "Tour",
]  # fmt: skip
