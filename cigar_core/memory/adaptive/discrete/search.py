"""The order of steps on strings and orders: mix, and look for linked genes once that stalls."""

from contextlib import suppress

import numpy as np

from cigar_core.engine import Search
from cigar_core.engine.search import SearchOverError
from cigar_core.memory.adaptive.discrete.blocks import Blocks, Discrete, priors_of, symbols_of
from cigar_core.memory.adaptive.discrete.linkage import UNTESTED, find_links
from cigar_core.memory.adaptive.discrete.mixing import BATCH, PRIOR, start_mixing
from cigar_core.memory.adaptive.discrete.string_moves import DONOR_GROUP, LINKED, RANDOM_GROUP
from cigar_core.numerics.problem import Floats, Genomes


def search_discrete(search: Search, encoding: Discrete, donors: Genomes, blocks: Blocks) -> None:
    """Spend the budget, and add what is learnt to `blocks`."""
    priors, symbols = _priors(encoding, blocks), symbols_of(encoding)
    mixing = start_mixing(search.population, donors, blocks, priors, symbols, search.rng)
    state = mixing.state[0]
    # Links between groups are worth their evaluations only in a family that has come back.
    wanted = blocks.groups if UNTESTED in blocks.groups else blocks.links[:, 0]
    with suppress(SearchOverError), np.errstate(invalid="ignore", over="ignore"):
        while not search.over:
            untested = UNTESTED in wanted
            if untested and state["kicks"]:
                find_links(search, blocks.groups, blocks.links, wanted, state["noise"])
                mixing.weights[PRIOR] = _priors(encoding, blocks)
            search.vary(mixing, encoding.length // BATCH + 1 if untested else search.remaining)


def _priors(encoding: Discrete, blocks: Blocks) -> Floats:
    priors = priors_of(encoding).copy()
    if symbols_of(encoding) and (blocks.labels == np.arange(encoding.length)).all():
        priors[[DONOR_GROUP, RANDOM_GROUP]] = 0
    if symbols_of(encoding) and not blocks.groups_overlap:
        priors[LINKED] = 0
    return priors
