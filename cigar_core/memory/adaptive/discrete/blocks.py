"""What `adaptive` remembers of a family of problems on strings or orders."""

from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Bits, Permutation, Sequence, Tour
from cigar_core.engine.run import Shape
from cigar_core.memory.adaptive.discrete import order_moves, string_moves
from cigar_core.memory.adaptive.discrete.linkage import MOST_LINKS, UNTESTED
from cigar_core.numerics.problem import Floats, Ints

Discrete = Bits | Sequence | Permutation | Tour
FADING = 0.85
"""The share of the tallies that is carried from one problem to the next."""


class Blocks(NamedTuple):
    tallies: Floats
    """Two rows: how often each kind of move was tried, and how often it paid."""
    sites: Floats
    """How often a move paid at each gene or item. Strings have a further row for each window."""
    groups: Ints
    """For each gene, the first of the genes that it acts together with, or UNTESTED."""
    links: Ints
    """For each bit: itself and then bits that it interacts with, also of other groups."""

    @classmethod
    def blank(cls, encoding: Discrete) -> "Blocks":
        length, rows = encoding.length, 1 + string_moves.WINDOWS * bool(symbols_of(encoding))
        bits = isinstance(encoding, Bits)
        groups = np.full(length, UNTESTED) if bits else np.arange(length)
        links = np.full((length * bits, 1 + MOST_LINKS), UNTESTED)
        return cls(np.zeros((2, len(priors_of(encoding)))), np.zeros((rows, length)), groups, links)

    @classmethod
    def from_shape(cls, shape: Shape, encoding: Discrete) -> "Blocks | None":
        """None for the shape of another kind of genome, or of a method that learns none."""
        blocks, start = cls.blank(encoding), 0
        if len(shape) != sum(part.size for part in blocks):
            return None
        for part in blocks:
            stored = shape[start : (start := start + part.size)].reshape(part.shape)
            counts = part.dtype == np.float64
            part[:] = np.abs(stored) if counts else stored.clip(UNTESTED, encoding.length - 1)
        return blocks

    def to_shape(self) -> Shape:
        parts = FADING * self.tallies, FADING * self.sites, self.groups, self.links
        return np.concatenate(parts, axis=None, dtype=np.float32)

    @property
    def labels(self) -> Ints:
        """`groups`, with each untested gene alone."""
        return np.where(self.groups == UNTESTED, np.arange(len(self.groups)), self.groups)

    @property
    def groups_overlap(self) -> bool:
        """Whether many links join genes of different groups."""
        genes, columns = np.nonzero(self.links[:, 1:] != UNTESTED)
        across = self.groups[genes] != self.groups[self.links[genes, 1 + columns]]
        return bool(4 * across.sum() > len(across))

    def linked_genes(self) -> list[Ints]:
        """The groups of more than one gene."""
        labels = self.labels
        shared = np.flatnonzero(np.bincount(labels) > 1)
        return [np.flatnonzero(labels == label) for label in shared]

    def gains_by_gene(self) -> Floats:
        """`sites`, with each window's count on all of its genes."""
        length = self.sites.shape[1]
        rows = enumerate(self.sites)
        return np.array([np.convolve(starts, np.ones(2**row))[:length] for row, starts in rows])

    def most_paying(self, count: int) -> list[Ints]:
        """The genes of the groups and windows in which changes have paid most."""
        length = self.sites.shape[1]
        blocks = [(self.sites[0, genes].mean(), genes) for genes in self.linked_genes()]
        for row, start in np.argwhere(self.sites[1:] > 0):
            genes = np.arange(start, min(start + (2 << row), length))
            blocks.append((self.sites[1 + row, start], genes))
        blocks.sort(key=lambda block: -block[0])
        return [genes for paid, genes in blocks[:count] if paid > 0]


def symbols_of(encoding: Discrete) -> int:
    """0 for an order."""
    if isinstance(encoding, Sequence):
        return encoding.symbols
    return 2 if isinstance(encoding, Bits) else 0


def priors_of(encoding: Discrete) -> Floats:
    return string_moves.PRIORS if symbols_of(encoding) else order_moves.PRIORS
