"""Moves on a string of symbols: mutations, and blocks copied from a donor."""

import numpy as np

from cigar_core.memory.adaptive.discrete.draws import block_size, draw, nearby, spin
from cigar_core.memory.adaptive.discrete.order_moves import move_run
from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.problem import Floats, Genome, Ints

ONE_GENE, TWO_GENES, THREE_GENES, EXCHANGE, NEAR_EXCHANGE, SHIFT, INVERT, LINKED = range(8)
DONOR_GENES, DONOR_SHARE, DONOR_GROUP, RANDOM_GROUP = range(8, 12)
WINDOWS = 5
"""Windows hold 2, 4, 8, 16 or 32 neighbouring genes. Each size is a kind of move of its own."""
LONGEST_WALK = 16
RANDOM_WINDOW = RANDOM_GROUP + 1
DONOR_WINDOW = RANDOM_WINDOW + WINDOWS
PRIORS = np.array([2, 1, 2, 1, 0.5, 0.5, 0.3, 2, 0.5, 0.2, 2, 2, *[0.15] * (2 * WINDOWS)])
"""The weight of each kind before anything is known."""


@inner_kernel
def window_of(kind: int) -> int:
    """0 for a move on single genes, 1 for a window of two, 2 for one of four, and so on."""
    return 1 + (kind - RANDOM_WINDOW) % WINDOWS if kind >= RANDOM_WINDOW else 0


@inner_kernel
def copies_block(kind: int) -> bool:
    return DONOR_GENES <= kind <= DONOR_GROUP or kind >= DONOR_WINDOW


@inner_kernel
def change_string(
    child: Genome,
    kind: int,
    site: int,
    donor: Genome,
    state: Ints,
    symbols: int,
    groups: Ints,
    links: Ints,
    gene_wheel: Floats,
) -> None:
    length = len(child)
    if kind >= RANDOM_WINDOW:
        for gene in range(site, min(site + (1 << window_of(kind)), length)):
            child[gene] = donor[gene] if kind >= DONOR_WINDOW else draw(state, symbols)
    elif kind >= DONOR_GROUP:
        for gene in range(length):
            if groups[gene] == groups[site]:
                child[gene] = donor[gene] if kind == DONOR_GROUP else draw(state, symbols)
    elif kind >= DONOR_GENES:
        _copy_differences(child, donor, kind == DONOR_SHARE, state)
    elif kind == LINKED:
        _flip_along_links(child, site, links, state)
    elif kind == INVERT:
        for gene in range(site, min(site + 1 + block_size(state, length), length)):
            child[gene] = symbols - 1 - child[gene]
    elif kind == SHIFT:
        move_run(child, site, 1, nearby(state, site, length))
    elif kind >= EXCHANGE:
        other = spin(state, gene_wheel) if kind == EXCHANGE else nearby(state, site, length)
        child[site], child[other] = child[other], child[site]
    else:
        for _ in range(1 + kind):
            child[site] = (child[site] + 1 + draw(state, symbols - 1)) % symbols
            site = spin(state, gene_wheel)


@inner_kernel
def _flip_along_links(child: Genome, site: int, links: Ints, state: Ints) -> None:
    """The bits on a short random walk from `site`, each once."""
    visited = 0  # a set of bits, modulo 63
    for _ in range(1 + block_size(state, LONGEST_WALK) + draw(state, 3)):
        child[site] ^= ~visited >> site % 63 & 1
        visited |= 1 << site % 63
        known = 0
        for column in range(1, links.shape[1]):
            known += links[site, column] >= 0
        site = max(links[site, 1 + draw(state, known)], 0) if known else site


@inner_kernel
def _copy_differences(child: Genome, donor: Genome, many: bool, state: Ints) -> None:
    """Two or three of the genes in which the donor differs, or else any number of them."""
    differing = 0
    for gene in range(len(child)):
        differing += child[gene] != donor[gene]
    wanted = 2 + draw(state, max(differing - 1, 1) if many else 2)
    for gene in range(len(child)):
        if child[gene] != donor[gene]:
            if draw(state, differing) < wanted:
                child[gene], wanted = donor[gene], wanted - 1
            differing -= 1
